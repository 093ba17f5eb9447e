use serde_json::{Value, json};

use crate::support::{Folder, ROOT, shipped};

const REGISTRY: &str = "tools:
  - {name: level, params: {n: {type: integer, required: true}}, templates: ['level {n}'], keywords: [level]}
  - {name: stars, keywords: [horoscope]}
";

fn report(folder: &Folder, fixture: &str) -> Value {
    let ran = folder.run(&["eval", "--json", fixture]);
    serde_json::from_str(&ran.out).expect(&ran.err)
}

#[test]
fn the_shipped_fixtures_pass() {
    let (folder, fixtures) = (Folder::with(&shipped()), format!("{ROOT}/fixtures"));
    let ran = folder.run(&["eval", "--min-answered", "92", &fixtures]);
    assert_eq!(ran.code, Some(0), "{}{}", ran.out, ran.err);
    assert!(folder.run(&["check"]).out.ends_with("0 warnings\n"));
}

#[test]
fn counts_each_outcome_and_names_each_failure() {
    let folder = Folder::with(REGISTRY);
    let lines = [
        json!({"text": "level 3", "tool": "level", "args": {"n": 3.0}, "tier": "regex"}),
        json!({"text": "level 4", "tool": "level", "args": {"n": 5}}),
        json!({"text": "my horoscope", "tool": "stars", "tier": "regex"}),
        json!({"text": "horoscope <script>", "tool": "nope"}),
        json!({"text": "level", "tool": "level", "status": "needs_args"}),
        json!({"text": "read the stars for me tonight", "tool": "stars"}),
        json!({"text": "good day", "tool": "stars", "tier": "fuzzy"}),
        json!({"text": "level 9", "tool": null}),
    ];
    folder.write("f.jsonl", lines.map(|line| format!("{line}\n")).concat());
    let report = report(&folder, "f.jsonl");
    assert_eq!([&report["total"], &report["incomplete"], &report["failures"], &report["false_accepts"]], [8, 1, 5, 1]);
    assert_eq!([&report["tiers"]["regex"]["hit_rate"], &report["tiers"]["regex"]["precision"]], [3.0 / 8.0, 1.0 / 3.0]);

    let ran = folder.run(&["eval", "--html", "page.html", "f.jsonl"]);
    assert_eq!(ran.code, Some(1));
    assert_eq!(
        [2, 3, 4, 7, 8],
        [1, 2, 3, 4, 5, 6, 7, 8]
            .into_iter()
            .filter(|line| ran.out.contains(&format!("f.jsonl:{line}:")))
            .collect::<Vec<_>>()[..]
    );
    let page = folder.read("page.html");
    assert!(page.contains("<polyline") && page.contains("&lt;script&gt;") && !page.contains("<script>"));
}

#[test]
fn yaml_and_spreadsheets_give_the_same_result() {
    let folder = Folder::with(REGISTRY);
    folder.write("a.jsonl", "\u{feff}{\"text\": \"level 3\", \"tool\": \"level\", \"args\": {\"n\": 3}}\r\n\r\n{\"text\": \"hi, you\", \"tool\": null}");
    folder.write("b.yaml", "- {text: level 3, tool: level, args: {n: 3}}\n- text: hi, you\n  tool:\n");
    folder.write("c.csv", "text,tool,args\nlevel 3,level,\"{\"\"n\"\": 3}\"\n\"hi, you\",,\n");
    folder.write(
        "d.CSV",
        "\u{feff}My fixtures;;\r\n\r\nText;Tool ;ARGS\r\nlevel 3;level;\"{\"\"n\"\": 3}\"\r\n;;\r\nhi, you;;\r\n",
    );
    for file in ["a.jsonl", "b.yaml", "c.csv", "d.CSV"] {
        let report = report(&folder, file);
        assert_eq!(
            [&report["total"], &report["failures"], &report["out_of_scope"], &report["tiers"]["regex"]["count"]],
            [2, 0, 1, 1],
            "{file}"
        );
    }
    assert_eq!(report(&folder, "d.CSV")["sentences"][1]["place"], "d.CSV:6");
}

#[test]
fn a_bad_fixture_is_named() {
    let folder = Folder::with(REGISTRY);
    for (text, cause) in [
        ("\n{\"text\": \"a\"}", "f.jsonl:2: the fixture expects nothing"),
        ("{\"text\": \"a\", \"tool\": null, \"tol\": 1}", "`tol`"),
        ("nope", "line 1"),
        ("", "no fixtures"),
    ] {
        folder.write("f.jsonl", text);
        let ran = folder.run(&["eval", "f.jsonl"]);
        assert!(ran.code == Some(1) && ran.err.contains(cause), "{cause}: {}", ran.err);
    }
}

#[test]
fn a_baseline_shows_what_an_edit_changed() {
    let folder = Folder::with(REGISTRY);
    folder
        .write("f.jsonl", "{\"text\": \"zodiac\", \"tool\": \"stars\"}\n{\"text\": \"level 1\", \"tool\": \"level\"}");
    assert_eq!(folder.run(&["eval", "--min-answered", "60", "f.jsonl"]).code, Some(1));
    folder.write("old.json", report(&folder, "f.jsonl").to_string());
    folder.write("registry.yaml", REGISTRY.replace("[horoscope]", "[horoscope, zodiac]"));
    let out = folder.run(&["eval", "--baseline", "old.json", "f.jsonl"]).out;
    assert!(out.contains("1 changed since the baseline\nbetter f.jsonl:1: \"zodiac\""), "{out}");
}

#[test]
fn the_thresholds_table_counts_whole_calls_as_the_headline_does() {
    let product = format!("{ROOT}/fixtures/products/shop");
    let ran = Folder::empty().run(&[
        "eval",
        "--json",
        "-r",
        &format!("{product}/registry.yaml"),
        &format!("{product}/traffic.jsonl"),
    ]);
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let [lowest, in_use] = [0, 4].map(|row| &report["thresholds"][row]);
    assert_eq!([&in_use["coverage"], &in_use["precision"]], [&report["answered"], &report["precision"]]);
    assert!(lowest["coverage"].as_f64() > in_use["coverage"].as_f64());
    assert!(lowest["precision"].as_f64() < in_use["precision"].as_f64());
}

#[test]
fn an_unclosed_quote_does_not_swallow_the_rows_below() {
    let folder = Folder::with("tools: [{name: a, templates: [hello]}]");
    for rest in ["hello,b,\n", "hello,b,\nhello,a,\"one, two\"\n"] {
        folder.write("fixtures/a.csv", format!("text,tool,note\nhello,a,\"two\nlines\"\nhello,a,\"open\n{rest}"));
        let ran = folder.run(&["eval"]);
        assert!(ran.code == Some(1) && ran.err.contains("line 4 opens a quote"), "{}", ran.err);
    }
}

#[test]
fn a_sheet_may_have_columns_of_its_own_but_no_misspelt_one() {
    let folder = Folder::with("tools: [{name: ping, templates: [ping]}]");
    for (sheet, error) in [
        ("id,text,tool,Added by\nT-1,ping,ping,Ann\nT-2,pong,,Bo\n", ""),
        ("text,tool,teir\nping,ping,regex\n", "name it `tier`"),
        ("text,intent\nping,ping\n", "no column says what to expect"),
    ] {
        folder.write("sheet.csv", sheet);
        let ran = folder.run(&["eval", "sheet.csv"]);
        assert!((ran.code == Some(0)) == error.is_empty() && ran.err.contains(error), "{}{}", ran.out, ran.err);
    }
}
