//! Reads a log: one fixture or one chat to a line.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use serde_json::Value;

use crate::args::Args;
use crate::text::{hash_pair, hash_text};

const LARGEST_LOG: u64 = 1 << 30;
/// A longer sentence is a letter, not a command.
pub const LONGEST_SENTENCE: usize = 600;
/// Of more different lines, the latest are kept.
const MOST_LINES: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    /// None for no call, or for several, which are not learned.
    pub tool: Option<String>,
    /// None if the line does not say.
    pub args: Option<Args>,
    pub now: Option<Timestamp>,
    pub zone: Option<TimeZone>,
    /// Which file, and which line of it.
    pub place: (usize, usize),
    /// How often the log has it.
    pub count: u32,
}

/// For each reason, how many lines it cost and the place of the first.
pub type Skipped = BTreeMap<String, (u32, (usize, usize))>;

#[derive(Debug, Default)]
pub struct Log {
    pub files: Vec<PathBuf>,
    /// Each different line once, the latest first.
    pub lines: Vec<Line>,
    pub skipped: Skipped,
    /// How many lines there were in all.
    pub total: u32,
    pub fingerprint: u64,
    places: HashMap<u64, usize>,
}

pub fn skip(skipped: &mut Skipped, reason: impl Into<String>, count: u32, place: (usize, usize)) {
    let (all, first) = skipped.entry(reason.into()).or_insert((0, place));
    (*all, *first) = (*all + count, place.min(*first));
}

/// Calls `take` with each line that is not blank, as JSON if it is, and its number.
pub fn for_each_record(path: &Path, mut take: impl FnMut(Option<Value>, usize)) -> Result<()> {
    let mut read = || {
        let file = File::open(path)?;
        ensure!(file.metadata()?.len() <= LARGEST_LOG, "it is larger than the limit of 1 GiB");
        for (line, number) in BufReader::new(file).split(b'\n').zip(1..) {
            let line = line?;
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if !line.is_empty() {
                take(serde_json::from_slice(line).ok(), number);
            }
        }
        Ok(())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

impl Log {
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        if self.files.iter().any(|other| other == path) {
            return Ok(());
        }
        self.files.push(path.into());
        let file = self.files.len() - 1;
        for_each_record(path, |record, number| {
            self.total += 1;
            match record.ok_or("is not JSON, or was cut off").and_then(|record| Line::new(&record, (file, number))) {
                Ok(line) => self.add(line),
                Err(reason) => skip(&mut self.skipped, reason, 1, (file, number)),
            }
        })
    }

    fn add(&mut self, line: Line) {
        let key = hash_text(&format!("{:?} {:?} {:?}", line.text, line.tool, line.args));
        self.fingerprint =
            hash_pair(hash_pair(self.fingerprint, key), line.now.map_or(0, |now| now.as_second() as u64));
        match self.places.get(&key) {
            Some(at) => self.lines[*at] = Line { count: self.lines[*at].count + 1, ..line },
            None => {
                self.places.insert(key, self.lines.len());
                self.lines.push(line);
            }
        }
        if self.lines.len() >= 2 * MOST_LINES {
            self.finish();
        }
    }

    /// Puts the latest lines first, and drops those that are too many.
    pub fn finish(&mut self) {
        let mut keys: Vec<_> = self.places.drain().collect();
        keys.sort_unstable_by_key(|(_, at)| *at);
        let mut lines: Vec<_> = self.lines.drain(..).zip(keys).collect();
        lines.sort_by_key(|(line, _)| std::cmp::Reverse(line.place));
        for (at, (line, (key, _))) in lines.into_iter().enumerate() {
            if at < MOST_LINES {
                self.places.insert(key, at);
                self.lines.push(line);
            } else {
                skip(
                    &mut self.skipped,
                    format!("is older than the latest {MOST_LINES} different lines"),
                    line.count,
                    line.place,
                );
            }
        }
    }
}

impl Line {
    /// The line, or why it teaches nothing.
    pub fn new(record: &Value, place: (usize, usize)) -> Result<Self, &'static str> {
        let (text, calls) = match record["messages"].as_array() {
            Some(messages) => opening_of(messages)?,
            None => fixture(record)?,
        };
        if text.trim().is_empty() || text.len() > LONGEST_SENTENCE {
            return Err("has a sentence that is blank, or longer than 600 bytes");
        }
        let (tool, args) = match <[_; 1]>::try_from(calls) {
            Ok([(tool, args)]) => (Some(tool), args),
            Err(_) => (None, None),
        };
        let (now, zone) = moment(record).ok_or("has a `now` or `timezone` that cannot be read")?;
        Ok(Self { text: text.trim().into(), tool, args, now, zone, place, count: 1 })
    }
}

type Calls = Vec<(String, Option<Args>)>;

fn fixture(record: &Value) -> Result<(String, Calls), &'static str> {
    let turn = record["turns"].get(0).unwrap_or(record);
    let text = turn["text"].as_str().ok_or("has neither `text` nor `messages`")?;
    let call = |call: &Value| Some((call["tool"].as_str()?.to_owned(), call["args"].as_object().cloned()));
    let calls = match (turn["calls"].as_array(), turn.get("tool")) {
        _ if turn["status"].as_str().is_some_and(|status| !["ready", "needs_confirmation"].contains(&status)) => {
            Some(Vec::new())
        }
        (Some(calls), _) => calls.iter().map(call).collect(),
        (_, Some(Value::Null)) => Some(Vec::new()),
        _ => call(turn).map(|call| vec![call]),
    };
    Ok((text.into(), calls.ok_or("has no `tool`; write `\"tool\": null` for no call")?))
}

/// A chat's first sentence, and the calls that answered it. Later ones may lean on what came before.
fn opening_of(messages: &[Value]) -> Result<(String, Calls), &'static str> {
    let first =
        messages.iter().position(|message| message["role"] == "user").ok_or("is a chat with no user's message")?;
    let answer =
        messages.get(first + 1).filter(|next| next["role"] == "assistant").ok_or("is a chat with no answer")?;
    let content = &messages[first]["content"];
    let text = match content.as_array().map(Vec::as_slice) {
        Some([part]) => part["text"].as_str(),
        _ => content.as_str(),
    };
    let call = |call: &Value| {
        let args = match &call["function"]["arguments"] {
            Value::String(text) if text.trim().is_empty() => Args::new(),
            Value::String(text) => serde_json::from_str(text).ok()?,
            other => other.as_object()?.clone(),
        };
        Some((call["function"]["name"].as_str()?.to_owned(), Some(args)))
    };
    let calls: Option<Calls> = answer["tool_calls"].as_array().into_iter().flatten().map(call).collect();
    Ok((text.ok_or("opens with more than text")?.into(), calls.ok_or("has a call whose arguments are not JSON")?))
}

/// Without a `timezone`, the offset of `now` is the speaker's.
fn moment(record: &Value) -> Option<(Option<Timestamp>, Option<TimeZone>)> {
    let named = record["timezone"].as_str().map(TimeZone::get).transpose().ok()?;
    let Some(now) = record.get("now").filter(|now| !now.is_null()) else { return Some((None, named)) };
    let text = now.as_str()?;
    let offset = Pieces::parse(text).ok()?.to_numeric_offset().filter(|_| !text.ends_with(['Z', 'z']));
    let zone = named.or(offset.map(TimeZone::fixed));
    let on_clock = || zone.clone().unwrap_or_else(TimeZone::system).to_timestamp(text.parse().ok()?).ok();
    Some((Some(text.parse().ok().or_else(on_clock)?), zone))
}
