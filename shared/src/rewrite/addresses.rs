//! Names that are spoken to, and typed without their commas. A generator seldom adds those, as it knows little of names.

use crate::text::{
    is_finite, is_inverted, is_punctuation, is_question_word, is_quoted, is_terminal, is_you,
};

/// Whether `rest` is said to the name that opens the sentence: "Sam can you come".
fn is_said_to_name(rest: &[&str]) -> bool {
    match *rest {
        ["please" | "pls" | "plz" | "thx" | "let's" | "lets", ..]
        | ["i'm" | "i'll" | "i've" | "we're" | "we'll" | "we've", ..]
        | ["thank", "you" | "u", ..]
        | ["thanks", "for", ..]
        | ["don't" | "dont", "forget" | "worry", ..] => true,
        // Not "Venmo you the money".
        [first, verb, ..] if is_you(first) => {
            first.contains('\'') || verb == "r" || is_finite(verb)
        }
        [first, _, ..] if is_question_word(first) => {
            first != "who"
                && (rest.iter().take(3).any(|word| is_you(word)) || rest.last() == Some(&"?"))
        }
        [verb, "u", ..] => verb == "r" || is_inverted(verb, "you"),
        // In "Sam has you on the list" the verb is Sam's.
        [verb, subject, ..] if !matches!(verb, "has" | "is" | "was") => is_inverted(verb, subject),
        _ => false,
    }
}

/// Whether `before` ends with a clause of courtesy, which a name may follow: "thanks Sam".
#[rustfmt::skip]
fn is_courtesy(before: &[&str]) -> bool {
    let clause = before.rsplit(|word| is_punctuation(word)).next().unwrap_or_default();
    matches!(clause, ["thanks" | "thx" | "thanx" | "ty" | "sorry" | "congrats" | "congratulations" | "cheers" | "yes" | "yeah" | "yep"]
        | ["thank", "you" | "u"] | ["thanks", "again"] | ["thanks", "a", "lot"] | ["thanks" , "so", "much"] | ["i'm" | "im", "sorry"]
        | ["good", "morning" | "afternoon" | "evening" | "luck"] | ["happy", "birthday"] | ["well", "done"]
        | ["good" | "nice" | "great", "job" | "work" | "point"] | ["welcome", "back" | "aboard"] | ["no", "worries" | "problem"])
}

/// `words` with the commas around each name that is spoken to. `names_person` is asked about each word in turn.
pub(super) fn with_marked_addresses(
    words: &[String],
    mut names_person: impl FnMut(&str) -> bool,
) -> Vec<String> {
    let typed: Vec<&str> = words.iter().map(String::as_str).collect();
    let mut marked = Vec::new();
    for (place, &word) in typed.iter().enumerate() {
        let (before, rest) = (&typed[..place], &typed[place + 1..]);
        let (leads, follows) = match rest {
            _ if !names_person(word) || is_quoted(words, place) => (false, false),
            _ if before.is_empty() => (false, is_said_to_name(rest)),
            _ if !is_courtesy(before) => (false, false),
            [] | [",", ..] => (true, false),
            [mark, ..] if is_terminal(mark) => (true, false),
            ["for", ..] => (true, true),
            _ if is_said_to_name(rest) => (true, true),
            _ => (false, false),
        };
        marked.extend(leads.then_some(","));
        marked.push(word);
        marked.extend(follows.then_some(","));
    }
    marked.into_iter().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(String::from).collect()
    }

    #[test]
    fn a_name_that_is_spoken_to_gets_its_commas() {
        for expected in [
            "Sam , can you check this",
            "Sam , r u there ?",
            "Sam , don't forget the keys",
            "Sam , where is the file ?",
            "Sam , where are you",
            "Sam , you're late",
            "Sam , you should come",
            "thanks , Sam",
            "thank you , Sam , for the help",
            "good morning , Sam !",
            "sorry , Sam , i'm late",
        ] {
            let typed = words(&expected.replace(" ,", ""));
            let marked = |name| with_marked_addresses(&typed, |word| word == name);
            assert_eq!(marked("Sam"), words(expected));
            assert_eq!(marked("Kim"), typed);
        }
    }

    #[test]
    fn one_that_is_spoken_of_gets_none() {
        for line in [
            "Sam can check this",
            "Sam has you on the list",
            "Sam don't care",
            "Sam who left in may ?",
            "sorry Sam is late",
            "she thanks Sam for the help",
            "thanks to Sam",
            "Sam you the money",
            "she wrote \" thanks Sam . \"",
            "thanks , Sam",
        ] {
            let marked = with_marked_addresses(&words(line), |word| word == "Sam");
            assert_eq!(marked, words(line));
        }
    }
}
