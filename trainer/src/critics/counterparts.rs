//! Tells style from topic, and pairs each marker with what the other style says in its place.
//!
//! Negative reviews favour both "rude" and "paid". But where they have "rude", positive ones have
//! "friendly"; where they have "paid", positive ones have "paid" too, only less often. So a phrase is
//! a marker when, in the other pile, something else fills its contexts better than it does itself.

use rayon::prelude::*;
use restyle_core::detect::{Key, Lexicon, MarkerEntry, StyleId, Swap, differing_core, ramp};
use rustc_hash::FxHashMap;

use super::Keyed;
use super::contexts::Profiles;
use super::likeness::{WordVectors, dot, spelling_likeness};
use super::phrases::{Phrase, SALIENT, common_phrases};

/// How many markers a pack keeps, over all its directions.
const MOST_MARKERS: usize = 3600;
/// How many of the phrases with the most similar contexts are looked at closely.
const SHORTLIST: usize = 24;
const MOST_SWAPS: usize = 8;
const WEAKEST: f32 = 0.12;
/// What likeness in the base model's embedding and in spelling add to likeness of contexts.
const MEANING: f32 = 0.3;
const SPELLING: f32 = 0.2;
/// How much of its best fit with any marker is held against a counterpart, so that "great" does not answer everything.
const POPULARITY: f32 = 0.4;
/// The gap in fit at which a swap's affinity falls to 1/e.
const AFFINITY_SCALE: f32 = 0.08;

/// One direction between two piles.
struct Direction<'a> {
    lexicon: &'a Lexicon,
    phrases: &'a [Phrase<'a>],
    profiles: &'a Profiles,
    vectors: &'a WordVectors<'a>,
    /// Which of the two piles is the source.
    side: usize,
    from: StyleId,
    to: StyleId,
}

/// A phrase of the target pile that could stand in a marker's place.
#[derive(Clone, Copy)]
struct Match {
    phrase: usize,
    /// How alike their contexts are.
    similarity: f32,
    /// The same, with their likeness in meaning and spelling.
    fit: f32,
}

struct Marker {
    phrase: usize,
    strength: f32,
    /// Most similar first.
    matches: Vec<Match>,
}

/// The G statistic of two counts against the piles' sizes; chance seldom gives more than 8.
fn significance(counts: [u32; 2], first_share: f32) -> f32 {
    let total = (counts[0] + counts[1]) as f32;
    let term = |count: u32, share: f32| count as f32 * (count.max(1) as f32 / (total * share)).ln();
    2.0 * (term(counts[0], first_share) + term(counts[1], 1.0 - first_share))
}

impl Direction<'_> {
    fn is_thing(&self, phrase: &Phrase) -> bool {
        phrase.keys.iter().any(|&word| self.lexicon.is_noun(word))
    }

    /// Whether trading `old` for `new` could be a change of style and nothing else.
    fn may_swap(&self, old: &Phrase, new: &Phrase) -> bool {
        let (removed, added) = differing_core(&old.keys, &new.keys);
        let leans = |word: Key, style, other| self.lexicon.salience(word, style, other) >= SALIENT;
        let is_free = |words: &[Key], style, other| {
            words
                .iter()
                .all(|&word| leans(word, style, other) || self.lexicon.is_function_word(word))
        };
        let both_words = old.is_word() && new.is_word();
        let respelled =
            old.keys.len() != new.keys.len() && old.words.concat() == new.words.concat();
        let stylistic = is_free(removed, self.from, self.to)
            && is_free(added, self.to, self.from)
            && (removed.iter().any(|&word| leans(word, self.from, self.to))
                || added.iter().any(|&word| leans(word, self.to, self.from)));
        old.keys != new.keys
            && old.salience(self.side) + new.salience(1 - self.side) >= 1.5
            && (both_words || respelled || stylistic)
    }

    fn matches(&self, old: &Phrase, similarities: &[f32]) -> Vec<Match> {
        let floor = 0.4 * similarities.iter().copied().fold(0.0, f32::max);
        let mut near: Vec<usize> = (0..similarities.len())
            .filter(|&other| similarities[other] > floor)
            .collect();
        near.sort_by(|&a, &b| similarities[b].total_cmp(&similarities[a]));
        let near = near
            .into_iter()
            .filter(|&other| self.may_swap(old, &self.phrases[other]));
        let plain = |phrase: usize| Match {
            phrase,
            similarity: similarities[phrase],
            fit: similarities[phrase],
        };
        near.take(SHORTLIST).map(plain).collect()
    }

    /// How surely a phrase is style and not topic.
    fn strength(&self, phrase: usize, matches: &[Match]) -> f32 {
        let Some(best) = matches.first() else {
            return 0.0;
        };
        let (old, new) = (&self.phrases[phrase], &self.phrases[best.phrase]);
        let weight = |other: &Match| (8.0 * (other.similarity / best.similarity - 1.0)).exp();
        let lean = |other: &Match| {
            self.phrases[other.phrase]
                .salience(1 - self.side)
                .clamp(-1.0, 3.0)
        };
        let nearest = &matches[..matches.len().min(MOST_SWAPS)];
        let answer = nearest
            .iter()
            .map(|other| weight(other) * lean(other))
            .sum::<f32>()
            / nearest.iter().map(weight).sum::<f32>();

        let displaced = ramp(
            best.similarity - self.profiles.constancy(phrase),
            -0.1,
            0.03,
        );
        let contrast = ramp(old.salience(self.side) + answer, 2.0, 3.5);
        let answered = ramp(best.similarity, 0.12, 0.28);
        // Any noun fits where another did. It is style only if the other pile has a noun that is just as much its own,
        // or one that it uses more and that fits these contexts as well as it fits its own in this pile.
        let exchanged = if self.is_thing(old) {
            let rivalry = best.similarity - self.profiles.constancy(best.phrase);
            let theirs = new.salience(1 - self.side);
            ramp(theirs.min(old.salience(self.side)), 1.8, 2.6)
                .max(ramp(theirs, 0.2, 0.6) * ramp(rivalry, -0.1, -0.03))
        } else {
            1.0
        };
        displaced * contrast * answered * exchanged
    }

    fn add_likeness(&self, marker: &mut Marker) {
        let old = &self.phrases[marker.phrase];
        for other in &mut marker.matches {
            let (removed, added) = differing_core(&old.words, &self.phrases[other.phrase].words);
            let meaning = dot(&self.vectors.vector(removed), &self.vectors.vector(added));
            other.fit +=
                MEANING * meaning + SPELLING * ramp(spelling_likeness(removed, added), 0.5, 0.8);
        }
    }

    /// Every phrase that is a marker, with its matches.
    fn markers(&self) -> Vec<Marker> {
        let index = self.profiles.index(1 - self.side);
        let size = |side: usize| {
            self.phrases
                .iter()
                .filter(|phrase| phrase.is_word())
                .map(|word| word.counts[side] as f32)
                .sum::<f32>()
        };
        let first_share = size(0) / (size(0) + size(1));
        let examine = |(phrase, old): (usize, &Phrase)| {
            let sure = ramp(significance(old.counts, first_share), 5.0, 12.0);
            if old.salience(self.side) < SALIENT || sure == 0.0 {
                return None;
            }
            let matches = self.matches(
                old,
                &index.similarities(&self.profiles.sides[self.side][phrase]),
            );
            let strength = sure * self.strength(phrase, &matches);
            (strength >= WEAKEST).then_some(Marker {
                phrase,
                strength,
                matches,
            })
        };
        let mut markers: Vec<Marker> = self
            .phrases
            .par_iter()
            .enumerate()
            .filter_map(examine)
            .collect();
        self.drop_redundant(&mut markers);
        markers
            .par_iter_mut()
            .for_each(|marker| self.add_likeness(marker));
        markers
    }

    /// Drops phrases that only repeat what one of their parts says, as "was terrible" does.
    fn drop_redundant(&self, markers: &mut Vec<Marker>) {
        let found = |marker: &Marker| {
            (
                &self.phrases[marker.phrase].keys[..],
                (marker.strength, marker.matches[0].similarity),
            )
        };
        let all: FxHashMap<&[Key], (f32, f32)> = markers.iter().map(found).collect();
        markers.retain(|marker| {
            let (old, best) = (&self.phrases[marker.phrase], &marker.matches[0]);
            let (removed, added) = differing_core(&old.keys, &self.phrases[best.phrase].keys);
            let mut parts = (1..old.keys.len()).flat_map(|length| old.keys.windows(length));
            !parts.any(|part| {
                all.get(part).is_some_and(|&(strength, similarity)| {
                    let says_the_same = removed == part && !added.is_empty();
                    strength >= marker.strength - 0.15
                        && (says_the_same || similarity >= best.similarity)
                })
            })
        });
    }

    /// The `most` markers that matter most, each with its best swaps.
    fn entries(&self, most: usize) -> Vec<MarkerEntry> {
        let mut markers = self.markers();
        let mut popularity = vec![0.0f32; self.phrases.len()];
        for other in markers.iter().flat_map(|marker| &marker.matches) {
            popularity[other.phrase] = popularity[other.phrase].max(other.fit);
        }
        let worth = |marker: &Marker| {
            marker.strength * (self.phrases[marker.phrase].counts[self.side] as f32).sqrt()
        };
        markers.sort_by(|a, b| worth(b).total_cmp(&worth(a)));

        let owned = |phrase: usize| {
            self.phrases[phrase]
                .words
                .iter()
                .map(|&word| word.to_owned())
                .collect()
        };
        let rounded = |value: f32| (value * 100.0).round() / 100.0;
        let entry = |Marker {
                         phrase,
                         strength,
                         mut matches,
                     }| {
            matches
                .iter_mut()
                .for_each(|other| other.fit -= POPULARITY * popularity[other.phrase]);
            matches.sort_by(|a, b| b.fit.total_cmp(&a.fit));
            let swap = |other: &Match| {
                Swap(
                    owned(other.phrase),
                    rounded(((other.fit - matches[0].fit) / AFFINITY_SCALE).exp()),
                )
            };
            MarkerEntry {
                words: owned(phrase),
                from: self.from,
                to: self.to,
                strength: rounded(strength),
                salience: rounded(self.phrases[phrase].salience(self.side)),
                swaps: matches
                    .iter()
                    .take(MOST_SWAPS)
                    .map(swap)
                    .filter(|swap| swap.1 >= 0.04)
                    .collect(),
            }
        };
        markers.into_iter().take(most).map(entry).collect()
    }
}

/// The markers of every style toward every other, strongest first.
pub fn find_markers(piles: &Keyed, lexicon: &Lexicon, vectors: &WordVectors) -> Vec<MarkerEntry> {
    let most = MOST_MARKERS / (piles.len() * (piles.len() - 1));
    let mut entries = Vec::new();
    for styles in (0..piles.len()).flat_map(|second| (0..second).map(move |first| [first, second]))
    {
        let pair = styles.map(|style| &piles[style][..]);
        let phrases = &common_phrases(pair, styles, lexicon);
        let profiles = &Profiles::new(
            pair,
            &phrases
                .iter()
                .map(|phrase| Key::run(&phrase.keys))
                .zip(0..)
                .collect(),
        );
        for side in [0, 1] {
            let (from, to) = (styles[side], styles[1 - side]);
            entries.extend(
                Direction {
                    lexicon,
                    phrases,
                    profiles,
                    vectors,
                    side,
                    from,
                    to,
                }
                .entries(most),
            );
        }
    }
    entries.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    entries
}
