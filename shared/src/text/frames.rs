//! What stands around a sentence and is no part of it. The generator has met few sentences with such, and does worse on them.

use std::ops::Range;

use super::english::opens_reply;
use super::leads::{is_count, is_roman};
use super::token::{Gap, Kind, Token};
use super::{is_auxiliary, opens_subject};

/// The most tokens that a chat's date, time and speaker have.
const LONGEST_STAMP: usize = 8;

/// How many tokens count an item, as `(1)` and `b)` do, or are a mere dash.
fn marker_length(text: &str, tokens: &[Token]) -> usize {
    let is_word = |token: &Token| token.kind == Kind::Word;
    // In "(a) isn't allowed" the letter is the subject.
    let is_marker = |count: &Token, close: &Token, next: &Token| {
        is_count(count.written(text)) && close.word == ")" && !is_auxiliary(&next.word)
    };
    // A later letter, such as "k", is more often a reply.
    let is_early = |word: &str| matches!(word.as_bytes(), [b'a'..=b'h']) || is_roman(word);
    match tokens {
        [open, count, close, next, ..] if open.word == "(" && is_marker(count, close, next) => 3,
        [count, close, next, ..] if is_marker(count, close, next) => 2,
        [letter, dot] if is_early(&letter.word) && dot.word == "." => 2,
        [mark, word, ..] if matches!(&mark.word[..], "-" | "--" | "/" | "=") && is_word(word) => {
            usize::from(mark.word == "-" || !mark.touches(word))
        }
        _ => 0,
    }
}

/// How many tokens are a chat's time and speaker, as in `10:02 - sam:`.
fn stamp_length(text: &str, tokens: &[Token]) -> Option<usize> {
    let colon = (tokens.iter().take(LONGEST_STAMP)).position(|token| token.word == ":")?;
    let (_speaker, stamp) = tokens[..colon].split_last()?;
    let is_plain = |token: &Token| token.is_protected() || matches!(&token.word[..], "," | "-");
    let is_stamp = stamp.iter().all(is_plain) && stamp.iter().any(|token| has_time(text, token));
    is_stamp.then_some(colon + 1)
}

fn has_time(text: &str, token: &Token) -> bool {
    let is_time =
        |three: &[u8]| three[0].is_ascii_digit() && three[1] == b':' && three[2].is_ascii_digit();
    token.written(text).as_bytes().windows(3).any(is_time)
}

/// How many tokens name the speaker, the time or those addressed.
fn address_length(text: &str, tokens: &[Token]) -> usize {
    let protected = tokens
        .iter()
        .take_while(|token| token.is_protected())
        .count();
    let is_tag = |token: &&Token| {
        token.is_tag(text) || has_time(text, token) || token.written(text).starts_with('<')
    };
    let tags = tokens.iter().take_while(is_tag).count();
    let is_word = |place: usize| {
        tokens
            .get(place)
            .is_some_and(|token| token.kind == Kind::Word)
    };
    let begins = |token: &Token| {
        let next = tokens.get(tags + 1).map_or("", |next| &next.word);
        opens_subject(&token.word)
            || tokens[0].is_handle(text)
                && (token.gap == Gap::Face || opens_reply(&token.word, next))
            || token.written(text).starts_with(char::is_uppercase)
    };
    match tokens.get(protected).map(|mark| &mark.word[..]) {
        Some(":") if protected > 0 && is_word(protected + 1) => protected + 1,
        _ if is_word(tags) && begins(&tokens[tags]) => tags,
        _ => 0,
    }
}

fn lead_length(text: &str, tokens: &[Token]) -> usize {
    match marker_length(text, tokens) {
        0 => stamp_length(text, tokens).unwrap_or_else(|| address_length(text, tokens)),
        marker => marker,
    }
}

/// Whether the token at `index` is the first after a short lead.
pub(super) fn follows_lead(text: &str, tokens: &[Token], index: usize) -> bool {
    index <= LONGEST_STAMP && index == lead_length(text, tokens)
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
