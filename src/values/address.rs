//! Email addresses and URLs.

use std::sync::LazyLock;

use regex::Regex;

use super::cursor::Cursor;
use crate::text::{Span, TokenKind};

static EMAIL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[a-z0-9][a-z0-9._%+'-]*@[a-z0-9][a-z0-9-]*(?:\.[a-z0-9-]+)*\.[a-z]{2,}"));
/// Without a scheme, only endings that no file has: `report.pdf` is no site.
static URL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?:https?://[a-z0-9\[]|www\.[a-z0-9])[!#-;=?-~]*|(?:[a-z0-9-]+\.)+(?:com|org|net|io|edu|gov|dev|cn|uk|de)\b(?:/[!#-;=?-~]*)?"#,
    )
});

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i-u)^(?:{source})")).expect("the address patterns are valid")
}

pub fn email(c: &mut Cursor) -> Option<()> {
    consume(c, &EMAIL)
}

pub fn url(c: &mut Cursor) -> Option<()> {
    consume(c, &URL)
}

fn consume(c: &mut Cursor, pattern: &Regex) -> Option<()> {
    c.token()
        .filter(|token| matches!(token.kind, TokenKind::Word | TokenKind::Digits) && c.sentence.is_word_edge(c.at))?;
    let rest = c.sentence.origin(Span::new(c.at, c.end));
    let mut found = pattern
        .find(&c.sentence.original[rest.clone()])?
        .as_str()
        .trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']);
    if !found.contains('(') {
        found = found.trim_end_matches(')');
    }
    c.at = c.sentence.span_of_origin(rest.start..rest.start + found.len()).end;
    Some(())
}
