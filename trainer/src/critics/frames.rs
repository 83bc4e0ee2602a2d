//! Swaps for regular styles, in which most markers have a fixed counterpart, and which may touch most words.
//!
//! There a marker's neighbours are markers too, so its contexts say little: "thou" stands before "hast", which
//! the other pile never has. And several markers share one answer. So such piles are also compared by exact
//! frames, the words on both sides of a gap. What one pass finds translates the frames for the next.

use std::collections::BTreeMap;

use restyle_core::detect::{EDGE, Key, LONGEST_PHRASE, Lexicon, MarkerEntry, StyleId, Swap, keys};
use restyle_core::text::{is_placeholder, is_punctuation};
use rustc_hash::FxHashMap;

use super::Words;

const PASSES: usize = 3;
/// How many words before and after the gap make a frame.
const SHAPES: [(usize, usize); 3] = [(2, 2), (1, 3), (3, 1)];
/// More sentences than this add little, and frames take much memory.
const MOST_SENTENCES: usize = 30_000;
/// A frame that allows more pairs of fillers than this allows anything.
const MOST_PAIRINGS: usize = 6;
/// An answer needs this many votes, and the best one this share of those for the first `RIVALS`.
const FEWEST_VOTES: f32 = 1.2;
const DECISIVE: f32 = 0.42;
const RIVALS: usize = 6;
/// The share of the best answer's votes that another needs.
const LEAST_SHARE: f32 = 0.25;
/// Styles are regular where frames settle more than this share of their markers' uses. Opinions are not.
const REGULAR: f32 = 0.42;
/// Where frames are silent, an answer by contexts must have this affinity.
const TRUSTED: f32 = 0.6;
const MOST_SWAPS: usize = 4;
/// The salience from which a pile all but owns a word, and up to which an answer gains by being the other pile's.
const OWNED: f32 = 1.5;

type Phrase<'a> = &'a [String];
/// For each phrase of one pile, the votes for the phrases of the other that fill its frames.
type Votes<'a> = BTreeMap<Phrase<'a>, BTreeMap<Phrase<'a>, f32>>;

/// Each frame with each of its fillers, sorted. The frames' words are read through `glossary`.
fn fillers<'a>(pile: &'a [Words], glossary: &FxHashMap<Key, Key>) -> Vec<(Key, Phrase<'a>)> {
    let mut found = Vec::new();
    for sentence in pile.iter().take(MOST_SENTENCES) {
        let translated = keys(sentence)
            .into_iter()
            .map(|word| *glossary.get(&word).unwrap_or(&word));
        let words: Vec<Key> = [EDGE].into_iter().chain(translated).chain([EDGE]).collect();
        for start in 0..sentence.len() {
            let plain = sentence[start..]
                .iter()
                .take_while(|word| !is_punctuation(word) && !is_placeholder(word));
            for end in (start + 1..).take(plain.take(LONGEST_PHRASE).count()) {
                for (before, after) in SHAPES {
                    let left = (start + 1)
                        .checked_sub(before)
                        .map(|first| &words[first..=start]);
                    if let Some((left, right)) = left.zip(words.get(end + 1..end + 1 + after)) {
                        found.push((Key::run(left).then(Key::run(right)), &sentence[start..end]));
                    }
                }
            }
        }
    }
    found.sort_unstable_by_key(|&(frame, _)| frame);
    found
}

fn distinct<'a>(uses: &[(Key, Phrase<'a>)]) -> Vec<Phrase<'a>> {
    let mut phrases: Vec<_> = uses.iter().map(|&(_, phrase)| phrase).collect();
    phrases.sort_unstable();
    phrases.dedup();
    phrases
}

/// The votes in both directions.
fn votes<'a>(piles: [&'a [Words]; 2], glossary: &FxHashMap<Key, Key>) -> [Votes<'a>; 2] {
    let (first, second) = rayon::join(
        || fillers(piles[0], glossary),
        || fillers(piles[1], glossary),
    );
    let mut votes = [Votes::new(), Votes::new()];
    let mut others = second.chunk_by(|a, b| a.0 == b.0).peekable();
    for own in first.chunk_by(|a, b| a.0 == b.0) {
        while others.next_if(|other| other[0].0 < own[0].0).is_some() {}
        let Some(other) = others.next_if(|other| other[0].0 == own[0].0) else {
            continue;
        };
        let (own, other) = (distinct(own), distinct(other));
        let pairings = own.len() * other.len();
        let pairs = own.iter().flat_map(|&a| other.iter().map(move |&b| [a, b]));
        for pair in pairs.take_while(|_| pairings <= MOST_PAIRINGS) {
            for side in [0, 1] {
                *votes[side]
                    .entry(pair[side])
                    .or_default()
                    .entry(pair[1 - side])
                    .or_default() += 1.0 / pairings as f32;
            }
        }
    }
    votes
}

/// The answers to a phrase, best first, each as good as its share of the best one's votes.
/// Those that the other pile favours count for more. Empty where the votes are few or scattered.
fn answers(
    votes: &Votes,
    phrase: Phrase,
    [from, to]: [StyleId; 2],
    lexicon: &Lexicon,
) -> Vec<Swap> {
    let favour = |phrase: Phrase| {
        let saliences = phrase
            .iter()
            .map(|word| lexicon.salience(Key::word(word), to, from));
        (saliences.sum::<f32>().clamp(0.0, OWNED) - OWNED)
            .exp()
            .sqrt()
    };
    let votes = votes.get(phrase).into_iter().flatten();
    let mut answers: Vec<_> = votes
        .map(|(&answer, votes)| (answer, votes * favour(answer)))
        .collect();
    answers.sort_by(|a, b| b.1.total_cmp(&a.1));
    let all: f32 = answers.iter().take(RIVALS).map(|answer| answer.1).sum();
    let Some(&(_, most)) = answers
        .first()
        .filter(|best| best.1 >= FEWEST_VOTES.max(DECISIVE * all))
    else {
        return Vec::new();
    };
    let good = answers
        .into_iter()
        .take(MOST_SWAPS)
        .filter(|answer| answer.1 >= FEWEST_VOTES.max(LEAST_SHARE * most));
    good.map(|(answer, votes)| Swap(answer.to_vec(), (100.0 * votes / most).round() / 100.0))
        .collect()
}

/// The one-word answers to the words that a pile has all to itself.
fn glossary(votes: &[Votes; 2], ways: [[StyleId; 2]; 2], lexicon: &Lexicon) -> FxHashMap<Key, Key> {
    let mut glossary = FxHashMap::default();
    for (votes, way) in votes.iter().zip(ways) {
        for &phrase in votes.keys().filter(|phrase| phrase.len() == 1) {
            let word = Key::word(&phrase[0]);
            if lexicon.salience(word, way[0], way[1]) >= 2.0 * OWNED
                && let Some(Swap(answer, _)) = answers(votes, phrase, way, lexicon).first()
                && let [answer] = keys(answer)[..]
                && !glossary.contains_key(&answer)
            {
                glossary.insert(word, answer);
            }
        }
    }
    glossary
}

/// If frames settle most uses of the markers between two styles, gives those markers the frames' answers, and
/// drops the ones that answer to themselves or have only a doubtful answer. Returns whether it did.
pub fn revise(
    entries: &mut Vec<MarkerEntry>,
    piles: &[Vec<Words>],
    styles: [StyleId; 2],
    lexicon: &Lexicon,
) -> bool {
    let (ways, piles) = (
        [styles, [styles[1], styles[0]]],
        styles.map(|style| &piles[style][..]),
    );
    let answers_to = |entry: &MarkerEntry, votes: &[Votes; 2]| {
        let side = ways.iter().position(|&way| way == [entry.from, entry.to])?;
        Some(answers(&votes[side], &entry.words, ways[side], lexicon))
    };
    let mut found = votes(piles, &FxHashMap::default());
    let (mut settled, mut all) = (0.0, 0.0);
    for entry in entries.iter().filter(|entry| entry.words.len() == 1) {
        if let Some(answers) = answers_to(entry, &found) {
            let uses = entry.strength * lexicon.count(Key::word(&entry.words[0])) as f32;
            all += uses;
            settled += uses * f32::from(!answers.is_empty());
        }
    }
    if settled <= REGULAR * all {
        return false;
    }
    for _ in 1..PASSES {
        found = votes(piles, &glossary(&found, ways, lexicon));
    }
    entries.retain_mut(|entry| match answers_to(entry, &found) {
        None => true,
        Some(answers) if answers.is_empty() => {
            entry.swaps.first().is_some_and(|best| best.1 >= TRUSTED)
        }
        Some(answers) => {
            let stays = answers[0].0 == entry.words;
            entry.swaps = answers
                .into_iter()
                .filter(|answer| answer.0 != entry.words)
                .collect();
            !stays
        }
    });
    true
}
