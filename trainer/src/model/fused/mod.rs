//! The CPU backend: each sublayer is one candle custom op with a hand-written backward pass.
//!
//! Weights stay outside candle's graph, so that it never allocates or sums a tensor of their size.

mod attention;
mod autograd;
mod feed_forward;
mod layers;
mod parameter;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use candle_core::{Device, Tensor, Var};
use rayon::prelude::*;
use restyle_core::generator::{Tensor32, Weights};

#[cfg(feature = "cuda")]
pub use self::autograd::take;
use self::autograd::{record, values};
use self::parameter::Parameter;
use super::backend::{Backend, Gelu, Slot, Sublayer, Update};
use super::batch::Pattern;
use super::dropout::Dropout;
use super::kernels::activation::dropped;
use super::kernels::attention::Attention;
use super::kernels::{adamw, vector};
use crate::ranks::Ranks;

pub struct Fused {
    parameters: BTreeMap<String, Arc<Parameter>>,
    /// The embedding's stand-in input: candle records only what depends on a variable.
    root: Var,
}

impl Fused {
    pub fn new(weights: &Weights) -> Result<Self> {
        let parameters = weights.par_iter().map(|(name, weight)| {
            // Sparse products read the last feed-forward projection a hidden unit at a time.
            let parameter = Parameter::new(weight, name.ends_with(".wo.weight"));
            (name.clone(), Arc::new(parameter))
        });
        let root = Var::new(0f32, &Device::Cpu)?;
        Ok(Self {
            parameters: parameters.collect(),
            root,
        })
    }

    fn parameter(&self, name: &str) -> Arc<Parameter> {
        self.parameters[name].clone()
    }

    /// `x`, made to depend on a variable if it is a constant, so that a layer on it still learns.
    fn recorded(&self, x: &Tensor) -> Result<Tensor> {
        Ok(match x.track_op() {
            true => x.contiguous()?,
            false => x.broadcast_add(&self.root)?,
        })
    }

    /// A layer's weight, and its bias if it has one.
    fn layer(&self, layer: &str) -> (Arc<Parameter>, Option<Arc<Parameter>>) {
        let bias = self.parameters.get(&format!("{layer}.bias")).cloned();
        (self.parameter(&format!("{layer}.weight")), bias)
    }
}

impl Backend for Fused {
    fn embed(&self, table: &str, ids: &[u32], dropout: Dropout) -> Result<Tensor> {
        let table = self.parameter(table);
        let width = table.inputs();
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

    fn norm(&self, x: &Tensor, weight: &str, epsilon: f32, dropout: Dropout) -> Result<Tensor> {
        let (norm, input) = (self.parameter(weight), x.clone());
        let y = dropped(&norm.norm(&values(x)?, epsilon), &dropout);
        record((x, None), y, x.shape(), move |gradient| {
            let d_x =
                norm.norm_backward(&values(&input)?, dropped(gradient, &dropout), None, epsilon);
            Ok((Some(d_x), None))
        })
    }

    fn linear(&self, x: &Tensor, layer: &str) -> Result<Tensor> {
        layers::linear(&self.recorded(x)?, self.layer(layer))
    }

    fn layer_norm(&self, x: &Tensor, layer: &str, epsilon: f32) -> Result<Tensor> {
        layers::layer_norm(&self.recorded(x)?, self.layer(layer), epsilon)
    }

    fn gelu(&self, x: &Tensor, form: Gelu) -> Result<Tensor> {
        layers::gelu(x, form)
    }

    fn dropout(&self, x: &Tensor, dropout: Dropout) -> Result<Tensor> {
        if dropout.is_off() {
            return Ok(x.clone());
        }
        let y = dropped(&values(x)?, &dropout);
        record((x, None), y, x.shape(), move |gradient| {
            Ok((Some(dropped(gradient, &dropout)), None))
        })
    }

    fn softmax(&self, x: &Tensor) -> Result<Tensor> {
        layers::softmax(x)
    }

    fn attention(
        &self,
        qkv: [&Tensor; 3],
        heads: usize,
        pattern: &Arc<Pattern>,
        dropout: Dropout,
    ) -> Result<Tensor> {
        layers::attention(qkv, heads, pattern.clone(), dropout)
    }

    fn recall(
        &self,
        [q, k, v]: [&Tensor; 3],
        heads: usize,
        pattern: &Arc<Pattern>,
    ) -> Result<Tensor> {
        let (k, v) = (pattern.recalled(k)?, pattern.recalled(v)?);
        let attention = Attention {
            q: &values(q)?,
            k: &values(&k)?,
            v: &values(&v)?,
            heads,
            head_width: q.dim(1)? / heads,
            pattern,
            dropout: &Dropout::none(q.dim(0)?),
        };
        let (mixed, _) = match &pattern.positions {
            Some(positions) => {
                attention.forward(&self.parameters[&positions.bias].get(Slot::Weight))
            }
            None => attention.forward(&[]),
        };
        Ok(Tensor::from_vec(mixed, q.shape(), &Device::Cpu)?)
    }

    fn gru_gates(&self, input: &Tensor, own: &Tensor, state: &Tensor) -> Result<Tensor> {
        layers::gru_gates(input, own, state)
    }

    fn blend(&self, shares: &Tensor, table: &str) -> Result<Tensor> {
        let table = self.parameter(table);
        let (rows, shape) = (
            table.blend(&values(shares)?),
            (shares.dim(0)?, table.inputs()),
        );
        record((shares, None), rows, shape, move |gradient| {
            Ok((Some(table.linear(gradient)), None))
        })
    }

    fn cross_entropy(&self, x: &Tensor, head: &str, targets: &[u32]) -> Result<Tensor> {
        layers::cross_entropy(x, self.layer(head).0, targets)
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
