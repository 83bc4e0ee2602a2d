//! Cuts a matrix product into tiles of a few rows by one panel, for any processor's kernel.

use std::array;

use super::matrix::{PANEL, Strip};
use super::rows::{Entry, Pair};
use super::{Matrix, Rows};

/// The sums of one row against one panel.
pub(super) type Sums = [i32; PANEL];

/// The inner loops of one processor.
pub(super) trait Tiles {
    /// The most rows whose sums stay in registers, up to 6.
    const ROWS: usize;

    /// # Safety
    /// The processor has the kernel's features, and each row has a pair for each strip.
    unsafe fn dense<const R: usize>(strips: &[Strip], rows: [&[Pair]; R]) -> [Sums; R];

    /// # Safety
    /// The processor has the kernel's features, and each entry's index names a strip.
    unsafe fn sparse(strips: &[Strip], entries: &[Entry]) -> Sums;
}

/// Writes `rows × matrixᵀ` to `out`. Each panel is fetched from memory once, for all rows.
///
/// # Safety
/// The processor has `T`'s features, and `rows` are as wide as the matrix's input.
#[inline(always)]
pub(super) unsafe fn multiply<T: Tiles>(matrix: &Matrix, rows: &Rows, out: &mut [f32]) {
    let (count, outputs) = (rows.len(), matrix.outputs());
    for panel in 0..outputs.div_ceil(PANEL) {
        let (strips, scales) = matrix.panel(panel);
        let columns = PANEL.min(outputs - panel * PANEL);
        let mut store = |row: usize, sums: &Sums| {
            let scale = rows.scale(row);
            let values: [f32; PANEL] = array::from_fn(|i| sums[i] as f32 * (scales[i] * scale));
            let out = &mut out[row * outputs + panel * PANEL..][..columns];
            match <&mut [f32; PANEL]>::try_from(&mut *out) {
                Ok(whole) => *whole = values,
                Err(_) => out.copy_from_slice(&values[..columns]),
            }
        };
        if rows.is_sparse() {
            for row in 0..count {
                // SAFETY: entries index a row's pairs, of which there is one for each strip.
                store(row, &unsafe { T::sparse(strips, rows.entries(row)) });
            }
            continue;
        }
        // Tiles of even height, since a last tile of one row would be slow: 13 is 5 + 4 + 4.
        let mut first = 0;
        for tiles_left in (1..=count.div_ceil(T::ROWS)).rev() {
            let height = (count - first).div_ceil(tiles_left);
            // SAFETY: the caller vouches for the features and the width.
            unsafe {
                match height {
                    1 => tile::<T, 1>(strips, rows, first, &mut store),
                    2 => tile::<T, 2>(strips, rows, first, &mut store),
                    3 => tile::<T, 3>(strips, rows, first, &mut store),
                    4 => tile::<T, 4>(strips, rows, first, &mut store),
                    5 => tile::<T, 5>(strips, rows, first, &mut store),
                    _ => tile::<T, 6>(strips, rows, first, &mut store),
                }
            }
            first += height;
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
    store: &mut impl FnMut(usize, &Sums),
) {
    // SAFETY: the caller vouches for the features and the width.
    let sums = unsafe { T::dense::<R>(strips, array::from_fn(|row| rows.pairs(first + row))) };
    for (row, sums) in (first..).zip(&sums) {
        store(row, sums);
    }
}
