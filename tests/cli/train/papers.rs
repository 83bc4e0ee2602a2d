//! The two papers' recipes on the toy task, with tiny judges whose tokenizer is not the generator's.

use std::collections::BTreeMap;
use std::fs;

use restyle::config::{Config, RecipeName};
use restyle_core::Pack;

use super::toy::{self, STYLES, read, train};
use crate::support::{Finish, Scratch, in_repository};

type Curves = BTreeMap<String, Vec<f32>>;

/// Trains into the folder `out`. Later `settings` of the recipe's table replace earlier ones.
fn run(scratch: &Scratch, out: &str, flags: &str, head: &str, settings: &[&str]) -> Curves {
    let lines = settings
        .iter()
        .flat_map(|settings| settings.split(';'))
        .filter_map(|line| line.split_once('='));
    let table: BTreeMap<&str, &str> = lines.map(|(key, value)| (key.trim(), value)).collect();
    let table: String = table
        .iter()
        .map(|(key, value)| format!("{key} = {value}\n"))
        .collect();
    toy::write_config(scratch, "paper.toml", &format!("{head}\n{table}"));
    train(scratch, &format!("--config paper.toml --out {out} {flags}"))
        .finish()
        .success();
    serde_json::from_slice(&read(scratch, &format!("{out}/curves.json"))).unwrap()
}

fn dmg(scratch: &Scratch, out: &str, detect: &str, settings: &str) -> Curves {
    let head = format!("learn = {{ batch = 16, rate = 1e-2 }}\ndetect = {{ {detect} }}\n[dmg]");
    let usual = "width = 32; samples = 10; classifier_steps = 40; warm_up_steps = 3; steps = 3";
    run(scratch, out, "--recipe dmg", &head, &[usual, settings])
}

fn cyclegan(scratch: &Scratch, out: &str, flags: &str, settings: &str) -> Curves {
    let model = |name: &str| in_repository("tests/fixtures/models").join(name);
    let usual = format!(
        "classifier = {:?}; discriminator = {:?}; classifier_rate = 3e-3; warm_up_rate = 3e-3; \
         classifier_steps = 2; warm_up_steps = 40; rounds = 1; steps = 3",
        model("bert"),
        model("distilbert")
    );
    run(
        scratch,
        out,
        flags,
        "recipe = 'cyclegan'\nlearn = { batch = 16, rate = 1e-3 }\n[cyclegan]",
        &[&usual, settings],
    )
}

fn pack(scratch: &Scratch, run: &str) -> Pack {
    Pack::from_bytes(&read(scratch, &format!("{run}/model.restyle"))).unwrap()
}

/// The share of unseen sentences that get the other style's verdict and keep all else.
fn exactness(pack: &Pack) -> f32 {
    let unseen = toy::unseen();
    let is_right = |&(both, to): &(&[String; 2], usize)| {
        pack.rewriter(STYLES[to])
            .unwrap()
            .rewrite(&both[1 - to])
            .apply(&both[1 - to])
            == both[to]
    };
    unseen
        .iter()
        .flat_map(|both| [(both, 0), (both, 1)])
        .filter(is_right)
        .count() as f32
        / (2 * unseen.len()) as f32
}

/// The means of a curve's first and last ten values.
fn ends(curve: &[f32]) -> (f32, f32) {
    let mean = |values: &[f32]| values.iter().sum::<f32>() / 10.0;
    (mean(&curve[..10]), mean(&curve[curve.len() - 10..]))
}

/// Exporting a run and packing it again, and resuming it, must each give its pack back.
fn assert_whole(scratch: &Scratch, run: &str) {
    let before = read(scratch, &format!("{run}/model.restyle"));
    scratch
        .restyle(&format!("export {run} --out exported"))
        .finish()
        .success();
    scratch
        .restyle("pack exported --out again.restyle")
        .finish()
        .success();
    assert!(read(scratch, "again.restyle") == before);
    train(scratch, &format!("--out {run} --resume"))
        .finish()
        .success();
    assert!(read(scratch, &format!("{run}/model.restyle")) == before);
}

#[test]
fn dmg_learns_its_task_and_shows_its_markers() {
    let scratch = toy::folder();
    let curves = dmg(&scratch, "run", "", "warm_up_steps = 300; steps = 100");
    assert_eq!(
        (
            curves["reconstruction"].len(),
            curves["classification"].len()
        ),
        (400, 100)
    );
    let pack = pack(&scratch, "run");
    assert!(exactness(&pack) > 0.9, "{}", exactness(&pack));
    let styled = "We said the room looked clean today.";
    assert_eq!(
        pack.rewriter("positive")
            .unwrap()
            .rewrite(styled)
            .edits()
            .count(),
        0
    );
    let shown = scratch
        .restyle("detect --pack run/model.restyle")
        .finish_with(styled)
        .success();
    assert!(
        shown.starts_with("positive ") && shown.contains("looked [clean "),
        "{shown}"
    );
    assert!(
        String::from_utf8(read(&scratch, "run/report.html"))
            .unwrap()
            .contains("<polyline")
    );
    assert_whole(&scratch, "run");
}

#[test]
fn each_ablation_of_dmg_changes_what_it_learns() {
    let scratch = toy::folder();
    let ablations = [
        ("", ""),
        ("method = 'frequency'", ""),
        ("", "samples = 0"),
        ("", "noise = 0.0"),
        ("", "eta = 0.0"),
    ];
    let mut seen = Vec::new();
    for (index, (detect, settings)) in ablations.into_iter().enumerate() {
        let mut curves = dmg(&scratch, &format!("run{index}"), detect, settings);
        assert_eq!(
            curves.contains_key("classification"),
            settings != "eta = 0.0"
        );
        assert!(
            !seen.contains(&curves["reconstruction"]),
            "{detect}{settings}"
        );
        seen.extend(curves.remove("reconstruction"));
    }
}

#[test]
fn cyclegan_learns_its_task_with_two_generators() {
    let scratch = toy::folder();
    let curves = cyclegan(
        &scratch,
        "run",
        "",
        "classifier_steps = 80; warm_up_steps = 400; rounds = 2; steps = 10",
    );
    for loss in ["adversarial", "cycle", "style", "discriminator"] {
        assert_eq!(curves[loss].len(), 20, "{loss}");
    }
    assert!(exactness(&pack(&scratch, "run")) > 0.8, "{curves:?}");
    assert!(
        read(&scratch, "run/model/model.safetensors")
            != read(&scratch, "run/model2/model.safetensors")
    );
    assert_whole(&scratch, "run");
}

#[test]
fn each_loss_alone_gives_the_generators_a_gradient_that_lowers_it() {
    let scratch = toy::folder();
    let none = "lambda_gen = 0.0; lambda_cyc = 0.0; lambda_style = 0.0; lambda_dis = 0.0";
    cyclegan(
        &scratch,
        "warm",
        "",
        &format!("{none}; warm_up_steps = 30; rounds = 0"),
    );
    for (index, (loss, settings)) in [
        ("adversarial", "lambda_gen = 1.0"),
        ("style", "lambda_style = 1.0; classifier_steps = 80"),
        ("cycle", "lambda_cyc = 1.0"),
        ("cycle", "lambda_cyc = 1.0; cycle = 'sentence'"),
        ("cycle", "lambda_cyc = 1.0; cycle = 'token'; steps = 120"),
    ]
    .into_iter()
    .enumerate()
    {
        let settings = format!("{none}; warm_up_steps = 0; steps = 60; samples = 4; {settings}");
        let (first, last) = ends(
            &cyclegan(
                &scratch,
                &format!("run{index}"),
                "--base warm/model",
                &settings,
            )[loss],
        );
        assert!(last < 0.97 * first, "{settings}: from {first} to {last}");
    }
}

#[test]
fn cyclegan_takes_a_bart_and_three_styles() {
    let scratch = toy::folder();
    let lines = fs::read_to_string(scratch.path("positive.txt")).unwrap();
    scratch.write("loud.txt", lines.replace('.', " indeed."));
    fs::create_dir(scratch.path("bart")).unwrap();
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        fs::copy(
            in_repository("tests/fixtures/models/bart").join(file),
            scratch.path("bart").join(file),
        )
        .unwrap();
    }
    let curves = cyclegan(&scratch, "run", "--base bart --style loud=loud.txt", "");
    let (first, last) = ends(&curves["warm-up"]);
    assert!(
        last < 0.9 * first && curves["cycle"].len() == 3,
        "{curves:?}"
    );
    assert_eq!(
        pack(&scratch, "run").card().styles,
        ["loud", "negative", "positive"]
    );
    scratch
        .restyle("pack run/model.restyle --bits 4 --out small.restyle")
        .finish()
        .success();
    scratch
        .restyle("transfer --pack small.restyle --to loud")
        .finish_with("The soup tasted bland.")
        .success();
}

#[test]
fn a_corpus_gives_its_piles_and_its_dev_references() {
    let scratch = toy::folder();
    for (from, style) in STYLES.iter().enumerate() {
        let side = |side: usize| {
            toy::unseen()
                .iter()
                .map(|both| format!("{}\n", both[side]))
                .collect::<String>()
        };
        scratch.write(
            &format!("toy/train.{style}.txt"),
            read(&scratch, &format!("{style}.txt")),
        );
        scratch.write(&format!("toy/dev.{style}.txt"), side(from));
        scratch.write(&format!("toy/dev.{style}.ref0.txt"), side(1 - from));
    }
    scratch.write(
        "paper.toml",
        "recipe = 'dmg'\n[dmg]\nwidth = 8\neta = 0.0\nwarm_up_steps = 2\nsteps = 0\n",
    );
    let finished = scratch
        .restyle("train --corpus toy --config paper.toml --out run")
        .finish();
    assert!(finished.stderr.contains("ref-BLEU"), "{}", finished.stderr);
    finished.success();
    scratch
        .restyle("train --corpus toy --out run --resume --recipe refine")
        .finish()
        .fails_with(1, &["another recipe"]);
}

#[test]
fn every_committed_config_is_valid_and_the_small_ones_are_the_defaults() {
    for entry in fs::read_dir(in_repository("configs")).unwrap() {
        Config::read(&entry.unwrap().path(), None)
            .unwrap()
            .check()
            .unwrap();
    }
    for recipe in [RecipeName::Cyclegan, RecipeName::Dmg] {
        let mut small = Config::read(
            &in_repository(&format!("configs/{}-small.toml", recipe.name())),
            None,
        )
        .unwrap();
        let Config { cyclegan, dmg, .. } = &mut small;
        let counts = [
            &mut cyclegan.classifier_steps,
            &mut cyclegan.warm_up_steps,
            &mut cyclegan.steps,
        ];
        counts
            .into_iter()
            .chain([
                &mut dmg.classifier_steps,
                &mut dmg.warm_up_steps,
                &mut dmg.steps,
            ])
            .for_each(|count| *count = None);
        assert_eq!(small, Config::defaults(recipe));
    }
}
