//! Changes at the start of a wrapped line. Line ends never move, and no line may be left with only a mark or open with one.

use super::align::Hunk;
use super::fit::clings;
use super::token::{Gap, Kind, Token};

/// `hunks`, cut so that a new mark stays on the line before, or widened so that a kept word moves down to a line that is losing its own.
pub(super) fn rewrapped(tokens: &[Token], target: &[String], hunks: &[Hunk]) -> Vec<Hunk> {
    let opens_line = |index: usize| index > 0 && tokens[index].gap == Gap::LineEnd;
    let mut rewrapped: Vec<Hunk> = Vec::new();
    for mut hunk in hunks.iter().cloned() {
        let (start, first) = (hunk.source.start, hunk.target.start);
        let is_wrapped = hunk.source.clone().any(opens_line);
        let can_move = |token: &Token| token.kind == Kind::Word && token.reach == token.span.end;
        let is_kept = start > rewrapped.last().map_or(0, |last| last.source.end);
        if is_wrapped && opens_line(start) && !hunk.target.is_empty() && clings(&target[first]) {
            rewrapped.push(Hunk {
                source: start..start,
                target: first..first + 1,
            });
            hunk.target.start += 1;
        } else if is_wrapped && hunk.target.is_empty() && is_kept && can_move(&tokens[start - 1]) {
            (hunk.source.start, hunk.target.start) = (start - 1, first - 1);
        }
        rewrapped.push(hunk);
    }
    rewrapped
}
