//! The layers of T5 and BART, each adding its result to the rows of the residual stream.

use std::ops::Range;

use crate::kernels::{Matrix, ReluMatrix, Rows, float};

/// The rows on their way through a stack, with the buffers that layers share. All are reused.
#[derive(Default)]
pub(super) struct Stream {
    /// `[rows, d_model]`.
    pub residual: Vec<f32>,
    /// The input of the next matrix.
    pub input: Rows,
    first: Vec<f32>,
    second: Vec<f32>,
    scores: Vec<f32>,
    seen: Vec<usize>,
    positive: Vec<u32>,
}

/// The first `len` values of a buffer that never shrinks. They hold whatever was there.
pub(super) fn room(buffer: &mut Vec<f32>, len: usize) -> &mut [f32] {
    if buffer.len() < len {
        buffer.resize(len, 0.0);
    }
    &mut buffer[..len]
}

impl Stream {
    /// Makes the normalized residual the input.
    pub fn normalize(&mut self, norm: &Norm) {
        let normalized = room(&mut self.first, self.residual.len());
        norm.apply(&self.residual, normalized);
        self.input.fill(normalized, norm.weights.len());
    }

    /// As `normalize`, and the result also replaces the residual: BART's norms follow their layers.
    pub fn settle(&mut self, norm: &Norm) {
        self.normalize(norm);
        let len = self.residual.len();
        self.residual.copy_from_slice(&self.first[..len]);
    }

    fn add_product(&mut self, matrix: &Linear) {
        let product = room(&mut self.first, self.residual.len());
        matrix.apply(&self.input, product);
        float::add(&mut self.residual, product);
    }
}

pub(super) struct Linear {
    pub matrix: Matrix,
    /// Empty if there is none.
    pub bias: Vec<f32>,
}

impl Linear {
    pub fn outputs(&self) -> usize {
        self.matrix.outputs()
    }

    pub fn apply(&self, rows: &Rows, out: &mut [f32]) {
        self.matrix.apply(rows, out);
        if !self.bias.is_empty() {
            out.chunks_mut(self.bias.len())
                .for_each(|row| float::add(row, &self.bias));
        }
    }
}

pub(super) struct Norm {
    pub weights: Vec<f32>,
    /// Empty for T5's norm, which also leaves the mean in.
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

impl Norm {
    pub fn apply(&self, rows: &[f32], out: &mut [f32]) {
        match self.bias.is_empty() {
            true => float::rms_norm(rows, &self.weights, self.epsilon, out),
            false => float::layer_norm(rows, &self.weights, &self.bias, self.epsilon, out),
        }
    }
}

pub(super) struct PositionBias {
    /// `[buckets, heads]`.
    pub weights: Vec<f32>,
    /// The bucket for each key, with the query in the middle. Farther keys share the end buckets.
    pub buckets: Vec<usize>,
    pub heads: usize,
}

impl PositionBias {
    /// Writes `[heads, keys]` for the query at `position`.
    fn write(&self, position: usize, scores: &mut [f32]) {
        let (keys, reach) = (scores.len() / self.heads, self.buckets.len() / 2);
        for key in 0..keys {
            let bucket = self.buckets[(key + reach).saturating_sub(position).min(2 * reach)];
            for head in 0..self.heads {
                scores[head * keys + key] = self.weights[bucket * self.heads + head];
            }
        }
    }
}

/// The keys and values of one attention layer, each `[rows, heads × d_kv]`.
#[derive(Default)]
pub(super) struct Cache {
    pub keys: Vec<f32>,
    pub values: Vec<f32>,
}

pub(super) struct Attention {
    pub norm: Norm,
    pub query: Linear,
    pub key: Linear,
    pub value: Linear,
    pub output: Linear,
    pub heads: usize,
}

impl Attention {
    /// Stores the keys and values of `input` as the cache's `rows`.
    pub fn remember(&self, input: &Rows, cache: &mut Cache, rows: Range<usize>) {
        let (start, end) = (
            rows.start * self.key.outputs(),
            rows.end * self.key.outputs(),
        );
        self.key
            .apply(input, &mut room(&mut cache.keys, end)[start..]);
        self.value
            .apply(input, &mut room(&mut cache.values, end)[start..]);
    }

    /// Attends from the stream's input. `sight(row, seen)` lists the cache's rows that a row sees,
    /// in the order of their positions, and returns the row's own position.
    pub fn apply(
        &self,
        stream: &mut Stream,
        cache: &Cache,
        bias: Option<&PositionBias>,
        sight: impl Fn(usize, &mut Vec<usize>) -> usize,
    ) {
        let inner = self.query.outputs();
        let len = stream.residual.len() / self.output.outputs() * inner;
        let (queries, mixed) = (room(&mut stream.first, len), room(&mut stream.second, len));
        self.query.apply(&stream.input, queries);
        for (row, (query, out)) in queries
            .chunks(inner)
            .zip(mixed.chunks_mut(inner))
            .enumerate()
        {
            stream.seen.clear();
            let position = sight(row, &mut stream.seen);
            let scores = room(&mut stream.scores, self.heads * stream.seen.len());
            match bias {
                Some(bias) => bias.write(position, scores),
                None => scores.fill(0.0),
            }
            let memory = (&cache.keys[..], &cache.values[..]);
            float::attend(query, memory, &stream.seen, inner / self.heads, scores, out);
        }
        stream.input.fill(mixed, inner);
        stream.add_product(&self.output);
    }
}

pub(super) struct FeedForward {
    pub norm: Norm,
    pub up: Linear,
    pub finish: Finish,
}

/// The activation, and the way back down to the residual stream.
pub(super) enum Finish {
    Relu(ReluMatrix),
    Gelu(Linear),
    GatedGelu { gate: Linear, down: Linear },
}

impl FeedForward {
    /// Reads the stream's input.
    pub fn apply(&self, stream: &mut Stream) {
        let width = self.up.outputs();
        let len = stream.residual.len() / self.norm.weights.len() * width;
        let hidden = room(&mut stream.second, len);
        self.up.apply(&stream.input, hidden);
        match &self.finish {
            Finish::Relu(down) => {
                let product = room(&mut stream.first, stream.residual.len());
                down.apply(hidden, &mut stream.positive, product);
                float::add(&mut stream.residual, product);
            }
            Finish::Gelu(down) => {
                float::gelu(hidden);
                stream.input.fill(hidden, width);
                stream.add_product(down);
            }
            Finish::GatedGelu { gate, down } => {
                let gates = room(&mut stream.first, len);
                gate.apply(&stream.input, gates);
                float::gate_by_gelu(hidden, gates);
                stream.input.fill(hidden, width);
                stream.add_product(down);
            }
        }
    }
}
