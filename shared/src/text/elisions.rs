//! Apostrophes at a word's edge that are no quotation marks: `goin'`, `'em` and `the kids' toys`.

use super::english;
use super::token::{Kind, Token};

fn has_lost_its_g(token: &Token) -> bool {
    token.kind == Kind::Word && token.word.len() > 3 && token.word.ends_with("in")
}

fn is_clipped(token: &Token) -> bool {
    has_lost_its_g(token) || english::has_lost_its_end(&token.word)
}

/// Makes an apostrophe that stands for dropped letters a part of its word, so that the two are replaced together.
/// The normal form goes without it, unless that would be another word. One that may open or close a quotation stays a mark.
pub(super) fn join(tokens: Vec<Token>) -> Vec<Token> {
    let last_closer = tokens
        .windows(2)
        .rfind(|pair| pair[1].word == "'" && pair[0].touches(&pair[1]) && !is_clipped(&pair[0]))
        .map_or(0, |pair| pair[1].span.start);
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter().peekable();
    let mut is_quoted = false;
    while let Some(mut token) = tokens.next() {
        if token.word != "'" {
            joined.push(token);
            continue;
        }
        let is_shortened = |next: &Token| {
            token.touches(next)
                && english::has_lost_its_start(&next.word)
                && next.span.start > last_closer
        };
        let is_its_word =
            |last: &&mut Token| last.kind != Kind::Punctuation && last.touches(&token);
        if let Some(word) = joined.last_mut().filter(is_its_word) {
            if !std::mem::take(&mut is_quoted) && is_clipped(word) {
                word.word
                    .extend(english::has_lost_its_end(&word.word).then_some('\''));
                word.absorb(&token);
                continue;
            }
        } else if let Some(word) = tokens.next_if(is_shortened) {
            token.absorb(&word);
            (token.kind, token.word) = (word.kind, word.word);
        } else {
            is_quoted = tokens
                .peek()
                .is_some_and(|next| next.kind != Kind::Punctuation && token.touches(next));
        }
        joined.push(token);
    }
    joined
}

/// Whether the token at `index` of a sentence is the apostrophe of `the kids' toys`.
pub(super) fn is_possessive(tokens: &[Token], index: usize) -> bool {
    let Some([owner, mark, owned]) = tokens.get(index.saturating_sub(1)..index + 2) else {
        return false;
    };
    mark.word == "'"
        && owner.word.ends_with('s')
        && owner.touches(mark)
        && owned.kind != Kind::Punctuation
        && tokens[..index].iter().all(|token| token.word != "'")
}
