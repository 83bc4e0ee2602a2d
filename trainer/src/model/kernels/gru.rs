//! The gates of a GRU, and their backward pass.

use restyle_core::kernels::float::{sigmoid, tanh};

/// What the backward pass needs of each unit.
pub struct Saved {
    reset: Vec<f32>,
    update: Vec<f32>,
    new: Vec<f32>,
    /// The state's own term for the new state, before the reset gate.
    own: Vec<f32>,
    state: Vec<f32>,
}

vectorized! {
    /// `both` is the input's projection, [rows, 3 × size], and then the state's. Returns the next state.
    pub fn forward(both: &[f32], state: &[f32], size: usize) -> (Vec<f32>, Saved) {
        let (input, own) = both.split_at(both.len() / 2);
        let third = |values: &[f32], index: usize| {
            let mut third = Vec::with_capacity(state.len());
            for row in values.chunks(3 * size) {
                third.extend_from_slice(&row[index * size..][..size]);
            }
            third
        };
        let [mut reset, mut update, mut new] = [0, 1, 2].map(|index| third(input, index));
        for (index, gates) in [&mut reset, &mut update].into_iter().enumerate() {
            for (gate, own) in gates.iter_mut().zip(third(own, index)) {
                *gate = sigmoid(*gate + own);
            }
        }
        let (own, mut next) = (third(own, 2), state.to_vec());
        for ((new, reset), own) in new.iter_mut().zip(&reset).zip(&own) {
            *new = tanh(*new + reset * own);
        }
        for ((next, new), update) in next.iter_mut().zip(&new).zip(&update) {
            *next = new + update * (*next - new);
        }
        (next, Saved { reset, update, new, own, state: state.to_vec() })
    }
}

/// The gradients of both projections, and of the state.
pub fn backward(saved: &Saved, gradient: &[f32], size: usize) -> (Vec<f32>, Vec<f32>) {
    let mut d_both = vec![0.0; 6 * gradient.len()];
    let (d_input, d_own) = d_both.split_at_mut(3 * gradient.len());
    let rows = d_input.chunks_mut(3 * size).zip(d_own.chunks_mut(3 * size));
    for (first, (d_input, d_own)) in (0..).step_by(size).zip(rows) {
        for (unit, at) in (first..first + size).enumerate() {
            let (reset, update, new) = (saved.reset[at], saved.update[at], saved.new[at]);
            let d_new = gradient[at] * (1.0 - update) * (1.0 - new * new);
            d_input[unit] = d_new * saved.own[at] * reset * (1.0 - reset);
            d_input[size + unit] = gradient[at] * (saved.state[at] - new) * update * (1.0 - update);
            d_input[2 * size + unit] = d_new;
            d_own[2 * size + unit] = d_new * reset;
        }
        d_own[..2 * size].copy_from_slice(&d_input[..2 * size]);
    }
    let d_state = gradient
        .iter()
        .zip(&saved.update)
        .map(|(gradient, update)| gradient * update);
    (d_both, d_state.collect())
}
