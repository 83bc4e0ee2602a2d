//! A weight matrix in 8 bits, laid out in the order that the kernels read it.

use super::float::{largest_magnitude, nearest};
use super::{Kernel, Rows, vectorized};

/// The outputs in one panel.
pub(super) const PANEL: usize = 16;

/// The widest input. Wider ones would leave activations too few bits for an exact 32-bit sum.
pub const MAX_INPUTS: usize = 1 << 14;

/// The weights that join two neighbouring inputs to the outputs of one panel.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Strip(pub [[i8; 2]; PANEL]);

/// An `[outputs, inputs]` matrix with one scale for each output.
pub struct Matrix {
    outputs: usize,
    inputs: usize,
    /// `[panels, pairs of inputs]`, padded with zeros.
    strips: Vec<Strip>,
    /// `[panels]`.
    scales: Vec<[f32; PANEL]>,
}

impl Matrix {
    /// Quantizes a matrix one panel at a time, so that it is never whole in `f32`.
    /// `read(start, values)` fills `values` from offset `start` of the row-major matrix.
    pub fn quantize<E>(
        outputs: usize,
        inputs: usize,
        mut read: impl FnMut(usize, &mut [f32]) -> Result<(), E>,
    ) -> Result<Self, E> {
        assert!(outputs > 0 && (1..=MAX_INPUTS).contains(&inputs));
        let (panels, pairs) = (outputs.div_ceil(PANEL), inputs.div_ceil(2));
        let mut strips = vec![Strip::default(); panels * pairs];
        let mut scales = vec![[0.0; PANEL]; panels];
        let mut values = vec![0.0; PANEL * inputs];
        let mut levels = vec![[0; 2]; pairs];
        for (index, (panel, scales)) in strips.chunks_mut(pairs).zip(&mut scales).enumerate() {
            let first = index * PANEL;
            let values = &mut values[..PANEL.min(outputs - first) * inputs];
            read(first * inputs, values)?;
            for (column, row) in values.chunks(inputs).enumerate() {
                scales[column] = quantize_row(row, levels.as_flattened_mut());
                for (strip, &pair) in panel.iter_mut().zip(&levels) {
                    strip.0[column] = pair;
                }
            }
        }
        Ok(Self {
            outputs,
            inputs,
            strips,
            scales,
        })
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn scale(&mut self, factor: f32) {
        self.scales
            .as_flattened_mut()
            .iter_mut()
            .for_each(|scale| *scale *= factor);
    }

    /// Writes `rows × selfᵀ` to `out`, which is `[rows, outputs]`.
    pub fn apply(&self, rows: &Rows, out: &mut [f32]) {
        Kernel::fastest().multiply(self, rows, out);
    }

    /// One output for the first of `rows`, with the same bits as [`Matrix::apply`] gives it.
    pub fn apply_one(&self, rows: &Rows, output: usize) -> f32 {
        let (weights, scale) = self.row(output);
        let inputs = rows.pairs(0).as_flattened();
        let products = weights
            .zip(inputs)
            .map(|(w, &x)| i32::from(w) * i32::from(x));
        products.fold(0, i32::wrapping_add) as f32 * (scale * rows.scale(0))
    }

    /// Appends the weights of one output, as an embedding is looked up.
    pub fn append_row(&self, output: usize, out: &mut Vec<f32>) {
        let (weights, scale) = self.row(output);
        out.extend(weights.take(self.inputs).map(|w| f32::from(w) * scale));
    }

    fn row(&self, output: usize) -> (impl Iterator<Item = i8>, f32) {
        let (strips, scales) = self.panel(output / PANEL);
        let column = output % PANEL;
        (
            strips.iter().flat_map(move |strip| strip.0[column]),
            scales[column],
        )
    }

    #[inline(always)]
    pub(super) fn panel(&self, index: usize) -> (&[Strip], &[f32; PANEL]) {
        let pairs = self.inputs.div_ceil(2);
        (&self.strips[index * pairs..][..pairs], &self.scales[index])
    }
}

/// Rounds a row to `-127..=127` and returns the value of one level.
fn quantize_row(row: &[f32], levels: &mut [i8]) -> f32 {
    vectorized(
        #[inline(always)]
        || {
            let largest = largest_magnitude(row);
            let per_unit = 127.0 / largest;
            for (level, value) in levels.iter_mut().zip(row) {
                *level = nearest(value * per_unit) as i8;
            }
            largest / 127.0
        },
    )
}
