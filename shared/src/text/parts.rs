//! Cuts a sentence into the parts that are rewritten one by one.

use std::ops::Range;

use super::token::{Kind, Token};
use super::{Lexicon, is_punctuation, is_terminal, opens_subject, split};

/// What a part of a sentence is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Prose,
    /// A word with a colon, such as a speaker's, before the rest of its sentence.
    Label,
    /// The rest of a quotation that began before it.
    Quoted,
}

pub(super) struct Part {
    pub tokens: Range<usize>,
    pub role: Role,
    pub opens: bool,
    pub closes: bool,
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

/// The tokens without what frames them: the handles of those addressed, and brackets or quotation marks around all the rest.
/// The generator has met few sentences with such, and does worse on them.
fn unframed(text: &str, tokens: &[Token], lexicon: &dyn Lexicon) -> Range<usize> {
    let handles = tokens
        .iter()
        .take_while(|token| token.is_handle(text))
        .count();
    let is_addressed = tokens.get(handles).is_some_and(|next| {
        next.kind == Kind::Word
            && (opens_subject(&next.word) || next.written(text).starts_with(char::is_uppercase))
    });
    let mut bare = if is_addressed { handles } else { 0 }..tokens.len();
    let quotes = (!lexicon.tidies()).then_some(["\""; 2]);
    for [opener, closer] in [["(", ")"]].into_iter().chain(quotes) {
        let [first, inner @ .., last] = &tokens[bare.clone()] else {
            break;
        };
        if inner
            .iter()
            .all(|token| token.word != opener && token.word != closer)
        {
            bare.start += usize::from(first.word == opener);
            bare.end -= usize::from(last.word == closer);
        }
    }
    bare
}

/// The parts that have a word to rewrite, of at most `max_words` each. Without a lexicon, only length parts them.
/// Labels and quotations are set apart toward a style that tidies.
pub(super) fn parts(
    text: &str,
    tokens: &[Token],
    lexicon: Option<&dyn Lexicon>,
    max_words: usize,
) -> Vec<Part> {
    let careful = lexicon.filter(|lexicon| lexicon.tidies());
    let bare = lexicon.map_or(0..tokens.len(), |lexicon| unframed(text, tokens, lexicon));
    let is_aside = tokens[bare.end..]
        .last()
        .is_some_and(|last| last.word == ")")
        && !tokens[..bare.end]
            .last()
            .is_some_and(|last| is_terminal(&last.word));
    let (mut parts, mut start) = (Vec::<Part>::new(), bare.start);
    while let rest @ [first, ..] = &tokens[start..bare.end] {
        let length = split::part_length(rest, max_words);
        let (role, length) = match careful {
            Some(_) if first.is_quoted => {
                let quoted = rest[..length].iter().take_while(|token| token.is_quoted);
                (Role::Quoted, quoted.count())
            }
            Some(lexicon) if start == bare.start && opens_with_label(text, rest, lexicon) => {
                (Role::Label, 2)
            }
            _ => (Role::Prose, length),
        };
        // After a label or a handle, and in an aside, the writer shows whether a sentence begins.
        let follows_label = parts
            .last()
            .is_some_and(|last| last.role == Role::Label && last.tokens.end == start);
        let follows_handle =
            start == bare.start && tokens[..start].last().is_some_and(Token::is_protected);
        let opens = match follows_label || follows_handle || is_aside && start == bare.start {
            true => !first.written(text).starts_with(char::is_lowercase),
            false => start == bare.start,
        };
        parts.extend(has_word(&rest[..length]).then_some(Part {
            tokens: start..start + length,
            role,
            opens,
            closes: start + length == bare.end && !is_aside,
        }));
        start += length;
    }
    parts
}
