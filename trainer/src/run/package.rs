//! Quantizes the trained generators, scores them, and writes the pack.

use anyhow::{Context, Result};
use restyle_core::pack::{Bits, Reader, Writer};
use restyle_core::rewrite::Parts;
use restyle_core::{Card, Pack};

use super::rounding::keeping_changes;
use super::{RunFolder, dev};
use crate::exchange::{RUN_MODELS, RUN_PACK};
use crate::model::Base;
use crate::recipe::Sentences;

/// The size that a pack aims to stay under, less some room for its scores and samples.
const TARGET_BYTES: usize = 24_950_000;

fn sealed(mut generator: Writer, parts: &Parts) -> Result<Vec<u8>> {
    parts.write(&mut generator);
    Ok(generator.finish()?)
}

/// Writes `trained` and its pack into the run's folder. Returns the pack's card, and a summary for the user.
/// `origin` is the generator that they started from, if that was a pack's.
pub fn write_pack(
    folder: &RunFolder,
    trained: &[Base],
    origin: Option<&Base>,
    mut parts: Parts,
    bits: Option<Bits>,
    sentences: &Sentences,
) -> Result<(Card, String)> {
    let rest = sealed(Writer::new(), &parts)?.len();
    let fits = |width: &Bits| {
        let sizes = trained
            .iter()
            .map(|model| width.generator_size(&model.weights));
        rest + sizes.sum::<usize>() <= TARGET_BYTES
    };
    let widest = || Bits::ALL.into_iter().rfind(fits);
    let width = bits.or_else(widest).unwrap_or(Bits::Four);
    let mut generator = Writer::new();
    for model in trained {
        let kept = origin.map(|origin| keeping_changes(model, origin, width));
        let kept = kept.transpose()?;
        generator.generator(
            &model.config,
            kept.as_ref().unwrap_or(&model.weights),
            width,
        )?;
    }

    let unscored = sealed(generator, &parts)?;
    dev::score_pack(&Pack::from_bytes(&unscored)?, &mut parts, sentences);
    let bytes = sealed(Writer::from_pack(&Reader::open(&unscored)?), &parts)?;
    for (model, name) in trained.iter().zip(RUN_MODELS) {
        model.save(&folder.join(name)).context(
            "the model was not saved; if the disk is full, free some space and add --resume",
        )?;
    }
    folder.write(RUN_PACK, &bytes)?;

    let scores = parts
        .card
        .dev_scores
        .iter()
        .map(|(name, score)| format!("  {name} {score}\n"));
    let (path, megabytes) = (folder.join(RUN_PACK), bytes.len() as f32 / 1e6);
    let summary = format!(
        "scores on held-out sentences:\n{}wrote {} ({megabytes:.1} MB)",
        scores.collect::<String>(),
        path.display()
    );
    Ok((parts.card, summary))
}
