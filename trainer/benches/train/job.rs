//! The work that both sides are given, and what each reports.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use restyle::model::{Base, Example};
use restyle_core::generator::END;
use serde::{Deserialize, Serialize};
use tokenizers::Model;
use tokenizers::models::unigram::Unigram;

/// Real text, since how many ReLU units fire, and so the speed, depends on it.
const TEXT: [&str; 2] = [
    include_str!("../../../examples/plain.txt"),
    include_str!("../../../examples/house.txt"),
];
const VOCABULARY: usize = 8000;
const UNKNOWN: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Job {
    /// A folder in Hugging Face's format.
    pub model: PathBuf,
    pub cuda: bool,
    pub threads: usize,
    /// How many of the batches, from the first, are not timed.
    pub warm_up: usize,
    pub work: Work,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Work {
    /// AdamW steps with dropout 0.1, clipping at 1 and weight decay 0.01. restyle saves its result.
    Train {
        batches: Vec<Vec<Example>>,
        rate: f32,
        save_to: PathBuf,
    },
    /// Samples at temperature 1, each at most `extra` tokens longer than its batch's longest source.
    Generate {
        batches: Vec<Vec<Example>>,
        samples: usize,
        extra: usize,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Measurement {
    /// Examples trained on, or candidates drawn.
    pub per_second: f64,
    /// Resident memory of the process.
    pub peak_mb: f64,
    /// Shows that both sides did the same work: the mean loss, or the mean length of a candidate.
    pub check: f64,
}

/// Examples of about 14 tokens that restore one hidden token, sorted by length into shuffled
/// batches, so that a peer that pads wastes little. Prunes `base` to the tokens they need and the commonest.
pub fn batches(base: &mut Base, count: usize, size: usize) -> Result<Vec<Vec<Example>>> {
    let unigram = Unigram::from(base.pieces.clone(), Some(UNKNOWN as usize), false)
        .map_err(|e| anyhow!(e))?;
    let mut lines = Vec::new();
    for line in TEXT.iter().flat_map(|text| text.lines()) {
        let tokens = unigram
            .tokenize(&format!(" {line}").replace(' ', "▁"))
            .map_err(|e| anyhow!(e))?;
        lines.push(tokens.iter().map(|token| token.id).collect::<Vec<u32>>());
    }
    let mut kept: BTreeSet<u32> = lines.iter().flatten().copied().collect();
    for id in 0..VOCABULARY as u32 {
        if kept.len() < VOCABULARY {
            kept.insert(id);
        }
    }
    let kept = Vec::from_iter(kept);
    base.keep_tokens(&kept);

    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut example = || {
        let [line, next] = [(); 2].map(|()| &lines[rng.random_range(0..lines.len())]);
        let tokens = line.iter().chain(next.iter().take(rng.random_range(0..6)));
        let target: Vec<u32> = tokens
            .map(|id| kept.partition_point(|k| k < id) as u32)
            .chain([END])
            .collect();
        let mut source = target.clone();
        source[rng.random_range(0..line.len())] = UNKNOWN;
        Example { source, target }
    };
    let mut examples: Vec<Example> = (0..count * size).map(|_| example()).collect();
    examples.sort_by_key(|example| example.target.len());
    let mut batches: Vec<Vec<Example>> = examples.chunks(size).map(<[_]>::to_vec).collect();
    batches.shuffle(&mut rng);
    Ok(batches)
}
