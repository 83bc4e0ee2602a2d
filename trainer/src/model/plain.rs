//! The backend made of stock candle ops: the CUDA path, and the twin that checks the fused one.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use candle_core::{D, DType, Device, Tensor, Var};
use rayon::prelude::*;
use restyle_core::generator::{T5Config, Tensor32, Weights};

use super::backend::{BETAS, Backend, Slot, Sublayer, Update};
use super::batch::{Lines, Pattern};
use super::dropout::Dropout;
use super::t5;
use crate::ranks::Ranks;

pub struct Plain {
    config: T5Config,
    device: Device,
    /// By `Slot`. Only the weight is a variable.
    parameters: BTreeMap<String, [Tensor; 4]>,
}

impl Plain {
    pub fn new(config: &T5Config, weights: &Weights, device: &Device) -> Result<Self> {
        let mut parameters = BTreeMap::new();
        for (name, shape) in t5::shapes(config) {
            let weight = Var::from_slice(&weights[&name].values, shape, device)?.into_inner();
            let zeros = weight.zeros_like()?;
            parameters.insert(name, [weight, zeros.clone(), zeros.clone(), zeros]);
        }
        Ok(Self {
            config: config.clone(),
            device: device.clone(),
            parameters,
        })
    }

    fn weight(&self, name: &str) -> &Tensor {
        &self.parameters[name][Slot::Weight as usize]
    }

    fn slots(&mut self, name: &str) -> &mut [Tensor; 4] {
        self.parameters
            .get_mut(name)
            .expect("names come from `t5::shapes`")
    }

    fn linear(&self, x: &Tensor, weight: &str) -> Result<Tensor> {
        Ok(x.matmul(&self.weight(weight).t()?)?)
    }

    /// Spelled out, as candle's own `rms_norm` has no backward pass.
    fn rms_norm(&self, x: &Tensor, weight: &str) -> Result<Tensor> {
        let rms =
            (x.sqr()?.mean_keepdim(1)? + f64::from(self.config.layer_norm_epsilon))?.sqrt()?;
        Ok(x.broadcast_div(&rms)?.broadcast_mul(self.weight(weight))?)
    }

    /// Dropout's factors as [rows, width]. The mask is hashed on the host, so all devices agree on it.
    fn factors(&self, dropout: &Dropout, width: usize) -> Result<Tensor> {
        let mut kept = vec![0u8; dropout.rows() * width];
        kept.par_chunks_mut(width)
            .enumerate()
            .for_each(|(row, kept)| {
                let mask = dropout.row(row);
                for (column, kept) in kept.iter_mut().enumerate() {
                    *kept = u8::from(mask.factor(column) != 0.0);
                }
            });
        let kept = Tensor::from_vec(kept, (dropout.rows(), width), &self.device)?;
        Ok((kept.to_dtype(DType::F32)? * f64::from(dropout.scale()))?)
    }

    fn dropped(&self, x: Tensor, dropout: &Dropout) -> Result<Tensor> {
        if dropout.is_off() {
            return Ok(x);
        }
        Ok(x.mul(&self.factors(dropout, x.dim(1)?)?)?)
    }

    fn select(&self, x: &Tensor, rows: impl Iterator<Item = usize>) -> Result<Tensor> {
        let rows = Tensor::from_iter(rows.map(|row| row as u32), &self.device)?;
        Ok(x.contiguous()?.index_select(&rows, 0)?)
    }

    /// [rows, width] to [lines, longest, width]. Padding repeats a line's last row.
    fn pad(&self, x: &Tensor, lines: &Lines) -> Result<Tensor> {
        let longest = lines.longest();
        let rows = lines
            .spans
            .iter()
            .flat_map(|span| (0..longest).map(|i| (span.start + i).min(span.end - 1)));
        Ok(self
            .select(x, rows)?
            .reshape((lines.spans.len(), longest, x.dim(1)?))?)
    }

    /// [lines, longest, width] to [rows, width].
    fn unpad(&self, x: &Tensor, lines: &Lines) -> Result<Tensor> {
        let longest = lines.longest();
        let spans = lines.spans.iter().enumerate();
        self.select(
            &x.flatten_to(1)?,
            spans.flat_map(|(line, span)| line * longest..line * longest + span.len()),
        )
    }

    /// What is added to the scores, to be broadcast to [lines, heads, queries, keys].
    fn mask_and_bias(&self, pattern: &Pattern) -> Result<Tensor> {
        let (queries, keys) = (pattern.queries.longest(), pattern.keys.longest());
        let places = (0..queries).flat_map(|query| (0..keys).map(move |key| (query, key)));
        let mask = pattern.keys.spans.iter().flat_map(|span| {
            let hidden = |(query, key)| key >= pattern.visible(query, span.len());
            places
                .clone()
                .map(move |place| if hidden(place) { -1e9f32 } else { 0.0 })
        });
        let mask = Tensor::from_iter(mask, &self.device)?.reshape(((), 1, queries, keys))?;
        let Some(positions) = &pattern.positions else {
            return Ok(mask);
        };
        let buckets = places.map(|(query, key)| positions.bucket(query, key));
        let bias = self.select(self.weight(&positions.bias), buckets)?.t()?;
        Ok(mask.broadcast_add(&bias.reshape((1, (), queries, keys))?)?)
    }
}

/// `x` less the largest value of each row: a constant to the gradient of a softmax.
fn below_zero(x: &Tensor) -> Result<Tensor> {
    Ok(x.broadcast_sub(&x.detach().max_keepdim(D::Minus1)?)?)
}

impl Backend for Plain {
    fn embed(&self, table: &str, ids: &[u32], dropout: Dropout) -> Result<Tensor> {
        self.dropped(
            self.select(self.weight(table), ids.iter().map(|&id| id as usize))?,
            &dropout,
        )
    }

    fn attend(
        &self,
        x: &Tensor,
        memory: Option<&Tensor>,
        pattern: &Arc<Pattern>,
        layer: Sublayer,
    ) -> Result<Tensor> {
        let (lines, heads) = (pattern.queries.spans.len(), self.config.num_heads);
        // [lines, heads, longest, d_kv]
        let project = |x: &Tensor, part: &str, side: &Lines| -> Result<Tensor> {
            let padded = self.pad(&self.linear(x, &layer.weight(part))?, side)?;
            Ok(padded
                .reshape((lines, (), heads, self.config.d_kv))?
                .transpose(1, 2)?
                .contiguous()?)
        };
        let normed = self.rms_norm(x, &layer.norm)?;
        let q = project(&normed, "q", &pattern.queries)?;
        let k = project(memory.unwrap_or(&normed), "k", &pattern.keys)?;
        let v = project(memory.unwrap_or(&normed), "v", &pattern.keys)?;
        let scores = q
            .matmul(&k.t()?)?
            .broadcast_add(&self.mask_and_bias(pattern)?)?;
        let shares = below_zero(&scores)?.exp()?;
        let mut probabilities = shares.broadcast_div(&shares.sum_keepdim(D::Minus1)?)?;
        if !layer.inner.is_off() {
            let keys = pattern.keys.longest();
            let factors = self.pad(&self.factors(&layer.inner, keys * heads)?, &pattern.queries)?;
            let factors = factors
                .reshape((lines, (), keys, heads))?
                .permute((0, 3, 1, 2))?;
            probabilities = probabilities.mul(&factors)?;
        }
        let mixed = probabilities.matmul(&v)?.transpose(1, 2)?.flatten_from(2)?;
        let y = self.linear(&self.unpad(&mixed, &pattern.queries)?, &layer.weight("o"))?;
        Ok((x + self.dropped(y, &layer.outer)?)?)
    }

    fn feed_forward(&self, x: &Tensor, layer: Sublayer) -> Result<Tensor> {
        let normed = self.rms_norm(x, &layer.norm)?;
        let up = |part| self.linear(&normed, &layer.weight(part));
        let hidden = match self.config.is_gated() {
            true => (up("wi_0")?.gelu()? * up("wi_1")?)?,
            false => up("wi")?.relu()?,
        };
        let y = self.linear(&self.dropped(hidden, &layer.inner)?, &layer.weight("wo"))?;
        Ok((x + self.dropped(y, &layer.outer)?)?)
    }

    fn norm(&self, x: &Tensor, weight: &str, dropout: Dropout) -> Result<Tensor> {
        self.dropped(self.rms_norm(x, weight)?, &dropout)
    }

    fn logits(&self, x: &Tensor, head: &str) -> Result<Tensor> {
        Ok(self.linear(x, head)?.detach())
    }

    fn cross_entropy(&self, x: &Tensor, head: &str, targets: &[u32], scale: f32) -> Result<Tensor> {
        let logits = below_zero(&self.linear(x, head)?)?;
        let targets = Tensor::from_slice(targets, (targets.len(), 1), &self.device)?;
        let losses = (logits.exp()?.sum_keepdim(1)?.log()? - logits.gather(&targets, 1)?)?;
        Ok((losses.sum_all()? * f64::from(scale))?)
    }

    fn backward(&mut self, loss: &Tensor) -> Result<()> {
        let gradients = loss.backward()?;
        for [weight, sum, ..] in self.parameters.values_mut() {
            if let Some(gradient) = gradients.get(weight) {
                *sum = sum.add(&gradient.detach())?;
            }
        }
        Ok(())
    }

    fn sum_gradients(&mut self, ranks: &Ranks) -> Result<()> {
        for [_, gradient, ..] in self.parameters.values_mut() {
            *gradient = ranks.sum_tensor(gradient)?;
        }
        Ok(())
    }

    fn gradient_norm(&self) -> Result<f32> {
        // By rows first: on CUDA each sum is the work of one block of threads.
        let squares = self
            .parameters
            .values()
            .map(|[_, g, ..]| g.sqr()?.sum(D::Minus1)?.sum_all());
        let squares = squares.collect::<candle_core::Result<Vec<_>>>()?;
        Ok(Tensor::stack(&squares, 0)?
            .sum_all()?
            .to_scalar::<f32>()?
            .sqrt())
    }

    fn update(&mut self, name: &str, update: Update) -> Result<()> {
        let times = |x: &Tensor, factor: f32| x * f64::from(factor);
        let [weight, gradient, mean, variance] = self.slots(name);
        let clipped = times(gradient, update.gradient_scale)?;
        *mean = (times(mean, BETAS.0)? + times(&clipped, 1.0 - BETAS.0)?)?;
        *variance = (times(variance, BETAS.1)? + times(&clipped.sqr()?, 1.0 - BETAS.1)?)?;
        let direction = mean.div(&(variance.sqrt()? + f64::from(update.epsilon))?)?;
        let next = (times(&weight.detach(), update.decay)? - times(&direction, update.step_size)?)?;
        Var::from_tensor(weight)?.set(&next)?;
        *gradient = gradient.zeros_like()?;
        Ok(())
    }

    fn read(&self, slot: Slot, name: &str) -> Result<Tensor32> {
        let tensor = &self.parameters[name][slot as usize];
        Ok(Tensor32 {
            shape: tensor.dims().to_vec(),
            values: tensor.flatten_all()?.to_vec1()?,
        })
    }

    fn write(&mut self, slot: Slot, name: &str, tensor: &Tensor32) -> Result<()> {
        let tensor = Tensor::from_slice(&tensor.values, tensor.shape.as_slice(), &self.device)?;
        self.slots(name)[slot as usize] = match slot {
            Slot::Weight => Var::from_tensor(&tensor)?.into_inner(),
            _ => tensor,
        };
        Ok(())
    }
}
