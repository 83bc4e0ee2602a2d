//! Cuts a sentence into the parts that are rewritten one by one.

use std::ops::Range;

use super::token::{Kind, Token};
use super::{Lexicon, is_punctuation, split};

/// What a part of a sentence is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Prose,
    /// A word with a colon, such as a speaker's, before the rest of its sentence.
    Label,
    /// The rest of a quotation that began before it.
    Quoted,
}

fn has_word(tokens: &[Token]) -> bool {
    let is_word = |token: &Token| matches!(token.kind, Kind::Word | Kind::Initials);
    tokens
        .iter()
        .any(|token| is_word(token) && !is_punctuation(&token.word))
}

fn opens_with_label(text: &str, tokens: &[Token], lexicon: &dyn Lexicon) -> bool {
    let [word, colon, next, ..] = tokens else {
        return false;
    };
    word.kind == Kind::Word
        && colon.word == ":"
        && word.adjoins(colon, text)
        && !colon.touches(next)
        && lexicon.is_label(&word.word)
}

/// The parts that have a word to rewrite, of at most `max_words` each. Labels and quotations are set apart only
/// for the `careful` style that has this lexicon.
pub(super) fn parts(
    text: &str,
    tokens: &[Token],
    careful: Option<&dyn Lexicon>,
    max_words: usize,
) -> Vec<(Role, Range<usize>)> {
    let (mut parts, mut start) = (Vec::new(), 0);
    while let rest @ [first, ..] = &tokens[start..] {
        let length = split::part_length(rest, max_words);
        let (role, length) = match careful {
            Some(_) if first.is_quoted => {
                let quoted = rest[..length].iter().take_while(|token| token.is_quoted);
                (Role::Quoted, quoted.count())
            }
            Some(lexicon) if start == 0 && opens_with_label(text, rest, lexicon) => {
                (Role::Label, 2)
            }
            _ => (Role::Prose, length),
        };
        parts.extend(has_word(&rest[..length]).then_some((role, start..start + length)));
        start += length;
    }
    parts
}
