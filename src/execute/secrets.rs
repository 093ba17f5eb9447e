//! Secret values, held only so that their echoes can be taken out of what a tool sends back.

use std::sync::OnceLock;

use regex::Regex;
use reqwest::Url;
use serde_json::Value;

use crate::args::{MASK, as_text};

/// Looking for more characters of secrets than this would be slow, so all the text is masked.
const MOST_SOUGHT: usize = 4096;
/// A shorter value is sought only as a whole word.
const SHORTEST_PART: usize = 4;
/// A URL's path that is this long may be a key, as a webhook's is.
const SHORTEST_SECRET_PATH: usize = 16;

/// It cannot be serialised or displayed, and gives no value back.
#[derive(Default)]
pub struct Secrets {
    values: Vec<String>,
    /// None if they are too many.
    echoes: OnceLock<Option<Regex>>,
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(MASK)
    }
}

impl Secrets {
    /// The texts and numbers in `values`.
    pub fn of_values(mut values: Vec<Value>) -> Self {
        let mut texts = Vec::new();
        while let Some(value) = values.pop() {
            match value {
                Value::Array(items) => values.extend(items),
                Value::Object(members) => values.extend(members.into_values()),
                Value::Null | Value::Bool(_) => {}
                scalar => texts.push(as_text(&scalar)),
            }
        }
        Self::new(texts)
    }

    /// The values of environment variables. One of fewer than `shortest` bytes could be any word.
    pub fn of_variables(names: &[String], shortest: usize) -> Self {
        let values = names.iter().filter_map(|name| std::env::var(name).ok()).flat_map(secret_parts);
        Self::new(values.filter(|value| value.len() >= shortest).collect())
    }

    fn new(mut values: Vec<String>) -> Self {
        values.retain(|value| !value.trim().is_empty() && value != MASK);
        // One may be the start of another.
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self { values, echoes: OnceLock::new() }
    }

    pub fn scrub(&self, text: &mut String) {
        if self.values.is_empty() {
            return;
        }
        let compile = || {
            (self.values.iter().map(String::len).sum::<usize>() <= MOST_SOUGHT).then_some(())?;
            let echoes: Vec<_> = self.values.iter().map(|value| echo_pattern(value.trim())).collect();
            Regex::new(&format!("(?i){}", echoes.join("|"))).ok()
        };
        *text = self
            .echoes
            .get_or_init(compile)
            .as_ref()
            .map_or(MASK.into(), |echoes| echoes.replace_all(text, MASK).into());
    }

    pub fn scrub_json(&self, value: &mut Value) {
        match value {
            _ if self.values.is_empty() => {}
            Value::String(text) => self.scrub(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            Value::Object(members) => {
                for (mut name, mut member) in std::mem::take(members) {
                    self.scrub(&mut name);
                    self.scrub_json(&mut member);
                    members.insert(name, member);
                }
            }
            Value::Number(number) => {
                let mut text = number.to_string();
                self.scrub(&mut text);
                if text.contains(MASK) {
                    *value = MASK.into();
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }
}

/// A URL's scheme and host are no secret, and results are full of them.
fn secret_parts(value: String) -> Vec<String> {
    let Some(url) = Url::parse(&value).ok().filter(Url::has_host) else { return vec![value] };
    let decoded = |part: &str| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
    let path = Some(url.path()).filter(|path| path.len() >= SHORTEST_SECRET_PATH);
    [url.password().or(Some(url.username())), path, url.query()].into_iter().flatten().map(decoded).collect()
}

/// Matches `value` as it is, escaped for JSON, a URL or HTML, or with its digits grouped.
fn echo_pattern(value: &str) -> String {
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    let pattern = value.chars().map(spellings).collect::<Vec<_>>().join(if is_number { "[, ]?" } else { "" });
    let is_short_word = value.len() < SHORTEST_PART && value.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_short_word { format!(r"(?-u:\b){pattern}(?-u:\b)") } else { pattern }
}

fn spellings(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.into();
    }
    let (text, code) = (c.to_string(), u32::from(c));
    let in_url: String = text.bytes().map(|byte| format!("%(?:25)*{byte:02x}")).collect();
    let in_json: String = text.encode_utf16().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let by_name = match c {
        _ if c.is_whitespace() => r"|\+|\\+[nrt]",
        '&' | '<' | '>' | '"' | '\'' => "|&[a-z]{2,4};",
        _ => "",
    };
    format!(r"(?:{in_url}|{in_json}|&#0*{code};|&#x0*{code:x};{by_name}|\\*{})", regex::escape(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_secret_however_it_is_escaped() {
        let secrets = Secrets::of_values(vec![serde_json::json!({"a": ["p\"w &/门", 77778], "b": "7"})]);
        for (echo, scrubbed) in [
            (r#"bad "p\"w &\/\u95e8""#, r#"bad "***""#),
            ("?x=p%22w+%26%2F%E9%97%A8&y", "?x=***&y"),
            ("P&quot;W &amp;&#x2f;门", "***"),
            ("77,778 or 7, not 17", "*** or ***, not 17"),
        ] {
            let mut text = echo.into();
            secrets.scrub(&mut text);
            assert_eq!(text, scrubbed);
        }
    }
}
