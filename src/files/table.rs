//! CSV as spreadsheets save it.

use anyhow::{Context, Result, ensure};

/// A row's line number, and its filled cells under their lower-case headings.
pub type Row = (usize, Vec<(String, String)>);

pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
}

/// The rows under the first line that has one of the `key_headings`, with whichever separator that line uses.
pub fn read(text: &str, key_headings: &[&str]) -> Result<Table> {
    let tidy = |cell: &str| cell.trim().trim_matches('"').trim().to_lowercase();
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let separator = |line: &str| {
        [',', ';', '\t', '|'].into_iter().find(|separator| {
            line.contains(*separator) && line.split(*separator).any(|cell| key_headings.contains(&&*tidy(cell)))
        })
    };
    let header = lines.iter().enumerate().find_map(|(index, line)| Some((index, separator(line)?)));
    let (skipped, separator) =
        header.with_context(|| format!("no header row has a `{}` column and another", key_headings[0]))?;

    let body = lines[skipped..].concat();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator as u8)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(body.as_bytes());
    let headings: Vec<_> = reader.headers()?.iter().map(|heading| tidy(heading).replace(' ', "_")).collect();
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record)? {
        let (line, start) =
            record.position().map_or((0, 0), |position| (position.line() as usize, position.byte() as usize));
        let line = skipped + line + body[start..].bytes().take_while(|byte| *byte == b'\n').count();
        ensure!(
            has_closed_quotes(body[start..reader.position().byte() as usize].trim_start_matches('\n'), separator),
            "line {line} opens a quote that is not closed; write a quote inside a cell twice, and quotes around the cell"
        );
        let filled = || record.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        let heading = |column: usize| {
            headings.get(column).cloned().with_context(|| {
                format!("line {line} has more cells than the header; put quotes around text that holds `{separator}`")
            })
        };
        let cells =
            filled().map(|(column, cell)| Ok((heading(column)?, cell.to_owned()))).collect::<Result<Vec<_>>>()?;
        rows.extend((!cells.is_empty()).then_some((line, cells)));
    }
    Ok(Table { headings, rows })
}

/// The reader lets an unclosed quote take in the rows below, up to the next quote or the end of the file.
fn has_closed_quotes(mut row: &str, separator: char) -> bool {
    loop {
        if let Some(quoted) = row.strip_prefix('"') {
            // A doubled quote closes one piece and opens the next.
            let Some((inside, rest)) = quoted.split_once('"') else { return false };
            let ends_cell =
                rest.trim_start_matches(' ').chars().next().is_none_or(|c| [separator, '\n', '"'].contains(&c));
            if inside.contains('\n') && !ends_cell {
                return false;
            }
            row = rest;
        } else if let Some((_, rest)) = row.split_once(separator) {
            row = rest;
        } else {
            return true;
        }
    }
}
