//! A checkpoint: one safetensors file with the weights, the optimizer and the place in the run.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use restyle_core::generator::{Tensor32, Weights};
use safetensors::{Dtype, SafeTensors, View};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::RunFolder;
use crate::config::{Config, RecipeName};
use crate::corpus::{Pairs, Pile};
use crate::recipe::{Answer, Pair};

const FILE: &str = "checkpoint.safetensors";
/// The byte tensor that holds the [`State`] as JSON.
const STATE: &str = "restyle.state";
/// The byte tensor that holds the SHA-256 of the others.
const CHECKSUM: &str = "restyle.sha256";
const VERSION: u32 = 2;
/// No working model has a weight near this.
const RUINED: f32 = 1e9;

/// The place in a run. Its random numbers and learning rate follow from this and the config.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    version: u32,
    /// A hash of all that must stay the same for the run to go on.
    fingerprint: String,
    pub stage: usize,
    /// Steps or sentences done in the stage.
    pub done: usize,
    /// Sentences proposed for in all stages.
    pub proposed: usize,
    /// The run's clock at the start of the stage, and now.
    pub began: f64,
    pub seconds: f64,
    /// By stage.
    pub pairs: Vec<Pair>,
    /// A teacher's, and whether they came from `--answers`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
    #[serde(default)]
    pub has_given_answers: bool,
    /// The last loss of each pair of `--drill` that has been tried.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drill: Vec<f32>,
    /// Each loss at each step, and each score on held-out sentences after each stage.
    #[serde(default)]
    pub curves: BTreeMap<String, Vec<f32>>,
}

#[derive(Deserialize)]
struct Version {
    version: u32,
}

enum Stored<'a> {
    Floats(&'a Tensor32),
    Bytes(Vec<u8>, [usize; 1]),
}

impl View for Stored<'_> {
    fn dtype(&self) -> Dtype {
        match self {
            Stored::Floats(_) => Dtype::F32,
            Stored::Bytes(..) => Dtype::U8,
        }
    }

    fn shape(&self) -> &[usize] {
        match self {
            Stored::Floats(tensor) => &tensor.shape,
            Stored::Bytes(_, shape) => shape,
        }
    }

    fn data(&self) -> Cow<'_, [u8]> {
        match self {
            Stored::Floats(tensor) => tensor
                .values
                .iter()
                .flat_map(|value| value.to_le_bytes())
                .collect(),
            Stored::Bytes(bytes, _) => bytes.into(),
        }
    }

    fn data_len(&self) -> usize {
        self.shape().iter().product::<usize>() * self.dtype().bitsize() / 8
    }
}

/// Of tensors given in order of name.
fn checksum<'a, T: View + 'a>(tensors: impl Iterator<Item = (&'a str, &'a T)>) -> Vec<u8> {
    let mut hash = Sha256::new();
    for (name, tensor) in tensors {
        hash.update(name);
        hash.update(tensor.data());
    }
    hash.finalize().to_vec()
}

/// A diverging run ruins its weights a step before its loss overflows. They must not replace a good checkpoint.
pub fn sound(tensors: Weights) -> Result<Weights> {
    let is_sound = |values: &[f32]| values.iter().all(|value| value.abs() < RUINED);
    ensure!(
        tensors.values().all(|tensor| is_sound(&tensor.values)),
        "training diverged, and any checkpoint is from before that; try a lower learning rate with --resume"
    );
    Ok(tensors)
}

impl State {
    /// The start of a run.
    pub fn new(piles: &[Pile], pairs: &[Pairs], extra: &[Pile], config: &Config) -> State {
        let mut hash = Sha256::new();
        let Config {
            base,
            seed,
            model,
            steps,
            ..
        } = config;
        hash.update(format!(
            "{base}\0{seed}\0{}\0{}\0{}",
            model.decoder_layers, model.vocabulary, steps.rounds
        ));
        let Config { cyclegan, dmg, .. } = config;
        hash.update(match config.recipe {
            RecipeName::Refine => String::new(),
            RecipeName::Cyclegan => format!(
                "cyclegan {:?}",
                (
                    cyclegan.generators,
                    cyclegan.lambda_gen > 0.0,
                    cyclegan.lambda_style > 0.0
                )
            ),
            RecipeName::Dmg => format!("dmg {}", dmg.width),
        });
        if let Some(teacher) = &config.teacher {
            hash.update(format!("teacher {}\0{}", teacher.base, teacher.sentences));
        }
        for file in pairs.iter().filter(|file| file.is_drilled) {
            hash.update(format!("drill {}", file.rows.len()));
        }
        let piles = piles
            .iter()
            .chain(extra)
            .flat_map(|pile| std::iter::once(&pile.style).chain(&pile.examples));
        let pairs = pairs
            .iter()
            .flat_map(|file| file.styles.iter().chain(file.rows.iter().flatten()));
        for text in piles.chain(pairs).chain(&config.directions) {
            hash.update((text.len() as u64).to_le_bytes());
            hash.update(text);
        }
        State {
            version: VERSION,
            fingerprint: format!("{:x}", hash.finalize()),
            ..State::default()
        }
    }

    /// A run of version 1 takes only the weights of a base pack, and must go on as it began.
    pub fn keeps_base_styles(&self) -> bool {
        self.version >= 2
    }

    pub fn save(&self, learner: &Weights, folder: &RunFolder) -> Result<()> {
        let json = serde_json::to_vec(self)?;
        let shape = [json.len()];
        let mut tensors: BTreeMap<&str, Stored> = learner
            .iter()
            .map(|(name, tensor)| (name.as_str(), Stored::Floats(tensor)))
            .collect();
        tensors.insert(STATE, Stored::Bytes(json, shape));
        let sum = checksum(tensors.iter().map(|(&name, tensor)| (name, tensor)));
        let shape = [sum.len()];
        tensors.insert(CHECKSUM, Stored::Bytes(sum, shape));
        folder.write(FILE, &safetensors::serialize(tensors, None)?)
    }

    /// The folder's checkpoint, if it has one: the place and the learner's tensors. `self` is the start of the same run.
    pub fn resume(&self, folder: &RunFolder) -> Result<Option<(State, Weights)>> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let bytes =
            std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let damaged = || {
            format!(
                "the checkpoint {} is damaged; delete it to start the run again",
                path.display()
            )
        };
        let file = SafeTensors::deserialize(&bytes).with_context(damaged)?;
        let mut tensors: BTreeMap<&str, _> = file.iter().collect();
        let stored = tensors.remove(CHECKSUM).with_context(damaged)?;
        let sum = checksum(tensors.iter().map(|(&name, tensor)| (name, tensor)));
        ensure!(sum == stored.data(), damaged());
        let json = tensors.remove(STATE).with_context(damaged)?.data();
        let Version { version } = serde_json::from_slice(json).with_context(damaged)?;
        ensure!(
            version <= VERSION,
            "{} is from a newer release; update restyle to resume it",
            path.display()
        );
        let state: State = serde_json::from_slice(json).with_context(damaged)?;
        ensure!(
            state.fingerprint == self.fingerprint,
            "{} comes from other piles, pairs or directions, or another recipe, base, teacher, seed, model shape or number of rounds; \
             resume with the same ones, or choose another --out",
            path.display()
        );

        let floats = tensors.into_iter().map(|(name, view)| {
            let values = view
                .data()
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| f32::from_le_bytes(bytes))
                .collect();
            (
                name.to_owned(),
                Tensor32 {
                    shape: view.shape().to_vec(),
                    values,
                },
            )
        });
        Ok(Some((state, floats.collect())))
    }
}
