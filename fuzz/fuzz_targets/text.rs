//! Reads any text, and projects any output of a model back onto it.
//!
//! An input's first four bytes stand for the model: they say where to cut each sentence, what to put there, and whether to tidy it.
#![no_main]

use libfuzzer_sys::fuzz_target;
use restyle_core::text::{self, Conventions, Dictionary, Lexicon, NUMBER, is_placeholder};
use restyle_fuzz::check_edits;

const MAX_WORDS: usize = 8;
const NEW_WORDS: [&str; 16] = [
    "good",
    "excellent",
    "a",
    "an",
    "i",
    "won't",
    "é",
    ",",
    ".",
    "!",
    "--",
    "\"",
    "<num>",
    "n't",
    "_num_",
    "</s>",
];

/// Answers by a word's length, so that short inputs reach every answer.
struct ByLength {
    tidies: bool,
}

impl Lexicon for ByLength {
    fn can_spell(&self, word: &str) -> bool {
        word.len() != 7
    }

    fn is_marker(&self, word: &str) -> bool {
        word.len() == 3
    }

    fn is_common(&self, word: &str) -> bool {
        word.len() < 5
    }

    fn is_ordinary(&self, word: &str) -> bool {
        word.len() == 5
    }

    fn is_unwanted(&self, word: &str, _next: &str) -> bool {
        word.len() == 6
    }

    fn plain_form(&self, word: &str) -> Option<String> {
        (word.len() == 4).then(|| "bad".to_owned())
    }

    fn tidies(&self) -> bool {
        self.tidies
    }

    fn turns_every_marker(&self) -> bool {
        !self.tidies
    }

    fn is_label(&self, word: &str) -> bool {
        word.len() == 2
    }

    fn spells_out(&self, words: &[String], place: usize) -> bool {
        words[place].len() == 2
    }

    fn replaces_number(&self, words: &[String], place: usize) -> bool {
        words[place].len() == 3
    }
}

/// `text` with the first letter of each word in lower case.
fn uncapitalised(text: &str) -> String {
    let lower = |word: &str| {
        let mut word = word.to_owned();
        if let Some(first) = word.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        word
    };
    let words = text.split_inclusive(|c: char| !c.is_ascii_alphabetic());
    words.map(lower).collect()
}

fuzz_target!(|input: &[u8]| {
    let Some((choices, text)) = input.split_first_chunk::<4>() else {
        return;
    };
    let text = String::from_utf8_lossy(text);
    let [place, sizes, first, second] = choices.map(usize::from);
    let conventions = Conventions::learn([&*text, &*text].into_iter());
    let lexicon = ByLength {
        tidies: sizes >= 128,
    };
    let mut all_edits = Vec::new();
    for sentence in text::sentences(&text, &lexicon, MAX_WORDS) {
        let words = &sentence.words;
        assert!(words.len() <= MAX_WORDS);
        assert_eq!(
            text::project(&text, &sentence, words, &conventions),
            Some(Vec::new())
        );

        let start = place % (words.len() + 1);
        let end = words.len().min(start + sizes % 4);
        let new_words =
            [first, second].map(|choice| NEW_WORDS[choice % NEW_WORDS.len()].to_owned());
        let target = [&words[..start], &new_words[..sizes / 4 % 3], &words[end..]].concat();
        let edits = match lexicon.tidies {
            true => text::project_tidily(
                &text,
                &sentence,
                &target,
                &conventions,
                &Dictionary::default(),
            ),
            false => text::project(&text, &sentence, &target, &conventions),
        };
        let edits = edits.unwrap_or_default();
        for index in (0..words.len()).filter(|&index| is_placeholder(&words[index])) {
            let protected = sentence.span_of(index..index + 1);
            let written = &text[protected.clone()];
            for edit in &edits {
                let is_apart = edit.end <= protected.start || protected.end <= edit.start;
                // A number in letters may gain or lose its capital, and in tidying a name may gain one.
                let is_repeated = (words[index] == NUMBER || lexicon.tidies)
                    && written.contains(char::is_alphabetic)
                    && edit.start <= protected.start
                    && protected.end <= edit.end
                    && uncapitalised(&edit.replacement).contains(&uncapitalised(written));
                assert!(is_apart || is_repeated);
            }
        }
        all_edits.extend(edits);
    }
    check_edits(&text, &all_edits);
});
