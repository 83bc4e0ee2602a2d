//! Reads a marker that is spelled with digits or symbols for letters, such as `rubb1sh` or `cla$$y`, as that marker.

use std::iter::once;

use super::Lexicon;
use super::token::{Kind, Token};

/// The most tokens that the symbols in one word cut it into.
const MOST_PIECES: usize = 4;
/// With more stand-ins than this, a word is more likely a code.
const MOST_STAND_INS: usize = 2;

fn letter_for(stand_in: char) -> Option<char> {
    match stand_in {
        '4' | '@' => Some('a'),
        '3' => Some('e'),
        '1' | '!' => Some('i'),
        '0' => Some('o'),
        '5' | '$' => Some('s'),
        _ => None,
    }
}

/// The word that `written` may stand for. Codes tend to be short, to be in capitals or to end in a digit.
fn spelled_out(written: &str) -> Option<String> {
    let stand_ins = written.chars().filter_map(letter_for).count();
    let is_disguise = (1..=MOST_STAND_INS).contains(&stand_ins)
        && written.starts_with(|c: char| c.is_ascii_alphabetic())
        && written.ends_with(|c: char| c.is_ascii_lowercase() || c == '$')
        && (written.len() > 3 || written.ends_with("$$"));
    let letter = |(at, c): (usize, char)| match c {
        'a'..='z' => Some(c),
        'A'..='Z' if at == 0 => Some(c.to_ascii_lowercase()),
        _ => letter_for(c),
    };
    is_disguise.then(|| written.char_indices().map(letter).collect())?
}

/// The disguised marker that starts with `first`, and how many of the tokens `after` that belong to it.
fn marker_from(
    text: &str,
    first: &Token,
    after: &[Token],
    lexicon: &dyn Lexicon,
) -> Option<(usize, String)> {
    let neighbours = once(first).chain(after).zip(after).take(MOST_PIECES - 1);
    let touching = neighbours
        .take_while(|(one, next)| one.touches(next))
        .count();
    (0..=touching).rev().find_map(|count| {
        let last = after[..count].last().unwrap_or(first);
        let word = spelled_out(&text[first.span.start..last.span.end])?;
        lexicon.is_marker(&word).then_some((count, word))
    })
}

/// `tokens` with one word in place of those of each disguised marker.
pub(super) fn reveal(text: &str, tokens: Vec<Token>, lexicon: &dyn Lexicon) -> Vec<Token> {
    let mut revealed = Vec::with_capacity(tokens.len());
    let mut rest = tokens.into_iter();
    while let Some(mut token) = rest.next() {
        if let Some((count, word)) = marker_from(text, &token, rest.as_slice(), lexicon) {
            rest.by_ref()
                .take(count)
                .for_each(|piece| token.absorb(&piece));
            (token.kind, token.word) = (Kind::Word, word);
        }
        revealed.push(token);
    }
    revealed
}
