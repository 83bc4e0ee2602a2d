//! The shipped writing pack on sentences among markers, cells and faces.

use crate::writing::{assert_rewrites, transfer};

#[test]
fn what_stands_around_a_sentence_does_not_change_its_rewrite() {
    for (to, text) in [
        ("formal", "Sounds strange, but it helped me!"),
        (
            "positive",
            "I wouldn't trust them to do anything to my truck.",
        ),
    ] {
        let bare = transfer(to, text);
        assert_ne!(bare, text);
        for frame in [
            "(_)",
            "@sam _",
            "@sam @jo _",
            "[10:42] _",
            "Priya: _",
            "// _",
            "(1) _",
            "b) _",
            "b. _",
            "iv. _",
            "(ii) _",
            "iv.\t_",
            "-_",
            "7\t_",
            "[10:42] sam: _",
            "1/4/27, 10:42 - Priya: _",
        ] {
            assert_eq!(
                transfer(to, &frame.replace('_', text)),
                frame.replace('_', &bare)
            );
        }
    }
    assert_rewrites("formal", &[("It works. (mostly)", "It works. (mostly)")]);
}

#[test]
fn a_dash_before_a_short_subject_opens_an_item_and_elsewhere_a_flag() {
    assert_rewrites(
        "formal",
        &[
            ("-I'm gonna call u", "-I am going to call you."),
            ("-We ain't ready.", "-We are not ready."),
            ("  -we ain't ready", "  -We are not ready."),
            ("-i'm gonna call u", "-I am going to call you."),
            ("-i ignores case", "-i ignores case"),
            ("pls pass -I to it", "Please pass -I to it."),
        ],
    );
}

#[test]
fn formal_leaves_the_names_badges_and_lists_of_a_manual() {
    for text in [
        "# statrs",
        "[![build status](b.svg)](ci) [![docs](d.svg)](api)",
        "See [LICENSE](LICENSE) for the terms.",
        "[rouille](https://example.org) is a web framework.",
        "We use Python and R here.",
        "See AUTHORS file for details.",
        "It needs no separate REST service.",
        "Choose one of",
        "- A 2-byte character\n- No need for a lexer",
        "- Added an `Arena` constructor.\n- More examples.",
        "Update the readme.",
        ":::tip\nIt is easy.\n:::",
        "!!! note \"Title\"\n    It is easy.",
        ".. note::\n   It is easy.",
        "* [An overview of the tool](a.md)",
    ] {
        assert_eq!(transfer("formal", text), text);
    }
    assert_rewrites(
        "formal",
        &[
            ("# why we don't ship", "# Why we do not ship"),
            ("- Can't use the old API", "- Cannot use the old API"),
            ("- It's ready. Can't wait", "- It is ready. I cannot wait."),
            ("I can't wait a whole WEEK.", "I cannot wait a whole week."),
        ],
    );
}

#[test]
fn a_heading_loses_no_word_and_asks_only_what_it_asked() {
    assert_rewrites(
        "formal",
        &[
            ("# how it works", "# How it works"),
            ("# why u should care", "# Why you should care"),
            ("# What you'll need", "# What you will need"),
            ("# Where we're going", "# Where we are going"),
            ("# Why don't we ship", "# Why do we not ship?"),
            ("# how to lose weight", "# How to lose weight"),
            ("<h1>how it works</h1>", "<h1>How it works</h1>"),
            (
                "<button>Can't wait</button>",
                "<button>Cannot wait</button>",
            ),
            (
                "<td>can't say</td><td>id</td>",
                "<td>Cannot say</td><td>id</td>",
            ),
            ("<a href=\"a\">Up</a>", "<a href=\"a\">Up</a>"),
            ("=== It's slow.", "=== It is slow."),
            ("# what the heck is this", "# What is this?"),
            ("# dont do this", "# Do not do this"),
            ("- Me and Sam fixed it", "- Sam and I fixed it"),
            ("# he not going to change", "# He is not going to change"),
        ],
    );
}

#[test]
fn a_plain_word_of_a_manual_is_never_dropped() {
    for to in ["civil", "modern"] {
        for text in [
            "Optionally, the following parts can be enabled:",
            "Run a fuzzing target and find bugs!",
        ] {
            assert_eq!(transfer(to, text), text);
        }
    }
}

#[test]
fn rows_from_a_spreadsheet_are_rewritten_cell_by_cell() {
    assert_eq!(
        transfer(
            "formal",
            "id\tname\tnote\tpaid\n2\tRose\tcan't log in\tn\n3\tBill\tthx for the help\ty"
        ),
        "id\tname\tnote\tpaid\n2\tRose\tCannot log in\tn\n3\tBill\tThank you for the help\ty"
    );
}

#[test]
fn columns_that_spaces_align_are_cells_but_a_stray_gap_makes_none() {
    assert_rewrites(
        "formal",
        &[
            (
                "id   price   note\n12   2.50    thx for the help",
                "id   price   note\n12   2.50    Thank you for the help",
            ),
            (
                "i saw the   report\nu   sent it late",
                "I saw the   report.\nYou   sent it late.",
            ),
        ],
    );
}

#[test]
fn a_face_stays_whole_and_ends_its_sentence() {
    for face in [
        ":)", ":))", ":@", ":\\", ":*", ":$", ":3", ":]", ":-|", "=]", "xD", "</3", "-_-", "-.-",
        "T_T", "o.O", "):", ">.<", ";_;", "\\o/", "😭", ";*", "&lt;3",
    ] {
        assert_eq!(
            transfer(
                "formal",
                &format!("it's too late {face} i can't come {face}")
            ),
            format!("It is too late. {face} I cannot come. {face}")
        );
    }
    assert_eq!(transfer("civil", "shit :( i lost it"), ":( i lost it");
}

#[test]
fn an_underlined_line_is_a_heading_unless_it_ends_a_paragraph() {
    assert_rewrites(
        "formal",
        &[
            (
                "how it works\n====\n\nit's easy\n",
                "How it works\n====\n\nIt is easy.\n",
            ),
            (
                "Not worth it\r\n---\r\nit's easy",
                "Not worth it\r\n---\r\nIt is easy.",
            ),
            (
                "It is late.\nwe can't come\n---\n",
                "It is late.\nWe cannot come.\n---\n",
            ),
        ],
    );
}

#[test]
fn formal_lowers_a_shouted_word_but_no_key_word_of_a_specification() {
    assert_rewrites(
        "formal",
        &[
            (
                "A client MUST wait, and it SHOULD NOT retry.",
                "A client MUST wait, and it SHOULD NOT retry.",
            ),
            ("You MUST NOT miss it.", "You must not miss it."),
            ("He is the RECOMMENDED one.", "He is the recommended one."),
            ("I have LOTS of time.", "I have a great deal of time."),
        ],
    );
}

#[test]
fn a_sentence_in_another_language_stays_in_every_style() {
    let text = "Vi har skickat ett brev till kunden i Lund. Felicito o autor pelo seu novo livro. \
        Wij hebben het rapport af en sturen het morgen op. Det er der heller ingen, der tror i dag.";
    for to in [
        "formal", "civil", "modern", "archaic", "positive", "negative",
    ] {
        assert_eq!(transfer(to, text), text, "{to}");
    }
}

#[test]
fn english_is_rewritten_beside_another_language_and_among_jargon() {
    let civil = transfer("civil", "yaar yeh fucking gaadi phir se nahi chal rahi hai");
    assert_eq!(civil, "yaar yeh gaadi phir se nahi chal rahi hai");
    assert_rewrites(
        "formal",
        &[
            (
                "I don't agree, aber wir sehen uns morgen bei dir zuhause.",
                "I do not agree. Aber wir sehen uns morgen bei dir zuhause.",
            ),
            (
                "Don't memoize deserializers, tokenizers, webhooks.",
                "Do not memoize deserializers, tokenizers, webhooks.",
            ),
        ],
    );
}
