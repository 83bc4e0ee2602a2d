//! Question tags that are typed without their marks. A generator drops or garbles those, and keeps a marked one.

use crate::text::{
    is_conjunction, is_denial, is_interjection, is_punctuation, may_open_question, uncontracted,
    writes_out,
};

/// The verb of `word`, and whether it is negated.
fn verb_of(word: &str) -> (&str, bool) {
    match word {
        "can't" => ("can", true),
        "won't" => ("will", true),
        _ => word
            .strip_suffix("n't")
            .map_or((word, false), |verb| (verb, true)),
    }
}

/// The subject that `word` is or begins with, as a tag says it.
fn pronoun_for(word: &str) -> Option<&str> {
    match uncontracted(word) {
        "that" | "this" | "nothing" | "everything" | "something" => Some("it"),
        "nobody" | "everybody" | "everyone" | "somebody" | "someone" => Some("they"),
        own @ ("i" | "we" | "you" | "he" | "she" | "it" | "they" | "there") => Some(own),
        _ => None,
    }
}

/// Whether `tag` and `pronoun` ask back what `clause` states: with its subject, its verb and the other polarity.
fn is_tag(clause: &[String], tag: &str, pronoun: &str) -> bool {
    let [first, second, ..] = clause else {
        return false;
    };
    let (verb, is_negated) = match (tag, pronoun) {
        ("aren't", "i") => ("am", true),
        _ => verb_of(tag),
    };
    let has_verb = match first.split_once('\'') {
        Some((subject, _)) => writes_out(first, &[subject.to_owned(), verb.to_owned()]),
        None => {
            let lacks_auxiliary = is_negated || is_denial(first) || second == "never";
            verb_of(second).0 == verb || lacks_auxiliary && matches!(verb, "do" | "does" | "did")
        }
    };
    // In "you don't know, nor do you" and "it's close, but that isn't it" the verb belongs to the word before it.
    let binds = |last: &String| {
        may_open_question(last)
            || is_conjunction(last)
            || is_punctuation(last)
            || matches!(&last[..], "nor" | "neither" | "to")
            || matches!((&last[..], verb), ("that" | "this", "is" | "was"))
    };
    pronoun_for(first) == Some(pronoun)
        && has_verb
        && is_negated != clause.iter().any(|word| is_denial(word))
        && !clause.last().is_some_and(binds)
}

/// `words` with the comma of their last tag, and its question mark if they have no last mark.
pub(super) fn with_marked_tag(words: &[String]) -> Option<Vec<String>> {
    let [comma, mark] = [",", "?"].map(|mark| [mark.to_owned()]);
    let (clause, tag @ [verb, pronoun]) = words
        .strip_suffix(&mark)
        .unwrap_or(words)
        .split_last_chunk()?;
    let clause = clause.strip_suffix(&comma).unwrap_or(clause);
    let is_aside = |word: &&String| is_interjection(word) || *word == ",";
    let stated = &clause[clause.iter().take_while(is_aside).count()..];
    is_tag(stated, verb, pronoun).then(|| [clause, &comma, tag, &mark].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    #[test]
    fn a_tag_gets_the_marks_that_it_lacks() {
        for expected in [
            "we don't have a choice, do we?",
            "that wasn't you, was it?",
            "it's not ready, is it?",
            "she won't mind, will she?",
            "there is no rush, is there?",
            "you can make it, can't you?",
            "you sent it, didn't you?",
            "i'm next, aren't i?",
            "they've paid, haven't they?",
            "you never sent it, did you?",
            "nobody told you, did they?",
            "nothing has changed, has it?",
            "someone called, didn't they?",
            "lol you don't know me, do you?",
        ] {
            for lacking in [&[','][..], &['?'], &[',', '?']] {
                let typed = corpus_words(&expected.replace(lacking, ""));
                assert_eq!(with_marked_tag(&typed), Some(corpus_words(expected)));
            }
        }
    }

    #[test]
    fn what_only_ends_like_one_gets_none() {
        for line in [
            "how are you",
            "this isn't it",
            "that last one isn't it",
            "it's close but that isn't it",
            "you know it wasn't you",
            "it doesn't have to do it",
            "it isn't clear what is it",
            "you don't know, nor do you",
            "it isn't cheap, is it.",
            "do we",
            "nothing will do it",
            "?",
        ] {
            assert_eq!(with_marked_tag(&corpus_words(line)), None, "{line}");
        }
    }
}
