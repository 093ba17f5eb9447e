//! Reads the almost-JSON that models write: single quotes, Python's words, trailing commas, raw newlines.
//!
//! It only respells. Nothing is closed, dropped or guessed, so a reply that was cut off stays unreadable.

use serde_json::Value;

/// The object that opens `text`, if it can be read, and its length. None if it never closes.
pub fn object(text: &str) -> Option<(Option<Value>, usize)> {
    let (mut json, mut depth, mut rest) = (String::new(), 0_usize, text.strip_prefix('{').map(|_| text)?);
    loop {
        let c = rest.chars().next()?;
        let word = &rest[..rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len())];
        rest = &rest[word.len().max(c.len_utf8())..];
        match (c, word) {
            ('"' | '\'', _) => rest = string(rest, c, &mut json)?,
            (',', _) if rest.trim_start().starts_with(['}', ']']) => {}
            (_, "") => json.push(c),
            (_, "None") => json += "null",
            (_, "True" | "False") => json += &word.to_lowercase(),
            _ => json += word,
        }
        depth = depth + usize::from(matches!(c, '{' | '[')) - usize::from(matches!(c, '}' | ']'));
        if depth == 0 {
            return Some((serde_json::from_str(&json).ok(), text.len() - rest.len()));
        }
    }
}

/// Copies a string whose opening `quote` has been read, and returns what follows it.
fn string<'a>(text: &'a str, quote: char, json: &mut String) -> Option<&'a str> {
    let mut chars = text.chars();
    json.push('"');
    loop {
        let c = chars.next()?;
        // The apostrophe of 'it's late' closes nothing.
        let closes = || c == quote && (c == '"' || chars.as_str().trim_start().starts_with([',', ':', '}', ']']));
        match c {
            _ if closes() => {
                json.push('"');
                return Some(chars.as_str());
            }
            '\\' => match chars.next()? {
                '\'' => json.push('\''),
                escaped => json.extend(['\\', escaped]),
            },
            '"' | ..' ' => *json += &format!("\\u{:04x}", u32::from(c)),
            _ => json.push(c),
        }
    }
}
