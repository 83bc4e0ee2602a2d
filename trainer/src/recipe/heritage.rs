//! What a run keeps of the pack that it starts from: the styles that it does not train anew.
//!
//! Their critics stay as they are. Their generator is shared with the new styles, so it must rehearse them,
//! and a pack holds no text. So sentences are drawn from its trigram models, and it answers them itself.

use std::path::Path;

use anyhow::{Context, Result};
use rand::Rng;
use rand::seq::IndexedRandom;
use restyle_core::detect::{EDGE, Key, StyleId};
use restyle_core::generator::limit;
use restyle_core::pack::Reader;
use restyle_core::rank::{Critics, Judge};
use restyle_core::rewrite::{Family, Guide, Parts};
use restyle_core::text::{MAX_WORDS, is_placeholder, prose};
use restyle_core::{Card, Pack};

use super::random;
use super::refine::masked;
use crate::corpus::{Pile, fold};
use crate::critics::Words;
use crate::packs::printable_error;

/// Sentences are drawn from this many of the commonest words.
const WORDS: usize = 3000;
/// How many sentences stand in for a style's pile.
const STAND_INS: usize = 3000;
/// The shares of rehearsals that fill in masks, and that leave a sentence in its style.
const MASKED: f64 = 0.2;
const UNCHANGED: f64 = 0.1;

pub struct Heritage {
    teacher: Pack,
    /// The base pack's. Its styles come first in the new one.
    pub parts: Parts,
    /// The families that stay.
    pub families: Vec<Family>,
}

/// A sentence by a style's trigram model.
fn draw(critics: &Critics, style: StyleId, random: &mut impl Rng) -> Words {
    let words = critics.lexicon.entries().take(WORDS);
    let choices: Vec<(Key, &str)> = words
        .map(|word| (Key::word(word.0), word.0))
        .chain([(EDGE, "")])
        .collect();
    let (mut keys, mut sentence) = (vec![EDGE], Vec::new());
    while sentence.len() < MAX_WORDS {
        let context = &keys[keys.len().saturating_sub(2)..];
        let chance = |&(key, _): &(Key, &str)| {
            let mut run = [key; 3];
            run[..context.len()].copy_from_slice(context);
            critics
                .language
                .log_prob(&run[..=context.len()], style)
                .exp()
        };
        match choices.choose_weighted(random, chance) {
            Ok(&(key, word)) if key != EDGE => {
                keys.push(key);
                sentence.push(word.to_owned());
            }
            _ => break,
        }
    }
    sentence
}

impl Heritage {
    /// `None` unless `base` is a pack that ranks, with a family that `piles` do not replace.
    pub fn of(base: &str, piles: &[Pile]) -> Result<Option<Heritage>> {
        if !Path::new(base).is_file() {
            return Ok(None);
        }
        let open = || {
            let bytes = std::fs::read(base)?;
            let parts = Reader::open(&bytes).and_then(|pack| Parts::read(&pack));
            let opened = parts.and_then(|parts| Ok((parts, Pack::from_bytes(&bytes)?)));
            opened.map_err(printable_error)
        };
        let (parts, teacher) =
            open().with_context(|| format!("cannot start from the base model `{base}`"))?;
        let Guide::Ranked(families) = &parts.guide else {
            return Ok(None);
        };
        let is_given = |&style: &StyleId| {
            piles
                .iter()
                .any(|pile| fold(&pile.style) == fold(&parts.card.styles[style]))
        };
        let kept = families
            .iter()
            .filter(|family| !family.styles.iter().all(is_given));
        let families: Vec<Family> = kept.cloned().collect();
        Ok((!families.is_empty()).then_some(Heritage {
            teacher,
            parts,
            families,
        }))
    }

    pub fn card(&self) -> &Card {
        &self.parts.card
    }

    /// A pile for each style of the new pack, in its order. Those of the old styles that are not given are empty.
    pub fn arrange(&self, mut given: Vec<Pile>) -> Vec<Pile> {
        let old = |style: &String| {
            let pile = given
                .extract_if(.., |pile| fold(&pile.style) == fold(style))
                .next();
            Pile {
                style: style.clone(),
                examples: pile.map(|pile| pile.examples).unwrap_or_default(),
            }
        };
        let old: Vec<Pile> = self.card().styles.iter().map(old).collect();
        [old, given].concat()
    }

    /// Gives each empty pile that the old pack can write some sentences in the manner of its style.
    /// Returns those styles.
    pub fn stand_in(&self, piles: &mut [Pile], seed: u64) -> Vec<StyleId> {
        let mut filled = Vec::new();
        for family in &self.families {
            for (own, &style) in family.styles.iter().enumerate() {
                if piles[style].examples.is_empty() && family.target(style).is_some() {
                    let mut random = random(seed, usize::MAX - 2, style);
                    let mut sentences: Vec<_> = (0..STAND_INS)
                        .map(|_| draw(&family.critics, own, &mut random))
                        .collect();
                    sentences.retain(|words| !words.iter().any(|word| is_placeholder(word)));
                    piles[style].examples = sentences.iter().map(|words| prose(words)).collect();
                    filled.push(style);
                }
            }
        }
        filled
    }

    /// What the old generator reads, what it writes, and the style of that. `None` if it writes no sentence.
    pub fn rehearsal(&self, random: &mut impl Rng) -> Option<(Words, Words, StyleId)> {
        let family = self.families.choose(random)?;
        let route = family.routes.choose(random)?;
        let kind: f64 = random.random();
        let style = if kind < UNCHANGED {
            route.to
        } else {
            route.from
        };
        let mut source = draw(&family.critics, style, random);
        if kind > 1.0 - MASKED && !route.paired {
            source = masked(&Judge::new(&family.critics, &source, route.to), random);
        }
        let (teacher, to) = (self.teacher.proposer()?, family.styles[route.to]);
        let tokens = teacher.vocabulary.source(&source, to);
        let answer = teacher
            .generator
            .read(&tokens)
            .greedy(&tokens[1..], limit(tokens.len()));
        Some((source, teacher.vocabulary.words(&answer.tokens)?, to))
    }
}
