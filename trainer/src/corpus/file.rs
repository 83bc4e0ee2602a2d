//! One corpus file: the format its name implies, and its bytes as text.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

/// The longest line, in bytes of UTF-8.
const MAX_LINE: usize = 1_000_000;
/// The most text in one file, in bytes of UTF-8 after decompression.
const MAX_TEXT: usize = 4_000_000_000;
const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Plain,
    Markdown,
    Delimited { usual_separator: u8 },
    JsonLines,
}

impl Format {
    /// By extension, in any letter case and before any `.gz`.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let (_, extension) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
        let delimited = |usual_separator| Some(Self::Delimited { usual_separator });
        match extension {
            "txt" => Some(Self::Plain),
            "md" | "markdown" => Some(Self::Markdown),
            "csv" => delimited(b','),
            "tsv" | "tab" => delimited(b'\t'),
            "jsonl" | "ndjson" | "json" => Some(Self::JsonLines),
            _ => None,
        }
    }

    /// The format of a file that must be a table. Spreadsheets save those as .txt too, and a pipe has no extension.
    pub fn table_of(path: &Path, text: &str) -> Self {
        match Self::of(path) {
            Some(table @ (Self::Delimited { .. } | Self::JsonLines)) => table,
            _ if text.trim_start().starts_with('{') => Self::JsonLines,
            _ => Self::Delimited {
                usual_separator: b'\t',
            },
        }
    }
}

/// The file's text, decompressed and decoded, with `\n` for every line end.
pub fn read_text(path: &Path) -> Result<String> {
    let mut file = BufReader::new(File::open(path).context("cannot be opened")?);
    let start = file.fill_buf().context("cannot be read")?;
    if start.starts_with(GZIP_MAGIC) {
        let unzipped = BufReader::new(MultiGzDecoder::new(file));
        decode(unzipped, "the gzip data is cut or damaged")
    } else {
        decode(file, "cannot be read")
    }
}

fn decode(mut bytes: impl BufRead, failure: &'static str) -> Result<String> {
    let start = bytes.fill_buf().context(failure)?;
    let is_utf16 = matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    let mut reader = BufReader::new(decoder);
    let mut text = Vec::new();
    let (mut line, mut line_start, mut after_return) = (1, 0, false);
    // Limits are checked as the bytes come, so that a wrong file is refused before it fills memory.
    loop {
        let chunk = reader
            .fill_buf()
            .with_context(|| format!("line {line}: {failure}"))?;
        if chunk.is_empty() {
            break;
        }
        for &byte in chunk {
            match byte {
                b'\n' if after_return => {}
                b'\n' | b'\r' => {
                    text.push(b'\n');
                    line += 1;
                    line_start = text.len();
                }
                0 => bail!(
                    "line {line}: a NUL byte, as in a binary file or UTF-16 without a byte order mark; \
                     save it as UTF-8 text"
                ),
                _ if text.len() - line_start == MAX_LINE => bail!(
                    "line {line}: longer than the limit of {} MB; give each example a line of its own",
                    MAX_LINE / 1_000_000
                ),
                _ => text.push(byte),
            }
            after_return = byte == b'\r';
        }
        ensure!(
            text.len() <= MAX_TEXT,
            "line {line}: more than the limit of {} GB of text in one file; use a part of it",
            MAX_TEXT / 1_000_000_000
        );
        let length = chunk.len();
        reader.consume(length);
    }
    let text = String::from_utf8(text).or_else(|error| {
        let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        bail!(
            "line {}: the byte 0x{:02X} is not UTF-8; save the file as UTF-8",
            line_after(valid),
            rest[0]
        )
    })?;
    // The decoder cannot fail: it writes U+FFFD for UTF-16 that is cut or damaged.
    if is_utf16 && let Some(place) = text.find(char::REPLACEMENT_CHARACTER) {
        bail!(
            "line {}: the UTF-16 is cut or damaged; save the file again as UTF-8",
            line_after(&text.as_bytes()[..place])
        );
    }
    Ok(text)
}

fn line_after(text: &[u8]) -> usize {
    1 + text.iter().filter(|&&byte| byte == b'\n').count()
}
