//! A pack and a stopped run that were written in version 1 of their formats. Never write them again.

use std::fs;

use restyle_core::text::corpus_words;

use crate::support::{Finish, Scratch, in_repository};

/// In neither pile.
const NEGATIVE: &str = "Guests felt the waiter seemed rude today.";
const POSITIVE: &str = "Guests felt the waiter seemed kind today.";

fn copy() -> Scratch {
    let scratch = Scratch::default();
    for name in [
        "negative.txt",
        "positive.txt",
        "pack.restyle",
        "run/.restyle-run",
        "run/config.toml",
        "run/checkpoint.safetensors",
    ] {
        let stored = in_repository("tests/fixtures/version-1").join(name);
        scratch.write(name, fs::read(stored).unwrap());
    }
    scratch
}

#[track_caller]
fn assert_whole(scratch: &Scratch, name: &str) {
    let pack = restyle::packs::open(&scratch.path(name)).unwrap();
    assert!(pack.card().targets().eq(["negative", "positive"]));
    let rewrite = pack.rewriter("negative").unwrap().rewrite(POSITIVE);
    assert_eq!(rewrite.apply(POSITIVE), NEGATIVE);
    let answer = pack
        .proposer()
        .unwrap()
        .first_answer(&corpus_words(NEGATIVE), 1);
    assert_eq!(answer, Some(corpus_words(POSITIVE)));
}

#[test]
fn the_pack_opens_and_rewrites() {
    assert_whole(&copy(), "pack.restyle");
}

#[test]
fn the_run_goes_on_to_its_end() {
    let scratch = copy();
    let log = scratch
        .restyle("train --style negative=negative.txt --style positive=positive.txt --device cpu --out run --resume")
        .finish();
    assert!(log.stderr.contains("resuming"), "{}", log.stderr);
    log.success();
    assert_whole(&scratch, "run/model.restyle");
}
