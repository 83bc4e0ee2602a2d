//! Activations in 16 bits with one scale a row: the left side of a matrix product.
//!
//! T5's activations have outliers a hundred times their usual size, which 8 bits would not hold.

use super::float::{largest_magnitude, nearest};
use super::vectorized;

/// Two neighbouring inputs.
pub(super) type Pair = [i16; 2];

/// A pair that is not zero, and its place in its row.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub index: u32,
    pub pair: Pair,
}

/// Quantized rows. Refilling them reuses their memory.
#[derive(Default)]
pub struct Rows {
    width: usize,
    /// `[rows, pairs]`, padded with a zero if the width is odd.
    pairs: Vec<Pair>,
    scales: Vec<f32>,
    entries: Vec<Entry>,
    /// Where each row's entries start, and the last row's end. Empty unless the rows are sparse.
    bounds: Vec<usize>,
}

impl Rows {
    /// Takes `values`, which are `[rows, width]`.
    pub fn fill(&mut self, values: &[f32], width: usize) {
        let (count, pairs) = (values.len() / width, width.div_ceil(2));
        self.width = width;
        self.pairs.resize(count * pairs, [0; 2]);
        self.scales.clear();
        self.bounds.clear();
        // The highest level at which a sum of `width` products with ±127 fits 32 bits.
        let top = (i32::MAX as usize / (127 * width)).min(i16::MAX as usize) as f32;
        for (row, pairs) in values.chunks_exact(width).zip(self.pairs.chunks_mut(pairs)) {
            let levels = pairs.as_flattened_mut();
            levels[width..].fill(0);
            self.scales.push(quantize_row(row, top, levels));
        }
    }

    /// As [`Rows::fill`], for values that may be mostly zero, as they are after a ReLU.
    /// If they are, products skip the zeros, and their results stay the same.
    pub fn fill_sparse(&mut self, values: &[f32], width: usize) {
        self.fill(values, width);
        if self.entries.len() < self.pairs.len() {
            self.entries.resize(self.pairs.len(), Entry::default());
        }
        let mut count = 0;
        self.bounds.push(0);
        for row in self.pairs.chunks(width.div_ceil(2)) {
            for (index, &pair) in (0..).zip(row) {
                // A branch here would be mispredicted, so write always and advance sometimes.
                self.entries[count] = Entry { index, pair };
                count += usize::from(pair != [0; 2]);
            }
            self.bounds.push(count);
        }
        // An entry costs about twice as much as a pair in a dense tile.
        if count * 2 > self.pairs.len() {
            self.bounds.clear();
        }
    }

    pub(super) fn len(&self) -> usize {
        self.scales.len()
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn is_sparse(&self) -> bool {
        !self.bounds.is_empty()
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

    #[inline(always)]
    pub(super) fn entries(&self, row: usize) -> &[Entry] {
        &self.entries[self.bounds[row]..self.bounds[row + 1]]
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
