//! What stands around a sentence and is no part of it. The generator has met few sentences with such, and does worse on them.

use std::ops::Range;

use super::opens_subject;
use super::token::{Kind, Token};

/// How many tokens name the speaker, the time or those addressed, or are a mere dash.
fn lead_length(text: &str, tokens: &[Token]) -> usize {
    let protected = tokens
        .iter()
        .take_while(|token| token.is_protected())
        .count();
    let tags = tokens.iter().take_while(|token| token.is_tag(text)).count();
    let is_word = |place: usize| {
        tokens
            .get(place)
            .is_some_and(|token| token.kind == Kind::Word)
    };
    let begins = |token: &Token| {
        opens_subject(&token.word) || token.written(text).starts_with(char::is_uppercase)
    };
    match tokens.get(protected).map(|mark| &mark.word[..]) {
        Some(":") if protected > 0 && is_word(protected + 1) => protected + 1,
        Some("-" | "--" | "/")
            if protected == 0 && is_word(1) && !tokens[0].touches(&tokens[1]) =>
        {
            1
        }
        _ if is_word(tags) && begins(&tokens[tags]) => tags,
        _ => 0,
    }
}

/// The tokens without such a lead, and without brackets around all the rest. Likewise quotation marks, unless it `keeps_quotes`.
pub(super) fn unframed(text: &str, tokens: &[Token], keeps_quotes: bool) -> Range<usize> {
    let mut bare = lead_length(text, tokens)..tokens.len();
    for [opener, closer] in [["(", ")"], ["\""; 2], ["'"; 2]] {
        let [first, inner @ .., last] = &tokens[bare.clone()] else {
            break;
        };
        let (opens, closes) = (first.word == opener, last.word == closer);
        let is_frame = match opener {
            "(" => true,
            "\"" => !keeps_quotes,
            // A lone one may be an apostrophe.
            _ => !keeps_quotes && opens && closes,
        };
        if is_frame
            && inner
                .iter()
                .all(|token| token.word != opener && token.word != closer)
        {
            bare = bare.start + usize::from(opens)..bare.end - usize::from(closes);
        }
    }
    bare
}
