//! A T5 for inference: its weights, and one pass through its encoder or decoder.

use std::ops::Range;

use super::layers::{Attention, FeedForward, Norm, PositionBias, Stream, room};
use super::loader::Loader;
use super::network::{
    Network, Spare, State, across, add_spans, along_prefix, embed, within_source,
};
use super::tree::{Node, Tree};
use super::{
    Architecture, Generator, Hypothesis, Reading, Request, T5Config, WeightSource, Weights, greedy,
};
use crate::kernels::Matrix;
use crate::{Error, pack};

/// A T5 with 8-bit weights.
pub struct T5 {
    config: T5Config,
    embedding: Matrix,
    /// `None` if it is the embedding.
    head: Option<Matrix>,
    encoder: Stack<(Attention, FeedForward)>,
    decoder: Stack<(Attention, Attention, FeedForward)>,
    spare: Spare,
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
        config: &T5Config,
        name: &str,
        count: usize,
        block: impl Fn([String; 3]) -> Result<Block, Error>,
    ) -> Result<Self, Error> {
        let layers = |block| [0, 1, 2].map(|layer| format!("{name}.block.{block}.layer.{layer}"));
        Ok(Self {
            bias: loader.position_bias(config, name)?,
            blocks: (0..count)
                .map(layers)
                .map(block)
                .collect::<Result<_, _>>()?,
            norm: loader.norm(
                &format!("{name}.final_layer_norm"),
                config.layer_norm_epsilon,
            )?,
        })
    }
}

impl T5 {
    pub fn from_weights(config: &T5Config, weights: &Weights) -> Result<Self, Error> {
        Self::load(config, weights)
    }

    pub fn from_pack(pack: &pack::Reader) -> Result<Self, Error> {
        let stored = pack.stored_generator(0)?;
        match &stored.architecture {
            Architecture::T5(config) => Self::load(config, &stored),
            _ => Err(Error::Damaged("its generator is not a T5".into())),
        }
    }

    pub(super) fn load(config: &T5Config, source: &dyn WeightSource) -> Result<Self, Error> {
        let loader = &Loader::new(&config.into(), source)?;
        let own_attention = |layer: &str| loader.t5_attention(config, layer, "SelfAttention");
        let encoder = Stack::load(
            loader,
            config,
            "encoder",
            config.num_layers,
            |[first, second, _]| {
                Ok((
                    own_attention(&first)?,
                    loader.t5_feed_forward(config, &second)?,
                ))
            },
        )?;
        let blocks = config.num_decoder_layers;
        let mut decoder = Stack::load(
            loader,
            config,
            "decoder",
            blocks,
            |[first, second, third]| {
                let cross = loader.t5_attention(config, &second, "EncDecAttention")?;
                Ok((
                    own_attention(&first)?,
                    cross,
                    loader.t5_feed_forward(config, &third)?,
                ))
            },
        )?;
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
            spare: Spare::default(),
        })
    }

    pub fn config(&self) -> &T5Config {
        &self.config
    }

    /// What [`Reading::greedy`] gives for each request. Together they fetch the weights less often.
    pub fn greedy_batch(&self, requests: &[Request]) -> Vec<Hypothesis> {
        greedy::decode_batch(self, requests)
    }

    fn embed(&self, tokens: impl Iterator<Item = u32>, stream: &mut Stream) {
        stream.residual.clear();
        tokens.for_each(|token| embed(&self.embedding, token, &mut stream.residual));
    }
}

impl Network for T5 {
    fn encode(&self, sources: &[&[u32]], state: &mut State) {
        let State {
            stream,
            spans,
            encoder_cache: cache,
            decoder_caches,
            ..
        } = state;
        let rows = add_spans(spans, sources.iter().map(|source| source.len()));
        self.embed(sources.iter().copied().flatten().copied(), stream);
        for (attention, feed_forward) in &self.encoder.blocks {
            stream.normalize(&attention.norm);
            attention.remember(&stream.input, cache, 0..rows.len());
            attention.apply(
                stream,
                cache,
                Some(&self.encoder.bias),
                within_source(spans, rows.start),
            );
            stream.normalize(&feed_forward.norm);
            feed_forward.apply(stream);
        }
        stream.normalize(&self.encoder.norm);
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
        let new = &nodes[rows.clone()];
        self.embed(new.iter().map(|node| node.token), stream);
        for (block, (own_cache, source_cache)) in self.decoder.blocks.iter().zip(decoder_caches) {
            let (own, cross, feed_forward) = block;
            stream.normalize(&own.norm);
            own.remember(&stream.input, own_cache, rows.clone());
            own.apply(
                stream,
                own_cache,
                Some(&self.decoder.bias),
                along_prefix(nodes, rows.start),
            );
            stream.normalize(&cross.norm);
            cross.apply(stream, source_cache, None, across(new, spans));
            stream.normalize(&feed_forward.norm);
            feed_forward.apply(stream);
        }
        let width = self.config.d_model;
        let outputs = &mut room(outputs, rows.end * width)[rows.start * width..];
        self.decoder.norm.apply(&stream.residual, outputs);
    }

    fn head(&self) -> &Matrix {
        self.head.as_ref().unwrap_or(&self.embedding)
    }

    fn spare(&self) -> &Spare {
        &self.spare
    }
}

impl Generator for T5 {
    fn read(&self, source: &[u32]) -> Box<dyn Reading + '_> {
        Box::new(Tree::new(self, &[source]))
    }
}
