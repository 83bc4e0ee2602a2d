//! The models that judge style and fluency. They learn from the corpus's training split, apart
//! from anything that guided a generator.

use std::cell::OnceCell;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use candle_core::Device;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use restyle_core::detect::likeliest;
use restyle_core::text::{corpus_words, prose};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::fasttext::FastText;
use crate::corpus::{Corpus, Split};
use crate::critics::Words;
use crate::exchange::create_whole;
use crate::model::{
    self, DeviceChoice, Gpt2, LearnerSettings, Parameters, Pretrained, Setup, TextCnn,
};
use crate::ranks::Ranks;
use crate::recipe::random;
use crate::run::{Progress, rate_share};

const BATCH: usize = 32;
const MOST_LINES: usize = 300_000;
const CNN_WIDTH: usize = 64;
const CNN_WORDS: usize = 10_000;
/// Sets the judges' random numbers apart from those of any run, whose seed is below 2^63.
const SEED: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum JudgeKind {
    Fasttext,
    Cnn,
    Bert,
}

/// Which models judge, and how they are trained.
#[derive(clap::Args)]
#[command(next_help_heading = "Judges")]
pub struct Panel {
    /// The judges for acc; the first gives `acc`, `gm` and `hm`
    #[arg(
        long,
        value_enum,
        value_delimiter = ',',
        default_value = "fasttext",
        ignore_case = true
    )]
    pub judges: Vec<JudgeKind>,
    /// The BERT or DistilBERT to fine-tune
    #[arg(
        long,
        value_name = "NAME|DIR",
        default_value = "google-bert/bert-base-uncased"
    )]
    bert: String,
    /// How many of its first layers stay [default: all]
    #[arg(long, value_name = "N")]
    bert_layers: Option<std::num::NonZeroUsize>,
    /// Its steps of 32 lines
    #[arg(long, value_name = "N", default_value_t = 1000)]
    bert_steps: usize,
    /// The TextCNN's steps of 32 lines
    #[arg(long, value_name = "N", default_value_t = 4000)]
    cnn_steps: usize,
    /// The GPT-2 for ppl
    #[arg(long, value_name = "NAME|DIR", default_value = "distilbert/distilgpt2")]
    lm: String,
    /// Steps of 32 lines to fine-tune it on the corpus
    #[arg(long, value_name = "N", default_value_t = 0)]
    lm_steps: usize,
    /// Keep trained networks in this folder, and use those that it has
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Where the networks run
    #[arg(long, value_enum, default_value_t)]
    device: DeviceChoice,
}

/// Says something of each line, and has a signature that says how.
pub struct Judge<T> {
    pub name: &'static str,
    pub signature: String,
    pub judge: Box<Verdicts<T>>,
}

type Verdicts<T> = dyn Fn(&[String]) -> Result<Vec<T>>;

/// Trains a panel's judges, and reads and loads only what those need.
pub struct Bench<'a> {
    panel: &'a Panel,
    corpus: &'a Corpus,
    piles: OnceCell<Vec<Vec<String>>>,
    device: OnceCell<Device>,
}

/// In normal form, since case and tokenization give the style away in some corpora.
fn normalized(lines: &[String]) -> Vec<Words> {
    lines.par_iter().map(|line| corpus_words(line)).collect()
}

/// A line as ordinary prose, however it was cased and tokenized.
fn readable(line: &str) -> String {
    let mut words = Words::new();
    for word in line.to_lowercase().split_whitespace() {
        let is_ending = word == "n't" || word.starts_with('\'') && word.len() <= 3;
        match words.last_mut() {
            Some(last) if is_ending || last.ends_with('\'') && word.len() <= 2 => {
                last.push_str(word)
            }
            _ => words.push(word.into()),
        }
    }
    prose(&words)
}

impl<'a> Bench<'a> {
    pub fn new(panel: &'a Panel, corpus: &'a Corpus) -> Self {
        Self {
            panel,
            corpus,
            piles: OnceCell::new(),
            device: OnceCell::new(),
        }
    }

    fn piles(&self) -> Result<&[Vec<String>]> {
        if let Some(piles) = self.piles.get() {
            return Ok(piles);
        }
        let pile = |style: &String| {
            let lines = self
                .corpus
                .lines(Split::Train, style)
                .context("the judges learn from the training split; `--metrics bleu` needs none")?;
            Ok(lines
                .into_iter()
                .filter(|line| !line.trim().is_empty())
                .take(MOST_LINES)
                .collect())
        };
        let piles = self.corpus.styles.iter().map(pile).collect::<Result<_>>()?;
        Ok(self.piles.get_or_init(|| piles))
    }

    fn setup(&self, dropout: f32) -> Result<Setup> {
        let device = match self.device.get() {
            Some(device) => device.clone(),
            None => model::choose_device(self.panel.device)?,
        };
        let device = self.device.get_or_init(|| device).clone();
        Ok(Setup {
            settings: LearnerSettings {
                dropout,
                ..Default::default()
            },
            device,
            ranks: Ranks::single(),
        })
    }

    /// A short hash of the training lines.
    fn data(&self) -> Result<String> {
        let mut hash = Sha256::new();
        self.piles()?
            .iter()
            .for_each(|pile| hash.update(pile.join("\n") + "\0"));
        Ok(format!("{:.8x}", hash.finalize()))
    }

    /// Trains a network, or takes the weights kept under its signature.
    /// `learn` is given lines with their styles, the share of its peak rate to use, and a seed.
    fn train<Network>(
        &self,
        (network, parameters): (&mut Network, fn(&mut Network) -> &mut Parameters),
        (signature, steps): (&str, usize),
        learn: impl Fn(&mut Network, Vec<(&String, usize)>, f32, u64) -> Result<f32>,
    ) -> Result<()> {
        let name = format!("{:.16x}.safetensors", Sha256::digest(signature));
        let kept = self.panel.keep.as_ref().map(|folder| folder.join(name));
        if let Some(path) = kept.as_ref().filter(|path| path.exists()) {
            let weights = model::read_weights(path)?;
            return parameters(network)
                .set_weights(&weights)
                .with_context(|| format!("{} does not fit; delete it", path.display()));
        }
        if let Some(folder) = &self.panel.keep {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let (piles, mut display) = (self.piles()?, Progress::new(true));
        display.say(&format!("training {signature}"));
        for step in 0..steps {
            let (mut random, done) = (random(SEED, 1, step), step as f64 / steps as f64);
            let batch = (0..BATCH)
                .filter_map(|turn| Some((piles[turn % 2].choose(&mut random)?, turn % 2)))
                .collect();
            let loss = learn(network, batch, rate_share(done), random.random())?;
            display.update(done, None, &format!("step {step}, loss {loss:.3}"));
        }
        match kept {
            Some(path) => create_whole(&path, "--keep", |file| {
                model::write_weights(file, &parameters(network).weights()?)
            }),
            None => Ok(()),
        }
    }

    /// A judge that gives each line the place of its style.
    pub fn style_judge(&self, kind: JudgeKind) -> Result<Judge<usize>> {
        let (data, mut random) = (self.data()?, random(SEED, 0, 0));
        let words = || {
            Ok::<Vec<_>, anyhow::Error>(self.piles()?.iter().map(|pile| normalized(pile)).collect())
        };
        match kind {
            JudgeKind::Fasttext => {
                let model = FastText::train(&words()?, &mut random);
                let judge = move |lines: &[String]| {
                    Ok(normalized(lines)
                        .iter()
                        .map(|words| model.class(words))
                        .collect())
                };
                Ok(Judge {
                    name: "fasttext",
                    signature: format!("judge:fasttext|data:{data}"),
                    judge: Box::new(judge),
                })
            }
            JudgeKind::Cnn => self.cnn(&words()?, &data, &mut random),
            JudgeKind::Bert => self.bert(&data, &mut random),
        }
    }

    fn cnn(
        &self,
        piles: &[Vec<Words>],
        data: &str,
        random: &mut ChaCha8Rng,
    ) -> Result<Judge<usize>> {
        // Token 0 is any other word, and ends each line.
        let lexicon = crate::critics::count_words(piles)?;
        let known = lexicon
            .entries()
            .iter()
            .take(CNN_WORDS)
            .map(|entry| entry.0.clone());
        let ids: FxHashMap<String, u32> = known.zip(1..).collect();
        let mut network = TextCnn::new(1 + ids.len(), CNN_WIDTH, 2, &self.setup(0.3)?, random)?;
        let tokens = move |line: &String| {
            corpus_words(line)
                .iter()
                .map(|word| *ids.get(word).unwrap_or(&0))
                .chain([0])
                .collect::<Vec<u32>>()
        };
        let steps = self.panel.cnn_steps;
        let signature = format!("judge:cnn|steps:{steps}|data:{data}");
        self.train(
            (&mut network, |network| &mut network.parameters),
            (&signature, steps),
            |network, batch, share, seed| {
                let batch: Vec<_> = batch
                    .into_iter()
                    .map(|(line, style)| (tokens(line), style))
                    .collect();
                network.learn(&batch, share * 3e-3, seed)
            },
        )?;
        let judge = move |lines: &[String]| {
            Ok(classes(
                network.logits(&lines.iter().map(&tokens).collect::<Vec<_>>())?,
            ))
        };
        Ok(Judge {
            name: "cnn",
            signature,
            judge: Box::new(judge),
        })
    }

    fn bert(&self, data: &str, random: &mut ChaCha8Rng) -> Result<Judge<usize>> {
        let Panel {
            bert,
            bert_layers,
            bert_steps: steps,
            ..
        } = self.panel;
        let pretrained =
            Pretrained::load(bert, bert_layers.map_or(usize::MAX, |layers| layers.get()))?;
        let (mut network, layers) = (
            pretrained.classifier(2, &self.setup(0.1)?, random)?,
            pretrained.layers(),
        );
        let text = |line: &String| prose(&corpus_words(line));
        let signature = format!("judge:{bert}|layers:{layers}|steps:{steps}|data:{data}");
        // Deeper models need smaller steps: 3e-5 for BERT-base.
        let rate = 3.6e-4 / layers as f32;
        self.train(
            (&mut network, |network| &mut network.parameters),
            (&signature, *steps),
            |network, batch, share, seed| {
                let batch: Vec<_> = batch
                    .into_iter()
                    .map(|(line, style)| (text(line), style))
                    .collect();
                network.learn(&batch, 1.0, share * rate, seed)
            },
        )?;
        let judge = move |lines: &[String]| {
            Ok(classes(
                network.logits(&lines.iter().map(text).collect::<Vec<_>>())?,
            ))
        };
        Ok(Judge {
            name: "bert",
            signature,
            judge: Box::new(judge),
        })
    }

    /// A judge that gives each line its negative log-likelihood and its number of tokens.
    pub fn language_model(&self) -> Result<Judge<(f32, usize)>> {
        let Panel {
            lm,
            lm_steps: steps,
            ..
        } = self.panel;
        let (mut network, mut signature) = (
            Gpt2::load(lm, &self.setup(0.1)?)?,
            format!("lm:{lm}|steps:{steps}"),
        );
        if *steps > 0 {
            signature += &format!("|data:{}", self.data()?);
            self.train(
                (&mut network, |network| &mut network.parameters),
                (&signature, *steps),
                |network, batch, share, seed| {
                    network.learn(
                        &batch
                            .iter()
                            .map(|(line, _)| readable(line))
                            .collect::<Vec<_>>(),
                        share * 1e-4,
                        seed,
                    )
                },
            )?;
        }
        let judge = move |lines: &[String]| {
            network.surprise(&lines.iter().map(|line| readable(line)).collect::<Vec<_>>())
        };
        Ok(Judge {
            name: "ppl",
            signature,
            judge: Box::new(judge),
        })
    }
}

fn classes(logits: Vec<Vec<f32>>) -> Vec<usize> {
    logits.iter().map(|logits| likeliest(logits)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokenization_and_case_do_not_reach_the_language_model() {
        for line in [
            "it 's good , i do n't mind .",
            "it ' s good , i don ' t mind .",
            "It's good, I don't mind.",
        ] {
            assert_eq!(readable(line), "It's good, I don't mind.");
        }
    }
}
