//! The endings of names and days, as in `Anna's been` and `Friday's fine`. One is protected with its name, but may be a verb.

use super::names::Casing;
use super::sentence::{Sentence, words_of};
use super::token::{Kind, Token, is_apostrophe, normalize};

impl Sentence {
    /// The word at `place` as a name and its ending, if it is such.
    fn parted(&self, text: &str, place: usize) -> Option<[Token; 2]> {
        let token = Some(&self.tokens[place]).filter(|token| token.is_protected())?;
        let written = token.written(text);
        let (stem, ending) = written.split_at(written.rfind(is_apostrophe)?);
        let is_plain = |c: char| c.is_alphabetic() || is_apostrophe(c) || " .-".contains(c);
        let word = normalize(ending);
        // `St. Mary's` is a place.
        let is_named = stem.ends_with(char::is_alphabetic)
            && stem.chars().all(is_plain)
            && !stem.starts_with("St. ");
        let cut = token.span.start + stem.len();
        let name = Token {
            span: token.span.start..cut,
            reach: cut,
            ..token.clone()
        };
        let ending = Token {
            span: cut..token.span.end,
            kind: Kind::Ending,
            word,
            ..token.clone()
        };
        (is_named && matches!(&ending.word[..], "'s" | "'d" | "'ll")).then_some([name, ending])
    }

    /// The ending of the name at `place`, as a normalized word, if it may be a verb.
    pub(crate) fn ending(&self, text: &str, place: usize) -> Option<String> {
        let ending = self.parted(text, place).map(|[_, ending]| ending.word);
        ending.filter(|_| !self.owns_title(text, place))
    }

    /// Whether the word at `place` is a possessive name in a title, as in `Anna's Best Recipes`.
    pub(crate) fn owns_title(&self, text: &str, place: usize) -> bool {
        self.habits.casing == Casing::Title
            && (self.parted(text, place)).is_some_and(|[_, ending]| ending.word == "'s")
    }

    /// The same sentence, in which the endings at the places that are wanted are words that a rewrite may replace.
    pub(crate) fn with_endings_apart(
        &self,
        text: &str,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Sentence {
        let mut tokens = Vec::new();
        for (place, token) in self.tokens.iter().enumerate() {
            match self.parted(text, place).filter(|_| is_wanted(place)) {
                Some(both) => tokens.extend(both),
                None => tokens.push(token.clone()),
            }
        }
        Sentence {
            words: words_of(&tokens),
            tokens,
            ..self.clone()
        }
    }
}
