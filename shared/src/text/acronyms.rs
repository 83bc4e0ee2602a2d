//! Tells capitals that belong to a word, as in `the IT team` and `press ENTER`, from those that only stress it.

use super::captions::is_linked;
use super::token::{Kind, Shape, Token};
use super::{Lexicon, english, parts_clauses};

const LONGEST_INITIALS: usize = 3;

/// Whether the word at `index` is a key word of a specification, as in `a client MUST NOT retry`. `You MUST see it` only stresses.
#[rustfmt::skip]
pub(super) fn is_requirement(text: &str, tokens: &[Token], index: usize) -> bool {
    let index = index - usize::from(index > 0 && tokens[index].word == "not");
    let (before, key) = (tokens[..index].last(), &tokens[index]);
    let is_said_of_thing = |before: &Token| {
        let word = &before.word[..];
        !english::is_determiner(word) && !matches!(word, "i" | "we" | "you" | "u" | "he" | "she")
    };
    matches!(key.written(text), "MUST" | "SHALL" | "SHOULD" | "MAY" | "REQUIRED" | "RECOMMENDED" | "OPTIONAL")
        && before.is_some_and(is_said_of_thing)
        && tokens.iter().all(|token| token.word != "!")
}

/// One word in capitals, in a sentence that is not shouted.
pub(super) struct Capitals<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub index: usize,
    pub lexicon: &'a dyn Lexicon,
}

impl Capitals<'_> {
    /// Whether they belong to the word, though that is also a plain one.
    pub fn are_its_own(&self) -> bool {
        self.is_label()
            || self.is_lone() && (matches!(self.word(0), "it" | "who") || self.is_calm_noun())
    }

    /// Whether they are initials before a colon, as in `ID: 4432`, even where nothing else has letters.
    pub fn name_field(&self) -> bool {
        let word = self.word(0);
        self.index == 0
            && self.word(1) == ":"
            && word.len() <= LONGEST_INITIALS
            && !english::is_never_initials(word)
            && self.lexicon.is_label(word)
    }

    fn token(&self, offset: isize) -> Option<&Token> {
        self.tokens.get(self.index.checked_add_signed(offset)?)
    }

    fn word(&self, offset: isize) -> &str {
        self.token(offset).map_or("", |token| &token.word)
    }

    fn is_lone(&self) -> bool {
        let is_shouted = |token: &Token| {
            token.kind == Kind::Word && Shape::of(token.written(self.text)) == Shape::Upper
        };
        let mut neighbours = [-1, 1].into_iter().filter_map(|offset| self.token(offset));
        !neighbours.any(is_shouted)
    }

    /// Whether it names a key, a button, a link or a value, as in `set to OFF` and `a GET request`.
    #[rustfmt::skip]
    fn is_label(&self) -> bool {
        let (before, word, next) = (self.word(-1), self.word(0), self.word(1));
        let may_name = match before {
            "press" | "click" | "hit" | "tap" | "type" | "select" | "choose" => return true,
            "the" if matches!(next, "button" | "key" | "tab") => return true,
            _ if is_linked(self.text, self.tokens[self.index].span.clone()) => true,
            "text" | "reply" | "enter" | "returns" | "marked" | "labeled" | "labelled" => true,
            "see" | "in" => next == "file",
            "to" => (-4..-1).any(|offset| matches!(self.word(offset), "set" | "sets" | "defaults")),
            _ if english::is_determiner(before) || before == "an" => english::is_coordinator(word)
                || matches!(next.strip_suffix('s').unwrap_or(next), "request" | "method" | "query" | "statement" | "clause"
                    | "command" | "keyword" | "flag" | "header" | "field" | "column" | "mode" | "state" | "endpoint" | "file"),
            _ => false,
        };
        let lexicon = self.lexicon;
        may_name && !(lexicon.turns_every_marker() && lexicon.is_marker(word) || lexicon.is_unwanted(word, next))
    }

    /// Whether it is a noun as in `a REST call`, where it could be lowered. Stress mostly falls at a clause's end.
    fn is_calm_noun(&self) -> bool {
        let (word, next) = (self.word(0), self.word(1));
        let goes_on = next == ")" || !next.is_empty() && !parts_clauses(next);
        self.lexicon.tidies()
            && goes_on
            && self.lexicon.is_noun(word)
            && !self.lexicon.is_marker(word)
            && !english::is_never_initials(word)
            && self.tokens.iter().all(|token| token.word != "!")
    }
}
