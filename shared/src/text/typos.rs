//! Finds the word that a misspelling stands for. Rare words and jargon lie near other words too,
//! so only the slips that hasty writers make count, and a word with two likely readings stays.

use super::{Dictionary, english};

/// A shorter word lies near too many others.
const SHORTEST: usize = 5;
/// A shorter start of a word is a listed word too often by chance.
const SHORTEST_STEM: usize = 4;
/// What each slip costs.
const ELIDED: u8 = 1;
const DOUBLED: u8 = 2;
const SWAPPED: u8 = 2;
const WEAK_VOWEL: u8 = 3;
const ALIKE: u8 = 4;
const LOST_CONSONANT: u8 = 4;
const EXTRA_VOWEL: u8 = 4;
const FIRST_VOWEL: u8 = 5;
const EXTRA_CONSONANT: u8 = 6;
/// Beyond what the longest word may cost.
const NO_SLIP: u8 = 7;
/// How much cheaper a word is for each nat of its uses, and the uses that an unused word counts as having.
const FAMILIARITY: f32 = 0.7;
const UNUSED: f32 = 0.05;
/// How much less the slips may cost if the style never uses the word.
const UNUSED_MARGIN: u8 = 2;
/// How far the best word must be ahead of the next.
const LEAD: f32 = 1.0;

fn is_vowel(letter: u8) -> bool {
    english::is_vowel(letter.into())
}

fn repeats(word: &[u8], at: usize) -> bool {
    at > 0 && word[at] == word[at - 1]
}

/// The cost of leaving out a letter of `meant`.
fn lost(meant: &[u8], at: usize) -> u8 {
    match meant[at] {
        b'\'' => ELIDED,
        _ if at + 1 == meant.len() && meant.ends_with(b"ing") => ELIDED,
        _ if repeats(meant, at) => DOUBLED,
        letter if is_vowel(letter) => WEAK_VOWEL,
        _ => LOST_CONSONANT,
    }
}

/// The cost of a letter too many. One at the end makes a new word, such as "thingy".
fn extra(typed: &[u8], at: usize) -> u8 {
    match typed[at] {
        _ if repeats(typed, at) => DOUBLED,
        _ if at + 1 == typed.len() => NO_SLIP,
        letter if is_vowel(letter) => EXTRA_VOWEL,
        _ => EXTRA_CONSONANT,
    }
}

/// The cost of a letter of `typed` in place of `meant`. A word's last letter and its first vowel are seldom mistaken.
fn mistaken(typed: &[u8], at: usize, meant: u8) -> u8 {
    let are_among = |letters: &[u8]| letters.contains(&typed[at]) && letters.contains(&meant);
    if typed[at] == meant {
        0
    } else if at + 1 == typed.len() {
        NO_SLIP
    } else if is_vowel(typed[at]) && is_vowel(meant) {
        match typed[..at].iter().any(|&letter| is_vowel(letter)) {
            true => WEAK_VOWEL,
            false => FIRST_VOWEL,
        }
    } else if [&b"csz"[..], b"ck", b"gj", b"mn"]
        .into_iter()
        .any(are_among)
    {
        ALIKE
    } else {
        NO_SLIP
    }
}

/// The cheapest slips that make `typed` of `meant`, if they cost no more than `most`.
fn slips(typed: &[u8], meant: &[u8], most: u8) -> Option<u8> {
    let width = meant.len() + 1;
    let mut costs = vec![NO_SLIP; width * (typed.len() + 1)];
    // The first letters are taken to be right.
    costs[width + 1] = 0;
    for i in 1..=typed.len() {
        for j in 1..=meant.len() {
            let before = |back_i: usize, back_j: usize| costs[(i - back_i) * width + j - back_j];
            let are_swapped =
                i > 1 && j > 1 && [typed[i - 2], typed[i - 1]] == [meant[j - 1], meant[j - 2]];
            let mut cost = before(0, 0)
                .min(before(1, 0) + extra(typed, i - 1))
                .min(before(0, 1) + lost(meant, j - 1))
                .min(before(1, 1) + mistaken(typed, i - 1, meant[j - 1]));
            if are_swapped {
                cost = cost.min(before(2, 2) + SWAPPED);
            }
            costs[i * width + j] = cost;
        }
        let last_rows = &costs[(i - 1) * width..(i + 1) * width];
        if last_rows.iter().all(|&cost| cost > most) {
            return None;
        }
    }
    costs.pop().filter(|&cost| cost <= most)
}

/// `word` with no letter more than twice in a row.
fn at_most_doubled(word: &str) -> Vec<u8> {
    let runs = word.as_bytes().chunk_by(|a, b| a == b);
    runs.flat_map(|run| &run[..run.len().min(2)])
        .copied()
        .collect()
}

/// Whether `word` is a listed word with "ed" or "ing", spelled by rule. Jargon makes verbs of any word.
fn is_conjugated(word: &str, dictionary: &Dictionary) -> bool {
    let stem = word.strip_suffix("ed").or(word.strip_suffix("ing"));
    stem.is_some_and(|stem| {
        let is_whole = !stem.ends_with(['e', 'y']) && dictionary.has(stem);
        stem.len() >= SHORTEST_STEM && (is_whole || dictionary.has(&format!("{stem}e")))
    })
}

/// Whether `word` could be a form of a listed word, or two of them in one.
fn is_formed(word: &str, dictionary: &Dictionary) -> bool {
    let is_joint = |at| dictionary.has(&word[..at]) && dictionary.has(&word[at..]);
    word.strip_suffix('s')
        .is_some_and(|stem| dictionary.has(stem))
        || is_conjugated(word, dictionary)
        || (SHORTEST_STEM..word.len() - 2).any(is_joint)
}

/// The normalized word that an unlisted `word` surely stands for. `uses` tells how often the style uses a word.
pub fn meant(word: &str, dictionary: &Dictionary, uses: impl Fn(&str) -> u32) -> Option<String> {
    let is_filler = word.bytes().all(|byte| word.as_bytes()[0] == byte);
    if word.len() < SHORTEST || is_filler || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let typed = at_most_doubled(word);
    let most = match is_formed(word, dictionary) {
        true => DOUBLED,
        false => typed.len().saturating_sub(3).clamp(3, 6) as u8,
    };
    let reading = |listed: &str| {
        // What lies near a name is as often another name.
        if listed.len().abs_diff(typed.len()) > 2 || listed.contains(char::is_uppercase) {
            return None;
        }
        let cost = slips(&typed, listed.as_bytes(), most)?;
        let uses = uses(listed) as f32;
        let score = f32::from(cost) - FAMILIARITY * libm::logf(uses.max(UNUSED));
        (uses > 0.0 || cost + UNUSED_MARGIN <= most).then(|| (score, listed.to_owned()))
    };
    let readings = dictionary.starting_with(&word[..1]).filter_map(reading);
    let mut readings: Vec<_> = readings.collect();
    readings.sort_by(|a, b| a.0.total_cmp(&b.0));
    match readings.as_slice() {
        [best, next, ..] if next.0 - best.0 < LEAD => None,
        _ => readings.into_iter().next().map(|(_, word)| word),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDS: &str = "Anastasia amusement back backed coming cumin definitely doomed encoding end \
        family gutters long looking peace piece receive remember shouldn't strict thing Tokyo tomorrow \
        weird wired hello recourse xx inline inclined shard sharing stop stopped come study studied";

    fn meant(word: &str) -> Option<String> {
        let uses = |word: &str| match word {
            "weird" => 30,
            "amusement" | "cumin" | "recourse" => 0,
            _ => 2,
        };
        super::meant(word, &Dictionary::new(WORDS.split(' ')), uses)
    }

    #[test]
    fn the_slips_of_hasty_writers_are_read() {
        for (typed, expected) in [
            ("recieve", "receive"),
            ("definitley", "definitely"),
            ("definetly", "definitely"),
            ("tommorow", "tomorrow"),
            ("amusment", "amusement"),
            ("famaly", "family"),
            ("remeber", "remember"),
            ("lookin", "looking"),
            ("comin", "coming"),
            ("shouldnt", "shouldn't"),
            ("dooooooomed", "doomed"),
            ("longggg", "long"),
            ("wierd", "weird"),
            ("stoped", "stopped"),
            ("comeing", "coming"),
            ("studyed", "studied"),
        ] {
            assert_eq!(meant(typed).as_deref(), Some(expected), "{typed}");
        }
    }

    #[test]
    fn jargon_names_new_forms_and_slips_with_two_readings_stay() {
        let words = "struct getters backend encodings tokio thingy anastacia hella recurse lnog wéird xxxxxx \
            inlined sharding";
        for word in words.split(' ') {
            assert_eq!(meant(word), None, "{word}");
        }
        let dictionary = Dictionary::new(WORDS.split(' '));
        assert_eq!(super::meant("wierd", &dictionary, |_| 2), None);
    }
}
