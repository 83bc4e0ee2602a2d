//! Edits as hunks of a unified diff. No edit adds or removes a line end, so each hunk is one line for another.

use std::ops::Range;

use restyle_core::Edit;

use super::lines::Excerpt;
use super::piece::splice;

const RED: &str = "\x1b[31m";
const GREEN: &str = "\x1b[32m";
const CYAN: &str = "\x1b[36m";
const REVERSE: &str = "\x1b[7m";
const REVERSE_OFF: &str = "\x1b[27m";
const RESET: &str = "\x1b[0m";

pub struct ChangedLine<'a> {
    /// In the input, from 1.
    pub number: usize,
    /// In the excerpt, without the final `\n`.
    pub span: Range<usize>,
    pub edits: &'a [&'a Edit],
}

pub fn changed_lines<'a>(excerpt: &Excerpt, mut edits: &'a [&'a Edit]) -> Vec<ChangedLine<'a>> {
    let mut changed = Vec::new();
    let mut start = 0;
    for (number, line) in (excerpt.line..).zip(excerpt.text.split('\n')) {
        let span = start..start + line.len();
        start = span.end + 1;
        let (own, later) = edits.split_at(edits.partition_point(|edit| edit.start <= span.end));
        if !own.is_empty() {
            changed.push(ChangedLine {
                number,
                span,
                edits: own,
            });
        }
        edits = later;
    }
    changed
}

/// The hunk for one line of `text`. With colour, the changed words stand out within it.
pub fn hunk(text: &str, line: &ChangedLine, coloured: bool) -> String {
    let paint = |on, words: &str, off| {
        if coloured {
            format!("{on}{words}{off}")
        } else {
            words.to_owned()
        }
    };
    let mark = |words: &str| paint(REVERSE, words, REVERSE_OFF);
    let old = splice(text, line.span.clone(), line.edits, |edit| {
        mark(&text[edit.start..edit.end])
    });
    let new = splice(text, line.span.clone(), line.edits, |edit| {
        mark(&edit.replacement)
    });
    let end = if line.span.end == text.len() {
        "\n\\ No newline at end of file\n"
    } else {
        "\n"
    };
    format!(
        "{}\n{}{end}{}{end}",
        paint(CYAN, &format!("@@ -{0} +{0} @@", line.number), RESET),
        paint(RED, &format!("-{old}"), RESET),
        paint(GREEN, &format!("+{new}"), RESET),
    )
}
