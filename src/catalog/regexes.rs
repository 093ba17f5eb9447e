//! Compiles a registry's regular expressions.

use regex::{Regex, RegexBuilder};
use regex_automata::{meta, util::syntax};

use crate::args::Pattern;
use crate::registry::Problem;
use crate::registry::spec::Text;
use crate::text::{Folded, is_unspaced};

const LONGEST_REGEX: usize = 16 << 10;
/// Once compiled. The regex crate's default, stated because users are told of it.
const LARGEST_REGEX: usize = 10 << 20;

/// A one-pass table for one Unicode `\w` takes half a megabyte, and only the regex crate's engine lets that be capped.
const LARGEST_ONE_PASS: usize = 16 << 10;

/// For a param's value.
pub(super) fn value_pattern(text: &Text) -> Result<Pattern, Problem> {
    compile(text, || RegexBuilder::new(text).size_limit(LARGEST_REGEX).build()).map(Pattern::new)
}

/// For a sentence: without case, and with its Chinese simplified.
pub fn sentence_regex(text: &Text) -> Result<Regex, Problem> {
    compile(text, || RegexBuilder::new(&simplified(text)).case_insensitive(true).size_limit(LARGEST_REGEX).build())
}

/// The same for a tool's pattern, of which there may be thousands.
pub fn pattern_regex(text: &Text) -> Result<meta::Regex, Problem> {
    let config = meta::Config::new().nfa_size_limit(Some(LARGEST_REGEX)).onepass_size_limit(Some(LARGEST_ONE_PASS));
    compile(text, || {
        let built = meta::Builder::new()
            .configure(config)
            .syntax(syntax::Config::new().case_insensitive(true))
            .build(&simplified(text));
        built.map_err(|error| {
            error
                .syntax_error()
                .map_or(regex::Error::CompiledTooBig(LARGEST_REGEX), |error| regex::Error::Syntax(error.to_string()))
        })
    })
}

pub fn simplified(pattern: &str) -> String {
    let simplify = |c: char| if is_unspaced(c) { Folded::new(c.encode_utf8(&mut [0; 4])).text } else { c.into() };
    pattern.chars().map(simplify).collect()
}

fn compile<T>(text: &Text, build: impl FnOnce() -> Result<T, regex::Error>) -> Result<T, Problem> {
    if text.len() > LONGEST_REGEX {
        let problem =
            Problem::error(text.place, format!("this regex is longer than the limit of {LONGEST_REGEX} bytes"));
        return Err(problem.help("move long alternatives into a list, and use a template"));
    }
    build().map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Problem::error(text.place, format!("bad regex: {cause}"))
            .help("the syntax is that of Rust's regex crate; single quotes keep backslashes as they are")
    })
}
