//! A generator's part: its shape as JSON, and its weights as tensors under the part's name.

use safetensors::Dtype;
use serde::{Deserialize, Serialize};

use super::writer::Tensor;
use super::{Bits, Reader, Writer};
use crate::Error;
use crate::generator::{Architecture, Slot, Tensor32, WeightSource, Weights};

/// The names of a pack's generators. Most packs have only the first.
const PARTS: [&str; 2] = ["generator", "generator2"];

/// Blocks keep their scales in `f16`, which larger weights could overflow.
const MAX_WEIGHT: f32 = 65_504.0;

#[derive(Serialize, Deserialize)]
struct Description<Config> {
    config: Config,
    /// The block type of all matrices.
    blocks: String,
}

fn tensor_name(part: &str, slot: &Slot) -> String {
    format!("{part}/{}", slot.name)
}

impl Writer {
    /// Adds the first generator, or else the second. Tensors that one of this shape does not use are left out.
    pub fn generator(
        &mut self,
        architecture: impl Into<Architecture>,
        weights: &Weights,
        bits: Bits,
    ) -> Result<(), Error> {
        let part = PARTS[usize::from(self.tensors.contains_key(PARTS[0]))];
        let architecture = architecture.into();
        let mut tensors = Vec::new();
        for slot in weights.checked_slots(&architecture)? {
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
            tensors.push((tensor_name(part, &slot), tensor));
        }
        let description = Description {
            config: &architecture,
            blocks: bits.block_name().into(),
        };
        self.json(part, architecture.kind(), &description);
        self.tensors.extend(tensors);
        Ok(())
    }

    /// Starts from all the parts of a pack but its generators.
    pub fn without_generators(pack: &Reader) -> Self {
        Self::from_parts_of(pack, |name| !PARTS.contains(&name))
    }

    pub fn remove_generators(&mut self) {
        PARTS.iter().for_each(|part| self.remove(part));
    }
}

/// A generator as it lies in a pack.
pub(crate) struct StoredGenerator<'a> {
    pack: &'a Reader<'a>,
    part: &'static str,
    pub architecture: Architecture,
    bits: Bits,
}

impl Reader<'_> {
    /// How many generators the pack should have.
    pub fn generators(&self) -> usize {
        1 + usize::from(self.kind(PARTS[1]).is_some())
    }

    pub(crate) fn stored_generator(&self, index: usize) -> Result<StoredGenerator<'_>, Error> {
        let part = PARTS[index];
        let kind = self.kind(part).unwrap_or_default();
        let newer = || Error::Newer(format!("its {part} is of kind {kind:?}"));
        if self.kind(part).is_some() && Architecture::from_json(kind, Default::default()).is_none()
        {
            return Err(newer());
        }
        let Description { config, blocks } = self.json(part, kind)?;
        let architecture = Architecture::from_json(kind, config)
            .ok_or_else(newer)?
            .map_err(|error| Error::Damaged(format!("its {part} is unreadable: {error}")))?;
        let bits = Bits::ALL
            .into_iter()
            .find(|bits| bits.block_name() == blocks);
        let bits =
            bits.ok_or_else(|| Error::Newer(format!("its weights are stored as {blocks:?}")))?;
        Ok(StoredGenerator {
            pack: self,
            part,
            architecture,
            bits,
        })
    }

    /// A generator in `f32`, to train on from or to export.
    pub fn generator_weights(&self, index: usize) -> Result<(Architecture, Weights), Error> {
        let stored = self.stored_generator(index)?;
        let mut weights = Weights::new();
        for slot in stored.checked_slots(&stored.architecture)? {
            let values = stored.read_all(&slot)?;
            weights.insert(
                slot.name,
                Tensor32 {
                    shape: slot.shape,
                    values,
                },
            );
        }
        Ok((stored.architecture, weights))
    }
}

impl StoredGenerator<'_> {
    /// A tensor's bytes, if they are of the type and number that its slot calls for.
    fn data(&self, slot: &Slot) -> Option<&[u8]> {
        let view = self
            .pack
            .tensors
            .tensor(&tensor_name(self.part, slot))
            .ok()?;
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
