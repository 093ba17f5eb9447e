//! Parses the template language into a tree.

use crate::registry::spec::Text;
use crate::registry::{Place, Problem};
use crate::text::Sentence;

const DEEPEST_NESTING: usize = 32;
/// Each further part of `(a;b;c)` doubles its size.
const MOST_PERMUTED: usize = 8;
const SPECIAL: [char; 10] = ['(', ')', '[', ']', '<', '>', '{', '}', '|', ';'];

#[derive(Clone, Debug)]
pub enum Expr {
    /// Part or all of one word, in plain form.
    Text(String),
    Space,
    Sequence(Vec<Expr>),
    Choice(Vec<Expr>),
    /// Every part once, in any order.
    Permutation(Vec<Expr>),
    Rule(String, Place),
    Slot(Slot),
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub list: Option<String>,
    pub range: Option<NumberRange>,
    pub param: String,
    pub place: Place,
}

/// The numbers that a slot takes, and what it multiplies them by: `{0..100*-1:change}`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberRange {
    pub from: f64,
    pub to: f64,
    pub factor: f64,
}

impl NumberRange {
    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let (bounds, factor) = text.split_once('*').unwrap_or((text, "1"));
        let (from, to) = bounds.split_once("..")?;
        Some(Self { from: number(from)?, to: number(to)?, factor: number(factor)? })
    }

    /// The argument that `said` gives, if it is in range.
    pub fn apply(self, said: f64) -> Option<f64> {
        (self.from..=self.to).contains(&said).then_some(said * self.factor)
    }
}

impl Expr {
    pub fn parse(template: &Text) -> Result<Self, Problem> {
        let mut parser = Parser { template, at: 0 };
        let expr = parser.alternatives(0)?;
        match parser.peek() {
            None => Ok(expr),
            Some(c) => {
                Err(parser.error(parser.at, format!("unexpected `{c}`"), "remove it, or write a backslash before it"))
            }
        }
    }

    /// Whether `text` uses none of the template syntax.
    pub fn is_literal(text: &str) -> bool {
        !text.contains(SPECIAL) && !text.contains('\\')
    }
}

struct Parser<'a> {
    template: &'a Text,
    at: usize,
}

impl Parser<'_> {
    fn peek(&self) -> Option<char> {
        self.template[self.at..].chars().next()
    }

    fn error(&self, at: usize, message: String, help: &str) -> Problem {
        let column = self.template[..at].chars().count() + 1;
        Problem::error(self.template.place.at(at), format!("{message} at column {column} of the template")).help(help)
    }

    fn alternatives(&mut self, depth: usize) -> Result<Expr, Problem> {
        let mut parts = vec![self.sequence(depth)?];
        let Some(separator) = self.peek().filter(|c| matches!(c, '|' | ';')) else { return Ok(parts.remove(0)) };
        while self.peek() == Some(separator) {
            self.at += 1;
            parts.push(self.sequence(depth)?);
        }
        match separator {
            _ if matches!(self.peek(), Some('|' | ';')) => {
                Err(self.error(self.at, "`|` and `;` mixed".into(), "put brackets around one of them"))
            }
            '|' => Ok(Expr::Choice(parts)),
            _ if parts.len() <= MOST_PERMUTED => Ok(Expr::Permutation(parts)),
            _ => Err(self.error(
                self.at,
                format!("more than {MOST_PERMUTED} parts in any order"),
                "fix the order of some",
            )),
        }
    }

    fn sequence(&mut self, depth: usize) -> Result<Expr, Problem> {
        let mut parts = Vec::new();
        while let Some(c) = self.peek() {
            let start = self.at;
            match c {
                '(' | '[' if depth == DEEPEST_NESTING => {
                    return Err(self.error(
                        start,
                        format!("brackets more than {DEEPEST_NESTING} deep"),
                        "move a part into `rules`",
                    ));
                }
                '(' | '[' => {
                    self.at += 1;
                    let inner = self.alternatives(depth + 1)?;
                    self.close(start, if c == '(' { ')' } else { ']' })?;
                    parts.push(if c == '(' { inner } else { Expr::Choice(vec![inner, Expr::Sequence(Vec::new())]) });
                }
                '<' => parts.push(Expr::Rule(self.name('>')?, self.template.place.at(start))),
                '{' => {
                    let name = self.name('}')?;
                    let (list, param) =
                        name.split_once(':').map_or((None, &*name), |(list, param)| (Some(list.trim()), param));
                    let range = list.and_then(NumberRange::parse);
                    parts.push(Expr::Slot(Slot {
                        list: list.filter(|_| range.is_none()).map(String::from),
                        range,
                        param: param.trim().into(),
                        place: self.template.place.at(start),
                    }));
                }
                _ if SPECIAL.contains(&c) => break,
                _ => self.text(&mut parts),
            }
        }
        Ok(Expr::Sequence(parts))
    }

    fn close(&mut self, opened: usize, closer: char) -> Result<(), Problem> {
        if self.peek() != Some(closer) {
            let message = format!("unclosed `{}`", &self.template[opened..=opened]);
            return Err(self.error(opened, message, &format!("add the `{closer}`, or write a backslash before it")));
        }
        self.at += 1;
        Ok(())
    }

    fn name(&mut self, closer: char) -> Result<String, Problem> {
        let (opened, rest) = (self.at, &self.template[self.at + 1..]);
        let name = &rest[..rest.find(SPECIAL).unwrap_or(rest.len())];
        self.at += 1 + name.len();
        self.close(opened, closer).map(|()| name.trim().into())
    }

    fn text(&mut self, parts: &mut Vec<Expr>) {
        // A digit at each end shows whether the text touches its neighbours, and keeps the point of `{file}.txt`.
        let mut text = String::from("0");
        while let Some(mut c) = self.peek().filter(|c| !SPECIAL.contains(c)) {
            if c == '\\' && self.at + 1 < self.template.len() {
                self.at += 1;
                c = self.peek().unwrap_or(c);
            }
            text.push(c);
            self.at += c.len_utf8();
        }
        let plain = Sentence::plain_form(&(text + "0"));
        let plain = &plain[1..plain.len() - 1];
        let marks = ['.', ',', ':'];
        let inner = plain.trim_start_matches(marks);
        let (before, words) = (&plain[..plain.len() - inner.len()], inner.trim_end_matches(marks));
        // Beside a slot, only the sentence can tell a joining mark from punctuation.
        let mark = |mark: &str| (!mark.is_empty()).then(|| Expr::Choice(vec![Expr::Text(mark.into()), Expr::Space]));
        parts.extend(mark(before));
        for (index, word) in words.split(' ').enumerate() {
            parts.extend((index > 0).then_some(Expr::Space));
            parts.extend((!word.is_empty()).then(|| Expr::Text(word.into())));
        }
        parts.extend(mark(&inner[words.len()..]));
    }
}
