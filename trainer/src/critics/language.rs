//! Fits an interpolated Kneser–Ney trigram model to each style.

use restyle_core::detect::{Key, Table, ngrams, padded};
use restyle_core::rank::{LanguageModel, NATS_PER_UNIT};
use rustc_hash::FxHashMap;

use super::Keyed;
use super::classifier::frequent_ngrams;

/// What the table may take up in a pack.
const TABLE_BYTES: usize = 1_700_000;
/// Taken off each count. From 1 up, an n-gram seen once adds nothing, so the table need not hold it.
const DISCOUNT: f32 = 1.05;
/// The share of a style's probability that comes from the other styles, whose grammar is the same.
const SHARED: f32 = 0.15;

/// One style's counts. Runs shorter than three count the distinct words seen before them.
#[derive(Default)]
struct Counts {
    runs: FxHashMap<Key, u32>,
    /// By context: its total count, and how much of that the discount frees.
    contexts: FxHashMap<Key, (f32, f32)>,
}

impl Counts {
    fn new(pile: &[Vec<Key>]) -> Counts {
        let mut counts = Counts::default();
        for sentence in pile {
            let words = padded(sentence);
            (1..words.len()).for_each(|end| counts.add(&words[end.saturating_sub(2)..=end]));
        }
        counts
    }

    fn add(&mut self, run: &[Key]) {
        let count = self.runs.entry(Key::run(run)).or_default();
        *count += 1;
        let count = *count as f32;
        let (total, freed) = self
            .contexts
            .entry(Key::run(&run[..run.len() - 1]))
            .or_default();
        *total += 1.0;
        *freed += count.min(DISCOUNT) - (count - 1.0).min(DISCOUNT);
        if count == 1.0 && run.len() > 1 {
            self.add(&run[1..]);
        }
    }

    /// The share of the probability after `context` that comes from shorter contexts.
    fn backoff(&self, context: &[Key]) -> f32 {
        self.contexts
            .get(&Key::run(context))
            .map_or(1.0, |(total, freed)| freed / total)
    }

    /// The probability of the last word of `run` after the others.
    fn probability(&self, run: &[Key]) -> f32 {
        let Some((_, context)) = run.split_last() else {
            return 1e-4;
        };
        let count = self
            .runs
            .get(&Key::run(run))
            .map_or(0.0, |&count| count as f32);
        let total = self
            .contexts
            .get(&Key::run(context))
            .map_or(1.0, |&(total, _)| total);
        (count - DISCOUNT).max(0.0) / total + self.backoff(context) * self.probability(&run[1..])
    }
}

fn cost(probability: f32) -> u8 {
    (-probability.ln() / NATS_PER_UNIT).round() as u8
}

pub fn fit_language(piles: &Keyed, most: usize) -> LanguageModel {
    let styles = piles.len();
    let counts: Vec<Counts> = piles.iter().map(|pile| Counts::new(pile)).collect();
    let row = |run: &[Key]| {
        let own: Vec<f32> = counts
            .iter()
            .map(|counts| counts.probability(run))
            .collect();
        let pooled = own.iter().sum::<f32>() / styles as f32;
        let pair = |(own, counts): (&f32, &Counts)| {
            [
                cost((1.0 - SHARED) * own + SHARED * pooled),
                cost(counts.backoff(run)),
            ]
        };
        own.iter().zip(&counts).flat_map(pair).collect::<Vec<u8>>()
    };

    let kept = frequent_ngrams(piles, most.min(TABLE_BYTES / (2 + 2 * styles)));
    let mut rows: FxHashMap<Key, Vec<u8>> = kept.iter().map(|&key| (key, Vec::new())).collect();
    for sentence in piles.iter().flatten() {
        let words = padded(sentence);
        for (start, length, key) in ngrams(&words) {
            if let Some(empty) = rows.get_mut(&key).filter(|row| row.is_empty()) {
                *empty = row(&words[start..start + length]);
            }
        }
    }
    let entries = kept
        .into_iter()
        .filter_map(|key| Some((key, rows.remove(&key)?)));
    LanguageModel(Table::new(2 * styles, entries))
}
