//! BART's forward pass.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;
use restyle_core::generator::BartConfig;

use super::backend::Backend;
use super::batch::{Lines, Pattern};
use super::blocks::Block;
use super::dropout::{Dropout, Noise, Sites};
use super::learner::Seq2Seq;
use super::t5::EMBEDDING;

pub struct Bart<'a> {
    pub config: &'a BartConfig,
    pub backend: &'a dyn Backend,
}

impl Bart<'_> {
    fn embed(&self, stack: &str, lines: &Lines, sites: &Sites) -> Result<Tensor> {
        let embed =
            |table: &str, ids: &[u32]| self.backend.embed(table, ids, Dropout::none(ids.len()));
        let positions: Vec<u32> = lines
            .positions()
            .map(|place| self.config.position_row(place) as u32)
            .collect();
        let x = (embed(EMBEDDING, &lines.ids)?
            + embed(&format!("{stack}.embed_positions.weight"), &positions)?)?;
        let x = self.backend.layer_norm(
            &x,
            &format!("{stack}.layernorm_embedding"),
            BartConfig::EPSILON,
        )?;
        self.backend.dropout(&x, sites.next())
    }

    fn block<'a>(&'a self, name: String, heads: usize, sites: &'a Sites) -> Block<'a> {
        Block {
            backend: self.backend,
            name,
            heads,
            epsilon: BartConfig::EPSILON,
            sites,
        }
    }
}

impl Seq2Seq for Bart<'_> {
    fn encode(&self, sources: &Arc<Lines>, noise: Noise) -> Result<Tensor> {
        let (sites, within) = (
            noise.sites(sources),
            Arc::new(Pattern::across(sources, sources)),
        );
        let mut x = self.embed("encoder", sources, &sites)?;
        for layer in 0..self.config.encoder_layers {
            let block = self.block(
                format!("encoder.layers.{layer}"),
                self.config.encoder_attention_heads,
                &sites,
            );
            x = block.attend_and_norm("self_attn", &x, &x, &within)?;
            x = block.feed_forward_and_norm(&x)?;
        }
        Ok(x)
    }

    fn decode(
        &self,
        targets: &Arc<Lines>,
        sources: &Arc<Lines>,
        memory: &Tensor,
        noise: Noise,
    ) -> Result<Tensor> {
        let (sites, within) = (noise.sites(targets), Arc::new(Pattern::causal(targets)));
        let across = Arc::new(Pattern::across(targets, sources));
        let mut x = self.embed("decoder", targets, &sites)?;
        for layer in 0..self.config.decoder_layers {
            let block = self.block(
                format!("decoder.layers.{layer}"),
                self.config.decoder_attention_heads,
                &sites,
            );
            x = block.attend_and_norm("self_attn", &x, &x, &within)?;
            x = block.attend_and_norm("encoder_attn", &x, memory, &across)?;
            x = block.feed_forward_and_norm(&x)?;
        }
        Ok(x)
    }

    fn head(&self) -> &'static str {
        "shared"
    }
}
