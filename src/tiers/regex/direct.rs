//! `tool.name key:value key:"two words"`, and `/tool.name value value`.

use std::borrow::Cow;

use crate::args::{Argument, Arguments, Given};
use crate::judge::{Judge, Reason, Refusal};
use crate::text::Span;
use crate::tiers::Contest;

const SEPARATORS: [char; 4] = [':', '=', '：', '＝'];

/// Returns whether the sentence is plainly in this form, valid or not.
pub fn propose(contest: &mut Contest) -> bool {
    let text = contest.analysis.sentence.original.trim();
    let (slash, text) = text.strip_prefix('/').map_or((false, text), |text| (true, text));
    let (name, mut rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let Some(tool) = contest.scope.catalog.find(name).filter(|tool| contest.scope.allows(*tool)) else { return false };
    let signature = &contest.scope.catalog[tool].signature;

    let mut values = Vec::new();
    let mut fault = None;
    while let Some(item) = Some(rest.trim_start()).filter(|item| !item.is_empty()) {
        let pair = item.split_once(SEPARATORS).filter(|(key, value)| is_key(key) && !value.starts_with("//"));
        let param = pair
            .map(|(key, _)| signature.find(key).map_err(|advice| format!("`{name}` has no param `{key}`; {advice}")));
        let Some((value, after)) = value(pair.map_or(item, |(_, value)| value.trim_start())) else {
            fault = fault.or(Some("a quote is never closed".into()));
            break;
        };
        match param {
            Some(Err(unknown)) => fault = fault.or(Some(unknown)),
            None if !slash => {
                fault = fault.or(Some(format!("`{value}` has no key; put quotes around a value of several words")))
            }
            param => values.push((param.and_then(Result::ok), value)),
        }
        // An ordinary sentence that opens with a tool's name.
        if !slash && values.is_empty() && pair.is_none() {
            return false;
        }
        rest = after;
    }
    let keyed = values.iter().any(|(param, _)| param.is_some()) || fault.is_some() && !slash;
    let mut unnamed =
        (0..signature.params.len()).filter(|index| values.iter().all(|(param, _)| *param != Some(*index)));
    let mut place = |param: Option<usize>, value| {
        Some(Argument { param: param.or_else(|| unnamed.next())?, given: Given::Text(value), span: Span::default() })
    };
    let arguments: Option<Arguments> = values.iter().map(|(param, value)| place(*param, value)).collect();
    match (fault, arguments) {
        (None, Some(arguments)) => {
            contest.record(Judge::bind(contest.scope.catalog, tool, &arguments, contest.analysis, &[]))
        }
        (fault, _) => {
            let fault = fault
                .unwrap_or_else(|| format!("`{name}` takes fewer values; put quotes around a value of several words"));
            contest.record(Err(Refusal::detailed(Reason::InvalidArgument, fault)));
        }
    }
    keyed || slash
}

fn is_key(key: &str) -> bool {
    key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

/// One value and what follows it. None if its quote is never closed.
fn value(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let quotes = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    let Some((open, close)) = quotes.into_iter().find(|(open, _)| text.starts_with(*open)) else {
        let (value, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        return Some((value.into(), rest));
    };
    let (mut value, mut chars) = (String::new(), text[open.len_utf8()..].chars());
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with([close, '\\']) => value.extend(chars.next()),
            // The apostrophe of 'it's late' closes nothing.
            c if c == close && !chars.as_str().starts_with(|next: char| next.is_ascii_alphanumeric()) => {
                return Some((value.into(), chars.as_str()));
            }
            c => value.push(c),
        }
    }
}
