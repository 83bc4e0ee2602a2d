//! Which words of content the pairs put for which. A generator that has learned many idioms by heart takes a like one
//! for one of them, and is sure that "wore me out" is "abandoned me". No pair has put the one word for the other.

use super::slips::mends;
use crate::Error;
use crate::detect::{Key, StyleId, Table};
use crate::pack::{Reader, Writer};
use crate::text::{
    has_content, is_denial, is_particle, is_placeholder, is_punctuation, negates, uncontracted,
    with_hunks,
};

const PART: (&str, &str) = ("precedents", "stem-pairs");
/// Words count as one if they share this many letters at their start.
const STEM: usize = 4;
/// How many words before its particle a verb may stand.
const VERB_REACH: usize = 3;

/// A teacher guesses too, so an exchange counts only if it made it this often.
const TAUGHT_USES: usize = 3;

/// A table without rows, whose keys each have a target style, a stem that a pair loses, and one that it gains.
/// The empty stem stands in where a pair only loses or only gains.
#[derive(Clone, Debug)]
pub struct Precedents(Table);

fn stem(word: &str) -> String {
    let bare = uncontracted(word);
    bare.trim_end_matches('s').chars().take(STEM).collect()
}

fn key(to: StyleId, lost: &str, gained: &str) -> Key {
    let [lost, gained] = [lost, gained].map(|word| Key::word(&stem(word)));
    Key::run(&[Key(to as u64), lost, gained])
}

/// The words of content that are in `words` and not in `others`.
fn lacking<'a>(words: &'a [String], others: &[String]) -> Vec<&'a String> {
    let stems: Vec<String> = others.iter().map(|word| stem(word)).collect();
    let is_lacking =
        |word: &&String| has_content(word) && !is_placeholder(word) && !stems.contains(&stem(word));
    words.iter().filter(is_lacking).collect()
}

/// The words of content that `words` lose of `source`, and those that they gain, but for mended spellings.
fn exchanged<'a>(source: &'a [String], words: &'a [String]) -> [Vec<&'a str>; 2] {
    let (lost, gained) = (lacking(source, words), lacking(words, source));
    let respells = |old: &String, new: &String| {
        mends(std::slice::from_ref(new), old) || new.len() >= STEM && old.contains(new)
    };
    let is_lost = |old: &&&String| !gained.iter().any(|new| respells(old, new));
    let is_gained = |new: &&&String| !lost.iter().any(|old| respells(old, new));
    [
        lost.iter()
            .filter(is_lost)
            .map(|old| old.as_str())
            .collect(),
        gained
            .iter()
            .filter(is_gained)
            .map(|new| new.as_str())
            .collect(),
    ]
}

/// Whether `lost` is a particle whose verb `words` keep. The verb alone says something else: "please sign me".
fn parts_from_verb(lost: &str, source: &[String], words: &[String]) -> bool {
    let is_stranded = |place: usize| {
        let before = &source[place.saturating_sub(VERB_REACH)..place];
        source[place] == lost && lacking(before, words).is_empty()
    };
    is_particle(lost) && (0..source.len()).any(is_stranded)
}

/// The denials of `source`, if `words` deny nothing. A "no" that stands alone is an exclamation, and "can't not" is no denial.
fn dropped_denials<'a>(source: &'a [String], words: &[String]) -> impl Iterator<Item = &'a String> {
    let denies = |word: &String| {
        is_denial(word) || matches!(&word[..], "nowhere" | "neither" | "nor" | "unless")
    };
    let cancels = |pair: &[String]| negates(&pair[0]) && pair[1] == "not";
    let is_kept = words.iter().any(denies) || source.windows(2).any(cancels);
    let is_dropped = move |pair: &&[String]| {
        !is_kept && (negates(&pair[0]) || pair[0] == "no" && !is_punctuation(&pair[1]))
    };
    source.windows(2).filter(is_dropped).map(|pair| &pair[0])
}

/// A pair with its target style.
type Pair<'a> = (StyleId, &'a [Vec<String>; 2]);

fn exchanges<'a>((to, [source, target]): Pair<'a>) -> Vec<Key> {
    let or_empty = |words: Vec<&'a str>| if words.is_empty() { vec![""] } else { words };
    let [lost, gained] = exchanged(source, target).map(or_empty);
    let keys = lost
        .iter()
        .flat_map(|old| gained.iter().map(move |new| key(to, old, new)));
    keys.collect()
}

impl Precedents {
    /// From pairs, each with its target style.
    pub fn new<'a>(pairs: impl IntoIterator<Item = Pair<'a>>) -> Self {
        Self::with_taught(pairs, [])
    }

    /// From a user's pairs, and those of a teacher.
    pub fn with_taught<'a>(
        given: impl IntoIterator<Item = Pair<'a>>,
        taught: impl IntoIterator<Item = Pair<'a>>,
    ) -> Self {
        let mut taught: Vec<Key> = taught.into_iter().flat_map(exchanges).collect();
        taught.sort_unstable_by_key(|key| key.0);
        let runs = taught.chunk_by(|a, b| a == b);
        let usual = runs.filter_map(|uses| uses.get(TAUGHT_USES - 1).copied());
        let keys = given.into_iter().flat_map(exchanges).chain(usual);
        Precedents(Table::new(0, keys.map(|key| (key, Vec::new()))))
    }

    /// The words that a rewrite of `source` loses or gains, and for which it has nothing that a pair had.
    pub(super) fn missing<'a>(
        &self,
        source: &'a [String],
        words: &'a [String],
        to: StyleId,
    ) -> Vec<&'a str> {
        let [lost, gained] = exchanged(source, words);
        let has = |old: &str, new: &str| self.0.get(key(to, old, new)).is_some();
        let may_go = |old: &str| {
            has(old, "") && !parts_from_verb(old, source, words)
                || gained.iter().any(|new| has(old, new))
        };
        let may_come = |new: &str| has("", new) || lost.iter().any(|old| has(old, new));
        let going = lost.iter().filter(|old| !may_go(old));
        let coming = gained.iter().filter(|new| !may_come(new));
        // "Not" is grammar, but to add one where nothing else could have said it reverses the sentence.
        let may_deny = || {
            source.iter().any(|word| is_denial(word) || negates(word))
                || !lacking(source, words).is_empty()
        };
        let denying = words.iter().filter(|word| negates(word) && !may_deny());
        let dropped = dropped_denials(source, words).filter(|_| gained.is_empty());
        let missing = going.chain(coming).copied();
        missing
            .chain(denying.chain(dropped).map(String::as_str))
            .collect()
    }

    /// `words` without the changes to `source` that have such a word.
    pub(super) fn followed(&self, source: &[String], words: &[String], to: StyleId) -> Vec<String> {
        let missing = self.missing(source, words, to);
        with_hunks(source, words, |hunk| {
            let mut changed = source[hunk.source.clone()]
                .iter()
                .chain(&words[hunk.target.clone()]);
            !changed.any(|word| missing.contains(&word.as_str()))
        })
    }

    pub(super) fn write(&self, pack: &mut Writer) {
        pack.bytes(PART.0, PART.1, self.0.to_bytes());
    }

    pub(super) fn read(pack: &Reader) -> Result<Option<Self>, Error> {
        let read = |_| Table::from_bytes(pack.bytes(PART.0, PART.1)?, 0).map(Precedents);
        pack.kind(PART.0).map(read).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    #[test]
    fn a_teacher_sets_a_precedent_by_making_a_change_three_times() {
        let given = ["he ditched us", "he abandoned us"].map(corpus_words);
        let taught = ["the kids slept", "the children slept"].map(corpus_words);
        for (uses, expected) in [(2, &["kids", "children"][..]), (3, &[])] {
            let known = Precedents::with_taught([(1, &given)], vec![(1, &taught); uses]);
            assert_eq!(known.missing(&taught[0], &taught[1], 1), expected);
            assert!(known.missing(&given[0], &given[1], 1).is_empty());
        }
    }

    #[test]
    fn a_change_stays_only_if_a_pair_has_its_words_for_each_other() {
        let pairs = [
            ["prices shot up", "prices rose sharply"],
            ["he ditched us", "he abandoned us"],
            ["the kids slept", "the children slept"],
            ["it works lol", "it works"],
            ["we met up", "we met"],
            ["i dont mind", "i do not mind"],
        ];
        let pairs = pairs.map(|pair| pair.map(corpus_words));
        let precedents = Precedents::new(pairs.iter().map(|pair| (1, pair)));
        let followed = |source, rewrite, to| {
            let words = precedents.followed(&corpus_words(source), &corpus_words(rewrite), to);
            words.join(" ")
        };
        for (source, rewrite) in [
            ("don't ditch the kids lol", "do not abandon the children"),
            ("rents shot up", "rents rose"),
            ("we dont know", "we do not know"),
            ("isn't it late", "is it not late"),
            ("no , it works", "it works"),
            ("we recieved it", "we received it"),
            ("it is givento us", "it is given to us"),
        ] {
            assert_eq!(followed(source, rewrite, 1), rewrite);
        }
        for (source, rewrite, expected) in [
            (
                "the kids all wore me out",
                "the children all abandoned me",
                "the children all wore me out",
            ),
            ("prices shot up", "prices fell sharply", "prices shot up"),
            (
                "it is the old house",
                "it is the house",
                "it is the old house",
            ),
            ("they led us on", "they led us on foot", "they led us on"),
            ("they sign me up", "they sign me", "they sign me up"),
            ("aren't they in", "are they in", "aren't they in"),
            ("it is no where near", "it is nearly", "it is no where near"),
            ("care to come", "i do not care to come", "care to come"),
        ] {
            assert_eq!(followed(source, rewrite, 1), expected);
        }
        assert_eq!(
            followed("he ditched us", "he abandoned us", 0),
            "he ditched us"
        );
    }
}
