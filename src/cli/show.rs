//! A reply, for people.

use intentd::api::{Call, Reply, wire_name};
use intentd::router::{Doubted, Explanation, TierNote};
use intentd::tiers::fuzzy::Scored;

pub fn reply(reply: &Reply) -> String {
    let source = [
        reply.tier.map(wire_name),
        reply.confidence.map(|confidence| format!("{confidence:.2}")),
        reply.reason.map(wire_name),
    ];
    let source: Vec<_> = source.into_iter().flatten().collect();
    let mut lines = vec![
        wire_name(reply.status) + &if source.is_empty() { String::new() } else { format!(" ({})", source.join(" ")) },
    ];
    let calls: Vec<_> = reply.completed.iter().chain(&reply.calls).collect();
    lines.extend(calls.iter().map(|one| call(one, &calls)));
    lines.extend(reply.proposed.iter().map(|call| format!("not called: {call}")));
    lines.extend(
        [&reply.reply, &reply.question, &reply.detail]
            .into_iter()
            .flatten()
            .cloned()
            .chain(reply.error.iter().map(ToString::to_string)),
    );
    let mut text = lines.join(if lines.len() == 2 { "  " } else { "\n  " });
    if let Some(explanation) = &reply.explain {
        text += &explain(explanation, reply.candidates.as_deref().unwrap_or_default());
    }
    text
}

/// Ids are not shown, so an earlier call is named by its place among `all`.
fn call(call: &Call, all: &[&Call]) -> String {
    let after: Vec<_> = all
        .iter()
        .zip(1..)
        .filter(|(other, _)| call.after.contains(&other.id))
        .map(|(_, place)| place.to_string())
        .collect();
    let outcome = call
        .error
        .as_ref()
        .map(|failure| format!("{}: {}", wire_name(failure.code), failure.message))
        .or(call.result.as_ref().map(ToString::to_string));
    let notes = [
        (!after.is_empty()).then(|| format!("(after {})", after.join(", "))),
        outcome.map(|outcome| format!("→ {outcome}")),
    ];
    [call.to_string()].into_iter().chain(notes.into_iter().flatten()).collect::<Vec<_>>().join("  ")
}

fn explain(explanation: &Explanation, candidates: &[Scored]) -> String {
    /// Candidates below this score are left out, once there are three.
    const NEGLIGIBLE: f32 = 0.005;
    let note = |note: &TierNote| {
        let outcome = note
            .passed
            .map_or("answered".into(), |reason| format!("passed: {} ({})", reason.in_words(), wire_name(reason)));
        (note.tier.name(), [Some(outcome), note.detail.clone()].into_iter().flatten().collect::<Vec<_>>().join(": "))
    };
    let mut rows = vec![("read as", explanation.plain.clone())];
    rows.extend(explanation.mended.iter().map(|mend| ("mended", format!("{} → {}", mend.from, mend.to))));
    rows.extend(explanation.clauses.iter().map(|(act, words)| ("clause", format!("{words} ({})", wire_name(act)))));
    rows.extend(explanation.tiers.iter().map(note));
    rows.extend(explanation.marks.iter().map(|(param, words)| ("argument", format!("{param} ← {words}"))));
    let doubt = |Doubted { doubt, tool, words, weight }: &Doubted| {
        let weight = weight.map_or("veto".into(), |weight| format!("{weight:.1}"));
        ("doubt", format!("{weight}  {tool}  {}: {words}", wire_name(doubt)))
    };
    rows.extend(explanation.doubts.iter().map(doubt));
    let shown = || candidates.iter().enumerate().filter(|(rank, candidate)| *rank < 3 || candidate.score >= NEGLIGIBLE);
    let width = shown().map(|(_, candidate)| candidate.tool.len()).max().unwrap_or(0);
    for (rank, candidate) in shown() {
        let words = explanation
            .evidence
            .iter()
            .filter(|weighed| weighed.tool == candidate.tool)
            .flat_map(|weighed| &weighed.words);
        let words: Vec<_> = words.map(|(word, weight)| format!("{word} {weight:+.2}")).collect();
        rows.push((
            if rank == 0 { "tools" } else { "" },
            format!("{:.2}  {:width$}  {}", candidate.score, candidate.tool, words.join(", ")),
        ));
    }
    rows.iter().map(|(label, text)| format!("\n  {label:9}{}", text.trim_end())).collect()
}
