//! `restyle prefer`: a copy of a pack that chooses among its rewrites as a larger model would.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use restyle_core::pack::{Reader, Writer};
use restyle_core::rewrite::{Guide, Parts};

use crate::corpus::fold;
use crate::critics::fit_preferences;
use crate::exchange::{create_pack, read_pack};
use crate::packs::printable_error;
use crate::recipe::Answer;
use crate::run::read_answers;

#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines in the form of a run's answers.jsonl, with a score in nats for each rewrite
    #[arg(value_name = "ANSWERS")]
    answers: PathBuf,
    /// The pack to copy
    #[arg(long, value_name = "FILE")]
    pack: PathBuf,
    /// The .restyle file to create
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    create_pack(&args.out, || {
        let named = || args.pack.display().to_string();
        let bytes = read_pack(&args.pack).with_context(named)?;
        let opened = Reader::open(&bytes).and_then(|pack| Ok((Parts::read(&pack)?, pack)));
        let (parts, pack) = opened.map_err(printable_error).with_context(named)?;
        with_preferences(&pack, parts, &read_answers(&args.answers)?)
    })?;
    Ok(ExitCode::SUCCESS)
}

/// A family keeps the preferences that it has, unless the answers give it new ones.
fn with_preferences(pack: &Reader, mut parts: Parts, answers: &[Answer]) -> Result<Vec<u8>> {
    let Guide::Ranked(families) = &mut parts.guide else {
        bail!("only a pack of the refine recipe can hold preferences");
    };
    let mut scores = answers.iter().flat_map(|answer| &answer.rewrites);
    ensure!(
        scores.all(|(_, score)| score.is_finite()),
        "a score is too large to be in nats"
    );
    let mut is_taught = false;
    for family in families {
        let name = |place: usize| fold(&parts.card.styles[family.styles[place]]);
        let paired = family.routes.iter().filter(|route| route.paired);
        let directions = Vec::from_iter(paired.map(|route| (name(route.from), name(route.to))));
        let own = answers
            .iter()
            .filter(|answer| directions.contains(&(fold(&answer.from), fold(&answer.to))));
        if let Some(fitted) = fit_preferences(own.map(|answer| &answer.rewrites[..])) {
            (family.preferences, is_taught) = (Some(fitted), true);
        }
    }
    ensure!(
        is_taught,
        "no answer has two rewrites in a direction that the pack learned from pairs"
    );
    let mut copy = Writer::from_pack(pack);
    parts.write(&mut copy);
    Ok(copy.finish()?)
}
