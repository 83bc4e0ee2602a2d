//! Finds the markers and nouns that a pile keeps apart, as reviews do "delicious" and "bathroom".

use restyle_core::detect::{Key, Lexicon, Markers, Table};
use restyle_core::rank::{Misfits, NATS_PER_UNIT, subjects};
use rustc_hash::FxHashMap;

use super::Keyed;

/// Each takes three bytes of a pack.
const MOST_ENTRIES: usize = 12_000;
/// How many meetings a marker's habit counts for, beside those expected with one noun.
const SMOOTHING: f32 = 0.5;
/// A noun that should have met a marker this often shows whether the two go together.
const TELLING: f32 = 1.5;
/// The habit of a marker that shuns every noun, in nats.
const CHOOSIEST: f32 = 3.0;
/// A pair that differs from its marker's habit by fewer nats than this is not worth storing.
const SLIGHT: f32 = 0.4;

struct Entry {
    key: Key,
    nats: f32,
    /// How much would be lost without it.
    worth: f32,
}

/// A marker's habit, and the nouns with which it departs from that. Each noun has the meetings seen and expected.
fn entries(marker: Key, nouns: &[(Key, f32, f32)]) -> Vec<Entry> {
    let telling = || {
        nouns
            .iter()
            .filter(|&&(_, _, expected)| expected >= TELLING)
    };
    let shunned = telling().filter(|&&(_, seen, expected)| seen <= 0.15 * expected);
    let habit = CHOOSIEST * shunned.count() as f32 / (telling().count() + 3) as f32;
    let pair = |&(noun, seen, expected): &(Key, f32, f32)| {
        let nats = ((expected + SMOOTHING) / (seen + SMOOTHING * (-habit).exp()))
            .ln()
            .max(0.0);
        let gap = (nats - habit).abs();
        (gap >= SLIGHT).then(|| Entry {
            key: Misfits::key(marker, noun),
            nats,
            worth: gap * seen.max(expected),
        })
    };
    let habit = (habit > 0.0).then(|| Entry {
        key: Misfits::key(marker, Key::EMPTY),
        nats: habit,
        worth: f32::MAX,
    });
    nouns.iter().filter_map(pair).chain(habit).collect()
}

fn pile_entries(
    pile: &[Vec<Key>],
    lexicon: &Lexicon,
    is_marker: impl Fn(Key) -> bool,
) -> Vec<Entry> {
    let [mut meetings, mut markers, mut nouns] = [(); 3].map(|()| FxHashMap::<Key, f32>::default());
    for words in pile {
        for place in (0..words.len()).filter(|&place| is_marker(words[place])) {
            for noun in subjects(words, place, lexicon) {
                *meetings
                    .entry(Misfits::key(words[place], noun))
                    .or_default() += 1.0;
                *markers.entry(words[place]).or_default() += 1.0;
                *nouns.entry(noun).or_default() += 1.0;
            }
        }
    }
    let total: f32 = markers.values().sum();
    let of_marker = |(&marker, uses): (&Key, &f32)| {
        let counts = |(&noun, mentions): (&Key, &f32)| {
            let seen = meetings.get(&Misfits::key(marker, noun)).copied();
            (noun, seen.unwrap_or_default(), uses * mentions / total)
        };
        entries(marker, &nouns.iter().map(counts).collect::<Vec<_>>())
    };
    markers.iter().flat_map(of_marker).collect()
}

pub fn find_misfits(piles: &Keyed, lexicon: &Lexicon, markers: &Markers) -> Misfits {
    let in_style = |(style, pile): (usize, &Vec<Vec<Key>>)| {
        pile_entries(pile, lexicon, |word| {
            markers.carries(word, style) > 0.0 && markers.turns(word, style) == 0.0
        })
    };
    let mut entries: Vec<Entry> = piles.iter().enumerate().flat_map(in_style).collect();
    entries.sort_by(|a, b| b.worth.total_cmp(&a.worth).then(a.key.cmp(&b.key)));
    let row = |entry: Entry| (entry.key, vec![(entry.nats / NATS_PER_UNIT).round() as u8]);
    Misfits(Table::new(
        1,
        entries.into_iter().take(MOST_ENTRIES).map(row),
    ))
}
