//! A ReLU and the matrix after it, as one step that reads only the weights of positive inputs.
//!
//! In a trained T5 a few inputs in a hundred are positive, so this saves nearly a third of all
//! arithmetic and memory traffic.

use super::float::add_rows;
use super::matrix::PANEL;
use super::{Matrix, vectorized};

/// The inputs added in one sweep over the outputs.
const GROUP: usize = 4;
/// After this many rows, the weights that are often needed are in the cache.
const COLD_ROWS: usize = 16;

/// A matrix stored input by input, with one scale for each output.
pub struct ReluMatrix {
    /// `[inputs, outputs]`.
    weights: Vec<i8>,
    scales: Vec<f32>,
}

impl ReluMatrix {
    pub fn new(matrix: &Matrix) -> Self {
        let outputs = matrix.outputs();
        let mut weights = vec![0; matrix.inputs() * outputs];
        let mut scales = Vec::with_capacity(outputs);
        for first in (0..outputs).step_by(PANEL) {
            let (strips, panel_scales) = matrix.panel(first / PANEL);
            scales.extend(panel_scales.iter().take(outputs - first));
            for (input, row) in weights.chunks_mut(outputs).enumerate() {
                for (weight, pair) in row[first..].iter_mut().zip(&strips[input / 2].0) {
                    *weight = pair[input % 2];
                }
            }
        }
        Self { weights, scales }
    }

    /// Writes `relu(rows) × selfᵀ` to `out`, which is `[rows, outputs]`. `positive` is a buffer.
    pub fn apply(&self, rows: &[f32], positive: &mut Vec<u32>, out: &mut [f32]) {
        let outputs = self.scales.len();
        let inputs = self.weights.len() / outputs;
        positive.resize(inputs, 0);
        vectorized(
            #[inline(always)]
            || {
                let rows = rows.chunks(inputs).zip(out.chunks_mut(outputs));
                for (done, (row, out)) in rows.enumerate() {
                    let ahead = if done < COLD_ROWS { GROUP } else { 0 };
                    let count = list_positive(row, positive);
                    let term = |input: u32| {
                        (
                            &self.weights[input as usize * outputs..][..outputs],
                            row[input as usize],
                        )
                    };
                    out.fill(0.0);
                    let (groups, rest) = positive[..count].as_chunks::<GROUP>();
                    for (index, &[a, b, c, d]) in groups.iter().enumerate() {
                        for &later in positive[..count]
                            .iter()
                            .skip((index + 2) * GROUP)
                            .take(ahead)
                        {
                            prefetch(term(later).0);
                        }
                        let terms = [term(a), term(b), term(c), term(d)];
                        add_rows(out, (0..GROUP).map(|place| terms[place]));
                    }
                    add_rows(out, rest.iter().map(|&input| term(input)));
                    out.iter_mut()
                        .zip(&self.scales)
                        .for_each(|(out, scale)| *out *= scale);
                }
            },
        );
    }
}

#[inline(always)]
fn list_positive(row: &[f32], places: &mut [u32]) -> usize {
    let (chunks, rest) = row.as_chunks::<32>();
    let mut count = 0;
    let mut list = |first: u32, mut bits: u32| {
        while bits != 0 {
            places[count] = first + bits.trailing_zeros();
            count += 1;
            bits &= bits - 1;
        }
    };
    for (first, chunk) in (0..).step_by(32).zip(chunks) {
        list(first, positive_bits(chunk));
    }
    list(32 * chunks.len() as u32, positive_bits(rest));
    count
}

#[inline(always)]
fn positive_bits(values: &[f32]) -> u32 {
    let mut bits = 0;
    for (place, &value) in values.iter().enumerate() {
        bits |= u32::from(value > 0.0) << place;
    }
    bits
}

/// Which weights are needed follows no pattern that the processor could foresee.
#[inline(always)]
fn prefetch(_weights: &[i8]) {
    #[cfg(target_arch = "x86_64")]
    for line in _weights.chunks(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line.as_ptr()) };
    }
}
