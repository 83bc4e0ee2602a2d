//! `restyle eval` on the toy task, with a system that is always right and one that copies half.

use std::fs;

use serde_json::Value;

use crate::support::{Finish, Scratch, in_repository};
use crate::train::toy::{self, STYLES};

fn corpus() -> Scratch {
    let (scratch, pairs) = (toy::folder(), toy::unseen());
    for (from, style) in STYLES.iter().enumerate() {
        let lines = |side: &dyn Fn(usize) -> usize| {
            (0..20)
                .map(|line| format!("{}\n", pairs[line][side(line)]))
                .collect::<String>()
        };
        scratch.write(
            &format!("toy/train.{style}.txt"),
            toy::read(&scratch, &format!("{style}.txt")),
        );
        scratch.write(&format!("toy/test.{style}.txt"), lines(&|_| from));
        scratch.write(&format!("toy/test.{style}.ref0.txt"), lines(&|_| 1 - from));
        scratch.write(&format!("right/test.{style}.txt"), lines(&|_| 1 - from));
        scratch.write(&format!("half/test.{style}.txt"), lines(&|line| line % 2));
    }
    scratch
}

fn eval(scratch: &Scratch, flags: &str) -> Value {
    let printed = scratch
        .restyle(&format!("eval --corpus toy --json {flags}"))
        .finish()
        .success();
    assert_eq!(printed.lines().count(), 1);
    serde_json::from_str(&printed).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn figures_have_their_values_intervals_and_signatures_beside_the_copy() {
    let all = eval(&corpus(), "--outputs right half/");
    let [right, half, copy] = ["right", "half", "(copy)"].map(|name| &all[name]);
    for name in ["ref_bleu", "corpus_bleu", "single_bleu", "acc", "gm", "hm"] {
        assert_eq!(right[name], 100.0, "{name}");
        let interval = &half["intervals"][name];
        assert!(
            number(&interval[0]) < number(&half[name])
                && number(&half[name]) < number(&interval[1]),
            "{name}"
        );
        assert!(
            half["signatures"][name]
                .as_str()
                .unwrap()
                .contains("restyle:")
        );
    }
    assert_eq!(
        [&copy["self_bleu"], &copy["acc"], &copy["hm"], &half["acc"]],
        [100.0, 0.0, 0.0, 50.0]
    );
    let bleu = number(&half["ref_bleu"]);
    assert!((bleu - (100.0 + number(&copy["ref_bleu"])) / 2.0).abs() < 0.01);
    assert!((number(&half["gm"]) - (50.0 * bleu).sqrt()).abs() < 0.01);
    assert!((number(&half["hm"]) - 100.0 * bleu / (50.0 + bleu)).abs() < 0.01);
}

#[test]
fn bleu_needs_no_training_split_and_takes_files_as_people_save_them() {
    let scratch = corpus();
    let clean = eval(&scratch, "--outputs half --metrics bleu");
    assert!(clean["half"]["acc"].is_null());
    for style in STYLES {
        let lines = fs::read_to_string(scratch.path(&format!("half/test.{style}.txt"))).unwrap();
        scratch.write(
            &format!("half/test.{style}.txt"),
            format!(
                "\u{feff}{}\r\n\r\n",
                lines.to_uppercase().replace('\n', "\r\n")
            ),
        );
        fs::remove_file(scratch.path(&format!("toy/train.{style}.txt"))).unwrap();
        fs::remove_file(scratch.path(&format!("toy/test.{style}.ref0.txt"))).unwrap();
    }
    assert_eq!(
        eval(&scratch, "--outputs half --metrics bleu --paired"),
        clean
    );
    let without = eval(&scratch, "--outputs half --metrics bleu");
    assert!(
        without["half"]["ref_bleu"].is_null()
            && without["half"]["self_bleu"] == clean["half"]["self_bleu"]
    );
    scratch
        .restyle("eval --corpus toy --outputs half")
        .finish()
        .fails_with(1, &["train.negative.txt", "--metrics bleu"]);
}

#[test]
fn networks_learn_to_judge_and_are_kept() {
    let scratch = corpus();
    let run = |flags: &str| {
        let mut command = scratch.restyle(&format!(
            "eval --corpus toy --outputs right --json --device cpu --keep kept {flags}"
        ));
        let models = in_repository("tests/fixtures/models");
        let finished = command
            .arg("--bert")
            .arg(models.join("bert"))
            .arg("--lm")
            .arg(models.join("gpt2"))
            .finish();
        let trained = finished.stderr.matches("training ").count();
        (
            serde_json::from_str::<Value>(&finished.success()).unwrap(),
            trained,
        )
    };
    let flags = "--metrics acc,ppl --judges cnn,bert --cnn-steps 40 --bert-steps 300 --lm-steps 60";
    let ((first, trained), (second, retrained)) = (run(flags), run(flags));
    assert!(
        first["right"]["acc"] == 100.0 && number(&first["right"]["acc_bert"]) > 90.0,
        "{first}"
    );
    assert!(number(&first["right"]["ppl"]) < number(&run("--metrics ppl").0["right"]["ppl"]));
    assert_eq!((trained, retrained, first), (3, 0, second));
}

#[test]
fn a_wrong_corpus_or_output_is_named() {
    let scratch = corpus();
    scratch.write("short/test.negative.txt", "one line\n");
    scratch.write(
        "other/right/test.negative.txt",
        toy::read(&scratch, "right/test.negative.txt"),
    );
    for (flags, reason) in [
        ("--corpus toy --outputs short", "1 lines for 20 sources"),
        (
            "--corpus toy --outputs base",
            "neither test.negative.txt nor test.positive.txt",
        ),
        ("--corpus toy --outputs absent", "absent"),
        (
            "--corpus toy --outputs right other/right",
            "two systems are named",
        ),
        ("--corpus toy --outputs right --split dev", "dev.STYLE.txt"),
        (
            "--corpus toy --outputs right --styles negative,formal",
            "test.formal.txt",
        ),
    ] {
        scratch
            .restyle(&format!("eval {flags}"))
            .finish()
            .fails_with(1, &[reason]);
    }
}

#[test]
fn a_sheet_is_blind_and_inert_and_its_ratings_come_back() {
    let scratch = corpus();
    scratch.write(
        "odd/test.negative.txt",
        "=1+1 <script>alert(1)</script>\n".repeat(20),
    );
    let systems = "--outputs right odd --metrics bleu";
    eval(
        &scratch,
        &format!("{systems} --sheet sheet.csv --sheet-lines 5 --html report.html"),
    );
    let [sheet, page] =
        ["sheet.csv", "report.html"].map(|name| fs::read_to_string(scratch.path(name)).unwrap());
    assert!(page.contains("<ins>") && page.contains("&lt; script") && !page.contains("<script"));
    assert!(sheet.contains(",'=1+1") && !sheet.contains("right") && !sheet.contains("copy"));
    assert_eq!(sheet.lines().count(), 1 + 5 * 5);

    // As a spreadsheet saves it: sorted anew, with semicolons, capitals and a title.
    let rate = |row: &str| {
        let cells: Vec<&str> = row.split(',').collect();
        let marks = if cells[3].contains('=') {
            "1;2;3"
        } else if cells[2] == cells[3] {
            ";;"
        } else {
            "5;4;4,5"
        };
        format!("{};{marks}\r\n", cells[..4].join(";"))
    };
    let rows: String = sheet.lines().rev().take(25).map(rate).collect();
    let filled = format!("Ratings\r\n\r\nID;Target;Source;Rewrite;Style;Content;Fluency\r\n{rows}");
    scratch.write("filled.csv", &filled);
    let all = eval(&scratch, &format!("{systems} --ratings filled.csv"));
    let rated = |system: &str| {
        ["style", "content", "fluency", "success"]
            .map(|name| all[system][format!("rated_{name}")].as_f64())
    };
    assert_eq!(rated("right"), [5.0, 4.0, 4.5, 100.0].map(Some));
    assert_eq!(
        (rated("odd"), rated("(copy)")),
        ([1.0, 2.0, 3.0, 0.0].map(Some), [None; 4])
    );

    let refuses = |flags: &str, reason: &str| {
        scratch
            .restyle(&format!("eval --corpus toy {flags}"))
            .finish()
            .fails_with(1, &[reason])
    };
    refuses(&format!("{systems} --sheet filled.csv"), "already exists");
    refuses(
        &format!("{systems} --ratings sheet.csv"),
        "no row has a rating",
    );
    refuses("--outputs right --ratings filled.csv", "no system wrote");
    for (marks, reason) in [("1;9;3", "from 1 to 5"), ("1;;3", "lacks a rating")] {
        scratch.write("bad.csv", filled.replace("1;2;3", marks));
        refuses(&format!("{systems} --ratings bad.csv"), reason);
    }
}

#[cfg(feature = "shipped")]
#[test]
fn a_pack_scores_as_its_saved_outputs_do_and_on_mixed_inputs() {
    let scratch = corpus();
    fs::copy(
        in_repository("static/sentiment.restyle"),
        scratch.path("own.restyle"),
    )
    .unwrap();
    let by_pack = eval(&scratch, "--pack own.restyle --metrics bleu --save saved");
    assert!(number(&by_pack["own.restyle"]["self_bleu"]) < 100.0);
    assert_eq!(
        by_pack["own.restyle"],
        eval(&scratch, "--outputs saved --metrics bleu")["saved"]
    );
    let mixed = eval(&scratch, "--pack own.restyle --metrics bleu --mixed");
    assert_eq!(mixed.as_object().unwrap().len(), 14);
    assert_eq!(mixed["own.restyle 100-0"], by_pack["own.restyle"]);
    let copies = ["0-100", "25-75", "50-50", "75-25", "100-0"]
        .map(|ratio| number(&mixed[format!("(copy) {ratio}")]["ref_bleu"]));
    assert!(
        copies[0] == 100.0 && copies.is_sorted_by(|a, b| a > b),
        "{copies:?}"
    );
}
