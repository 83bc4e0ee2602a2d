//! Protects a letter that names something, as in `the y axis`. Anywhere else, `y`, `u` and `r` are shorthand for words.

use super::NAME;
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

/// Whether a capital letter after these words is a language or a grade, as in `written in C` and `Python and R`.
fn names_capital(earlier: &str, before: &str) -> bool {
    matches!(before, "in" | "use" | "uses" | "using" | "learn" | "plan")
        || matches!(before, "and" | "or")
            && (earlier == NAME || is_shorthand(earlier) && earlier != "u")
}

pub(super) fn protect(text: &str, tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let word = |place: usize| tokens.get(place).map_or("", |token| &token.word[..]);
        let (before, letter, after) = (word(index.wrapping_sub(1)), word(index), word(index + 1));
        let is_symbol =
            names_next(before) || names_last(after) || (before, after) == ("(", ")") && index > 1;
        let is_named = || {
            letter != "u"
                && tokens[index].written(text) != letter
                && names_capital(word(index.wrapping_sub(2)), before)
        };
        if is_shorthand(letter) && (is_symbol || is_named()) {
            tokens[index].protect(Kind::Name);
        }
    }
}
