//! `restyle export` and `restyle pack`, on the shipped pack's parts around a tiny generator.

use std::fs;

use restyle::model::Base;
use restyle_core::generator::T5Config;
use restyle_core::pack::{Bits, Reader, Writer};
use restyle_core::vocabulary::Pieces;

use crate::support::{Finish, Scratch, in_repository};

/// Leaves a finished run in `run`, with an 8-bit pack that has a part of a kind unknown today.
fn tiny_run(scratch: &Scratch) -> Base {
    let shipped = fs::read(in_repository("static/sentiment.restyle")).unwrap();
    let shipped = Reader::open(&shipped).unwrap();
    let Pieces { pieces } = shipped.json("vocabulary", "unigram").unwrap();
    let config = T5Config {
        vocab_size: pieces.len(),
        d_model: 8,
        d_kv: 4,
        d_ff: 16,
        num_heads: 2,
        num_layers: 1,
        num_decoder_layers: 1,
        ..T5Config::default()
    };
    let model = Base::random(config, pieces, 0);
    let mut pack = Writer::from_pack(&shipped);
    pack.remove_generators();
    pack.generator(&model.config, &model.weights, Bits::Eight)
        .unwrap();
    pack.bytes("extra", "not-yet-invented", vec![1, 2, 3]);
    scratch.write("run/model.restyle", pack.finish().unwrap());
    model.save(&scratch.path("run/model")).unwrap();
    model
}

fn load(scratch: &Scratch, name: &str) -> Base {
    Base::load(scratch.path(name).to_str().unwrap()).unwrap()
}

#[test]
fn a_run_exports_its_exact_weights_and_packs_back_to_the_same_bytes() {
    let scratch = Scratch::default();
    let model = tiny_run(&scratch);
    let run = |line: &str| scratch.restyle(line).finish().success();
    let read = |name: &str| fs::read(scratch.path(name)).unwrap();
    run("export --format safetensors run --out new/folder");
    let exported = load(&scratch, "new/folder");
    assert!(exported.weights == model.weights && exported.pieces == model.pieces);
    run("pack new/folder --out again.restyle");
    assert!(read("again.restyle") == read("run/model.restyle"));

    run("pack run --bits 4 --out small.restyle");
    let saved =
        Bits::Eight.generator_size(&model.weights) - Bits::Four.generator_size(&model.weights);
    let shrunk = read("again.restyle").len() - read("small.restyle").len();
    assert!(shrunk.abs_diff(saved) < 100, "{shrunk} bytes, not {saved}");
    run("export small.restyle --out small");
    let stored = Reader::open(&read("small.restyle"))
        .unwrap()
        .generator_weights(0)
        .unwrap();
    assert!(load(&scratch, "small").weights == stored.1);
}

#[test]
fn failures_name_their_cause_and_leave_nothing_behind() {
    let scratch = Scratch::default();
    let mut model = tiny_run(&scratch);
    let fails =
        |line: &str, code, parts: &[&str]| scratch.restyle(line).finish().fails_with(code, parts);
    let pack = fs::read(scratch.path("run/model.restyle")).unwrap();
    scratch.write("cut.restyle", &pack[..pack.len() - 1]);
    fails(
        "export cut.restyle --out out",
        1,
        &["cut.restyle", "damaged"],
    );
    fails("export missing --out out", 1, &["missing"]);
    fails("pack run/model --out out", 1, &["neither a finished run"]);
    fails("pack run --bits 7 --out out", 2, &["4, 5, 6 or 8"]);
    fails("pack run --out run/model.restyle", 1, &["already exists"]);
    fails("export run --out run/model", 1, &["already exists"]);
    model.keep_tokens(&[0, 1, 2]);
    model.save(&scratch.path("run/model")).unwrap();
    fails("pack run --out out", 1, &["vocabulary"]);
    assert!(fs::read(scratch.path("run/model.restyle")).unwrap() == pack);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}
