//! Cuts a stream of bytes into lines, and drops one that is too long without keeping it.

const SMALLEST_READ: usize = 4 << 10;
/// About how much a busy connection reads and writes at once.
pub const BATCH: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq)]
pub enum Line<'a> {
    Whole(&'a [u8]),
    /// Reported once, as soon as it is known.
    Oversized,
}

/// tokio-util's `LinesCodec` would copy each line, and end the stream at one that is not UTF-8.
#[derive(Debug)]
pub struct Framer {
    limit: usize,
    input: Vec<u8>,
    /// Where the next line starts, and how far it is known to hold no newline.
    start: usize,
    searched: usize,
    /// The rest of a dropped line is still arriving.
    skipping: bool,
}

impl Framer {
    pub fn new(limit: usize) -> Self {
        Self { limit, input: Vec::new(), start: 0, searched: 0, skipping: false }
    }

    /// Where to append what is read. A client that fills it gets a larger one.
    pub fn buffer(&mut self) -> &mut Vec<u8> {
        let wanted = (2 * self.input.len()).clamp(SMALLEST_READ, BATCH);
        self.input.drain(..self.start);
        (self.start, self.searched) = (0, self.searched - self.start);
        if self.input.len() < BATCH {
            self.input.shrink_to(2 * BATCH);
        }
        self.input.reserve(wanted);
        &mut self.input
    }

    /// The input has ended. Its last line needs no newline.
    pub fn finish(&mut self) {
        self.input.push(b'\n');
    }

    /// The bytes that have been read and not yet given out.
    pub fn pending(&self) -> usize {
        self.input.len() - self.start
    }

    /// The part of those that is known to be one unfinished line.
    pub fn unfinished(&self) -> usize {
        self.searched - self.start
    }

    pub fn drop_unfinished(&mut self) {
        (self.start, self.skipping) = (self.searched, true);
    }

    /// The next line that is not blank.
    pub fn next_line(&mut self) -> Option<Line<'_>> {
        while let Some(found) = memchr::memchr(b'\n', &self.input[self.searched..]) {
            let line = self.start..self.searched + found;
            (self.start, self.searched) = (line.end + 1, line.end + 1);
            match std::mem::take(&mut self.skipping) {
                false if line.len() > self.limit => return Some(Line::Oversized),
                false if !self.input[line.clone()].trim_ascii().is_empty() => {
                    return Some(Line::Whole(&self.input[line]));
                }
                _ => {}
            }
        }
        self.searched = self.input.len();
        let is_news = !self.skipping && self.unfinished() > self.limit;
        if self.skipping || is_news {
            self.drop_unfinished();
        }
        is_news.then_some(Line::Oversized)
    }
}
