//! Sifts one direction's markers as a whole, where `counterparts` judged each alone.

use restyle_core::detect::{Key, differing_core, ramp};
use rustc_hash::FxHashMap;

use super::counterparts::{Direction, Marker};
use super::likeness::WordVectors;

const WEAKEST: f32 = 0.1;
/// A frequent word that one pile clearly favours has at least this strength. That is too little to
/// get a sentence touched, unless the sentence also reads very surely as that pile's.
const FAINT: f32 = 0.2;
const FREQUENT: u32 = 300;
/// The strength of the surest turner.
const TURNER: f32 = 0.7;
/// From this many nouns that one pile all but owns, the piles are taken to be about different things.
const MANY_NOUNS: usize = 10;
/// How alike a noun and its counterpart must then be in meaning or spelling, unless contexts leave no doubt.
const SYNONYM: f32 = 0.45;
/// How far a counterpart's similarity must lead the next one's to leave no doubt.
const CLEAR_LEAD: f32 = 0.2;

/// Raises the strength of `turners`, then drops the markers that are weak, topical or redundant.
pub fn sift(
    direction: &Direction,
    markers: &mut Vec<Marker>,
    turners: &FxHashMap<Key, f32>,
    vectors: &WordVectors,
) {
    for marker in markers.iter_mut() {
        let old = &direction.phrases[marker.phrase];
        if let [word] = old.keys[..]
            && !direction.lexicon.is_noun(word)
        {
            let leaning = ramp(old.salience(direction.side), 1.5, 2.5);
            marker.turns = leaning * turners.get(&word).copied().unwrap_or_default();
            let faint = if old.counts[direction.side] >= FREQUENT {
                FAINT
            } else {
                0.0
            };
            marker.strength = marker
                .strength
                .max(leaning * faint)
                .max(TURNER * marker.turns);
        }
    }
    markers.retain(|marker| marker.strength >= WEAKEST);
    drop_subjects(direction, markers, vectors);
    drop_redundant(direction, markers);
}

/// A house style has a few nouns of its own, each with one counterpart. A subject has many, and
/// any of the other pile's would fit as well: "phone" could be "game", "puzzle" or "sequel".
fn drop_subjects(direction: &Direction, markers: &mut Vec<Marker>, vectors: &WordVectors) {
    let phrases = direction.phrases;
    let is_doubtful = |marker: &Marker| {
        let (old, best) = (&phrases[marker.phrase], &marker.matches[0]);
        let next = marker.matches.get(1).map_or(0.0, |next| next.similarity);
        let is_synonym = |phrase: usize| {
            let (removed, added) = differing_core(&old.words, &phrases[phrase].words);
            let (meaning, spelling) = vectors.likeness(removed, added);
            meaning.max(spelling) >= SYNONYM
        };
        direction.changes_noun(old, &phrases[best.phrase])
            && best.similarity - next < CLEAR_LEAD
            && !marker
                .matches
                .iter()
                .take(3)
                .any(|other| is_synonym(other.phrase))
    };
    let owned = markers
        .iter()
        .filter(|marker| phrases[marker.phrase].is_word() && marker.strength > 0.5);
    if owned.filter(|marker| is_doubtful(marker)).count() >= MANY_NOUNS {
        markers.retain(|marker| !is_doubtful(marker));
    }
}

/// Drops phrases that only repeat what one of their parts says, as "was terrible" does.
fn drop_redundant(direction: &Direction, markers: &mut Vec<Marker>) {
    let phrases = direction.phrases;
    let found = |marker: &Marker| {
        (
            &phrases[marker.phrase].keys[..],
            (marker.strength, marker.matches[0].similarity),
        )
    };
    let all: FxHashMap<&[Key], (f32, f32)> = markers.iter().map(found).collect();
    markers.retain(|marker| {
        let (old, best) = (&phrases[marker.phrase], &marker.matches[0]);
        let (removed, added) = differing_core(&old.keys, &phrases[best.phrase].keys);
        let mut parts = (1..old.keys.len()).flat_map(|length| old.keys.windows(length));
        !parts.any(|part| {
            all.get(part).is_some_and(|&(strength, similarity)| {
                let says_the_same = removed == part && !added.is_empty();
                strength >= marker.strength - 0.15
                    && (says_the_same || similarity >= best.similarity + 0.02)
            })
        })
    });
}
