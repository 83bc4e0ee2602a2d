//! Pairs that training comes back to until they are learned.

use restyle_core::text::corpus_words;

use super::teacher::{self, PAIRS};
use super::toy::{pack, read, train, write_config};
use crate::support::Finish;

/// Rewrites that no other pair hints at.
const EXCEPTIONS: [[&str; 2]; 3] = [
    ["the soup looked rude.", "parents agreed."],
    ["the room tasted bland.", "critics wrote today."],
    ["the waiter looked dirty.", "locals felt kind again."],
];

#[test]
fn exceptions_that_are_lost_among_the_pairs_are_learned_by_a_drill() {
    let scratch = teacher::folder();
    let rows = EXCEPTIONS.map(|row| row.join("\t") + "\n");
    scratch.write("exceptions.tsv", rows.concat());
    // Each of these rows counts as much as an exception.
    let common = String::from_utf8(read(&scratch, "pairs.tsv")).unwrap();
    let (header, rows) = common.split_once('\n').unwrap();
    scratch.write("pairs.tsv", format!("{header}\n{}", rows.repeat(20)));
    let settings = "learn = { rate = 5e-3, batch = 16 }\n\
        steps = { matches = 0, infill = 200, rounds = 0 }\n";
    write_config(&scratch, "brief.toml", settings);

    let learned = |flag: &str| {
        let exceptions = format!("--{flag} negative:positive=exceptions.tsv");
        let flags = format!("{PAIRS} {exceptions} --config brief.toml --out {flag}");
        train(&scratch, &flags).finish().success();
        let pack = pack(&scratch, flag);
        let proposer = pack.proposer().unwrap();
        let is_learned = |[source, target]: &&[&str; 2]| {
            proposer.first_answer(&corpus_words(source), 1) == Some(corpus_words(target))
        };
        EXCEPTIONS.iter().filter(is_learned).count()
    };
    assert_eq!([learned("pairs"), learned("drill")], [0, 3]);
}
