//! `restyle train`: from piles of text to a pack.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

use crate::config::{Config, RecipeName};
use crate::corpus::{Sources, Survey, read_notice, read_word_lists, survey};
use crate::model::{DeviceChoice, choose_device};
use crate::ranks::Ranks;
use crate::recipe::check_contrast;
use crate::run::{Clock, Ending, Job, RunFolder, read_answers};

/// The shell's code for a command that Ctrl-C ended.
const EXIT_INTERRUPTED: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// The folder for the run's checkpoint and its pack, model.restyle
    #[arg(long, value_name = "RUN", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// How to train [default: refine]
    #[arg(long, value_enum)]
    recipe: Option<RecipeName>,
    /// The T5 or BART to start from: a hub name, a folder, or a pack, whose styles stay [default: google-t5/t5-small]
    #[arg(long, value_name = "NAME|DIR|PACK")]
    base: Option<String>,
    /// Offer only these rewrites [default: every style to every other]
    #[arg(long, value_name = "FROM:TO,...", value_delimiter = ',')]
    directions: Vec<String>,
    /// A list of correct words, by which directions that mend capitals also mend spelling and names. Repeat for more
    #[arg(long, value_name = "FILE")]
    words: Vec<PathBuf>,
    /// A copyright notice or licence text that must go with every copy of the pack. Repeat for more
    #[arg(long, value_name = "FILE")]
    notice: Vec<PathBuf>,
    /// Settings in TOML; flags override them
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Take the answers.jsonl of an earlier run or of another model, and train no teacher
    #[arg(long, value_name = "FILE", conflicts_with = "extra")]
    answers: Option<PathBuf>,
    /// Fit all stages into this time [default: a budget that follows the size of the piles]
    #[arg(long, value_name = "N", value_parser = minutes)]
    minutes: Option<f64>,
    /// Where to train
    #[arg(long, value_enum, default_value_t)]
    device: DeviceChoice,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Go on from the checkpoint in RUN, with its saved settings unless others are given
    #[arg(long)]
    resume: bool,
    /// Only report what the piles hold and how they differ; loads no model and writes nothing
    #[arg(long)]
    dry_run: bool,
    /// Print that report as JSON
    #[arg(long, requires = "dry_run")]
    json: bool,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    let minutes = text
        .parse()
        .ok()
        .filter(|minutes: &f64| *minutes > 0.0 && minutes.is_finite());
    minutes.ok_or("give a number of minutes above 0")
}

impl Args {
    /// The config file, or else a resumed run's own settings, with the flags on top.
    fn config(&self) -> Result<Config> {
        let resumed = self.out.as_ref().filter(|_| self.resume);
        let saved = resumed.and_then(|out| RunFolder::at(out).saved_config());
        let mut config = match self.config.clone().or(saved) {
            Some(path) => Config::read(&path, self.recipe)?,
            None => Config::defaults(self.recipe.unwrap_or_default()),
        };
        config.base = self.base.clone().unwrap_or(config.base);
        config.seed = self.seed.unwrap_or(config.seed);
        config.minutes = self.minutes.or(config.minutes);
        if !self.directions.is_empty() {
            config.directions.clone_from(&self.directions);
        }
        config.check()?;
        Ok(config)
    }
}

/// A closed terminal must not end a run, so failure to print is ignored.
fn warn(survey: &Survey) {
    for warning in survey.warnings() {
        writeln!(io::stderr(), "warning: {warning}").ok();
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Some(out) = args.out.as_ref().filter(|_| !args.dry_run) else {
        let config = args.config()?;
        let (piles, _) = args.sources.read()?;
        check_contrast(&piles)?;
        let survey = survey(&piles).offering(&config.directions);
        warn(&survey);
        survey.print(args.json)?;
        return Ok(ExitCode::SUCCESS);
    };
    let clock = Clock::at(0.0);
    let ranks = Ranks::start()?;
    let folder = RunFolder::at(out);
    folder.check(args.resume)?;
    let config = args.config()?;
    let device = choose_device(args.device)?;
    let (piles, pairs) = args.sources.read()?;
    let extra = args.sources.read_extra()?;
    let answers = args.answers.as_deref().map(read_answers).transpose()?;
    ensure!(
        config.teacher.is_some() || extra.is_empty() && answers.is_none(),
        "--extra and --answers need a config with a [teacher] table"
    );
    if ranks.index() == 0 && !args.resume && piles.len() > 1 {
        warn(&survey(&piles).offering(&config.directions));
    }

    let notices = args.notice.iter().map(|path| read_notice(path));
    let job = Job {
        piles,
        pairs,
        extra,
        answers: answers.unwrap_or_default(),
        word_lists: read_word_lists(&args.words)?,
        notices: notices.collect::<Result<_>>()?,
        corpus: args.sources.corpus()?,
        config,
        folder,
        device,
        ranks,
        clock,
    };
    let prepared = job.prepare()?;
    // Until here Ctrl-C ends the process at once, as there is nothing to save. So does a second one.
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_INTERRUPTED.into());
        }
    })?;
    Ok(match prepared.train(&INTERRUPTED)? {
        Ending::Finished => ExitCode::SUCCESS,
        Ending::Interrupted => ExitCode::from(EXIT_INTERRUPTED),
    })
}
