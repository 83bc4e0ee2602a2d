//! Words that a generator puts first to make a question or a whole sentence, and that do not fit what follows.

use super::perfects::is_only_past;
use crate::text::{
    NAME, is_adverb, is_determiner, is_finite, is_terminal, is_you, parts_clauses, uncontracted,
};

fn ends_in_s(word: &str) -> bool {
    let stem = word.strip_suffix('s');
    stem.is_some_and(|stem| stem.len() > 2 && !stem.ends_with(['s', 'u', 'i']))
}

/// Whether the verb after the subject that opens `clause` still has its tense: "(did) they killed".
fn has_tense(clause: &[&str]) -> bool {
    let is_bare_verb = |word: &&str| !is_finite(word) && !is_only_past(word);
    let subject = match clause {
        [first, next, ..] if is_determiner(first) && is_bare_verb(next) => 2,
        _ => 1,
    };
    let mut rest = clause.iter().skip(subject);
    let verb = rest.find(|word| !is_adverb(word) && !word.ends_with("lly"));
    // After a noun, a word in "s" may be the last of the subject.
    let is_last_of_subject = |verb| subject == 2 && clause.get(2) == Some(verb);
    verb.is_some_and(|verb| !is_bare_verb(verb) || ends_in_s(verb) && !is_last_of_subject(verb))
}

/// Whether `clause` names a thing or another person, which neither the writer nor the reader is: "(are you) white shoes".
fn is_thing(clause: &[&str]) -> bool {
    let is_degree = |word: &&&str| is_adverb(word) || matches!(**word, "very" | "almost" | "all");
    match Vec::from_iter(clause.iter().skip_while(is_degree).copied())[..] {
        [NAME | "the", ..] => true,
        [noun] => ends_in_s(noun),
        [first, noun] => ends_in_s(noun) && !first.ends_with("ing"),
        _ => false,
    }
}

/// How many of the first words of `sentence` are not in `source`, and do not fit the rest.
fn misfits(source: &[String], sentence: &[&str]) -> usize {
    let lacks = |words: &[&str]| !source.iter().any(|old| words.contains(&uncontracted(old)));
    let has_tag = matches!(sentence, [.., ",", "right" | "correct", "?"]);
    let clause = sentence.split(|word| parts_clauses(word)).next();
    match *clause.unwrap_or_default() {
        ["do" | "does" | "did" | "have", subject, ..]
            if has_tag && source.first().is_some_and(|first| first == subject) =>
        {
            1
        }
        [verb @ ("does" | "did"), ref rest @ ..] if lacks(&[verb]) && has_tense(rest) => 1,
        ["are", "you", ref rest @ ..]
            if !source.iter().any(|old| is_you(old)) && is_thing(rest) =>
        {
            2
        }
        ["i", "am", ref rest @ ..] if lacks(&["i", "im", "me"]) && is_thing(rest) => 2,
        _ => 0,
    }
}

/// A rewrite of `source` without such openers, if it has any.
pub(super) fn without_misfits(source: &[String], words: &[String]) -> Option<Vec<String>> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let sentences = words.split_inclusive(|word| is_terminal(word));
    let kept = sentences.flat_map(|sentence| &sentence[misfits(source, sentence)..]);
    let kept: Vec<String> = kept.map(|&word| word.to_owned()).collect();
    (kept.len() < words.len()).then_some(kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    fn mended(source: &str, rewrite: &str) -> Option<Vec<String>> {
        without_misfits(&corpus_words(source), &corpus_words(rewrite))
    }

    #[test]
    fn an_opener_that_does_not_fit_goes() {
        for (source, opener) in [
            ("they killed it?", "did"),
            ("you ate it?", "did"),
            ("that fell?", "did"),
            ("the man actually steals horses?", "does"),
            ("you know it is late, right?", "do"),
            ("white shoes?", "are you"),
            ("all the channels?", "are you"),
            ("psychic readings.", "i am"),
        ] {
            let rewrite = format!("{opener} {source}");
            assert_eq!(mended(source, &rewrite), Some(corpus_words(source)));
        }
    }

    #[test]
    fn one_that_fits_or_was_typed_stays() {
        for (source, rewrite) in [
            ("you saw it?", "did you see it?"),
            ("anyone have one?", "does anyone have one?"),
            (
                "the sales numbers look good?",
                "did the sales numbers look good?",
            ),
            ("did they killed it?", "did they killed it?"),
            ("you want tea, sam?", "do you want tea, sam?"),
            ("nervous?", "are you nervous?"),
            ("making plans.", "i am making plans."),
            ("im the owner", "i am the owner."),
        ] {
            assert_eq!(mended(source, rewrite), None, "{rewrite}");
        }
    }
}
