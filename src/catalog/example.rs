//! Example sentences, with `[value](param)` marks.

use std::ops::Range;

use crate::args::Signature;
use crate::registry::Problem;
use crate::registry::spec::Text;
use crate::text::Sentence;
use crate::values::{Found, Reader, Value, scan};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Example {
    pub text: String,
    /// Bytes of `text`, and the param that they are the value of.
    pub marks: Vec<(Range<usize>, usize)>,
    /// The start and end that one mark names: `[last month](from,to)`.
    pub range: Option<(usize, usize)>,
}

impl Example {
    pub fn unmarked(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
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
                    let place = written.place.at(at + 1);
                    let params = name.split([',', '，']).map(|name| signature.require(name.trim(), "mark", place));
                    let is_dated = |param: usize| signature.params[param].ty.reader() == Some(Reader::When);
                    example.text.remove(start);
                    match params.collect::<Result<Vec<_>, _>>()?[..] {
                        [param] => example.marks.push((start..example.text.len(), param)),
                        [first, last] if first != last && is_dated(first) && is_dated(last) => {
                            example.mark_range(start, first, last)
                        }
                        ref params => example.mark_each(start, params, signature).ok_or_else(|| {
                            Problem::error(place, "this mark's words cannot be shared out among its params")
                                .help("give each param a mark of its own; one mark may name a range's start and end")
                        })?,
                    }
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

    /// The values in the text from byte `from` on, with their bytes.
    fn values_from(&self, from: usize) -> Vec<(Value, Range<usize>)> {
        let sentence = Sentence::new(&self.text[from..]);
        let with_bytes = |found: Found| {
            (found.value, from + sentence.origin(found.span).start..from + sentence.origin(found.span).end)
        };
        scan(&sentence, sentence.whole()).into_iter().map(with_bytes).collect()
    }

    /// Marks the two ends in the text from byte `from` on. A period has only one run of words, which goes to the start.
    fn mark_range(&mut self, from: usize, start: usize, end: usize) {
        self.range = Some((start, end));
        let values = self.values_from(from);
        let last = values
            .iter()
            .position(|(value, _)| matches!(value, Value::Duration(_)))
            .unwrap_or(values.len().saturating_sub(1));
        match values.len() {
            0 | 1 => self.marks.push((from..self.text.len(), start)),
            _ => self.marks.extend(
                values.into_iter().enumerate().map(|(at, (_, bytes))| (bytes, if at == last { end } else { start })),
            ),
        }
    }

    /// Shares out "$100-$250" among two numbers, or "£54.20" between a number and its currency.
    fn mark_each(&mut self, from: usize, params: &[usize], signature: &Signature) -> Option<()> {
        let (numbers, others): (Vec<usize>, Vec<usize>) =
            params.iter().partition(|param| signature.params[**param].ty.is_quantity());
        let values = self.values_from(from);
        (values.len() == numbers.len() && others.len() <= 1).then_some(())?;
        let (first, last) = (values.first()?.1.start, values.last()?.1.end);
        self.marks.extend(values.into_iter().map(|(_, bytes)| bytes).zip(numbers));
        let unit = if first > from { from..first } else { last..self.text.len() };
        self.marks.extend(others.first().filter(|_| !unit.is_empty()).map(|param| (unit, *param)));
        self.marks.sort_by_key(|(bytes, _)| bytes.start);
        Some(())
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
