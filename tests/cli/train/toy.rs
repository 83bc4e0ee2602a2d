//! Two toy piles, a tiny base model and short configs, in a scratch folder.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use restyle::model::Base;
use restyle_core::Pack;
use restyle_core::generator::T5Config;
use restyle_core::text::corpus_words;

use crate::support::{Finish, Scratch};

pub const STYLES: [&str; 2] = ["negative", "positive"];
const SPEAKERS: &str = "we they guests friends critics locals parents students";
const VERBS: &str = "said thought felt wrote agreed";
const TIMES: &str = "today yesterday tonight again lately";
/// Each thing with its word in each style.
const VERDICTS: [(&str, [&str; 2]); 3] = [
    ("soup tasted", ["bland", "rich"]),
    ("waiter seemed", ["rude", "kind"]),
    ("room looked", ["dirty", "clean"]),
];

/// Steps enough to pass through every stage, though not to learn.
pub const SHORT_STEPS: &str =
    "[steps]\nmatches = 150\ninfill = 20\nrounds = 1\nproposals = 150\nlearn = 20\n";

/// Settings with which the tiny model learns its task.
pub const LEARNING: &str = "[learn]\nrate = 5e-3\nbatch = 16\n\
    [steps]\nmatches = 500\ninfill = 350\nrounds = 1\nproposals = 200\nlearn = 100\n";

/// Every sentence of the task, in both styles.
fn sentences() -> Vec<[String; 2]> {
    let mut sentences = Vec::new();
    for who in SPEAKERS.split(' ') {
        for verb in VERBS.split(' ') {
            for when in TIMES.split(' ') {
                let verdict = |(thing, words): (&str, [&str; 2])| {
                    words.map(|word| format!("{who} {verb} the {thing} {word} {when}."))
                };
                sentences.extend(VERDICTS.map(verdict));
            }
        }
    }
    sentences
}

/// One in 29 sentences is in neither pile, and the rest are in just one.
fn pile_of(index: usize) -> Option<usize> {
    (!index.is_multiple_of(29)).then_some(index % 2)
}

/// Sentences that are in neither pile, each in both styles.
pub fn unseen() -> Vec<[String; 2]> {
    let all = sentences().into_iter().enumerate();
    all.filter(|&(index, _)| pile_of(index).is_none())
        .map(|(_, both)| both)
        .collect()
}

pub fn base() -> Base {
    let words: BTreeSet<String> = sentences()
        .iter()
        .flatten()
        .flat_map(|line| corpus_words(line))
        .collect();
    let special = ["<pad>", "</s>", "<unk>", "▁", "."].map(String::from);
    let pieces = special
        .into_iter()
        .chain(('a'..='z').map(String::from))
        .chain(words.iter().map(|word| format!("▁{word}")));
    let pieces: Vec<(String, f64)> = pieces.map(|piece| (piece, -5.0)).collect();
    let config = T5Config {
        vocab_size: pieces.len(),
        d_model: 64,
        d_kv: 16,
        d_ff: 64,
        num_heads: 4,
        num_layers: 1,
        num_decoder_layers: 1,
        ..T5Config::default()
    };
    Base::random(config, pieces, 0)
}

/// A folder with `negative.txt`, `positive.txt`, `base/` and `short.toml`.
pub fn folder() -> Scratch {
    let scratch = Scratch::default();
    for (style, name) in STYLES.iter().enumerate() {
        let all = sentences().into_iter().enumerate();
        let lines = all.filter(|&(index, _)| pile_of(index) == Some(style));
        scratch.write(
            &format!("{name}.txt"),
            lines
                .map(|(_, both)| format!("{}\n", both[style]))
                .collect::<String>(),
        );
    }
    base().save(&scratch.path("base")).unwrap();
    write_config(&scratch, "short.toml", SHORT_STEPS);
    scratch
}

/// Writes a config that starts from the tiny model.
pub fn write_config(scratch: &Scratch, name: &str, settings: &str) {
    scratch.write(name, format!("base = \"base\"\n{settings}"));
}

/// `restyle train` on the toy piles, on the CPU.
pub fn train(scratch: &Scratch, flags: &str) -> Command {
    scratch.restyle(&format!(
        "train --style negative=negative.txt --style positive=positive.txt --device cpu {flags}"
    ))
}

/// A toy folder with a finished short run in `run/`.
pub fn trained() -> Scratch {
    let scratch = folder();
    train(&scratch, "--config short.toml --out run")
        .finish()
        .success();
    scratch
}

pub fn read(scratch: &Scratch, name: &str) -> Vec<u8> {
    fs::read(scratch.path(name)).unwrap()
}

pub fn pack(scratch: &Scratch, run: &str) -> Pack {
    Pack::from_bytes(&read(scratch, &format!("{run}/model.restyle"))).unwrap()
}

pub fn rewritten(pack: &Pack, to: &str, text: &str) -> String {
    pack.rewriter(to).unwrap().rewrite(text).apply(text)
}

pub fn pile(scratch: &Scratch, style: &str) -> String {
    String::from_utf8(read(scratch, &format!("{style}.txt"))).unwrap()
}
