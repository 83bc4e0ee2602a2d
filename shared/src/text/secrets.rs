//! Protects a masked secret, such as `s******` after "password". Anywhere else, such a word is far more often an oath.

use super::token::{Kind, Token};

/// How many tokens before a secret its label may stand.
const REACH: usize = 3;

#[rustfmt::skip]
fn is_label(word: &str) -> bool {
    matches!(word, "password" | "passcode" | "passphrase" | "pin" | "token" | "username" | "login")
}

/// Whether a word shows only its first letter.
fn is_masked(word: &str) -> bool {
    word.ends_with('*') && word.trim_end_matches('*').len() == 1
}

pub(super) fn protect(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let before = &tokens[index.saturating_sub(REACH)..index];
        if is_masked(&tokens[index].word) && before.iter().any(|token| is_label(&token.word)) {
            tokens[index].protect(Kind::Name);
        }
    }
}
