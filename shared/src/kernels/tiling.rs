//! Cuts a matrix product into tiles of a few rows by one panel, for any processor's kernel.

use std::array;

use super::matrix::{PANEL, Strip};
use super::rows::Pair;
use super::{Matrix, Rows};

/// The sums of one row against one panel.
pub(super) type Sums = [i32; PANEL];

/// Weights to request from memory during a tile, `step` bytes further with each strip.
/// Weights are too large for the caches, so the tiles of one panel share the fetching of the next.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(target_arch = "x86_64"),
    allow(dead_code, reason = "only the x86-64 kernels prefetch")
)]
pub(super) struct Ahead {
    /// It may lie outside the matrix, and must never be read.
    pub start: *const i8,
    pub step: usize,
}

/// The inner loops of one processor.
pub(super) trait Tiles {
    /// The most rows whose sums stay in registers, up to 6, or else 10.
    const ROWS: usize;

    /// # Safety
    /// The processor has the kernel's features, and each row has a pair for each strip.
    unsafe fn dense<const R: usize>(
        strips: &[Strip],
        rows: [&[Pair]; R],
        ahead: Ahead,
    ) -> [Sums; R];
}

/// Where the results of one panel go.
struct Target<'a> {
    /// Starts at the panel's first output in the first row.
    out: &'a mut [f32],
    outputs: usize,
    /// Fewer than a whole panel only in the last one.
    columns: usize,
    scales: &'a [f32; PANEL],
}

impl Target<'_> {
    #[inline(always)]
    fn store(&mut self, row: usize, scale: f32, sums: &Sums) {
        let mut values = *self.scales;
        for (value, &sum) in values.iter_mut().zip(sums) {
            *value = sum as f32 * (*value * scale);
        }
        let out = &mut self.out[row * self.outputs..][..self.columns];
        match out.first_chunk_mut() {
            Some(whole) => *whole = values,
            None => out
                .iter_mut()
                .zip(values)
                .for_each(|(out, value)| *out = value),
        }
    }
}

/// Writes `rows × matrixᵀ` to `out`. Each panel is fetched from memory once, for all rows.
///
/// # Safety
/// The processor has `T`'s features, and `rows` are as wide as the matrix's input.
#[inline(always)]
pub(super) unsafe fn multiply<T: Tiles>(matrix: &Matrix, rows: &Rows, out: &mut [f32]) {
    let (count, outputs) = (rows.len(), matrix.outputs());
    if count == 0 {
        return;
    }
    // Tiles are of even height, since a last tile of one row would be slow: 13 is 5 + 4 + 4.
    let tiles = count.div_ceil(T::ROWS);
    let (low, taller, step) = (
        count / tiles,
        count % tiles,
        size_of::<Strip>().div_ceil(tiles),
    );
    for panel in 0..outputs.div_ceil(PANEL) {
        let (strips, scales) = matrix.panel(panel);
        let mut target = Target {
            out: &mut out[panel * PANEL..],
            outputs,
            columns: PANEL.min(outputs - panel * PANEL),
            scales,
        };
        let mut first = 0;
        let mut ahead = Ahead {
            start: strips.as_ptr_range().end.cast(),
            step,
        };
        for tile_index in 0..tiles {
            let height = low + usize::from(tile_index < taller);
            // SAFETY: the caller vouches for the features and the width.
            unsafe {
                match height {
                    1 => tile::<T, 1>(strips, rows, first, ahead, &mut target),
                    2 => tile::<T, 2>(strips, rows, first, ahead, &mut target),
                    3 => tile::<T, 3>(strips, rows, first, ahead, &mut target),
                    4 => tile::<T, 4>(strips, rows, first, ahead, &mut target),
                    5 => tile::<T, 5>(strips, rows, first, ahead, &mut target),
                    7 if const { T::ROWS > 6 } => {
                        tile::<T, 7>(strips, rows, first, ahead, &mut target)
                    }
                    8 if const { T::ROWS > 6 } => {
                        tile::<T, 8>(strips, rows, first, ahead, &mut target)
                    }
                    9 if const { T::ROWS > 6 } => {
                        tile::<T, 9>(strips, rows, first, ahead, &mut target)
                    }
                    10 if const { T::ROWS > 6 } => {
                        tile::<T, 10>(strips, rows, first, ahead, &mut target)
                    }
                    _ => tile::<T, 6>(strips, rows, first, ahead, &mut target),
                }
            }
            first += height;
            ahead.start = ahead.start.wrapping_add(step * strips.len());
        }
    }
}

/// # Safety
/// As for [`multiply`].
#[inline(always)]
unsafe fn tile<T: Tiles, const R: usize>(
    strips: &[Strip],
    rows: &Rows,
    first: usize,
    ahead: Ahead,
    target: &mut Target,
) {
    // SAFETY: the caller vouches for the features and the width.
    let sums =
        unsafe { T::dense::<R>(strips, array::from_fn(|row| rows.pairs(first + row)), ahead) };
    for (row, sums) in (first..).zip(&sums) {
        target.store(row, rows.scale(row), sums);
    }
}
