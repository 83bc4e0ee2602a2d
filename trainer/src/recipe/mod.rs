//! What a run teaches the generator, and in which stages.

mod masks;
mod pairs;
mod refine;
mod sentences;
mod tokens;

pub use pairs::Pair;
pub use refine::{Refine, stages};
pub use sentences::Sentences;
pub use tokens::fit_vocabulary;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The recipes that `--recipe` offers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum RecipeName {
    /// Detect markers, learn to fill them in, then learn from its own best rewrites
    #[default]
    Refine,
}

/// The random numbers for one item of one stage. They depend on nothing else, so a checkpoint
/// need only hold the place in the run, and threads and ranks may share out the items in any way.
pub fn random(seed: u64, stage: usize, item: usize) -> ChaCha8Rng {
    let mut key = [0; 32];
    for (bytes, part) in key.chunks_mut(8).zip([seed, stage as u64, item as u64]) {
        bytes.copy_from_slice(&part.to_le_bytes());
    }
    ChaCha8Rng::from_seed(key)
}
