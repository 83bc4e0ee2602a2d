//! A lost "not" turns a sentence's sense, and costs a generator little. Most styles have no business with it.

use super::slips::says_something;
use crate::detect::{Key, Lexicon, StyleId};
use crate::rank::Judge;
use crate::text::{Hunk, align, has_content, is_denial, negates, with_hunks};

/// The negations by which a style's use of them is measured.
#[rustfmt::skip]
const USUAL: [&str; 10] = ["not", "never", "cannot", "can't", "don't", "doesn't", "didn't", "won't", "isn't", "wasn't"];
/// Negations belong to a style that has them this many times as often as the other, as complaints do.
const BELONGING: f32 = 1.25;
/// How many words after it a negation may be said again, as in "ain't got no".
const REACH: usize = 3;
/// A word that has these first letters of another says the same, as "methinks" does.
const STEM: usize = 4;
/// Below these log-odds for the target style, a sentence has another's grammar, and its "fear not to go" may be "do not fear to go".
const SURELY_OTHER: f32 = -2.0;

/// Whether the style `from` is marked by its negations, so that a rewrite may drop one.
pub(super) fn sheds_negations(lexicon: &Lexicon, from: StyleId, to: StyleId) -> bool {
    let log_share = |style| {
        let uses = USUAL.map(|word| lexicon.count_in(Key::word(word), style));
        lexicon.log_share(uses.into_iter().fold(0, u32::saturating_add), style)
    };
    log_share(from) - log_share(to) >= libm::logf(BELONGING)
}

fn denies(words: &[String]) -> bool {
    (words.iter())
        .any(|word| negates(word) || is_denial(word) || word == "naught" || word == "unable")
}

/// Whether the negation at `at` is one of two that are said for one ("ain't got no") or that cancel ("can't not").
fn is_doubled(source: &[String], at: usize) -> bool {
    let is_short = |at: usize| negates(&source[at]) && !matches!(&source[at][..], "not" | "never");
    let after = &source[at + 1..];
    is_short(at) && denies(&after[..after.len().min(REACH)]) || at > 0 && is_short(at - 1)
}

/// Whether the hunk drops a negation, and does not say the denied word's opposite as "dislike" does for "can't stand".
fn drops_negation(judge: &Judge, hunk: &Hunk, words: &[String]) -> bool {
    let (source, new) = (judge.source, &words[hunk.target.clone()]);
    let is_said = |word: &String| says_something(judge, word);
    let is_replaced = |old: &String| {
        let stem = old.get(..STEM).unwrap_or(old);
        is_said(old) && !new.iter().any(|word| word.contains(stem))
    };
    let is_dropped = |at: usize| {
        let denied = &source[at + 1..hunk.source.end];
        let rewords = new.iter().any(is_said) && denied.iter().any(is_replaced);
        negates(&source[at]) && !is_doubled(source, at) && !rewords
    };
    !denies(new) && hunk.source.clone().any(is_dropped)
}

/// Whether `words` open with a "not" that belongs to the verb after it, as in "regret not going" and "built not to last".
fn is_bound(words: &[String]) -> bool {
    match words {
        [not, ..] if not != "not" => false,
        [_, to, verb, ..] if to == "to" => {
            has_content(verb) || matches!(&verb[..], "be" | "do" | "have")
        }
        [_, verb, ..] => verb.strip_suffix("ing").is_some_and(|stem| {
            stem.contains(['a', 'e', 'i', 'o', 'u', 'y']) && !stem.ends_with("th")
        }),
        _ => false,
    }
}

/// `words` without the changes that drop a negation, if there are some. One that comes back elsewhere has only moved,
/// as in "know not", and may do so unless it is bound.
pub(super) fn with_negations(judge: &Judge, words: &[String]) -> Option<Vec<String>> {
    let hunks = align(judge.source, words);
    let mut drops = Vec::from_iter(
        hunks
            .iter()
            .filter(|hunk| drops_negation(judge, hunk, words)),
    );
    let gains = |hunk: &&Hunk| {
        denies(&words[hunk.target.clone()]) && !denies(&judge.source[hunk.source.clone()])
    };
    let mut moves = Vec::new();
    for gain in hunks.iter().filter(gains) {
        let distance = |&place: &usize| drops[place].source.start.abs_diff(gain.source.start);
        let drop = drops.remove((0..drops.len()).min_by_key(distance)?);
        if judge.log_odds() > SURELY_OTHER
            && drop.source.clone().any(|at| is_bound(&judge.source[at..]))
        {
            moves.extend([drop, gain]);
        }
    }
    drops.append(&mut moves);
    (!drops.is_empty()).then(|| with_hunks(judge.source, words, |hunk| !drops.contains(&hunk)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detect::WordEntry;

    #[test]
    fn only_a_style_with_more_negations_of_any_form_sheds_them() {
        let entries = [
            ("the", [900, 900, 9700]),
            ("not", [10, 100, 200]),
            ("don't", [90, 0, 100]),
        ];
        let entries = entries.map(|(word, uses)| WordEntry(word.to_owned(), uses.to_vec(), false));
        let lexicon = Lexicon::new(entries.to_vec(), 3).unwrap();
        for (from, to, sheds) in [(0, 1, false), (1, 0, false), (0, 2, true), (2, 0, false)] {
            assert_eq!(sheds_negations(&lexicon, from, to), sheds, "{from} to {to}");
        }
    }
}
