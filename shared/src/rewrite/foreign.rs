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

/// Each word outside a quotation, with its uses in the judge's source and target styles.
fn uses<'a>(judge: &Judge, words: &'a [String]) -> impl Iterator<Item = (&'a String, [u64; 2])> {
    let unquoted = (0..words.len()).filter(|&place| !is_quoted(words, place));
    unquoted.map(|place| {
        let count = |style| {
            judge
                .critics
                .lexicon
                .count_in(Key::word(&words[place]), style)
        };
        (
            &words[place],
            [judge.from, judge.to].map(count).map(u64::from),
        )
    })
}

pub(super) fn foreign(judge: &Judge, words: &[String]) -> impl Iterator<Item = Key> {
    let foreign = uses(judge, words).filter(|&(_, [from, to])| from >= FOREIGN * to);
    foreign.map(|(word, _)| Key::word(word))
}

/// The words that put the judge's sentence out of style, however the rest reads.
/// Careful prose has contractions, so only one that the target never uses is among them: "ain't".
pub(super) fn slang<'a>(judge: &Judge<'a>) -> Vec<&'a String> {
    let share = |word| {
        judge
            .critics
            .lexicon
            .log_frequency(Key::word(word), judge.to)
    };
    let slang = uses(judge, judge.source).filter(|&(word, [from, to])| {
        from >= SLANG * (to + 1)
            && share(word) < libm::logf(SELDOM)
            && !is_punctuation(word)
            && (to == 0 || !word.contains('\''))
    });
    slang.map(|(word, _)| word).collect()
}
