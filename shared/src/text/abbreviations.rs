//! Tells the dot of a shortened word from a full stop, by the word and by what follows it.

use super::english;
use super::numbers::is_short_date;
use super::token::normalize;

/// Those that always keep their dot. They may also end a sentence.
#[rustfmt::skip]
fn is_abbreviation(word: &str) -> bool {
    matches!(word, "etc" | "vs" | "cf" | "approx" | "inc" | "ltd" | "co" | "corp" | "jr" | "sr" | "bros" | "dept" | "ave"
        | "blvd" | "rd" | "appt" | "esp" | "incl" | "oz" | "lb" | "lbs" | "ft" | "hr" | "hrs" | "al")
}

/// Those that are as often typed without one. Their dot is a full stop if a sentence may open after it.
#[rustfmt::skip]
fn is_clipping(word: &str) -> bool {
    matches!(word, "acct" | "addl" | "amt" | "apt" | "assn" | "assoc" | "asst" | "attn" | "avg" | "bldg" | "calif" | "ea" | "eg"
        | "est" | "excl" | "govt" | "ie" | "intl" | "max" | "mfg" | "mgmt" | "mgr" | "min" | "misc" | "natl" | "orig" | "pcs"
        | "pkg" | "prev" | "qtr" | "qty" | "ref" | "reg" | "sq" | "std" | "tbsp" | "temp" | "tsp" | "univ" | "wrt")
}

/// A unit or a day often ends a sentence, so its dot is a full stop unless the next word `goes_on`.
#[rustfmt::skip]
fn is_time_or_distance(word: &str) -> bool {
    is_short_date(word) || matches!(word, "mi" | "min" | "mins" | "mo" | "mos" | "sec" | "secs" | "wk" | "wks" | "yd" | "yds"
        | "yr" | "yrs")
}

#[rustfmt::skip]
fn goes_on(word: &str) -> bool {
    english::is_small(word) && !english::is_determiner(word) && word != "but" || matches!(word, "after" | "afternoon" | "ago"
        | "away" | "before" | "drive" | "each" | "early" | "evening" | "if" | "is" | "late" | "later" | "left" | "long"
        | "morning" | "night" | "old" | "per" | "through" | "until" | "wait" | "walk" | "was" | "works")
}

/// Titles that need their capital and a name after them, as `Rep. Lee` has.
#[rustfmt::skip]
fn is_rank(written: &str) -> bool {
    matches!(written, "Adm" | "Assoc" | "Asst" | "Atty" | "Cmdr" | "Col" | "Cpl" | "Det" | "Drs" | "Fr" | "Gen" | "Hon"
        | "Insp" | "Maj" | "Pres" | "Pvt" | "Rep" | "Reps" | "Sens" | "Supt")
}

/// Words that are abbreviations only before a number, as in `No. 5`.
#[rustfmt::skip]
fn labels_number(word: &str) -> bool {
    english::is_short_month(word) || matches!(word, "no" | "fig" | "vol" | "p" | "pp" | "pg" | "ch" | "sec" | "ext" | "apt"
        | "tel" | "ref" | "est" | "avg" | "qty" | "rm" | "ste" | "ver")
}

/// Whether a word in lower case may open a sentence that was typed in haste.
#[rustfmt::skip]
fn may_open(word: &str) -> bool {
    english::opens_subject(word) || english::is_greeting(word) || english::may_open_question(word) && !english::is_auxiliary(word)
        || matches!(word.split('\'').next(), Some("im" | "ive" | "its" | "u" | "pls" | "please" | "let" | "lets" | "lmk" | "see"
            | "just" | "also" | "so" | "but" | "then" | "no" | "not" | "gotta" | "need" | "hope" | "thank" | "btw" | "haha"))
}

/// Whether the dot after a word makes it an abbreviation or an initial. `before` and `after` are the text around the two.
pub(super) fn keeps_dot(before: &str, written: &str, word: &str, after: &str) -> bool {
    let rest = after.strip_prefix([' ', '\n', '\u{a0}']).unwrap_or(after);
    let is_in_word = |c: char| c.is_alphabetic() || matches!(c, '\'' | '’');
    let next = || normalize(rest.split(|c| !is_in_word(c)).next().unwrap_or_default());
    let is_initial =
        written.len() == 1 && written != "I" && written.starts_with(char::is_uppercase);
    let is_counted = before.trim_end_matches(' ').ends_with(char::is_numeric);
    match rest.chars().next() {
        _ if english::is_title(word) || is_abbreviation(word) || word.contains('.') => true,
        Some(first) if first.is_numeric() => labels_number(word),
        Some(first) if first.is_uppercase() => {
            is_initial || is_rank(written) && !english::is_function_word(&next())
        }
        Some(first) if first.is_lowercase() && after.starts_with(' ') => match written {
            "Jan" | "Max" | "Min" | "Mo" | "sat" | "sun" | "wed" => false,
            _ if is_clipping(word) && !(word == "min" && is_counted) => !may_open(&next()),
            _ => is_time_or_distance(word) && goes_on(&next()),
        },
        _ => false,
    }
}
