//! A rhetorical question is often rewritten as a statement, which cannot keep the sentence's last mark.
//! And a statement without its subject is no question for the reader.

use crate::text::{
    Hunk, align, is_adverb, is_punctuation, is_terminal, is_you, may_open_question, opens_subject,
};

/// Whether a "why" and its verb have given way to a verb and its object, as in "love the view", which leaves out its "I".
fn is_remark(source: &[String], words: &[String]) -> bool {
    let ([asks, helper, ..], [verb, object, ..]) = (source, words) else {
        return false;
    };
    asks == "why"
        && may_open_question(helper)
        && !may_open_question(verb)
        && (opens_subject(object) || object == "how")
}

/// `words` with a full stop, if they state what `source` asked.
pub(super) fn as_statement(source: &[String], words: &[String]) -> Option<Vec<String>> {
    let end = words.iter().rposition(|word| !is_terminal(word))? + 1;
    let asks = source.first()?;
    let is_turned = may_open_question(asks)
        && (opens_subject(&words[0]) || is_remark(source, words))
        && words[end..].iter().any(|mark| mark == "?");
    // What follows an outcry, as in "what the heck, you left?", was a question in this order of words already.
    let drops_outcry = |hunk: &Hunk| {
        source[hunk.source.clone()]
            .iter()
            .any(|w| is_punctuation(w))
    };
    (is_turned && !align(source, words).first().is_some_and(drops_outcry))
        .then(|| [&words[..end], &[".".to_owned()]].concat())
}

/// Whether the reader is named or asked in a sentence.
fn asks_reader(source: &[String]) -> bool {
    source.iter().any(|word| {
        is_you(word) || word.starts_with("you") || matches!(&word[..], "?" | "r" | "are")
    })
}

/// `words` with "I" for a "you" that they made up, since "Need to rest." and "Should have known." are said of the writer.
pub(super) fn as_own_duty(source: &[String], words: &[String]) -> Option<Vec<String>> {
    let verb = source.iter().find(|word| !is_adverb(word))?;
    let binds = ["should", "must", "might", "need", "gotta"]
        .iter()
        .any(|modal| verb.starts_with(modal));
    let [subject, next, ..] = words else {
        return None;
    };
    (binds && subject == "you" && !matches!(&next[..], "are" | "were") && !asks_reader(source))
        .then(|| [&["i".to_owned()], &words[1..]].concat())
}

/// `words` with "I am" for an "are you" that they made up, since "Tired of waiting." is said of the writer.
pub(super) fn as_own_state(source: &[String], words: &[String]) -> Option<Vec<String>> {
    let state = words.strip_prefix(&["are".to_owned(), "you".to_owned()])?;
    let stated = state
        .iter()
        .map(|word| if word == "?" { "." } else { word });
    (source.first().is_some_and(|first| state.contains(first)) && !asks_reader(source)).then(|| {
        ["i", "am"]
            .into_iter()
            .chain(stated)
            .map(String::from)
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    fn stated(source: &str, rewrite: &str) -> Option<Vec<String>> {
        as_statement(&corpus_words(source), &corpus_words(rewrite))
    }

    #[test]
    fn a_question_that_becomes_a_statement_ends_with_one_stop() {
        for (source, rewrite) in [
            ("Why is it so slow?", "It's so fast?"),
            ("Can't they answer?!", "They always answer?!"),
            ("Why do they charge so much?", "Love that they charge less?"),
            ("Why can't we park here?", "Love the parking?"),
            ("Why is it so slow?", "Love how it flies?"),
            ("How is the soup cold???", "The soup is hot???"),
        ] {
            let expected = format!("{}.", rewrite.trim_end_matches(['?', '!']));
            assert_eq!(stated(source, rewrite), Some(corpus_words(&expected)));
        }
    }

    #[test]
    fn every_other_sentence_keeps_its_mark() {
        for (source, rewrite) in [
            ("Why is it so slow?", "Why is it so fast?"),
            ("Do you know him?", "Knowest thou him?"),
            ("Does that mean he left?", "Meaneth that he left?"),
            ("Why does the dog bark?", "Wherefore barketh the dog?"),
            ("Why that one?", "Wherefore that one?"),
            ("You call this good?", "You call this bad?"),
            ("What the heck, you left?", "You left?"),
            ("What a mess!", "It is tidy!"),
            ("Why?", "?"),
        ] {
            assert_eq!(stated(source, rewrite), None, "{source}");
        }
    }
}
