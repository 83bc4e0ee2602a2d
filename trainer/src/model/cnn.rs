//! TextCNN (Kim, 2014): a style classifier that can also read blends of tokens.

use anyhow::Result;
use candle_core::Tensor;
use rand::Rng;

use super::backend::{Backend, select};
use super::batch::Lines;
use super::blocks::label_losses;
use super::dropout::{Dropout, Noise};
use super::parameters::{Parameters, Setup, biased, untrained};

const EMBEDDING: &str = "embedding.weight";
const WINDOWS: [usize; 3] = [2, 3, 4];

pub struct TextCnn {
    pub parameters: Parameters,
}

impl TextCnn {
    /// `width` is that of the embedding, and the number of filters for each window.
    pub fn new(
        tokens: usize,
        width: usize,
        classes: usize,
        setup: &Setup,
        random: &mut impl Rng,
    ) -> Result<Self> {
        let mut shapes = vec![(EMBEDDING.to_owned(), vec![tokens, width])];
        for window in WINDOWS {
            shapes.extend(biased(&format!("window{window}"), &[width, window * width]));
        }
        shapes.extend(biased("classifier", &[classes, WINDOWS.len() * width]));
        let weights = untrained(&shapes, random);
        Ok(Self {
            parameters: Parameters::new(shapes, &weights, setup)?,
        })
    }

    /// For each line, of one token or more, a logit for each class.
    pub fn logits(&self, lines: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let backend = &*self.parameters.backend;
        self.parameters.each_pass(lines, |lines| {
            Ok(of_tokens(backend, lines.iter(), Noise::default())?.to_vec2()?)
        })
    }

    /// One step on lines and their classes. Returns the mean loss.
    pub fn learn(&mut self, batch: &[(Vec<u32>, usize)], rate: f32, seed: u64) -> Result<f32> {
        self.parameters
            .learn(batch, (rate, seed), |backend, batch, noise| {
                let logits = of_tokens(backend, batch.iter().map(|(line, _)| line), noise)?;
                label_losses(&logits, batch.iter().map(|&(_, class)| class))
            })
    }

    /// Soft sampling: each row's share of every token, times the embedding. [rows, width]
    pub(super) fn blend(&self, shares: &Tensor) -> Result<Tensor> {
        self.parameters.backend.blend(shares, EMBEDDING)
    }

    /// The logits of embedded lines.
    pub(super) fn of_blends(&self, x: &Tensor, lines: &Lines) -> Result<Tensor> {
        of_embedded(&*self.parameters.backend, x, lines, Noise::default())
    }
}

fn of_tokens<'a>(
    backend: &dyn Backend,
    lines: impl Iterator<Item = &'a Vec<u32>>,
    noise: Noise,
) -> Result<Tensor> {
    let lines = Lines::new(lines.map(|line| line.iter()));
    let x = backend.embed(EMBEDDING, &lines.ids, Dropout::none(lines.ids.len()))?;
    of_embedded(backend, &x, &lines, noise)
}

fn of_embedded(backend: &dyn Backend, x: &Tensor, lines: &Lines, noise: Noise) -> Result<Tensor> {
    let (rows, longest) = (lines.ids.len(), lines.longest());
    // Past a line's end, its last row stands in.
    let padded = lines
        .spans
        .iter()
        .flat_map(|span| (0..longest).map(|place| (span.start + place).min(span.end - 1)));
    let mut features = Vec::new();
    for window in WINDOWS {
        let windows = lines.spans.iter().flat_map(|span| {
            span.clone()
                .flat_map(move |row| (row..row + window).map(|row| row.min(span.end - 1)))
        });
        let filtered = backend.linear(
            &select(x, windows)?.reshape((rows, ()))?,
            &format!("window{window}"),
        )?;
        let by_line =
            select(&filtered, padded.clone())?.reshape((lines.spans.len(), longest, ()))?;
        // candle's `max` would give its gradient to each of the tied rows.
        features.push(
            by_line
                .gather(&by_line.detach().argmax_keepdim(1)?, 1)?
                .squeeze(1)?,
        );
    }
    let features = Tensor::cat(&features, 1)?.relu()?;
    backend.linear(
        &backend.dropout(&features, noise.sites(&lines.firsts()).next())?,
        "classifier",
    )
}
