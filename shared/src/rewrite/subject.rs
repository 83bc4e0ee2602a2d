//! The sentence at hand, and the way from a rewrite of its words back to the user's text.

use super::censored::Uncensored;
use super::stand_ins::StandIns;
use crate::Edit;
use crate::text::{self, Conventions, Dictionary, Role, Sentence};

pub(super) struct Subject<'a> {
    pub text: &'a str,
    pub sentence: &'a Sentence,
    pub stand_ins: &'a StandIns<'a>,
    pub uncensored: &'a Uncensored<'a>,
    pub conventions: &'a Conventions,
    /// It counts as out of style on a route that tidies.
    pub is_begun: bool,
}

impl Subject<'_> {
    /// What the critics and the generator read.
    pub fn words(&self) -> &[String] {
        &self.uncensored.words
    }

    pub fn is_prose(&self) -> bool {
        self.sentence.role == Role::Prose
    }

    /// For each word of a rewrite in turn, whether it may be a person's name. One that the piles use is no placeholder.
    pub fn names_people(&self, dictionary: &Dictionary) -> impl FnMut(&str) -> bool {
        let mut names = (0..self.sentence.words.len()).filter(|&at| self.words()[at] == text::NAME);
        move |word| match word {
            text::NAME => {
                (names.next()).is_some_and(|at| self.sentence.proper_name(self.text, at).is_some())
            }
            _ if text::is_function_word(word) => false,
            _ => {
                self.conventions.spelling(word).is_some()
                    || dictionary.has(word) && !dictionary.lists(word)
            }
        }
    }

    /// The edits that make it read as `words`, if there are some and they can be made.
    pub fn written(&self, words: &[String], tidies: Option<&Dictionary>) -> Option<Vec<Edit>> {
        let (text, sentence) = (self.text, &self.stand_ins.sentence);
        let words = &self.stand_ins.restore(&self.uncensored.censor(words));
        let edits = match tidies {
            Some(names) => text::project_tidily(text, sentence, words, self.conventions, names),
            None => text::project(text, sentence, words, self.conventions),
        };
        edits.filter(|edits| !edits.is_empty())
    }

    pub fn fits(&self, words: &[String]) -> bool {
        self.written(words, None).is_some()
    }
}
