//! The tables of `restyle phrases`: a phrase and its replacement on each row.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use restyle_core::rewrite::{ANCHORS, MOST_PHRASE_WORDS, MOST_PHRASES, Phrasebook};
use restyle_core::text::{NUMBER, corpus_words, is_fixed, is_punctuation, phrase_words};

use super::piles::{fold, is_blank, tidy};
use super::read_two_columns;

const HEADINGS: [&str; 2] = ["phrase", "replacement"];
/// Stands for any number, on both sides of a row.
const ANY_NUMBER: &str = "{number}";

/// A side's normal words, without the full stop that a row may have been typed with.
fn words(side: &str) -> Result<Vec<String>> {
    ensure!(Phrasebook::can_hold(side), too_long());
    let mut words = phrase_words(side, ANY_NUMBER);
    words.pop_if(|last| last == ".");
    let fixed = words.iter().filter(|word| is_fixed(word));
    ensure!(
        fixed.eq(side.matches(ANY_NUMBER).map(|_| NUMBER)),
        "{side:?} has a digit, a code, a link, a bracket or a quotation mark, and those are never changed; {ANY_NUMBER} stands for any number"
    );
    Ok(words)
}

/// The same for a replacement, which adds no number to those of `phrase` and drops none.
fn new_words(replacement: &str, phrase: &[String]) -> Result<Vec<String>> {
    let words = Vec::from_iter(words(replacement)?.iter().map(|word| word.to_lowercase()));
    let is_number = |word: &String| word != NUMBER && corpus_words(word) == [NUMBER];
    ensure!(
        !words.iter().any(is_number),
        "{replacement:?} has a number or a date, and those are never written; {ANY_NUMBER} on both sides keeps one"
    );
    let count = |words: &[String]| words.iter().filter(|word| *word == NUMBER).count();
    ensure!(
        count(&words) == count(phrase),
        "a phrase and its replacement must have {ANY_NUMBER} equally often"
    );
    Ok(words)
}

fn too_long() -> String {
    format!("a phrase or a replacement has at most {MOST_PHRASE_WORDS} words and marks")
}

/// `word` with the capitals that `replacement` gives it. Where the row is typed as a sentence or a title, a first one says nothing.
fn spelled(word: String, replacement: &str, phrase: &str) -> String {
    let is_titled = |word: &str| word.starts_with(char::is_uppercase) && !is_initials(word);
    let is_sentence = replacement
        .split_once(' ')
        .is_some_and(|(_, rest)| !rest.contains(char::is_uppercase));
    let is_cased =
        phrase.split(' ').any(is_titled) || phrase.contains(char::is_uppercase) && is_sentence;
    let skipped = usize::from(is_cased);
    let typed = replacement.split(' ');
    typed
        .map(|typed| typed.trim_matches(|c: char| !c.is_alphanumeric()))
        .find(|typed| {
            typed.to_lowercase() == word && typed.chars().skip(skipped).any(char::is_uppercase)
        })
        .map_or(word, str::to_owned)
}

fn is_initials(typed: &str) -> bool {
    typed.len() > 1 && typed.is_ascii() && !typed.contains(char::is_lowercase)
}

/// `word` in capitals, if `phrase` has it so.
fn as_initials(word: String, phrase: &str) -> String {
    let mut typed = phrase.split(|c: char| !c.is_alphanumeric());
    let initials = typed.find(|typed| is_initials(typed) && typed.eq_ignore_ascii_case(&word));
    initials.map_or(word, str::to_owned)
}

fn row(phrase: &str, replacement: &str) -> Result<(String, String)> {
    let [start, end] = ANCHORS;
    let bare = phrase
        .trim_start_matches(start)
        .trim_end_matches(end)
        .trim();
    let old = words(bare)?;
    let new = new_words(replacement, &old)?;
    let has_word = |words: &[String]| {
        !words
            .iter()
            .all(|word| is_punctuation(word) || word == NUMBER)
    };
    let is_for_emptied = bare.is_empty() && phrase.starts_with(start) && phrase.ends_with(end);
    ensure!(
        has_word(&old) || is_for_emptied && has_word(&new),
        "the phrase has no word; fill it in or remove the row"
    );
    let is_term = old == new && bare != replacement && fold(bare) == fold(replacement);
    ensure!(
        !is_term || replacement.contains(char::is_uppercase) && bare == phrase,
        "{phrase:?} and {replacement:?} differ only in their capitals; such a row can only add them, and takes no {start} or {end}"
    );
    let capitals_of_phrase = if is_term { "" } else { bare };
    let anchor = |anchor: &str, is_held: bool| Vec::from_iter(is_held.then(|| anchor.to_owned()));
    let old = [
        anchor(start, phrase.starts_with(start)),
        Vec::from_iter(
            old.into_iter()
                .map(|word| as_initials(word, capitals_of_phrase)),
        ),
        anchor(end, phrase.ends_with(end)),
    ];
    let spell = |word| spelled(word, replacement, capitals_of_phrase);
    let new = new.into_iter().map(spell);
    let sides = [old.concat(), new.collect()].map(|words| words.join(" "));
    ensure!(sides.iter().all(|s| Phrasebook::can_hold(s)), too_long());
    Ok(sides.into())
}

pub fn check_phrase_count(count: usize) -> Result<()> {
    ensure!(
        count <= MOST_PHRASES,
        "a pack holds at most {MOST_PHRASES} phrases"
    );
    Ok(())
}

/// Each phrase of a table with its replacement, as a [`Phrasebook`] takes them.
pub fn read_phrases(path: &Path) -> Result<BTreeMap<String, String>> {
    let mut rows = BTreeMap::new();
    let mut add = |phrase: &str, replacement: &str| {
        let (old, new) = row(&tidy(phrase), &tidy(replacement))?;
        let (kept, first) = rows
            .entry(old.to_lowercase())
            .or_insert((old.clone(), new.clone()));
        if old.contains(char::is_uppercase) {
            *kept = old;
        }
        ensure!(
            *first == new,
            "{phrase:?} has the replacement {first:?} already; keep one of the two rows"
        );
        check_phrase_count(rows.len())
    };
    let named = || path.display().to_string();
    read_two_columns(path, HEADINGS, |line, phrase, replacement| {
        match is_blank(phrase) && is_blank(replacement) {
            true => Ok(()),
            false => add(phrase, replacement).with_context(|| format!("line {line}")),
        }
    })
    .with_context(named)?;
    ensure!(!rows.is_empty(), "{}: no phrases in it", named());
    Ok(rows.into_values().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(name: &str, text: &str) -> Result<Vec<(String, String)>> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
        Ok(Vec::from_iter(read_phrases(&folder.path().join(name))?))
    }

    #[test]
    fn every_usual_layout_gives_the_same_phrases() {
        let expected = [("^ well , then $", ""), ("don't", "do not")];
        for (name, text) in [
            (
                "a.tsv",
                "phrase\treplacement\ndon't\tdo not\n^ well, then $\t\n",
            ),
            (
                "a.csv",
                "Our terms\n\nReplacement;PHRASE\nDo  not.;Don’t.\n;\n;^Well , then$\ndo not;don't\n",
            ),
            (
                "a.jsonl",
                "{\"phrase\":\"don't\",\"replacement\":\"do not\"}\n{\"phrase\":\"^ well, then $\",\"replacement\":\"\"}",
            ),
        ] {
            let expected = expected.map(|(old, new)| (old.to_owned(), new.to_owned()));
            assert_eq!(rows(name, text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_replacement_keeps_the_capitals_that_are_its_own() {
        for (phrase, replacement, expected) in [
            ("the firm", "Acme, of course", "Acme , of course"),
            ("Log In", "Sign In", "sign in"),
            ("Our app", "The AcmeBox", "the AcmeBox"),
            ("Acme cloud", "Acme Cloud", "Acme Cloud"),
            ("Log In", "Log In", "log in"),
            ("NYC", "New York", "New York"),
            ("MS", "Microsoft", "Microsoft"),
            ("EOD", "End of day", "end of day"),
        ] {
            assert_eq!(row(phrase, replacement).unwrap().1, expected);
        }
    }

    #[test]
    fn a_row_has_in_capitals_what_would_be_protected_as_a_number() {
        for (phrase, replacement, expected) in [
            ("my two cents", "my view", ["my TWO CENTS", "my view"]),
            (
                "{number} bucks",
                "{number} dollars",
                ["<num> BUCKS", "<num> dollars"],
            ),
            (
                "{number} hrs",
                "{number} hours",
                ["<num> hrs", "<num> hours"],
            ),
        ] {
            let (old, new) = row(phrase, replacement).unwrap();
            assert_eq!([old, new], expected);
        }
    }

    #[test]
    fn a_row_that_could_not_be_followed_is_refused_with_its_line_and_cause() {
        for (body, cause) in [
            ("a\tb\nA\tc", "line 3: \"A\" has the replacement \"b\""),
            ("\tb", "line 2: the phrase has no word"),
            ("^ ! $\tb", "no word"),
            ("^ $\t", "no word"),
            ("^\tb", "no word"),
            ("2 cents\topinion", "a digit"),
            ("a dozen\ttwelve", "a number or a date"),
            ("tgif\tit is Friday", "a number or a date"),
            ("{number} bucks\tmoney", "equally often"),
            ("{number}\tabout {number}", "no word"),
            ("our site\thttps://example.com", "a link"),
            ("faq\tquestions (asked)", "a bracket"),
            ("Internet\tinternet", "can only add them"),
            ("^ may\tMay", "takes no ^"),
            ("a\tb, b, b, b, b, b", "at most 10 words"),
            ("", "no phrases"),
        ] {
            let text = format!("phrase\treplacement\n{body}\n");
            let message = format!("{:#}", rows("a.tsv", &text).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
        let message = format!("{:#}", rows("a.csv", "utilize,use\n").unwrap_err());
        assert!(message.contains("no column \"phrase\""), "{message}");
    }
}
