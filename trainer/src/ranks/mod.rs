//! The processes that train one model together.

use std::ops::Range;

use anyhow::Result;
use candle_core::Tensor;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone)]
pub struct Ranks {}

impl Ranks {
    pub fn start() -> Result<Self> {
        Ok(Self::single())
    }

    pub fn single() -> Self {
        Self {}
    }

    pub fn index(&self) -> usize {
        0
    }

    pub fn count(&self) -> usize {
        1
    }

    /// This rank's part of `total` items. Parts follow each other in rank order.
    pub fn share(&self, total: usize) -> Range<usize> {
        total * self.index() / self.count()..total * (self.index() + 1) / self.count()
    }

    /// Every rank's value, in rank order.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, mine: T) -> Result<Vec<T>> {
        Ok(vec![mine])
    }

    /// Replaces `values` by their sums over the ranks.
    pub fn sum(&self, _values: &mut [f32]) -> Result<()> {
        Ok(())
    }

    pub fn sum_tensor(&self, tensor: &Tensor) -> Result<Tensor> {
        Ok(tensor.clone())
    }
}

/// The GPU that this process uses.
pub fn gpu_index() -> usize {
    0
}
