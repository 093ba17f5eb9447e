//! What the first release stored still opens.

use crate::support::released::{copy_into, goes_on_from_what_was_stored, registry};
use crate::support::{Folder, summary};

#[test]
fn its_store_and_audit_log_go_on() {
    let folder = Folder::with(&registry());
    copy_into(&folder);
    let (earlier, daemon) = (folder.audit(), folder.serve(&[]));
    goes_on_from_what_was_stored(&daemon);
    assert!(daemon.folder.audit().len() > earlier.len() && daemon.folder.audit().starts_with(&earlier));
}

#[test]
fn its_learned_sentences_still_teach() {
    let folder = Folder::with(&(registry() + "llm: {base_url: 'http://localhost', model: m, learn: auto}"));
    copy_into(&folder);
    let reply = folder.serve(&[]).ask(serde_json::json!({"text": "make me laugh", "max_tier": "fuzzy"}));
    assert_eq!(summary(&reply), "joke");
}
