//! A change to the user's own text.

use serde::{Deserialize, Serialize};
use unicode_segmentation::GraphemeCursor;

/// Replaces the bytes `start..end` of a text. Both offsets lie on grapheme boundaries.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edit {
    /// UTF-8 offset of the first byte replaced.
    pub start: usize,
    /// UTF-8 offset just past the last byte replaced; equal to `start` for an insertion.
    pub end: usize,
    /// The text that takes their place; empty for a deletion.
    pub replacement: String,
}

impl Edit {
    pub(crate) fn keeps_graphemes(&self, text: &str) -> bool {
        let is_boundary =
            |at| GraphemeCursor::new(at, text.len(), true).is_boundary(text, 0) == Ok(true);
        is_boundary(self.start) && is_boundary(self.end)
    }
}

/// Applies ordered, disjoint edits to the text they were made for.
pub(crate) fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut output = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        output.push_str(&text[copied..edit.start]);
        output.push_str(&edit.replacement);
        copied = edit.end;
    }
    output + &text[copied..]
}
