//! `restyle transfer` and `restyle info` with the shipped pack. They ask of it only that "terrible" goes away.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use restyle_core::{Outcome, Rewrite};

use crate::support::{Finish, Scratch, in_repository, restyle};

const PACK: &str = "static/sentiment.restyle";
const STYLED: &str = "The soup was terrible.";
const DOCUMENT: &str = "\u{feff}# Café\r\n\r\nThe soup was\r\nterrible. See `terrible`.\r\n\
                        ```\nThe soup was terrible.\n\nThe soup was terrible.\n```\n- The 🍜 soup was **terrible**.";

pub fn to_positive(flags: &str) -> Command {
    restyle(
        ["transfer", "--to", "positive"]
            .into_iter()
            .chain(flags.split_whitespace()),
    )
}

/// What takes the place of "terrible" in [`STYLED`].
pub fn praise() -> String {
    let output = to_positive("").finish_with(STYLED).success();
    let praise = output
        .strip_prefix("The soup was ")
        .and_then(|rest| rest.strip_suffix('.'));
    assert!(
        praise.is_some_and(|praise| !praise.contains("terrible")),
        "{output}"
    );
    praise.unwrap().to_owned()
}

#[test]
fn a_stream_gives_what_the_library_gives_for_the_whole_text() {
    let pack = restyle::packs::open(&in_repository(PACK)).unwrap();
    // The second is one paragraph, long enough to be cut into blocks.
    for text in [
        DOCUMENT.to_owned(),
        "The soup\nwas terrible.\n".repeat(2000),
    ] {
        let rewrite = pack.rewriter("positive").unwrap().rewrite(&text);
        assert!(rewrite.edits().count() >= 2);
        assert_eq!(
            to_positive("").finish_with(&text).success(),
            rewrite.apply(&text)
        );
        let json = to_positive("--json").finish_with(&text).success();
        assert_eq!(serde_json::from_str::<Rewrite>(&json).unwrap(), rewrite);
    }
}

#[test]
fn code_line_ends_and_the_byte_order_mark_stay() {
    let output = to_positive("").finish_with(DOCUMENT).success();
    assert!(
        output.starts_with("\u{feff}# Café\r\n\r\nThe soup was\r\n"),
        "{output}"
    );
    assert!(output.contains(
        ". See `terrible`.\r\n```\nThe soup was terrible.\n\nThe soup was terrible.\n```\n- The 🍜"
    ));
    assert_eq!(output.matches("terrible").count(), 3, "{output}");
}

#[test]
fn lines_are_texts_of_their_own_and_stay_in_order() {
    let line = |number, word: &str| format!("```\n{number}. The soup was {word}.\n\n");
    let text = |word: &str| {
        (0..300)
            .map(|number| line(number, word))
            .collect::<String>()
    };
    assert_eq!(
        to_positive("--lines")
            .finish_with(text("terrible"))
            .success(),
        text(&praise())
    );
}

#[test]
fn json_says_what_became_of_each_sentence() {
    let json = to_positive("--json")
        .finish_with("It is 5 km.\n\nThe soup was terrible.")
        .success();
    let sentences = serde_json::from_str::<Rewrite>(&json).unwrap().sentences;
    let found: Vec<_> = sentences
        .iter()
        .map(|sentence| (sentence.start, sentence.outcome))
        .collect();
    assert_eq!(
        found,
        [(0, Outcome::NothingToChange), (13, Outcome::Rewritten)]
    );
    assert_eq!(
        (sentences[1].edits[0].start, sentences[1].edits[0].end),
        (26, 34)
    );

    let empty = to_positive("--json").finish().success();
    assert_eq!(
        empty,
        "{\"styles\":[\"negative\",\"positive\"],\"sentences\":[\n]}\n"
    );
}

#[test]
fn a_diff_has_the_changed_lines_and_colour_only_when_asked() {
    let input = format!("# Lunch\n\n{STYLED}\n\n{STYLED}");
    let (new, cut) = (
        STYLED.replace("terrible", &praise()),
        "\\ No newline at end of file",
    );
    let diff = |force| {
        to_positive("--diff")
            .env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", force)
            .finish_with(&input)
    };
    assert_eq!(
        diff("").success(),
        format!(
            "--- <stdin>\n+++ <stdin>\n@@ -3 +3 @@\n-{STYLED}\n+{new}\n@@ -5 +5 @@\n-{STYLED}\n{cut}\n+{new}\n{cut}\n"
        )
    );
    assert!(
        diff("1")
            .success()
            .contains("\x1b[31m-The soup was \x1b[7mterrible\x1b[27m.\x1b[0m\n")
    );
}

#[test]
fn check_lists_suggestions_for_each_file_and_fails_only_with_some() {
    let scratch = Scratch::default();
    scratch.write("clean.md", "It is 5 km.\n");
    scratch.write("rude.md", format!("# Lunch\n\n🍜 {STYLED}\n"));
    let check = |files| {
        scratch
            .restyle(&format!("transfer --to positive --check {files}"))
            .finish()
    };
    assert_eq!(check("clean.md").success(), "");
    let failed = check("rude.md clean.md");
    failed.fails_with(1, &[]);
    assert_eq!(
        failed.stdout,
        format!("rude.md:3:16: \"terrible\" -> \"{}\"\n", praise())
    );
}

#[test]
fn each_line_is_answered_before_the_input_ends_and_a_closed_pipe_is_quiet() {
    let mut command = to_positive("--lines");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut input, mut answer) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "It is 5 km.").unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut answer)
        .unwrap();
    assert_eq!(answer, "It is 5 km.\n");

    while writeln!(input, "It is 6 km.").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn bad_input_is_named_with_its_line() {
    let refuses = |input: &[u8], parts| to_positive("").finish_with(input).fails_with(1, parts);
    refuses(b"fine\ncaf\xe9\n", &["<stdin>", "line 2", "0xE9", "UTF-8"]);
    refuses(b"\xff\xfea\0", &["UTF-16"]);
    refuses(&vec![b'a'; 4_000_001], &["line 1", "4 MB"]);
    to_positive("missing.txt")
        .finish()
        .fails_with(1, &["missing.txt", "cannot be opened"]);
}

#[test]
fn bad_flags_say_what_would_do() {
    for flags in ["--strength 2", "--strength -1", "--strength NaN"] {
        to_positive(flags).finish().fails_with(2, &["0 to 1"]);
    }
    to_positive("a.txt b.txt")
        .finish()
        .fails_with(2, &["--check"]);
    let unknown = || restyle(["transfer", "--to", "pirate"]);
    unknown()
        .finish()
        .fails_with(1, &["pirate", "negative, positive", "--pack"]);
    unknown()
        .arg("--pack")
        .arg(in_repository(PACK))
        .finish()
        .fails_with(1, &["negative, positive"]);
}

#[test]
fn damaged_and_oversized_packs_are_refused() {
    let scratch = Scratch::default();
    scratch.write(
        "cut.restyle",
        &std::fs::read(in_repository(PACK)).unwrap()[..100_000],
    );
    let sparse = File::create(scratch.path("huge.restyle")).unwrap();
    sparse
        .set_len(restyle_core::MAX_PACK_BYTES as u64 + 1)
        .unwrap();
    for command in ["info", "transfer --to positive --pack"] {
        let open = |name| scratch.restyle(&format!("{command} {name}")).finish();
        open("cut.restyle").fails_with(1, &["cut.restyle", "damaged"]);
        open("huge.restyle").fails_with(1, &["huge.restyle", "larger than the limit"]);
    }
}

#[test]
fn info_describes_the_shipped_pack() {
    let named = restyle(["info"])
        .arg(in_repository(PACK))
        .finish()
        .success();
    assert!(
        named.contains("\nStyles      negative, positive\n"),
        "{named}"
    );
    assert!(restyle(["info"]).finish().success().contains(&named));
}
