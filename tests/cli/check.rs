use crate::support::{Daemon, Folder};

#[test]
fn reports_every_problem_with_its_line_and_a_way_out() {
    let folder = Folder::with(
        "include: [more.yaml]
rules: {a: x <b>, b: y <a>}
tools:
  - name: one
    keyword: [hello]
    description: first
    description: second
    patterns: ['(unclosed', '(?P<nope>x)']
    params:
      level: {type: integer, maximum: 10, default: 11}
      room: {list: rooms, required: maybe}
    examples: ['set it to [3](levle)']
    templates: ['set (it|that to {level}', 'go {where}']
",
    );
    folder.write("more.yaml", "tools:\n  - name: one\n");
    let ran = folder.run(&["check"]);
    assert_eq!(ran.code, Some(1));
    let reports: Vec<_> = ran.out.split("\n\n").collect();
    for (place, words) in [
        ("registry.yaml:2:", "rules loop: a → b → a"),
        ("registry.yaml:5:5", "did you mean `keywords`?"),
        ("registry.yaml:7:5", "duplicate key `description`"),
        ("registry.yaml:8:", "bad regex: unclosed group"),
        ("registry.yaml:8:", "the group `nope` names no param"),
        ("registry.yaml:10:", "11 is above the maximum of 10"),
        ("registry.yaml:11:", "unknown list `rooms`"),
        ("registry.yaml:11:", "expected true or false"),
        ("registry.yaml:12:", "did you mean `level`?"),
        ("registry.yaml:13:22", "unclosed `(` at column 5"),
        ("registry.yaml:13:", "the slot `where` names no param"),
        ("more.yaml:2:", "duplicate tool `one`"),
    ] {
        let found =
            reports.iter().any(|report| report.contains(place) && report.contains(words) && report.contains("help: "));
        assert!(found, "no `{words}` at {place} in\n{}", ran.out);
    }
}

#[test]
fn reads_yaml_as_people_write_it() {
    let registry = "\u{feff}tools:\r
  - name: a\r
    params:\r
      mode: &shared {enum: [on, off, no, 3.10, True], required: true}\r
      other: {<<: *shared, required: false}\r
    templates: mode {mode} [{other}]\r
";
    let daemon = Daemon::start(registry);
    daemon.expect(&[
        ("mode no", "a mode=no"),
        ("mode 3.10 off", "a mode=3.10 other=off"),
        ("mode true", "a mode=True"),
    ]);
    assert_eq!(daemon.route("mode off")["calls"][0]["args"]["mode"], "off");
}

#[test]
fn refuses_what_is_empty_unreadable_or_explosive() {
    let wide = format!("a: &a [{}]\nb: [{}]\n", "x,".repeat(2500), "*a,".repeat(2500));
    let doubling: String = (1..16).map(|level| format!("  r{level}: <r{0}> <r{0}> <r{0}>\n", level - 1)).collect();
    let doubling = format!("tools: []\nrules:\n  r0: x\n{doubling}");
    for (registry, cause) in [
        (&b" \n"[..], "the file is empty"),
        (b"# nothing\nversion: 1\n", "has no `tools`"),
        (b"tools: [\n", "invalid YAML"),
        (b"\xff\xfet\x00", "UTF-8"),
        (b"version: 2\ntools: []", "reads version 1"),
        (b"include: [gone.yaml]", "no such file"),
        (b"tools: [{name: a, parameters: {properties: {x: {$ref: 'file:///etc/passwd'}}}}]", "invalid JSON Schema"),
        (wide.as_bytes(), "aliases repeat too much"),
        (doubling.as_bytes(), "more than 20000 parts"),
    ] {
        let folder = Folder::empty();
        folder.write("registry.yaml", registry);
        let ran = folder.run(&["check"]);
        assert!(ran.code == Some(1) && (ran.out.clone() + &ran.err).contains(cause), "{cause}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn warns_without_failing() {
    let ran = Folder::with(
        "tools:
  - {name: a, templates: ['[please] open it'], examples: [send the report, send my report]}
  - {name: b, templates: ['open (it|that)'], examples: [send the report, send my report]}
  - {name: c}
  - {name: d, parameters: {properties: {n: {type: integer, default: many, optional: true}}}, keywords: [x, y]}
",
    )
    .run(&["check"]);
    assert_eq!(ran.code, Some(0));
    for warning in
        ["share a wording", "cannot tell `a` from `b`", "`c` has too little", "the default of `n` is invalid"]
    {
        assert!(ran.out.contains(warning), "{warning}: {}", ran.out);
    }
}

#[test]
fn never_prints_a_key_that_was_pasted_in() {
    let ran = Folder::with("llm: {base_url: 'http://localhost', model: m, api_key_env: sk-abc123}\ntools: []")
        .run(&["check"]);
    assert!(
        ran.code == Some(1) && ran.out.contains("registry.yaml:1") && !ran.out.contains("sk-abc123"),
        "{}",
        ran.out
    );
}

#[test]
fn warns_of_an_example_that_leads_elsewhere() {
    let folder = Folder::with(
        "tools:
  - {name: lamp, examples: [lights out, turn on the lamp, lamp on]}
  - {name: sleep, templates: [lights out], examples: [good night, time for bed]}",
    );
    let ran = folder.run(&["check"]);
    assert!(ran.out.contains("the example \"lights out\" of `lamp` leads to `sleep`"), "{}", ran.out);
    assert_eq!(ran.code, Some(0));
}

#[test]
fn another_encoding_and_a_control_character_are_named_with_their_line() {
    let folder = Folder::empty();
    for (bytes, cause) in [
        (&b"tools:\n  - name: caf\xe9\n"[..], "is not UTF-8 at line 2; save it"),
        (b"tools:\n  - name: a\n  - name: b\x0b\n", "registry.yaml:3:"),
    ] {
        folder.write("registry.yaml", bytes);
        let ran = folder.run(&["check"]);
        assert!(ran.code == Some(1) && format!("{}{}", ran.out, ran.err).contains(cause), "{}{}", ran.out, ran.err);
    }
}
