//! Words that a sentence's target style does without, such as "cuz" in formal prose. What is quoted does not count.

use crate::detect::Key;
use crate::rank::Judge;
use crate::text::{is_punctuation, is_quoted};

/// A word that is foreign to a style has this many uses in the other for each of its own, or has none in either.
const FOREIGN: u64 = 5;
/// Slang has this many for each of its own and one more.
const SLANG: u64 = 15;
/// It also has less than this share of the target's words, which "got" exceeds. Piles under 10,000 words have no slang.
const SELDOM: f32 = 1.0 / 20_000.0;

/// A word's uses in the judge's source and target styles.
fn uses(judge: &Judge, word: Key) -> [u64; 2] {
    [judge.from, judge.to].map(|style| judge.critics.lexicon.count_in(word, style).into())
}

/// How many different words end as `word` does, in the same styles.
fn endings(judge: &Judge, word: &str) -> [u64; 2] {
    [judge.from, judge.to].map(|style| judge.critics.lexicon.count_ending_in(word, style).into())
}

fn is_lopsided([from, to]: [u64; 2]) -> bool {
    from >= SLANG * (to + 1)
}

pub(super) fn foreign(judge: &Judge, words: &[String]) -> impl Iterator<Item = Key> {
    words.iter().enumerate().filter_map(|(place, word)| {
        let key = Key::word(word);
        let [from, to] = uses(judge, key);
        (from >= FOREIGN * to && !is_quoted(words, place)).then_some(key)
    })
}

/// The words that put the judge's sentence out of style, however the rest reads.
/// A rare word that the target never uses is judged by its ending, as "dwindleth" is.
/// Careful prose has contractions, so only one that the target never uses is among them: "ain't".
pub(super) fn slang<'a>(judge: &Judge<'a>) -> Vec<&'a String> {
    let slang = judge.source.iter().enumerate().filter(|&(place, word)| {
        let key = Key::word(word);
        let [from, to] = uses(judge, key);
        (is_lopsided([from, to]) || to == 0 && is_lopsided(endings(judge, word)))
            && judge.critics.lexicon.log_frequency(key, judge.to) < libm::logf(SELDOM)
            && !is_punctuation(word)
            && (to == 0 || !word.contains('\''))
            && !is_quoted(judge.source, place)
    });
    slang.map(|(_, word)| word).collect()
}
