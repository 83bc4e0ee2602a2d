//! Protects numbers, dates and times that are written in words, and makes one placeholder of each.

use super::sentence::words_of;
use super::token::{Kind, Token, normalize};
use super::{Lexicon, english};

/// Turns the number words, months, weekdays and units of a sentence into numbers.
pub(super) fn protect(text: &str, tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let token = &tokens[index];
        let previous = index.checked_sub(1).map(|index| &tokens[index]);
        let after_number = previous.is_some_and(|token| token.kind == Kind::Number);
        let before_number = tokens
            .get(index + 1)
            .is_some_and(|token| token.kind == Kind::Number);
        let is_dated = previous.is_some_and(|token| leads_to_date(&token.word));
        let word = token.word.trim_end_matches('.');
        let is_number = match word.strip_suffix("'s").unwrap_or(word) {
            // The comma of `March 3, 2024`.
            "," => after_number && before_number && is_year(tokens[index + 1].written(text)),
            _ if token.kind != Kind::Word => false,
            "may" | "march" => {
                let is_capitalised = token.written(text).starts_with('M')
                    && token.written(text).ends_with(['y', 'h']);
                before_number || is_dated || (is_capitalised && previous.is_some())
            }
            "jan" | "mar" => before_number || after_number || is_dated,
            word if may_be_short_weekday(word) => is_dated,
            "am" | "pm" | "a.m" | "p.m" | "o'clock" | "percent" | "dollar" | "dollars" | "euro"
            | "euros" | "cents" => after_number,
            // Were these words, a pair that writes `5 dollars` for `5 bucks` would teach dropping them.
            "buck" | "bucks" => after_number,
            "one" => tokens
                .get(index + 1)
                .is_some_and(|next| is_number_word(&next.word)),
            word if english::is_short_month(word) || is_short_weekday(word) => true,
            word => is_date_word(word) || word.split('-').next().is_some_and(is_number_word),
        };
        if is_number {
            tokens[index].protect(Kind::Number);
        }
    }
}

/// The word that a number is, if it is written in letters.
pub(super) fn in_letters(text: &str, token: &Token) -> Option<String> {
    let written = token.written(text);
    let is_lettered =
        written.starts_with(char::is_alphabetic) && !written.contains(char::is_numeric);
    (token.kind == Kind::Number && is_lettered).then(|| normalize(written))
}

/// Makes words again of the numbers that a set phrase replaces: all of one, as in `thanks a million`, or its unit, as in `20 bucks`.
pub(super) fn release(text: &str, tokens: &mut [Token], lexicon: &dyn Lexicon) {
    let lettered = Vec::from_iter(tokens.iter().map(|token| in_letters(text, token)));
    if lettered.iter().all(Option::is_none) {
        return;
    }
    let mut protected = words_of(tokens);
    let plain = (lettered.iter().zip(&protected)).map(|(own, word)| own.as_ref().unwrap_or(word));
    let plain = Vec::from_iter(plain.cloned());
    let mut end = 0;
    for run in tokens.chunk_by_mut(|a, b| a.kind == Kind::Number && b.kind == Kind::Number) {
        let (start, unit) = (end, end + run.len() - 1);
        end += run.len();
        let goes = |words: &[String], place: usize| {
            lettered[place].is_some() && lexicon.replaces_number(words, place)
        };
        let placeholder = std::mem::replace(&mut protected[unit], plain[unit].clone());
        let first = match (start..end).all(|place| goes(&plain, place)) {
            true => start,
            false if unit > start && !is_number_word(&plain[unit]) && goes(&protected, unit) => {
                unit
            }
            false => end,
        };
        protected[unit] = placeholder;
        for (token, word) in run[first - start..].iter_mut().zip(&plain[first..]) {
            (token.kind, token.word) = (Kind::Word, word.clone());
        }
    }
}

/// Gives a number in letters its capital if it `is_first` in its sentence, and otherwise takes that away. A day keeps its own.
pub(super) fn fit_capital(written: &mut str, is_first: bool) {
    let head = written.split(|c: char| !c.is_ascii_alphabetic()).next();
    let is_plain = |head: &str| {
        let word = head.to_ascii_lowercase();
        (word == "one" || is_number_word(&word)) && head[1..] == word[1..]
    };
    match head.is_some_and(is_plain) {
        true if is_first => written[..1].make_ascii_uppercase(),
        true => written[..1].make_ascii_lowercase(),
        false => {}
    }
}

fn is_year(written: &str) -> bool {
    written.len() == 4 && (written.starts_with("19") || written.starts_with("20"))
}

/// Words after which one that may be a day or a month is taken for that.
#[rustfmt::skip]
fn leads_to_date(word: &str) -> bool {
    matches!(word, "in" | "on" | "by" | "since" | "until" | "till" | "til" | "last" | "next")
}

/// Whether a part of a date is a shortened day or month.
pub(super) fn is_short_date(part: &str) -> bool {
    let word = part.trim_end_matches('.');
    is_short_weekday(word) || english::is_short_month(word) || may_be_short_weekday(word)
}

/// Shortened days that are also words.
fn may_be_short_weekday(word: &str) -> bool {
    matches!(word, "wed" | "sat" | "sun")
}

#[rustfmt::skip]
fn is_short_weekday(word: &str) -> bool {
    matches!(word, "mon" | "tue" | "tues" | "weds" | "thu" | "thur" | "thurs" | "fri")
}

#[rustfmt::skip]
fn is_date_word(word: &str) -> bool {
    matches!(word.strip_suffix('s').unwrap_or(word), "monday" | "tuesday" | "wednesday" | "thursday" | "friday"
        | "saturday" | "sunday" | "january" | "february" | "april" | "june" | "july" | "august" | "september" | "october"
        | "november" | "december")
}

/// "One" and "zero" are left out: they are more often a pronoun and a word for "no".
#[rustfmt::skip]
fn is_number_word(word: &str) -> bool {
    matches!(word, "two" | "three" | "four" | "five" | "six" | "seven" | "eight" | "nine" | "ten" | "eleven" | "twelve"
        | "thirteen" | "fourteen" | "fifteen" | "sixteen" | "seventeen" | "eighteen" | "nineteen" | "twenty" | "thirty"
        | "forty" | "fifty" | "sixty" | "seventy" | "eighty" | "ninety" | "hundred" | "thousand" | "million" | "billion"
        | "trillion" | "threescore" | "fourscore" | "sixscore")
}
