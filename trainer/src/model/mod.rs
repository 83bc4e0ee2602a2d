//! A T5 that trains on candle.
//!
//! `t5` is the model, written over a `Backend`: `fused` on the CPU, `plain` on CUDA.

mod backend;
mod base;
mod batch;
mod device;
mod dropout;
mod files;
mod fused;
mod kernels;
mod learner;
mod plain;
mod t5;
#[cfg(test)]
mod tests;

pub use base::Base;
pub use batch::Example;
pub use device::{DeviceChoice, choose_device};
pub use files::{read_weights, write_weights};
pub use kernels::threads::keep_candle_from_spinning;
pub use learner::{Learner, LearnerSettings};
