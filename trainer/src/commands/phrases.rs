//! `restyle phrases`: a copy of a pack that always replaces some phrases.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use restyle_core::pack::{Reader, Writer};
use restyle_core::rewrite::{Guide, Parts, PhraseRows, Phrasebook};

use crate::corpus::{check_phrase_count, fold, name_and_path, read_phrases};
use crate::exchange::{create_pack, read_pack};
use crate::packs::{printable, printable_error, shipped_bytes_with};

#[derive(clap::Args)]
pub struct Args {
    /// A style to rewrite toward, and a CSV, TSV or JSON Lines table with the columns `phrase` and `replacement`
    #[arg(value_name = "STYLE=FILE", value_parser = name_and_path, required = true)]
    tables: Vec<(String, PathBuf)>,
    /// The pack to copy [default: the shipped one that has the first style]
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
    /// Drop the phrases that the pack has for these styles
    #[arg(long)]
    replace: bool,
    /// The .restyle file to create
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    create_pack(&args.out, || {
        let named = || args.pack.clone().unwrap_or_default().display().to_string();
        let bytes = match &args.pack {
            Some(path) => Cow::from(read_pack(path).with_context(named)?),
            None => shipped_bytes_with(&args.tables[0].0)?.into(),
        };
        let opened = Reader::open(&bytes).and_then(|pack| Ok((Parts::read(&pack)?, pack)));
        let (parts, pack) = opened.map_err(printable_error).with_context(named)?;
        with_phrases(&pack, parts, &args)
    })?;
    Ok(ExitCode::SUCCESS)
}

/// All other parts keep their bytes. Of two rows for one phrase, the later table's holds.
fn with_phrases(pack: &Reader, parts: Parts, args: &Args) -> Result<Vec<u8>> {
    let Parts {
        mut card,
        phrases,
        guide,
        ..
    } = parts;
    ensure!(
        matches!(guide, Guide::Ranked(_)),
        "only a pack of the refine recipe can hold phrases"
    );
    let table = |(style, path): &(String, PathBuf)| {
        let known = || Vec::from_iter(card.targets().map(|name| printable(name))).join(", ");
        let name = card.targets().find(|name| fold(name) == fold(style));
        let to = card.styles.iter().position(|other| Some(other) == name);
        let to = to.with_context(|| {
            format!(
                "the pack does not write the style {style:?}; choose one of: {}",
                known()
            )
        })?;
        Ok((to, read_phrases(path)?))
    };
    let tables = args.tables.iter().map(table).collect::<Result<Vec<_>>>()?;

    let mut rows: PhraseRows = phrases.rows().collect();
    rows.retain(|(style, _), _| !args.replace || tables.iter().all(|(to, _)| to != style));
    for (to, table) in &tables {
        let phrases: HashSet<String> = table.keys().map(|old| old.to_lowercase()).collect();
        rows.retain(|(style, old), _| style != to || !phrases.contains(&old.to_lowercase()));
        rows.extend(table.iter().map(|(old, new)| ((*to, &old[..]), &new[..])));
    }
    check_phrase_count(rows.len())?;
    card.phrases.clear();
    for (to, _) in rows.keys() {
        *card.phrases.entry(card.styles[*to].clone()).or_default() += 1;
    }
    let mut copy = Writer::from_pack(pack);
    copy.json("card", "card", &card);
    Phrasebook::new(&rows)?.write(&mut copy);
    Ok(copy.finish()?)
}
