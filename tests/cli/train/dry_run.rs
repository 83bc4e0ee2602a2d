//! `train --dry-run`, and the same warnings before a real run.

use serde_json::Value;

use super::toy::{self, read, train};
use crate::support::Finish;

#[test]
fn two_forms_of_a_corpus_give_the_same_bytes_and_nothing_is_written() {
    let scratch = toy::folder();
    let mut table = String::from("Export\r\nLabel;Body\r\n");
    for style in toy::STYLES.iter().rev() {
        let text = String::from_utf8(read(&scratch, &format!("{style}.txt"))).unwrap();
        table.extend(
            text.lines()
                .map(|line| format!("{};{line}\r\n\r\n", style.to_uppercase())),
        );
    }
    scratch.write("all.csv", table);
    let from_files = train(&scratch, "--dry-run --json --out run --base ./none")
        .finish()
        .success();
    let flags = "train --data all.csv --text-column body --style-column label --dry-run --json";
    assert_eq!(scratch.restyle(flags).finish().success(), from_files);
    let report: Value = serde_json::from_str(&from_files).unwrap();
    assert_eq!(report["styles"][0]["examples"], 289);
    assert!(!scratch.path("run").exists());
}

#[test]
fn warnings_go_to_standard_error_with_or_without_a_run() {
    let scratch = toy::folder();
    for flags in ["--dry-run", "--config short.toml --out run"] {
        let finished = train(&scratch, flags).finish();
        assert!(
            finished
                .stderr
                .contains("warning: the pile \"negative\" is too small"),
            "{}",
            finished.stderr
        );
        let output = finished.success();
        assert_eq!(
            output.contains("examples    289"),
            flags == "--dry-run",
            "{output}"
        );
    }
}

#[test]
fn piles_that_no_direction_joins_are_not_compared() {
    let scratch = toy::folder();
    let lower = String::from_utf8(read(&scratch, "negative.txt")).unwrap();
    scratch.write("loud.txt", lower.to_uppercase());
    scratch.write(
        "apart.toml",
        "directions = ['negative:positive', 'positive:LOUD']",
    );
    for (flags, compared) in [
        ("", [true, true]),
        (
            "--directions positive:negative,loud:negative",
            [true, false],
        ),
        ("--config apart.toml", [false, true]),
    ] {
        let flags = format!("--dry-run --style loud=loud.txt {flags}");
        let finished = train(&scratch, flags.trim()).finish();
        let is_compared = |style| {
            finished
                .stderr
                .contains(&format!("{style:?} is all lower case"))
        };
        assert_eq!(toy::STYLES.map(is_compared), compared, "{flags}");
        finished.success();
    }
}
