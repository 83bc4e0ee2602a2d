//! The matching and generation modules of Qian et al., for inference. `docs/dmg.md` has the equations.
//!
//! A source is a style's token and then a masked sentence.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::layers::{Cache, Linear, room};
use super::layout::{check_limits, vocabulary_limits};
use super::loader::Loader;
use super::network::{Network, Spare, State, add_spans, embed};
use super::tree::{Node, Tree};
use super::{Architecture, Generator, Reading, START, Slot, WeightSource};
use crate::Error;
use crate::kernels::float::{self, sigmoid, tanh};
use crate::kernels::{Matrix, Rows};

const MAX_WIDTH: usize = 2048;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GruConfig {
    pub vocab_size: usize,
    /// Of the embedding, the decoder, and both directions of the encoder together.
    pub width: usize,
    /// The token that stands for a marker.
    pub mask: u32,
    /// Each style's token, with the marker tokens that masks are matched against. Without any, masks stay.
    pub candidates: Vec<(u32, Vec<u32>)>,
}

impl GruConfig {
    /// For one style.
    pub const MAX_CANDIDATES: usize = 8192;

    pub(super) fn slots(&self) -> Result<Vec<Slot>, Error> {
        let width = self.width;
        let candidates = self.candidates.iter().map(|(_, tokens)| tokens.len());
        check_limits(&[
            ("width", width, 2..=MAX_WIDTH),
            ("width left over by two directions", width % 2, 0..=0),
            ("vocab_size", self.vocab_size, vocabulary_limits(width)),
            (
                "number of candidates",
                candidates.max().unwrap_or(0),
                0..=Self::MAX_CANDIDATES,
            ),
        ])?;
        let mut slots = vec![Slot::weight("shared", &[self.vocab_size, width])];
        for (cell, state) in [
            ("forward", width / 2),
            ("backward", width / 2),
            ("decoder", width),
        ] {
            slots.extend(Slot::biased(&format!("{cell}.input"), &[3 * state, width]));
            slots.extend(Slot::biased(&format!("{cell}.state"), &[3 * state, state]));
        }
        for (name, inputs) in [
            ("match", width),
            ("query", width),
            ("mix", 2 * width),
            ("output", width),
        ] {
            slots.extend(Slot::biased(name, &[width, inputs]));
        }
        Ok(slots)
    }
}

fn apply(linear: &Linear, values: &[f32]) -> Vec<f32> {
    let (mut rows, inputs) = (Rows::default(), linear.matrix.inputs());
    rows.fill(values, inputs);
    let mut out = vec![0.0; values.len() / inputs * linear.outputs()];
    linear.apply(&rows, &mut out);
    out
}

/// One query's attention over the rows `seen`.
fn attend(query: &[f32], memory: (&[f32], &[f32]), seen: Range<usize>) -> Vec<f32> {
    let (seen, mut out): (Vec<usize>, _) = (seen.collect(), vec![0.0; query.len()]);
    float::attend(
        query,
        memory,
        &seen,
        query.len(),
        &mut vec![0.0; seen.len()],
        &mut out,
    );
    out
}

/// Both projections give the reset gate, the update gate and the new state, as PyTorch orders them.
struct Cell {
    input: Linear,
    state: Linear,
}

impl Cell {
    fn load(loader: &Loader, name: &str) -> Result<Self, Error> {
        Ok(Self {
            input: loader.linear(&format!("{name}.input"))?,
            state: loader.linear(&format!("{name}.state"))?,
        })
    }

    /// `input` has been through its projection.
    fn step(&self, input: &[f32], state: &mut [f32]) {
        let (own, size) = (apply(&self.state, state), state.len());
        for (unit, state) in state.iter_mut().enumerate() {
            let [reset, update] = [unit, size + unit].map(|gate| sigmoid(input[gate] + own[gate]));
            let new = tanh(input[2 * size + unit] + reset * own[2 * size + unit]);
            *state = new + update * (*state - new);
        }
    }
}

pub(super) struct Gru {
    config: GruConfig,
    embedding: Matrix,
    directions: [Cell; 2],
    matching: Linear,
    decoder: Cell,
    query: Linear,
    mix: Linear,
    output: Linear,
    spare: Spare,
}

impl Gru {
    pub fn load(config: &GruConfig, source: &dyn WeightSource) -> Result<Self, Error> {
        let loader = &Loader::new(&Architecture::Gru(config.clone()), source)?;
        Ok(Self {
            config: config.clone(),
            embedding: loader.matrix("shared")?,
            directions: [
                Cell::load(loader, "forward")?,
                Cell::load(loader, "backward")?,
            ],
            matching: loader.query("match", config.width)?,
            decoder: Cell::load(loader, "decoder")?,
            query: loader.query("query", config.width)?,
            mix: loader.linear("mix")?,
            output: loader.linear("output")?,
            spare: Spare::default(),
        })
    }

    fn embed(&self, tokens: &[u32]) -> Vec<f32> {
        let (mut rows, scale) = (Vec::new(), (self.config.width as f32).sqrt());
        tokens
            .iter()
            .for_each(|&token| embed(&self.embedding, token, &mut rows));
        rows.iter_mut().for_each(|value| *value *= scale);
        rows
    }

    /// Equations 5 and 8: each row's states in both directions.
    fn bilm(&self, rows: &[f32]) -> Vec<f32> {
        let (width, half) = (self.config.width, self.config.width / 2);
        let (count, mut out) = (rows.len() / width, vec![0.0; rows.len()]);
        for (direction, cell) in self.directions.iter().enumerate() {
            let (inputs, mut state) = (apply(&cell.input, rows), vec![0.0; half]);
            for step in 0..count {
                let row = if direction == 0 {
                    step
                } else {
                    count - 1 - step
                };
                cell.step(&inputs[row * 3 * half..], &mut state);
                out[row * width + direction * half..][..half].copy_from_slice(&state);
            }
        }
        out
    }

    /// Equations 6 and 7: the embedded sentence, with a blend of the style's markers for each mask.
    fn matched(&self, style: u32, tokens: &[u32]) -> Vec<f32> {
        let GruConfig {
            width,
            mask,
            candidates,
            ..
        } = &self.config;
        let mut rows = self.embed(tokens);
        let candidates = candidates
            .iter()
            .find(|(token, markers)| *token == style && !markers.is_empty());
        if let Some((_, candidates)) = candidates {
            let (contexts, markers) = (self.bilm(&rows), self.embed(candidates));
            let places = rows
                .chunks_mut(*width)
                .zip(contexts.chunks(*width))
                .zip(tokens);
            for ((row, context), _) in places.filter(|(_, token)| *token == mask) {
                let query = apply(&self.matching, context);
                row.copy_from_slice(&attend(&query, (&markers, &markers), 0..candidates.len()));
            }
        }
        rows
    }
}

/// The decoder's own cache holds each row's state as its key and its context as its value.
/// The encoder's holds each source's style vector.
impl Network for Gru {
    fn encode(&self, sources: &[&[u32]], state: &mut State) {
        let width = self.config.width;
        state.decoder_caches.resize_with(1, Default::default);
        let (styles, memory) = (
            &mut state.encoder_cache.keys,
            &mut state.decoder_caches[0].1,
        );
        for source in sources {
            let (&style, tokens) = source.split_first().unwrap_or((&START, &[]));
            let rows = add_spans(&mut state.spans, [tokens.len()].into_iter());
            store(
                styles,
                (state.spans.len() - 1) * width,
                &self.embed(&[style]),
            );
            let mut sentence = self.matched(style, tokens);
            let keys = self.bilm(&sentence);
            float::add(&mut sentence, &keys);
            store(&mut memory.keys, rows.start * width, &keys);
            store(&mut memory.values, rows.start * width, &sentence);
        }
    }

    /// Equation 9, one row after another.
    fn decode(&self, nodes: &[Node], rows: Range<usize>, state: &mut State) {
        let width = self.config.width;
        let (own, Cache { keys, values }) = &mut state.decoder_caches[0];
        for (row, node) in rows.clone().zip(&nodes[rows]) {
            let mut input = self.embed(&[node.token]);
            let mut hidden = match node.parent {
                None => state.encoder_cache.keys[node.source * width..][..width].to_vec(),
                Some(parent) => {
                    float::add(&mut input, &own.values[parent * width..]);
                    own.keys[parent * width..][..width].to_vec()
                }
            };
            self.decoder
                .step(&apply(&self.decoder.input, &input), &mut hidden);
            let seen = state.spans[node.source].clone();
            let context = attend(&apply(&self.query, &hidden), (keys, values), seen);
            let mut mixed = apply(&self.mix, &[&hidden[..], &context].concat());
            mixed.iter_mut().for_each(|value| *value = tanh(*value));
            let mut output = apply(&self.output, &mixed);
            float::add(&mut output, &context);
            store(&mut own.keys, row * width, &hidden);
            store(&mut own.values, row * width, &context);
            store(&mut state.outputs, row * width, &output);
        }
    }

    fn head(&self) -> &Matrix {
        &self.embedding
    }

    fn spare(&self) -> &Spare {
        &self.spare
    }
}

fn store(buffer: &mut Vec<f32>, start: usize, values: &[f32]) {
    room(buffer, start + values.len())[start..].copy_from_slice(values);
}

impl Generator for Gru {
    fn read(&self, source: &[u32]) -> Box<dyn Reading + '_> {
        Box::new(Tree::new(self, &[source]))
    }
}
