//! The shipped styles for writing, as the command finds them by name.

use crate::support::{Finish, restyle};

fn transfer(to: &str, text: &str) -> String {
    restyle(["transfer", "--to", to])
        .finish_with(text)
        .success()
}

#[test]
fn each_style_changes_its_words_and_nothing_that_is_protected() {
    for (to, text, expected) in [
        (
            "civil",
            "Your damn script deleted `main.rs` again.",
            "Your script deleted `main.rs` again.",
        ),
        (
            "formal",
            "i dunno if u saw the 3 files",
            "I do not know if you saw the 3 files.",
        ),
        ("modern", "Thou hast my book.", "You have my book."),
        ("archaic", "He has a dog.", "He hath a dog."),
    ] {
        assert_eq!(transfer(to, text), expected);
    }
}

#[test]
fn formal_mends_spelling_and_names_but_not_jargon_or_what_is_quoted() {
    assert_eq!(
        transfer("formal", "the parcel left denver on friday by helicoptor"),
        "The parcel left Denver on Friday by helicopter."
    );
    assert_eq!(
        transfer("formal", "THE MEETING IS IN WASHINGTON."),
        "The meeting is in Washington."
    );
    for kept in [
        "The TRUNCATE statement is in the repo.",
        "To start the engine, press ENTER.",
        "The backend returns a struct with two getters.",
        "The note said \"u shud beleive the helicoptor pilot\" in red ink.",
    ] {
        assert_eq!(transfer("formal", kept), kept);
    }
}

#[test]
fn formal_keeps_a_rare_word_that_it_could_only_guess_at() {
    assert_eq!(transfer("formal", "I'm bipolar."), "I am bipolar.");
}

#[test]
fn plain_prose_is_civil_formal_and_modern_already() {
    let text = "The committee did not approve the budget, and the vote was postponed.";
    for to in ["civil", "formal", "modern"] {
        assert_eq!(transfer(to, text), text);
    }
}

#[test]
fn nothing_is_rewritten_toward_a_style_that_only_serves_as_a_source() {
    restyle(["transfer", "--to", "toxic"])
        .finish()
        .fails_with(1, &["negative, positive, archaic, civil, formal, modern"]);
}

#[test]
fn the_shipped_packs_keep_to_their_size() {
    let sizes = || restyle::packs::SHIPPED.iter().map(|pack| pack.len());
    // A first visit to the page also loads its code.
    assert!(sizes().sum::<usize>() <= 40_000_000 && sizes().all(|size| size <= 22_000_000));
}
