//! All that the commands print. It quotes sentences, files and tools, none of which may steer the terminal.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line with its control characters spelled as JSON and YAML spell them.
pub fn write_line(out: &mut impl Write, line: impl Display) -> io::Result<()> {
    let reorders_text = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let steers = |c: char| c.is_control() && !matches!(c, '\n' | '\t') || reorders_text(c);
    let (line, mut written) = (format!("{line}\n"), 0);
    for (at, c) in line.char_indices().filter(|(_, c)| steers(*c)) {
        write!(out, "{}\\u{:04x}", &line[written..at], u32::from(c))?;
        written = at + c.len_utf8();
    }
    out.write_all(&line.as_bytes()[written..])
}

/// Unlike `println!`, it does not panic when the pipe is closed.
pub fn print(line: impl Display) -> io::Result<()> {
    write_line(&mut io::stdout().lock(), line)
}

/// A line on standard error.
pub fn remark(line: impl Display) {
    _ = write_line(&mut io::stderr().lock(), line);
}
