//! Counts and lengths of one pile, and a sample of its sentences.

use std::collections::BTreeMap;

use rayon::prelude::*;
use restyle_core::detect::{Key, keys};
use restyle_core::text::{MAX_WORDS, corpus_sentences};
use serde::Serialize;

use super::percent;
use crate::critics::Words;

/// Lengths are in the model's words, where a punctuation mark is one too.
#[derive(Debug, Serialize)]
pub struct Measures {
    pub examples: usize,
    /// Examples with the same words as an earlier one.
    pub duplicates: usize,
    pub sentences: usize,
    pub words: usize,
    pub median_words: usize,
    pub longest_words: usize,
    /// Sentences longer than the model's window, which are learned in parts.
    pub too_long: usize,
    /// Of the examples.
    pub lower_case_percent: f64,
    /// Of the examples: those written like `good , is n't it ?`.
    pub tokenized_percent: f64,
    /// Different sentences, counted no further than the sample goes.
    #[serde(skip)]
    pub distinct_sentences: usize,
}

/// Distinct sentences by their hash. Keeping the lowest hashes draws them evenly, whatever their order.
pub type Sample = BTreeMap<Key, Words>;

#[derive(Default)]
struct Tally {
    /// One for each example.
    hashes: Vec<Key>,
    /// How many sentences have each length.
    lengths: BTreeMap<usize, usize>,
    lower_case: usize,
    tokenized: usize,
    sample: Sample,
}

/// Measures a pile, and draws at most `most` of its sentences.
pub fn measure(examples: &[String], most: usize) -> (Measures, Sample) {
    // One share a thread: the more a tally has seen, the fewer sentences enter its sample.
    let share = examples.len().div_ceil(rayon::current_num_threads()).max(1);
    let mut tally = examples
        .par_chunks(share)
        .map(|share| Tally::of(share, most))
        .reduce(Tally::default, |a, b| a.merged(b, most));
    tally.hashes.par_sort_unstable();
    tally.hashes.dedup();

    let lengths = &tally.lengths;
    let sentences: usize = lengths.values().sum();
    let mut shorter = 0;
    let median = lengths.iter().find(|&(_, count)| {
        shorter += count;
        2 * shorter >= sentences
    });
    let measures = Measures {
        examples: examples.len(),
        duplicates: examples.len() - tally.hashes.len(),
        sentences,
        words: lengths.iter().map(|(length, count)| length * count).sum(),
        median_words: median.map_or(0, |(&length, _)| length),
        longest_words: lengths.keys().last().copied().unwrap_or_default(),
        too_long: lengths.range(MAX_WORDS + 1..).map(|(_, count)| count).sum(),
        lower_case_percent: percent(tally.lower_case as f64, examples.len() as f64),
        tokenized_percent: percent(tally.tokenized as f64, examples.len() as f64),
        distinct_sentences: tally.sample.len(),
    };
    (measures, tally.sample)
}

impl Tally {
    fn of(examples: &[String], most: usize) -> Tally {
        let mut tally = Tally::default();
        for example in examples {
            let mut example_hash = Key::EMPTY;
            for mut words in corpus_sentences(example, usize::MAX) {
                let hash = Key::run(&keys(&words));
                example_hash = example_hash.then(hash);
                *tally.lengths.entry(words.len()).or_default() += 1;
                words.truncate(MAX_WORDS);
                tally.offer(hash, words, most);
            }
            tally.hashes.push(example_hash);
            tally.lower_case += usize::from(is_lower_case(example));
            tally.tokenized += usize::from(is_tokenized(example));
        }
        tally
    }

    fn offer(&mut self, hash: Key, words: Words, most: usize) {
        let is_low = self
            .sample
            .last_key_value()
            .is_some_and(|(&highest, _)| hash < highest);
        if self.sample.len() < most || is_low {
            self.sample.insert(hash, words);
        }
        if self.sample.len() > most {
            self.sample.pop_last();
        }
    }

    fn merged(mut self, other: Tally, most: usize) -> Tally {
        self.hashes.extend(other.hashes);
        for (length, count) in other.lengths {
            *self.lengths.entry(length).or_default() += count;
        }
        self.lower_case += other.lower_case;
        self.tokenized += other.tokenized;
        for (hash, words) in other.sample {
            self.offer(hash, words, most);
        }
        self
    }
}

fn is_lower_case(example: &str) -> bool {
    example.contains(char::is_lowercase) && !example.contains(char::is_uppercase)
}

fn is_tokenized(example: &str) -> bool {
    let is_split_off = |word| {
        matches!(
            word,
            "." | "," | "!" | "?" | "n't" | "'s" | "'m" | "'re" | "'ve" | "'ll"
        )
    };
    example.split(' ').skip(1).any(is_split_off)
}
