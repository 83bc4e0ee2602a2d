//! Parts a compound that hides a marker, as `awful-tasting` and `rude/unhelpful` do.

use super::token::{Gap, Kind, Token, normalize};
use super::{Lexicon, has_content, is_function_word};

/// No longer run of words is tried.
const MOST_PARTS: usize = 5;
/// So few letters before a slash open a handle, as in `u/name`.
const LONGEST_PREFIX: usize = 2;

/// The mark at which a token is to be parted. A slash may be a path's, so each of its sides must be a marker.
fn joint(token: &Token, written: &str, lexicon: &dyn Lexicon) -> Option<char> {
    let joint = written.chars().find(|c| matches!(c, '-' | '/'))?;
    let parts: Vec<String> = written
        .split(joint)
        .take(MOST_PARTS + 1)
        .map(normalize)
        .collect();
    let is_plain = |part: &String| {
        !part.is_empty()
            && part.chars().all(|c| c.is_ascii_alphabetic() || c == '\'')
            && (lexicon.is_common(part) || lexicon.is_marker(part) || is_function_word(part))
    };
    let has_inner_capital = written.chars().skip(1).any(char::is_uppercase);
    if has_inner_capital || parts.len() > MOST_PARTS || !parts.iter().all(is_plain) {
        return None;
    }
    let hides_marker = match (token.kind, joint) {
        (Kind::Name, '/') => parts
            .iter()
            .all(|part| part.len() > LONGEST_PREFIX && lexicon.is_marker(part)),
        (Kind::Word, '-') if lexicon.turns_every_marker() => {
            !lexicon.is_common(&token.word)
                && parts
                    .iter()
                    .any(|part| has_content(part) && lexicon.is_marker(part))
        }
        _ => false,
    };
    hides_marker.then_some(joint)
}

/// `tokens` with the words of each such compound in its place. A slash is a mark, and a hyphen lies unseen between words.
pub(super) fn part(text: &str, tokens: Vec<Token>, lexicon: &dyn Lexicon) -> Vec<Token> {
    let mut parted = Vec::with_capacity(tokens.len());
    for token in tokens {
        let written = token.written(text);
        let Some(joint) = joint(&token, written, lexicon) else {
            parted.push(token);
            continue;
        };
        let mut start = token.span.start;
        for piece in written.split_inclusive(joint) {
            let word = piece.trim_end_matches(joint);
            let slash =
                (joint == '/' && word != piece).then_some(("/", Kind::Punctuation, word.len()));
            for (written, kind, offset) in [(word, Kind::Word, 0)].into_iter().chain(slash) {
                let span = start + offset..start + offset + written.len();
                parted.push(Token {
                    reach: if span.end == token.span.end {
                        token.reach
                    } else {
                        span.end
                    },
                    gap: if span.start == token.span.start {
                        token.gap
                    } else {
                        Gap::Plain
                    },
                    span,
                    kind,
                    word: normalize(written),
                    is_quoted: token.is_quoted,
                    setting: token.setting,
                });
            }
            start += piece.len();
        }
    }
    parted
}
