//! The widths at which matrices are stored: GGML's block types, as candle implements them.

use std::borrow::Cow;

use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Tensor};

use crate::generator::{Slot, Tensor32, Weights};

/// Bits a weight, not counting the scales of blocks, which add about half a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bits {
    Four,
    Five,
    Six,
    Eight,
}

impl Bits {
    /// From the narrowest to the widest.
    pub const ALL: [Bits; 4] = [Bits::Four, Bits::Five, Bits::Six, Bits::Eight];

    pub fn count(self) -> u8 {
        match self {
            Bits::Four => 4,
            Bits::Five => 5,
            Bits::Six => 6,
            Bits::Eight => 8,
        }
    }

    /// The bytes that these weights take in a pack, without the header.
    pub fn generator_size(self, weights: &Weights) -> usize {
        let size = |(name, tensor): (&String, &Tensor32)| match Slot::is_matrix(name, &tensor.shape)
        {
            true => self.matrix_size(tensor.values.len()),
            false => size_of_val(&tensor.values[..]),
        };
        weights.iter().map(size).sum()
    }

    /// GGML's name for the block type, as a pack records it.
    pub(super) fn block_name(self) -> &'static str {
        match self {
            Bits::Four => "Q4_K",
            Bits::Five => "Q5_K",
            Bits::Six => "Q6_K",
            Bits::Eight => "Q8_0",
        }
    }

    fn block_type(self) -> GgmlDType {
        match self {
            Bits::Four => GgmlDType::Q4K,
            Bits::Five => GgmlDType::Q5K,
            Bits::Six => GgmlDType::Q6K,
            Bits::Eight => GgmlDType::Q8_0,
        }
    }

    pub(super) fn matrix_size(self, values: usize) -> usize {
        let blocks = self.block_type();
        values.div_ceil(blocks.block_size()) * blocks.type_size()
    }

    /// Stores `values`, padded with zeros to whole blocks.
    pub(super) fn quantize(self, mut values: Vec<f32>) -> candle_core::Result<Vec<u8>> {
        let padded = values
            .len()
            .next_multiple_of(self.block_type().block_size());
        values.resize(padded, 0.0);
        let tensor = Tensor::from_vec(values, padded, &Device::Cpu)?;
        Ok(QTensor::quantize(&tensor, self.block_type())?
            .data()?
            .into_owned())
    }

    /// A matrix's values as they come back from a pack.
    pub fn rounded(self, mut values: Vec<f32>) -> candle_core::Result<Vec<f32>> {
        self.dequantize(&self.quantize(values.clone())?, 0, &mut values)?;
        Ok(values)
    }

    /// Fills `out` from value `start` of the stored matrix `data`, decoding only the blocks needed.
    pub(super) fn dequantize(
        self,
        data: &[u8],
        start: usize,
        out: &mut [f32],
    ) -> candle_core::Result<()> {
        let (per_block, block_bytes) = (
            self.block_type().block_size(),
            self.block_type().type_size(),
        );
        let (first, end) = (start / per_block, (start + out.len()).div_ceil(per_block));
        let data = &data[first * block_bytes..end * block_bytes];
        // candle panics on blocks at an odd address, and a pack's bytes may lie anywhere.
        let mut copy = vec![0; data.len() + 1];
        let offset = copy.as_ptr().addr() % 2;
        let aligned = &mut copy[offset..][..data.len()];
        aligned.copy_from_slice(data);
        let blocks = self.block_type().from_data(Cow::Borrowed(aligned));
        let values = blocks.dequantize((end - first) * per_block)?;
        out.copy_from_slice(&values.as_slice::<f32>()?[start % per_block..][..out.len()]);
        Ok(())
    }
}
