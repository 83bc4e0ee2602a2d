//! Words that two styles end differently by rule, as "cometh" and "comes", or "organise" and "organize".
//!
//! Each such word is too rare for its contexts to show its counterpart, but the rule is borne out by them all.

use std::collections::BTreeMap;

use restyle_core::detect::{Key, Lexicon, MarkerEntry, StyleId, Swap, ramp};
use rustc_hash::FxHashMap;

const SHORTEST_STEM: usize = 2;
const LONGEST_ENDING: usize = 4;
/// The salience from which a pile all but owns a word, and an ending.
const OWN_WORD: f32 = 1.0;
const OWN_ENDING: f32 = 2.5;
/// How many words must follow a rule.
const FEWEST_WORDS: usize = 12;
const MOST_MARKERS: usize = 500;

/// A word, with its uses in the two piles.
type Word<'a> = (&'a str, [u32; 2]);

/// One ending for another.
#[derive(Default)]
struct Rule<'a> {
    /// Words and their answers.
    cases: Vec<(&'a str, &'a str)>,
    /// The summed salience of the answers in their pile.
    surplus: f32,
}

impl Rule<'_> {
    fn merit(&self) -> f32 {
        self.surplus / (self.cases.len() as f32).sqrt()
    }
}

/// Each way to cut a word into a stem and an ending.
fn cuts(word: &str) -> impl Iterator<Item = (&str, &str)> {
    let first = word.len().saturating_sub(LONGEST_ENDING).max(SHORTEST_STEM);
    (first..=word.len()).filter_map(|at| word.split_at_checked(at))
}

/// The counterparts of the first pile's words, each by the best rule for its ending. `lean` makes a
/// salience of a word's uses.
fn counterparts<'a>(
    words: &[Word<'a>],
    lean: impl Fn([u32; 2]) -> f32,
) -> BTreeMap<&'a str, &'a str> {
    let mut answers: FxHashMap<&str, Vec<(&str, Word)>> = FxHashMap::default();
    let mut endings: FxHashMap<&str, [u32; 2]> = FxHashMap::default();
    for &(word, uses) in words {
        for (stem, ending) in cuts(word) {
            let types = endings.entry(ending).or_default();
            *types = [0, 1].map(|side| types[side] + u32::from(uses[side] > 0));
            if uses[1] > 0 && lean(uses) < 0.5 * OWN_WORD {
                answers
                    .entry(stem)
                    .or_default()
                    .push((ending, (word, uses)));
            }
        }
    }
    let mut rules: BTreeMap<(&str, &str), Rule> = BTreeMap::new();
    for &(word, _) in words.iter().filter(|&&(_, uses)| lean(uses) >= OWN_WORD) {
        for (stem, ending) in cuts(word) {
            let [own, other] = endings[ending].map(|types| types as f32 + 0.5);
            let cases = answers
                .get(stem)
                .into_iter()
                .flatten()
                .filter(|_| (own / other).ln() >= OWN_ENDING);
            for &(new_ending, (answer, uses)) in cases {
                let rule = rules.entry((ending, new_ending)).or_default();
                rule.cases.push((word, answer));
                rule.surplus -= lean(uses);
            }
        }
    }
    let mut rules: Vec<Rule> = rules.into_values().collect();
    rules.retain(|rule| rule.cases.len() >= FEWEST_WORDS && rule.merit() > 0.0);
    // The best rule comes last, and so has the last word.
    rules.sort_by(|a, b| a.merit().total_cmp(&b.merit()));
    rules.into_iter().flat_map(|rule| rule.cases).collect()
}

/// Makes `answer` the counterpart of `word`, unless a sure one of like spelling is listed. Frames alone
/// cannot tell apart verbs that fit the same ones.
fn add(
    entries: &mut Vec<MarkerEntry>,
    [word, answer]: [&str; 2],
    [from, to]: [StyleId; 2],
    lexicon: &Lexicon,
) {
    let salience = lexicon.salience(Key::word(word), from, to);
    if salience < OWN_WORD {
        return;
    }
    let swap = Swap(vec![answer.to_owned()], 1.0);
    let is_same =
        |entry: &&mut MarkerEntry| (entry.from, entry.to) == (from, to) && entry.words == [word];
    let stem: String = word.chars().take(SHORTEST_STEM).collect();
    let is_sure =
        |best: &Swap| best.1 >= swap.1 && best.0.iter().any(|word| word.starts_with(&stem));
    match entries.iter_mut().find(is_same) {
        Some(listed) if listed.swaps.first().is_some_and(is_sure) => {}
        Some(listed) => listed.swaps = vec![swap],
        None => entries.push(MarkerEntry {
            words: vec![word.to_owned()],
            from,
            to,
            strength: (100.0 * ramp(salience, -2.0, 3.0)).round() / 100.0,
            salience: (100.0 * salience).round() / 100.0,
            turns: 0.0,
            swaps: vec![swap],
        }),
    }
}

/// Adds the markers that rules give between two styles, either way.
pub fn add_markers(entries: &mut Vec<MarkerEntry>, styles: [StyleId; 2], lexicon: &Lexicon) {
    for [from, to] in [styles, [styles[1], styles[0]]] {
        let words = lexicon
            .entries()
            .map(|entry| (entry.0, [entry.1[from], entry.1[to]]));
        let words: Vec<_> = words
            .filter(|(word, _)| word.chars().all(char::is_alphabetic))
            .collect();
        let found = counterparts(&words, |[own, other]| {
            lexicon.log_share(own, from) - lexicon.log_share(other, to)
        });
        let commonest = words
            .iter()
            .filter_map(|(word, _)| found.get_key_value(word));
        for (&word, &answer) in commonest.take(MOST_MARKERS) {
            add(entries, [word, answer], [from, to], lexicon);
            add(entries, [answer, word], [to, from], lexicon);
        }
    }
}
