//! A sentence passes through the folders in one direction.

use crate::support::ROOT;

#[test]
fn a_folder_imports_only_those_above_it_in_the_architecture_table() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let order: Vec<_> = page.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split_once("/` |")?.0)).collect();
    let import = regex::Regex::new(r"crate::(\w+)").unwrap();
    for path in glob::glob(&format!("{ROOT}/src/*/**/*.rs")).unwrap().flatten() {
        let folder = path.strip_prefix(format!("{ROOT}/src")).unwrap().iter().next().unwrap();
        let rank = order.iter().position(|other| folder == *other).expect("the table lists every folder");
        for found in import.captures_iter(&std::fs::read_to_string(&path).unwrap()) {
            assert!(order[..=rank].contains(&&found[1]), "{} imports {}", path.display(), &found[1]);
        }
    }
}
