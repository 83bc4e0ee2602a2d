//! The generator's part: a T5's shape as JSON, and its weights as tensors under the part's name.

use safetensors::Dtype;
use serde::{Deserialize, Serialize};

use super::writer::Tensor;
use super::{Bits, Reader, Writer};
use crate::Error;
use crate::generator::{Slot, T5Config, Tensor32, WeightSource, Weights};

const PART: &str = "generator";
const KIND: &str = "t5";

/// Blocks keep their scales in `f16`, which larger weights could overflow.
const MAX_WEIGHT: f32 = 65_504.0;

#[derive(Serialize, Deserialize)]
struct Description {
    config: T5Config,
    /// The block type of all matrices.
    blocks: String,
}

fn tensor_name(slot: &Slot) -> String {
    format!("{PART}/{}", slot.name)
}

impl Writer {
    /// Adds the generator. Tensors that a T5 of this shape does not use are left out.
    pub fn generator(
        &mut self,
        config: &T5Config,
        weights: &Weights,
        bits: Bits,
    ) -> Result<(), Error> {
        let mut tensors = Vec::new();
        for slot in weights.checked_slots(config)? {
            let values = weights.read_all(&slot)?;
            let unstorable = |cause: String| Error::Damaged(format!("{} {cause}", slot.name));
            let tensor = if !Slot::is_matrix(&slot.name, &slot.shape) {
                let data = values
                    .iter()
                    .flat_map(|value| value.to_le_bytes())
                    .collect();
                Tensor {
                    dtype: Dtype::F32,
                    shape: slot.shape.clone(),
                    data,
                }
            } else if values.iter().any(|value| value.abs() > MAX_WEIGHT) {
                return Err(unstorable(format!("has values beyond ±{MAX_WEIGHT}")));
            } else {
                Tensor::of_bytes(
                    bits.quantize(values)
                        .map_err(|error| unstorable(error.to_string()))?,
                )
            };
            tensors.push((tensor_name(&slot), tensor));
        }
        let description = Description {
            config: config.clone(),
            blocks: bits.block_name().into(),
        };
        self.json(PART, KIND, &description);
        self.tensors.extend(tensors);
        Ok(())
    }

    pub fn remove_generator(&mut self) {
        self.remove(PART);
    }
}

/// A generator as it lies in a pack.
pub(crate) struct StoredGenerator<'a> {
    pack: &'a Reader<'a>,
    config: T5Config,
    bits: Bits,
}

impl Reader<'_> {
    pub(crate) fn stored_generator(&self) -> Result<StoredGenerator<'_>, Error> {
        let Description { config, blocks } = self.json(PART, KIND)?;
        let bits = Bits::ALL
            .into_iter()
            .find(|bits| bits.block_name() == blocks);
        let bits =
            bits.ok_or_else(|| Error::Newer(format!("its weights are stored as {blocks:?}")))?;
        Ok(StoredGenerator {
            pack: self,
            config,
            bits,
        })
    }

    /// The generator in `f32`, to train on from or to export.
    pub fn generator_weights(&self) -> Result<(T5Config, Weights), Error> {
        let stored = self.stored_generator()?;
        let mut weights = Weights::new();
        for slot in stored.checked_slots(&stored.config)? {
            let values = stored.read_all(&slot)?;
            weights.insert(
                slot.name,
                Tensor32 {
                    shape: slot.shape,
                    values,
                },
            );
        }
        Ok((stored.config, weights))
    }
}

impl StoredGenerator<'_> {
    pub fn config(&self) -> &T5Config {
        &self.config
    }

    /// A tensor's bytes, if they are of the type and number that its slot calls for.
    fn data(&self, slot: &Slot) -> Option<&[u8]> {
        let view = self.pack.tensors.tensor(&tensor_name(slot)).ok()?;
        let fits = match Slot::is_matrix(&slot.name, &slot.shape) {
            true => {
                view.dtype() == Dtype::U8 && view.shape() == [self.bits.matrix_size(slot.len())]
            }
            false => view.dtype() == Dtype::F32 && view.shape() == slot.shape,
        };
        fits.then(|| view.data())
    }
}

impl WeightSource for StoredGenerator<'_> {
    fn holds(&self, slot: &Slot) -> bool {
        self.data(slot).is_some()
    }

    fn copy(&self, slot: &Slot, start: usize, out: &mut [f32]) -> Result<(), Error> {
        let unreadable = || Error::Damaged(format!("{} is unreadable", slot.name));
        let data = self.data(slot).ok_or_else(unreadable)?;
        if Slot::is_matrix(&slot.name, &slot.shape) {
            return self
                .bits
                .dequantize(data, start, out)
                .map_err(|_| unreadable());
        }
        for (out, &bytes) in out.iter_mut().zip(&data.as_chunks().0[start..]) {
            *out = f32::from_le_bytes(bytes);
        }
        Ok(())
    }
}
