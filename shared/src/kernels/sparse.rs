//! A ReLU and the matrix after it, as one step that reads only the weights of positive inputs.
//!
//! In a trained T5 a few inputs in a hundred are positive, so this saves nearly a third of all
//! arithmetic and memory traffic.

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
                    for group in groups {
                        add_terms(out, group.map(term));
                    }
                    for &input in rest {
                        add_terms(out, [term(input)]);
                    }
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
    for (place, &value) in (0..).zip(row) {
        // A branch here would be mispredicted, so write always and advance sometimes.
        places[count] = place;
        count += usize::from(value > 0.0);
    }
    count
}

/// Adds each input's weights, times its value.
#[inline(always)]
fn add_terms<const N: usize>(sums: &mut [f32], terms: [(&[i8], f32); N]) {
    let terms = terms.map(|(weights, value)| (&weights[..sums.len()], value));
    for (output, sum) in sums.iter_mut().enumerate() {
        for (weights, value) in terms {
            *sum += f32::from(weights[output]) * value;
        }
    }
}
