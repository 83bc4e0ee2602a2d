//! Counts the words of the piles, and tells nouns by where they stand.

use anyhow::Result;
use restyle_core::detect::{Lexicon, WordEntry};
use restyle_core::text::is_punctuation;
use rustc_hash::FxHashMap;

use super::Words;

const MOST_WORDS: usize = 30_000;
/// A noun often stands after one of these, and before a mark or one of `AFTER_NOUN`.
const DETERMINERS: &str = "the a an this that these those my your his her its our their every each";
const AFTER_NOUN: &str = "is was are were has have had will would can does did and or but for of in on at to with from that i we it";
/// The share of its uses in that place which makes a word a noun.
const NOUN_SHARE: f32 = 0.2;

#[derive(Default)]
struct Uses {
    by_style: Vec<u32>,
    as_noun: u32,
}

/// Counts the most frequent words of each style's sentences.
pub fn count_words(piles: &[Vec<Words>]) -> Result<Lexicon> {
    let determiners: Vec<&str> = DETERMINERS.split(' ').collect();
    let after_noun: Vec<&str> = AFTER_NOUN.split(' ').collect();
    let ends_phrase = |next: &String| is_punctuation(next) || after_noun.contains(&next.as_str());

    let mut uses: FxHashMap<&str, Uses> = FxHashMap::default();
    for (style, pile) in piles.iter().enumerate() {
        for words in pile {
            for (place, word) in words.iter().enumerate() {
                let entry = uses.entry(word).or_default();
                entry.by_style.resize(piles.len(), 0);
                entry.by_style[style] += 1;
                let determined = place > 0 && determiners.contains(&words[place - 1].as_str());
                entry.as_noun +=
                    u32::from(determined && words.get(place + 1).is_none_or(ends_phrase));
            }
        }
    }

    let mut entries: Vec<(u32, WordEntry)> = Vec::with_capacity(uses.len());
    for (word, Uses { by_style, as_noun }) in uses {
        let total: u32 = by_style.iter().sum();
        let is_noun = as_noun as f32 >= NOUN_SHARE * total as f32;
        entries.push((total, WordEntry(word.to_owned(), by_style, is_noun)));
    }
    entries.sort_unstable_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.0.cmp(&b.1.0)));
    let entries = entries
        .into_iter()
        .take(MOST_WORDS)
        .map(|(_, entry)| entry)
        .collect();
    Ok(Lexicon::new(entries, piles.len())?)
}
