//! `restyle prefer`, on the shipped sentiment pack.

use std::fs;

use restyle_core::Pack;
use serde_json::json;

use crate::support::{Finish, Scratch, in_repository};
use crate::train::toy;

const PREFER: &str = "prefer scores.jsonl --pack old.restyle --out new.restyle";

/// A folder with `old.restyle`, and 60 answers toward `to` that each have these words of praise with their scores.
fn folder(to: &str, scores: &[(&str, f64)]) -> Scratch {
    let scratch = Scratch::default();
    let shipped = fs::read(in_repository("static/sentiment.restyle")).unwrap();
    scratch.write("old.restyle", shipped);
    let rewrite = |&(word, score): &(&str, f64)| (format!("The soup was {word}."), score);
    let answer = json!({
        "from": "Negative", "to": to, "is_typed": true, "is_extra": false,
        "source": "The soup was horrible.", "rewrites": Vec::from_iter(scores.iter().map(rewrite)),
    });
    scratch.write("scores.jsonl", format!("{answer}\n").repeat(60));
    scratch
}

#[test]
fn the_preferred_wording_wins_in_another_sentence_and_no_fact_is_touched() {
    for (better, worse) in [("wonderful", "great"), ("great", "wonderful")] {
        let scratch = folder("positive", &[(better, -1.0), (worse, -21.0)]);
        scratch.restyle(PREFER).finish().success();
        let pack = Pack::from_bytes(&toy::read(&scratch, "new.restyle")).unwrap();
        assert_eq!(
            toy::rewritten(&pack, "positive", "Horrible customer service."),
            format!(
                "{}{} customer service.",
                better[..1].to_uppercase(),
                &better[1..]
            )
        );
        let fact = "The soup was served at noon.";
        assert_eq!(toy::rewritten(&pack, "positive", fact), fact);
    }
}

#[test]
fn answers_that_teach_nothing_are_refused_and_leave_no_pack() {
    let two = [("good", -1.0), ("fine", -2.0)];
    for (to, scores, cause) in [
        ("formal", &two[..], "no answer has two rewrites"),
        ("positive", &two[..1], "no answer has two rewrites"),
        ("positive", &[], "it has no answers"),
        ("positive", &[("good", 1e99), ("fine", 0.0)], "too large"),
    ] {
        let scratch = folder(to, scores);
        scratch.restyle(PREFER).finish().fails_with(1, &[cause]);
        assert!(!scratch.path("new.restyle").exists());
    }
}
