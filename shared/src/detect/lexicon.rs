//! The words of the piles: how often each style uses them, and how much meaning they hold.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Key, StyleId};
use crate::Error;
use crate::pack::{Reader, Writer};

/// How many of the most frequent words, nouns aside, are taken for grammar rather than content.
const FUNCTION_WORDS: usize = 120;
/// The letters of an ending, and the fewest before it.
const ENDING: usize = 3;
const STEM: usize = 2;

/// One word as a pack stores it: its text, its count in each style, and whether it is used as a noun.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WordEntry<Text = String, Counts = Vec<u32>>(pub Text, pub Counts, pub bool);

/// Word counts by style. Its words are ranked, most frequent first, and lie in columns, which take half the memory of rows.
#[derive(Clone, Debug)]
pub struct Lexicon {
    text: String,
    /// Where each word starts in `text`, and where the last one ends.
    starts: Vec<usize>,
    counts: Vec<u32>,
    nouns: Vec<bool>,
    ranks: FxHashMap<Key, usize>,
    totals: Vec<f32>,
    /// How many different words each style has with an ending.
    endings: OnceLock<FxHashMap<(Key, StyleId), u32>>,
}

fn ending(word: &str) -> Option<Key> {
    let start = word
        .len()
        .checked_sub(ENDING)
        .filter(|&start| start >= STEM)?;
    word.get(start..).map(Key::word)
}

impl Lexicon {
    /// `entries` come most frequent first.
    pub fn new(entries: Vec<WordEntry>, styles: usize) -> Result<Lexicon, Error> {
        if entries.iter().any(|entry| entry.1.len() != styles) {
            return Err(Error::Damaged(
                "its word counts do not match its styles".into(),
            ));
        }
        let total = |style| {
            entries
                .iter()
                .map(|entry| u64::from(entry.1[style]))
                .sum::<u64>()
        };
        let ends = entries.iter().scan(0, |end, entry| {
            *end += entry.0.len();
            Some(*end)
        });
        Ok(Lexicon {
            totals: (0..styles)
                .map(|style| total(style).max(1) as f32)
                .collect(),
            ranks: entries
                .iter()
                .map(|entry| Key::word(&entry.0))
                .zip(0..)
                .collect(),
            text: entries.iter().map(|entry| &*entry.0).collect(),
            starts: std::iter::once(0).chain(ends).collect(),
            counts: entries.iter().flat_map(|entry| &entry.1).copied().collect(),
            nouns: entries.iter().map(|entry| entry.2).collect(),
            endings: OnceLock::new(),
        })
    }

    pub fn write(&self, pack: &mut Writer) {
        pack.json(
            "lexicon",
            "word-counts",
            &self.entries().collect::<Vec<_>>(),
        );
    }

    pub fn read(pack: &Reader, styles: usize) -> Result<Lexicon, Error> {
        Lexicon::new(pack.json("lexicon", "word-counts")?, styles)
    }

    pub fn entries(&self) -> impl Iterator<Item = WordEntry<&str, &[u32]>> {
        (0..self.nouns.len()).map(|rank| {
            let text = &self.text[self.starts[rank]..self.starts[rank + 1]];
            WordEntry(text, self.counts_at(rank), self.nouns[rank])
        })
    }

    fn counts_at(&self, rank: usize) -> &[u32] {
        let styles = self.totals.len();
        &self.counts[rank * styles..][..styles]
    }

    fn counts(&self, word: Key) -> Option<&[u32]> {
        self.ranks.get(&word).map(|&rank| self.counts_at(rank))
    }

    /// How often all the piles use `word`.
    pub fn count(&self, word: Key) -> u64 {
        self.counts(word)
            .map_or(0, |counts| counts.iter().copied().map(u64::from).sum())
    }

    /// How often one style uses `word`.
    pub fn count_in(&self, word: Key, style: StyleId) -> u32 {
        self.counts(word).map_or(0, |counts| counts[style])
    }

    /// How many different words of a style end as `word` does.
    pub fn count_ending_in(&self, word: &str, style: StyleId) -> u32 {
        let endings = self.endings.get_or_init(|| {
            let mut endings = FxHashMap::default();
            for WordEntry(word, counts, _) in self.entries() {
                let users = (0..counts.len()).filter(|&style| counts[style] > 0);
                for key in users.filter_map(|style| Some((ending(word)?, style))) {
                    *endings.entry(key).or_default() += 1;
                }
            }
            endings
        });
        ending(word)
            .and_then(|ending| endings.get(&(ending, style)))
            .map_or(0, |&count| count)
    }

    /// How many words the piles have in all.
    pub(crate) fn total(&self) -> f32 {
        self.totals.iter().sum()
    }

    /// The log of the share of a style's words that `count` uses make up, smoothed.
    pub fn log_share(&self, count: u32, style: StyleId) -> f32 {
        libm::logf((count as f32 + 0.5) / self.totals[style])
    }

    /// The log of `word`'s frequency in a style.
    pub fn log_frequency(&self, word: Key, style: StyleId) -> f32 {
        self.log_share(self.count_in(word, style), style)
    }

    /// The log of how much more often `style` uses `word` than `other` does.
    pub fn salience(&self, word: Key, style: StyleId, other: StyleId) -> f32 {
        self.log_frequency(word, style) - self.log_frequency(word, other)
    }

    pub fn is_noun(&self, word: Key) -> bool {
        self.ranks.get(&word).is_some_and(|&rank| self.nouns[rank])
    }

    /// `words` with a blank for each noun, as those mostly tell the topic.
    pub fn without_nouns(&self, words: &[Key]) -> Vec<Key> {
        let blank = |&word| if self.is_noun(word) { Key::EMPTY } else { word };
        words.iter().map(blank).collect()
    }

    /// Whether `word` is so frequent that it holds grammar more than meaning.
    pub fn is_function_word(&self, word: Key) -> bool {
        self.ranks
            .get(&word)
            .is_some_and(|&rank| rank < FUNCTION_WORDS && !self.nouns[rank])
    }
}
