//! The CPU backend: each sublayer is one candle custom op with a hand-written backward pass.
//!
//! Weights stay outside candle's graph, so that it never allocates or sums a tensor of their size.

mod attention;
mod autograd;
mod feed_forward;
mod parameter;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use candle_core::{Device, Tensor, Var};
use rayon::prelude::*;
use restyle_core::generator::{T5Config, Tensor32, Weights};

use self::autograd::{record, values};
use self::parameter::Parameter;
use super::backend::{Backend, Slot, Sublayer, Update};
use super::batch::Pattern;
use super::dropout::Dropout;
use super::kernels::activation::dropped;
use super::kernels::{adamw, softmax, vector};
use super::t5;
use crate::ranks::Ranks;

pub struct Fused {
    config: T5Config,
    parameters: BTreeMap<String, Arc<Parameter>>,
    /// The embedding's stand-in input: candle records only what depends on a variable.
    root: Var,
}

impl Fused {
    pub fn new(config: &T5Config, weights: &Weights) -> Result<Self> {
        let parameters = t5::shapes(config).into_par_iter().map(|(name, _)| {
            // Sparse products read the last feed-forward projection a hidden unit at a time.
            let parameter = Parameter::new(&weights[&name], name.ends_with(".wo.weight"));
            (name, Arc::new(parameter))
        });
        let root = Var::new(0f32, &Device::Cpu)?;
        Ok(Self {
            config: config.clone(),
            parameters: parameters.collect(),
            root,
        })
    }

    fn parameter(&self, name: &str) -> Arc<Parameter> {
        self.parameters[name].clone()
    }
}

impl Backend for Fused {
    fn embed(&self, table: &str, ids: &[u32], dropout: Dropout) -> Result<Tensor> {
        let (table, width) = (self.parameter(table), self.config.d_model);
        let starts: Vec<usize> = ids.iter().map(|&id| id as usize * width).collect();
        let mut rows = Vec::with_capacity(ids.len() * width);
        for &start in &starts {
            rows.extend_from_slice(&table.get(Slot::Weight)[start..][..width]);
        }
        record(
            (&self.root, None),
            dropped(&rows, &dropout),
            (ids.len(), width),
            move |gradient| {
                let mut sum = table.get_mut(Slot::Gradient);
                for (&start, row) in starts.iter().zip(dropped(gradient, &dropout).chunks(width)) {
                    vector::add(&mut sum[start..], row);
                }
                Ok((None, None))
            },
        )
    }

    fn attend(
        &self,
        x: &Tensor,
        memory: Option<&Tensor>,
        pattern: &Arc<Pattern>,
        layer: Sublayer,
    ) -> Result<Tensor> {
        attention::attend(self, x, memory, pattern, layer)
    }

    fn feed_forward(&self, x: &Tensor, layer: Sublayer) -> Result<Tensor> {
        feed_forward::feed_forward(self, x, layer)
    }

    fn norm(&self, x: &Tensor, weight: &str, dropout: Dropout) -> Result<Tensor> {
        let (norm, input, epsilon) = (
            self.parameter(weight),
            x.clone(),
            self.config.layer_norm_epsilon,
        );
        let y = dropped(&norm.norm(&values(x)?, epsilon), &dropout);
        record((x, None), y, x.shape(), move |gradient| {
            let d_x =
                norm.norm_backward(&values(&input)?, dropped(gradient, &dropout), None, epsilon);
            Ok((Some(d_x), None))
        })
    }

    fn logits(&self, x: &Tensor, head: &str) -> Result<Tensor> {
        let logits = self.parameter(head).linear(&values(x)?);
        Ok(Tensor::from_vec(
            logits,
            (x.dim(0)?, self.config.vocab_size),
            &Device::Cpu,
        )?)
    }

    fn cross_entropy(&self, x: &Tensor, head: &str, targets: &[u32], scale: f32) -> Result<Tensor> {
        let (head, input) = (self.parameter(head), x.clone());
        let mut d_logits = head.linear(&values(x)?);
        let loss = softmax::cross_entropy(&mut d_logits, targets, scale);
        record((x, None), vec![loss], (), move |gradient| {
            if gradient[0] != 1.0 {
                d_logits.iter_mut().for_each(|value| *value *= gradient[0]);
            }
            Ok((
                Some(head.linear_backward(&values(&input)?, &d_logits, None)),
                None,
            ))
        })
    }

    fn backward(&mut self, loss: &Tensor) -> Result<()> {
        loss.backward()?;
        Ok(())
    }

    fn sum_gradients(&mut self, ranks: &Ranks) -> Result<()> {
        self.parameters
            .values()
            .try_for_each(|p| ranks.sum(&mut p.get_mut(Slot::Gradient)))
    }

    fn gradient_norm(&self) -> Result<f32> {
        let squares = self
            .parameters
            .values()
            .map(|p| adamw::sum_of_squares(&p.get(Slot::Gradient)));
        Ok(squares.sum::<f64>().sqrt() as f32)
    }

    fn update(&mut self, name: &str, update: Update) -> Result<()> {
        let [mut weights, mut gradient, mut mean, mut variance] =
            [Slot::Weight, Slot::Gradient, Slot::Mean, Slot::Variance]
                .map(|slot| self.parameters[name].get_mut(slot));
        adamw::update(
            &mut weights,
            &mut gradient,
            &mut mean,
            &mut variance,
            update,
        );
        Ok(())
    }

    fn read(&self, slot: Slot, name: &str) -> Result<Tensor32> {
        Ok(self.parameters[name].export(slot))
    }

    fn write(&mut self, slot: Slot, name: &str, tensor: &Tensor32) -> Result<()> {
        self.parameters[name].import(slot, tensor);
        Ok(())
    }
}
