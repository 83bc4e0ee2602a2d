//! Fits Qian et al.'s detector: the salience of n-grams, and a classifier that attends to words.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use restyle_core::detect::{
    Criterion, Detector, Key, LONGEST_GRAM, SCORE_STEP, Table, keys, log_odds, probabilities, runs,
    salience,
};
use restyle_core::rank::{Critics, Judge};
use restyle_core::rewrite::masks::{can_hide, carriers};
use rustc_hash::FxHashMap;

use super::{Keyed, Words};
use crate::config::DetectConfig;

/// A rarer n-gram counts as neutral. Large piles need one use for each `SENTENCES_PER_USE`.
const FEWEST_USES: u32 = 2;
const SENTENCES_PER_USE: usize = 60_000;
/// The sentences that the attention classifier sees, as passes over the piles and at most.
const PASSES: (usize, usize) = (5, 400_000);
const RATE: f32 = 0.3;
/// How often a word is hidden in training, so that a sentence's second marker learns too.
const HIDDEN: f64 = 0.2;
/// The log-odds for its own style below which a masked sentence has lost that style.
const CLEARED: f32 = 2.0;

fn stored(value: f32) -> u8 {
    ((value / SCORE_STEP).round() as i8).cast_unsigned()
}

pub fn fit_detector(piles: &Keyed, config: &DetectConfig) -> Detector {
    let (salience, attention) =
        rayon::join(|| saliences(piles, config.smoothing), || attention(piles));
    let criterion = Criterion {
        method: config.method,
        threshold: config.threshold,
    };
    Detector {
        criterion,
        salience,
        attention,
    }
}

fn saliences(piles: &Keyed, smoothing: f32) -> Table {
    let grams = |style: usize| {
        piles[style]
            .iter()
            .flat_map(|words| runs(words, LONGEST_GRAM))
            .map(|(_, _, key)| key)
    };
    let mut totals: FxHashMap<Key, u32> = FxHashMap::default();
    (0..piles.len())
        .flat_map(grams)
        .for_each(|key| *totals.entry(key).or_default() += 1);
    let fewest =
        FEWEST_USES.max((piles.iter().map(Vec::len).sum::<usize>() / SENTENCES_PER_USE) as u32);
    let frequent = totals.into_iter().filter(|&(_, total)| total >= fewest);
    let mut counts: FxHashMap<Key, Vec<u32>> = frequent
        .map(|(key, _)| (key, vec![0; piles.len()]))
        .collect();
    for style in 0..piles.len() {
        for key in grams(style) {
            counts.entry(key).and_modify(|counts| counts[style] += 1);
        }
    }
    let row = |(key, counts): (Key, Vec<u32>)| {
        let total: u32 = counts.iter().sum();
        (
            key,
            counts
                .iter()
                .map(|&own| stored(salience(own, total - own, smoothing).ln()))
                .collect(),
        )
    };
    Table::new(piles.len(), counts.into_iter().map(row))
}

/// A weight that learns by AdaGrad.
#[derive(Clone, Copy, Default)]
struct Weight {
    value: f32,
    squares: f32,
}

impl Weight {
    fn descend(&mut self, gradient: f32) {
        self.squares += gradient * gradient;
        self.value -= RATE * gradient / (self.squares + 0.01).sqrt();
    }
}

/// With no LSTM, a word's embedding matters only through its products with each style's query and
/// output vector. So those are learned directly: a score and a vote for each word and style.
fn attention(piles: &Keyed) -> Table {
    let styles = piles.len();
    let mut weights: FxHashMap<Key, Vec<[Weight; 2]>> = FxHashMap::default();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for step in 0..(PASSES.0 * piles.iter().map(Vec::len).sum::<usize>()).min(PASSES.1) {
        let truth = step % styles;
        let sentence = piles[truth].choose(&mut random).into_iter().flatten();
        let words: Vec<Key> = sentence
            .copied()
            .filter(|_| !random.random_bool(HIDDEN))
            .collect();
        words.iter().for_each(|&word| {
            _ = weights
                .entry(word)
                .or_insert_with(|| vec![Default::default(); styles])
        });
        let column = |style: usize, part: usize| {
            words
                .iter()
                .map(|word| weights[word][style][part].value)
                .collect::<Vec<_>>()
        };
        let shares: Vec<_> = (0..styles)
            .map(|style| probabilities(&column(style, 0)))
            .collect();
        let logit = |style: usize| {
            shares[style]
                .iter()
                .zip(column(style, 1))
                .map(|(share, vote)| share * vote)
                .sum()
        };
        let logits: Vec<f32> = (0..styles).map(logit).collect();
        for (style, chance) in probabilities(&logits).into_iter().enumerate() {
            let error = chance - f32::from(style == truth);
            for (&word, share) in words.iter().zip(&shares[style]) {
                weights.entry(word).and_modify(|weights| {
                    let [score, vote] = &mut weights[style];
                    score.descend(error * share * (vote.value - logits[style]));
                    vote.descend(error * share);
                });
            }
        }
    }
    let row = |weights: Vec<[Weight; 2]>| {
        weights
            .iter()
            .map(|[score, _]| stored(score.value))
            .collect()
    };
    Table::new(
        styles,
        weights
            .into_iter()
            .map(|(word, weights)| (word, row(weights))),
    )
}

/// How well the critics' masks do, from 0 to 100: the geometric mean of the share of sentences
/// that lose their style and the share of words that stay.
pub fn masking_score(critics: &Critics, piles: &[Vec<Words>]) -> f32 {
    let (mut sentences, mut cleared, mut kept) = (0.0, 0.0, 0.0);
    for (style, pile) in piles.iter().enumerate() {
        for words in pile {
            let hidden = carriers(&Judge::new(critics, words, (style + 1) % piles.len()));
            let mut left = keys(words);
            (0..words.len())
                .filter(|&place| hidden[place] && can_hide(&words[place]))
                .for_each(|place| left[place] = Key::EMPTY);
            sentences += 1.0;
            cleared += f32::from(log_odds(&critics.classifier.logits(&left), style) < CLEARED);
            kept += left.iter().filter(|&&word| word != Key::EMPTY).count() as f32
                / words.len().max(1) as f32;
        }
    }
    100.0 * (cleared * kept).sqrt() / f32::max(sentences, 1.0)
}
