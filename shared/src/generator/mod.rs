//! The sequence-to-sequence model that proposes rewrites.

mod config;

pub use config::{T5Config, Tensor32, Weights};
