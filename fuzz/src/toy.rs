//! A tiny pack with every part, written in the stored format.

use restyle_core::detect::{Key, Table};
use restyle_core::generator::{T5Config, Tensor32, Weights};
use restyle_core::pack::{Bits, Writer};
use restyle_core::rewrite::Phrasebook;
use safetensors::SafeTensors;
use serde_json::{Value, json};

/// Spaces after each JSON part, which a mutation can grow into.
const SLACK: usize = 200;

/// It swaps "bad" and "good", with an untrained generator.
pub fn toy_pack() -> Vec<u8> {
    let mut pack = Writer::new();
    for (name, kind, value) in json_parts() {
        pack.bytes(name, kind, format!("{value}{:SLACK$}", "").into_bytes());
    }
    let table = |bad: &[u8], good: &[u8]| {
        let row = |word, row: &[u8]| (Key::run(&[Key::word(word)]), row.to_vec());
        Table::new(bad.len(), [row("bad", bad), row("good", good)]).to_bytes()
    };
    pack.bytes("classifier", "ngram-logistic", table(&[100, 0], &[0, 100]));
    pack.bytes(
        "language",
        "trigram-backoff",
        table(&[20, 1, 90, 1], &[90, 1, 20, 1]),
    );
    pack.bytes("misfits", "marker-noun", table(&[9], &[9]));
    let phrases = [("^ uh $", ""), ("new york", "New York")].map(|(old, new)| ((1, old), new));
    Phrasebook::new(&phrases.into()).unwrap().write(&mut pack);
    let (config, weights) = generator();
    pack.generator(&config, &weights, Bits::Four).unwrap();
    pack.finish().unwrap()
}

fn json_parts() -> [(&'static str, &'static str, Value); 7] {
    let special =
        "<pad> </s> <unk> <mask> <num> <name> <style:negative> <style:positive> ▁ . , ! '";
    let pieces = special
        .split(' ')
        .map(String::from)
        .chain(('a'..='z').map(String::from));
    let pieces: Vec<(String, f64)> = pieces.map(|piece| (piece, -3.0)).collect();
    let marker = |word, from: usize, swap| {
        json!({
            "words": [word], "from": from, "to": 1 - from, "strength": 1.0, "salience": 5.0, "turns": 0.0,
            "swaps": [[[swap], 1.0], [["not", word], 0.5]],
        })
    };
    let conventions =
        json!({"lower_case": false, "contractions": "treebank", "spellings": {"good": "Good"}});
    [
        (
            "card",
            "card",
            json!({"name": "toy", "styles": ["negative", "positive"]}),
        ),
        ("vocabulary", "unigram", json!({ "pieces": pieces })),
        ("conventions", "by-style", json!([conventions, conventions])),
        (
            "lexicon",
            "word-counts",
            json!([
                ["a", [9, 9], false],
                ["bad", [9, 0], false],
                ["good", [0, 9], false]
            ]),
        ),
        (
            "markers",
            "swaps",
            json!([marker("bad", 0, "good"), marker("good", 1, "bad")]),
        ),
        (
            "unmarked",
            "by-style",
            json!([{"log_odds": 1.0, "openness": 1.0}, {"log_odds": -1.0, "openness": 0.5}]),
        ),
        (
            "ranker",
            "linear",
            json!({"style": 1.0, "fluency": 0.1, "generator": 0.1, "accept": -9.0, "gate": 0.25}),
        ),
    ]
}

fn generator() -> (T5Config, Weights) {
    let config = include_bytes!("../../tests/fixtures/t5/relu/config.json");
    let tensors = include_bytes!("../../tests/fixtures/t5/relu/model.safetensors");
    let mut weights = Weights::new();
    for (name, view) in SafeTensors::deserialize(tensors).unwrap().iter() {
        let values = view
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect();
        weights.insert(
            name.to_owned(),
            Tensor32 {
                shape: view.shape().to_vec(),
                values,
            },
        );
    }
    (serde_json::from_slice(config).unwrap(), weights)
}
