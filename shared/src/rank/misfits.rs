//! Markers that do not suit what they are said of. Trigrams cannot see that a bathroom is never delicious.

use super::NATS_PER_UNIT;
use crate::detect::{Key, Lexicon, Table};

/// How many words before and after a marker its subject may stand.
const REACH: (usize, usize) = (4, 2);

/// For a marker and a noun, one byte: by how much they meet less often than chance would have it.
/// With `Key::EMPTY` for the noun, it is the marker's habit, which stands for every noun not listed.
#[derive(Clone, Debug)]
pub struct Misfits(pub Table);

/// The nouns that the word at `place` may be said of: the nearest on each side.
pub fn subjects(words: &[Key], place: usize, lexicon: &Lexicon) -> impl Iterator<Item = Key> {
    let is_noun = |word: &&Key| lexicon.is_noun(**word);
    let before = words[..place].iter().rev().take(REACH.0).find(is_noun);
    let after = words[place + 1..].iter().take(REACH.1).find(is_noun);
    [before.copied(), after.copied()].into_iter().flatten()
}

impl Misfits {
    pub fn key(marker: Key, noun: Key) -> Key {
        Key::run(&[marker, noun])
    }

    /// How badly the word at `place` suits its subjects, in nats. One that it suits is enough.
    pub fn at(&self, words: &[Key], place: usize, lexicon: &Lexicon) -> f32 {
        let listed = |noun| {
            self.0
                .get(Misfits::key(words[place], noun))
                .map(|row| row[0])
        };
        let habit = listed(Key::EMPTY).unwrap_or_default();
        let units = subjects(words, place, lexicon).map(|noun| listed(noun).unwrap_or(habit));
        f32::from(units.min().unwrap_or(habit)) * NATS_PER_UNIT
    }
}
