//! "So" before a result, which a generator takes for the "so" that only stresses: "he was very angry that he left".

use crate::text::align;

/// After these, "that" gives a cause and no result: "I am so glad that you came".
#[rustfmt::skip]
fn takes_cause(word: &str) -> bool {
    matches!(word, "happy" | "glad" | "pleased" | "delighted" | "excited" | "thankful" | "grateful" | "lucky" | "fortunate"
        | "proud" | "relieved" | "sorry" | "sad" | "disappointed" | "surprised" | "sure" | "annoying" | "important")
}

/// After "that", these open no clause.
#[rustfmt::skip]
fn is_time(word: &str) -> bool {
    matches!(word, "day" | "night" | "morning" | "afternoon" | "evening" | "week" | "month" | "year" | "time")
}

/// `words` with the "so" of `source` again, where a result follows.
pub(super) fn with_result(source: &[String], words: &[String]) -> Option<Vec<String>> {
    let has_result = |&at: &usize| {
        matches!(&words[at..], [very, degree, that, subject, ..]
            if very == "very" && that == "that" && !takes_cause(degree) && !is_time(subject))
    };
    let was_so = |at: &usize| {
        let mut hunks = align(source, words).into_iter();
        hunks.any(|hunk| {
            hunk.target.contains(at) && source[hunk.source].iter().any(|old| old == "so")
        })
    };
    let at = (0..words.len()).filter(has_result).find(was_so)?;
    let mut mended = words.to_vec();
    mended[at] = "so".to_owned();
    Some(mended)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    #[test]
    fn so_comes_back_only_before_a_result() {
        for (source, rewrite, expected) in [
            (
                "he got so mad he left",
                "he became very angry that he left.",
                Some("he became so angry that he left."),
            ),
            (
                "so glad that you came",
                "i am very glad that you came.",
                None,
            ),
            (
                "it was so cold that day",
                "it was very cold that day.",
                None,
            ),
            (
                "he got really mad that i left",
                "he became very angry that i left.",
                None,
            ),
            ("it was so cold", "it was very cold.", None),
        ] {
            let mended = with_result(&corpus_words(source), &corpus_words(rewrite));
            assert_eq!(mended, expected.map(corpus_words), "{source}");
        }
    }
}
