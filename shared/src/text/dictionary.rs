//! The words of a language as careful prose writes them, from the lists given in training.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::Error;
use crate::pack::{Reader, Writer};

const PART: &str = "dictionary";
/// Limits that keep the search for a near word quick, also in a hostile pack.
const LONGEST_WORD: usize = 32;
pub const MOST_WORDS: usize = 500_000;

/// Words in ASCII, each ending its line, in order without regard to case. One string takes a quarter of a set's memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dictionary(String);

fn compare(a: &str, b: &str) -> Ordering {
    let letters = |word| str::bytes(word).map(|byte| byte.to_ascii_lowercase());
    letters(a).cmp(letters(b))
}

fn is_word(word: &str) -> bool {
    word.len() <= LONGEST_WORD
        && word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().all(|c| c.is_ascii_alphabetic() || c == '\'')
}

impl Dictionary {
    pub(crate) const EMPTY: &Dictionary = &Dictionary(String::new());

    /// Accents are dropped. So are possessives, and whatever has more than letters and apostrophes.
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Dictionary {
        let plain = |word: &str| {
            let letters = word.nfd().filter(|&c| !is_combining_mark(c));
            letters.collect::<String>().replace('’', "'")
        };
        let mut words: Vec<String> = words.map(plain).collect();
        words.retain(|word| is_word(word) && !word.ends_with("'s"));
        words.sort_unstable_by(|a, b| compare(a, b).then(a.cmp(b)));
        words.dedup();
        Dictionary(words.iter().flat_map(|word| [word, "\n"]).collect())
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.lines()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words from the first that does not come before `word`.
    fn words_from(&self, word: &str) -> impl Iterator<Item = &str> {
        let (mut low, mut high) = (0, self.0.len());
        while low < high {
            let middle = low.midpoint(high);
            let start = self.0[..middle].rfind('\n').map_or(0, |end| end + 1);
            let line = self.0[start..].lines().next().unwrap_or_default();
            match compare(line, word) {
                Ordering::Less => low = start + line.len() + 1,
                _ => high = start,
            }
        }
        self.0[low..].lines()
    }

    /// Its ways to write `word`, those with more capitals first.
    fn spellings(&self, word: &str) -> impl Iterator<Item = &str> {
        let words = self.words_from(word);
        words.take_while(move |listed| listed.eq_ignore_ascii_case(word))
    }

    pub fn has(&self, word: &str) -> bool {
        self.spellings(word).next().is_some()
    }

    /// Whether it has `written` with just these capitals.
    pub(crate) fn lists(&self, written: &str) -> bool {
        self.spellings(written).any(|listed| listed == written)
    }

    /// The words that begin with `start`, in any case.
    pub fn starting_with(&self, start: &str) -> impl Iterator<Item = &str> {
        self.words_from(start).take_while(move |listed| {
            let head = listed.get(..start.len());
            head.is_some_and(|head| head.eq_ignore_ascii_case(start))
        })
    }

    /// Whether a normalized word is listed, and never as a name.
    pub fn is_ordinary(&self, word: &str) -> bool {
        self.spellings(word).next() == Some(word)
    }

    /// A normalized word or its possessive as it is listed, in lower case if it may have that.
    pub(super) fn spelling(&self, word: &str) -> Option<String> {
        let stem = word.strip_suffix("'s").unwrap_or(word);
        let listed = self.spellings(stem).last()?;
        Some([listed, &word[stem.len()..]].concat())
    }

    pub fn write(&self, pack: &mut Writer) {
        pack.lines(PART, &self.0);
    }

    /// It is empty if the pack has none.
    pub fn read(pack: &Reader) -> Result<Dictionary, Error> {
        let damaged = || Error::Damaged("its dictionary is not a list of words".into());
        let Some(text) = pack.lines(PART, damaged)? else {
            return Ok(Dictionary::default());
        };
        let lines = || text.split_terminator('\n');
        let is_sound =
            text.ends_with('\n') && lines().all(is_word) && lines().count() <= MOST_WORDS;
        is_sound.then_some(Dictionary(text)).ok_or_else(damaged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dictionary() -> Dictionary {
        let words = "zoo bill Bill Bill's iPod café don’t Paris a 3rd e-mail ant ant Anton";
        Dictionary::new(words.split(' '))
    }

    #[test]
    fn every_word_is_found_and_nothing_between_them() {
        let dictionary = dictionary();
        let words = "a ant Anton Bill bill cafe don't iPod Paris zoo".split(' ');
        assert!(dictionary.words().eq(words.clone()));
        assert!(words.into_iter().all(|word| dictionary.has(word)));
        for absent in ["", "an", "ants", "zoos", "é"] {
            assert!(!dictionary.has(absent), "{absent}");
        }
        assert!(dictionary.starting_with("an").eq(["ant", "Anton"]));
        assert!(!Dictionary::default().has("a"));
    }

    #[test]
    fn a_word_that_is_also_a_name_is_neither_ordinary_nor_given_a_capital() {
        let dictionary = dictionary();
        let ordinary = ["ant", "bill", "paris"].map(|word| dictionary.is_ordinary(word));
        assert_eq!(ordinary, [true, false, false]);
        let spellings = ["bill", "ipod", "paris's"].map(|word| dictionary.spelling(word).unwrap());
        assert_eq!(spellings, ["bill", "iPod", "Paris's"]);
    }

    #[test]
    fn a_stored_one_comes_back_and_a_malformed_one_is_refused() {
        let stored = |dictionary: Dictionary| {
            let mut pack = Writer::new();
            dictionary.write(&mut pack);
            Dictionary::read(&Reader::open(&pack.finish().unwrap()).unwrap())
        };
        for sound in [dictionary(), Dictionary::default()] {
            assert_eq!(stored(sound.clone()).unwrap(), sound);
        }
        for text in ["ant", "ant\n\n", "ant\r\n", "é\n", "<b>\n"] {
            let opened = stored(Dictionary(text.into()));
            assert!(matches!(opened, Err(Error::Damaged(_))), "{text:?}");
        }
    }
}
