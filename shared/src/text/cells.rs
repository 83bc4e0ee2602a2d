//! Tells the cells of a table from prose: those between Markdown's bars, between the tabs of rows pasted from a spreadsheet,
//! and in columns that spaces align.

use std::ops::Range;

use super::token::{Gap, Setting, Token, lines, set_apart};

/// How far back from a sentence the start of its line is looked for, in characters.
const LINE_HEAD: usize = 400;
/// Fewer spaces between words may be a slip, or fill a justified line.
const COLUMN_GAP: usize = 3;

/// What stands before `start` on its line.
pub(super) fn line_head(text: &str, start: usize) -> &str {
    let line = text[..start].char_indices().rev().take(LINE_HEAD);
    let first = line.take_while(|&(_, c)| c != '\n').last();
    first.map_or("", |(first, _)| &text[first..start])
}

/// Whether `tokens` are in a row, or beside a bar or a tab. A tab after an item's number or letter makes none.
pub(super) fn is_in_cell(text: &str, tokens: &[Token]) -> bool {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
        return false;
    };
    let head = line_head(text, first.span.start);
    let is_column = |before: &str| {
        let before = before.trim_matches([' ', '\t', '(', ')', '.']);
        before.contains(char::is_alphabetic) && !super::leads::is_count(before)
    };
    let after = &text[last.span.end..];
    first.setting == Setting::Row
        || head.starts_with('|')
        || head.ends_with(" | ")
        || after.starts_with(" | ")
        || after.trim_start_matches(' ').starts_with('\t')
        || (head.trim_end_matches(' ').strip_suffix('\t')).is_some_and(is_column)
}

/// A run of spaces within a line.
struct Gutter {
    /// The token after it.
    next: usize,
    columns: Range<usize>,
    /// It is wider than any that prose has.
    is_wide: bool,
}

fn gutters(text: &str, tokens: &[Token], line: Range<usize>) -> Vec<Gutter> {
    let mut at = tokens[line.start].span.start;
    let mut column = line_head(text, at).chars().count();
    let mut gutters = Vec::new();
    for next in line.start + 1..line.end {
        let passed = &text[at..tokens[next].span.start];
        let spaces = passed.len() - passed.trim_end_matches(' ').len();
        (at, column) = (at + passed.len(), column + passed.chars().count());
        gutters.extend((spaces > 1).then(|| Gutter {
            next,
            columns: column - spaces..column,
            is_wide: spaces >= COLUMN_GAP && !tokens[next - 1].is_stop(),
        }));
    }
    gutters
}

/// Whether one of `above` runs on into one of `below`, and either is wide.
fn are_aligned(above: &[Gutter], below: &[Gutter]) -> bool {
    let meets = |wide: &Gutter, others: &[Gutter]| {
        let place = others.partition_point(|other| other.columns.end <= wide.columns.start);
        (others.get(place)).is_some_and(|other| other.columns.start < wide.columns.end)
    };
    let runs_on = |own: &[Gutter], others| own.iter().any(|one| one.is_wide && meets(one, others));
    runs_on(above, below) || runs_on(below, above)
}

/// Parts the cells of a block's rows that spaces align.
pub(super) fn mark_rows(text: &str, tokens: &mut [Token]) {
    let lines = lines(text, tokens);
    if lines.len() < 2 {
        return;
    }
    let gutters = Vec::from_iter(lines.iter().map(|line| gutters(text, tokens, line.clone())));
    for (lines, gutters) in lines.windows(2).zip(gutters.windows(2)) {
        if !are_aligned(&gutters[0], &gutters[1]) {
            continue;
        }
        for line in lines {
            set_apart(tokens, line.clone(), Setting::Row);
        }
        for gutter in gutters.iter().flatten() {
            tokens[gutter.next].gap = Gap::Wall;
        }
    }
}
