//! Builds T5's layers from named tensors.

use super::layers::{Attention, FeedForward, Finish, Norm, PositionBias};
use super::{Slot, T5Config, WeightSource};
use crate::Error;
use crate::kernels::{Matrix, ReluMatrix};

/// Reads layers by name from tensors whose shapes were checked.
pub(super) struct Loader<'a> {
    config: &'a T5Config,
    source: &'a dyn WeightSource,
    slots: Vec<Slot>,
}

impl<'a> Loader<'a> {
    pub fn new(config: &'a T5Config, source: &'a dyn WeightSource) -> Result<Self, Error> {
        Ok(Self {
            config,
            source,
            slots: source.checked_slots(config)?,
        })
    }

    fn slot(&self, name: &str) -> &Slot {
        let named = |slot: &&Slot| slot.name.strip_suffix(".weight") == Some(name);
        self.slots
            .iter()
            .find(named)
            .expect("the layout lists every tensor that a layer reads")
    }

    pub fn matrix(&self, name: &str) -> Result<Matrix, Error> {
        let slot = self.slot(name);
        Matrix::quantize(slot.shape[0], slot.shape[1], |start, out| {
            self.source.read(slot, start, out)
        })
    }

    pub fn norm(&self, name: &str) -> Result<Norm, Error> {
        let weights = self.source.read_all(self.slot(name))?;
        Ok(Norm {
            weights,
            epsilon: self.config.layer_norm_epsilon,
        })
    }

    pub fn attention(&self, layer: &str, kind: &str) -> Result<Attention, Error> {
        let matrix = |name: &str| self.matrix(&format!("{layer}.{kind}.{name}"));
        Ok(Attention {
            norm: self.norm(&format!("{layer}.layer_norm"))?,
            query: matrix("q")?,
            key: matrix("k")?,
            value: matrix("v")?,
            output: matrix("o")?,
            heads: self.config.num_heads,
        })
    }

    pub fn feed_forward(&self, layer: &str) -> Result<FeedForward, Error> {
        let matrix = |name: &str| self.matrix(&format!("{layer}.DenseReluDense.{name}"));
        let (up, finish) = match self.config.is_gated() {
            true => (
                matrix("wi_1")?,
                Finish::GatedGelu {
                    gate: matrix("wi_0")?,
                    down: matrix("wo")?,
                },
            ),
            false => (matrix("wi")?, Finish::Relu(ReluMatrix::new(&matrix("wo")?))),
        };
        let norm = self.norm(&format!("{layer}.layer_norm"))?;
        Ok(FeedForward { norm, up, finish })
    }

    pub fn position_bias(&self, stack: &str) -> Result<PositionBias, Error> {
        let name = format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias");
        let reach = self.config.relative_attention_max_distance;
        let bucket = |key| self.config.position_bucket(reach, key, stack == "encoder");
        Ok(PositionBias {
            weights: self.source.read_all(self.slot(&name))?,
            buckets: (0..=2 * reach).map(bucket).collect(),
            heads: self.config.num_heads,
        })
    }
}
