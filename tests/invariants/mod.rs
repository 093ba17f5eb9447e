//! What must hold for any input to each parser. The fuzzers and the property tests both call these.

use std::sync::LazyLock;

use intentd::analysis::{Analysis, Context};
use intentd::api::{Reply, Request};
use intentd::args::{Args, convert, json_schema};
use intentd::catalog::{Catalog, Example, ToolId};
use intentd::daemon::{Framer, Line};
use intentd::files::Source;
use intentd::judge::{Judge, Reason};
use intentd::registry::{At, Registry};
use intentd::router::{Outcome, Query, Router};
use intentd::text::Sentence;
use intentd::tiers::llm::{Purpose, Vetter, read_text};
use intentd::tiers::regex::RegexTier;
use intentd::tiers::{Contest, Scope};
use intentd::values::{Present, scan};
use serde_json::{Value, json};

const TYPED: &str = "timezone: America/New_York
tools:
  - {name: say, params: {text: string}}
  - name: typed
    params: {i: integer, n: number, b: boolean, d: date, t: time, dt: datetime, len: duration, e: email, u: url,
             ns: {type: array, items: number}, ws: {type: array, items: string}}
";

fn parse(text: String) -> Registry {
    Registry::parse(Source { path: "registry.yaml".into(), text })
}

fn compile(text: String) -> Router {
    Router::compile(parse(text), &[]).unwrap().0
}

static SHIPPED: LazyLock<Router> = LazyLock::new(|| {
    compile(format!("llm: {{base_url: 'http://localhost', model: m}}\n{}", include_str!("../../registry.yaml")))
});
static EVERY_TYPE: LazyLock<Router> = LazyLock::new(|| compile(TYPED.into()));
/// The night before the clocks go forward in New York.
static QUERY: LazyLock<Query> =
    LazyLock::new(|| Query { now: "2027-03-14T04:00:00Z".parse().ok(), explain: true, ..Query::default() });

fn assert_valid(router: &Router, tool: ToolId, args: Args) {
    let schema = json_schema(&router.catalog[tool].signature, router.catalog.known_lists());
    assert!(jsonschema::is_valid(&schema, &args.clone().into()), "{args:?} against {schema}");
}

/// The arguments of the complete calls that `text` gets, each of which must fit its schema.
fn valid_calls(router: &Router, text: &str) -> Vec<Args> {
    let Outcome::Calls(_, calls) = router.cascade(&QUERY).decide(text).outcome else { return Vec::new() };
    let complete = calls.into_iter().filter(|call| call.is_complete());
    complete
        .inspect(|call| assert_valid(router, call.tool, call.bound.args.clone()))
        .map(|call| call.bound.args)
        .collect()
}

/// Any sentence gets an answer, and only valid calls.
pub fn sentence(text: &str) {
    valid_calls(&SHIPPED, text);
}

/// Any tail gives only valid calls, and any quoted value comes back as it was written.
pub fn key_value(text: &str) {
    valid_calls(&EVERY_TYPE, &format!("typed {text}"));
    valid_calls(&EVERY_TYPE, &format!("/typed {text}"));
    if !text.trim().is_empty() {
        let quoted = text.replace('\\', "\\\\").replace('"', "\\\"");
        let calls = valid_calls(&EVERY_TYPE, &format!("say text:\"{quoted}\""));
        assert_eq!(json!(calls), json!([{"text": text.trim()}]));
    }
}

/// Values are found in order, and a converted one converts to itself.
pub fn values(text: &str) {
    let sentence = Sentence::new(text);
    let found = scan(&sentence, sentence.whole());
    assert!(found.iter().all(|one| !one.span.is_empty() && sentence.whole().covers(one.span)), "{found:?}");
    assert!(found.is_sorted_by(|a, b| a.span.end <= b.span.start), "{found:?}");
    let cascade = EVERY_TYPE.cascade(&QUERY);
    for param in &EVERY_TYPE.catalog[ToolId(1)].signature.params {
        if let Ok(value) = convert(&param.ty, &text.into(), cascade.context()) {
            assert_eq!(convert(&param.ty, &value, cascade.context()), Ok(value), "{}", param.name);
        }
    }
}

/// An example that is read and written again reads the same.
pub fn example_marks(text: &str) {
    let signature = &EVERY_TYPE.catalog[ToolId(1)].signature;
    let read = |text: &str| Example::parse(&At { value: text.into(), place: Default::default() }, signature);
    if let Ok(example) = read(text) {
        assert_eq!(read(&example.written(signature)), Ok(example));
    }
}

/// Compiles all but the fuzzy tier, which is too slow to train for each input. Gives `check` the
/// sentences drawn from the first tool's templates, each with whether the regex tier took it.
fn compile_templates(yaml: String, check: impl Fn(&str, bool)) {
    let Registry { spec, files, mut problems, .. } = parse(yaml);
    let (catalog, lessons) = Catalog::compile(&spec, &mut problems);
    let tier = RegexTier::compile(&catalog, &lessons, &mut problems);
    if problems.report(&files).errors > 0 {
        return;
    }
    let present = Present::new(QUERY.now, &catalog.zone);
    let context = Context { lists: catalog.known_lists(), present: &present };
    let judge = Judge::new(&catalog, &lessons, context);
    for sample in lessons.iter().take(1).flat_map(|lessons| &lessons.samples) {
        let analysis = Analysis::new(&sample.text, context);
        let mut contest = Contest::new(&analysis, Scope { catalog: &catalog, judge: &judge, only: None }, None, 1.0);
        tier.propose_whole(&mut contest);
        let wants_review = contest.wants_review;
        check(
            &sample.text,
            wants_review || !contest.verdict().is_err_and(|refusal| refusal.reason == Reason::NoPattern),
        );
    }
}

/// A template compiles or is reported, and one of plain words matches its own sentences.
pub fn template(text: &str) {
    let is_plain = text.chars().all(|c| c.is_ascii_alphabetic() || " ()[]|;<>灯开".contains(c));
    let tool =
        json!({"name": "t.t", "params": {"x": "string", "n": "integer", "l": {"list": "l"}}, "templates": [text]});
    let registry = json!({"rules": {"r": "(b|c) [d]"}, "lists": {"l": ["v", "w w"]}, "tools": [tool]});
    compile_templates(registry.to_string(), |sample, matched| {
        assert!(matched || !is_plain || sample.trim().is_empty(), "{sample:?} is not matched");
    });
}

/// Any file compiles or is reported.
pub fn registry(text: &str) {
    // An `include` would read this machine's files.
    if !text.contains("include") {
        compile_templates(text.into(), |_, _| {});
    }
}

/// No model output leaves the registry or its schema, and arguments that are JSON are read as they stand.
pub fn llm_reply(output: &str) {
    let cascade = SHIPPED.cascade(&QUERY);
    static DIALOGUE: LazyLock<intentd::tiers::llm::Dialogue> = LazyLock::new(|| {
        SHIPPED.cascade(&QUERY).dialogue(Purpose::Route, "redis kitchen on 5 whatever", Vec::new()).unwrap()
    });
    let vetter = Vetter {
        dialogue: &DIALOGUE,
        settings: SHIPPED.llm.as_ref().unwrap(),
        scope: cascade.scope(),
        context: cascade.context(),
    };
    for call in vetter.vet(&read_text(output, "").0).into_iter().flatten().filter(|call| call.is_complete()) {
        assert_valid(&SHIPPED, call.tool, call.bound.args);
    }
    if let Ok(arguments @ Value::Object(_)) = serde_json::from_str(output)
        && output.matches(['[', '{']).count() < 100
    {
        let (calls, _) = read_text(&format!("{{\"name\": \"a\", \"arguments\": {output}}}"), "");
        assert_eq!(calls.iter().map(|call| &call.arguments).collect::<Vec<_>>(), [&arguments]);
    }
}

/// However the bytes arrive, the lines are the same, and each has one line of JSON for a reply.
pub fn framing(bytes: &[u8]) {
    const LIMIT: usize = 200;
    let Some((&size, bytes)) = bytes.split_first() else { return };
    let (mut framer, mut lines) = (Framer::new(LIMIT), Vec::new());
    for chunk in bytes.chunks(usize::from(size) + 1).map(Some).chain([None]) {
        match chunk {
            Some(chunk) => framer.buffer().extend(chunk),
            None => framer.finish(),
        }
        while let Some(line) = framer.next_line() {
            lines.push(if let Line::Whole(line) = line { Some(line.to_vec()) } else { None });
        }
        assert!(framer.pending() <= LIMIT);
    }
    let wanted = bytes.split(|byte| *byte == b'\n').filter(|line| line.len() > LIMIT || !line.trim_ascii().is_empty());
    assert_eq!(lines, wanted.map(|line| (line.len() <= LIMIT).then(|| line.to_vec())).collect::<Vec<_>>());
    for line in lines.iter().flatten() {
        let echo =
            |request: Request| Reply { error: request.query(&SHIPPED).err(), id: request.id, ..Reply::default() };
        let mut written = Vec::new();
        Request::parse(line).map_or_else(|refusal| *refusal, echo).write_line(&mut written);
        assert_eq!(written.iter().position(|byte| *byte == b'\n'), Some(written.len() - 1));
        serde_json::from_slice::<Reply>(&written).unwrap();
    }
}
