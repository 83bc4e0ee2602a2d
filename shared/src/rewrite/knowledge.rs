//! What a pack tells the text path about words.

use super::pack::Contents;
use crate::detect::{Key, StyleId};
use crate::text::{Lexicon, meant, near_words, unstretched};

/// How often the piles must use a word for it to be taken for an ordinary one at the start of a sentence.
const COMMON: u64 = 3;
/// How often they must use one for an unknown word to be taken for a slip of it.
const MUCH_USED: u64 = 20;
/// A capitalised word of up to this many letters is never taken for a slip that the dictionary mends.
const LONGEST_LIKELY_NAME: usize = 6;
/// A dictionary lists shorter words of other languages too, such as "und" and "las".
const SHORTEST_LISTED: usize = 4;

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

    fn count(&self, word: &str) -> u64 {
        self.pack.guide.count(Key::word(word), self.to)
    }

    /// The word that `word` draws out, unless the target style or a set phrase writes it so.
    fn unstretched(&self, word: &str) -> Option<String> {
        let Contents {
            guide, dictionary, ..
        } = self.pack;
        let uses = |word: &str| {
            if self.is_common(word) {
                self.count(word).max(1)
            } else {
                0
            }
        };
        let plain = unstretched(word, uses)?;
        let is_in_style = self.count(word) >= COMMON
            && self.to.is_none_or(|to| guide.favours(Key::word(word), to));
        (!is_in_style && !self.opens_phrase(word) && !dictionary.has(word)).then_some(plain)
    }

    /// The much-used marker that an unknown word is one slip from. Toward a style that tidies, the dictionary mends it instead.
    fn misspelled_marker(&self, word: &str) -> Option<String> {
        if self.is_common(word)
            || self.tidies()
            || self.pack.dictionary.has(word)
            || self.pack.vocabulary.is_one_token(word)
        {
            return None;
        }
        let near = near_words(word).into_iter();
        let likeliest = near.max_by_key(|near| self.count(near));
        likeliest.filter(|near| self.count(near) >= MUCH_USED && self.is_marker(near))
    }

    /// Whether the dictionary reads a long word as one that the piles use. A short one is as often a name.
    fn is_misspelled(&self, word: &str) -> bool {
        let dictionary = &self.pack.dictionary;
        let uses = |word: &str| u32::try_from(self.count(word)).unwrap_or(u32::MAX);
        self.tidies()
            && word.len() > LONGEST_LIKELY_NAME
            && !dictionary.has(word)
            && meant(word, dictionary, uses).is_some_and(|meant| self.count(&meant) >= MUCH_USED)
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
        self.count(word) >= COMMON || self.opens_phrase(word)
    }

    fn is_strange(&self, word: &str) -> bool {
        self.pack.guide.lacks(Key::word(word))
            && (word.len() < SHORTEST_LISTED || !self.pack.dictionary.is_ordinary(word))
            && !self.opens_phrase(word)
    }

    fn is_noun(&self, word: &str) -> bool {
        self.pack.guide.is_noun(Key::word(word), self.to)
    }

    fn is_ordinary(&self, word: &str) -> bool {
        self.pack.dictionary.is_ordinary(word) || self.is_misspelled(word)
    }

    fn is_unwanted(&self, word: &str, next: &str) -> bool {
        let (pack, dictionary) = (self.pack, &self.pack.dictionary);
        let may_name =
            dictionary.is_empty() || dictionary.has(word) && !dictionary.is_ordinary(word);
        let is_shunned =
            |to| pack.guide.shuns(Key::word(word), to) && !pack.phrases.keeps(&[word, next], to);
        !may_name && self.to.is_some_and(is_shunned)
    }

    fn is_slang(&self, word: &str) -> bool {
        let dictionary = &self.pack.dictionary;
        self.tidies() && self.is_marker(word) && !dictionary.is_empty() && !dictionary.has(word)
    }

    fn plain_form(&self, word: &str) -> Option<String> {
        self.unstretched(word)
            .or_else(|| self.misspelled_marker(word))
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

    fn replaces_number(&self, words: &[String], place: usize) -> bool {
        let phrases = &self.pack.phrases;
        self.to
            .is_some_and(|to| phrases.replaces_number(words, place, to))
    }
}
