//! A teacher that learns from a few pairs, and rewrites the piles for the generator.

use restyle_core::Pack;
use serde_json::{Value, json};

use super::toy::{self, read, train, write_config};
use crate::support::{Finish, Scratch};

pub const PAIRS: &str = "--pairs negative:positive=pairs.tsv --directions negative:positive";
const STEPS: &str = "[learn]\nrate = 5e-3\nbatch = 16\npaired_share = 1.0\n\
    [steps]\nmatches = 0\ninfill = 450\nrounds = 0\n";
/// An answer between styles that no run has.
const FOREIGN: &str =
    r#"{"from":"a","to":"b","is_extra":false,"source":"we","rewrites":[["they",-1]]}"#;

/// The generator learns from the teacher alone.
fn teacher(steps: usize) -> String {
    format!(
        "[teacher]\nbase = \"teacher\"\nrate = 5e-3\nbatch = 16\nsteps = {steps}\nshare = 1.0\n"
    )
}

fn turned(line: &str) -> String {
    let swaps = [("bland", "rich"), ("rude", "kind"), ("dirty", "clean")];
    swaps
        .iter()
        .fold(line.to_owned(), |line, (old, new)| line.replace(old, new))
}

/// The toy folder with a teacher's base, and a pair for every other negative sentence.
pub fn folder() -> Scratch {
    let scratch = toy::folder();
    toy::base().save(&scratch.path("teacher")).unwrap();
    let pile = String::from_utf8(read(&scratch, "negative.txt")).unwrap();
    let rows = pile
        .lines()
        .step_by(2)
        .map(|line| format!("{line}\t{}\n", turned(line)));
    scratch.write(
        "pairs.tsv",
        format!("negative\tpositive\n{}", rows.collect::<String>()),
    );
    write_config(&scratch, "taught.toml", &format!("{STEPS}{}", teacher(450)));
    scratch
}

#[test]
fn the_generator_learns_from_a_teachers_answers_and_the_same_from_their_file() {
    let scratch = folder();
    scratch.write("extra.txt", "We said the soup tasted bland.\n");
    let flags = format!("{PAIRS} --config taught.toml");
    train(
        &scratch,
        &format!("{flags} --extra Negative=extra.txt --out run"),
    )
    .finish()
    .success();

    let answers = String::from_utf8(read(&scratch, "run/answers.jsonl")).unwrap();
    let answers: Vec<Value> = answers
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let (extra, own): (Vec<_>, Vec<_>) = answers
        .iter()
        .partition(|answer| answer["is_extra"] == true);
    assert_eq!(extra.len(), 1);
    assert_eq!(extra[0]["source"], "we said the soup tasted bland .");
    let is_right =
        |answer: &&&Value| answer["rewrites"][0][0] == turned(answer["source"].as_str().unwrap());
    assert!(own.len() > 100 && own.iter().filter(is_right).count() * 10 >= own.len() * 9);

    let pack = Pack::from_bytes(&read(&scratch, "run/model.restyle")).unwrap();
    let (rewriter, unseen) = (pack.rewriter("positive").unwrap(), toy::unseen());
    let right = unseen
        .iter()
        .filter(|[before, after]| rewriter.rewrite(before).apply(before) == *after);
    assert!(right.count() * 10 >= unseen.len() * 9);

    std::fs::remove_dir_all(scratch.path("teacher")).unwrap();
    train(
        &scratch,
        &format!("{flags} --answers run/answers.jsonl --out again"),
    )
    .finish()
    .success();
    assert!(read(&scratch, "again/model.restyle") == read(&scratch, "run/model.restyle"));
}

#[test]
fn with_advice_a_likelier_rewrite_that_is_half_done_is_not_learned() {
    let scratch = folder();
    let pile = String::from_utf8(read(&scratch, "negative.txt")).unwrap();
    let answer = |line: &str| {
        let source = line.replace('.', " .");
        let rewrites = [
            (source.replace(" the ", " a "), -0.5),
            (turned(&source), -1.5),
        ];
        let answer = json!({"from": "negative", "to": "positive", "is_extra": false, "source": source, "rewrites": rewrites});
        format!("{answer}\n")
    };
    scratch.write("given.jsonl", pile.lines().map(answer).collect::<String>());
    let accuracy = |advice: u8| {
        write_config(
            &scratch,
            "advised.toml",
            &format!("{STEPS}{}advice = {advice}\n", teacher(1)),
        );
        let flags =
            format!("{PAIRS} --config advised.toml --answers given.jsonl --out run{advice}");
        train(&scratch, &flags).finish().success();
        let pack = Pack::from_bytes(&read(&scratch, &format!("run{advice}/model.restyle")));
        pack.unwrap().card().dev_scores["generator_accuracy"]
    };
    assert!(accuracy(0) < 10.0);
    assert!(accuracy(1) > 90.0);
}

#[test]
fn what_a_teacher_cannot_use_is_refused_by_name() {
    let scratch = folder();
    scratch.write("foreign.jsonl", FOREIGN);
    let taught = format!("{PAIRS} --config taught.toml");
    let cases = [
        (
            "--config taught.toml".to_owned(),
            "a teacher learns from pairs",
        ),
        (
            format!("{PAIRS} --config short.toml --extra negative=negative.txt"),
            "[teacher]",
        ),
        (
            format!("{taught} --extra positive=positive.txt"),
            "no pairs start from it",
        ),
        (
            format!("{taught} --answers pairs.tsv"),
            "pairs.tsv is not one",
        ),
        (
            format!("{taught} --answers foreign.jsonl"),
            "none of the teacher's answers",
        ),
    ];
    for (index, (flags, cause)) in cases.iter().enumerate() {
        train(&scratch, &format!("{flags} --out run{index}"))
            .finish()
            .fails_with(1, &[cause]);
    }
}

#[test]
fn a_run_in_which_the_generator_takes_no_step_needs_no_useful_answer() {
    let scratch = folder();
    scratch.write("foreign.jsonl", FOREIGN);
    let steps = STEPS.replace("450", "0");
    write_config(&scratch, "idle.toml", &format!("{steps}{}", teacher(1)));
    let flags = format!("{PAIRS} --config idle.toml --answers foreign.jsonl --out run");
    train(&scratch, &flags).finish().success();
    assert!(Pack::from_bytes(&read(&scratch, "run/model.restyle")).is_ok());
}

#[test]
fn answers_in_ordinary_text_teach_what_their_normal_form_does() {
    let scratch = folder();
    let pile = String::from_utf8(read(&scratch, "negative.txt")).unwrap();
    let steps = STEPS.replace("450", "10");
    write_config(&scratch, "brief.toml", &format!("{steps}{}", teacher(1)));
    let pack = |is_typed: bool| {
        let answer = |line: &str| {
            let source = match is_typed {
                true => line[..1].to_uppercase() + &line[1..],
                false => line.to_lowercase().replace('.', " ."),
            };
            let answer = json!({"from": "negative", "to": "positive", "is_extra": false, "is_typed": is_typed, "source": source, "rewrites": [(turned(&source), -1)]});
            format!("{answer}\n")
        };
        scratch.write("given.jsonl", pile.lines().map(answer).collect::<String>());
        let flags = format!("{PAIRS} --config brief.toml --answers given.jsonl --out {is_typed}");
        train(&scratch, &flags).finish().success();
        read(&scratch, &format!("{is_typed}/model.restyle"))
    };
    assert!(pack(true) == pack(false));
}
