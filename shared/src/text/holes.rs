//! Changes that would leave an emphasis, a link or a wrapped line without a word. Markup and line ends never move, so words do.

use super::align::Hunk;
use super::fit::clings;
use super::token::{Gap, Kind, Token};
use super::{has_content, is_negation};

/// `hunks`, cut so that a new mark stays on the line before instead of opening one.
pub(super) fn with_marks_held(tokens: &[Token], target: &[String], hunks: &[Hunk]) -> Vec<Hunk> {
    let mut held = Vec::new();
    for mut hunk in hunks.iter().cloned() {
        let (start, first) = (hunk.source.start, hunk.target.start);
        let opens_line = start > 0 && !hunk.source.is_empty() && tokens[start].gap == Gap::LineEnd;
        if opens_line && !hunk.target.is_empty() && clings(&target[first]) {
            held.push(Hunk {
                source: start..start,
                target: first..first + 1,
            });
            hunk.target.start += 1;
        }
        held.push(hunk);
    }
    held
}

/// `hunks`, with each that has no place widened by a kept word: `a **damn** mess` becomes `a **mess**`, and `was **not** late` becomes `**was** late`.
/// A plain word may also move down a line.
pub(super) fn refilled(
    tokens: &[Token],
    hunks: &[Hunk],
    has_place: impl Fn(&Hunk) -> bool,
) -> Vec<Hunk> {
    let mut refilled: Vec<Hunk> = Vec::new();
    for (index, hunk) in hunks.iter().enumerate() {
        let (old, new) = (&hunk.source, &hunk.target);
        let kept = refilled.last().map_or(0, |last| last.source.end)
            ..hunks
                .get(index + 1)
                .map_or(tokens.len(), |next| next.source.start);
        let widened = |before: usize, after: usize| {
            let source = old.start.checked_sub(before)?..old.end + after;
            let moved = if before > 0 { source.start } else { old.end };
            let may_wrap = || before > 0 && tokens[moved].reach == tokens[moved].span.end;
            let is_open =
                |token: &Token| token.gap == Gap::Plain || token.gap == Gap::LineEnd && may_wrap();
            let is_movable = kept.contains(&moved)
                && tokens[moved].kind == Kind::Word
                && tokens[source.clone()].iter().skip(1).all(is_open);
            let target = new.start.checked_sub(before)?..new.end + after;
            Some(Hunk { source, target }).filter(|wider| is_movable && has_place(wider))
        };
        if has_place(hunk) {
            refilled.push(hunk.clone());
            continue;
        }
        let stresses_next = tokens
            .get(old.end)
            .is_some_and(|next| has_content(&next.word))
            && !tokens[old.clone()]
                .iter()
                .any(|token| is_negation(&token.word));
        let (back, onward) = (widened(1, 0), widened(0, 1));
        let wider = if stresses_next {
            onward.or(back)
        } else {
            back.or(onward)
        };
        refilled.push(wider.unwrap_or_else(|| hunk.clone()));
    }
    refilled
}
