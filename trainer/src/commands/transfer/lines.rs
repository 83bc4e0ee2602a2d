//! The input as lines of UTF-8, each with its line end and its place.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

/// The longest line, and the longest row of a table, in bytes.
pub const MAX_LINE: usize = 4_000_000;

/// One or more whole lines of the input.
pub struct Excerpt {
    pub text: String,
    /// The offset of its first byte in the input.
    pub start: usize,
    /// The number of its first line, from 1.
    pub line: usize,
}

pub struct Lines {
    reader: BufReader<Box<dyn Read + Send>>,
    bytes_read: usize,
    lines_read: usize,
}

impl Lines {
    /// Opens a file, or standard input for `-`. Also returns its name for messages.
    pub fn open(path: &Path) -> Result<(String, Lines)> {
        if path == "-" {
            return Ok(("<stdin>".to_owned(), Lines::new(io::stdin())));
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("{name}: cannot be opened"))?;
        Ok((name, Lines::new(file)))
    }

    pub fn new(reader: impl Read + Send + 'static) -> Lines {
        Lines {
            reader: BufReader::new(Box::new(reader)),
            bytes_read: 0,
            lines_read: 0,
        }
    }

    pub fn read(&mut self) -> Result<Option<Excerpt>> {
        let (start, line) = (self.bytes_read, self.lines_read + 1);
        let mut bytes = Vec::new();
        let mut limited = self.reader.by_ref().take(MAX_LINE as u64 + 1);
        if limited
            .read_until(b'\n', &mut bytes)
            .context("cannot be read")?
            == 0
        {
            return Ok(None);
        }
        match bytes[..] {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] if start == 0 => {
                bail!("the text is UTF-16; save it as UTF-8")
            }
            [0x1f, 0x8b, ..] if start == 0 => {
                bail!("the text is gzipped; pipe it through `gunzip -c`")
            }
            _ => {}
        }
        ensure!(
            bytes.len() <= MAX_LINE || bytes.ends_with(b"\n"),
            "line {line}: longer than the limit of {} MB; break it into shorter lines",
            MAX_LINE / 1_000_000
        );
        let text = String::from_utf8(bytes).or_else(|error| {
            let byte = error.as_bytes()[error.utf8_error().valid_up_to()];
            bail!("line {line}: the byte 0x{byte:02X} is not UTF-8; save the text as UTF-8")
        })?;
        (self.bytes_read, self.lines_read) = (start + text.len(), line);
        Ok(Some(Excerpt { text, start, line }))
    }
}
