//! Markers: the words and short phrases that carry a style, each with what another style says in its place.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Key, StyleId, keys, ngrams};
use crate::Error;

/// The most words in a marker or a swap.
pub const LONGEST_PHRASE: usize = 3;
/// The most swaps that a marker may list.
const MOST_SWAPS: usize = 32;

/// A marker, for one style to rewrite toward.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MarkerEntry {
    pub words: Vec<String>,
    /// The style it carries.
    pub from: StyleId,
    /// The style that says something else in its place.
    pub to: StyleId,
    /// How surely it is style and not topic, from 0 to 1.
    pub strength: f32,
    /// The log of how much more often `from` uses it than `to` does.
    pub salience: f32,
    /// How surely it turns the markers of `to` around, as "not" does, from 0 to 1.
    pub turns: f32,
    /// Best first.
    pub swaps: Vec<Swap>,
}

/// The words, if any, that stand in a marker's contexts in the other style, and how well, where the best has 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Swap(pub Vec<String>, pub f32);

/// A marker in a sentence.
#[derive(Clone, Debug)]
pub struct Found<'a> {
    pub words: Range<usize>,
    pub entry: &'a MarkerEntry,
}

/// All of a pack's markers.
#[derive(Clone, Debug, Default)]
pub struct Markers {
    entries: Vec<MarkerEntry>,
    by_target: FxHashMap<(StyleId, Key), usize>,
    /// How strongly a word alone carries a style.
    carried: FxHashMap<(StyleId, Key), f32>,
    /// How surely a word of a style turns the other styles' markers around.
    turning: FxHashMap<(StyleId, Key), f32>,
    /// By target style, word removed and word put in; `Key::EMPTY` stands for no word.
    affinity: FxHashMap<(StyleId, Key, Key), f32>,
}

/// What is left of two runs once the words that both start and end with are taken off.
pub fn differing_core<'a, T: PartialEq>(a: &'a [T], b: &'a [T]) -> (&'a [T], &'a [T]) {
    let start = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let (a, b) = (&a[start..], &b[start..]);
    let end = a
        .iter()
        .rev()
        .zip(b.iter().rev())
        .take_while(|(x, y)| x == y)
        .count();
    (&a[..a.len() - end], &b[..b.len() - end])
}

fn raise<K: Eq + std::hash::Hash>(map: &mut FxHashMap<K, f32>, key: K, value: f32) {
    let held = map.entry(key).or_default();
    *held = held.max(value);
}

impl MarkerEntry {
    fn is_sound(&self, styles: usize) -> bool {
        let is_share = |value: f32| (0.0..=1.0).contains(&value);
        let is_phrase = |words: &[String]| (1..=LONGEST_PHRASE).contains(&words.len());
        self.from.max(self.to) < styles
            && is_phrase(&self.words)
            && is_share(self.strength)
            && is_share(self.turns)
            && self.salience.is_finite()
            && self.swaps.len() <= MOST_SWAPS
            && self
                .swaps
                .iter()
                .all(|swap| swap.0.len() <= LONGEST_PHRASE && is_share(swap.1))
    }
}

impl Markers {
    /// Where two entries have the same words and target, the earlier one counts.
    pub fn new(entries: Vec<MarkerEntry>, styles: usize) -> Result<Markers, Error> {
        if !entries.iter().all(|entry| entry.is_sound(styles)) {
            return Err(Error::Damaged("one of its markers is out of range".into()));
        }
        let mut markers = Markers::default();
        for (index, entry) in entries.iter().enumerate() {
            let words = keys(&entry.words);
            markers
                .by_target
                .entry((entry.to, Key::run(&words)))
                .or_insert(index);
            if let [word] = words[..] {
                raise(&mut markers.carried, (entry.from, word), entry.strength);
                raise(&mut markers.turning, (entry.from, word), entry.turns);
            }
            for Swap(swap, affinity) in &entry.swaps {
                markers.note_swap(entry.to, &words, &keys(swap), *affinity);
            }
        }
        Ok(Markers { entries, ..markers })
    }

    fn note_swap(&mut self, to: StyleId, marker: &[Key], swap: &[Key], affinity: f32) {
        let (removed, added) = differing_core(marker, swap);
        for &old in or_nothing(removed) {
            for &new in or_nothing(added) {
                raise(&mut self.affinity, (to, old, new), affinity);
            }
        }
    }

    pub fn entries(&self) -> &[MarkerEntry] {
        &self.entries
    }

    /// The markers in `words` that `to` says differently, by their start. They may overlap.
    pub fn find(&self, words: &[Key], to: StyleId) -> Vec<Found<'_>> {
        let found = |(start, length, key)| {
            let entry = &self.entries[*self.by_target.get(&(to, key))?];
            Some(Found {
                words: start..start + length,
                entry,
            })
        };
        ngrams(words).filter_map(found).collect()
    }

    /// How strongly `word` alone carries `style`, from 0 to 1.
    pub fn carries(&self, word: Key, style: StyleId) -> f32 {
        self.carried
            .get(&(style, word))
            .copied()
            .unwrap_or_default()
    }

    /// How surely `word` brings a marker that follows it over to `style`, from 0 to 1.
    pub fn turns(&self, word: Key, style: StyleId) -> f32 {
        self.turning
            .get(&(style, word))
            .copied()
            .unwrap_or_default()
    }

    /// How well the best of `added` answers any of `removed` in a known swap toward `to`.
    pub fn affinity(&self, removed: &[Key], added: &[Key], to: StyleId) -> Option<f32> {
        let pairs = or_nothing(removed)
            .iter()
            .flat_map(|&old| or_nothing(added).iter().map(move |&new| (to, old, new)));
        pairs
            .filter_map(|pair| self.affinity.get(&pair).copied())
            .reduce(f32::max)
    }
}

fn or_nothing(words: &[Key]) -> &[Key] {
    if words.is_empty() {
        &[Key::EMPTY]
    } else {
        words
    }
}
