//! Parts a compound that hides a marker, as `awful-tasting` and `rude/unhelpful` do, or a sentence's end, as `late.we` does.

use super::english::{is_auxiliary, is_greeting, opens_subject};
use super::token::{Gap, Kind, Token, normalize};
use super::{Lexicon, has_content, is_function_word};

/// No longer run of words is tried.
const MOST_PARTS: usize = 5;
/// So few letters before a slash open a handle, as in `u/name`.
const LONGEST_PREFIX: usize = 2;

/// So few letters after a dot may be a file's ending or a country's.
const LONGEST_ENDING: usize = 3;

/// Whether a dot between these words ends a sentence, and is no part of a file's name, a domain or code. `after` is the word that follows.
#[rustfmt::skip]
fn is_full_stop(last: &str, next: &str, after: &str, lexicon: &dyn Lexicon) -> bool {
    let ends_clause = lexicon.turns_every_marker() && lexicon.is_marker(last) || last == "it";
    match next {
        _ if last.len() == 1 => false,
        "it" | "my" | "so" | "no" => ends_clause && !after.is_empty(),
        "and" | "but" | "because" | "also" | "please" | "why" | "what" | "how" | "had" | "was" | "did" | "im" | "its"
            | "dont" | "never" => true,
        _ => opens_subject(next) || is_greeting(next) && next != "ok" || next.contains('\'')
            || ends_clause && next.len() > LONGEST_ENDING && is_auxiliary(after),
    }
}

/// The mark at which a token is to be parted. A slash may be a path's, so each of its sides must be a marker.
fn joint(token: &Token, written: &str, after: &str, lexicon: &dyn Lexicon) -> Option<char> {
    let joint = written.chars().find(|c| matches!(c, '-' | '/' | '.'))?;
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
    let has_inner_capital = match joint {
        '.' => (written.split('.')).any(|part| part.chars().skip(1).any(char::is_uppercase)),
        _ => written.chars().skip(1).any(char::is_uppercase),
    };
    if has_inner_capital || parts.len() > MOST_PARTS || !parts.iter().all(is_plain) {
        return None;
    }
    let is_parted = match (token.kind, joint) {
        (Kind::Name, '.') => {
            (parts.windows(2)).all(|pair| is_full_stop(&pair[0], &pair[1], after, lexicon))
        }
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
    is_parted.then_some(joint)
}

/// `tokens` with the words of each such compound in its place. A slash or a dot is a mark, and a hyphen lies unseen between words.
pub(super) fn part(text: &str, tokens: Vec<Token>, lexicon: &dyn Lexicon) -> Vec<Token> {
    let mut parted = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let written = token.written(text);
        let after = tokens.peek().filter(|after| after.kind == Kind::Word);
        let after = after.map_or("", |after| &after.word);
        let Some(joint) = joint(&token, written, after, lexicon) else {
            parted.push(token);
            continue;
        };
        let mut start = token.span.start;
        for piece in written.split_inclusive(joint) {
            let word = piece.trim_end_matches(joint);
            let mark = (joint != '-' && word != piece)
                .then(|| (&piece[word.len()..], Kind::Punctuation, word.len()));
            for (written, kind, offset) in [(word, Kind::Word, 0)].into_iter().chain(mark) {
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
