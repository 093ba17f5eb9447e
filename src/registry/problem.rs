//! What is wrong with a registry, where, and the way out.

use std::cmp::Reverse;
use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::files::Source;

/// A report shows this many problems; one mistake can repeat in thousands of tools.
const MOST_SHOWN: usize = 200;

/// Some bytes of one of the registry's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: u16,
    offset: u32,
    len: u16,
}

impl Place {
    pub(super) fn new(file: u16, offset: usize, len: usize) -> Self {
        Self { file, offset: offset as u32, len: len.try_into().unwrap_or(0) }
    }

    pub fn offset(self) -> usize {
        self.offset as usize
    }

    /// The character at `column` bytes into this place, if the text stands there as written.
    pub fn at(self, column: usize) -> Self {
        if column < usize::from(self.len) { Self::new(self.file, self.offset() + column, 1) } else { self }
    }

    pub(super) fn to_bits(self) -> u64 {
        u64::from(self.file) << 48 | u64::from(self.len) << 32 | u64::from(self.offset)
    }

    pub(super) fn from_bits(bits: u64) -> Self {
        Self { file: (bits >> 48) as u16, len: (bits >> 32) as u16, offset: bits as u32 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub place: Place,
    pub is_error: bool,
    pub message: String,
    pub help: Option<String>,
    shows_snippet: bool,
}

impl Problem {
    pub fn error(place: Place, message: impl Into<String>) -> Self {
        Self { place, is_error: true, message: message.into(), help: None, shows_snippet: true }
    }

    pub fn warning(place: Place, message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(place, message) }
    }

    /// For a line that may hold a secret.
    pub fn without_snippet(self) -> Self {
        Self { shows_snippet: false, ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Problems(Vec<Problem>);

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        self.0.push(problem);
    }

    /// The value, or nothing and one more problem.
    pub fn accept<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    pub fn first_error(&self) -> Option<&Problem> {
        self.0.iter().find(|problem| problem.is_error)
    }

    pub fn report(mut self, sources: &[Source]) -> Report {
        self.0.sort_by_key(|problem| (!problem.is_error, problem.place));
        self.0.dedup();
        let errors = self.0.iter().filter(|problem| problem.is_error).count();
        let summary = self.0.first().map_or_else(String::new, |first| {
            let source = &sources[usize::from(first.place.file)];
            format!("{}:{}: {}", source.path.display(), source.line_of(first.place.offset()), first.message)
        });
        let mut shown: Vec<_> = self.0.iter().take(MOST_SHOWN).map(|problem| render(problem, sources)).collect();
        if self.0.len() > MOST_SHOWN {
            shown.push(format!("…and {} more", self.0.len() - MOST_SHOWN));
        }
        Report { errors, warnings: self.0.len() - errors, summary, text: shown.join("\n\n") }
    }
}

fn render(problem: &Problem, sources: &[Source]) -> String {
    let source = &sources[usize::from(problem.place.file)];
    let (text, path) = (source.text.as_str(), source.path.to_string_lossy());
    let start = text.floor_char_boundary(problem.place.offset());
    let end = text.ceil_char_boundary(start + usize::from(problem.place.len));
    if !problem.shows_snippet {
        return format!(
            "error: {}\n --> {path}:{}\n  = help: {}",
            problem.message,
            source.line_of(start),
            problem.help.as_deref().unwrap_or_default()
        );
    }
    let level = if problem.is_error { Level::ERROR } else { Level::WARNING };
    let snippet = Snippet::source(text).path(&*path).annotation(AnnotationKind::Primary.span(start..end));
    let help = problem.help.iter().map(|help| Level::HELP.message(help));
    Renderer::plain().render(&[level.primary_title(&problem.message).element(snippet).elements(help)])
}

/// Every problem of a registry, ready to print.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub errors: usize,
    pub warnings: usize,
    /// The worst problem on one line, with its file and line.
    pub summary: String,
    text: String,
}

impl Report {
    /// A registry that could not be read at all.
    pub fn unreadable(message: String) -> Self {
        Self { errors: 1, warnings: 0, text: format!("error: {message}"), summary: message }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl std::error::Error for Report {}

/// Advice for a name that is not among the `known` ones.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    /// Of more names, only those that share most of their ends with it are weighed.
    const MOST_COMPARED: usize = 50;
    let mut known: Vec<_> = known.into_iter().collect();
    if known.len() > MOST_COMPARED {
        let shared = |other: &str| {
            name.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count()
                + name.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count()
        };
        let mut ranked: Vec<_> = known.iter().map(|other| (Reverse(shared(other)), *other)).collect();
        known = ranked
            .select_nth_unstable_by_key(MOST_COMPARED, |(shared, _)| *shared)
            .0
            .iter()
            .map(|(_, other)| *other)
            .collect();
    }
    known.sort_unstable();
    let opening = |name: &str| name[..name.floor_char_boundary(100)].to_lowercase();
    let name = opening(name);
    let likeness = |other: &str| strsim::jaro_winkler(&name, &opening(other));
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "none is declared".into(),
        Some(nearest) if likeness(nearest) > 0.75 || known.len() > 20 => format!("did you mean `{nearest}`?"),
        Some(nearest) => format!("the nearest is `{nearest}`, of: {}", known.join(", ")),
    }
}
