//! Orders each marker's counterparts, and lists the markers as a pack stores them.

use rayon::prelude::*;
use restyle_core::detect::{Key, Lexicon, MarkerEntry, Swap, differing_core, ramp};
use rustc_hash::FxHashMap;

use super::Keyed;
use super::contexts::Profiles;
use super::counterparts::{Direction, Marker, Match, TWIN};
use super::likeness::WordVectors;
use super::phrases::common_phrases;
use super::sift::sift;
use super::turners::turners;

/// How many markers a pack keeps, over all its directions.
const MOST_MARKERS: usize = 3200;
const MOST_SWAPS: usize = 8;
/// What these add to likeness of contexts: likeness in the base model's embedding, likeness in
/// spelling, and being a marker of the target style, so that "loved" becomes "hated" and not "ordered".
const MEANING: f32 = 0.3;
const SPELLING: f32 = 0.12;
const OPPOSITE: f32 = 0.12;
/// How much of its best fit with any marker is held against a counterpart, so that "great" does not answer everything.
const POPULARITY: f32 = 0.3;
/// What a counterpart loses for each nat by which it is rarer than the commonest, counted up to `COMMON` uses.
const RARITY: f32 = 0.03;
const COMMON: f32 = 800.0;
/// The gap in fit at which a swap's affinity falls to 1/e.
const AFFINITY_SCALE: f32 = 0.09;
/// A word that carries the source style this strongly cannot be a counterpart: "good" does not answer "excellent".
const SAME_SIDE: f32 = 0.4;

/// How strongly single words carry one style.
struct Strengths(FxHashMap<Key, f32>);

impl Strengths {
    fn new(direction: &Direction, markers: &[Marker]) -> Strengths {
        let words = markers
            .iter()
            .map(|marker| (&direction.phrases[marker.phrase], marker.strength));
        Strengths(
            words
                .filter(|(phrase, _)| phrase.is_word())
                .map(|(word, strength)| (word.keys[0], strength))
                .collect(),
        )
    }

    fn strongest(&self, words: &[Key]) -> f32 {
        words
            .iter()
            .filter_map(|word| self.0.get(word))
            .copied()
            .fold(0.0, f32::max)
    }
}

/// Each of a marker's matches that can answer it, with how well it fits.
fn fits(
    direction: &Direction,
    marker: &Marker,
    [own, theirs]: [&Strengths; 2],
    vectors: &WordVectors,
) -> Vec<(usize, f32)> {
    let old = &direction.phrases[marker.phrase];
    let commonest = marker
        .matches
        .iter()
        .map(|other| direction.phrases[other.phrase].counts[1 - direction.side])
        .max()
        .unwrap_or_default();
    let fit = |&Match { phrase, similarity }: &Match| {
        let new = &direction.phrases[phrase];
        let added_keys = differing_core(&old.keys, &new.keys).1;
        let opposite = theirs.strongest(added_keys);
        if own.strongest(added_keys) >= SAME_SIDE.max(opposite + 0.1) {
            return None;
        }
        let (removed, added) = differing_core(&old.words, &new.words);
        let (meaning, spelling) = vectors.likeness(removed, added);
        let uses = |count: u32| (count as f32).clamp(1.0, COMMON).ln();
        let (old_uses, new_uses) = (
            uses(old.counts[direction.side]),
            uses(new.counts[1 - direction.side]),
        );
        // Twins are as frequent as each other. Otherwise a common answer is the safer one.
        let doubt = RARITY
            * if similarity >= TWIN {
                2.0 * (old_uses - new_uses).abs()
            } else {
                uses(commonest) - new_uses
            }
            .max(0.0);
        Some((
            phrase,
            similarity + MEANING * meaning + SPELLING * spelling + OPPOSITE * opposite - doubt,
        ))
    };
    marker.matches.iter().filter_map(fit).collect()
}

/// The `most` markers that matter most, each with its best swaps.
fn entries(
    direction: &Direction,
    markers: &[Marker],
    strengths: [&Strengths; 2],
    vectors: &WordVectors,
    most: usize,
) -> Vec<MarkerEntry> {
    let Direction {
        phrases,
        side,
        from,
        to,
        ..
    } = *direction;
    let mut fitted: Vec<_> = markers
        .par_iter()
        .map(|marker| (marker, fits(direction, marker, strengths, vectors)))
        .collect();
    let mut popularity = vec![0.0f32; phrases.len()];
    for &(phrase, fit) in fitted.iter().flat_map(|(_, fits)| fits) {
        popularity[phrase] = popularity[phrase].max(fit);
    }
    let worth =
        |marker: &Marker| marker.strength * (phrases[marker.phrase].counts[side] as f32).sqrt();
    fitted.sort_by(|a, b| worth(b.0).total_cmp(&worth(a.0)));

    let owned = |phrase: usize| {
        phrases[phrase]
            .words
            .iter()
            .map(|&word| word.to_owned())
            .collect()
    };
    let rounded = |value: f32| (value * 100.0).round() / 100.0;
    let entry = |(marker, mut fits): (&Marker, Vec<(usize, f32)>)| {
        let plain_best = fits.iter().map(|&(_, fit)| fit).fold(0.0, f32::max);
        // Twins pair off one to one, so a counterpart that another marker fits better counts for less again.
        let regret = if marker.matches[0].similarity >= TWIN {
            1.0
        } else {
            0.0
        };
        for (phrase, fit) in &mut fits {
            *fit -= POPULARITY * popularity[*phrase] + regret * (popularity[*phrase] - *fit);
        }
        fits.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best = fits.first()?.1;
        // Even the best of a poor lot is no sure swap.
        let trust = 0.3 + 0.7 * ramp(plain_best, 0.43, 0.71);
        let swap = |&(phrase, fit): &(usize, f32)| {
            Swap(
                owned(phrase),
                rounded(trust * ((fit - best) / AFFINITY_SCALE).exp()),
            )
        };
        Some(MarkerEntry {
            words: owned(marker.phrase),
            from,
            to,
            strength: rounded(marker.strength),
            salience: rounded(phrases[marker.phrase].salience(side)),
            turns: rounded(marker.turns),
            swaps: fits
                .iter()
                .take(MOST_SWAPS)
                .map(swap)
                .filter(|swap| swap.1 >= 0.04)
                .collect(),
        })
    };
    fitted.into_iter().filter_map(entry).take(most).collect()
}

/// The markers of every style toward every other, strongest first. `slack` is [`Direction::slack`].
pub fn find_markers(
    piles: &Keyed,
    lexicon: &Lexicon,
    vectors: &WordVectors,
    slack: f32,
) -> Vec<MarkerEntry> {
    let most = (MOST_MARKERS / (piles.len() * (piles.len() - 1))).max(100);
    let mut all = Vec::new();
    for styles in super::style_pairs(piles.len()) {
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
        let directions = [0, 1].map(|side| Direction {
            lexicon,
            phrases,
            profiles,
            side,
            from: styles[side],
            to: styles[1 - side],
            slack,
        });
        let mut markers = directions.each_ref().map(Direction::markers);
        for side in [0, 1] {
            let theirs = Strengths::new(&directions[1 - side], &markers[1 - side]);
            let turners = turners([pair[side], pair[1 - side]], |word| {
                theirs.strongest(&[word]) >= SAME_SIDE
            });
            sift(&directions[side], &mut markers[side], &turners, vectors);
        }
        let strengths = [0, 1].map(|side| Strengths::new(&directions[side], &markers[side]));
        for side in [0, 1] {
            all.extend(entries(
                &directions[side],
                &markers[side],
                [&strengths[side], &strengths[1 - side]],
                vectors,
                most,
            ));
        }
    }
    all.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    all
}
