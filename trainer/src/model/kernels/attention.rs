//! Attention over lines of different lengths, one task a line, with no work for padding.

use std::ops::Range;

use rayon::prelude::*;

use super::softmax::softmax;
use super::vector::{add, add_rows, dot};
use crate::model::batch::{Lines, Pattern};
use crate::model::dropout::Dropout;

/// Queries, keys and values are [rows, heads × head_width].
pub struct Attention<'a> {
    pub q: &'a [f32],
    pub k: &'a [f32],
    pub v: &'a [f32],
    pub heads: usize,
    pub head_width: usize,
    pub pattern: &'a Pattern,
    pub dropout: &'a Dropout,
}

/// Of the queries, the keys, the values and the position bias.
pub struct Gradients {
    pub q: Vec<f32>,
    pub k: Vec<f32>,
    pub v: Vec<f32>,
    /// [buckets, heads]
    pub bias: Vec<f32>,
}

/// For each line, [heads, queries, keys] before dropout.
pub type Probabilities = Vec<Vec<f32>>;

impl Attention<'_> {
    /// `bias` is [buckets, heads], and empty if the pattern has no positions.
    pub fn forward(&self, bias: &[f32]) -> (Vec<f32>, Probabilities) {
        let mut mixed = vec![0.0; self.q.len()];
        let lines = split(&mut mixed, &self.pattern.queries)
            .into_par_iter()
            .enumerate();
        let probabilities = lines
            .map(|(line, mixed)| forward_line(self, line, bias, mixed))
            .collect();
        (mixed, probabilities)
    }

    pub fn backward(
        &self,
        probabilities: &Probabilities,
        gradient: &[f32],
        bias_size: usize,
    ) -> Gradients {
        let [mut q, mut k, mut v] = [self.q, self.k, self.v].map(|x| vec![0.0; x.len()]);
        let Pattern { queries, keys, .. } = self.pattern;
        let parts: Vec<Vec<f32>> = (
            split(&mut q, queries),
            split(&mut k, keys),
            split(&mut v, keys),
        )
            .into_par_iter()
            .enumerate()
            .map(|(line, (q, k, v))| {
                let mut bias = vec![0.0; bias_size];
                backward_line(
                    self,
                    line,
                    &probabilities[line],
                    gradient,
                    [q, k, v, &mut bias],
                );
                bias
            })
            .collect();
        let mut bias = vec![0.0; bias_size];
        parts.iter().for_each(|part| add(&mut bias, part));
        Gradients { q, k, v, bias }
    }

    /// Where one head's part of a row lies.
    #[inline(always)]
    fn at(&self, row: usize, head: usize) -> Range<usize> {
        let start = (row * self.heads + head) * self.head_width;
        start..start + self.head_width
    }
}

/// The rows of each line.
fn split<'a>(mut values: &'a mut [f32], lines: &Lines) -> Vec<&'a mut [f32]> {
    let width = values.len() / lines.ids.len();
    let take = |span: &Range<usize>| {
        values
            .split_off_mut(..span.len() * width)
            .unwrap_or_default()
    };
    lines.spans.iter().map(take).collect()
}

vectorized! {
    fn forward_line(a: &Attention, line: usize, bias: &[f32], mixed: &mut [f32]) -> Vec<f32> {
        let (queries, keys) = (&a.pattern.queries.spans[line], &a.pattern.keys.spans[line]);
        let mut probabilities = vec![0.0; a.heads * queries.len() * keys.len()];
        let mut kept = vec![0.0; keys.len()];
        for (head, rows) in probabilities.chunks_mut(queries.len() * keys.len()).enumerate() {
            for (query, row) in rows.chunks_mut(keys.len()).enumerate() {
                let row = &mut row[..a.pattern.visible(query, keys.len())];
                let q = &a.q[a.at(queries.start + query, head)];
                for (key, score) in row.iter_mut().enumerate() {
                    *score = dot(q, &a.k[a.at(keys.start + key, head)]);
                    if let Some(positions) = &a.pattern.positions {
                        *score += bias[positions.bucket(query, key) * a.heads + head];
                    }
                }
                softmax(row);
                let mask = a.dropout.row(queries.start + query);
                for (key, (kept, probability)) in kept.iter_mut().zip(row.iter()).enumerate() {
                    *kept = probability * mask.factor(key * a.heads + head);
                }
                let terms = (0..row.len()).map(|key| (a.at(keys.start + key, head).start, kept[key]));
                add_rows(&mut mixed[a.at(query, head)], a.v, terms);
            }
        }
        probabilities
    }
}

vectorized! {
    fn backward_line(
        a: &Attention,
        line: usize,
        probabilities: &[f32],
        gradient: &[f32],
        gradients: [&mut [f32]; 4],
    ) {
        let [d_q, d_k, d_v, d_bias] = gradients;
        let (queries, keys) = (&a.pattern.queries.spans[line], &a.pattern.keys.spans[line]);
        let width = keys.len();
        // Both [queries, keys]; places that a query cannot see stay zero.
        let mut kept = vec![0.0; queries.len() * width];
        let mut d_scores = kept.clone();
        for (head, probabilities) in probabilities.chunks(kept.len()).enumerate() {
            for query in 0..queries.len() {
                let span = query * width..query * width + a.pattern.visible(query, width);
                let (row, kept) = (&probabilities[span.clone()], &mut kept[span.clone()]);
                let d_scores = &mut d_scores[span];
                let d_mixed = &gradient[a.at(queries.start + query, head)];
                let mask = a.dropout.row(queries.start + query);
                let mut expected = 0.0;
                for key in 0..row.len() {
                    kept[key] = row[key] * mask.factor(key * a.heads + head);
                    d_scores[key] = kept[key] * dot(d_mixed, &a.v[a.at(keys.start + key, head)]);
                    expected += d_scores[key];
                }
                for key in 0..row.len() {
                    d_scores[key] -= row[key] * expected;
                    if let Some(positions) = &a.pattern.positions {
                        d_bias[positions.bucket(query, key) * a.heads + head] += d_scores[key];
                    }
                }
                let terms = (0..row.len()).map(|key| (a.at(keys.start + key, head).start, d_scores[key]));
                add_rows(&mut d_q[a.at(query, head)], a.k, terms);
            }
            for key in 0..width {
                let starts = queries.clone().map(|row| a.at(row, head).start);
                let of_scores = d_scores[key..].iter().step_by(width).copied();
                add_rows(&mut d_k[a.at(key, head)], a.q, starts.clone().zip(of_scores));
                let of_values = kept[key..].iter().step_by(width).copied();
                add_rows(&mut d_v[a.at(key, head)], gradient, starts.zip(of_values));
            }
        }
    }
}
