//! Tells style from topic, by what the other pile says in a phrase's place.
//!
//! Negative reviews favour both "rude" and "paid". But where they have "rude", positive ones have
//! "friendly"; where they have "paid", positive ones have "paid" too, only less often. So a phrase is
//! a marker when, in the other pile, something else fills its contexts better than it does itself.

use rayon::prelude::*;
use restyle_core::detect::{Key, Lexicon, StyleId, differing_core, ramp};

use super::contexts::Profiles;
use super::phrases::{Phrase, SALIENT};

/// How many of the phrases with the most similar contexts are looked at closely.
const SHORTLIST: usize = 20;
/// How many of them vote on whether the other pile has an answer of its own.
const VOTERS: usize = 8;
/// The similarity from which two phrases stand in all but the same contexts.
pub const TWIN: f32 = 0.75;
/// The salience from which a pile all but owns a phrase.
const OWNED: f32 = 3.0;
/// What each word beyond the first on either side takes off a swap's similarity. Phrases that start
/// or end alike share contexts for that reason alone.
const EXTRA_WORD: f32 = 0.045;
/// Words that say who does what, and how clauses join. A swap of several words may not touch them.
const STRUCTURE: &str = "i we you he she it they me us him her them my our your his its their i'm i've i'd i'll it's \
                         we've we'll you'll they're the this that there and but or if when what";

/// One direction between two piles.
pub struct Direction<'a> {
    pub lexicon: &'a Lexicon,
    pub phrases: &'a [Phrase<'a>],
    pub profiles: &'a Profiles,
    /// Which of the two piles is the source.
    pub side: usize,
    pub from: StyleId,
    pub to: StyleId,
    /// What a counterpart is credited with against the phrase itself, unless a noun changes.
    pub slack: f32,
}

/// A phrase of the target pile that could stand in a marker's place.
#[derive(Clone, Copy)]
pub struct Match {
    pub phrase: usize,
    /// How alike their contexts are.
    pub similarity: f32,
}

pub struct Marker {
    pub phrase: usize,
    pub strength: f32,
    /// How surely it turns the other pile's markers around.
    pub turns: f32,
    /// Most similar first; never empty.
    pub matches: Vec<Match>,
}

/// The G statistic of two counts against the piles' sizes; chance seldom gives more than 8.
fn significance(counts: [u32; 2], first_share: f32) -> f32 {
    let total = (counts[0] + counts[1]) as f32;
    let term = |count: u32, share: f32| count as f32 * (count.max(1) as f32 / (total * share)).ln();
    2.0 * (term(counts[0], first_share) + term(counts[1], 1.0 - first_share))
}

impl Direction<'_> {
    /// Whether trading `old` for `new` could be a change of style and nothing else.
    fn may_swap(&self, old: &Phrase, new: &Phrase, similarity: f32) -> bool {
        let theirs = new.salience(1 - self.side);
        if old.keys == new.keys || theirs < -1.6 || old.salience(self.side) + theirs < 1.0 {
            return false;
        }
        let is_respelling =
            || old.words.concat().replace('-', "") == new.words.concat().replace('-', "");
        if old.is_word() && new.is_word() || is_respelling() {
            return true;
        }
        let lexicon = self.lexicon;
        let leaning = |word: Key, style, other| {
            lexicon.salience(word, style, other)
                >= if lexicon.is_noun(word) { 3.0 } else { SALIENT }
        };
        let (removed, added) = differing_core(&old.keys, &new.keys);
        let sides = [(removed, self.from, self.to), (added, self.to, self.from)];
        let is_free = |&(words, style, other): &(&[Key], _, _)| {
            words
                .iter()
                .all(|&word| leaning(word, style, other) || lexicon.is_function_word(word))
        };
        let has_lean = |&(words, style, other): &(&[Key], _, _)| {
            words.iter().any(|&word| leaning(word, style, other))
        };
        let (old_core, new_core) = differing_core(&old.words, &new.words);
        let keeps_structure = || {
            !old_core
                .iter()
                .chain(new_core)
                .any(|word| STRUCTURE.split_whitespace().any(|other| other == *word))
        };
        // A term that one pile all but owns may be made of ordinary words, as "log in" is.
        let are_terms = old.salience(self.side).min(theirs) >= OWNED;
        let is_leaning = sides.iter().any(has_lean) && sides.iter().all(is_free);
        are_terms && similarity >= TWIN
            || (is_leaning || are_terms && similarity >= 0.5) && keeps_structure()
    }

    fn matches(&self, old: &Phrase, similarities: &[f32]) -> Vec<Match> {
        let floor = 0.4 * similarities.iter().copied().fold(0.0, f32::max);
        let discounted = |phrase: usize| {
            let (removed, added) = differing_core(&old.keys, &self.phrases[phrase].keys);
            let extra = removed.len().saturating_sub(1) + added.len().saturating_sub(1);
            Match {
                phrase,
                similarity: similarities[phrase] - EXTRA_WORD * extra as f32,
            }
        };
        let near = (0..similarities.len()).filter(|&phrase| similarities[phrase] > floor);
        let mut near: Vec<Match> = near
            .map(discounted)
            .filter(|other| other.similarity > 0.0)
            .collect();
        near.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));

        let mut kept: Vec<Match> = Vec::new();
        for other in near {
            let new = &self.phrases[other.phrase];
            // Once "good" is listed, "very good" adds nothing.
            let pads = |listed: &Match| {
                let listed = &self.phrases[listed.phrase].keys;
                new.keys.windows(listed.len()).any(|part| part == listed)
            };
            if self.may_swap(old, new, other.similarity) && !kept.iter().any(pads) {
                kept.push(other);
            }
            if kept.len() == SHORTLIST {
                break;
            }
        }
        // Where the other pile has a twin of its own, the words that both piles use are no answer.
        let leans = |other: &Match| self.phrases[other.phrase].salience(1 - self.side) >= SALIENT;
        if kept
            .iter()
            .any(|other| other.similarity >= TWIN && leans(other))
        {
            kept.retain(leans);
        }
        kept
    }

    pub fn changes_noun(&self, old: &Phrase, new: &Phrase) -> bool {
        differing_core(&old.keys, &new.keys)
            .0
            .iter()
            .any(|&word| self.lexicon.is_noun(word))
    }

    /// How surely a phrase is style and not topic.
    fn strength(&self, phrase: usize, matches: &[Match]) -> f32 {
        let Some(best) = matches.first() else {
            return 0.0;
        };
        let (old, new) = (&self.phrases[phrase], &self.phrases[best.phrase]);
        let (own, theirs) = (old.salience(self.side), new.salience(1 - self.side));
        let weight = |other: &Match| (8.0 * (other.similarity / best.similarity - 1.0)).exp();
        let lean = |other: &Match| {
            self.phrases[other.phrase]
                .salience(1 - self.side)
                .clamp(-1.0, 3.0)
        };
        let voters = &matches[..matches.len().min(VOTERS)];
        let answer = voters
            .iter()
            .map(|other| weight(other) * lean(other))
            .sum::<f32>()
            / voters.iter().map(weight).sum::<f32>();

        let changes_noun = self.changes_noun(old, new);
        let slack = match changes_noun {
            true => 0.0,
            false => self.slack * ramp(own, 1.0, 2.0),
        };
        let displaced = ramp(
            best.similarity + slack - self.profiles.constancy(phrase),
            -0.15,
            0.03,
        );
        let contrast = ramp(own + answer, 1.9, 3.5);
        // A rare phrase is displaced by chance, as the other pile has too few uses of it. So it needs a close answer.
        let is_own = ramp(own, 2.0, 3.5);
        let needed = if old.is_word() {
            0.22 - 0.1 * is_own
        } else {
            0.27
        };
        let answered = ramp(best.similarity, needed, needed + 0.14);
        // Any noun fits where another did. It is style only if the other pile has a noun that is just as much its own,
        // or one that it uses more and that fits these contexts as well as it fits its own in this pile.
        let exchanged = if changes_noun {
            let rivalry = best.similarity - self.profiles.constancy(best.phrase);
            let as_frequent = ramp(
                new.counts[1 - self.side] as f32 / old.counts[self.side] as f32,
                0.3,
                0.7,
            );
            // Nouns that both piles use fit as well by chance, so the answer need not be the very best.
            let near = matches
                .iter()
                .take_while(|other| other.similarity >= best.similarity - 0.06);
            let theirs_own = near
                .map(|other| self.phrases[other.phrase].salience(1 - self.side))
                .fold(theirs, f32::max);
            ramp(theirs_own.min(own), 1.8, 2.6)
                .max(as_frequent * ramp(theirs, 0.2, 0.6) * ramp(rivalry, -0.1, -0.03))
        } else {
            1.0
        };
        displaced * contrast * answered * exchanged
    }

    /// Every phrase that this pile favours and the other has an answer to, however weak a marker it is.
    pub fn markers(&self) -> Vec<Marker> {
        let index = self.profiles.index(1 - self.side);
        let words = || self.phrases.iter().filter(|phrase| phrase.is_word());
        let [first, second] =
            [0, 1].map(|side| words().map(|word| word.counts[side] as f32).sum::<f32>());
        let examine = |(phrase, old): (usize, &Phrase)| {
            // There are far more phrases than words, so more of them lean by chance.
            let by_chance = if old.is_word() { 5.0 } else { 12.0 };
            let sure = ramp(
                significance(old.counts, first / (first + second)),
                by_chance,
                by_chance + 7.0,
            );
            (old.salience(self.side) >= SALIENT && sure > 0.0).then(|| {
                let similarities = index.similarities(&self.profiles.sides[self.side][phrase]);
                Marker {
                    phrase,
                    strength: sure,
                    turns: 0.0,
                    matches: self.matches(old, &similarities),
                }
            })
        };
        let mut markers: Vec<Marker> = self
            .phrases
            .par_iter()
            .enumerate()
            .filter_map(examine)
            .collect();

        // A counterpart that is one phrase's twin cannot also answer another that it fits far worse.
        let mut closest = vec![0.0f32; self.phrases.len()];
        for other in markers.iter().flat_map(|marker| &marker.matches) {
            closest[other.phrase] = closest[other.phrase].max(other.similarity);
        }
        markers.retain_mut(|marker| {
            marker.matches.retain(|other| {
                closest[other.phrase] < TWIN || other.similarity > 0.75 * closest[other.phrase]
            });
            marker.strength *= self.strength(marker.phrase, &marker.matches);
            !marker.matches.is_empty()
        });
        markers
    }
}
