//! Finds one column's field in each row of CSV or TSV, by its bytes, so that all others can stay as they are.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::lines::{Excerpt, Lines, MAX_LINE};
use super::piece::{Cell, Content, Escaping};
use super::source::find_column;

const SEPARATORS: [u8; 4] = *b",;\t|";

pub struct Header {
    separator: u8,
    /// The wanted column.
    place: usize,
    width: usize,
}

impl Header {
    /// Reads a line as a header, if some separator makes `name` one of its fields.
    pub fn find(line: &Excerpt, name: &str) -> Result<Option<Header>> {
        for separator in SEPARATORS {
            let row = Row::of_line(&line.text, separator);
            let names: Vec<String> = (0..row.fields.len())
                .map(|place| row.cell(&line.text, place).text)
                .collect();
            if let Some(place) = find_column(&names, name, line.line)? {
                let width = names.len();
                return Ok(Some(Header {
                    separator,
                    place,
                    width,
                }));
            }
        }
        Ok(None)
    }

    /// Reads the row that starts with `excerpt`, which grows by the row's further lines.
    pub fn read_row(&self, excerpt: &mut Excerpt, lines: &mut Lines) -> Result<Content> {
        let line = excerpt.line;
        let mut row = Row::of_line(&excerpt.text, self.separator);
        while row.state == State::Quoted {
            let next = lines
                .read()?
                .filter(|next| excerpt.text.len() + next.text.len() <= MAX_LINE);
            let next = next.with_context(|| {
                format!("line {line}: a quote is never closed; close it, or double it")
            })?;
            let from = excerpt.text.len();
            excerpt.text.push_str(&next.text);
            row.read(&excerpt.text, from);
        }
        let Some(last_filled) = row
            .fields
            .iter()
            .rposition(|field| !excerpt.text[field.clone()].trim().is_empty())
        else {
            return Ok(Content::Verbatim);
        };
        // Rows may omit empty fields at their end. In TSV a short row is more likely the rest of a broken one.
        let needed = if self.separator == b'\t' {
            self.width
        } else {
            self.place + 1
        };
        ensure!(
            last_filled < self.width && row.fields.len() >= needed,
            "line {line}: {} fields where the header has {}; give every row the same columns, \
             and put text that holds {:?} in quotes",
            row.fields.len(),
            self.width,
            char::from(self.separator),
        );
        Ok(Content::Cell(row.cell(&excerpt.text, self.place)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Bare,
    Quoted,
    /// Just past a quote that either ends the field or is the first of two.
    AfterQuote,
}

/// The fields of a row, as far as it has been read.
struct Row {
    separator: u8,
    quoting: bool,
    /// With their quotes.
    fields: Vec<Range<usize>>,
    field_start: usize,
    state: State,
    /// Text followed a closing quote.
    is_malformed: bool,
}

impl Row {
    fn of_line(text: &str, separator: u8) -> Row {
        let read = |quoting| {
            let start = text.len() - text.trim_start_matches('\u{feff}').len();
            let mut row = Row {
                separator,
                quoting,
                fields: Vec::new(),
                field_start: start,
                state: State::Bare,
                is_malformed: false,
            };
            row.read(text, start);
            row
        };
        let row = read(true);
        // Scripts write TSV with quotes as they come, and no quoting.
        let is_raw = separator == b'\t' && (row.is_malformed || row.state == State::Quoted);
        if is_raw { read(false) } else { row }
    }

    /// Reads the last line of `text`, which starts at `from`.
    fn read(&mut self, text: &str, from: usize) {
        let end = from + text[from..].trim_end_matches(['\n', '\r']).len();
        for (at, byte) in (from..).zip(text[from..end].bytes()) {
            let opens = || {
                self.quoting
                    && text[self.field_start..at]
                        .bytes()
                        .rev()
                        .all(|byte| byte == b' ')
            };
            self.state = match (self.state, byte) {
                (State::Quoted, b'"') => State::AfterQuote,
                (State::Quoted, _) | (State::AfterQuote, b'"') => State::Quoted,
                _ if byte == self.separator => {
                    self.fields.push(self.field_start..at);
                    self.field_start = at + 1;
                    State::Bare
                }
                (State::Bare, b'"') if opens() => State::Quoted,
                (state, _) => {
                    self.is_malformed |= state == State::AfterQuote;
                    State::Bare
                }
            };
        }
        if self.state != State::Quoted {
            self.fields.push(self.field_start..end);
        }
    }

    fn cell(&self, text: &str, place: usize) -> Cell {
        let field = self.fields[place].clone();
        let written = &text[field.clone()];
        let Some(inside) = written
            .trim_start_matches(' ')
            .strip_prefix('"')
            .filter(|_| self.quoting)
        else {
            return Cell {
                text: written.to_owned(),
                offsets: (field.start..=field.end).collect(),
                escaping: Escaping::Bare {
                    separator: char::from(self.separator),
                },
            };
        };
        let (mut decoded, mut offsets) = (String::new(), Vec::new());
        let mut at = field.end - inside.len();
        while let Some(c) = text[at..field.end].chars().next() {
            let is_doubled = text[at..field.end].starts_with("\"\"");
            if c == '"' && !is_doubled {
                break;
            }
            decoded.push(c);
            offsets.resize(decoded.len(), at);
            at += c.len_utf8() + usize::from(is_doubled);
        }
        offsets.push(at);
        Cell {
            text: decoded,
            offsets,
            escaping: Escaping::Quoted,
        }
    }
}
