//! `restyle phrases`, on a small stored pack that knows none of these words.

use std::fs;

use restyle_core::Pack;
use restyle_core::pack::Reader;

use crate::support::{Finish, Scratch, in_repository};
use crate::train::toy;

const TERMS: &str = "phrase,replacement\nreach out to,contact\nthe firm,Acme\ntasted bland,tasted bland\n\
    ^ cheers $,thank you\nbasically,\nissue,problem\n";

/// A folder with `old.restyle`, and `new.restyle`, which has `TERMS` toward positive.
fn folder() -> Scratch {
    let scratch = Scratch::default();
    let stored = fs::read(in_repository("tests/fixtures/version-1/pack.restyle")).unwrap();
    scratch.write("old.restyle", stored);
    scratch.write("terms.csv", TERMS);
    let command = "phrases Positive=terms.csv --pack old.restyle --out new.restyle";
    scratch.restyle(command).finish().success();
    scratch
}

fn open(scratch: &Scratch, name: &str) -> Pack {
    Pack::from_bytes(&toy::read(scratch, name)).unwrap()
}

/// `new.restyle` with the rows of a CSV file added toward positive.
fn with_rows(rows: &str) -> Pack {
    let scratch = folder();
    scratch.write("more.csv", format!("phrase,replacement\n{rows}"));
    let command = "phrases positive=more.csv --pack new.restyle --out more.restyle";
    scratch.restyle(command).finish().success();
    open(&scratch, "more.restyle")
}

#[test]
fn phrases_are_replaced_in_the_writers_manner_and_only_toward_their_style() {
    let pack = open(&folder(), "new.restyle");
    for (text, expected) in [
        ("Reach out to the firm.", "Contact Acme."),
        ("We found an **issue**.", "We found a **problem**."),
        ("THE ISSUE TODAY", "THE PROBLEM TODAY"),
        ("Basically it is late. Cheers.", "It is late. Thank you."),
        (
            "Run `issue` when the cheers end.",
            "Run `issue` when the cheers end.",
        ),
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", text), expected);
        assert_eq!(toy::rewritten(&pack, "negative", text), text);
    }
}

#[test]
fn initials_are_written_out_only_by_a_row_that_has_them_in_capitals() {
    let pack = with_rows("SLA,service agreement\nby EOD,by tonight\nrn,right now\nISSUE,fault\n");
    for (text, expected) in [
        (
            "We need an SLA by EOD.",
            "We need a service agreement by tonight.",
        ),
        (
            "SLA terms and sla terms.",
            "Service agreement terms and service agreement terms.",
        ),
        ("We see one issue.", "We see one fault."),
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", text), expected);
    }
    let kept = "She is an RN on the EOD team at SLA Holdings, with `SLA` set.";
    assert_eq!(toy::rewritten(&pack, "positive", kept), kept);
}

#[test]
fn a_number_in_letters_or_a_unit_gives_way_only_to_a_row_that_has_it_as_such() {
    let pack = with_rows(
        "my two cents,my view\ncloud nine,air\n\
        {number} bucks,{number} dollars\nPM,planner\nSAT,exam\n",
    );
    for (text, expected) in [
        (
            "Here is my two cents on two plans.",
            "Here is my view on two plans.",
        ),
        ("We met the PM.", "We met the planner."),
        (
            "Pay 20 bucks or twenty five bucks.",
            "Pay 20 dollars or twenty five dollars.",
        ),
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", text), expected);
        assert_eq!(toy::rewritten(&pack, "negative", text), text);
    }
    for kept in [
        "It costs two cents.",
        "We cloud nine hundred windows.",
        "The bucks ran at 5 PM on sat.",
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", kept), kept);
    }
}

#[test]
fn a_sentence_of_deleted_phrases_goes_unless_that_leaves_something_empty() {
    let pack = open(&folder(), "new.restyle");
    for (text, expected) in [
        ("It is late. Basically.", "It is late."),
        ("Basically. Basically. It is late.", "It is late."),
        (
            "It is late. Basically. Basically.\n\nWe go.",
            "It is late.\n\nWe go.",
        ),
        ("It is late. Basically. We go.", "It is late. We go."),
        ("**Basically. It is late.**", "**It is late.**"),
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", text), expected);
    }
    let rewrite = pack
        .rewriter("positive")
        .unwrap()
        .rewrite("We go. Basically.");
    assert_eq!(rewrite.sentences[1].after, [0.0, 1.0]);
    for text in [
        "Basically. Basically.",
        "It is late.\nBasically.",
        "It is late. **Basically.** We go.",
        "It is late. *Basically*.",
        "[Basically.](https://example.com) It is late.",
        "It is late. \"Basically.\"",
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", text), text);
    }
}

#[test]
fn a_row_of_anchors_alone_is_said_for_a_sentence_that_would_be_empty_and_cannot_go() {
    let pack = with_rows("^ $,quite so\n");
    for (text, expected) in [
        ("Basically.", "Quite so."),
        ("basically", "quite so"),
        ("It is late. **Basically.**", "It is late. **Quite so.**"),
        ("It is late. Basically.", "It is late."),
        ("It is late (basically).", "It is late (basically)."),
        ("...", "..."),
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", text), expected);
    }
}

#[test]
fn however_fillers_are_set_their_deletions_never_overlap_or_take_anything_else() {
    let rewriter = open(&folder(), "new.restyle").rewriter("positive").unwrap();
    let pieces = ["Basically.", "We go."]
        .map(|sentence| [" ", "  ", "\n", " **", " \u{301}"].map(|gap| format!("{sentence}{gap}")));
    let pieces = pieces.as_flattened();
    let rest = |text: &str| text.replace("Basically.", "").replace(' ', "");
    for choice in 0..pieces.len().pow(4) {
        let piece = |place| pieces[choice / pieces.len().pow(place) % pieces.len()].as_str();
        let text: String = (0..4).map(piece).collect();
        let rewrite = rewriter.rewrite(&text);
        let bounds = rewrite.sentences.iter().flat_map(|s| [s.start, s.end]);
        assert!(bounds.is_sorted(), "{text:?}");
        let rewritten = rewrite.apply(&text);
        assert_eq!(rest(&rewritten), rest(&text), "{text:?}");
        let is_bare = |line: &str| line.trim_matches([' ', '*']).is_empty();
        let bare = |text: &str| text.split('\n').filter(|line| is_bare(line)).count();
        assert_eq!(bare(&rewritten), bare(&text), "{text:?}");
    }
}

#[test]
fn a_row_that_only_adds_capitals_gives_them_to_the_whole_term() {
    let pack = with_rows("new york,New York\ngithub,GitHub\nfresh,new\n");
    for (text, expected) in [
        ("We use github in new York.", "We use GitHub in New York."),
        ("A fresh day in new york.", "A new day in New York."),
        ("See github.com or `github`.", "See github.com or `github`."),
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", text), expected);
        assert_eq!(toy::rewritten(&pack, "negative", text), text);
    }
}

#[test]
fn the_generator_rewrites_the_rest_of_a_sentence_but_not_a_phrase_that_stays() {
    let scratch = folder();
    let [old, new] = ["old.restyle", "new.restyle"].map(|name| open(&scratch, name));
    let positive = |pack, text| toy::rewritten(pack, "positive", text);
    assert_eq!(
        positive(&new, "the firm said the waiter seemed rude today."),
        "Acme said the waiter seemed kind today."
    );
    assert_eq!(
        positive(
            &new,
            "**basically** Anna said the waiter seemed rude today."
        ),
        "**basically** Anna said the waiter seemed kind today."
    );
    let kept = "we said the soup tasted bland today.";
    assert_ne!(positive(&old, kept), kept);
    assert_eq!(positive(&new, kept), kept);
}

#[test]
fn a_copy_has_the_same_weights_and_adds_to_or_replaces_the_old_phrases() {
    let scratch = folder();
    scratch.write(
        "more.tsv",
        "phrase\treplacement\nissue\tfault\nhiya\thello\n",
    );
    for (flag, count, expected) in [
        ("", 7, "Hello, contact us about the fault."),
        ("--replace", 2, "Hello, reach out to us about the fault."),
    ] {
        let command = format!("phrases positive=more.tsv --pack new.restyle --out {count} {flag}");
        scratch.restyle(&command).finish().success();
        let pack = open(&scratch, &count.to_string());
        let text = "Hiya, reach out to us about the issue.";
        assert_eq!(toy::rewritten(&pack, "positive", text), expected);
        let info = scratch.restyle(&format!("info {count}")).finish().success();
        assert!(info.contains(&format!("Phrases     {count} positive\n")));
    }
    let [old, new] = ["old.restyle", "7"].map(|name| {
        let bytes = toy::read(&scratch, name);
        Reader::open(&bytes)
            .unwrap()
            .generator_weights(0)
            .unwrap()
            .1
    });
    assert!(old == new);
}

#[test]
fn a_sentence_may_grow_far_past_the_window() {
    let pack = with_rows(&format!("so,{}\n", ["unquestionably"; 10].join(" ")));
    let text = format!("the waiter seemed {}rude.", "so ".repeat(27));
    let rewritten = toy::rewritten(&pack, "positive", &text);
    assert_eq!(rewritten.matches("unquestionably").count(), 270);
}

#[test]
fn a_pack_that_gains_styles_keeps_its_phrases() {
    let scratch = toy::trained();
    scratch.write("terms.csv", TERMS);
    let now = toy::pile(&scratch, "negative");
    scratch.write("then.txt", now.replace("said", "spake"));
    scratch.write("now.txt", now);
    for command in [
        "phrases positive=terms.csv --pack run/model.restyle --out old.restyle",
        "train --config short.toml --base old.restyle --device cpu --style now=now.txt --style then=then.txt --out more",
    ] {
        scratch.restyle(command).finish().success();
    }
    let pack = toy::pack(&scratch, "more");
    assert_eq!(pack.card().phrases["positive"], 6);
    assert_eq!(toy::rewritten(&pack, "positive", "Cheers."), "Thank you.");
}

#[test]
fn failures_name_their_cause_and_leave_nothing_behind() {
    let scratch = folder();
    scratch.write("twice.csv", "phrase,replacement\nhi,hello\nHi,good day\n");
    for (line, code, parts) in [
        (
            "neat=terms.csv --pack old.restyle",
            1,
            &["\"neat\"", "negative, positive"][..],
        ),
        (
            "positive=twice.csv --pack old.restyle",
            1,
            &["twice.csv", "line 3"],
        ),
        ("positive=absent.csv --pack old.restyle", 1, &["absent.csv"]),
        (
            "positive=terms.csv --pack terms.csv",
            1,
            &["terms.csv", "damaged"],
        ),
        ("terms.csv --pack old.restyle", 2, &["a name and a path"]),
    ] {
        let command = format!("phrases {line} --out out");
        scratch.restyle(&command).finish().fails_with(code, parts);
        assert!(!scratch.path("out").exists());
    }
}

#[cfg(feature = "shipped")]
#[test]
fn without_a_pack_the_shipped_one_is_copied_with_its_own_phrases() {
    let scratch = Scratch::default();
    scratch.write("ours.csv", "phrase,replacement\nstandup,daily meeting\n");
    let command = "phrases formal=ours.csv --out ours.restyle";
    scratch.restyle(command).finish().success();
    let pack = open(&scratch, "ours.restyle");
    assert_eq!(
        toy::rewritten(&pack, "formal", "count me in for the standup"),
        "Include me for the daily meeting."
    );
}

#[test]
fn a_phrase_between_dots_keeps_its_whole_sentence_and_no_other() {
    let pack = with_rows(
        "... without prejudice ...,... without prejudice ...\n…Annex…,…Annex…\n... so ...,... well ...\n",
    );
    let long = format!(
        "The issue {}is sent without prejudice.",
        "that we saw, ".repeat(12)
    );
    for text in [
        "Without prejudice, we see one issue.",
        "WE SEE ONE ISSUE, WITHOUT PREJUDICE",
        "See the issue in the Legal Annex.",
        &long,
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", text), text);
    }
    for (text, expected) in [
        (
            "It is an issue. See the annex.",
            "It is a problem. See the annex.",
        ),
        (
            "We see prejudice in one issue.",
            "We see prejudice in one problem.",
        ),
        (
            "It is an issue, so we wrote.",
            "It is a problem, so we wrote.",
        ),
    ] {
        assert_eq!(toy::rewritten(&pack, "positive", text), expected);
    }
}
