//! Terms that a style always writes with certain capitals, such as `New York` or `GitHub`.

use rustc_hash::FxHashMap;

use super::is_placeholder;
use super::token::{Shape, normalize};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Terms {
    /// Each term by its normal form.
    spellings: FxHashMap<String, String>,
    /// The most words in one.
    longest: usize,
}

/// `written` with the capitals of `usual`. It keeps its own apostrophe and any possessive.
fn recased(written: &str, usual: &str) -> String {
    let mut usual = usual.chars();
    let recase = |own| usual.next().filter(|c| c.is_alphabetic()).unwrap_or(own);
    written.chars().map(recase).collect()
}

impl Terms {
    pub fn add(&mut self, term: &str) {
        self.longest = self.longest.max(term.split(' ').count());
        self.spellings.insert(normalize(term), term.to_owned());
    }

    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// The longest term that `words` begin with, or its possessive.
    fn opening(&self, words: &[String]) -> Option<&String> {
        (1..=self.longest.min(words.len())).rev().find_map(|end| {
            let run = words[..end].join(" ");
            let owner = || self.spellings.get(run.strip_suffix("'s")?);
            self.spellings.get(&run).or_else(owner)
        })
    }

    /// Gives the terms among `written` their capitals. A protected or a shouted word counts toward one, and stays.
    pub fn write(&self, target: &[String], written: &mut [String]) {
        if self.is_empty() {
            return;
        }
        // A protected run such as `Los Angeles` is one word of the target, and must not match as two.
        let normal = |word: &String| normalize(word).replace(' ', "_");
        let words: Vec<String> = written.iter().map(normal).collect();
        for start in 0..words.len() {
            let term = self.opening(&words[start..]);
            for (place, usual) in (start..).zip(term.into_iter().flat_map(|term| term.split(' '))) {
                let is_open =
                    !is_placeholder(&target[place]) && Shape::of(&written[place]) != Shape::Upper;
                if is_open && usual.contains(char::is_uppercase) {
                    written[place] = recased(&written[place], usual);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::NAME;

    #[test]
    fn a_whole_term_takes_its_capitals_and_a_part_of_one_does_not() {
        let mut terms = Terms::default();
        for term in ["New York", "New Year's Eve", "the Hague", "GitHub"] {
            terms.add(term);
        }
        for (line, expected) in [
            ("a new flat in new york", "a new flat in New York"),
            ("new York", "New York"),
            ("new york’s mayor", "New York’s mayor"),
            ("on new year’s eve", "on New Year’s Eve"),
            ("a new year", "a new year"),
            ("The hague", "The Hague"),
            ("Github or GITHUB", "GitHub or GITHUB"),
            ("see GitHUB", "see GitHUB"),
        ] {
            let mut written: Vec<String> = line.split(' ').map(String::from).collect();
            let read = |word: &String| match word.as_str() {
                "York" | "GitHUB" => NAME.to_owned(),
                _ => normalize(word),
            };
            terms.write(&Vec::from_iter(written.iter().map(read)), &mut written);
            assert_eq!(written.join(" "), expected);
        }
    }
}
