//! Seeded properties that hold for any text and any output of the model.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use unicode_segmentation::UnicodeSegmentation;

use super::WordList;
use crate::Edit;
use crate::edit::apply;
use crate::text::{
    Conventions, Layout, LineRole, Sentence, corpus_words, is_placeholder, project, sentences,
};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", " ", " ", " ", " ", "  ", "\t", "\n", "\r\n", "\n\n", "\r", "\u{a0}", "\u{2028}", "the ", "a ", "An ", "bad ", " good",
    "Awful", "RUDE", "I", "didn’t", " n't", "'s", "Dr.", "Joy", ".", ". ", ", ", "!", "...", "\"", "'", "(", ")", "[", "]", "](x)",
    "{", "}", "<", ">", "<b>", "</p>", "<!--", "-->", "`", "```", "\n```\n", "**", "_", "\n- ", "\n# ", "\n> ", "---", " | ", "&amp;",
    "&", "\\", "/", "@", "#", "$", "%", ":", "-", "=", "5", "http://", "é", "\u{301}", "\u{200d}", "\u{fe0f}", "\u{600}", "🇩", "👧",
    "bad-day", " not-so-good ", "rude/bad", " baaad", "Waiter: ",
    "漢", "İ", "ß", "ﬁ", "\u{feff}", "\0",
];

#[rustfmt::skip]
const NEW_WORDS: &[&str] = &[
    "good", "excellent", "a", "an", "i", "won't", "not", "é", ",", ".", "!", "--", "\"", "<num>", "<name>", "n't", "_num_", "</s>", "",
];

#[rustfmt::skip]
const PROTECTED: &[&str] = &[
    "https://example.com/a_b?bad=1", "bad@example.org", "@bad", "/bad/path", "$1,249.50", "`so bad`", "{so bad}", "👨‍👩‍👧", "麻婆",
    "cafe\u{301}", "<a href=\"so bad\">", "&amp;", "Tuesday", "McBad", "bad_thing",
];

/// Where to change a sentence, how many words to drop there, and what to put in.
type Change = (Index, usize, Vec<&'static str>);

fn any_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => select(PIECES).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

fn changes() -> impl Strategy<Value = Vec<Change>> {
    let new_words = prop::collection::vec(select(NEW_WORDS), 0..3);
    prop::collection::vec((any::<Index>(), 0..4usize, new_words), 1..3)
}

fn edits_for(text: &str, sentence: &Sentence, changes: &[Change]) -> Vec<Edit> {
    let mut target = sentence.words.clone();
    for (place, dropped, new_words) in changes {
        let start = place.index(target.len() + 1);
        let end = (start + dropped).min(target.len());
        target.splice(start..end, new_words.iter().map(|&word| word.to_owned()));
    }
    project(text, sentence, &target, &Conventions::default()).unwrap_or_default()
}

fn rewrite(text: &str, changes: &[Change]) -> String {
    let sentences = sentences(text, &WordList, 8);
    let edits: Vec<Edit> = sentences
        .iter()
        .flat_map(|sentence| edits_for(text, sentence, changes))
        .collect();
    apply(text, &edits)
}

proptest! {
    #![proptest_config(Config { cases: 10_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edits_are_ordered_disjoint_and_on_grapheme_boundaries(text in any_text(), changes in changes()) {
        let boundaries: Vec<usize> = text.grapheme_indices(true).map(|(at, _)| at).chain([text.len()]).collect();
        let mut done = 0;
        for sentence in sentences(&text, &WordList, 8) {
            prop_assert!(done <= sentence.span.start && sentence.words.len() <= 8);
            prop_assert!(boundaries.contains(&sentence.span.start) && boundaries.contains(&sentence.span.end));
            done = sentence.span.start;
            for edit in edits_for(&text, &sentence, &changes) {
                prop_assert!(done <= edit.start && edit.start <= edit.end && edit.end <= sentence.span.end);
                prop_assert!(boundaries.contains(&edit.start) && boundaries.contains(&edit.end));
                done = edit.end;
                for index in (0..sentence.words.len()).filter(|&index| is_placeholder(&sentence.words[index])) {
                    let protected = sentence.span_of(index..index + 1);
                    prop_assert!(edit.end <= protected.start || protected.end <= edit.start);
                }
            }
            done = sentence.span.end;
        }
    }

    #[test]
    fn line_ends_and_symbols_survive_and_no_artefact_appears(text in any_text(), changes in changes()) {
        let output = rewrite(&text, &changes);
        let skeleton = |text: &str| text.replace(|c| !"\n\r\t\u{a0}\u{2028}_<>[]{}\\|$%👧".contains(c), "");
        prop_assert_eq!(skeleton(&output), skeleton(&text));
        prop_assert!(output.matches("  ").count() <= text.matches("  ").count(), "{:?}", output);
    }

    #[test]
    fn an_unchanged_sentence_has_no_edits(text in any_text()) {
        for sentence in sentences(&text, &WordList, 8) {
            prop_assert_eq!(project(&text, &sentence, &sentence.words, &Conventions::default()), Some(Vec::new()));
        }
        prop_assert!(corpus_words(&text).iter().all(|word| !word.is_empty() && !word.contains(char::is_whitespace)));
    }

    #[test]
    fn protected_pieces_survive(pieces in prop::collection::vec((select(PROTECTED), select(&["bad", "so **bad**,", "a\nbad"][..])), 1..5), changes in changes()) {
        let body: Vec<String> = pieces.iter().map(|(protected, prose)| format!("{prose} {protected}")).collect();
        let text = format!("It was {} here.", body.join(" "));
        let output = rewrite(&text, &changes);
        for (protected, _) in pieces {
            prop_assert_eq!(output.matches(protected).count(), text.matches(protected).count(), "{:?}", output);
        }
        prop_assert!(!output.contains("****") && !output.contains(" n't") && !output.contains("\n\n"), "{:?}", output);
    }

    #[test]
    fn blocks_are_rewritten_alone_as_in_their_document(text in any_text(), changes in changes()) {
        let (mut layout, mut block, mut output) = (Layout::default(), String::new(), String::new());
        for line in text.split_inclusive('\n') {
            let role = layout.read(line);
            if role != LineRole::Continues {
                output += &rewrite(&std::mem::take(&mut block), &changes);
            }
            *(if role == LineRole::Verbatim { &mut output } else { &mut block }) += line;
        }
        prop_assert_eq!(output + &rewrite(&block, &changes), rewrite(&text, &changes));
    }
}
