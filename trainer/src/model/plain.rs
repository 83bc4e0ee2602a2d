//! The backend made of stock candle ops: the twin that checks the others, and on a GPU what has no kernel of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use candle_core::{D, DType, Device, Tensor, Var};
use rayon::prelude::*;
use restyle_core::generator::{Tensor32, Weights};

use super::backend::{BETAS, Backend, Gelu, Slot, Sublayer, Update, select};
use super::batch::{Lines, Pattern};
use super::dropout::Dropout;
use crate::ranks::Ranks;

pub struct Plain {
    device: Device,
    /// By `Slot`. Only the weight is a variable.
    pub parameters: BTreeMap<String, [Tensor; 4]>,
}

impl Plain {
    pub fn new(weights: &Weights, device: &Device) -> Result<Self> {
        let mut parameters = BTreeMap::new();
        for (name, Tensor32 { shape, values }) in weights {
            let weight = Var::from_slice(values, &shape[..], device)?.into_inner();
            // Each has its own memory, as kernels write in place.
            let [gradient, mean, variance] = [(); 3].map(|()| weight.zeros_like());
            parameters.insert(name.clone(), [weight, gradient?, mean?, variance?]);
        }
        Ok(Self {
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
            .expect("names come from the weights")
    }

    fn product(&self, x: &Tensor, weight: &str) -> Result<Tensor> {
        Ok(x.matmul(&self.weight(weight).t()?)?)
    }

    /// Spelled out, as candle's own `rms_norm` has no backward pass.
    fn rms_norm(&self, x: &Tensor, weight: &str, epsilon: f32) -> Result<Tensor> {
        let rms = (x.sqr()?.mean_keepdim(1)? + f64::from(epsilon))?.sqrt()?;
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

    /// [rows, width] to [lines, longest, width]. Padding repeats a line's last row.
    fn pad(&self, x: &Tensor, lines: &Lines) -> Result<Tensor> {
        let longest = lines.longest();
        let rows = lines
            .spans
            .iter()
            .flat_map(|span| (0..longest).map(|i| (span.start + i).min(span.end - 1)));
        Ok(select(x, rows)?.reshape((lines.spans.len(), longest, x.dim(1)?))?)
    }

    /// [lines, longest, width] to [rows, width].
    fn unpad(&self, x: &Tensor, lines: &Lines) -> Result<Tensor> {
        let longest = lines.longest();
        let spans = lines.spans.iter().enumerate();
        select(
            &x.flatten_to(1)?,
            spans.flat_map(|(line, span)| line * longest..line * longest + span.len()),
        )
    }

    /// Attention without the scaling of its scores.
    fn mix(
        &self,
        [q, k, v]: [&Tensor; 3],
        heads: usize,
        pattern: &Pattern,
        dropout: &Dropout,
    ) -> Result<Tensor> {
        let (lines, head_width) = (pattern.queries.spans.len(), q.dim(1)? / heads);
        // [lines, heads, longest, head_width]
        let split = |x: &Tensor, side: &Lines| -> Result<Tensor> {
            Ok(self
                .pad(x, side)?
                .reshape((lines, (), heads, head_width))?
                .transpose(1, 2)?
                .contiguous()?)
        };
        let (q, k, v) = (
            split(q, &pattern.queries)?,
            split(k, &pattern.keys)?,
            split(v, &pattern.keys)?,
        );
        let scores = q
            .matmul(&k.t()?)?
            .broadcast_add(&self.mask_and_bias(pattern)?)?;
        let mut probabilities = self.softmax(&scores)?;
        if !dropout.is_off() {
            let keys = pattern.keys.longest();
            let factors = self.pad(&self.factors(dropout, keys * heads)?, &pattern.queries)?;
            let factors = factors
                .reshape((lines, (), keys, heads))?
                .permute((0, 3, 1, 2))?;
            probabilities = probabilities.mul(&factors)?;
        }
        let mixed = probabilities.matmul(&v)?.transpose(1, 2)?.flatten_from(2)?;
        self.unpad(&mixed, &pattern.queries)
    }

    /// Adds `layer`'s bias, if it has one.
    fn biased(&self, x: Tensor, layer: &str) -> Result<Tensor> {
        match self.parameters.get(&format!("{layer}.bias")) {
            Some([bias, ..]) => Ok(x.broadcast_add(bias)?),
            None => Ok(x),
        }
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
        let bias = select(self.weight(&positions.bias), buckets)?.t()?;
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
            select(self.weight(table), ids.iter().map(|&id| id as usize))?,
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
        let normed = self.rms_norm(x, &layer.norm, layer.config.layer_norm_epsilon)?;
        let source = memory.unwrap_or(&normed);
        let project = |x: &Tensor, part| self.product(x, &layer.weight(part));
        let qkv = [
            &project(&normed, "q")?,
            &project(source, "k")?,
            &project(source, "v")?,
        ];
        let y = project(
            &self.mix(qkv, layer.config.num_heads, pattern, &layer.inner)?,
            "o",
        )?;
        Ok((x + self.dropped(y, &layer.outer)?)?)
    }

    fn feed_forward(&self, x: &Tensor, layer: Sublayer) -> Result<Tensor> {
        let normed = self.rms_norm(x, &layer.norm, layer.config.layer_norm_epsilon)?;
        let up = |part| self.product(&normed, &layer.weight(part));
        let hidden = match layer.config.is_gated() {
            true => (up("wi_0")?.gelu()? * up("wi_1")?)?,
            false => up("wi")?.relu()?,
        };
        let y = self.product(&self.dropped(hidden, &layer.inner)?, &layer.weight("wo"))?;
        Ok((x + self.dropped(y, &layer.outer)?)?)
    }

    fn norm(&self, x: &Tensor, weight: &str, epsilon: f32, dropout: Dropout) -> Result<Tensor> {
        self.dropped(self.rms_norm(x, weight, epsilon)?, &dropout)
    }

    fn linear(&self, x: &Tensor, layer: &str) -> Result<Tensor> {
        self.biased(self.product(x, &format!("{layer}.weight"))?, layer)
    }

    fn layer_norm(&self, x: &Tensor, layer: &str, epsilon: f32) -> Result<Tensor> {
        let centred = x.broadcast_sub(&x.mean_keepdim(1)?)?;
        self.biased(
            self.rms_norm(&centred, &format!("{layer}.weight"), epsilon)?,
            layer,
        )
    }

    fn gelu(&self, x: &Tensor, form: Gelu) -> Result<Tensor> {
        Ok(match form {
            Gelu::Exact => x.gelu_erf()?,
            Gelu::Tanh => x.gelu()?,
        })
    }

    fn dropout(&self, x: &Tensor, dropout: Dropout) -> Result<Tensor> {
        self.dropped(x.clone(), &dropout)
    }

    fn softmax(&self, x: &Tensor) -> Result<Tensor> {
        let shares = below_zero(x)?.exp()?;
        Ok(shares.broadcast_div(&shares.sum_keepdim(D::Minus1)?)?)
    }

    fn attention(
        &self,
        [q, k, v]: [&Tensor; 3],
        heads: usize,
        pattern: &Arc<Pattern>,
        dropout: Dropout,
    ) -> Result<Tensor> {
        let q = (q * ((q.dim(1)? / heads) as f64).powf(-0.5))?;
        self.mix([&q, k, v], heads, pattern, &dropout)
    }

    fn recall(
        &self,
        [q, k, v]: [&Tensor; 3],
        heads: usize,
        pattern: &Arc<Pattern>,
    ) -> Result<Tensor> {
        let qkv = [q, &pattern.recalled(k)?, &pattern.recalled(v)?];
        self.mix(qkv, heads, pattern, &Dropout::none(0))
    }

    fn gru_gates(&self, input: &Tensor, own: &Tensor, state: &Tensor) -> Result<Tensor> {
        let (input, own) = (input.chunk(3, 1)?, own.chunk(3, 1)?);
        let gate = |index: usize| {
            ((&input[index] + &own[index])? * 0.5)?
                .tanh()?
                .affine(0.5, 0.5)
        };
        let new = (&input[2] + (gate(0)? * &own[2])?)?.tanh()?;
        Ok((&new + (gate(1)? * (state - &new)?)?)?)
    }

    fn blend(&self, shares: &Tensor, table: &str) -> Result<Tensor> {
        Ok(shares.matmul(&self.weight(table).detach())?)
    }

    fn cross_entropy(&self, x: &Tensor, head: &str, targets: &[u32]) -> Result<Tensor> {
        let logits = below_zero(&self.product(x, &format!("{head}.weight"))?)?;
        let targets = Tensor::from_slice(targets, (targets.len(), 1), &self.device)?;
        Ok((logits.exp()?.sum_keepdim(1)?.log()? - logits.gather(&targets, 1)?)?.squeeze(1)?)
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
