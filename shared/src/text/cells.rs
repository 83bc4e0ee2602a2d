//! Tells the cells of a table from prose: those between Markdown's bars, and those between the tabs of rows pasted from a spreadsheet.

use std::ops::Range;

/// How far back from a sentence the start of its line is looked for, in characters.
const LINE_HEAD: usize = 400;

/// What stands before `start` on its line.
pub(super) fn line_head(text: &str, start: usize) -> &str {
    let line = text[..start].char_indices().rev().take(LINE_HEAD);
    let first = line.take_while(|&(_, c)| c != '\n').last();
    first.map_or("", |(first, _)| &text[first..start])
}

/// Whether `span` is in a Markdown row, or beside a bar or a tab. A tab after an item's number or letter makes none.
pub(super) fn is_in_cell(text: &str, span: Range<usize>) -> bool {
    let head = line_head(text, span.start);
    let is_column = |before: &str| {
        let before = before.trim_matches([' ', '\t', '(', ')', '.']);
        before.contains(char::is_alphabetic) && !super::leads::is_count(before)
    };
    let after = &text[span.end..];
    head.starts_with('|')
        || head.ends_with(" | ")
        || after.starts_with(" | ")
        || after.trim_start_matches(' ').starts_with('\t')
        || (head.trim_end_matches(' ').strip_suffix('\t')).is_some_and(is_column)
}
