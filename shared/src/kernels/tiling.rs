//! Cuts a matrix product into tiles of a few rows by one or two panels, for any processor's kernel.

use std::array;

use super::matrix::{PANEL, Strip};
use super::rows::Pair;
use super::{Matrix, Rows};

/// The sums of one row against one panel.
pub(super) type Sums = [i32; PANEL];

/// Weights to request from memory during a tile, `step` bytes further with each strip.
/// Weights are too large for the caches, so the tiles of one step share the fetching of the next.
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

/// The inner loops of one processor, over `P` panels at a time.
pub(super) trait Tiles<const P: usize> {
    /// The most rows whose sums stay in registers, up to 6, or else 8.
    const ROWS: usize;

    /// # Safety
    /// The processor has the kernel's features, and each row has a pair for each strip of a panel.
    unsafe fn dense<const R: usize>(
        panels: [&[Strip]; P],
        rows: [&[Pair]; R],
        ahead: Ahead,
    ) -> [[Sums; P]; R];
}

/// The product in the making, at the panels from `first_panel` on.
struct Step<'a, const P: usize> {
    matrix: &'a Matrix,
    rows: &'a Rows,
    out: &'a mut [f32],
    first_panel: usize,
}

impl<const P: usize> Step<'_, P> {
    /// Computes `R` rows from `first` on.
    ///
    /// # Safety
    /// As for [`multiply`].
    #[inline(always)]
    unsafe fn tile<T: Tiles<P>, const R: usize>(&mut self, first: usize, ahead: Ahead) {
        let (matrix, rows) = (self.matrix, self.rows);
        // Past the last panel, that one is computed and stored again.
        let last = (matrix.outputs() - 1) / PANEL;
        let panels: [usize; P] = array::from_fn(|index| last.min(self.first_panel + index));
        // Plain loops, since `map` is not inlined into a function with processor features.
        let (mut strips, mut pairs) = ([&[][..]; P], [&[][..]; R]);
        for (strips, panel) in strips.iter_mut().zip(panels) {
            *strips = matrix.panel(panel).0;
        }
        for (pairs, row) in pairs.iter_mut().zip(first..) {
            *pairs = rows.pairs(row);
        }
        // SAFETY: the caller vouches for the features and the width.
        let sums = unsafe { T::dense::<R>(strips, pairs, ahead) };
        for (row, sums) in (first..).zip(&sums) {
            let out = &mut self.out[row * matrix.outputs()..][..matrix.outputs()];
            for (panel, sums) in panels.into_iter().zip(sums) {
                let scales = matrix.panel(panel).1;
                store(&mut out[panel * PANEL..], scales, rows.scale(row), sums);
            }
        }
    }
}

/// Fills the start of `out`, which is shorter than a panel only at the last one.
#[inline(always)]
fn store(out: &mut [f32], scales: &[f32; PANEL], scale: f32, sums: &Sums) {
    let mut values = *scales;
    for (value, &sum) in values.iter_mut().zip(sums) {
        *value = sum as f32 * (*value * scale);
    }
    match out.first_chunk_mut() {
        Some(whole) => *whole = values,
        None => out
            .iter_mut()
            .zip(values)
            .for_each(|(out, value)| *out = value),
    }
}

/// Writes `rows × matrixᵀ` to `out`. Each panel is fetched from memory once, for all rows.
///
/// # Safety
/// The processor has `T`'s features, and `rows` are as wide as the matrix's input.
#[inline(always)]
pub(super) unsafe fn multiply<const P: usize, T: Tiles<P>>(
    matrix: &Matrix,
    rows: &Rows,
    out: &mut [f32],
) {
    let count = rows.len();
    if count == 0 {
        return;
    }
    // Tiles are of even height, since a last tile of one row would be slow: 13 is 5 + 4 + 4.
    let tiles = count.div_ceil(T::ROWS);
    let (low, taller) = (count / tiles, count % tiles);
    for first_panel in (0..matrix.outputs().div_ceil(PANEL)).step_by(P) {
        let strips = matrix.panel(first_panel).0;
        let mut ahead = Ahead {
            start: strips.as_ptr().wrapping_add(P * strips.len()).cast(),
            step: (P * size_of::<Strip>()).div_ceil(tiles),
        };
        let mut step = Step {
            matrix,
            rows,
            out,
            first_panel,
        };
        let mut first = 0;
        for tile in 0..tiles {
            let height = low + usize::from(tile < taller);
            // SAFETY: the caller vouches for the features and the width.
            unsafe {
                match height {
                    1 => step.tile::<T, 1>(first, ahead),
                    2 => step.tile::<T, 2>(first, ahead),
                    3 => step.tile::<T, 3>(first, ahead),
                    4 => step.tile::<T, 4>(first, ahead),
                    5 => step.tile::<T, 5>(first, ahead),
                    7 if const { T::ROWS > 6 } => step.tile::<T, 7>(first, ahead),
                    8 if const { T::ROWS > 6 } => step.tile::<T, 8>(first, ahead),
                    _ => step.tile::<T, 6>(first, ahead),
                }
            }
            first += height;
            ahead.start = ahead.start.wrapping_add(ahead.step * strips.len());
        }
    }
}
