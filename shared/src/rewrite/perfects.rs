//! Perfect tenses that a generator gets wrong: "it is been", "he would wanted", "I have just saw".

use crate::text::{is_adverb, is_regular_past};

/// Past tenses that are no participles.
#[rustfmt::skip]
pub(super) fn is_only_past(word: &str) -> bool {
    matches!(word, "ate" | "became" | "began" | "broke" | "came" | "chose" | "did" | "drank" | "drove" | "fell" | "flew"
        | "forgot" | "gave" | "grew" | "knew" | "ran" | "saw" | "spoke" | "stole" | "threw" | "took" | "went" | "woke"
        | "wore" | "wrote")
}

/// The verb that the auxiliary at `at` helps.
fn helped(words: &[String], at: usize) -> &str {
    let verb = (words[at + 1..].iter()).find(|word| *word != "not" && !is_adverb(word));
    verb.map_or("", String::as_str)
}

/// Whether the word at `at` is the "is" of "is been".
fn is_for_has(words: &[String], at: usize) -> bool {
    words[at] == "is" && helped(words, at) == "been"
}

/// Whether it is the "would" of "would wanted".
fn is_for_had(words: &[String], at: usize) -> bool {
    let verb = helped(words, at);
    let is_participle = is_regular_past(verb) && verb != "embed"
        || matches!(verb, "been" | "done" | "gone" | "known" | "seen" | "taken");
    words[at] == "would" && is_participle
}

/// Whether the word at `at` is a "have" between a subject and a past tense.
fn is_needless(words: &[String], at: usize) -> bool {
    let is_subject = |word: &String| matches!(&word[..], "i" | "we" | "they" | "he" | "she");
    let verb = words[at + 1..].iter().find(|word| !is_adverb(word));
    matches!(&words[at][..], "have" | "has")
        && words[..at].last().is_some_and(is_subject)
        && verb.is_some_and(|verb| is_only_past(verb))
}

/// The places of a slip in `words`, unless `source` has the like: "all I have went on rent".
fn made_up(
    source: &[String],
    words: &[String],
    is_slip: fn(&[String], usize) -> bool,
) -> Vec<usize> {
    let is_typed = (0..source.len()).any(|at| is_slip(source, at));
    Vec::from_iter((0..words.len()).filter(|&at| !is_typed && is_slip(words, at)))
}

/// Puts "has" where a generator wrote out the "'s" of "it's been" as "is", and "had" for such a "would".
pub(super) fn mend_perfect(source: &[String], words: &mut [String]) {
    for at in made_up(source, words, is_for_has) {
        words[at] = "has".to_owned();
    }
    if source.iter().any(|word| word.ends_with("'d")) {
        for at in made_up(source, words, is_for_had) {
            words[at] = "had".to_owned();
        }
    }
}

/// `words` without a "have" that is left of a perfect whose participle was taken back.
pub(super) fn without_half_perfect(source: &[String], words: &[String]) -> Option<Vec<String>> {
    let at = *made_up(source, words, is_needless).first()?;
    Some([&words[..at], &words[at + 1..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    #[test]
    fn a_perfect_is_mended_unless_the_writer_typed_it_so() {
        for (source, answer, expected) in [
            ("shes been out", "she is been out", "she has been out"),
            ("it's not been", "it is not been", "it has not been"),
            ("it's what it's", "it is what it is", "it is what it is"),
            ("ur word is been", "your word is been", "your word is been"),
            ("he'd wanted it", "he would wanted it", "he had wanted it"),
            (
                "we'd never seen it",
                "we would never seen it",
                "we had never seen it",
            ),
            ("he'd need it", "he would need it", "he would need it"),
            ("just saw it", "i have just saw it", "i just saw it"),
            ("just saw it", "i have just seen it", "i have just seen it"),
            ("shoulda came", "i should have came", "i should have came"),
            ("all i have went", "all i have went", "all i have went"),
        ] {
            let mut answer = corpus_words(answer);
            mend_perfect(&corpus_words(source), &mut answer);
            let answer = without_half_perfect(&corpus_words(source), &answer).unwrap_or(answer);
            assert_eq!(answer, corpus_words(expected));
        }
    }
}
