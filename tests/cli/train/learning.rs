//! What a run learns, and what it can start from.

use restyle::model::Base;
use restyle_core::Pack;
use restyle_core::text::corpus_words;

use super::toy::{self, STYLES, pack, read, train, write_config};
use crate::support::Finish;

/// The share of unseen sentences that the generator rewrites exactly, without swaps or ranking.
fn generator_exactness(pack: &Pack) -> f32 {
    let unseen = toy::unseen();
    let trials = unseen.iter().flat_map(|both| [(both, 0), (both, 1)]);
    let right = trials.filter(|&(both, to)| {
        pack.proposer()
            .unwrap()
            .first_answer(&corpus_words(&both[1 - to]), to)
            == Some(corpus_words(&both[to]))
    });
    right.count() as f32 / (2 * unseen.len()) as f32
}

#[test]
fn a_run_learns_its_task_and_a_run_from_its_pack_keeps_it() {
    let scratch = toy::folder();
    write_config(&scratch, "long.toml", toy::LEARNING);
    train(&scratch, "--config long.toml --out run")
        .finish()
        .success();

    let lines = |style: usize| {
        toy::unseen()
            .iter()
            .map(|both| format!("{}\n", both[style]))
            .collect::<String>()
    };
    for (to, style) in STYLES.iter().enumerate() {
        let mut transfer = scratch.restyle(&format!(
            "transfer --pack run/model.restyle --lines --to {style}"
        ));
        assert_eq!(transfer.finish_with(lines(1 - to)).success(), lines(to));
    }
    let exactness = generator_exactness(&pack(&scratch, "run"));
    assert!(exactness >= 0.9, "{exactness}");

    write_config(
        &scratch,
        "still.toml",
        "[learn]\nrate = 1e-5\n[steps]\nmatches = 50\ninfill = 2\nrounds = 0\n",
    );
    for (base, expected) in [
        ("run/model.restyle", 0.9..=1.0),
        ("run/model", 0.9..=1.0),
        ("base", 0.0..=0.0),
    ] {
        let out = format!("from-{}", base.replace('/', "-"));
        train(
            &scratch,
            &format!("--config still.toml --base {base} --out {out}"),
        )
        .finish()
        .success();
        let exactness = generator_exactness(&pack(&scratch, &out));
        assert!(expected.contains(&exactness), "{base}: {exactness}");
    }
}

#[test]
fn what_a_run_from_a_pack_learns_is_not_rounded_away() {
    let scratch = toy::folder();
    let settings = format!(
        "[model]\nbits = 4\n[learn]\nrate = 3e-4\n{}",
        toy::SHORT_STEPS
    );
    write_config(&scratch, "narrow.toml", &settings);
    for flags in ["--out run", "--base run/model.restyle --out more"] {
        let command = format!("--config narrow.toml {flags}");
        train(&scratch, &command).finish().success();
    }
    let [start, learned, stored] =
        ["run/model.restyle", "more/model", "more/model.restyle"].map(|path| {
            let mut model = Base::load(scratch.path(path).to_str().unwrap()).unwrap();
            let layer = "decoder.block.0.layer.2.DenseReluDense.wo.weight";
            model.weights.remove(layer).unwrap().values
        });
    let progress = |values: &[f32]| -> f32 {
        let moved = |at: usize| (values[at] - start[at]) * (learned[at] - start[at]);
        (0..start.len()).map(moved).sum()
    };
    let kept = progress(&stored) / progress(&learned);
    assert!((0.8..1.2).contains(&kept), "{kept}");
}

#[test]
fn the_card_has_the_credit_but_no_local_path() {
    let scratch = toy::folder();
    let card = "[card]\nname = \"Toy\"\ndata = \"Made up\"\nlicence = \"CC0-1.0\"\n";
    write_config(
        &scratch,
        "card.toml",
        &format!("{card}{}", toy::SHORT_STEPS),
    );
    train(&scratch, "--config card.toml --out run --base")
        .arg(scratch.path("base"))
        .finish()
        .success();
    let card = pack(&scratch, "run").card().clone();
    assert_eq!(
        [&card.name, &card.data, &card.licence],
        ["Toy", "Made up", "CC0-1.0"]
    );
    assert_eq!(card.styles, STYLES);
    let folder = scratch.path("").display().to_string();
    assert!(!format!("{card:?}").contains(&folder), "{card:?}");
}

#[test]
fn the_seed_decides_the_weights() {
    let scratch = toy::trained();
    train(&scratch, "--config short.toml --out other --seed 1")
        .finish()
        .success();
    assert!(
        read(&scratch, "run/model/model.safetensors")
            != read(&scratch, "other/model/model.safetensors")
    );
}

#[test]
fn a_time_budget_ends_a_run_that_steps_would_not() {
    let scratch = toy::folder();
    write_config(
        &scratch,
        "endless.toml",
        "[steps]\ninfill = 1_000_000_000\n",
    );
    train(&scratch, "--config endless.toml --minutes 0.02 --out run")
        .finish()
        .success();
    assert_eq!(pack(&scratch, "run").card().styles, STYLES);
}

#[test]
fn a_pack_masks_by_the_joint_detector_only_where_that_was_chosen() {
    let scratch = toy::folder();
    for (choice, has_attention) in [("markers", false), ("joint", true)] {
        write_config(
            &scratch,
            "own.toml",
            &format!("model = {{ detector = '{choice}' }}\n{}", toy::SHORT_STEPS),
        );
        train(&scratch, &format!("--config own.toml --out {choice}"))
            .finish()
            .success();
        let pack = pack(&scratch, choice);
        let markers = &pack.detect("We said the waiter seemed rude today.")[0].markers;
        assert_eq!(markers[0].attention.is_some(), has_attention);
    }
}
