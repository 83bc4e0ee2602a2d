//! "Several data" and "many evidence", which a generator makes of "a bunch of" and "tons of" before a noun that is new to it.

use crate::text::{has_content, is_placeholder};

#[rustfmt::skip]
fn may_be_plural(word: &str) -> bool {
    word.ends_with('s') && !word.ends_with("ss") && word != "news" || word.ends_with("men") || is_placeholder(word)
        || matches!(word, "people" | "children" | "folk" | "staff" | "police" | "feet" | "teeth" | "mice" | "fish" | "sheep"
            | "them" | "whom" | "which" | "mine" | "more" | "other" | "criteria")
}

/// Whether `words` open with a phrase that has a noun and no plural.
fn is_uncounted(words: &[String]) -> bool {
    let is_within = |word: &&String| has_content(word) || is_placeholder(word) || *word == "and";
    let phrase = Vec::from_iter(words.iter().take_while(is_within));
    phrase.first().is_some_and(|first| has_content(first))
        && !phrase.iter().any(|word| may_be_plural(word))
}

/// `words` with "a great deal of" for such a count, if `source` has an amount there.
pub(super) fn without_miscount(source: &[String], words: &[String]) -> Option<Vec<String>> {
    let end = |at: usize| at + 1 + usize::from(words.get(at + 1).is_some_and(|next| next == "of"));
    let miscounts = |&at: &usize| {
        matches!(&words[at][..], "many" | "several")
            && !source.contains(&words[at])
            && is_uncounted(&words[end(at)..])
            && (source.windows(2)).any(|two| two[0] == "of" && two[1] == words[end(at)])
    };
    let at = (0..words.len()).find(miscounts)?;
    let (start, amount) = match &words[..at] {
        [.., degree] if matches!(&degree[..], "so" | "too" | "how" | "as" | "not") => (at, "much"),
        [.., there, verb] if there == "there" && verb == "are" => (at - 1, "is a great deal of"),
        _ => (at, "a great deal of"),
    };
    let mut mended = words.to_vec();
    mended.splice(start..end(at), amount.split(' ').map(String::from));
    Some(mended)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    #[test]
    fn only_what_cannot_be_counted_gets_an_amount() {
        let source =
            corpus_words("of data of good of stock of spam of large of people of friend of them");
        for (rewrite, expected) in [
            (
                "we lost several data.",
                Some("we lost a great deal of data."),
            ),
            (
                "there are many good news",
                Some("there is a great deal of good news"),
            ),
            ("several of stock", Some("a great deal of stock")),
            ("it has too many spam", Some("it has too much spam")),
            ("we lost several large files", None),
            ("many people left", None),
            ("many friend and family members", None),
            ("several of them left", None),
            ("there were many.", None),
            ("many say so", None),
        ] {
            let words = corpus_words(rewrite);
            assert_eq!(
                without_miscount(&source, &words),
                expected.map(corpus_words),
                "{rewrite}"
            );
            assert_eq!(
                without_miscount(&[&source[..], &words].concat(), &words),
                None
            );
        }
    }
}
