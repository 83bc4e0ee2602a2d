//! Finds the names that a generator may read as pronouns. Pairs have far more of "he isn't" and "fill him in" than of
//! either with a name, and a placeholder shows neither its number nor its part in the clause.

use crate::text::{
    Sentence, is_adverb, is_auxiliary, is_determiner, is_finite, is_function_word, is_interjection,
    is_particle, is_personal_subject, is_placeholder, negates, parts_clauses, uncontracted,
};

/// Every word for a person of one gender. A rewrite must not guess which a name is.
#[rustfmt::skip]
pub(super) fn is_gendered(word: &str) -> bool {
    matches!(uncontracted(word), "he" | "him" | "his" | "himself" | "she" | "her" | "hers" | "herself")
}

/// Words after which a name is spoken of, and not spoken to.
#[rustfmt::skip]
fn opens_report(word: &str) -> bool {
    matches!(word, "if" | "when" | "that" | "until" | "till" | "since" | "unless" | "whether" | "once" | "tho" | "though" | "because"
        | "cuz" | "cause" | "bc" | "why" | "how" | "what" | "where" | "maybe" | "hopefully" | "apparently" | "think" | "thought"
        | "guess" | "hope" | "bet" | "reckon" | "heard" | "said" | "says" | "sure")
}

/// Words that a clause may follow, or none.
#[rustfmt::skip]
fn opens_clause(word: &str) -> bool {
    word.is_empty() || parts_clauses(word) || is_interjection(word) || opens_report(word)
        || matches!(word, "then" | "oh" | "wow" | "well" | "honestly")
}

/// Verbs that nobody is told not to do.
#[rustfmt::skip]
fn is_never_bidden(word: &str) -> bool {
    matches!(word, "know" | "care" | "have" | "got" | "like" | "want" | "wanna" | "need" | "understand" | "seem")
}

/// Verbs that may stand before their subject, if that is one person.
fn may_ask(word: &str) -> bool {
    let is_plural = matches!(word.trim_end_matches("n't"), "are" | "were" | "have");
    is_auxiliary(word) && !is_plural || matches!(word, "can" | "can't" | "will" | "won't")
}

/// The words around a name.
struct Place<'a> {
    words: &'a [String],
    at: usize,
    /// It ends as "Democrats" and "Chinese" do.
    may_be_many: bool,
}

impl Place<'_> {
    fn word(&self, offset: isize) -> &str {
        let at = self.at.checked_add_signed(offset);
        at.and_then(|at| self.words.get(at))
            .map_or("", String::as_str)
    }

    /// Whether a verb follows of which it is surely the one subject. In "Sam don't forget" and "Sam can you come" it is spoken to.
    fn has_verb(&self) -> bool {
        let offset = 1 + isize::from(is_adverb(self.word(1)));
        let (verb, next) = (self.word(offset), self.word(offset + 1));
        let is_reported = opens_report(self.word(-1));
        let asks = is_personal_subject(next)
            || next == "u"
            || !is_reported && self.words.last().is_some_and(|last| last == "?");
        match verb {
            "do" | "don't" | "dont" | "not" => {
                (is_reported || is_never_bidden(next)) && !self.may_be_many
            }
            "ain't" | "aint" | "gonna" | "gotta" => !self.may_be_many,
            "are" | "aren't" | "arent" | "were" | "weren't" | "werent" | "haven't" | "havent"
            | "never" => false,
            _ if may_ask(verb) || negates(verb) => !asks,
            _ => is_finite(verb),
        }
    }

    fn is_subject(&self) -> bool {
        let before = self.word(-1);
        let is_listed =
            matches!(before, "," | "and" | "or" | "&" | "/" | "+") && is_placeholder(self.word(-2));
        match opens_clause(before) {
            true => !is_listed && self.has_verb(),
            false => {
                may_ask(before)
                    && opens_clause(self.word(-2))
                    && !matches!(self.word(1), "and" | "or" | "&" | "," | "")
            }
        }
    }

    /// Whether it stands within a verb's phrase: "fill Sam in", "cut Sam some slack".
    #[rustfmt::skip]
    fn is_object(&self) -> bool {
        let (before, verb, next) = (self.word(-2), self.word(-1), self.word(1));
        let leads_to_verb = opens_clause(before) || is_adverb(before) || is_function_word(before) && !is_determiner(before)
            || matches!(before, "u" | "can" | "will" | "gonna" | "gotta" | "wanna" | "lemme" | "let's" | "me");
        let is_verb = !(opens_clause(verb) || is_function_word(verb) || is_placeholder(verb)) && (leads_to_verb || is_finite(verb));
        let is_told = matches!((self.word(-3), verb), ("run" | "ran" | "running", "by" | "past")) && is_function_word(before);
        is_told || is_verb && (is_particle(next)
            || matches!(next, "in" | "into" | "around" | "under" | "a" | "an" | "the" | "some" | "know" | "posted" | "crazy" | "nuts"))
    }
}

/// The pronoun for the word at `place`, if that is a name in a pronoun's place. It is one that `words` lack, so that it can be found again.
pub(super) fn pronoun_in_place(
    text: &str,
    sentence: &Sentence,
    words: &[String],
    place: usize,
) -> Option<&'static str> {
    let name = sentence.proper_name(text, place)?;
    let around = Place {
        words,
        at: place,
        may_be_many: ["s", "ese", "ish"].iter().any(|end| name.ends_with(end)),
    };
    let pronouns = match around.is_subject() {
        true => ["he", "she"],
        false if around.is_object() => ["him", "her"],
        false => return None,
    };
    let is_free = |&pronoun: &&str| words.iter().all(|word| uncontracted(word) != pronoun);
    pronouns.into_iter().find(is_free)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The parts of the clause that "_" has in `line`.
    fn parts(line: &str, may_be_many: bool) -> (bool, bool) {
        let words: Vec<String> = line.split(' ').map(String::from).collect();
        let at = words.iter().position(|word| word == "_").unwrap();
        let place = Place {
            words: &words,
            at,
            may_be_many,
        };
        (place.is_subject(), place.is_object())
    }

    #[test]
    fn a_name_is_a_subject_an_object_or_neither() {
        for (line, expected) in [
            ("_ doesn't get it", (true, false)),
            ("_ don't know", (true, false)),
            ("i think _ don't mind", (true, false)),
            ("isn't _ coming ?", (true, false)),
            ("i'll fill _ in", (false, true)),
            ("cut _ some slack", (false, true)),
            ("run this by _ first", (false, true)),
            ("_ don't forget", (false, false)),
            ("_ can you come", (false, false)),
            ("<name> and _ didn't come", (false, false)),
            ("the _ team didn't come", (false, false)),
            ("we flew to _ in may", (false, false)),
        ] {
            assert_eq!(parts(line, false), expected, "{line}");
        }
        assert_eq!(parts("_ don't know", true), (false, false));
    }
}
