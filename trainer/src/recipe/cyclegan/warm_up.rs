//! Denoising before the paper's losses, which on a small budget would leave the generators copying.

use anyhow::Result;
use rand::Rng;
use rand::seq::IndexedRandom;
use restyle_core::detect::StyleId;

use crate::critics::Words;
use crate::model::{Example, Learner};
use crate::recipe::groundwork::Groundwork;

/// How often a marker gives way to a random one of the other style, and how often to nothing.
const SWAPPED: f64 = 0.8;
const DROPPED: f64 = 0.1;

fn corrupted(
    ground: &Groundwork,
    words: &Words,
    style: StyleId,
    other: StyleId,
    random: &mut impl Rng,
) -> Words {
    let mut noisy = words.clone();
    for marker in ground.markers(words, style).into_iter().rev() {
        let (draw, donor) = (random.random::<f64>(), ground.sentences.draw(other, random));
        match ground.markers(donor, other).choose(random) {
            Some(foreign) if draw < SWAPPED => {
                drop(noisy.splice(marker, donor[foreign.clone()].iter().cloned()))
            }
            _ if draw >= 1.0 - DROPPED => drop(noisy.drain(marker)),
            _ => {}
        }
    }
    noisy
}

/// One step of restoring real sentences. Returns the mean token loss.
pub fn learn(
    ground: &Groundwork,
    generator: &mut Learner,
    share: f32,
    random: &mut impl Rng,
) -> Result<f32> {
    let batch = ground.batch(random);
    let example = |(words, style): (&Words, StyleId)| {
        let other = ground.sentences.other_style(style, random);
        let noisy = corrupted(ground, words, style, other, random);
        Example {
            source: ground.vocabulary.prompted(&noisy, other, style),
            target: ground.vocabulary.target(words),
        }
    };
    let examples: Vec<Example> = batch.into_iter().map(example).collect();
    let tokens = examples
        .iter()
        .map(|example| example.target.len())
        .sum::<usize>() as f32;
    let weights = vec![1.0 / (tokens * ground.setup.ranks.count() as f32); examples.len()];
    let losses = generator.add_likelihood(&examples, &weights, random.random())?;
    generator
        .parameters
        .step(share * ground.config.cyclegan.warm_up_rate)?;
    Ok(losses.iter().sum::<f32>() / tokens)
}
