//! Products with a matrix that is mostly zeros, as the output of a trained T5's ReLU is.

use rayon::prelude::*;

use super::vector::{TASK_ROWS, add, dot};
use crate::model::dropout::{Dropout, RowMask};

/// Columns of the dense matrix that a task copies: so few that they stay in the second-level cache.
const SLAB: usize = 32;

/// One row of a slab, on whole cache lines.
#[repr(align(64))]
struct Piece([f32; SLAB]);

impl Piece {
    #[inline(always)]
    fn padded(values: &[f32]) -> Self {
        match values.try_into() {
            Ok(whole) => Self(whole),
            Err(_) => Self(std::array::from_fn(|i| {
                values.get(i).copied().unwrap_or(0.0)
            })),
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    column: u32,
    value: f32,
}

/// The entries that are not zero, row by row.
pub struct Sparse {
    rows: Vec<Vec<Entry>>,
    columns: usize,
}

impl Sparse {
    /// `dropout(relu(x))`, unless more than the share `most` of `x` is positive.
    pub fn relu(x: &[f32], dropout: &Dropout, most: f32) -> Option<Self> {
        let columns = x.len() / dropout.rows();
        let positive: u32 = x.par_chunks(TASK_ROWS * columns).map(count_positive).sum();
        (positive as f32 <= most * x.len() as f32).then(|| {
            let rows = x.par_chunks(columns).with_min_len(TASK_ROWS).enumerate();
            let rows = rows
                .map(|(row, x)| positive_entries(x, dropout.row(row)))
                .collect();
            Self { rows, columns }
        })
    }

    pub fn transposed(&self) -> Self {
        let mut counts = vec![0; self.columns];
        self.rows
            .iter()
            .flatten()
            .for_each(|entry| counts[entry.column as usize] += 1);
        let mut rows: Vec<Vec<Entry>> = counts.into_iter().map(Vec::with_capacity).collect();
        for (column, entries) in (0..).zip(&self.rows) {
            for entry in entries {
                rows[entry.column as usize].push(Entry { column, ..*entry });
            }
        }
        Self {
            rows,
            columns: self.rows.len(),
        }
    }

    /// `self × dense`.
    pub fn product(&self, dense: &[f32]) -> Vec<f32> {
        let mut sum = vec![0.0; self.rows.len() * (dense.len() / self.columns)];
        self.add_product(&mut sum, dense);
        sum
    }

    /// `sum += self × dense`.
    pub fn add_product(&self, sum: &mut [f32], dense: &[f32]) {
        let width = dense.len() / self.columns;
        let slabs = (0..width.div_ceil(SLAB)).map(|_| Vec::with_capacity(self.rows.len()));
        let mut slabs: Vec<Vec<&mut [f32]>> = slabs.collect();
        for row in sum.chunks_mut(width) {
            slabs
                .iter_mut()
                .zip(row.chunks_mut(SLAB))
                .for_each(|(slab, piece)| slab.push(piece));
        }
        let slabs = slabs.into_par_iter().enumerate().with_max_len(1);
        slabs.for_each(|(slab, sums)| add_slab(sums, &self.rows, &dense[slab * SLAB..], width));
    }

    /// `scale × a × bᵀ`, at those places alone where `self` has an entry.
    pub fn masked_product(&self, a: &[f32], b: &[f32], scale: f32) -> Self {
        let rows = a
            .par_chunks(b.len() / self.columns)
            .zip(&self.rows)
            .with_max_len(TASK_ROWS);
        let rows = rows
            .map(|(a, entries)| dots(entries, a, b, scale))
            .collect();
        Self {
            rows,
            columns: self.columns,
        }
    }
}

vectorized! {
    fn count_positive(x: &[f32]) -> u32 {
        x.iter().map(|&x| u32::from(x > 0.0)).sum()
    }
}

vectorized! {
    fn positive_entries(x: &[f32], mask: RowMask) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(x.len() / 8);
        for (block, values) in x.chunks(32).enumerate() {
            let mut positive = 0u32;
            for (bit, &value) in values.iter().enumerate() {
                positive |= u32::from(value > 0.0) << bit;
            }
            while positive != 0 {
                let column = block * 32 + positive.trailing_zeros() as usize;
                positive &= positive - 1;
                let factor = mask.factor(column);
                if factor != 0.0 {
                    entries.push(Entry { column: column as u32, value: x[column] * factor });
                }
            }
        }
        entries
    }
}

vectorized! {
    /// `sums` are pieces of rows that lie `width` apart, as do those of `dense`.
    fn add_slab(sums: Vec<&mut [f32]>, rows: &[Vec<Entry>], dense: &[f32], width: usize) {
        let size = sums[0].len();
        let mut slab = Vec::with_capacity(dense.len().div_ceil(width));
        for row in dense.chunks(width) {
            prefetch_piece(row, 16 * width);
            slab.push(Piece::padded(&row[..size]));
        }
        for (sum, entries) in sums.into_iter().zip(rows) {
            prefetch_piece(sum, 8 * width);
            let mut held = [0.0; SLAB];
            for entry in entries {
                let piece = &slab[entry.column as usize].0;
                for lane in 0..SLAB {
                    held[lane] += entry.value * piece[lane];
                }
            }
            add(sum, &held);
        }
    }
}

/// Asks for the piece that lies `ahead` values on. The processor cannot foresee such long strides.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch_piece(piece: &[f32], ahead: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in [0, SLAB / 2, SLAB - 1] {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch may name any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(piece.as_ptr().wrapping_add(ahead + offset).cast()) };
    }
}

vectorized! {
    fn dots(entries: &[Entry], a: &[f32], b: &[f32], scale: f32) -> Vec<Entry> {
        let mut entries = entries.to_vec();
        for entry in &mut entries {
            entry.value = scale * dot(a, &b[entry.column as usize * a.len()..][..a.len()]);
        }
        entries
    }
}
