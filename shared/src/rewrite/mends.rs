//! Which faults of grammar are mended in the rewrites of a direction that learned from pairs, and in what order.

use super::degrees::with_result;
use super::openers::without_misfits;
use super::perfects::without_half_perfect;
use super::quantities::without_miscount;
use super::questions::{as_own_duty, as_own_state, as_statement};
use super::strays::without_strays;

/// Takes a sentence and a rewrite of it, and gives a better one if that has a certain fault.
type Mend = fn(&[String], &[String]) -> Option<Vec<String>>;

fn in_turn(source: &[String], words: &[String], mends: &[Mend]) -> Option<Vec<String>> {
    mends.iter().fold(None, |mended: Option<Vec<_>>, mend| {
        mend(source, mended.as_deref().unwrap_or(words)).or(mended)
    })
}

/// `words` as they are to be ranked, if they need mending.
pub(super) fn for_ranking(
    source: &[String],
    words: &[String],
    tidies: bool,
) -> Option<Vec<String>> {
    let mends: &[Mend] = match tidies {
        true => &[without_strays, without_half_perfect, without_misfits],
        false => &[without_strays, without_half_perfect],
    };
    in_turn(source, words, mends)
}

/// `words` as they are to be written, if they need mending. The generator would score these mends below its own faults.
pub(super) fn for_writing(
    source: &[String],
    words: &[String],
    tidies: bool,
) -> Option<Vec<String>> {
    let mends: &[Mend] = match tidies {
        true => &[as_own_state, as_own_duty, without_miscount, with_result],
        false => &[as_statement],
    };
    in_turn(source, words, mends)
}
