//! Words that the generator reads and the writer did not type. A common word with a name's ending stands for that name,
//! so that it can tell "Anna's late" from "Anna's desk" and write out the verb. A full stop shows it where to end.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::text::{
    Hunk, Sentence, align, is_auxiliary, is_determiner, is_punctuation, may_open_question,
};
use crate::vocabulary::Vocabulary;

/// What stands for a name with `ending`, between its neighbours. Only a pronoun's ending is always a verb.
fn stand_in(ending: &str, before: &str, after: &str) -> Option<String> {
    let is_verb = ending != "'s" || matches!(after, "been" | "got" | "gotta" | "gonna");
    let stem = match (is_determiner(before), is_verb) {
        (true, _) => "team",
        (false, true) => "he",
        (false, false) => "john",
    };
    // "Wendy's is good" has nothing to write out.
    (!is_auxiliary(after)).then(|| [stem, ending].concat())
}

pub(super) struct StandIns<'a> {
    /// The sentence as the generator reads it. Each word keeps its place.
    pub words: Vec<String>,
    /// What a restored rewrite is written over.
    pub sentence: Cow<'a, Sentence>,
    /// Where each stands, and for which placeholder.
    names: BTreeMap<usize, String>,
    has_stop: bool,
}

impl<'a> StandIns<'a> {
    /// If it `wants_stop`, a sentence that ends on a word gets one.
    pub fn new(
        text: &str,
        sentence: &'a Sentence,
        vocabulary: &Vocabulary,
        wants_stop: bool,
    ) -> Self {
        let word = |place: usize| sentence.words.get(place).map_or("", String::as_str);
        let (mut words, mut names) = (sentence.words.clone(), BTreeMap::new());
        for (place, name) in words.iter_mut().enumerate() {
            if let Some(ending) = sentence.ending(text, place)
                && let Some(common) =
                    stand_in(&ending, word(place.wrapping_sub(1)), word(place + 1))
                && vocabulary.can_spell(&common)
            {
                names.insert(place, std::mem::replace(name, common));
            }
        }
        let has_stop =
            wants_stop && !is_punctuation(word(words.len() - 1)) && !may_open_question(word(0));
        words.extend(has_stop.then(|| ".".to_owned()));
        let sentence = match names.is_empty() {
            true => Cow::Borrowed(sentence),
            false => {
                Cow::Owned(sentence.with_endings_apart(text, |place| names.contains_key(&place)))
            }
        };
        StandIns {
            words,
            sentence,
            names,
            has_stop,
        }
    }

    /// A rewrite of its words, with the names back and no added stop. A change that loses one is undone.
    pub fn restore(&self, rewrite: &[String]) -> Vec<String> {
        let mut words = match self.names.is_empty() {
            true => rewrite.to_vec(),
            false => restored(&self.words, &self.names, rewrite),
        };
        words.pop_if(|last| self.has_stop && last == ".");
        words
    }
}

fn restored(source: &[String], names: &BTreeMap<usize, String>, rewrite: &[String]) -> Vec<String> {
    let parted = |place: usize| source[place].split_at(source[place].find('\'').unwrap_or(0));
    let copy = |range: Range<usize>| {
        range.flat_map(|place| match names.get(&place) {
            Some(name) => vec![name.clone(), parted(place).1.to_owned()],
            None => vec![source[place].clone()],
        })
    };
    // Each stem must come with a new word after it, for its ending.
    let renamed = |hunk: &Hunk| {
        let mut new = rewrite[hunk.target.clone()].to_vec();
        for (&place, name) in names.range(hunk.source.clone()) {
            let stem = new.iter().position(|word| word == parted(place).0)?;
            new.get(stem + 1).filter(|next| !is_punctuation(next))?;
            new[stem].clone_from(name);
        }
        Some(new)
    };
    let (mut words, mut copied) = (Vec::new(), 0);
    for hunk in align(source, rewrite) {
        if let Some(new) = renamed(&hunk) {
            words.extend(copy(copied..hunk.source.start).chain(new));
            copied = hunk.source.end;
        }
    }
    words.extend(copy(copied..source.len()));
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_comes_back_with_its_ending_or_before_the_word_for_that() {
        let words = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
        let names = |places: &[usize]| places.iter().map(|&at| (at, "<name>".into())).collect();
        let source = words("lol john's sick and john's kids r too");
        for (rewrite, expected) in [
            (
                "john is sick and john's children are too",
                "<name> is sick and <name> 's children are too",
            ),
            (
                "john sick and john's kids are too",
                "lol <name> 's sick and <name> 's kids are too",
            ),
            (
                "john is sick and his children are too",
                "<name> is sick and <name> 's kids r too",
            ),
        ] {
            assert_eq!(
                restored(&source, &names(&[1, 4]), &words(rewrite)),
                words(expected)
            );
        }
        let typed = words("john is sick and john's kids r too");
        assert_eq!(
            restored(&source, &names(&[4]), &typed),
            words("john is sick and <name> 's kids r too")
        );
    }
}
