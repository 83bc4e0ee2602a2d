//! Words that are drawn out for effect, as `sooo` and `terribleeee` are. No pile holds every length of one.

use super::Lexicon;
use super::token::{Kind, Shape, Token};

/// No longer word in capitals is taken for initials such as `IEEE`.
const LONGEST_INITIALS: usize = 4;
/// The most runs of a letter that are tried both ways.
const MOST_RUNS: usize = 3;
/// How many uses each counts for where a run is read as two letters, so that `tooo` is not the far commoner `to`.
const DOUBLE_WEIGHT: u64 = 50;

/// Whether no English word has this run of one letter at this place.
fn is_drawn_out(run: &[u8], ends_word: bool) -> bool {
    run.len() > 2 || run.len() == 2 && ends_word && b"hkwy".contains(&run[0])
}

/// The likeliest word that `word` draws out, given how often each is used.
pub(crate) fn unstretched(word: &str, uses: impl Fn(&str) -> u64) -> Option<String> {
    if !word.as_bytes().windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }
    let runs: Vec<&[u8]> = word.as_bytes().chunk_by(|a, b| a == b).collect();
    let is_long = |&place: &usize| is_drawn_out(runs[place], place + 1 == runs.len());
    let long: Vec<usize> = (0..runs.len()).filter(is_long).collect();
    let is_numeral = word.bytes().all(|letter| b"ivxlc".contains(&letter));
    if !(1..=MOST_RUNS).contains(&long.len()) || runs.len() < 2 || is_numeral || !word.is_ascii() {
        return None;
    }
    let reading = |doubled: u32| {
        let letters = runs.iter().enumerate().flat_map(|(place, run)| {
            match long.iter().position(|&other| other == place) {
                Some(bit) => &run[..(1 + (doubled >> bit & 1) as usize).min(run.len() - 1)],
                None => run,
            }
        });
        let reading: String = letters.map(|&letter| char::from(letter)).collect();
        let weight = DOUBLE_WEIGHT.pow(doubled.count_ones());
        (uses(&reading).saturating_mul(weight), reading)
    };
    let best = (0..1 << long.len()).map(reading).max();
    best.filter(|(uses, _)| *uses > 0).map(|(_, word)| word)
}

/// Gives each drawn-out word and misspelled marker the normal form of the plain one.
pub(super) fn shorten(text: &str, tokens: &mut [Token], lexicon: &dyn Lexicon) {
    for token in tokens.iter_mut().filter(|token| token.kind == Kind::Word) {
        if let Some(word) = lexicon.plain_form(&token.word)
            && (token.word.len() > LONGEST_INITIALS
                || Shape::of(token.written(text)) != Shape::Upper)
        {
            token.word = word;
        }
    }
}

/// Whether `written` is `word` drawn out.
pub(super) fn draws_out(written: &str, word: &str) -> bool {
    let is_it = |reading: &str| u64::from(reading == word);
    unstretched(&written.to_ascii_lowercase(), is_it).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_read_as_one_letter_or_two_by_how_often_each_word_is_used() {
        let uses = |word: &str| match word {
            "to" | "so" => 1000,
            "too" | "good" | "god" | "really" | "ugh" | "web" | "vi" | "a" => 50,
            "soo" => 3,
            _ => 0,
        };
        for (typed, expected) in [
            ("sooo", "so"),
            ("tooooo", "too"),
            ("goood", "good"),
            ("reeeallllyyy", "really"),
            ("ughh", "ugh"),
        ] {
            assert_eq!(unstretched(typed, uses).as_deref(), Some(expected));
            assert!(draws_out(&typed.to_uppercase(), expected));
        }
        for word in ["good", "webb", "viii", "aaa", "brrr", "sooø", ""] {
            assert_eq!(unstretched(word, uses), None, "{word}");
        }
    }
}
