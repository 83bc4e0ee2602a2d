//! A BART for inference: its shape, its weights, and one pass through its encoder or decoder.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::layers::{Attention, FeedForward, Finish, Norm, Stream, room};
use super::layout::{MAX_DISTANCE, MAX_LAYERS, check_limits, vocabulary_limits};
use super::loader::Loader;
use super::network::{
    Network, Spare, State, across, add_spans, along_prefix, ancestry, embed, within_source,
};
use super::tree::{Node, Tree};
use super::{Architecture, Generator, Reading, Slot, WeightSource};
use crate::Error;
use crate::kernels::{MAX_INPUTS, Matrix, float};

/// The fields of a BART's `config.json` that decide its arithmetic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BartConfig {
    pub vocab_size: usize,
    pub d_model: usize,
    pub encoder_layers: usize,
    pub decoder_layers: usize,
    pub encoder_attention_heads: usize,
    pub decoder_attention_heads: usize,
    pub encoder_ffn_dim: usize,
    pub decoder_ffn_dim: usize,
    pub max_position_embeddings: usize,
}

impl BartConfig {
    pub const EPSILON: f32 = 1e-5;
    /// The rows at the start of a position table that no position uses.
    const UNUSED_ROWS: usize = 2;

    /// A position's row in its table. Those past the end share the last.
    pub fn position_row(&self, position: usize) -> usize {
        Self::UNUSED_ROWS + position.min(self.max_position_embeddings - 1)
    }

    pub(super) fn slots(&self) -> Result<Vec<Slot>, Error> {
        let width = self.d_model;
        check_limits(&[
            ("d_model", width, 1..=MAX_INPUTS),
            ("vocab_size", self.vocab_size, vocabulary_limits(width)),
            (
                "max_position_embeddings",
                self.max_position_embeddings,
                1..=MAX_DISTANCE,
            ),
        ])?;
        let mut slots = vec![Slot::weight("shared", &[self.vocab_size, width])];
        let attentions = ["self_attn", "encoder_attn"];
        let stacks = [
            (
                "encoder",
                self.encoder_layers,
                self.encoder_attention_heads,
                self.encoder_ffn_dim,
                &attentions[..1],
            ),
            (
                "decoder",
                self.decoder_layers,
                self.decoder_attention_heads,
                self.decoder_ffn_dim,
                &attentions,
            ),
        ];
        for (stack, layers, heads, hidden, attentions) in stacks {
            check_limits(&[
                ("number of layers", layers, 1..=MAX_LAYERS),
                ("ffn_dim", hidden, 1..=MAX_INPUTS),
                ("number of heads", heads, 1..=width),
                (
                    "d_model left over by its heads",
                    width % heads.max(1),
                    0..=0,
                ),
            ])?;
            let positions = Self::UNUSED_ROWS + self.max_position_embeddings;
            slots.push(Slot::weight(
                &format!("{stack}.embed_positions"),
                &[positions, width],
            ));
            slots.extend(Slot::biased(
                &format!("{stack}.layernorm_embedding"),
                &[width],
            ));
            for layer in 0..layers {
                let mut add = |name: &str, shape: &[usize]| {
                    slots.extend(Slot::biased(
                        &format!("{stack}.layers.{layer}.{name}"),
                        shape,
                    ));
                };
                for attention in attentions {
                    for part in ["q", "k", "v", "out"] {
                        add(&format!("{attention}.{part}_proj"), &[width, width]);
                    }
                    add(&format!("{attention}_layer_norm"), &[width]);
                }
                add("fc1", &[hidden, width]);
                add("fc2", &[width, hidden]);
                add("final_layer_norm", &[width]);
            }
        }
        Ok(slots)
    }
}

/// A BART with 8-bit weights.
pub(super) struct Bart {
    config: BartConfig,
    embedding: Matrix,
    encoder: Stack<(Attention, FeedForward)>,
    decoder: Stack<(Attention, Attention, FeedForward)>,
    spare: Spare,
}

struct Stack<Block> {
    positions: Matrix,
    norm: Norm,
    blocks: Vec<Block>,
}

impl<Block> Stack<Block> {
    fn load(
        loader: &Loader,
        name: &str,
        count: usize,
        block: impl Fn(String) -> Result<Block, Error>,
    ) -> Result<Self, Error> {
        let blocks = (0..count).map(|layer| block(format!("{name}.layers.{layer}")));
        Ok(Self {
            positions: loader.matrix(&format!("{name}.embed_positions"))?,
            norm: loader.norm(&format!("{name}.layernorm_embedding"), BartConfig::EPSILON)?,
            blocks: blocks.collect::<Result<_, _>>()?,
        })
    }
}

impl Bart {
    pub fn load(config: &BartConfig, source: &dyn WeightSource) -> Result<Self, Error> {
        let loader = &Loader::new(&Architecture::Bart(config.clone()), source)?;
        let attention = |name: String, heads: usize| {
            let linear = |part: &str| loader.linear(&format!("{name}.{part}_proj"));
            Ok::<_, Error>(Attention {
                norm: loader.norm(&format!("{name}_layer_norm"), BartConfig::EPSILON)?,
                query: loader.query(&format!("{name}.q_proj"), config.d_model / heads)?,
                key: linear("k")?,
                value: linear("v")?,
                output: linear("out")?,
                heads,
            })
        };
        let feed_forward = |layer: &str| {
            Ok::<_, Error>(FeedForward {
                norm: loader.norm(&format!("{layer}.final_layer_norm"), BartConfig::EPSILON)?,
                up: loader.linear(&format!("{layer}.fc1"))?,
                finish: Finish::Gelu(loader.linear(&format!("{layer}.fc2"))?),
            })
        };
        Ok(Self {
            config: config.clone(),
            embedding: loader.matrix("shared")?,
            encoder: Stack::load(loader, "encoder", config.encoder_layers, |layer| {
                let own = attention(format!("{layer}.self_attn"), config.encoder_attention_heads)?;
                Ok((own, feed_forward(&layer)?))
            })?,
            decoder: Stack::load(loader, "decoder", config.decoder_layers, |layer| {
                let attention =
                    |kind| attention(format!("{layer}.{kind}"), config.decoder_attention_heads);
                Ok((
                    attention("self_attn")?,
                    attention("encoder_attn")?,
                    feed_forward(&layer)?,
                ))
            })?,
            spare: Spare::default(),
        })
    }

    /// Starts the stream from tokens at their positions.
    fn embed<Block>(
        &self,
        stack: &Stack<Block>,
        tokens: impl Iterator<Item = (usize, u32)>,
        stream: &mut Stream,
    ) {
        let (rows, width) = (&mut stream.residual, self.config.d_model);
        rows.clear();
        for (position, token) in tokens {
            let start = rows.len();
            embed(&self.embedding, token, rows);
            stack
                .positions
                .append_row(self.config.position_row(position), rows);
            let (token, position) = rows[start..].split_at_mut(width);
            float::add(token, position);
            rows.truncate(start + width);
        }
        stream.settle(&stack.norm);
    }
}

impl Network for Bart {
    fn encode(&self, sources: &[&[u32]], state: &mut State) {
        let State {
            stream,
            spans,
            encoder_cache: cache,
            decoder_caches,
            ..
        } = state;
        let rows = add_spans(spans, sources.iter().map(|source| source.len()));
        let tokens = sources
            .iter()
            .flat_map(|source| source.iter().copied().enumerate());
        self.embed(&self.encoder, tokens, stream);
        for (attention, feed_forward) in &self.encoder.blocks {
            attention.remember(&stream.input, cache, 0..rows.len());
            attention.apply(stream, cache, None, within_source(spans, rows.start));
            stream.settle(&attention.norm);
            feed_forward.apply(stream);
            stream.settle(&feed_forward.norm);
        }
        decoder_caches.resize_with(self.decoder.blocks.len(), Default::default);
        for ((_, cross, _), (_, cache)) in self.decoder.blocks.iter().zip(decoder_caches) {
            cross.remember(&stream.input, cache, rows.clone());
        }
    }

    fn decode(&self, nodes: &[Node], rows: Range<usize>, state: &mut State) {
        let State {
            stream,
            outputs,
            spans,
            decoder_caches,
            ..
        } = state;
        let tokens = rows
            .clone()
            .map(|row| (ancestry(nodes, row).count() - 1, nodes[row].token));
        self.embed(&self.decoder, tokens, stream);
        for (block, (own_cache, source_cache)) in self.decoder.blocks.iter().zip(decoder_caches) {
            let (own, cross, feed_forward) = block;
            own.remember(&stream.input, own_cache, rows.clone());
            own.apply(stream, own_cache, None, along_prefix(nodes, rows.start));
            stream.settle(&own.norm);
            cross.apply(
                stream,
                source_cache,
                None,
                across(&nodes[rows.clone()], spans),
            );
            stream.settle(&cross.norm);
            feed_forward.apply(stream);
            stream.settle(&feed_forward.norm);
        }
        let width = self.config.d_model;
        room(outputs, rows.end * width)[rows.start * width..].copy_from_slice(&stream.residual);
    }

    fn head(&self) -> &Matrix {
        &self.embedding
    }

    fn spare(&self) -> &Spare {
        &self.spare
    }
}

impl Generator for Bart {
    fn read(&self, source: &[u32]) -> Box<dyn Reading + '_> {
        Box::new(Tree::new(self, &[source]))
    }
}
