//! The parts of a letter or an email that are no sentences, toward `formal`.

use crate::writing::{assert_rewrites, transfer};

#[test]
fn a_header_field_gains_no_word_or_stop_and_stays_apart() {
    assert_rewrites(
        "formal",
        &[
            (
                "To: Sam Lee <sam@example.org>; the ops team",
                "To: Sam Lee <sam@example.org>; the ops team",
            ),
            (
                "Subject: it's late\ni can't come",
                "Subject: it is late\nI cannot come.",
            ),
        ],
    );
}

#[test]
fn a_salutation_ends_with_a_comma_and_is_no_subject_of_the_next_line() {
    for (salutation, expected) in [
        ("team,", "Team,"),
        ("hi all", "Hello everyone,"),
        ("dear sam", "Dear Sam,"),
        ("Hi Sam,", "Hello Sam,"),
    ] {
        assert_eq!(
            transfer("formal", &format!("{salutation}\nit's late")),
            format!("{expected}\nIt is late.")
        );
    }
}

#[test]
fn a_signer_keeps_a_name_that_is_also_a_word_or_slang() {
    for name in ["Em", "Al", "Bill", "Sue", "Dana", "Mark"] {
        for sign_off in ["thanks,", "thx"] {
            assert_eq!(
                transfer("formal", &format!("{sign_off}\n{}", name.to_lowercase())),
                format!("Thank you,\n{name}")
            );
        }
    }
}

#[test]
fn a_sign_off_and_a_signature_become_no_sentences() {
    assert_rewrites(
        "formal",
        &[
            ("best\nmike", "Best,\nMike"),
            ("love\ndana", "Love,\nDana"),
            ("talk soon\ndana", "Speak with you soon,\nDana"),
            ("regards,\ndana\nhead of ops", "Regards,\nDana\nHead of ops"),
            ("it's done.\n-liza", "It is done.\n-Liza"),
            ("Sent from my iPhone", "Sent from my iPhone"),
        ],
    );
}

#[test]
fn a_message_after_thanks_or_a_signature_is_still_rewritten() {
    assert_rewrites(
        "formal",
        &[
            ("thx\nsee u tmrw", "Thank you.\nI will see you tomorrow."),
            ("best,\ndana\ni'll call u", "Best,\nDana\nI will call you."),
            (
                "P.S. don't forget the slides\nps don't be late",
                "P.S. Do not forget the slides.\nps Do not be late.",
            ),
        ],
    );
}
