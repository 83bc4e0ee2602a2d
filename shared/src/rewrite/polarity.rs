//! A lost or added "not" turns a sentence's sense, and costs a generator little. Most styles have no business with it.

use super::slips::says_something;
use crate::detect::{Key, Lexicon, StyleId};
use crate::rank::Judge;
use crate::text::{
    Hunk, align, has_content, is_denial, is_interjection, is_punctuation, negates, with_hunks,
};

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
    let is_rarer = |word: &str| matches!(word, "naught" | "unable" | "nay" | "nah" | "nope");
    (words.iter()).any(|word| negates(word) || is_denial(word) || is_rarer(word))
}

/// Whether the negation at `at` is one of two that are said for one ("ain't got no") or that cancel ("can't not").
fn is_doubled(source: &[String], at: usize) -> bool {
    let is_short = |at: usize| negates(&source[at]) && !matches!(&source[at][..], "not" | "never");
    let after = &source[at + 1..];
    is_short(at) && denies(&after[..after.len().min(REACH)]) || at > 0 && is_short(at - 1)
}

/// Whether `old` says something that none of the `new` words does.
fn is_replaced(judge: &Judge, old: &str, new: &[String]) -> bool {
    let stem = old.get(..STEM).unwrap_or(old);
    says_something(judge, old) && !new.iter().any(|word| word.contains(stem))
}

/// Whether the hunk drops a negation, and does not say the denied word's opposite as "dislike" does for "can't stand".
fn drops_negation(judge: &Judge, hunk: &Hunk, words: &[String]) -> bool {
    let (source, new) = (judge.source, &words[hunk.target.clone()]);
    let is_said = |word: &String| says_something(judge, word);
    let is_dropped = |at: usize| {
        let denied = &source[at + 1..hunk.source.end];
        let rewords =
            new.iter().any(is_said) && denied.iter().any(|old| is_replaced(judge, old, new));
        negates(&source[at]) && !is_doubled(source, at) && !rewords
    };
    !denies(new) && hunk.source.clone().any(is_dropped)
}

/// Whether the hunk writes a negation, and not for a word that it could say the opposite of, as "not true" does for "rubbish".
fn makes_up_negation(judge: &Judge, hunk: &Hunk, words: &[String]) -> bool {
    let (old, new) = (
        &judge.source[hunk.source.clone()],
        &words[hunk.target.clone()],
    );
    new.iter().any(|word| negates(word)) && !old.iter().any(|old| is_replaced(judge, old, new))
}

/// Whether the hunk may take away a denial, even one that no list has: "dnt", or the "like hell" of "like hell I will".
fn may_deny(source: &[String], hunk: &Hunk, words: &[String]) -> bool {
    let (old, new) = (&source[hunk.source.clone()], &words[hunk.target.clone()]);
    let counts = |word: &&String| !is_punctuation(word) && !is_interjection(word);
    let length = |words: &[String]| words.iter().filter(counts).count();
    let is_aside = matches!(old, [_, comma] if comma == ",");
    denies(old) && !denies(new)
        || length(new) < length(old) && !is_aside
        || old.iter().any(|word| word.ends_with("nt"))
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

/// `words` without the changes that drop a negation or make one up, if there are some. One that comes back elsewhere
/// has only moved, as in "know not", and may do so unless it is bound.
pub(super) fn with_negations(judge: &Judge, words: &[String]) -> Option<Vec<String>> {
    let (source, hunks) = (judge.source, align(judge.source, words));
    let is_drop = |hunk: &&Hunk| drops_negation(judge, hunk, words);
    let is_gain =
        |hunk: &&Hunk| denies(&words[hunk.target.clone()]) && !denies(&source[hunk.source.clone()]);
    let mut drops = Vec::from_iter(hunks.iter().filter(is_drop));
    let mut gains = Vec::from_iter(hunks.iter().filter(is_gain));
    let mut undone = Vec::new();
    while let Some([drop, gain]) = take_nearest(&mut drops, &mut gains) {
        if judge.log_odds() > SURELY_OTHER && drop.source.clone().any(|at| is_bound(&source[at..]))
        {
            undone.extend([drop, gain]);
        }
    }
    gains.retain(|gain| {
        makes_up_negation(judge, gain, words)
            && !hunks.iter().any(|hunk| may_deny(source, hunk, words))
            && !sheds_negations(&judge.critics.lexicon, judge.to, judge.from)
    });
    undone.extend(drops.into_iter().chain(gains));
    (!undone.is_empty()).then(|| with_hunks(source, words, |hunk| !undone.contains(&hunk)))
}

/// Takes out one of each that lie closest together.
fn take_nearest<'a>(ones: &mut Vec<&'a Hunk>, others: &mut Vec<&'a Hunk>) -> Option<[&'a Hunk; 2]> {
    let places = (0..ones.len()).flat_map(|one| (0..others.len()).map(move |other| (one, other)));
    let distance = |&(one, other): &(usize, usize)| {
        (ones[one].source.start).abs_diff(others[other].source.start)
    };
    let (one, other) = places.min_by_key(distance)?;
    Some([ones.remove(one), others.remove(other)])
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
