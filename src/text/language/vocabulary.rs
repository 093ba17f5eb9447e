//! Reads a language's tables, and spells out each verb's forms.
//!
//! A table maps a [`Meaning`] to phrases with commas between them. A phrase may stand under several.

use serde_yaml::{Mapping, Value};

use super::Language;
use crate::text::{Cues, Meaning, hash_text, stem};

/// One spelling of a phrase, in one of its meanings.
#[derive(Clone)]
pub struct Term {
    pub spelling: String,
    pub meaning: Meaning,
    /// Which form of a verb it is.
    pub form: Cues,
    /// What it has in common with its other forms and its synonyms.
    pub root: Option<u64>,
}

impl Language {
    pub(in crate::text) fn terms(&self) -> Vec<Term> {
        let mut terms = Vec::new();
        let table = |text: &&str| serde_yaml::from_str::<Mapping>(text).expect("a language's tables are mappings");
        for (key, value) in self.tables.iter().flat_map(table) {
            if let Value::Sequence(groups) = &value {
                terms.extend(groups.iter().flat_map(synonyms));
                continue;
            }
            let meaning = serde_yaml::from_value(key).expect("a table's keys are meanings");
            for phrase in phrases(&value) {
                let term = Term { spelling: phrase.into(), meaning, form: Cues::empty(), root: None };
                match meaning {
                    Meaning::Action(_) => self.conjugate(Term { root: Some(root_of(phrase)), ..term }, &mut terms),
                    _ => terms.push(term),
                }
            }
        }
        // People drop apostrophes.
        let bare = terms.iter().filter(|term| term.spelling.contains('\''));
        let bare = bare.map(|term| Term { spelling: term.spelling.replace('\'', ""), ..term.clone() });
        let bare: Vec<_> = bare.filter(|term| !self.needs_apostrophe.contains(&term.spelling)).collect();
        terms.extend(bare);
        terms
    }

    /// Adds `verb` in every form. In "call off", the first word changes.
    fn conjugate(&self, verb: Term, terms: &mut Vec<Term>) {
        let (word, rest) = verb.spelling.split_at(verb.spelling.find(' ').unwrap_or(verb.spelling.len()));
        let mut add =
            |word: &str, form: Cues| terms.push(Term { spelling: [word, rest].concat(), form, ..verb.clone() });
        add(word, Cues::empty());
        self.irregular.get(word).into_iter().flatten().for_each(|past| add(past, Cues::PAST));
        for (form, endings) in &self.endings {
            let form = Cues::from_name(form).expect("`endings` names forms");
            for (last, ending) in endings {
                word.strip_suffix(last.as_str()).into_iter().for_each(|stem| add(&[stem, ending].concat(), form));
            }
        }
    }
}

fn phrases(list: &Value) -> impl Iterator<Item = &str> {
    list.as_str().expect("phrases are text").split(", ")
}

fn synonyms(group: &Value) -> impl Iterator<Item = Term> {
    let root = phrases(group).next().map(root_of);
    let meaning = Meaning::Cue(Cues::empty());
    phrases(group).map(move |phrase| Term { spelling: phrase.into(), meaning, form: Cues::empty(), root })
}

fn root_of(phrase: &str) -> u64 {
    if phrase.contains(' ') { hash_text(phrase) } else { stem(phrase) }
}
