//! Builds layers from named tensors.

use super::layers::{Attention, FeedForward, Finish, Linear, Norm, PositionBias};
use super::{Architecture, Slot, T5Config, WeightSource};
use crate::Error;
use crate::kernels::{Matrix, ReluMatrix};

/// Reads layers by name from tensors whose shapes were checked.
pub(super) struct Loader<'a> {
    source: &'a dyn WeightSource,
    slots: Vec<Slot>,
}

impl<'a> Loader<'a> {
    pub fn new(architecture: &Architecture, source: &'a dyn WeightSource) -> Result<Self, Error> {
        let slots = source.checked_slots(architecture)?;
        Ok(Self { source, slots })
    }

    fn find(&self, name: &str, ending: &str) -> Option<&Slot> {
        self.slots
            .iter()
            .find(|slot| slot.name.strip_suffix(ending) == Some(name))
    }

    fn weight(&self, name: &str) -> &Slot {
        self.find(name, ".weight")
            .expect("the layout lists every tensor that a layer reads")
    }

    /// Empty for a layer that has none.
    fn bias(&self, name: &str) -> Result<Vec<f32>, Error> {
        self.find(name, ".bias")
            .map_or(Ok(Vec::new()), |slot| self.source.read_all(slot))
    }

    pub fn matrix(&self, name: &str) -> Result<Matrix, Error> {
        let slot = self.weight(name);
        Matrix::quantize(slot.shape[0], slot.shape[1], |start, out| {
            self.source.read(slot, start, out)
        })
    }

    pub fn linear(&self, name: &str) -> Result<Linear, Error> {
        Ok(Linear {
            matrix: self.matrix(name)?,
            bias: self.bias(name)?,
        })
    }

    /// The projection of queries, with attention's 1/√`head_width` folded in.
    pub fn query(&self, name: &str, head_width: usize) -> Result<Linear, Error> {
        let (mut query, scale) = (self.linear(name)?, 1.0 / (head_width as f32).sqrt());
        query.matrix.scale(scale);
        query.bias.iter_mut().for_each(|bias| *bias *= scale);
        Ok(query)
    }

    pub fn norm(&self, name: &str, epsilon: f32) -> Result<Norm, Error> {
        Ok(Norm {
            weights: self.source.read_all(self.weight(name))?,
            bias: self.bias(name)?,
            epsilon,
        })
    }

    pub fn t5_attention(
        &self,
        config: &T5Config,
        layer: &str,
        kind: &str,
    ) -> Result<Attention, Error> {
        let linear = |name: &str| self.linear(&format!("{layer}.{kind}.{name}"));
        Ok(Attention {
            norm: self.norm(&format!("{layer}.layer_norm"), config.layer_norm_epsilon)?,
            query: linear("q")?,
            key: linear("k")?,
            value: linear("v")?,
            output: linear("o")?,
            heads: config.num_heads,
        })
    }

    pub fn t5_feed_forward(&self, config: &T5Config, layer: &str) -> Result<FeedForward, Error> {
        let linear = |name: &str| self.linear(&format!("{layer}.DenseReluDense.{name}"));
        let (up, finish) = match config.is_gated() {
            true => (
                linear("wi_1")?,
                Finish::GatedGelu {
                    gate: linear("wi_0")?,
                    down: linear("wo")?,
                },
            ),
            false => (
                linear("wi")?,
                Finish::Relu(ReluMatrix::new(&linear("wo")?.matrix)),
            ),
        };
        let norm = self.norm(&format!("{layer}.layer_norm"), config.layer_norm_epsilon)?;
        Ok(FeedForward { norm, up, finish })
    }

    pub fn position_bias(&self, config: &T5Config, stack: &str) -> Result<PositionBias, Error> {
        let name = format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias");
        let reach = config.relative_attention_max_distance;
        let bucket = |key| config.position_bucket(reach, key, stack == "encoder");
        Ok(PositionBias {
            weights: self.source.read_all(self.weight(&name))?,
            buckets: (0..=2 * reach).map(bucket).collect(),
            heads: config.num_heads,
        })
    }
}
