//! Counts the words of the piles, and tells nouns by where they stand.

use anyhow::Result;
use restyle_core::detect::{Lexicon, WordEntry};
use restyle_core::text::is_punctuation;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Words;

const MOST_WORDS: usize = 20_000;
/// A noun that names a thing often stands after one of these, and before a mark or one of `AFTER_NOUN`.
/// "A" is left out, as it also brings in verdicts: "a joke", "a gem".
const DETERMINERS: &str = "the this that these those my your his her its our their";
const AFTER_NOUN: &str = "is was are were has have had will would can does did and or but for of in on at to \
                          with from after before that i we it";
/// The share of its uses in that place which makes a word a noun.
const NOUN_SHARE: f32 = 0.15;
/// A verdict follows one of these, with or without an article: "is garbage", "what a gem".
const BEFORE_VERDICT: &str = "is was are were be it's what such";
/// A thing is named at least this many times as often as it is given as a verdict.
const NAMED_PER_VERDICT: u32 = 3;

/// How often each word closes a verdict.
fn verdicts(piles: &[Vec<Words>], ends_phrase: impl Fn(&String) -> bool) -> FxHashMap<&str, u32> {
    let before: FxHashSet<&str> = BEFORE_VERDICT.split(' ').collect();
    let mut uses = FxHashMap::default();
    for words in piles.iter().flatten() {
        for start in (0..words.len()).filter(|&start| before.contains(words[start].as_str())) {
            let has_article = words
                .get(start + 1)
                .is_some_and(|word| word == "a" || word == "an");
            let place = start + 1 + usize::from(has_article);
            if let Some(word) = words
                .get(place)
                .filter(|_| words.get(place + 1).is_none_or(&ends_phrase))
            {
                *uses.entry(word.as_str()).or_default() += 1;
            }
        }
    }
    uses
}

/// The words that often close a noun phrase. `may_modify` tells which words can stand between it and its determiner.
fn nouns<'a>(
    piles: &'a [Vec<Words>],
    [totals, verdicts]: [&FxHashMap<&str, u32>; 2],
    ends_phrase: impl Fn(&String) -> bool + Copy,
    may_modify: impl Fn(&str) -> bool,
) -> FxHashSet<&'a str> {
    let determiners: FxHashSet<&str> = DETERMINERS.split(' ').collect();
    let mut uses: FxHashMap<&str, u32> = FxHashMap::default();
    for words in piles.iter().flatten() {
        for start in (0..words.len()).filter(|&start| determiners.contains(words[start].as_str())) {
            let (noun, next) = match &words[start + 1..] {
                [modifier, noun, rest @ ..]
                    if !ends_phrase(modifier) && !ends_phrase(noun) && may_modify(modifier) =>
                {
                    (noun, rest.first())
                }
                [noun, rest @ ..] => (noun, rest.first()),
                [] => continue,
            };
            *uses.entry(noun).or_default() += u32::from(next.is_none_or(ends_phrase));
        }
    }
    let often = uses.into_iter().filter(|&(word, uses)| {
        uses as f32 >= NOUN_SHARE * totals[word] as f32
            && uses >= NAMED_PER_VERDICT * verdicts.get(word).copied().unwrap_or_default()
    });
    often.map(|(word, _)| word).collect()
}

/// Counts the most frequent words of each style's sentences.
pub fn count_words(piles: &[Vec<Words>]) -> Result<Lexicon> {
    let mut counts: FxHashMap<&str, Vec<u32>> = FxHashMap::default();
    for (style, pile) in piles.iter().enumerate() {
        for word in pile.iter().flatten() {
            counts.entry(word).or_insert_with(|| vec![0; piles.len()])[style] += 1;
        }
    }
    let totals: FxHashMap<&str, u32> = counts
        .iter()
        .map(|(&word, counts)| (word, counts.iter().sum()))
        .collect();
    let after_noun: FxHashSet<&str> = AFTER_NOUN.split(' ').collect();
    let ends_phrase = |word: &String| is_punctuation(word) || after_noun.contains(word.as_str());
    let uses = [&totals, &verdicts(piles, ends_phrase)];
    // "The cheap phone." ends in a noun, and "the food sucks." does not, so the plain nouns are found first.
    let plain = nouns(piles, uses, ends_phrase, |_| false);
    let modified = nouns(piles, uses, ends_phrase, |word| {
        !plain.contains(word) && !word.contains('\'')
    });

    let mut words: Vec<_> = counts.into_iter().collect();
    words.sort_unstable_by_key(|&(word, _)| (std::cmp::Reverse(totals[word]), word));
    let entry = |(word, counts): (&str, _)| {
        WordEntry(
            word.to_owned(),
            counts,
            plain.contains(word) || modified.contains(word),
        )
    };
    Ok(Lexicon::new(
        words.into_iter().take(MOST_WORDS).map(entry).collect(),
        piles.len(),
    )?)
}
