//! Words that the generator reads and the writer did not type. A common word with a name's ending stands for that name,
//! so that it can tell "Anna's late" from "Anna's desk" and write out the verb. A pronoun stands for a name that is
//! a subject, an object or a title's owner. A full stop shows it where to end.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::pack::Contents;
use super::pronouns::{is_gendered, pronoun_in_place};
use crate::detect::{Key, StyleId};
use crate::text::{
    Hunk, Sentence, align, is_auxiliary, is_determiner, is_punctuation, may_open_question,
    uncontracted,
};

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
    /// Toward a style that is judged by clauses, a sentence that ends on a word gets a stop.
    pub fn new(text: &str, sentence: &'a Sentence, pack: &Contents, to: StyleId) -> Self {
        let Contents {
            guide, vocabulary, ..
        } = pack;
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
        let with_endings: Vec<usize> = names.keys().copied().collect();
        for place in 0..words.len() {
            let owner = sentence.owns_title(text, place).then_some("my");
            if let Some(pronoun) = owner.or_else(|| pronoun_in_place(text, sentence, &words, place))
                && guide.passes_over(Key::word(pronoun), to)
            {
                names.insert(place, std::mem::replace(&mut words[place], pronoun.into()));
            }
        }
        let has_stop = guide.minds_clauses(to)
            && !is_punctuation(word(words.len() - 1))
            && !may_open_question(word(0));
        words.extend(has_stop.then(|| ".".to_owned()));
        let sentence = match with_endings.is_empty() {
            true => Cow::Borrowed(sentence),
            false => {
                Cow::Owned(sentence.with_endings_apart(text, |place| with_endings.contains(&place)))
            }
        };
        StandIns {
            words,
            sentence,
            names,
            has_stop,
        }
    }

    /// A rewrite of its words, with the names back and no added stop. A change that loses one, or guesses at a gender, is undone.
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
    let parted = |place: usize| {
        let word = &source[place];
        word.split_at(uncontracted(word).len())
    };
    let copy = |range: Range<usize>| {
        range.flat_map(|place| match names.get(&place) {
            Some(name) if parted(place).1.is_empty() => vec![name.clone()],
            Some(name) => vec![name.clone(), parted(place).1.to_owned()],
            None => vec![source[place].clone()],
        })
    };
    // Each stem must come with a new word after it, for its ending.
    let renamed = |hunk: &Hunk| {
        let mut new = rewrite[hunk.target.clone()].to_vec();
        for (&place, name) in names.range(hunk.source.clone()) {
            let at = new.iter().position(|word| word == parted(place).0)?;
            if !parted(place).1.is_empty() {
                new.get(at + 1).filter(|next| !is_punctuation(next))?;
            }
            new[at].clone_from(name);
        }
        let old = &source[hunk.source.clone()];
        let guesses = |word: &String| {
            is_gendered(word)
                && old
                    .iter()
                    .all(|old| uncontracted(old) != uncontracted(word))
        };
        (!new.iter().any(guesses)).then_some(new)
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
