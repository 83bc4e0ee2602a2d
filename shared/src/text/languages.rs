//! Tells a sentence in another language than the piles'. A generator takes its short words for slips, and drops or translates them.

use super::Lexicon;
use super::english::is_function_word;
use super::token::Token;

/// Such a sentence has at least this many strange words, and no fewer than others.
const STRANGE: usize = 3;
/// One of them has at most this many letters. Jargon is long, but grammar is short.
const SHORT: usize = 3;

/// Whether the words open a clause of English, as "the soup was" does before a foreign rest.
fn is_english(run: &[(&Token, bool)]) -> bool {
    let grammar = run
        .iter()
        .filter(|(token, _)| is_function_word(&token.word));
    run.iter().all(|(_, is_strange)| !is_strange) && grammar.count() > 1
}

/// `tokens` are a sentence before its names are protected. A word with a capital may be a name, and is never strange.
pub(super) fn is_foreign(text: &str, tokens: &[Token], lexicon: &dyn Lexicon) -> bool {
    let is_lower = |token: &Token| !token.written(text).contains(char::is_uppercase);
    let words: Vec<(&Token, bool)> = (tokens.iter())
        .filter(|token| !token.is_protected() && token.word.starts_with(char::is_alphabetic))
        .map(|token| (token, is_lower(token) && lexicon.is_strange(&token.word)))
        .collect();
    // People swear in English amid any language. A short oath is as often a word of their own.
    let is_oath = |word: &str| word.len() > SHORT && lexicon.is_unwanted(word, "");
    let strange = || words.iter().filter(|(_, is_strange)| *is_strange);
    let counted = words.iter().filter(|(token, _)| is_lower(token)).count();
    strange().count() >= STRANGE.max(counted.div_ceil(2))
        && strange().any(|(token, _)| token.word.chars().count() <= SHORT)
        && !words.windows(3).any(is_english)
        && !words.iter().any(|(token, _)| is_oath(&token.word))
}
