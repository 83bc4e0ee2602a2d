//! What a pack tells the text path about words.

use super::pack::Contents;
use crate::detect::{Key, StyleId};
use crate::text::{Lexicon, unstretched};

/// How often the piles must use a word for it to be taken for an ordinary one at the start of a sentence.
const COMMON: u64 = 3;

/// What a pack knows of words: all of it, or what bears on the style `to`.
pub(super) struct Knowledge<'a> {
    pub pack: &'a Contents,
    pub to: Option<StyleId>,
}

impl Knowledge<'_> {
    fn opens_phrase(&self, word: &str) -> bool {
        self.to
            .is_some_and(|to| self.pack.phrases.opens_with(word, to))
    }
}

impl Lexicon for Knowledge<'_> {
    fn can_spell(&self, word: &str) -> bool {
        self.pack.vocabulary.can_spell(word)
    }

    fn is_marker(&self, word: &str) -> bool {
        self.pack.guide.is_marker(Key::word(word), self.to)
    }

    fn is_common(&self, word: &str) -> bool {
        self.pack.guide.count(Key::word(word), self.to) >= COMMON || self.opens_phrase(word)
    }

    fn is_ordinary(&self, word: &str) -> bool {
        self.tidies() && self.pack.dictionary.is_ordinary(word)
    }

    fn is_unwanted(&self, word: &str, next: &str) -> bool {
        let (pack, dictionary) = (self.pack, &self.pack.dictionary);
        let may_name =
            dictionary.is_empty() || dictionary.has(word) && !dictionary.is_ordinary(word);
        let is_shunned =
            |to| pack.guide.shuns(Key::word(word), to) && !pack.phrases.keeps(&[word, next], to);
        !may_name && self.to.is_some_and(is_shunned)
    }

    fn unstretched(&self, word: &str) -> Option<String> {
        let Contents {
            guide, dictionary, ..
        } = self.pack;
        let count = |word: &str| guide.count(Key::word(word), self.to);
        let uses = |word: &str| {
            if self.is_common(word) {
                count(word).max(1)
            } else {
                0
            }
        };
        let plain = unstretched(word, uses)?;
        let is_in_style =
            count(word) >= COMMON && self.to.is_none_or(|to| guide.favours(Key::word(word), to));
        (!is_in_style && !self.opens_phrase(word) && !dictionary.has(word)).then_some(plain)
    }

    fn tidies(&self) -> bool {
        self.to.is_some_and(|to| self.pack.guide.tidies(to))
    }

    fn turns_every_marker(&self) -> bool {
        self.to.is_some_and(|to| self.pack.guide.minds_clauses(to))
    }

    fn is_label(&self, word: &str) -> bool {
        let is_slang = self.is_marker(word) && !self.pack.dictionary.lists(word);
        !is_slang && !self.is_unwanted(word, ":")
    }

    fn spells_out(&self, words: &[String], place: usize) -> bool {
        let phrases = &self.pack.phrases;
        self.to
            .is_some_and(|to| phrases.spells_out(words, place, to))
    }
}
