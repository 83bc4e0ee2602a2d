//! Tells the names of people, above all first names that a pack's piles are likely to have as a word, a slip or slang: `Will`, `Max`, `Wen`.

use super::english;
use super::sentence::Sentence;
use super::token::{Kind, Token};

#[rustfmt::skip]
pub(super) fn is_given_name(word: &str) -> bool {
    matches!(word, "amber" | "art" | "ash" | "bill" | "bob" | "buck" | "bud" | "butch" | "chase" | "chip" | "chuck" | "clay"
        | "cliff" | "crystal" | "daisy" | "dawn" | "destiny" | "dick" | "don" | "dong" | "drew" | "dusty" | "em" | "faith"
        | "frank" | "gene" | "ginger" | "grace" | "grant" | "guy" | "holly" | "hope" | "hunter" | "jack" | "jay" | "joy" | "kat"
        | "kit" | "lance" | "lee" | "lily" | "mark" | "matt" | "max" | "may" | "miles" | "misty" | "nick" | "pat" | "pearl"
        | "penny" | "peter" | "randy" | "ray" | "rich" | "rob" | "rocky" | "rod" | "rose" | "ruby" | "rusty" | "sandy" | "skip"
        | "sky" | "sue" | "sunny" | "tad" | "tia" | "ty" | "wade" | "wan" | "wang" | "wen" | "will" | "willy" | "yu")
}

/// Those that need no capital to be told from their word, which seldom acts or stands apart.
pub(super) fn is_plainly_given_name(word: &str) -> bool {
    matches!(word, "don" | "hope" | "lee" | "max" | "will")
}

/// Whether a sentence's first word is spoken to or signs it, given the tokens after it: `Will, call me`.
pub(super) fn stands_apart(after: &[Token]) -> bool {
    let is_pause =
        |next: &Token| matches!(&next.word[..], "," | "-" | "--" | ":" | "." | "!" | "?");
    after.first().is_none_or(is_pause)
}

/// Whether it is the subject, as in `Hope just called`, and not in `Hope you call`.
pub(super) fn acts(text: &str, after: &[Token]) -> bool {
    match after {
        [next, ..] if next.word == "from" => true,
        [and, other, ..] if and.word == "and" => {
            other.word == "i" || other.written(text).starts_with(char::is_uppercase)
        }
        _ => (after.iter().find(|token| !english::is_adverb(&token.word)))
            .is_some_and(|verb| is_finite(&verb.word)),
    }
}

/// Verbs that agree with one person, and that are no nouns.
#[rustfmt::skip]
pub(crate) fn is_finite(word: &str) -> bool {
    english::is_regular_past(word) || english::is_auxiliary(word) && !word.starts_with("have") || matches!(word, "can" | "can't" | "cannot" | "will"
        | "won't" | "might" | "must" | "hath" | "says" | "wants" | "needs" | "thinks" | "knows" | "likes" | "loves" | "hates"
        | "asks" | "keeps" | "makes" | "takes" | "gets" | "seems" | "agrees" | "said" | "told" | "gave" | "took" | "got" | "sent"
        | "made" | "left" | "went" | "came" | "wrote" | "thought" | "forgot" | "knew" | "found" | "kept" | "broke" | "brought")
}

impl Sentence {
    /// The word at `place` as it is written, if it is a plain name: no handle, code, link, initials or possessive.
    pub(crate) fn proper_name<'a>(&self, text: &'a str, place: usize) -> Option<&'a str> {
        let token = &self.tokens[place];
        let written = token.written(text);
        let is_plain = |word: &str| {
            word.starts_with(char::is_uppercase)
                && word.chars().skip(1).any(char::is_lowercase)
                && word
                    .trim_end_matches('.')
                    .chars()
                    .all(|c| c.is_alphabetic() || c == '-')
        };
        (token.kind == Kind::Name && written.split(' ').all(is_plain)).then_some(written)
    }
}
