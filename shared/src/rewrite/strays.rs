//! Words that lean on another, and stray when a rewrite takes that away: "at all" on a negation, "than" on a comparative.

use std::ops::Range;

use crate::text::{is_denial, negates, parts_clauses};

/// Whether a word lets "at all" and the like follow: a denial, a condition or a doubt.
#[rustfmt::skip]
fn allows(word: &str) -> bool {
    negates(word) || is_denial(word) || matches!(word, "if" | "whether" | "any" | "anything" | "anyone" | "barely" | "zero" | "neither" | "nor")
}

/// The phrases that end a clause, and that nothing before them allows. A question allows them all.
fn undenied(words: &[String]) -> Vec<Range<usize>> {
    let ending_at = |end: usize| {
        let length = match &words[..end] {
            [.., first, last] if first == "at" && last == "all" => 2,
            [.., first, last] if first == "any" && last == "longer" => 2,
            [.., first, last] if first == "of" && last == "yet" => return None,
            [_, .., last] if matches!(&last[..], "anymore" | "either" | "whatsoever" | "yet") => 1,
            _ => return None,
        };
        let is_last = words.get(end).is_none_or(|next| parts_clauses(next));
        let is_allowed = words[..end - length].iter().any(|word| allows(word));
        (is_last && !is_allowed && !parts_clauses(words[..end - length].last()?))
            .then_some(end - length..end)
    };
    match words.last().is_some_and(|last| last == "?") {
        true => Vec::new(),
        false => (1..=words.len()).filter_map(ending_at).collect(),
    }
}

fn compares(word: &str) -> bool {
    word.ends_with("er") || matches!(word, "more" | "less" | "worse" | "else" | "different")
}

/// How many words stray. A short negation after "to" is one: "seem to don't care".
pub(super) fn strays(words: &[String]) -> usize {
    let is_stray = |&at: &usize| match (&words[..at], &words[at][..]) {
        (before, "than") => !before.iter().any(|word| compares(word)),
        ([.., to], word) => to == "to" && word.ends_with("n't"),
        _ => false,
    };
    undenied(words).len() + (0..words.len()).filter(is_stray).count()
}

/// `words` without the phrases that only stressed a denial in `source`, if they have lost theirs.
pub(super) fn without_strays(source: &[String], words: &[String]) -> Option<Vec<String>> {
    let mut left = undenied(words);
    left.retain(|phrase| {
        let mut runs = source.windows(phrase.len());
        runs.any(|run| *run == words[phrase.clone()])
    });
    let stays = |at: &usize| !left.iter().any(|phrase| phrase.contains(at));
    let kept = (0..words.len()).filter(stays).map(|at| words[at].clone());
    (!left.is_empty() && undenied(source).is_empty()).then(|| kept.collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    #[test]
    fn a_word_strays_without_what_it_leans_on() {
        for (line, count) in [
            ("we come here anymore.", 1),
            ("we never come here anymore.", 0),
            ("it works at all, and it is cheap either", 2),
            ("does it work at all?", 0),
            ("it is open at all hours", 0),
            ("it is small yet strong", 0),
            ("it is small, yet", 0),
            ("it was very nice than before", 1),
            ("it was nicer than before", 0),
            ("they seem to don't care", 1),
            ("they seem to not care", 0),
        ] {
            assert_eq!(strays(&corpus_words(line)), count, "{line}");
        }
    }

    #[test]
    fn only_what_stressed_a_lost_denial_is_dropped() {
        for (source, rewrite, expected) in [
            (
                "it doesn't leak at all.",
                "it leaks at all.",
                Some("it leaks."),
            ),
            (
                "it hasn't failed yet",
                "it has failed yet",
                Some("it has failed"),
            ),
            ("it isn't bad at all", "it isn't good at all", None),
            ("we come here often", "we come here anymore", None),
            ("the best one yet", "the worst one yet", None),
        ] {
            let kept = without_strays(&corpus_words(source), &corpus_words(rewrite));
            assert_eq!(kept, expected.map(corpus_words), "{rewrite}");
        }
    }
}
