//! Which tensors a generator has, and where their values come from.

use std::ops::RangeInclusive;

use super::{Architecture, T5Config, Weights};
use crate::Error;
use crate::kernels::MAX_INPUTS;
use crate::kernels::float::all_finite;

const MAX_TOKENS: usize = 1 << 18;
pub(super) const MAX_LAYERS: usize = 48;
pub(super) const MAX_DISTANCE: usize = 1 << 14;

/// The name and shape of one tensor.
pub struct Slot {
    pub name: String,
    pub shape: Vec<usize>,
}

impl Slot {
    /// The weight and the bias of a linear layer or a norm.
    pub(super) fn biased(name: &str, shape: &[usize]) -> [Slot; 2] {
        let bias = Slot {
            name: format!("{name}.bias"),
            shape: vec![shape[0]],
        };
        [Slot::weight(name, shape), bias]
    }

    pub(super) fn weight(name: &str, shape: &[usize]) -> Slot {
        Slot {
            name: format!("{name}.weight"),
            shape: shape.to_vec(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether it is a matrix to multiply by, and not a norm or a position bias.
    pub fn is_matrix(name: &str, shape: &[usize]) -> bool {
        shape.len() == 2 && !name.contains("relative_attention_bias")
    }
}

/// Tensors that can be read a few rows at a time.
pub(crate) trait WeightSource {
    /// Whether the tensor is there, with all its values.
    fn holds(&self, slot: &Slot) -> bool;

    /// Fills `out` from offset `start` of a tensor that it holds.
    fn copy(&self, slot: &Slot, start: usize, out: &mut [f32]) -> Result<(), Error>;

    /// As `copy`, refusing values that are not finite.
    fn read(&self, slot: &Slot, start: usize, out: &mut [f32]) -> Result<(), Error> {
        self.copy(slot, start, out)?;
        match all_finite(out) {
            true => Ok(()),
            false => Err(Error::Damaged(format!(
                "{} has values that are not finite",
                slot.name
            ))),
        }
    }

    fn read_all(&self, slot: &Slot) -> Result<Vec<f32>, Error> {
        let mut values = vec![0.0; slot.len()];
        self.read(slot, 0, &mut values)?;
        Ok(values)
    }

    /// The tensors of a generator, once each is known to be there. Nothing is allocated for them before.
    fn checked_slots(&self, architecture: &Architecture) -> Result<Vec<Slot>, Error> {
        let slots = architecture.slots()?;
        match slots.iter().find(|slot| !self.holds(slot)) {
            None => Ok(slots),
            Some(Slot { name, shape }) => Err(Error::Damaged(format!(
                "the generator has no {name} of shape {shape:?}"
            ))),
        }
    }
}

impl WeightSource for Weights {
    fn holds(&self, slot: &Slot) -> bool {
        let tensor = self.get(&slot.name);
        tensor.is_some_and(|found| found.shape == slot.shape && found.values.len() == slot.len())
    }

    fn copy(&self, slot: &Slot, start: usize, out: &mut [f32]) -> Result<(), Error> {
        out.copy_from_slice(&self[&slot.name].values[start..][..out.len()]);
        Ok(())
    }
}

/// The sizes that an embedding of this width may have. It must fit a 32-bit address space.
pub(super) fn vocabulary_limits(width: usize) -> RangeInclusive<usize> {
    2..=MAX_TOKENS.min((1 << 29) / width.max(1))
}

pub(super) fn check_limits(limits: &[(&str, usize, RangeInclusive<usize>)]) -> Result<(), Error> {
    match limits.iter().find(|(_, size, range)| !range.contains(size)) {
        None => Ok(()),
        Some((name, size, range)) => Err(Error::Damaged(format!(
            "the generator's {name} is {size}, outside {range:?}"
        ))),
    }
}

pub(super) fn check_sizes(config: &T5Config) -> Result<(), Error> {
    if !config.is_gated() && config.feed_forward_proj != "relu" {
        let kind = &config.feed_forward_proj;
        return Err(Error::Newer(format!(
            "its feed-forward layers are {kind:?}"
        )));
    }
    let buckets = config.relative_attention_num_buckets;
    let distance = config.relative_attention_max_distance;
    let limits = [
        ("d_model", config.d_model, 1..=MAX_INPUTS),
        (
            "vocab_size",
            config.vocab_size,
            vocabulary_limits(config.d_model),
        ),
        ("d_ff", config.d_ff, 1..=MAX_INPUTS),
        (
            "num_heads × d_kv",
            config.num_heads.saturating_mul(config.d_kv),
            1..=MAX_INPUTS,
        ),
        ("num_layers", config.num_layers, 1..=MAX_LAYERS),
        (
            "num_decoder_layers",
            config.num_decoder_layers,
            1..=MAX_LAYERS,
        ),
        ("relative_attention_num_buckets", buckets, 4..=MAX_DISTANCE),
        (
            "relative_attention_max_distance",
            distance,
            buckets / 2 + 1..=MAX_DISTANCE,
        ),
    ];
    check_limits(&limits)?;
    match (0.0..=1.0).contains(&config.layer_norm_epsilon) {
        true => Ok(()),
        false => Err(Error::Damaged(
            "the generator's layer_norm_epsilon is outside 0..=1".into(),
        )),
    }
}

/// Every tensor of a T5 under Hugging Face's name, with a tied embedding listed once.
pub(super) fn slots(config: &T5Config) -> Vec<Slot> {
    let (model, inner, hidden) = (config.d_model, config.num_heads * config.d_kv, config.d_ff);
    let mut slots = Vec::new();
    let mut add = |name: &str, shape: &[usize]| slots.push(Slot::weight(name, shape));
    add("shared", &[config.vocab_size, model]);
    if !config.tie_word_embeddings {
        add("lm_head", &[config.vocab_size, model]);
    }
    let stacks = [
        ("encoder", config.num_layers, &["SelfAttention"][..]),
        (
            "decoder",
            config.num_decoder_layers,
            &["SelfAttention", "EncDecAttention"],
        ),
    ];
    for (stack, blocks, attentions) in stacks {
        let bias = format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias");
        add(
            &bias,
            &[config.relative_attention_num_buckets, config.num_heads],
        );
        add(&format!("{stack}.final_layer_norm"), &[model]);
        for block in 0..blocks {
            let layer = |index: usize| format!("{stack}.block.{block}.layer.{index}");
            for (index, attention) in attentions.iter().enumerate() {
                let layer = layer(index);
                add(&format!("{layer}.layer_norm"), &[model]);
                for projection in ["q", "k", "v"] {
                    add(
                        &format!("{layer}.{attention}.{projection}"),
                        &[inner, model],
                    );
                }
                add(&format!("{layer}.{attention}.o"), &[model, inner]);
            }
            let layer = layer(attentions.len());
            add(&format!("{layer}.layer_norm"), &[model]);
            for up in if config.is_gated() {
                &["wi_0", "wi_1"][..]
            } else {
                &["wi"]
            } {
                add(&format!("{layer}.DenseReluDense.{up}"), &[hidden, model]);
            }
            add(&format!("{layer}.DenseReluDense.wo"), &[model, hidden]);
        }
    }
    slots
}
