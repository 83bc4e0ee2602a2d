//! Equation 11, and how its losses reach the generators.
//!
//! Text is discrete, and the judges have their own tokenizers. So each sentence gets several sampled
//! rewrites, and a policy gradient moves its generator toward those that cost less than the others.

use anyhow::Result;
use rand::Rng;
use rayon::prelude::*;
use restyle_core::detect::{StyleId, probabilities};
use restyle_core::generator::limit;
use restyle_core::rewrite::generator_index;
use restyle_core::text::prose;

use super::CycleGan;
use crate::config::Cycle;
use crate::critics::Words;
use crate::model::{Bert, Example, Latent};
use crate::recipe::Figures;

const FAKE: usize = 0;
const REAL: usize = 1;
/// How much more than its sentence's worst rewrite a sample costs that is no sentence.
const MALFORMED: f32 = 2.0;

/// One sampled rewrite of a real sentence.
struct Attempt {
    /// The sentence's place in the batch.
    sentence: usize,
    from: StyleId,
    to: StyleId,
    /// From the sentence to the sample.
    forth: Example,
    /// From the sample to the sentence, and the sample as the judges read it. `None` if it is no sentence.
    back: Option<(Example, String)>,
}

/// An attempt that is a sentence.
struct Rewrite<'a> {
    attempt: &'a Attempt,
    back: &'a Example,
    text: &'a String,
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}

/// The cross-entropy of each text with its class: equations 6 and 9.
fn cross_entropy(judge: &Bert, texts: Vec<(String, usize)>) -> Result<Vec<f32>> {
    let (texts, classes): (Vec<_>, Vec<_>) = texts.into_iter().unzip();
    let loss = |(logits, class): (&Vec<f32>, usize)| {
        -probabilities(logits)[class].max(f32::MIN_POSITIVE).ln()
    };
    Ok(judge
        .logits(&texts)?
        .iter()
        .zip(classes)
        .map(loss)
        .collect())
}

/// Calls `work` for each of `count` networks with the items that `network` gives it. Returns the results by item.
fn by_network<T>(
    items: &[T],
    count: usize,
    network: impl Fn(&T) -> usize,
    mut work: impl FnMut(usize, Vec<&T>) -> Result<Vec<f32>>,
) -> Result<Vec<f32>> {
    let mut results = vec![0.0; items.len()];
    for index in 0..count {
        let (places, own): (Vec<usize>, Vec<&T>) = items
            .iter()
            .enumerate()
            .filter(|(_, item)| network(item) == index)
            .unzip();
        places
            .into_iter()
            .zip(work(index, own)?)
            .for_each(|(place, result)| results[place] = result);
    }
    Ok(results)
}

/// How much less than the mean of the others each cost is, over their number. For two samples this
/// is the unbiased estimate, although equal samples come only once: they would cancel.
fn advantages(costs: &[Option<f32>]) -> Vec<f32> {
    let worst = costs.iter().flatten().copied().fold(0.0, f32::max);
    let costs: Vec<f32> = costs
        .iter()
        .map(|cost| cost.unwrap_or(worst + MALFORMED))
        .collect();
    let (baseline, others) = (mean(&costs), (costs.len() - 1).max(1) as f32);
    costs
        .iter()
        .map(|cost| (baseline - cost) / others)
        .collect()
}

impl CycleGan {
    /// One step of every network on equation 11.
    pub(super) fn learn(&mut self, share: f32, random: &mut impl Rng) -> Result<Figures> {
        let config = self.ground.config.cyclegan.clone();
        let batch: Vec<(Words, StyleId)> = self
            .ground
            .batch(random)
            .into_iter()
            .map(|(words, style)| (words.clone(), style))
            .collect();
        let attempts = self.sample(&batch, random)?;
        let rewrites = attempts.iter().filter_map(|attempt| {
            attempt.back.as_ref().map(|(back, text)| Rewrite {
                attempt,
                back,
                text,
            })
        });
        let rewrites: Vec<Rewrite> = rewrites.collect();

        let terms = [
            (
                "adversarial",
                config.lambda_gen,
                self.adversarial_loss(&rewrites)?,
            ),
            (
                "cycle",
                config.lambda_cyc,
                self.cycle_loss(&rewrites, random.random())?,
            ),
            ("style", config.lambda_style, self.style_loss(&rewrites)?),
        ];
        let mut cost_of_rewrite = (0..rewrites.len()).map(|place| {
            terms
                .iter()
                .map(|(_, lambda, losses)| lambda * losses[place])
                .sum()
        });
        let costs: Vec<Option<f32>> = attempts
            .iter()
            .map(|attempt| attempt.back.as_ref().and_then(|_| cost_of_rewrite.next()))
            .collect();
        self.policy_gradient(&attempts, &costs, random.random())?;
        for generator in &mut self.generators {
            generator
                .parameters
                .step(share * self.ground.config.learn.rate)?;
        }

        let weighted = terms.iter().filter(|(_, lambda, _)| *lambda > 0.0);
        let mut figures: Figures = weighted
            .map(|(name, _, losses)| (*name, mean(losses)))
            .collect();
        if config.lambda_dis > 0.0 && !self.discriminators.is_empty() {
            figures.push((
                "discriminator",
                self.discriminator_loss(&batch, &rewrites, share, random.random())?,
            ));
        }
        Ok(figures)
    }

    /// The distinct samples of each sentence, toward another style at random.
    fn sample(&self, batch: &[(Words, StyleId)], random: &mut impl Rng) -> Result<Vec<Attempt>> {
        let (generators, ground) = (self.quantized(&self.weights()?)?, &self.ground);
        let (vocabulary, samples) = (&ground.vocabulary, ground.config.cyclegan.samples);
        let draws: Vec<(StyleId, u64)> = batch
            .iter()
            .map(|(_, from)| (ground.sentences.other_style(*from, random), random.random()))
            .collect();
        let attempts = batch.par_iter().zip(draws).enumerate().flat_map_iter(
            |(sentence, ((words, from), (to, seed)))| {
                let (from, source) = (*from, vocabulary.prompted(words, *from, to));
                let generator = &generators[generator_index(from, to, generators.len())];
                let samples =
                    generator
                        .read(&source)
                        .sample(samples, 1.0, seed, limit(source.len()));
                samples.into_iter().map(move |sample| {
                    let back = vocabulary.words(&sample.tokens).map(|rewrite| {
                        (
                            Example {
                                source: vocabulary.prompted(&rewrite, to, from),
                                target: vocabulary.target(words),
                            },
                            prose(&rewrite),
                        )
                    });
                    Attempt {
                        sentence,
                        from,
                        to,
                        forth: Example {
                            source: source.clone(),
                            target: sample.tokens,
                        },
                        back,
                    }
                })
            },
        );
        Ok(attempts.collect())
    }

    /// How surely the target style's discriminator takes each rewrite for generated.
    fn adversarial_loss(&self, rewrites: &[Rewrite]) -> Result<Vec<f32>> {
        by_network(
            rewrites,
            self.discriminators.len(),
            |rewrite| rewrite.attempt.to,
            |style, own| {
                cross_entropy(
                    &self.discriminators[style],
                    own.iter()
                        .map(|rewrite| (rewrite.text.clone(), REAL))
                        .collect(),
                )
            },
        )
    }

    /// Equation 6.
    fn style_loss(&self, rewrites: &[Rewrite]) -> Result<Vec<f32>> {
        let texts = rewrites
            .iter()
            .map(|rewrite| (rewrite.text.clone(), rewrite.attempt.to));
        match &self.classifier {
            Some(classifier) => cross_entropy(classifier, texts.collect()),
            None => Ok(vec![0.0; rewrites.len()]),
        }
    }

    /// Equation 10, or its stand-in in latent space. Its own gradient is added to the generator that
    /// leads back, and for the sentence level to both encoders.
    fn cycle_loss(&mut self, rewrites: &[Rewrite], seed: u64) -> Result<Vec<f32>> {
        let (config, count) = (&self.ground.config.cyclegan, self.generators.len());
        if config.lambda_cyc == 0.0 {
            return Ok(vec![0.0; rewrites.len()]);
        }
        let weight = config.lambda_cyc / (rewrites.len() * self.ground.setup.ranks.count()) as f32;
        let length = mean(
            &rewrites
                .iter()
                .map(|rewrite| rewrite.back.target.len() as f32)
                .collect::<Vec<_>>(),
        );
        let leads_back =
            |rewrite: &Rewrite| generator_index(rewrite.attempt.to, rewrite.attempt.from, count);
        by_network(rewrites, count, leads_back, |second, own| {
            let (generators, weights) = (&mut self.generators, vec![weight; own.len()]);
            let back: Vec<Example> = own.iter().map(|rewrite| rewrite.back.clone()).collect();
            match config.cycle {
                Cycle::Sequence => {
                    let losses = generators[second].add_likelihood(
                        &back,
                        &vec![weight / length; own.len()],
                        seed,
                    )?;
                    Ok(losses.iter().map(|loss| loss / length).collect())
                }
                Cycle::Token => {
                    generators[second].add_distance(&back, &weights, Latent::Token, seed)
                }
                Cycle::Sentence => {
                    let (first, forth): (_, Vec<Example>) = (
                        count - 1 - second,
                        own.iter()
                            .map(|rewrite| rewrite.attempt.forth.clone())
                            .collect(),
                    );
                    let (sentences, rewrites) = (
                        generators[first].pooled(&forth)?,
                        generators[second].pooled(&back)?,
                    );
                    generators[first].add_distance(
                        &forth,
                        &weights,
                        Latent::Sentence(&rewrites),
                        seed,
                    )?;
                    generators[second].add_distance(
                        &back,
                        &weights,
                        Latent::Sentence(&sentences),
                        seed,
                    )
                }
            }
        })
    }

    /// Adds the gradient of equations 4 and 5 through the choice of each rewrite.
    fn policy_gradient(
        &mut self,
        attempts: &[Attempt],
        costs: &[Option<f32>],
        seed: u64,
    ) -> Result<()> {
        let scale = 1.0 / (self.ground.config.learn.batch * self.ground.setup.ranks.count()) as f32;
        let (mut weighted, mut first) = (Vec::new(), 0);
        for rivals in attempts.chunk_by(|a, b| a.sentence == b.sentence) {
            weighted.extend(
                rivals
                    .iter()
                    .zip(advantages(&costs[first..][..rivals.len()]))
                    .filter(|(_, advantage)| *advantage != 0.0),
            );
            first += rivals.len();
        }
        let count = self.generators.len();
        by_network(
            &weighted,
            count,
            |(attempt, _)| generator_index(attempt.from, attempt.to, count),
            |index, own| {
                let (examples, weights): (Vec<_>, Vec<_>) = own
                    .iter()
                    .map(|(attempt, advantage)| (attempt.forth.clone(), scale * advantage))
                    .unzip();
                self.generators[index].add_likelihood(&examples, &weights, seed)
            },
        )?;
        Ok(())
    }

    /// Equations 7 to 9: a step of each discriminator on its style's sentences, and one rewrite of each other sentence.
    fn discriminator_loss(
        &mut self,
        batch: &[(Words, StyleId)],
        rewrites: &[Rewrite],
        share: f32,
        seed: u64,
    ) -> Result<f32> {
        let config = &self.ground.config.cyclegan;
        let firsts = rewrites
            .chunk_by(|a, b| a.attempt.sentence == b.attempt.sentence)
            .map(|rivals| &rivals[0]);
        let mut losses = Vec::new();
        for (style, discriminator) in self.discriminators.iter_mut().enumerate() {
            let real = batch
                .iter()
                .filter(|(_, own)| *own == style)
                .map(|(words, _)| (prose(words), REAL));
            let fake = firsts
                .clone()
                .filter(|rewrite| rewrite.attempt.to == style)
                .map(|rewrite| (rewrite.text.clone(), FAKE));
            // The sum of the two kinds' means is twice the mean of all.
            let (texts, weight): (Vec<_>, _) =
                (real.chain(fake).collect(), 2.0 * config.lambda_dis);
            losses.push(
                discriminator.learn(&texts, weight, share * config.discriminator_rate, seed)?
                    / config.lambda_dis,
            );
        }
        Ok(mean(&losses))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheaper_sample_gains_and_a_malformed_one_loses() {
        assert_eq!(advantages(&[Some(1.0), Some(4.0)]), [1.5, -1.5]);
        assert_eq!(advantages(&[None, Some(4.0)]), [-1.0, 1.0]);
        assert_eq!(advantages(&[Some(3.0)]), [0.0]);
        assert_eq!(advantages(&[None, None]), [0.0, 0.0]);
    }
}
