//! The sequence-to-sequence models that propose rewrites.
//!
//! Token 0 pads and starts the decoder, and token 1 ends a text. Sources and targets include their
//! end token.

mod architecture;
mod bart;
mod beam;
mod config;
mod greedy;
mod gru;
mod layers;
mod layout;
mod loader;
mod network;
mod prediction;
#[cfg(test)]
mod reference_tests;
mod sample;
mod t5;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) mod toy;
mod tree;

pub use architecture::Architecture;
pub use bart::BartConfig;
pub use config::{T5Config, Tensor32, Weights};
pub use greedy::Request;
pub use gru::GruConfig;
pub use layout::Slot;
pub(crate) use layout::WeightSource;
pub use t5::T5;

/// The token that starts the decoder.
pub const START: u32 = 0;
/// The token that ends a source or a target.
pub const END: u32 = 1;

/// A model that writes token sequences for a source.
pub trait Generator: Send + Sync {
    /// Runs the encoder, once for everything that is then asked of the reading.
    fn read(&self, source: &[u32]) -> Box<dyn Reading + '_>;
}

/// One source, ready to be decoded. A prefix is computed once, whichever calls reach it, and the
/// order of calls changes no result. No output is longer than its `limit`.
pub trait Reading {
    /// The likeliest token at each step. `draft` is a guess at the output, usually the input's own
    /// tokens; a good one saves time, and none changes the result.
    fn greedy(&mut self, draft: &[u32], limit: usize) -> Hypothesis;

    /// Up to `width` likely outputs, best first. Those over 7 nats below the best are left out.
    fn beam(&mut self, width: usize, limit: usize) -> Vec<Hypothesis>;

    /// The distinct outputs among `count` random draws, in the order of the draws.
    fn sample(
        &mut self,
        count: usize,
        temperature: f32,
        seed: u64,
        limit: usize,
    ) -> Vec<Hypothesis>;

    /// The log-probability of each target. A token outside the vocabulary makes it -∞.
    fn score(&mut self, targets: &[Vec<u32>]) -> Vec<f32>;
}

/// An output of the generator.
#[derive(Clone, Debug, PartialEq)]
pub struct Hypothesis {
    /// They end with [`END`], unless the limit cut them.
    pub tokens: Vec<u32>,
    /// In nats, at temperature 1.
    pub log_prob: f32,
}

/// The most tokens that a rewrite of a source of `length` tokens may have, so that decoding always ends.
pub fn limit(length: usize) -> usize {
    length + length / 2 + 4
}
