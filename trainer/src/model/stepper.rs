//! T5's decoder a token at a time, for many sentences at once, with the keys and values so far kept.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;

use super::batch::{Lines, Pattern};
use super::dropout::{Dropout, Noise, Sites};
use super::learner::Seq2Seq;
use super::t5::{EMBEDDING, T5, sublayer};

/// One block's keys and values.
struct Cache {
    sources: [Tensor; 2],
    /// A row for each token fed so far, in the order of feeding, and room for more.
    own: [Tensor; 2],
}

pub struct Stepper<'a> {
    model: &'a T5<'a>,
    caches: Vec<Cache>,
    /// How many rows of the caches are filled.
    pub rows: usize,
}

/// Writes `new` into `rows` at `start`, and first makes room if need be.
fn append(rows: &mut Tensor, start: usize, new: &Tensor) -> Result<()> {
    let needed = start + new.dim(0)?;
    if needed > rows.dim(0)? {
        *rows = rows.pad_with_zeros(0, 0, needed + needed / 2 - rows.dim(0)?)?;
    }
    Ok(rows.slice_set(new, 0, start)?)
}

impl<'a> Stepper<'a> {
    pub fn new(model: &'a T5<'a>, sources: &Arc<Lines>) -> Result<Self> {
        let memory = model.encode(sources, Noise::default())?.detach();
        let cache = |block| {
            let project = |part| -> Result<Tensor> {
                let layer = format!("decoder.block.{block}.layer.1.EncDecAttention.{part}");
                Ok(model.backend.linear(&memory, &layer)?.detach())
            };
            let (k, v) = (project("k")?, project("v")?);
            Ok(Cache {
                own: [k.zeros_like()?, v.zeros_like()?],
                sources: [k, v],
            })
        };
        let caches = (0..model.config.num_decoder_layers).map(cache);
        Ok(Self {
            model,
            caches: caches.collect::<Result<_>>()?,
            rows: 0,
        })
    }

    /// The logits after each token of `within`'s queries, which take the next rows of the caches.
    /// The ids of `within`'s keys are such rows, and those of `across`'s are rows of the sources.
    pub fn step(&mut self, within: &Arc<Pattern>, across: &Arc<Pattern>) -> Result<Tensor> {
        let T5 { config, backend } = *self.model;
        let (tokens, heads) = (&within.queries.ids, config.num_heads);
        let (sites, off) = (
            Sites::new(0.0, 0, 0, &within.queries),
            Dropout::none(tokens.len()),
        );
        let norm =
            |x: &Tensor, name: &str| backend.norm(x, name, config.layer_norm_epsilon, off.clone());

        let mut x = backend.embed(EMBEDDING, tokens, off.clone())?.detach();
        for (block, cache) in self.caches.iter_mut().enumerate() {
            let layer = |index, kind| sublayer(config, "decoder", block, index, kind, &sites);
            for (index, kind) in ["SelfAttention", "EncDecAttention"].into_iter().enumerate() {
                let layer = layer(index, kind);
                let project = |x: &Tensor, part: &str| -> Result<Tensor> {
                    Ok(backend
                        .linear(x, &format!("{}.{part}", layer.prefix))?
                        .detach())
                };
                let normed = norm(&x, &layer.norm)?;
                let ([k, v], pattern) = if index == 0 {
                    for (rows, part) in cache.own.iter_mut().zip(["k", "v"]) {
                        append(rows, self.rows, &project(&normed, part)?)?;
                    }
                    (&cache.own, within)
                } else {
                    (&cache.sources, across)
                };
                let mixed = backend.recall([&project(&normed, "q")?, k, v], heads, pattern)?;
                x = (x + project(&mixed, "o")?)?;
            }
            x = backend
                .feed_forward(&x, layer(2, "DenseReluDense"))?
                .detach();
        }
        self.rows += tokens.len();
        let states = (norm(&x, "decoder.final_layer_norm.weight")? * self.model.head_scale())?;
        Ok(backend.linear(&states, self.model.head())?.detach())
    }
}
