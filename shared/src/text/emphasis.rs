//! A change that would leave an emphasis or a link empty. Markup never goes, so a neighbouring word moves into it.

use super::align::Hunk;
use super::token::{Gap, Kind, Token};
use super::{has_content, is_negation};

/// `hunks`, with each that has no place widened by a kept word: `a **damn** mess` becomes `a **mess**`, and `was **not** late` becomes `**was** late`.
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
            let is_movable = kept.contains(&moved)
                && tokens[moved].kind == Kind::Word
                && tokens[source.clone()]
                    .iter()
                    .skip(1)
                    .all(|token| token.gap == Gap::Plain);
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
