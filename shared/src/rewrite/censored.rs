//! Reads a word with stars for some of its letters as the marker that it stands for. The piles seldom hold every way to censor one.

use super::Family;
use crate::detect::{Key, StyleId, WordEntry};
use crate::rank::Critics;

/// What is worth censoring has this many uses in other styles for each in the target.
const EXCLUSIVE: i64 = 10;

fn fits(censored: &str, word: &str) -> bool {
    let mut pairs = censored.bytes().zip(word.bytes());
    censored.len() == word.len()
        && pairs
            .all(|(shown, letter)| shown == letter || shown == b'*' && letter.is_ascii_alphabetic())
}

/// The commonest exclusive marker that fits, if those make up most uses of the words that do, grammar aside.
fn reading<'a>(censored: &str, critics: &'a Critics, to: StyleId) -> Option<&'a str> {
    let (mut best, mut lead) = (None, 0);
    let entries = critics.lexicon.entries();
    for WordEntry(word, counts, _) in entries.filter(|entry| fits(censored, entry.0)) {
        let key = Key::word(word);
        let sources = || (0..counts.len()).filter(|&style| style != to);
        let uses: i64 = sources().map(|style| i64::from(counts[style])).sum();
        let is_marker = sources().any(|style| critics.markers.carries(key, style) > 0.0);
        if is_marker && word != censored && uses >= EXCLUSIVE * i64::from(counts[to]) {
            best.get_or_insert(word);
            lead += uses;
        } else if !critics.lexicon.is_function_word(key) {
            lead -= uses;
        }
    }
    best.filter(|_| lead > 0)
}

/// A sentence with its censored markers spelled out.
pub(super) struct Uncensored<'a> {
    typed: &'a [String],
    pub words: Vec<String>,
}

impl<'a> Uncensored<'a> {
    /// `to` is one of the card's styles.
    pub fn new(typed: &'a [String], families: &[Family], to: StyleId) -> Self {
        let read = |word: &String| {
            let is_censored = word.starts_with(char::is_alphabetic) && word.contains('*');
            let mut families = families.iter().filter(|_| is_censored);
            let marker =
                families.find_map(|family| reading(word, &family.critics, family.target(to)?));
            marker.unwrap_or(word).to_owned()
        };
        let words = typed.iter().map(read).collect();
        Self { typed, words }
    }

    /// A rewrite of the sentence, with the stars back in each such marker that it kept.
    pub fn censor(&self, rewrite: &[String]) -> Vec<String> {
        let changed = |(read, typed): &(&String, &String)| read != typed;
        let spelled_out: Vec<_> = self.words.iter().zip(self.typed).filter(changed).collect();
        let as_typed = |word: &String| {
            let found = spelled_out.iter().find(|(read, _)| *read == word);
            found.map_or(word, |(_, typed)| typed).clone()
        };
        rewrite.iter().map(as_typed).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_one_letter() {
        assert!(fits("d**n", "darn") && fits("d***", "darn"));
        for word in ["dan", "drawn", "barn", "do'n"] {
            assert!(!fits("d**n", word), "{word}");
        }
    }

    #[test]
    fn a_rewrite_never_spells_out_what_was_censored() {
        let words = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
        let sentence = Uncensored {
            typed: &words("u fix the d**n door"),
            words: words("u fix the darn door"),
        };
        assert_eq!(
            sentence.censor(&words("you fix the darn door")),
            words("you fix the d**n door")
        );
    }
}
