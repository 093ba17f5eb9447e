//! Example sentences, with `[value](param)` marks.

use std::ops::Range;

use crate::args::Signature;
use crate::registry::Problem;
use crate::registry::spec::Text;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Example {
    pub text: String,
    /// Bytes of `text`, and the param that they are the value of.
    pub marks: Vec<(Range<usize>, usize)>,
}

impl Example {
    pub fn unmarked(text: impl Into<String>) -> Self {
        Self { text: text.into(), marks: Vec::new() }
    }

    pub fn parse(written: &Text, signature: &Signature) -> Result<Self, Problem> {
        let mut example = Self::default();
        let (mut at, mut opened) = (0, None);
        while let Some(c) = written[at..].chars().next() {
            let rest = &written[at + c.len_utf8()..];
            let name = rest.strip_prefix('(').and_then(|rest| Some(&rest[..rest.find(')')?]));
            at += c.len_utf8();
            match (c, opened, name) {
                ('\\', ..) if rest.starts_with(['[', ']', '(', ')', '\\']) => {
                    example.text.push_str(&rest[..1]);
                    at += 1;
                }
                (']', Some(start), Some(name)) => {
                    let param = signature.require(name.trim(), "mark", written.place.at(at + 1))?;
                    example.text.remove(start);
                    example.marks.push((start..example.text.len(), param));
                    (at, opened) = (at + name.len() + 2, None);
                }
                (']', Some(_), None) if rest.starts_with('(') => {
                    return Err(Problem::error(written.place.at(at), "this mark's `(` is never closed")
                        .help("write `[value](param)`"));
                }
                _ => {
                    opened = if c == '[' { Some(example.text.len()) } else { opened.filter(|_| c != ']') };
                    example.text.push(c);
                }
            }
        }
        Ok(example)
    }

    /// The example as a registry writes it.
    pub fn written(&self, signature: &Signature) -> String {
        let escape = |text: &str| text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
        let (mut written, mut at) = (String::new(), 0);
        for (bytes, param) in &self.marks {
            let (before, value) = (escape(&self.text[at..bytes.start]), escape(&self.text[bytes.clone()]));
            written += &format!("{before}[{value}]({})", signature.params[*param].name);
            at = bytes.end;
        }
        written + &escape(&self.text[at..])
    }
}
