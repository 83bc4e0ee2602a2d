//! `restyle transfer --column`: one field changes, and every other byte stays.

use restyle_core::Rewrite;

use crate::support::{Finish, Scratch};
use crate::transfer::{praise, to_positive};

/// `@` in a template stands for the "terrible" that must change.
#[track_caller]
fn assert_only_marked_words_change(templates: &[&str]) {
    let praise = praise();
    for template in templates {
        let (input, expected) = (
            template.replace('@', "terrible"),
            template.replace('@', &praise),
        );
        assert_eq!(
            to_positive("--column text").finish_with(&input).success(),
            expected
        );
        let json = to_positive("--column text --json")
            .finish_with(&input)
            .success();
        assert_eq!(
            serde_json::from_str::<Rewrite>(&json)
                .unwrap()
                .apply(&input),
            expected
        );
    }
}

#[test]
fn tables_keep_their_quotes_separators_and_titles() {
    assert_only_marked_words_change(&[
        "\u{feff}text,note\r\nThe soup was @.,terrible\r\n\r\n,\r\n\"\"\"5\"\", 6.\r\n\r\nThe soup was @.\",\"terrible\"",
        "Export of March\nid; Text \n1; \"The soup was @.\"\n2;\n",
        "note\ttext\n\"terrible\tThe soup was @.\n\"a\"\t\"The soup was @.\"\n",
        "",
    ]);
}

#[test]
fn json_lines_keep_their_spacing_escapes_and_other_values() {
    assert_only_marked_words_change(&[concat!(
        "\u{feff}{\"text\": null}\n\n",
        r#"{ "n" : 1.50, "in": {"text": "terrible"},"text" :"\ud83c\udf5c \u00e9.\n\nThe soup was @." , "z":[1e3]}"#,
        "\r\n{}\n{\"text\":\"The soup was @.\"}",
    )]);
}

#[test]
fn a_table_without_a_column_is_read_as_prose_with_a_warning() {
    let scratch = Scratch::default();
    for (name, flags, warns) in [
        ("notes.CSV", "", true),
        ("notes.csv", "--column text", false),
        ("notes.txt", "", false),
    ] {
        let file = scratch.write(name, "text\nThe soup was terrible.\n");
        let finished = to_positive(flags).arg(file).finish();
        assert_eq!(finished.stderr.contains("--column NAME"), warns, "{name}");
        assert!(finished.success().contains(&praise()));
    }
}

#[test]
fn a_table_that_cannot_be_read_is_refused_with_its_line() {
    for (input, parts) in [
        ("id,body\n1,a\n", ["no column \"text\"", "id,body"]),
        ("{\"body\": \"a\"}\n", ["no column \"text\"", "body"]),
        ("text,text\n", ["line 1", "more than one"]),
        ("id,text\n1,a\n2,b, c\n", ["line 3", "3 fields"]),
        ("id,text\n1,\"a\n2,b\n", ["line 2", "never closed"]),
        (
            "{\"text\": \"a\"}\n{\"text\": \n",
            ["line 2", "not a JSON object"],
        ),
        ("[\n{\"text\": \"a\"}\n]", ["JSON array", "each line"]),
    ] {
        to_positive("--column text")
            .finish_with(input)
            .fails_with(1, &parts);
    }
}
