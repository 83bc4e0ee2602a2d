//! Activations in 16 bits with one scale a row: the left side of a matrix product.
//!
//! T5's activations have outliers a hundred times their usual size, which 8 bits would not hold.

use super::float::{largest_magnitude, nearest};
use super::vectorized;

/// Two neighbouring inputs.
pub(super) type Pair = [i16; 2];

/// Quantized rows. Refilling them reuses their memory.
#[derive(Default)]
pub struct Rows {
    width: usize,
    /// `[rows, pairs]`, padded with a zero if the width is odd.
    pairs: Vec<Pair>,
    scales: Vec<f32>,
}

impl Rows {
    /// Takes `values`, which are `[rows, width]`.
    pub fn fill(&mut self, values: &[f32], width: usize) {
        let (count, pairs) = (values.len() / width, width.div_ceil(2));
        self.width = width;
        self.pairs.resize(count * pairs, [0; 2]);
        self.scales.clear();
        // The highest level at which a sum of `width` products with ±127 fits 32 bits.
        let top = (i32::MAX as usize / (127 * width)).min(i16::MAX as usize) as f32;
        for (row, pairs) in values.chunks_exact(width).zip(self.pairs.chunks_mut(pairs)) {
            let levels = pairs.as_flattened_mut();
            levels[width..].fill(0);
            self.scales.push(quantize_row(row, top, levels));
        }
    }

    pub(super) fn len(&self) -> usize {
        self.scales.len()
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub(super) fn scale(&self, row: usize) -> f32 {
        self.scales[row]
    }

    #[inline(always)]
    pub(super) fn pairs(&self, row: usize) -> &[Pair] {
        let pairs = self.width.div_ceil(2);
        &self.pairs[row * pairs..][..pairs]
    }
}

/// Rounds a row to `-top..=top` and returns the value of one level.
fn quantize_row(row: &[f32], top: f32, levels: &mut [i16]) -> f32 {
    vectorized(
        #[inline(always)]
        || {
            let largest = largest_magnitude(row);
            let per_unit = top / largest;
            for (level, value) in levels.iter_mut().zip(row) {
                *level = nearest(value * per_unit) as i16;
            }
            largest / top
        },
    )
}

/// A pair as the 32-bit lane that vector instructions broadcast.
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
#[inline(always)]
pub(super) fn lane(pair: &Pair) -> i32 {
    // SAFETY: a pair is four initialized bytes, and the read needs no alignment.
    unsafe { pair.as_ptr().cast::<i32>().read_unaligned() }
}
