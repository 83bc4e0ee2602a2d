//! The matching and generation modules of Qian et al., in training.
//!
//! A source is a style's token and then a masked sentence. Activations are [rows, width].

use std::sync::Arc;

use anyhow::Result;
use candle_core::{DType, Tensor};
use rand::Rng;
use restyle_core::generator::{Architecture, END, GruConfig, START, Weights};

use super::backend::{Backend, select};
use super::batch::{Example, Lines, Pattern};
use super::blocks::label_losses;
use super::cnn::TextCnn;
use super::device::{advise_on_memory, on_best_thread};
use super::dropout::Dropout;
use super::learner;
use super::parameters::{Parameters, Setup, untrained};
use super::t5::EMBEDDING;

/// How many tokens longer than its source a transferred sentence may grow.
const GROWTH: usize = 3;

pub struct Gru {
    /// Its candidates are those of the current step.
    pub config: GruConfig,
    pub parameters: Parameters,
}

/// What the decoder attends to.
struct Memory {
    lines: Lines,
    keys: Tensor,
    values: Tensor,
}

/// The decoder between two tokens.
struct Decoding {
    /// The lines that have not ended, one for each row.
    open: Vec<usize>,
    state: Tensor,
    context: Tensor,
}

impl Decoding {
    /// Keeps the rows for which `goes_on` holds, given the row and its line. `None` if there are none.
    fn retain(self, goes_on: impl Fn(usize, usize) -> bool) -> Result<Option<Self>> {
        let rows: Vec<usize> = (0..self.open.len())
            .filter(|&row| goes_on(row, self.open[row]))
            .collect();
        if rows.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            open: rows.iter().map(|&row| self.open[row]).collect(),
            state: select(&self.state, rows.iter().copied())?,
            context: select(&self.context, rows)?,
        }))
    }
}

/// Puts the rows of `steps` in the order of the `places` noted for them.
fn in_order<Place: Ord>(steps: &[Tensor], places: &[Place]) -> Result<Tensor> {
    let mut rows: Vec<usize> = (0..places.len()).collect();
    rows.sort_by_key(|&row| &places[row]);
    select(&Tensor::cat(steps, 0)?, rows)
}

impl Gru {
    pub fn new(config: GruConfig, setup: &Setup, random: &mut impl Rng) -> Result<Self> {
        let shapes = learner::shapes(&Architecture::Gru(config.clone()), &Weights::new())?;
        let weights = untrained(&shapes, random);
        Ok(Self {
            config,
            parameters: Parameters::new(shapes, &weights, setup)?,
        })
    }

    /// Adds the gradient of `weight` times the reconstruction loss, and returns that loss.
    pub fn add_reconstruction(&mut self, examples: &[Example], weight: f32) -> Result<f32> {
        self.add(weight, |gru| gru.reconstruction_loss(examples))
    }

    /// The same for the classification loss. Each source has its target style.
    pub fn add_classification(
        &mut self,
        sources: &[(Vec<u32>, usize)],
        classifier: &TextCnn,
        weight: f32,
    ) -> Result<f32> {
        self.add(weight, |gru| gru.classification_loss(sources, classifier))
    }

    fn add(
        &mut self,
        weight: f32,
        loss: impl FnOnce(&Self) -> Result<Tensor> + Send,
    ) -> Result<f32> {
        let work = |gru: &mut Self| {
            let loss = loss(gru)?;
            gru.parameters.backward(&(&loss * f64::from(weight))?)?;
            Ok(loss.to_scalar()?)
        };
        on_best_thread(&self.parameters.setup.device.clone(), || work(self))
            .map_err(advise_on_memory)
    }

    /// Equation 10, as a mean over tokens.
    pub(super) fn reconstruction_loss(&self, examples: &[Example]) -> Result<Tensor> {
        let (memory, start) = self.read(examples.iter().map(|example| &example.source))?;
        let (mut decoding, mut outputs, mut targets) = (Some(start), Vec::new(), Vec::new());
        while let Some(mut now) = decoding {
            let place = outputs.len();
            let before = |&line: &usize| {
                place
                    .checked_sub(1)
                    .map_or(START, |last| examples[line].target[last])
            };
            let tokens: Vec<u32> = now.open.iter().map(before).collect();
            outputs.push(self.decode(&mut now, &tokens, &memory)?);
            targets.extend(now.open.iter().map(|&line| examples[line].target[place]));
            decoding = now.retain(|_, line| place + 1 < examples[line].target.len())?;
        }
        Ok(self
            .backend()
            .cross_entropy(&Tensor::cat(&outputs, 0)?, "shared", &targets)?
            .mean_all()?)
    }

    /// Equation 11. The decoder follows its likeliest tokens, and the classifier reads each step's softmax.
    pub(super) fn classification_loss(
        &self,
        sources: &[(Vec<u32>, usize)],
        classifier: &TextCnn,
    ) -> Result<Tensor> {
        let (memory, start) = self.read(sources.iter().map(|(source, _)| source))?;
        let (mut decoding, mut blends, mut places) = (Some(start), Vec::new(), Vec::new());
        let mut written: Vec<Vec<u32>> = vec![Vec::new(); sources.len()];
        while let Some(mut now) = decoding {
            let tokens: Vec<u32> = now
                .open
                .iter()
                .map(|&line| *written[line].last().unwrap_or(&START))
                .collect();
            let logits = self
                .backend()
                .linear(&self.decode(&mut now, &tokens, &memory)?, "shared")?;
            let likeliest: Vec<u32> = logits.detach().argmax(1)?.to_vec1()?;
            for (&line, &token) in now.open.iter().zip(&likeliest) {
                places.push((line, blends.len()));
                written[line].push(token);
            }
            blends.push(classifier.blend(&self.backend().softmax(&logits)?)?);
            let has_room = |line: usize| blends.len() < memory.lines.spans[line].len() + GROWTH;
            decoding = now.retain(|row, line| likeliest[row] != END && has_room(line))?;
        }
        let lines = Lines::new(written.iter().map(|line| line.iter()));
        let logits = classifier.of_blends(&in_order(&blends, &places)?, &lines)?;
        Ok(label_losses(&logits, sources.iter().map(|&(_, style)| style))?.mean_all()?)
    }

    fn backend(&self) -> &dyn Backend {
        &*self.parameters.backend
    }

    fn embed(&self, tokens: &[u32]) -> Result<Tensor> {
        let rows = self
            .backend()
            .embed(EMBEDDING, tokens, Dropout::none(tokens.len()))?;
        Ok((rows * (self.config.width as f64).sqrt())?)
    }

    /// `input` has been through the cell's projection.
    fn step(&self, cell: &str, input: &Tensor, state: &Tensor) -> Result<Tensor> {
        self.backend().gru_gates(
            input,
            &self.backend().linear(state, &format!("{cell}.state"))?,
            state,
        )
    }

    /// Equations 5 and 8: each row's states in both directions.
    fn bilm(&self, x: &Tensor, lines: &Lines) -> Result<Tensor> {
        // With the longest lines first, those that go on are always the first rows of the state.
        let mut spans = lines.spans.clone();
        spans.sort_by_key(|span| std::cmp::Reverse(span.len()));
        let direction = |cell: &str, is_forward: bool| {
            let inputs = self.backend().linear(x, &format!("{cell}.input"))?;
            let mut state =
                Tensor::zeros((spans.len(), self.config.width / 2), DType::F32, x.device())?;
            let (mut states, mut places) = (Vec::new(), Vec::new());
            for step in 0..lines.longest() {
                let open = spans.iter().take_while(|span| step < span.len());
                let rows: Vec<usize> = open
                    .map(|span| {
                        if is_forward {
                            span.start + step
                        } else {
                            span.end - 1 - step
                        }
                    })
                    .collect();
                state = self.step(
                    cell,
                    &select(&inputs, rows.iter().copied())?,
                    &state.narrow(0, 0, rows.len())?,
                )?;
                states.push(state.clone());
                places.extend(rows);
            }
            in_order(&states, &places)
        };
        Ok(Tensor::cat(
            &[direction("forward", true)?, direction("backward", false)?],
            1,
        )?
        .contiguous()?)
    }

    /// Equations 6 and 7: the embedded sentences, with a blend of its style's markers for each mask.
    fn matched(&self, lines: &Lines, styles: &[u32]) -> Result<Tensor> {
        let x = self.embed(&lines.ids)?;
        let masks_toward = |style: u32| -> Vec<usize> {
            let rows = lines
                .spans
                .iter()
                .zip(styles)
                .filter(|(_, to)| **to == style)
                .flat_map(|(span, _)| span.clone());
            rows.filter(|&row| lines.ids[row] == self.config.mask)
                .collect()
        };
        let groups = self
            .config
            .candidates
            .iter()
            .map(|(style, markers)| (masks_toward(*style), markers));
        let groups: Vec<_> = groups
            .filter(|(masks, markers)| !masks.is_empty() && !markers.is_empty())
            .collect();
        if groups.is_empty() {
            return Ok(x);
        }
        let masks: Vec<usize> = groups
            .iter()
            .flat_map(|(masks, _)| masks)
            .copied()
            .collect();
        let queries = Lines::new(
            groups
                .iter()
                .map(|(masks, _)| masks.iter().map(|&row| &lines.ids[row])),
        );
        let candidates = Lines::new(groups.iter().map(|(_, markers)| markers.iter()));
        let contexts = select(&self.bilm(&x, lines)?, masks.iter().copied())?;
        let markers = self.embed(&candidates.ids)?;
        let blends = self.attend(
            &self.backend().linear(&contexts, "match")?,
            [&markers, &markers],
            queries,
            candidates,
        )?;
        let mut rows: Vec<usize> = (0..lines.ids.len()).collect();
        for (blend, &mask) in masks.iter().enumerate() {
            rows[mask] = lines.ids.len() + blend;
        }
        select(&Tensor::cat(&[x, blends], 0)?, rows)
    }

    fn attend(
        &self,
        q: &Tensor,
        [k, v]: [&Tensor; 2],
        queries: Lines,
        keys: Lines,
    ) -> Result<Tensor> {
        let dropout = Dropout::none(queries.ids.len());
        let pattern = Arc::new(Pattern::across(&Arc::new(queries), &Arc::new(keys)));
        self.backend().attention([q, k, v], 1, &pattern, dropout)
    }

    /// Encodes sources, and starts the decoder from each one's style vector.
    fn read<'a>(
        &self,
        sources: impl Iterator<Item = &'a Vec<u32>> + Clone,
    ) -> Result<(Memory, Decoding)> {
        let styles: Vec<u32> = sources.clone().map(|source| source[0]).collect();
        let lines = Lines::new(sources.map(|source| source[1..].iter()));
        let sentences = self.matched(&lines, &styles)?;
        let (keys, state) = (self.bilm(&sentences, &lines)?, self.embed(&styles)?);
        let start = Decoding {
            open: (0..styles.len()).collect(),
            context: state.zeros_like()?,
            state,
        };
        Ok((
            Memory {
                lines,
                values: (&keys + sentences)?,
                keys,
            },
            start,
        ))
    }

    /// Equation 9: one step after `tokens`. Returns what the head reads.
    fn decode(&self, decoding: &mut Decoding, tokens: &[u32], memory: &Memory) -> Result<Tensor> {
        let backend = self.backend();
        let input = backend.linear(&(self.embed(tokens)? + &decoding.context)?, "decoder.input")?;
        decoding.state = self.step("decoder", &input, &decoding.state)?;
        let spans = decoding
            .open
            .iter()
            .map(|&line| memory.lines.spans[line].clone());
        let seen = Lines::new(spans.clone().map(|span| memory.lines.ids[span].iter()));
        let (keys, values) = (
            select(&memory.keys, spans.clone().flatten())?,
            select(&memory.values, spans.flatten())?,
        );
        decoding.context = self.attend(
            &backend.linear(&decoding.state, "query")?,
            [&keys, &values],
            seen.firsts(),
            seen,
        )?;
        let mixed = backend
            .linear(
                &Tensor::cat(&[&decoding.state, &decoding.context], 1)?,
                "mix",
            )?
            .tanh()?;
        Ok((backend.linear(&mixed, "output")? + &decoding.context)?)
    }
}
