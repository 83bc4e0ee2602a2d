//! Fits the n-gram logistic regression by AdaGrad.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use restyle_core::detect::{Classifier, Key, Table, WEIGHT_STEP, ngrams, padded, probabilities};
use rustc_hash::FxHashMap;

use super::Keyed;

const MOST_FEATURES: usize = 120_000;
const EPOCHS: usize = 3;
/// Small piles are read more often than `EPOCHS`, so that their weights grow to the same scale.
const FEWEST_UPDATES: usize = 60_000;
const RATE: f32 = 0.12;
/// Hiding words at random makes every marker earn a weight, also one that seldom stands alone.
const DROPOUT: f64 = 0.3;

/// The most frequent n-grams that occur more than once, most frequent first.
pub(super) fn frequent_ngrams(piles: &Keyed, most: usize) -> Vec<Key> {
    let mut counts: FxHashMap<Key, u32> = FxHashMap::default();
    for sentence in piles.iter().flatten() {
        for (_, _, key) in ngrams(&padded(sentence)) {
            *counts.entry(key).or_default() += 1;
        }
    }
    let mut frequent: Vec<(Key, u32)> =
        counts.into_iter().filter(|&(_, count)| count > 1).collect();
    frequent.sort_unstable_by_key(|&(key, count)| (std::cmp::Reverse(count), key));
    frequent
        .into_iter()
        .take(most)
        .map(|(key, _)| key)
        .collect()
}

/// Fits a classifier that takes all styles to be equally likely, whatever the piles' sizes.
pub fn fit_classifier(piles: &Keyed, most: usize) -> Classifier {
    let styles = piles.len();
    let features = frequent_ngrams(piles, most.min(MOST_FEATURES));
    let places: FxHashMap<Key, usize> = features
        .iter()
        .copied()
        .zip((0..).step_by(styles))
        .collect();
    let mut weights = vec![0.0f32; features.len() * styles]; // [feature, style]
    let mut squares = vec![0.1f32; weights.len()];

    let mut random = ChaCha8Rng::seed_from_u64(0);
    let updates = (EPOCHS * piles.iter().map(Vec::len).sum::<usize>()).max(FEWEST_UPDATES);
    for style in (0..styles).cycle().take(updates) {
        let Some(sentence) = piles[style].choose(&mut random) else {
            continue;
        };
        let words = padded(sentence);
        let seen = ngrams(&words).filter(|_| !random.random_bool(DROPOUT));
        let rows: Vec<usize> = seen
            .filter_map(|(_, _, key)| places.get(&key).copied())
            .collect();
        let logits: Vec<f32> = (0..styles)
            .map(|other| rows.iter().map(|row| weights[row + other]).sum())
            .collect();
        for (other, probability) in probabilities(&logits).into_iter().enumerate() {
            let gradient = probability - f32::from(other == style);
            for place in rows.iter().map(|row| row + other) {
                squares[place] += gradient * gradient;
                weights[place] -= RATE * gradient / squares[place].sqrt();
            }
        }
    }

    let stored = |weight: &f32| {
        ((weight * (1.0 - DROPOUT as f32) / WEIGHT_STEP).round() as i8).cast_unsigned()
    };
    let rows = weights
        .chunks(styles)
        .map(|row| row.iter().map(stored).collect::<Vec<u8>>());
    let entries = features
        .into_iter()
        .zip(rows)
        .filter(|(_, row)| row.iter().any(|&weight| weight != 0));
    Classifier(Table::new(styles, entries))
}
