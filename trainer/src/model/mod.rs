//! The networks that train on candle.
//!
//! Each is written once over a `Backend`: `fused` on the CPU and `cuda` on a GPU, with `plain` to check them.

mod backend;
mod bart;
mod base;
mod batch;
mod bert;
mod blocks;
mod bpe;
mod cnn;
#[cfg(feature = "cuda")]
mod cuda;
mod device;
mod dropout;
mod files;
mod fused;
mod gpt2;
mod gru;
mod hub;
mod kernels;
mod learner;
mod parameters;
#[cfg(any(test, feature = "cuda"))]
mod plain;
mod search;
mod stepper;
mod t5;
#[cfg(test)]
mod tests;

pub use base::Base;
pub use batch::Example;
pub use bert::{Bert, Pretrained};
pub use cnn::TextCnn;
pub use device::{DeviceChoice, choose_device, on_best_thread};
pub use files::{read_weights, write_weights};
pub use gpt2::Gpt2;
pub use gru::Gru;
pub use kernels::threads::keep_candle_from_spinning;
pub use learner::{Latent, Learner};
pub use parameters::{LearnerSettings, Parameters, Setup};
