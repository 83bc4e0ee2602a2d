//! The flags that choose and shape the judges.

use std::path::PathBuf;

use crate::model::DeviceChoice;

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
    pub(super) bert: String,
    /// How many of its first layers stay [default: all]
    #[arg(long, value_name = "N")]
    pub(super) bert_layers: Option<std::num::NonZeroUsize>,
    /// Its steps of 32 lines
    #[arg(long, value_name = "N", default_value_t = 1000)]
    pub(super) bert_steps: usize,
    /// The TextCNN's steps of 32 lines
    #[arg(long, value_name = "N", default_value_t = 4000)]
    pub(super) cnn_steps: usize,
    /// The GPT-2 for ppl
    #[arg(long, value_name = "NAME|DIR", default_value = "distilbert/distilgpt2")]
    pub(super) lm: String,
    /// Steps of 32 lines to fine-tune it on the corpus
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) lm_steps: usize,
    /// Keep trained networks in this folder, and use those that it has
    #[arg(long, value_name = "DIR")]
    pub(super) keep: Option<PathBuf>,
    /// Where the networks run
    #[arg(long, value_enum, default_value_t)]
    pub(super) device: DeviceChoice,
}
