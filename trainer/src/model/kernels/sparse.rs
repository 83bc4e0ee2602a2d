//! Products with a matrix that is mostly zeros, as the output of a trained T5's ReLU is.

use rayon::prelude::*;

use super::vector::{TASK_ROWS, add_rows, dot};
use crate::model::dropout::{Dropout, RowMask};

#[derive(Clone, Copy, Default)]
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
        let sums = sum.par_chunks_mut(dense.len() / self.columns);
        sums.zip(&self.rows)
            .with_max_len(TASK_ROWS)
            .for_each(|(sum, entries)| add_entries(sum, entries, dense));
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
    fn add_entries(sum: &mut [f32], entries: &[Entry], dense: &[f32]) {
        let width = sum.len();
        // A few rows at a time, so that each is read from end to end while the prefetcher follows it.
        for entries in entries.chunks(8) {
            add_rows(sum, dense, entries.iter().map(|e| (e.column as usize * width, e.value)));
        }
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
