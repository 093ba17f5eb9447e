//! `init`, `import` and the generated descriptions.

use serde_json::{Value, json};

use crate::support::model::{self, Mock};
use crate::support::{Daemon, Folder, shipped};

/// A daemon on what the files convert to, and the notes on what was left out.
fn import(files: &[(&str, &str)]) -> (Daemon, String) {
    let folder = Folder::empty();
    files.iter().for_each(|(name, text)| folder.write(name, text));
    let names = files.iter().map(|(name, _)| *name);
    let ran = folder.run(&["import", "-o", "registry.yaml"].into_iter().chain(names).collect::<Vec<_>>());
    assert_eq!(ran.code, Some(0), "{}", ran.err);
    (folder.serve(&[]), ran.err)
}

#[test]
fn init_passes_its_own_checks_and_overwrites_nothing() {
    let folder = Folder::empty();
    for command in ["init", "check", "eval"] {
        let ran = folder.run(&[command]);
        assert_eq!(ran.code, Some(0), "{command}: {}{}", ran.out, ran.err);
    }
    folder.write("registry.yaml", "mine");
    assert_ne!(folder.run(&["init"]).code, Some(0));
    assert_eq!(folder.read("registry.yaml"), "mine");
}

#[test]
fn tool_lists_take_their_examples_from_a_spreadsheet() {
    let tools = r#"[{"type": "function", "function": {"name": "news"}}, {"type": "web_search"},
        {"name": "dice", "input_schema": {"type": "object", "properties": {"sides": {"type": "integer"}}}}]"#;
    let table = "\u{feff}Our sentences;\r\nText;Tool\r\nread the news;news\r\n;\r\nroll the dice;dice\r\nroll a [6](sides) sided dice;dice\r\n";
    let (daemon, notes) = import(&[("tools.json", tools), ("sentences.csv", table)]);
    daemon.expect(&[("read the news", "news"), ("roll the dice", "dice"), ("roll a 6 sided dice", "dice sides=6")]);
    assert!(notes.contains("web_search"), "{notes}");
}

#[test]
fn rasa() {
    let data = "nlu:\n- intent: travel\n  examples: |\n    - fly to [Oslo](city)\n    - fly to [Rome]{\"entity\": \"city\"}\n- regex: zip\n";
    let (daemon, notes) = import(&[("nlu.yml", data)]);
    daemon.expect(&[("fly to Rome", "travel city=Rome")]);
    assert!(notes.contains("zip"), "{notes}");
}

#[test]
fn home_assistant() {
    let common = "language: en\nexpansion_rules: {turn: (turn|switch)}\nlists:\n  color: {values: [red, {in: navy, out: blue}]}\n  level: {range: {from: 0, to: 100}}\n";
    let sentences = "language: en\nintents:\n  Light:\n    data:\n    - sentences: ['<turn> it {color}', 'dim to {level:brightness}']\n      slots: {domain: light}\n";
    import(&[("common.yaml", common), ("light.yaml", sentences)])
        .0
        .expect(&[("switch it navy", "Light color=blue domain=light"), ("dim to 101", "-")]);
}

#[test]
fn openapi() {
    let document = "openapi: 3.0.0
servers: [{url: 'https://pets.example.com'}]
paths:
  /pets/{id}:
    delete:
      operationId: removePet
      parameters: [{name: id, in: path, required: true, schema: {$ref: '#/components/schemas/Id'}}]
components: {schemas: {Id: {type: integer}}}
";
    let (daemon, _) = import(&[("pets.yaml", document)]);
    let registry: Value = serde_yaml::from_str(&daemon.folder.read("registry.yaml")).unwrap();
    assert_eq!(registry["tools"][0]["parameters"]["properties"]["id"]["type"], "integer");
    assert_eq!(registry["tools"][0]["confirm"], true);
}

#[test]
fn the_schema_takes_the_shipped_registry_and_no_misspelling() {
    let schema = serde_json::from_str(&Folder::empty().run(&["schema"]).out).unwrap();
    let validator = jsonschema::options().build(&schema).unwrap();
    validator.validate(&serde_yaml::from_str(&shipped()).unwrap()).unwrap();
    assert!(!validator.is_valid(&serde_yaml::from_str("tools: [{name: a, exampels: []}]").unwrap()));
}

#[test]
fn a_hint_or_a_get_makes_a_tool_read_only() {
    let folder = Folder::empty();
    folder.write("mcp.json", r#"{"tools": [{"name": "a", "annotations": {"readOnlyHint": true}}, {"name": "b"}]}"#);
    folder.write("api.json", r#"{"openapi": "3.0.0", "paths": {"/c": {"get": {}, "post": {}, "delete": {}}}}"#);
    let registry: Value = serde_yaml::from_str(&folder.run(&["import", "mcp.json", "api.json"]).out).unwrap();
    let flags: Vec<_> = registry["tools"].as_array().unwrap().iter().map(|tool| tool["read_only"].as_bool()).collect();
    assert_eq!(flags, [Some(true), None, Some(true), None, Some(false)]);
}

#[test]
fn a_blank_tool_cell_is_not_out_of_scope() {
    let folder = Folder::empty();
    folder.write("a.csv", "text,tool\nfeed the cat,feed\nwalk the dog,\nsing,out_of_scope\n");
    let ran = folder.run(&["import", "a.csv"]);
    assert!(ran.err.contains("line 3, whose `tool` is blank") && !ran.out.contains("dog") && ran.out.contains("sing"));
}

#[test]
fn a_home_assistant_folder_brings_its_rules_ranges_and_multipliers() {
    let folder = Folder::empty();
    let sentences = "language: en
data:
  - sentences: ['<lower> by {down:step}', 'louder by {1..500:step}']
  - {sentences: [louder], slots: {step: up}, inferred_domain: speaker}
";
    folder.write("sentences/en/Volume/any.yaml", sentences);
    folder.write("rules/en/media.yaml", "language: en\nexpansion_rules: {lower: (down|quieter)}");
    folder.write("lists/media.yaml", "lists: {down: {range: {from: 0, to: 100, multiplier: -1}}}");
    let ran = folder.run(&["import", "sentences/en", "-o", "registry.yaml"]);
    assert_eq!(ran.code, Some(0), "{}", ran.err);
    folder.serve(&[]).expect(&[
        ("down by ten", "Volume step=-10"),
        ("louder by 400", "Volume step=400"),
        ("louder", "Volume step=up domain=speaker"),
        ("louder by 900", "-"),
        ("quieter by 400", "-"),
    ]);
}

#[test]
fn an_import_that_yields_no_tool_fails() {
    let folder = Folder::empty();
    folder.write("rules.yaml", "language: en\nexpansion_rules: {the: (the|my)}");
    let ran = folder.run(&["import", "rules.yaml", "-o", "registry.yaml"]);
    assert!(
        ran.code == Some(1) && ran.err.contains("no tool") && !folder.path("registry.yaml").exists(),
        "{}",
        ran.err
    );
}

#[test]
fn rasa_in_markdown_with_several_entities_and_kinds_of_out_of_scope() {
    let data = r#"## intent:travel
- fly to [Oslo](city) <!-- a comment -->
* fly to [Rome][{"entity": "city"}, {"entity": "capital"}]

## intent:out_of_scope/other
- sing to me in [Oslo](city)
"#;
    let (daemon, notes) = import(&[("nlu.md", data)]);
    daemon.expect(&[("fly to Rome", "travel city=Rome"), ("sing to me in Oslo", "no_match out_of_scope")]);
    assert!(notes.contains("all but the first entity of `Rome`"), "{notes}");
}

#[test]
fn an_openapi_operation_is_sent_as_its_document_says() {
    let api = Mock::playing(vec![model::json(200, json!({}))]);
    let tags = json!({"anyOf": [{"type": "array", "items": {"type": "string"}}, {"type": "null"}]});
    let body = json!({"properties": {"id": {"type": "string"}, "名称": {"type": "string"}, "in": {"type": "string"}}});
    let operation = json!({
        "operationId": "edit",
        "servers": [{"url": format!("{}/{{stage}}", api.url), "variables": {"stage": {"default": "v2"}}}],
        "parameters": [
            {"name": "id", "in": "path", "schema": {"type": "integer"}},
            {"name": "tags", "in": "query", "schema": tags},
            {"name": "ids", "in": "query", "explode": false, "schema": {"type": ["array", "null"]}},
            {"name": "2fa", "in": "query", "schema": {"type": "string"}},
        ],
        "requestBody": {"content": {"application/merge-patch+json; charset=utf-8": {"schema": body}}},
    });
    let path = json!({"parameters": [{"name": "id", "in": "path", "schema": {"type": "string"}}], "patch": operation});
    let document = json!({"openapi": "3.1.0", "servers": [{"url": "https://example.com"}], "paths": {"/a/{id}": path}});
    let (daemon, _) = import(&[("api.json", &document.to_string())]);
    for (args, target) in [
        (json!({"id": 7, "tags": ["a&b", "c"], "ids": [1, 2], "_2fa": "9"}), "/v2/a/7?tags=a%26b&tags=c&ids=1,2&2fa=9"),
        (json!({"id": 7, "tags": null, "ids": [], "body_id": "x", "名称": "y", "_in": "z"}), "/v2/a/7"),
    ] {
        let reply = daemon.ask(json!({"op": "call", "tool": "edit", "args": args, "confirmed": true}));
        assert_eq!(reply["status"], "done", "{reply}");
        assert_eq!(api.seen().last().unwrap().head.split(' ').nth(1), Some(target));
    }
    assert_eq!(api.seen()[1].body, json!({"id": "x", "名称": "y", "in": "z"}));
    assert!(api.seen()[1].head.contains("content-type: application/merge-patch+json; charset=utf-8"));
}
