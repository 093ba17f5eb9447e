//! Learns which params get capitals that the user did not type: "tell zoe" is for `Zoe`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::catalog::Catalog;
use crate::catalog::aliases::Told;
use crate::judge::BoundCall;

/// This many different texts must have got capitals, and nine in ten of all.
const WITNESSES: usize = 3;

/// The names of those params.
#[derive(Debug)]
pub struct Capitals(Vec<String>);

/// None unless `text` is in small letters.
fn capitalised(text: &str) -> Option<String> {
    let word = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let is_small = text.contains(char::is_lowercase) && !text.contains(char::is_uppercase);
    is_small.then(|| text.split_inclusive([' ', '-']).map(word).collect())
}

impl Capitals {
    pub fn new(told: &[Told], catalog: &Catalog) -> Self {
        // For each name, the texts that stayed as they were and those that got capitals.
        let mut seen = BTreeMap::<&str, [BTreeSet<&str>; 2]>::new();
        for line in told {
            for (span, param, value) in &line.alignment.spellings {
                let (name, written) = (&catalog[line.tool].signature.params[*param].name, line.sentence.written(*span));
                if let Some(capitalised) = capitalised(written) {
                    seen.entry(name).or_default()[usize::from(*value == capitalised)].insert(written);
                }
            }
        }
        let is_rule = |[kept, changed]: &[BTreeSet<&str>; 2]| changed.len() >= WITNESSES.max(9 * kept.len());
        Self(seen.into_iter().filter(|(_, texts)| is_rule(texts)).map(|(name, _)| name.into()).collect())
    }

    pub fn apply(&self, call: &mut BoundCall, catalog: &Catalog) {
        let params = catalog[call.tool].signature.params.iter();
        for param in params.filter(|param| param.ty.is_free_text() && self.0.contains(&param.name)) {
            let texts = match call.bound.args.get_mut(&param.name) {
                Some(Value::Array(items)) => items,
                other => other.map_or(&mut [][..], std::slice::from_mut),
            };
            for text in texts {
                if let Some(capitalised) = text.as_str().and_then(capitalised) {
                    *text = capitalised.into();
                }
            }
        }
    }
}
