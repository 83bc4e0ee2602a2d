//! Pairs, chosen directions, and styles added to a pack.

use std::collections::BTreeSet;

use restyle_core::Pack;
use restyle_core::pack::Reader;
use restyle_core::rewrite::{Family, Guide, Parts};
use restyle_core::text::corpus_words;

use super::teacher;
use super::toy::{self, LEARNING, pack, pile, read, rewritten, train, write_config};
use crate::support::Finish;

fn directions(pack: &Pack) -> Vec<String> {
    let ways = pack.card().directions.iter();
    ways.map(|way| format!("{}:{}:{}", way.from, way.to, way.pairs > 0))
        .collect()
}

fn first_family(pack: &[u8]) -> Family {
    let Guide::Ranked(mut families) = Parts::read(&Reader::open(pack).unwrap()).unwrap().guide
    else {
        panic!("refine ranks");
    };
    families.remove(0)
}

/// A sentence of the toy task, said with care: with a capital, and without its time.
fn curt(sentence: &str) -> String {
    let (start, _) = sentence.rsplit_once(' ').unwrap();
    format!("{}{}.", start[..1].to_uppercase(), &start[1..])
}

#[test]
fn pairs_teach_a_deletion_and_capitals_in_the_one_direction_offered() {
    let scratch = toy::folder();
    let sentences = pile(&scratch, "negative") + &pile(&scratch, "positive");
    let rows = sentences
        .lines()
        .map(|line| format!("{};{line}\n", curt(line)));
    scratch.write(
        "pairs.csv",
        format!("Curt;Chatty\n{}", rows.collect::<String>()),
    );
    write_config(&scratch, "long.toml", LEARNING);
    scratch
        .restyle("train --pairs chatty:curt=pairs.csv --directions chatty:curt --config long.toml --out run --device cpu")
        .finish()
        .success();

    let pack = pack(&scratch, "run");
    assert_eq!(directions(&pack), ["chatty:curt:true"]);
    assert!(pack.card().targets().eq(["curt"]));
    let unseen = toy::unseen().concat();
    let right = unseen
        .iter()
        .filter(|line| rewritten(&pack, "curt", line) == curt(line));
    assert!(right.count() * 10 >= unseen.len() * 9);
    assert_eq!(
        rewritten(&pack, "curt", &curt(&unseen[0])),
        curt(&unseen[0])
    );
    scratch
        .restyle("transfer --pack run/model.restyle --to chatty")
        .finish()
        .fails_with(1, &["\"chatty\"", "choose one of: curt"]);
}

#[test]
fn a_pack_keeps_its_weights_for_clauses_and_length_where_earlier_releases_pass_over_them() {
    let scratch = teacher::folder();
    write_config(
        &scratch,
        "clauses.toml",
        &format!(
            "{}[paired]\nclauses = 1.5\nlength = 0.25\n",
            toy::SHORT_STEPS
        ),
    );
    train(
        &scratch,
        &format!("{} --config clauses.toml --out run", teacher::PAIRS),
    )
    .finish()
    .success();
    let bytes = read(&scratch, "run/model.restyle");
    let reader = Reader::open(&bytes).unwrap();
    let stored: serde_json::Value = reader.json("families", "routes").unwrap();
    let names = stored[0]["weights"].as_object().unwrap().keys();
    assert!(
        names.map(String::as_str).collect::<BTreeSet<_>>()
            == ["accept", "costs", "gains", "gate", "restraint"].into()
    );
    let weights = first_family(&bytes).weights;
    assert_eq!(weights.clauses, 1.5);
    assert_eq!(weights.length, 0.25);
}

#[test]
fn a_pack_holds_precedents_only_where_rewording_costs() {
    let scratch = teacher::folder();
    for (rewording, has_precedents) in [(0.0, false), (1.0, true)] {
        let settings = format!("{}[paired]\nrewording = {rewording:?}\n", toy::SHORT_STEPS);
        write_config(&scratch, "own.toml", &settings);
        let flags = format!("{} --config own.toml --out run{rewording}", teacher::PAIRS);
        train(&scratch, &flags).finish().success();
        let bytes = read(&scratch, &format!("run{rewording}/model.restyle"));
        assert_eq!(first_family(&bytes).precedents.is_some(), has_precedents);
    }
}

#[test]
fn a_run_from_the_model_of_another_names_the_first_base() {
    let scratch = toy::trained();
    train(&scratch, "--config short.toml --base run/model --out more")
        .finish()
        .success();
    assert_eq!(pack(&scratch, "more").card().base_model, "base");
}

#[test]
fn styles_added_to_a_pack_leave_it_its_old_ones_and_their_credit() {
    let scratch = toy::folder();
    write_config(
        &scratch,
        "long.toml",
        &format!("card = {{ data = 'Old diaries' }}\n{LEARNING}"),
    );
    train(&scratch, "--config long.toml --out old")
        .finish()
        .success();
    scratch.write(
        "now.txt",
        pile(&scratch, "negative").replace("lately", "today"),
    );
    scratch.write(
        "then.txt",
        pile(&scratch, "negative")
            .replace("lately", "today")
            .replace("said", "spake"),
    );
    write_config(
        &scratch,
        "more.toml",
        &format!(
            "card = {{ data = 'New letters' }}\n{}",
            LEARNING.replace("350", "100")
        ),
    );
    let add =
        "train --config more.toml --base old/model.restyle --device cpu --style then=then.txt";
    scratch
        .restyle(&format!("{add} --style now=now.txt --out two"))
        .finish()
        .success();
    scratch
        .restyle(&format!("{add} --out one"))
        .finish()
        .success();

    let [two, one] = ["two", "one"].map(|run| pack(&scratch, run));
    assert_eq!(two.card().styles, ["negative", "positive", "now", "then"]);
    assert_eq!(two.card().data, "Old diaries; New letters");
    assert_eq!(
        two.card().base_model,
        pack(&scratch, "old").card().base_model
    );
    assert_eq!(
        directions(&two),
        [
            "negative:positive:false",
            "positive:negative:false",
            "now:then:false",
            "then:now:false"
        ]
    );
    assert_eq!(one.card().directions.len(), 6);
    for pack in [two, one] {
        let sentence = "we said the waiter seemed rude today.";
        assert_eq!(
            rewritten(&pack, "then", sentence),
            sentence.replace("said", "spake")
        );
        let unseen = toy::unseen();
        assert!(
            unseen
                .iter()
                .all(|[old, new]| rewritten(&pack, "positive", old) == *new)
        );
        // The swaps alone could have done that.
        let answer = |text: &str| {
            pack.proposer()
                .unwrap()
                .first_answer(&corpus_words(text), 1)
        };
        let right = unseen
            .iter()
            .filter(|[old, new]| answer(old) == Some(corpus_words(new)));
        assert!(right.count() * 10 >= unseen.len() * 8);
    }
}

#[test]
fn pairs_and_directions_that_cannot_be_used_are_refused_before_anything_is_written() {
    let scratch = toy::folder();
    scratch.write("pairs.tsv", "the soup tasted bland\tthe soup tasted rich\n");
    scratch.write("numbers.tsv", "we waited 5 hours\twe never waited\n");
    for (flags, code, cause) in [
        ("--pairs pairs.tsv", 2, "informal:formal=pairs.tsv"),
        ("--pairs a:A=pairs.tsv", 1, "twice"),
        ("--drill a:A=pairs.tsv", 1, "--drill names the style"),
        ("--pairs negative:positive=absent.tsv", 1, "absent.tsv"),
        ("--pairs negative:positive=numbers.tsv", 1, "same numbers"),
        (
            "--pairs negative:positive=pairs.tsv --recipe dmg",
            1,
            "only the refine recipe",
        ),
        ("--directions negative:neutral", 1, "\"neutral\""),
    ] {
        train(&scratch, &format!("--config short.toml --out run {flags}"))
            .finish()
            .fails_with(code, &[cause]);
        assert!(!scratch.path("run").exists());
    }
}
