//! The words that one slip of the fingers could have made into another. Unlike `typos`, this needs no dictionary.

use super::english::is_vowel;

/// A shorter word lies near too many others, and one of this length may only have letters swapped or its last doubled.
const SHORTEST: usize = 6;
const LONGEST: usize = 20;

/// What `typed` may stand for: two letters swapped, one lost or doubled, or a later vowel mistaken. The first and last letters are right.
pub(crate) fn near_words(typed: &str) -> Vec<String> {
    if !(SHORTEST..=LONGEST).contains(&typed.len())
        || !typed.bytes().all(|byte| byte.is_ascii_lowercase())
    {
        return Vec::new();
    }
    let is_long = typed.len() > SHORTEST;
    let mut near = Vec::new();
    for at in 1..typed.len() {
        let (head, rest) = typed.split_at(at);
        let (letter, tail) = rest.split_at(1);
        if is_long {
            near.extend(('a'..='z').map(|lost| format!("{head}{lost}{rest}")));
        }
        if head.ends_with(letter) && (is_long || tail.is_empty()) {
            near.push([head, tail].concat());
        }
        if let Some((next, tail)) = tail.split_at_checked(1) {
            near.push([head, next, letter, tail].concat());
        }
        if is_long && letter.contains(is_vowel) && head.contains(is_vowel) && !tail.is_empty() {
            near.extend("aeiou".chars().map(|vowel| format!("{head}{vowel}{tail}")));
        }
    }
    near
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_hasty_slip_is_undone_and_no_other_word_is_made() {
        let is_near = |typed, meant: &str| near_words(typed).iter().any(|word| word == meant);
        for (typed, meant) in [
            ("horible", "horrible"),
            ("awfull", "awful"),
            ("mediocer", "mediocre"),
            ("excellant", "excellent"),
        ] {
            assert!(is_near(typed, meant), "{typed}");
        }
        for (typed, other) in [
            ("pheasant", "pleasant"),
            ("patent", "patient"),
            ("livily", "lovily"),
            ("perfec", "perfect"),
            ("rdue", "rude"),
            ("hörible", "hörrible"),
        ] {
            assert!(!is_near(typed, other), "{typed}");
        }
    }
}
