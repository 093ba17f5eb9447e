//! Compiles a registry's regular expressions.

use regex::{Regex, RegexBuilder};

use crate::registry::spec::Text;
use crate::registry::{Place, Problem};
use crate::text::{Folded, is_unspaced};

const LONGEST_REGEX: usize = 16 << 10;
/// Once compiled. The regex crate's default, stated because users are told of it.
const LARGEST_REGEX: usize = 10 << 20;

/// Compiles one that is matched against sentences: without case, and with its Chinese simplified.
pub fn sentence_regex(text: &Text) -> Result<Regex, Problem> {
    let simplify = |c: char| if is_unspaced(c) { Folded::new(c.encode_utf8(&mut [0; 4])).text } else { c.into() };
    regex(&text.chars().map(simplify).collect::<String>(), text.place, true)
}

pub(super) fn regex(pattern: &str, place: Place, ignore_case: bool) -> Result<Regex, Problem> {
    if pattern.len() > LONGEST_REGEX {
        let problem = Problem::error(place, format!("this regex is longer than the limit of {LONGEST_REGEX} bytes"));
        return Err(problem.help("move long alternatives into a list, and use a template"));
    }
    RegexBuilder::new(pattern).size_limit(LARGEST_REGEX).case_insensitive(ignore_case).build().map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Problem::error(place, format!("bad regex: {cause}"))
            .help("the syntax is that of Rust's regex crate; single quotes keep backslashes as they are")
    })
}
