//! Cuts a sentence into the parts that are rewritten one by one.

use std::ops::Range;

use super::captions::{is_caption, is_linked};
use super::cells::is_in_cell;
use super::frames::unframed;
use super::token::{Kind, Setting, Token};
use super::{Lexicon, is_punctuation, is_terminal, split};

/// What a part of a sentence is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Prose,
    /// A word with a colon, such as a speaker's, before the rest of its sentence.
    Label,
    /// The rest of a quotation that began before it.
    Quoted,
    /// A signer's name or details, which only gain capitals.
    Signature,
    /// Any part of a sentence that a set phrase keeps whole, or that is in another language.
    Held,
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

/// Whether it says nothing that could be said with more care: a lone word in a cell or a caption, such as `id`, or a row of badges.
fn is_value(text: &str, tokens: &[Token]) -> bool {
    match tokens {
        [only] => is_in_cell(text, tokens) || is_caption(text, only.span.clone()),
        [first, .., last] => {
            text[..first.span.start].ends_with("[![")
                && is_linked(text, first.span.start..last.span.end)
        }
        [] => false,
    }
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
    if careful.is_some() && is_value(text, tokens) {
        return Vec::new();
    }
    let bare = lexicon.map_or(0..tokens.len(), |lexicon| {
        unframed(text, tokens, lexicon.tidies())
    });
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
            _ if first.setting == Setting::Signature => (Role::Signature, length),
            Some(lexicon) if start == bare.start && opens_with_label(text, rest, lexicon) => {
                (Role::Label, 2)
            }
            _ => (Role::Prose, length),
        };
        // After a label or any lead but a bare handle, and in an aside, the writer shows whether a sentence begins.
        let follows_label = parts
            .last()
            .is_some_and(|last| last.role == Role::Label && last.tokens.end == start);
        let leads = |token: &Token| token.is_protected() || token.word == ")";
        let follows_lead = match &tokens[..start] {
            [only] if only.is_handle(text) => false,
            lead => start == bare.start && lead.iter().any(leads),
        };
        let opens = match follows_label || follows_lead || is_aside && start == bare.start {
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
