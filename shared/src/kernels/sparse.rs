//! A ReLU and the matrix after it, as one step that reads only the weights of positive inputs.
//!
//! In a trained T5 a few inputs in a hundred are positive, so this saves nearly a third of all
//! arithmetic and memory traffic.

use super::float::add_rows;
use super::matrix::PANEL;
use super::{Matrix, vectorized};

/// The inputs added in one sweep over the outputs.
const GROUP: usize = 4;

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
                for (row, out) in rows.chunks(inputs).zip(out.chunks_mut(outputs)) {
                    let count = list_positive(row, positive);
                    let term = |input: u32| {
                        (
                            &self.weights[input as usize * outputs..][..outputs],
                            row[input as usize],
                        )
                    };
                    out.fill(0.0);
                    let (groups, rest) = positive[..count].as_chunks::<GROUP>();
                    for (index, group) in groups.iter().enumerate() {
                        for &later in positive[..count]
                            .iter()
                            .skip((index + 2) * GROUP)
                            .take(GROUP)
                        {
                            prefetch(term(later).0);
                        }
                        let terms = group.map(term);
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
    let mut count = 0;
    for (first, chunk) in (0..).step_by(32).zip(row.chunks(32)) {
        let mut bits = 0_u32;
        for (place, &value) in chunk.iter().enumerate() {
            bits |= u32::from(value > 0.0) << place;
        }
        while bits != 0 {
            places[count] = first + bits.trailing_zeros();
            count += 1;
            bits &= bits - 1;
        }
    }
    count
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
