//! Runs the `console` blocks of the README and docs, where `…` stands for anything.

use regex::Regex;

use crate::support::{Daemon, Folder, ROOT, shipped};

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{ROOT}/{page}")).unwrap();
    text.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(String::from).collect()
}

#[test]
fn console_blocks_print_what_they_show() {
    for page in ["README.md", "docs/integrations.md", "docs/conversations.md"] {
        let daemon = Daemon::start(&shipped());
        for block in blocks(page, "console") {
            let (mut script, mut shown, mut is_quoted) = (String::from("set -e\n"), Vec::new(), false);
            for line in block.lines() {
                match line.strip_prefix("$ ").or(is_quoted.then_some(line)) {
                    Some(command) => script += &format!("{command}\n"),
                    None => shown.push(regex::escape(line).replace('…', ".*")),
                }
                is_quoted = line.ends_with("<<'END'") || is_quoted && line != "END";
            }
            let ran = daemon.folder.shell(&script).output().unwrap();
            let (out, err) = (String::from_utf8_lossy(&ran.stdout), String::from_utf8_lossy(&ran.stderr));
            let pattern = Regex::new(&format!("^{}", shown.join("\n?"))).unwrap();
            assert!(
                pattern.is_match(&out) && (ran.status.success() || out.contains("no_match")),
                "{page}\n{block}\n{out}{err}"
            );
        }
    }
}

#[test]
fn the_kubernetes_registry_is_valid() {
    let manifest = std::fs::read_to_string(format!("{ROOT}/deploy/kubernetes.yaml")).unwrap();
    let map: serde_json::Value = serde_yaml::from_str(manifest.split("\n---").next().unwrap()).unwrap();
    assert_eq!(Folder::with(map["data"]["registry.yaml"].as_str().unwrap()).run(&["check"]).code, Some(0));
}
