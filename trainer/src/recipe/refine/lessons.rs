//! The stages of `refine`, the pairs that they propose, and the examples made from those.

use rand::Rng;
use rand::seq::IndexedRandom;
use restyle_core::detect::{Key, StyleId};
use restyle_core::generator::{END, Generator};
use restyle_core::rank::{Critics, Judge};
use restyle_core::rewrite::{Proposer, swap_candidates};
use restyle_core::text::NAME;
use restyle_core::vocabulary::Vocabulary;

use super::Pair;
use super::masks::masked;
use super::pairs::keep_best;
use crate::config::Config;
use crate::critics::Words;
use crate::model::Example;
use crate::recipe::{Sentences, random};
use crate::run::{Stage, Work};

/// The stage counts for piles of `FULL_SIZE` sentences or more: matches, infill steps, proposals and steps a round.
const FULL_BUDGET: [usize; 4] = [100_000, 1500, 7000, 600];
const FULL_SIZE: f64 = 300_000.0;
/// The share of its whole rewrites that a stage keeps.
const KEPT: f32 = 0.6;
/// How often a pair is drawn from the generator's own, which are better than the swaps' but fewer.
const PROPOSED: f64 = 0.55;
/// The need from which a training sentence counts as styled. Below it, rewrites are too often wrong to learn from.
const STYLED: f32 = 0.25;
/// How many ways of filling in its masks are sampled for a sentence.
const FILLS: usize = 4;
/// How often an example's noun gives way to a name or a rare word, so that the generator learns to carry any word over.
const DISGUISED: f64 = 0.2;

/// What a batch is made of, as shares. The rest are pairs read backward, from the rewrite to the
/// real sentence: their targets are real text, so they teach fluency that the rewrites lack.
struct Mix {
    infill: f64,
    unchanged: f64,
    forward: f64,
}

const FIRST_MIX: Mix = Mix {
    infill: 0.5,
    unchanged: 0.02,
    forward: 0.18,
};
const LATER_MIX: Mix = Mix {
    infill: 0.35,
    unchanged: 0.03,
    forward: 0.28,
};

/// The stages of a run on `sentences` training sentences.
pub fn stages(config: &Config, sentences: usize) -> Vec<Stage> {
    let scale = (sentences as f64 / FULL_SIZE).sqrt().clamp(0.12, 1.0);
    let [matches, infill, proposals, learn] = FULL_BUDGET.map(|full| {
        config
            .minutes
            .is_none()
            .then_some((full as f64 * scale) as usize)
    });
    let steps = &config.steps;
    // Within a stage the generator does not change, so a second pass over the sentences would find nothing new.
    let once = |count: Option<usize>| Some(count.unwrap_or(sentences).min(sentences));
    let stage = |name: String, work, count, share| Stage {
        name,
        work,
        count,
        share,
        phase: 0,
    };

    let mut stages = vec![
        stage(
            "match".into(),
            Work::Match,
            once(steps.matches.or(matches)),
            0.04,
        ),
        stage("infill".into(), Work::Learn, steps.infill.or(infill), 0.42),
    ];
    let share = 1.0 / steps.rounds.max(1) as f64;
    for round in 1..=steps.rounds {
        stages.push(stage(
            format!("propose {round}"),
            Work::Propose,
            once(steps.proposals.or(proposals)),
            0.14 * share,
        ));
        stages.push(stage(
            format!("learn {round}"),
            Work::Learn,
            steps.learn.or(learn),
            0.4 * share,
        ));
    }
    stages
}

pub struct Lessons<'a> {
    pub sentences: &'a Sentences,
    pub critics: &'a Critics,
    pub vocabulary: &'a Vocabulary,
    pub seed: u64,
}

impl Lessons<'_> {
    /// The best rewrite of the run's `item`th sentence, if it needs one and one is whole.
    /// Without a generator, only swaps are tried.
    pub fn propose(
        &self,
        generator: Option<&dyn Generator>,
        stage: usize,
        item: usize,
    ) -> Option<Pair> {
        let Lessons {
            sentences,
            critics,
            vocabulary,
            seed,
        } = *self;
        let mut random = random(seed, stage, item);
        let from = item % sentences.styles.len();
        let pile = &sentences.train[from];
        let words = &pile[item / sentences.styles.len() % pile.len()];
        let judge = Judge::new(
            critics,
            words,
            self.sentences.other_style(from, &mut random),
        );
        if judge.need() < STYLED {
            return None;
        }
        let (best, log_prob) = match generator {
            None => (swap_candidates(&judge).into_iter().next()?, 0.0),
            Some(generator) => {
                let masked = masked(&judge, &mut random);
                let ranked = Proposer {
                    vocabulary,
                    critics,
                    generator,
                }
                .explore(&judge, &masked, FILLS, random.random());
                ranked
                    .into_iter()
                    .next()
                    .map(|best| (best.candidate, best.log_prob))?
            }
        };
        Pair::new(stage, from, &judge, best, log_prob, &critics.weights)
    }

    /// Drops the weaker pairs of a stage that has ended.
    pub fn select(&self, pairs: &mut Vec<Pair>, stage: usize) {
        keep_best(pairs, stage, KEPT);
    }

    /// The examples of one step.
    pub fn batch(&self, pairs: &[Pair], stage: usize, step: usize, size: usize) -> Vec<Example> {
        let mut random = random(self.seed, stage, step);
        let is_first = pairs.last().is_none_or(|pair| pair.stage == 0);
        let mix = if is_first { FIRST_MIX } else { LATER_MIX };
        let proposed = &pairs[pairs.partition_point(|pair| !is_first && pair.stage == 0)..];
        let example = |_| {
            let pairs = if random.random_bool(PROPOSED) {
                proposed
            } else {
                pairs
            };
            let (mut source, mut target, style) = self.lesson(&mix, pairs, &mut random);
            if random.random_bool(DISGUISED) {
                self.disguise(&mut source, &mut target, &mut random);
            }
            Example {
                source: self.vocabulary.source(&source, style),
                target: self.vocabulary.target(&target),
            }
        };
        (0..size).map(example).collect()
    }

    /// What the generator reads, what it should write, and the style of that.
    fn lesson(&self, mix: &Mix, pairs: &[Pair], random: &mut impl Rng) -> (Words, Words, StyleId) {
        let draw: f64 = random.random();
        if let Some(pair) = pairs
            .choose(random)
            .filter(|_| draw >= mix.infill + mix.unchanged)
        {
            return match draw < mix.infill + mix.unchanged + mix.forward {
                true => (pair.real.clone(), pair.rewrite.clone(), pair.to),
                false => (pair.rewrite.clone(), pair.real.clone(), pair.from),
            };
        }
        let style = random.random_range(0..self.sentences.styles.len());
        let words = self.sentences.draw(style, random);
        let judge = Judge::new(
            self.critics,
            words,
            self.sentences.other_style(style, random),
        );
        if draw >= mix.unchanged {
            return (masked(&judge, random), words.clone(), style);
        }
        let is_neutral = judge.need() < STYLED;
        (
            words.clone(),
            words.clone(),
            if is_neutral { judge.to } else { style },
        )
    }

    /// Replaces a noun that both sides share.
    fn disguise(&self, source: &mut Words, target: &mut Words, random: &mut impl Rng) {
        let lexicon = &self.critics.lexicon;
        let nouns: Vec<&String> = source
            .iter()
            .filter(|word| lexicon.is_noun(Key::word(word)) && target.contains(word))
            .collect();
        let Some(noun) = nouns.choose(random).map(|&noun| noun.clone()) else {
            return;
        };
        let token = random.random_range(0..self.vocabulary.size() as u32);
        let rare = self
            .vocabulary
            .words(&[token, END])
            .and_then(|mut words| words.pop());
        let is_rare = |word: &String| {
            word.len() > 3
                && word.chars().all(char::is_alphabetic)
                && lexicon.count(Key::word(word)) < 20
        };
        let disguise = rare.filter(is_rare).unwrap_or_else(|| NAME.to_owned());
        source
            .iter_mut()
            .chain(target)
            .filter(|word| **word == noun)
            .for_each(|word| word.clone_from(&disguise));
    }
}
