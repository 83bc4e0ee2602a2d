//! Protects a letter that names something, as in `the y axis`. Anywhere else, `y`, `u` and `r` are shorthand for words.

use super::english::is_determiner;
use super::token::{Kind, Token};

fn is_shorthand(word: &str) -> bool {
    word.len() == 1 && "bcdkmnruwy".contains(word)
}

#[rustfmt::skip]
fn names_next(word: &str) -> bool {
    is_determiner(word) || matches!(word, "an" | "press" | "install" | "option" | "column" | "variable" | "vitamin")
}

fn names_last(word: &str) -> bool {
    matches!(
        word,
        "axis" | "coordinate" | "coordinates" | "chromosome" | "equals"
    )
}

pub(super) fn protect(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let word = |place: usize| tokens.get(place).map_or("", |token| &token.word[..]);
        let (before, letter, after) = (word(index.wrapping_sub(1)), word(index), word(index + 1));
        let is_symbol =
            names_next(before) || names_last(after) || (before, after) == ("(", ")") && index > 1;
        if is_symbol && is_shorthand(letter) {
            tokens[index].protect(Kind::Name);
        }
    }
}
