//! What one family's sentences teach: the pairs that they propose, and the examples made from those.

use rand::Rng;
use rand::seq::IndexedRandom;
use restyle_core::detect::{Key, StyleId};
use restyle_core::generator::{END, Generator};
use restyle_core::rank::{Critics, Judge};
use restyle_core::rewrite::{Draft, Family, Proposer, swap_candidates};
use restyle_core::text::NAME;
use restyle_core::vocabulary::Vocabulary;

use super::course::Course;
use super::masks::masked;
use super::pairs::{Pair, Stock};
use super::variants::{joined, partly_done};
use crate::config::Config;
use crate::critics::{Paired, Words};
use crate::model::Example;
use crate::recipe::{Sentences, random};

/// With this many given pairs, half of all examples come from them; never fewer than `LEAST_PAIRED`.
const HALF_PAIRED: f64 = 500.0;
const LEAST_PAIRED: f64 = 0.25;
/// The shares of those examples that start from a sentence of the target style's pile, from a pair's
/// own target, and from a pair with some of its clauses done, where it has several.
const LEFT_ALONE: f64 = 0.05;
const DONE: f64 = 0.03;
const PARTLY_DONE: f64 = 0.3;
/// How often two of them are joined into one sentence, where they can be.
const JOINED: f64 = 0.1;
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

/// What the generator reads, what it should write, and the style of that.
type Lesson = (Words, Words, StyleId);

pub struct Lessons<'a> {
    course: usize,
    pub sentences: &'a Sentences,
    family: &'a Family,
    critics: &'a Critics,
    vocabulary: &'a Vocabulary,
    seed: u64,
    /// The share of examples that come from the given pairs.
    paired_share: f64,
    /// The pairs that a teacher made, and their share of those examples.
    taught: (&'a [Paired], f64),
}

/// Fills `batch` up to `size`. Families take part by the square root of their size, a teacher's pairs included.
pub fn fill(
    batch: &mut Vec<Example>,
    size: usize,
    stocks: &[(Lessons, Stock)],
    random: &mut impl Rng,
) {
    let weight = |(lessons, _): &(Lessons, _)| {
        let taught = lessons.taught.0.iter().map(|pairs| pairs.rows.len());
        ((lessons.sentences.count() + taught.sum::<usize>()) as f64).sqrt()
    };
    batch.resize_with(size, || {
        let chosen = (stocks.len() > 1).then(|| stocks.choose_weighted(random, weight).ok());
        let (lessons, stock) = chosen.flatten().unwrap_or(&stocks[0]);
        lessons.example(stock, random)
    });
}

/// The pairs of one direction. Directions too take part by the square root of their size, so that a
/// small one is not learned by heart while a large one is hardly read.
fn direction<'a>(pairs: &'a [Paired], random: &mut impl Rng) -> Option<&'a Paired> {
    let weight = |pairs: &Paired| (pairs.rows.len() as f64).sqrt();
    pairs.choose_weighted(random, weight).ok()
}

impl<'a> Lessons<'a> {
    pub fn new(index: usize, course: &'a Course, config: &Config) -> Self {
        let pairs = course.sentences.pairs.iter().map(|pairs| pairs.rows.len());
        let pairs = pairs.sum::<usize>() as f64;
        let usual = (pairs / (pairs + HALF_PAIRED)).max(LEAST_PAIRED);
        Lessons {
            course: index,
            sentences: &course.sentences,
            family: &course.family,
            critics: &course.family.critics,
            vocabulary: &course.vocabulary,
            seed: config.seed,
            paired_share: config.learn.paired_share.unwrap_or(usual),
            taught: (
                &course.taught,
                config.teacher.as_ref().map_or(0.0, |teacher| teacher.share),
            ),
        }
    }

    /// Lessons from the given pairs alone, in a teacher's tokens.
    pub fn of_pairs(course: &'a Course, vocabulary: &'a Vocabulary, config: &Config) -> Self {
        Lessons {
            vocabulary,
            paired_share: 1.0,
            ..Lessons::new(0, course, config)
        }
    }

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
            ..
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
        let route = self.family.route(from, judge.to)?;
        if judge.need() < STYLED {
            return None;
        }
        let (best, log_prob) = match generator {
            None => (swap_candidates(&judge).into_iter().next()?, 0.0),
            Some(generator) => {
                let proposer = Proposer {
                    vocabulary,
                    critics,
                    generator,
                };
                let ranked = if route.paired {
                    proposer.follow(&judge, &Draft::default(), &[], self.family, route.tidies)
                } else {
                    proposer.explore(&judge, &masked(&judge, &mut random), FILLS, random.random())
                };
                ranked
                    .into_iter()
                    .next()
                    .map(|best| (best.candidate, best.log_prob))?
            }
        };
        Pair::new((stage, self.course), from, &judge, best, log_prob)
    }

    pub fn example(&self, stock: &Stock, random: &mut impl Rng) -> Example {
        let is_paired = !self.sentences.pairs.is_empty() && random.random_bool(self.paired_share);
        let (mut source, mut target, style) = loop {
            let given = is_paired.then(|| self.given(random)).flatten();
            let lesson = given.unwrap_or_else(|| self.made(stock, random));
            // A style that is not offered is never learned either.
            if self.family.routes.iter().any(|route| route.to == lesson.2) {
                break lesson;
            }
        };
        if random.random_bool(DISGUISED) {
            self.disguise(&mut source, &mut target, is_paired, random);
        }
        Example {
            source: self.vocabulary.source(&source, style),
            target: self.vocabulary.target(&target),
        }
    }

    /// A lesson from the given pairs, or a teacher's.
    fn given(&self, random: &mut impl Rng) -> Option<Lesson> {
        let pairs = direction(&self.sentences.pairs, random)?;
        let (taught, share) = self.taught;
        let taught = taught
            .iter()
            .find(|taught| (taught.from, taught.to) == (pairs.from, pairs.to));
        let mut row = || {
            let rows = &taught
                .filter(|_| random.random_bool(share))
                .unwrap_or(pairs)
                .rows;
            let [source, target] = rows.choose(random)?;
            let source = match random.random::<f64>() {
                draw if draw < LEFT_ALONE => {
                    let words = self.sentences.draw(pairs.to, random);
                    return Some([words.clone(), words.clone()]);
                }
                draw if draw < LEFT_ALONE + DONE => target.clone(),
                draw if draw < LEFT_ALONE + DONE + PARTLY_DONE => {
                    partly_done(source, target, random).unwrap_or_else(|| source.clone())
                }
                _ => source.clone(),
            };
            Some([source, target.clone()])
        };
        let (first, second) = (row()?, row()?);
        let both = joined(&first, &second).filter(|_| random.random_bool(JOINED));
        let [source, target] = both.unwrap_or(first);
        Some((source, target, pairs.to))
    }

    /// A lesson from the piles, or from the pairs that the run has made.
    fn made(&self, stock: &Stock, random: &mut impl Rng) -> Lesson {
        let mix = if stock.has_proposals() {
            LATER_MIX
        } else {
            FIRST_MIX
        };
        let pairs = stock.choose(random);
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

    /// Replaces a word that both sides share: a noun, or with `boldly` also a rare word. Bold
    /// disguises may be of several pieces, since a generator that leads must copy those without fail.
    fn disguise(
        &self,
        source: &mut Words,
        target: &mut Words,
        boldly: bool,
        random: &mut impl Rng,
    ) {
        let lexicon = &self.critics.lexicon;
        let is_plain = |word: &String| word.len() > 3 && word.chars().all(char::is_alphabetic);
        let is_rare = |word: &String| is_plain(word) && lexicon.count(Key::word(word)) < 20;
        let is_open = |word: &String| lexicon.is_noun(Key::word(word)) || boldly && is_rare(word);
        let shared: Vec<&String> = source
            .iter()
            .filter(|word| is_open(word) && target.contains(word))
            .collect();
        let Some(noun) = shared.choose(random).map(|&noun| noun.clone()) else {
            return;
        };
        let mut piece = || {
            let token = random.random_range(0..self.vocabulary.size() as u32);
            self.vocabulary.words(&[token, END])?.pop().filter(is_rare)
        };
        let mut disguise = piece();
        if boldly && let (Some(word), Some(more)) = (&mut disguise, piece()) {
            word.extend(more.chars().skip(1));
        }
        let disguise = disguise.filter(|word| self.vocabulary.can_spell(word));
        let disguise = disguise.unwrap_or_else(|| NAME.to_owned());
        source
            .iter_mut()
            .chain(target)
            .filter(|word| **word == noun)
            .for_each(|word| word.clone_from(&disguise));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_direction_with_nine_times_the_pairs_is_drawn_three_times_as_often() {
        let pairs = [(0, 100), (1, 900)].map(|(to, count)| Paired {
            from: 1 - to,
            to,
            rows: vec![Default::default(); count],
            drilled: 0,
        });
        let mut random = random(1, 0, 0);
        let draws = (0..4000).filter_map(|_| direction(&pairs, &mut random));
        let larger = draws.filter(|pairs| pairs.to == 1).count();
        assert!((2900..3100).contains(&larger), "{larger}");
    }
}
