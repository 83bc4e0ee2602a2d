//! Finds one key's string in a line of JSON, by its bytes, so that all else can stay as it is.

use std::ops::Range;

use anyhow::{Context, Result};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::lines::Excerpt;
use super::piece::{Cell, Content, Escaping};
use super::source::find_column;

/// The string under `key`. Blank lines, and records that have no string there, stay verbatim.
pub fn content(excerpt: &Excerpt, key: &str) -> Result<Content> {
    let (text, line) = (excerpt.text.as_str(), excerpt.line);
    let bare = text.trim_start_matches('\u{feff}').trim_start();
    if bare.is_empty() {
        return Ok(Content::Verbatim);
    }
    let invalid = || format!("line {line}: not a JSON object; write one whole object on each line");
    serde_json::from_str::<serde_json::Map<_, _>>(bare).with_context(invalid)?;

    // The line is valid, so a comma or a colon follows each value and each key.
    let (mut keys, mut values) = (Vec::new(), Vec::new());
    let mut at = text.len() - bare.len();
    while text[at..].starts_with(['{', ',']) && !text[at + 1..].trim_start().starts_with('}') {
        let (name, _, colon) = read::<String>(text, at + 1).with_context(invalid)?;
        let (IgnoredAny, value, next) = read(text, colon + 1).with_context(invalid)?;
        keys.push(name);
        values.push(value);
        at = next;
    }
    match find_column(&keys, key, line)?.map(|place| values[place].clone()) {
        Some(value) if text[value.clone()].starts_with('"') => {
            Ok(Content::Cell(cell(text, value)?))
        }
        _ => Ok(Content::Verbatim),
    }
}

/// The JSON value from `at` on, its bytes, and the offset of what follows it.
fn read<T: DeserializeOwned>(text: &str, at: usize) -> Option<(T, Range<usize>, usize)> {
    let skip_space = |at: usize| text.len() - text[at..].trim_start().len();
    let start = skip_space(at);
    let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter();
    let value = values.next()?.ok()?;
    let end = start + values.byte_offset();
    Some((value, start..end, skip_space(end)))
}

fn cell(text: &str, string: Range<usize>) -> Result<Cell> {
    let decoded: String = serde_json::from_str(&text[string.clone()])?;
    let mut offsets = Vec::with_capacity(decoded.len() + 1);
    let mut at = string.start + 1;
    for c in decoded.chars() {
        offsets.resize(offsets.len() + c.len_utf8(), at);
        at += match text.as_bytes()[at..] {
            [b'\\', b'u', ..] => 6 * c.len_utf16(),
            [b'\\', ..] => 2,
            _ => c.len_utf8(),
        };
    }
    offsets.push(at);
    Ok(Cell {
        text: decoded,
        offsets,
        escaping: Escaping::Json,
    })
}
