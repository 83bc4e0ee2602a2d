//! `restyle eval`: scores a pack, or other systems' outputs, on a corpus.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::corpus::{Corpus, Split};
use crate::eval::{self, Bench, Panel, RATIOS, Ratings, Scored, Scorer, System, Task};
use crate::exchange::create_whole;
use crate::packs;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Metric {
    /// BLEU against references and against the source; loads no model
    Bleu,
    /// The share of outputs that a judge gives the target style
    Acc,
    /// GPT-2's perplexity
    Ppl,
}

#[derive(clap::Args)]
pub struct Args {
    /// A folder with test.STYLE.txt, references in test.STYLE.refN.txt, and train.STYLE.txt for the judges
    #[arg(long, value_name = "DIR")]
    corpus: PathBuf,
    /// A .restyle file to rewrite the corpus with
    #[arg(long, value_name = "FILE", required_unless_present = "outputs")]
    pack: Option<PathBuf>,
    /// Folders of rewrites, each with test.STYLE.txt for either source style or both
    #[arg(long, value_name = "DIR", num_args = 1..)]
    outputs: Vec<PathBuf>,
    /// What to measure
    #[arg(
        long,
        value_enum,
        value_delimiter = ',',
        default_value = "bleu,acc",
        ignore_case = true
    )]
    metrics: Vec<Metric>,
    /// The lines to score
    #[arg(long, value_enum, default_value = "test")]
    split: Split,
    /// The two styles, where the corpus has more
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    styles: Vec<String>,
    /// Each style's file is the other's reference, line by line
    #[arg(long)]
    paired: bool,
    /// Score the pack on inputs that are partly in the target style, at seven ratios
    #[arg(long, conflicts_with_all = ["outputs", "save"])]
    mixed: bool,
    /// Print one line of JSON, keyed by system
    #[arg(long)]
    json: bool,
    /// Write a report with a plot and examples
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the pack's rewrites to this new folder
    #[arg(long, value_name = "DIR", requires = "pack")]
    save: Option<PathBuf>,
    /// Write a new CSV sheet in which people can rate rewrites blind
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// The lines of each direction in the sheet
    #[arg(long, value_name = "N", default_value = "50")]
    sheet_lines: NonZeroUsize,
    /// Filled sheets, whose ratings join the figures
    #[arg(long, value_name = "FILE", num_args = 1..)]
    ratings: Vec<PathBuf>,
    #[command(flatten)]
    panel: Panel,
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

impl Args {
    /// The systems asked for, and the copy on each direction that one of them did.
    fn systems(&self, tasks: &[Arc<Task>]) -> Result<Vec<System>> {
        let read = |folder: &PathBuf| System::read(folder, tasks, self.split);
        let mut systems = self.outputs.iter().map(read).collect::<Result<Vec<_>>>()?;
        if let Some(path) = &self.pack {
            let (pack, name) = (packs::open(path)?, file_name(path));
            if self.mixed {
                for (ratio, pieces) in RATIOS {
                    let tasks =
                        [0, 1].map(|task| Arc::new(tasks[task].mixed(&tasks[1 - task], pieces)));
                    let both = [System::run(&name, &pack, &tasks)?, System::copy(&tasks)];
                    systems.extend(both.map(|system| System {
                        name: format!("{} {ratio}", system.name),
                        ..system
                    }));
                }
                return Ok(systems);
            }
            systems.insert(0, System::run(&name, &pack, tasks)?);
        }
        let is_done = |task: &&Arc<Task>| {
            systems
                .iter()
                .any(|system| system.outputs_for(task).is_some())
        };
        systems.push(System::copy(
            &tasks.iter().filter(is_done).cloned().collect::<Vec<_>>(),
        ));
        for (place, System { name, .. }) in systems.iter().enumerate() {
            ensure!(
                systems[..place].iter().all(|other| other.name != *name),
                "two systems are named {name:?}; rename one's folder"
            );
        }
        Ok(systems)
    }

    fn scorer(&self, corpus: &Corpus, systems: &[System]) -> Result<Scorer> {
        let (bench, wants) = (Bench::new(&self.panel, corpus), |metric| {
            self.metrics.contains(&metric)
        });
        let kinds = self
            .panel
            .judges
            .iter()
            .enumerate()
            .filter(|&(place, kind)| {
                wants(Metric::Acc) && !self.panel.judges[..place].contains(kind)
            });
        Ok(Scorer {
            bleu: wants(Metric::Bleu),
            ratings: Ratings::read(&self.ratings, systems)?,
            judges: kinds
                .map(|(_, &kind)| bench.style_judge(kind))
                .collect::<Result<_>>()?,
            language_model: wants(Metric::Ppl)
                .then(|| bench.language_model())
                .transpose()?,
        })
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let corpus = Corpus::open(&args.corpus, args.split, &args.styles)?;
    let systems = args.systems(&Task::both(&corpus, args.split, args.paired)?)?;
    if let Some(folder) = &args.save {
        create_whole(folder, "--save", |folder| {
            systems[0].save(folder, args.split)
        })?;
    }
    if let Some(path) = &args.sheet {
        create_whole(path, "--sheet", |path| {
            eval::write_sheet(path, &systems, args.sheet_lines.get())
        })?;
    }
    let scorer = args.scorer(&corpus, &systems)?;
    let all = systems
        .into_iter()
        .map(|system| scorer.score(system))
        .collect::<Result<Vec<Scored>>>()?;
    // The figures are printed even if the report cannot be written.
    let reported = args.html.as_ref().map_or(Ok(()), |path| {
        let page = eval::as_html(
            &format!("{}, {} split", file_name(&args.corpus), args.split.name()),
            &all,
        );
        std::fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))
    });
    io::stdout().write_all(
        if args.json {
            eval::as_json(&all)
        } else {
            eval::as_text(&all)
        }
        .as_bytes(),
    )?;
    reported.map(|()| ExitCode::SUCCESS)
}
