//! The survey of the piles: its figures, and each warning with a case that must not raise it.

use std::fs;

use restyle::corpus::{Pile, survey};
use serde_json::{Value, json};

use crate::support::in_repository;

fn piles(first: Vec<String>, second: Vec<String>) -> [Pile; 2] {
    [("a", first), ("b", second)].map(|(style, examples)| Pile {
        style: style.into(),
        examples,
    })
}

fn example(name: &str) -> Vec<String> {
    let text = fs::read_to_string(in_repository(&format!("examples/{name}.txt"))).unwrap();
    text.lines().map(String::from).collect()
}

fn changed(name: &str, change: impl Fn(&str) -> String) -> Vec<String> {
    example(name).iter().map(|line| change(line)).collect()
}

fn report(piles: &[Pile]) -> Value {
    serde_json::to_value(survey(piles)).unwrap()
}

#[track_caller]
fn assert_warns(first: Vec<String>, second: Vec<String>, parts: &[&str]) {
    let warnings = survey(&piles(first, second)).warnings();
    assert_eq!(warnings.len(), parts.len(), "{warnings:#?}");
    for (warning, part) in warnings.iter().zip(parts) {
        assert!(warning.contains(part), "no {part:?} in: {warning}");
    }
}

#[test]
fn the_figures_are_those_of_the_examples() {
    let long = format!("{}end.", "word ".repeat(40));
    let first = [
        "It was cold. We left.",
        "it is n't warm .",
        "It isn’t warm.",
        &long,
    ];
    let report = report(&piles(first.map(String::from).into(), vec!["Fine.".into()]));
    let expected = json!({
        "name": "a", "examples": 4, "duplicates": 1, "sentences": 5, "words": 4 + 3 + 4 + 4 + 42,
        "median_words": 4, "longest_words": 42, "too_long": 1,
        "lower_case_percent": 50.0, "tokenized_percent": 25.0, "markers": report["styles"][0]["markers"],
    });
    assert_eq!(report["styles"][0], expected);
    assert_eq!(
        report["pairs"][0],
        json!({ "styles": ["a", "b"], "accuracy_percent": null })
    );
}

#[test]
fn a_house_style_shows_its_terms_and_raises_no_warning() {
    let mut piles = piles(example("plain"), example("house"));
    assert_eq!(survey(&piles).warnings(), [""; 0]);
    let found = report(&piles);
    for (style, marker) in [(0, "click"), (0, "e-mail"), (1, "select"), (1, "email")] {
        let markers = found["styles"][style]["markers"].as_array().unwrap();
        assert!(markers.contains(&json!(marker)), "{markers:?}");
    }
    assert!(found["pairs"][0]["accuracy_percent"].as_f64().unwrap() > 80.0);
    piles[0].examples.reverse();
    assert_eq!(report(&piles), found);
}

#[test]
fn small_and_alike_piles_raise_warnings() {
    let repeated = [&example("house")[..150]; 3].concat();
    assert_warns(example("plain"), repeated, &["\"b\" is too small"]);
    assert_warns(example("plain"), example("plain"), &["alike"]);
    // One term is a style, though most sentences lack it.
    assert_warns(
        example("plain"),
        changed("plain", |line| line.replace("web site", "website")),
        &[],
    );
}

#[test]
fn differences_of_form_raise_warnings() {
    assert_warns(
        example("plain"),
        changed("house", str::to_lowercase),
        &["letter case"],
    );
    assert_warns(
        example("plain"),
        changed("house", |line| line.replace('.', " .")),
        &["tokenization"],
    );
    let doubled = |line: &str| {
        format!(
            "{}, and {}",
            line.trim_end_matches(['.', '?']),
            line.to_lowercase()
        )
    };
    assert_warns(example("plain"), changed("house", doubled), &["length"]);
}

#[test]
fn piles_about_different_things_raise_a_warning() {
    let about = |things: &str| {
        let things: Vec<&str> = things.split(' ').collect();
        let mut lines = Vec::new();
        for verb in ["left", "found", "saw", "put"] {
            for first in &things {
                lines.extend(
                    things
                        .iter()
                        .map(|second| format!("We {verb} the {first} with the {second}.")),
                );
            }
        }
        lines
    };
    let kitchen = about("pan pot oven knife spoon bowl kettle plate whisk sieve");
    let garden = about("spade rake hose hedge lawn shed seed fence pond weed");
    assert_warns(kitchen, garden, &["topic"]);
}

#[test]
fn piles_without_words_are_only_too_small() {
    assert_warns(
        vec!["🙂".into()],
        vec!["***".into()],
        &["too small", "too small"],
    );
    let warnings = survey(&piles(vec!["🙂".into()], example("house"))).warnings();
    assert!(warnings[0].contains("too small"));
}
