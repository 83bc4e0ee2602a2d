//! The markers that pairs show outright: phrases that are changed most times that they occur.

use std::collections::BTreeMap;

use restyle_core::detect::{Key, LONGEST_PHRASE, Lexicon, MarkerEntry, StyleId, Swap};
use restyle_core::text::{align, is_punctuation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Words;

/// How many markers the pairs may add in each direction.
const MOST_MARKERS: usize = 700;
const MOST_SWAPS: usize = 4;
/// A pair shows that a swap can be right, not that it is right anywhere: "no" answers "great" only before some nouns.
const BEST_AFFINITY: f32 = 0.65;
/// A phrase must be changed this often, and in this share of its uses.
const FEWEST_CHANGES: usize = 2;
const LEAST_SHARE: f32 = 0.4;

/// The paired sentences of one direction.
#[derive(Clone, Debug, Default)]
pub struct Paired {
    pub from: StyleId,
    pub to: StyleId,
    pub rows: Vec<[Words; 2]>,
    /// How many of the first rows are from `--drill`.
    pub drilled: usize,
}

impl Paired {
    /// A row that is given several times is learned more often, and counted once.
    pub fn distinct(&self) -> usize {
        self.rows.iter().collect::<FxHashSet<_>>().len()
    }
}

/// For each phrase, how often each other phrase took its place.
fn replacements(rows: &[[Words; 2]]) -> BTreeMap<&[String], BTreeMap<&[String], usize>> {
    let mut counts: BTreeMap<_, BTreeMap<_, usize>> = BTreeMap::new();
    for [source, target] in rows {
        for hunk in align(source, target) {
            let (old, new) = (&source[hunk.source], &target[hunk.target]);
            let is_phrase = |words: &[String]| {
                words.len() <= LONGEST_PHRASE && !words.iter().any(|word| is_punctuation(word))
            };
            if !old.is_empty() && is_phrase(old) && is_phrase(new) {
                *counts.entry(old).or_default().entry(new).or_default() += 1;
            }
        }
    }
    counts
}

/// For each phrase of the sources, how often it occurs, and how often with none of its words kept.
fn fates(rows: &[[Words; 2]]) -> FxHashMap<&[String], [usize; 2]> {
    let mut counts: FxHashMap<_, [usize; 2]> = FxHashMap::default();
    for [source, target] in rows {
        let changed = align(source, target)
            .into_iter()
            .map(|hunk| &source[hunk.source]);
        for (words, column) in changed.map(|words| (words, 1)).chain([(&source[..], 0)]) {
            for phrase in (1..=LONGEST_PHRASE).flat_map(|length| words.windows(length)) {
                counts.entry(phrase).or_default()[column] += 1;
            }
        }
    }
    counts
}

fn markers(
    &Paired {
        from, to, ref rows, ..
    }: &Paired,
    lexicon: &Lexicon,
) -> Vec<MarkerEntry> {
    let (replacements, fates) = (replacements(rows), fates(rows));
    let rounded = |value: f32| (value * 100.0).round() / 100.0;
    let is_unit = |phrase: &[String]| match phrase {
        [word] => !is_punctuation(word),
        _ => replacements
            .get(phrase)
            .is_some_and(|new| new.values().sum::<usize>() >= FEWEST_CHANGES),
    };
    let share = |[uses, changes]: [usize; 2]| changes as f32 / (uses as f32 + 0.5);
    let mut found: Vec<_> = fates.into_iter().collect();
    found.retain(|&(phrase, fate)| {
        fate[1] >= FEWEST_CHANGES && share(fate) >= LEAST_SHARE && is_unit(phrase)
    });
    found.sort_unstable_by_key(|&(phrase, [_, changes])| (std::cmp::Reverse(changes), phrase));

    let entry = |(phrase, fate): (&[String], [usize; 2])| {
        let mut swaps: Vec<_> = replacements.get(phrase).into_iter().flatten().collect();
        swaps.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let most = swaps.first().map_or(1.0, |&(_, &count)| count as f32 + 0.5);
        let swap = |&(new, &count): &(&&[String], &usize)| {
            Swap(new.to_vec(), rounded(BEST_AFFINITY * count as f32 / most))
        };
        let saliences = phrase
            .iter()
            .map(|word| lexicon.salience(Key::word(word), from, to));
        MarkerEntry {
            words: phrase.to_vec(),
            from,
            to,
            strength: rounded(share(fate)),
            salience: rounded(saliences.fold(f32::MIN, f32::max)),
            turns: 0.0,
            swaps: swaps.iter().take(MOST_SWAPS).map(swap).collect(),
        }
    };
    found.into_iter().take(MOST_MARKERS).map(entry).collect()
}

/// Adds the pairs' markers and swaps to those found by contexts.
pub fn add_markers(entries: &mut Vec<MarkerEntry>, pairs: &[Paired], lexicon: &Lexicon) {
    for direction in pairs {
        let is_own = |entry: &MarkerEntry| (entry.from, entry.to) == (direction.from, direction.to);
        for mut new in markers(direction, lexicon) {
            match entries
                .iter_mut()
                .find(|old| is_own(old) && old.words == new.words)
            {
                Some(old) => {
                    new.swaps
                        .retain(|swap| old.swaps.iter().all(|listed| listed.0 != swap.0));
                    old.swaps.extend(new.swaps);
                }
                None => entries.push(new),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use restyle_core::text::corpus_words;

    use super::*;
    use crate::critics::count_words;

    #[test]
    fn what_pairs_mostly_change_is_a_marker_and_what_they_once_change_is_not() {
        let rows = [
            [
                "i dunno why the damn bus left",
                "i do not know why the bus left",
            ],
            ["we dunno the way", "we do not know the road"],
            ["the damn bus is late", "the bus is late"],
            ["this way is long", "this way is long"],
        ];
        let rows = rows.map(|row| row.map(corpus_words)).to_vec();
        let piles = [0, 1].map(|side| rows.iter().map(|row| row[side].clone()).collect());
        let found = markers(
            &Paired {
                from: 0,
                to: 1,
                rows,
                drilled: 0,
            },
            &count_words(&piles).unwrap(),
        );
        let swaps = found
            .iter()
            .map(|entry| [&entry.words, &entry.swaps[0].0].map(|words| words.join(" ")));
        assert_eq!(
            swaps.collect::<Vec<_>>(),
            [["damn", ""], ["dunno", "do not know"]]
        );
    }
}
