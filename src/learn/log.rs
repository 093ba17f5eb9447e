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

use super::chat::{self, Call, LONGEST_TEXT, Message};
use crate::args::Args;
use crate::text::{hash_pair, hash_text};

const LARGEST_LOG: u64 = 1 << 30;
/// Of more different lines, the latest are kept.
const MOST_LINES: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Line {
    /// A sentence, or the [`chat::transcript`] of a dialogue.
    pub text: String,
    /// None for no call, or for several, which are not learned.
    pub tool: Option<String>,
    /// None if the line does not say.
    pub args: Option<Args>,
    /// The model wanted to know more first. Any call is wrong, though the text may be for a tool.
    pub is_early: bool,
    pub now: Option<Timestamp>,
    pub zone: Option<TimeZone>,
    /// Which file, and which line of it.
    pub place: (usize, usize),
    /// How often the log has it.
    pub count: u32,
    /// How many sentences those stand for, where only a share of their kind was logged.
    pub stands_for: f32,
}

/// For each cause, how many lines have it and the place of the first.
pub type Counts = BTreeMap<String, (u32, (usize, usize))>;

#[derive(Debug, Default)]
pub struct Log {
    pub files: Vec<PathBuf>,
    /// Each different line once, the latest first.
    pub lines: Vec<Line>,
    pub skipped: Counts,
    /// How many lines there were in all.
    pub total: u32,
    pub fingerprint: u64,
    places: HashMap<u64, usize>,
}

pub fn count_lines(counts: &mut Counts, cause: impl Into<String>, count: u32, place: (usize, usize)) {
    let (all, first) = counts.entry(cause.into()).or_insert((0, place));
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
            match record.ok_or("is not JSON, or was cut off").and_then(|record| Line::all_in(&record, (file, number))) {
                Ok(lines) => lines.into_iter().for_each(|line| self.add(line)),
                Err(reason) => count_lines(&mut self.skipped, reason, 1, (file, number)),
            }
        })
    }

    fn add(&mut self, line: Line) {
        let key = hash_text(&format!("{:?} {:?} {:?} {}", line.text, line.tool, line.args, line.is_early));
        self.fingerprint =
            hash_pair(hash_pair(self.fingerprint, key), line.now.map_or(0, |now| now.as_second() as u64));
        match self.places.get(&key) {
            Some(at) => {
                let Line { count, stands_for, .. } = self.lines[*at];
                self.lines[*at] = Line { count: count + 1, stands_for: stands_for + line.stands_for, ..line };
            }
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
                count_lines(
                    &mut self.skipped,
                    format!("is older than the latest {MOST_LINES} different lines"),
                    line.count,
                    line.place,
                );
            }
        }
    }
}

/// A text, its calls, and whether it [is early](Line::is_early).
type Point = (String, Vec<Call>, bool);

impl Line {
    /// The lines that a record holds, or why it teaches nothing.
    pub fn all_in(record: &Value, place: (usize, usize)) -> Result<Vec<Self>, &'static str> {
        let points = match record["messages"].as_array() {
            Some(messages) => points_of(&messages.iter().filter_map(Message::read).collect::<Vec<_>>())?,
            None => vec![fixture(record)?],
        };
        let (now, zone) = moment(record).ok_or("has a `now` or `timezone` that cannot be read")?;
        let stands_for =
            record["sampled"].as_f64().filter(|share| *share > 0.0).map_or(1.0, |share| share.min(1.0).recip() as f32);
        let line = |(text, calls, is_early): Point| {
            let (tool, args) = <[_; 1]>::try_from(calls).map_or((None, None), |[(tool, args)]| (Some(tool), args));
            Self { text, tool, args, is_early, now, zone: zone.clone(), place, count: 1, stands_for }
        };
        Ok(points.into_iter().map(line).collect())
    }
}

fn fixture(record: &Value) -> Result<Point, &'static str> {
    let turn = record["turns"].get(0).unwrap_or(record);
    let text = turn["text"].as_str().ok_or("has neither `text` nor `messages`")?.trim();
    if text.is_empty() || text.len() > LONGEST_TEXT + 16 {
        return Err("has a sentence that is blank, or longer than 600 bytes");
    }
    let call = |call: &Value| Some((call["tool"].as_str()?.to_owned(), call["args"].as_object().cloned()));
    let status = turn["status"].as_str().filter(|status| !["ready", "needs_confirmation"].contains(status));
    let calls = match (turn["calls"].as_array(), turn.get("tool")) {
        _ if status.is_some() => Some(Vec::new()),
        (Some(calls), _) => calls.iter().map(call).collect(),
        (_, Some(Value::Null)) => Some(Vec::new()),
        _ => call(turn).map(|call| vec![call]),
    };
    Ok((text.into(), calls.ok_or("has no `tool`; write `\"tool\": null` for no call")?, status == Some("needs_args")))
}

/// Each point at which the model answered the user.
fn points_of(messages: &[Message]) -> Result<Vec<Point>, &'static str> {
    const MOST_MESSAGES: usize = 200;
    let point = |(at, answer): (usize, &Message)| {
        let Message::Assistant { text, calls } = answer else { return None };
        let transcript = chat::transcript(&messages[..at])?;
        let is_early = calls.is_empty() && chat::is_early(&transcript, text);
        Some((transcript, calls.clone(), is_early))
    };
    let points: Vec<_> = messages.iter().enumerate().take(MOST_MESSAGES).filter_map(point).collect();
    if points.is_empty() { Err("is a chat with no short text that the model answered") } else { Ok(points) }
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
