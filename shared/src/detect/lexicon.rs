//! The words of the piles: how often each style uses them, and how much meaning they hold.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Key, StyleId};
use crate::Error;
use crate::pack::{Reader, Writer};

/// How many of the most frequent words, nouns aside, are taken for grammar rather than content.
const FUNCTION_WORDS: usize = 120;

/// One word as a pack stores it: its text, its count in each style, and whether it is used as a noun.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WordEntry(pub String, pub Vec<u32>, pub bool);

/// Word counts by style.
#[derive(Clone, Debug)]
pub struct Lexicon {
    /// Most frequent first.
    entries: Vec<WordEntry>,
    ranks: FxHashMap<Key, usize>,
    totals: Vec<f32>,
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
        Ok(Lexicon {
            totals: (0..styles)
                .map(|style| total(style).max(1) as f32)
                .collect(),
            ranks: entries
                .iter()
                .map(|entry| Key::word(&entry.0))
                .zip(0..)
                .collect(),
            entries,
        })
    }

    pub fn write(&self, pack: &mut Writer) {
        pack.json("lexicon", "word-counts", &self.entries);
    }

    pub fn read(pack: &Reader, styles: usize) -> Result<Lexicon, Error> {
        Lexicon::new(pack.compact_json("lexicon", "word-counts")?, styles)
    }

    pub fn entries(&self) -> &[WordEntry] {
        &self.entries
    }

    fn entry(&self, word: Key) -> Option<&WordEntry> {
        self.ranks.get(&word).map(|&rank| &self.entries[rank])
    }

    /// How often all the piles use `word`.
    pub fn count(&self, word: Key) -> u64 {
        self.entry(word)
            .map_or(0, |entry| entry.1.iter().copied().map(u64::from).sum())
    }

    /// The log of the share of a style's words that `count` uses make up, smoothed.
    pub fn log_share(&self, count: u32, style: StyleId) -> f32 {
        libm::logf((count as f32 + 0.5) / self.totals[style])
    }

    /// The log of `word`'s frequency in a style.
    pub fn log_frequency(&self, word: Key, style: StyleId) -> f32 {
        self.log_share(self.entry(word).map_or(0, |entry| entry.1[style]), style)
    }

    /// The log of how much more often `style` uses `word` than `other` does.
    pub fn salience(&self, word: Key, style: StyleId, other: StyleId) -> f32 {
        self.log_frequency(word, style) - self.log_frequency(word, other)
    }

    pub fn is_noun(&self, word: Key) -> bool {
        self.entry(word).is_some_and(|entry| entry.2)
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
            .is_some_and(|&rank| rank < FUNCTION_WORDS && !self.entries[rank].2)
    }
}
