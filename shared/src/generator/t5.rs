//! A T5 for inference: its weights, and one pass through its encoder or decoder.

use std::ops::Range;
use std::sync::Mutex;

use super::layers::{Attention, Cache, FeedForward, Norm, PositionBias, Stream, room};
use super::loader::Loader;
use super::tree::{Tree, Workspace};
use super::{
    Generator, Hypothesis, Reading, Request, START, T5Config, WeightSource, Weights, greedy,
};
use crate::kernels::Matrix;
use crate::{Error, pack};

/// The most sources in one encoder pass: enough to hide the fetching of weights, and few enough
/// for their activations to stay in the cache.
const PASS_SOURCES: usize = 4;

/// A T5 with 8-bit weights.
pub struct T5 {
    config: T5Config,
    embedding: Matrix,
    /// `None` if it is the embedding.
    head: Option<Matrix>,
    encoder: Stack<(Attention, FeedForward)>,
    decoder: Stack<(Attention, Attention, FeedForward)>,
    /// The buffers of finished readings, for later ones to reuse.
    pub(super) spare: Mutex<Vec<Workspace>>,
}

struct Stack<Block> {
    bias: PositionBias,
    blocks: Vec<Block>,
    norm: Norm,
}

impl<Block> Stack<Block> {
    /// `block` is given the names of a block's layers.
    fn load(
        loader: &Loader,
        name: &str,
        count: usize,
        block: impl Fn([String; 3]) -> Result<Block, Error>,
    ) -> Result<Self, Error> {
        let layers = |block| [0, 1, 2].map(|layer| format!("{name}.block.{block}.layer.{layer}"));
        Ok(Self {
            bias: loader.position_bias(name)?,
            blocks: (0..count)
                .map(layers)
                .map(block)
                .collect::<Result<_, _>>()?,
            norm: loader.norm(&format!("{name}.final_layer_norm"))?,
        })
    }
}

/// What the passes over some sources leave behind.
#[derive(Default)]
pub(super) struct State {
    pub stream: Stream,
    /// The decoder's normalized output for each of its rows, `[rows, d_model]`.
    pub outputs: Vec<f32>,
    /// The rows of each source in the caches of the sources.
    spans: Vec<Range<usize>>,
    encoder_cache: Cache,
    /// For each decoder block, the caches of its own rows and of the sources.
    decoder_caches: Vec<(Cache, Cache)>,
}

impl T5 {
    pub fn from_weights(config: &T5Config, weights: &Weights) -> Result<Self, Error> {
        Self::load(config, weights)
    }

    pub fn from_pack(pack: &pack::Reader) -> Result<Self, Error> {
        let stored = pack.stored_generator()?;
        Self::load(stored.config(), &stored)
    }

    fn load(config: &T5Config, source: &dyn WeightSource) -> Result<Self, Error> {
        let loader = &Loader::new(config, source)?;
        let own_attention = |layer: &str| loader.attention(layer, "SelfAttention");
        let encoder = Stack::load(
            loader,
            "encoder",
            config.num_layers,
            |[first, second, _]| Ok((own_attention(&first)?, loader.feed_forward(&second)?)),
        )?;
        let blocks = config.num_decoder_layers;
        let mut decoder = Stack::load(loader, "decoder", blocks, |[first, second, third]| {
            let cross = loader.attention(&second, "EncDecAttention")?;
            Ok((own_attention(&first)?, cross, loader.feed_forward(&third)?))
        })?;
        if config.tie_word_embeddings {
            let root = (config.d_model as f32).sqrt();
            decoder
                .norm
                .weights
                .iter_mut()
                .for_each(|weight| *weight /= root);
        }
        Ok(Self {
            config: config.clone(),
            embedding: loader.matrix("shared")?,
            head: (!config.tie_word_embeddings)
                .then(|| loader.matrix("lm_head"))
                .transpose()?,
            encoder,
            decoder,
            spare: Mutex::default(),
        })
    }

    pub fn config(&self) -> &T5Config {
        &self.config
    }

    /// What [`Reading::greedy`] gives for each request. Together they fetch the weights less often.
    pub fn greedy_batch(&self, requests: &[Request]) -> Vec<Hypothesis> {
        greedy::decode_batch(self, requests)
    }

    pub(super) fn head(&self) -> &Matrix {
        self.head.as_ref().unwrap_or(&self.embedding)
    }

    /// Tokens outside the vocabulary are read as padding.
    fn embed(&self, tokens: impl Iterator<Item = u32>, stream: &mut Stream) {
        stream.residual.clear();
        for token in tokens {
            let known = (token as usize) < self.config.vocab_size;
            let row = if known { token } else { START };
            self.embedding
                .append_row(row as usize, &mut stream.residual);
        }
    }

    /// Runs the encoder, and leaves the sources' keys and values for each decoder block.
    pub(super) fn encode(&self, sources: &[&[u32]], state: &mut State) {
        state.spans.clear();
        state
            .decoder_caches
            .resize_with(self.decoder.blocks.len(), Default::default);
        for pass in sources.chunks(PASS_SOURCES) {
            self.encode_more(pass, state);
        }
    }

    fn encode_more(&self, sources: &[&[u32]], state: &mut State) {
        let State {
            stream,
            spans,
            encoder_cache: cache,
            decoder_caches,
            ..
        } = state;
        let first = spans.last().map_or(0, |span| span.end);
        let mut end = first;
        for source in sources {
            spans.push(end..end + source.len());
            end += source.len();
        }
        self.embed(sources.iter().copied().flatten().copied(), stream);
        for (attention, feed_forward) in &self.encoder.blocks {
            stream.normalize(&attention.norm);
            attention.remember(&stream.input, cache, 0..end - first);
            attention.apply(stream, cache, Some(&self.encoder.bias), |row, seen| {
                let span = &spans[spans.partition_point(|span| span.end <= first + row)];
                seen.extend(span.start - first..span.end - first);
                first + row - span.start
            });
            feed_forward.apply(stream);
        }
        stream.normalize(&self.encoder.norm);
        for ((_, cross, _), (_, cache)) in self.decoder.blocks.iter().zip(decoder_caches) {
            cross.remember(&stream.input, cache, first..end);
        }
    }

    /// Runs the decoder on new `rows`, which follow all earlier ones.
    /// `path(row, seen)` lists the rows from the start token to `row` itself.
    /// `source(row)` is the index of the source that it attends to.
    pub(super) fn decode(
        &self,
        rows: Range<usize>,
        token: impl Fn(usize) -> u32,
        source: impl Fn(usize) -> usize,
        path: impl Fn(usize, &mut Vec<usize>),
        state: &mut State,
    ) {
        let State {
            stream,
            outputs,
            spans,
            decoder_caches,
            ..
        } = state;
        self.embed(rows.clone().map(token), stream);
        for (block, (own_cache, source_cache)) in self.decoder.blocks.iter().zip(decoder_caches) {
            let (own, cross, feed_forward) = block;
            stream.normalize(&own.norm);
            own.remember(&stream.input, own_cache, rows.clone());
            own.apply(stream, own_cache, Some(&self.decoder.bias), |row, seen| {
                path(rows.start + row, seen);
                seen.len() - 1
            });
            stream.normalize(&cross.norm);
            cross.apply(stream, source_cache, None, |row, seen| {
                seen.extend(spans[source(rows.start + row)].clone());
                row
            });
            feed_forward.apply(stream);
        }
        let width = self.config.d_model;
        let outputs = &mut room(outputs, rows.end * width)[rows.start * width..];
        self.decoder.norm.apply(&stream.residual, outputs);
    }
}

impl Generator for T5 {
    fn read(&self, source: &[u32]) -> Box<dyn Reading + '_> {
        Box::new(Tree::new(self, &[source]))
    }
}
