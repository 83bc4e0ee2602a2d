//! What a run's pack says about itself, apart from its scores.

use std::path::Path;

use anyhow::Result;
use restyle_core::pack::Reader;
use restyle_core::rewrite::{Guide, Route};
use restyle_core::{Card, Direction};

use crate::config::Config;
use crate::critics::Paired;
use crate::exchange::{RUN_MODELS, RUN_PACK};
use crate::recipe::Trained;

/// Packs are handed on, so they name a local base without the path to it.
fn without_folders(base: &str) -> String {
    let local = Path::new(base).canonicalize().ok();
    let name = local.as_deref().and_then(Path::file_name);
    name.map_or(base.into(), |name| name.to_string_lossy().into_owned())
}

/// The model that `base` came from, if it is a pack or the model in a run's folder.
fn origin(base: &str) -> Option<String> {
    let base = Path::new(base);
    let is_of_run = base.is_dir() && RUN_MODELS.iter().any(|name| base.ends_with(name));
    let pack = match is_of_run {
        true => base.with_file_name(RUN_PACK),
        false => base.into(),
    };
    let bytes = std::fs::read(pack).ok()?;
    let card: Card = Reader::open(&bytes).ok()?.json("card", "card").ok()?;
    Some(card.base_model)
}

/// Both statements, or the one that says it all.
fn joined(old: &str, new: &str) -> String {
    match (old.contains(new), new.contains(old)) {
        (true, _) => old.to_owned(),
        (_, true) => new.to_owned(),
        _ => format!("{old}; {new}"),
    }
}

fn directions(
    Trained {
        guide, sentences, ..
    }: &Trained,
    old: &Card,
) -> Vec<Direction> {
    let ends =
        |route: &Route, styles: &[usize]| (styles[route.from], styles[route.to], route.paired);
    let mut all: Vec<_> = match guide {
        Guide::Ranked(families) => families
            .iter()
            .flat_map(|family| {
                family
                    .routes
                    .iter()
                    .map(|route| ends(route, &family.styles))
            })
            .collect(),
        Guide::Unranked(_) => Route::all(sentences.styles.len())
            .iter()
            .map(|route| (route.from, route.to, false))
            .collect(),
    };
    all.sort_by_key(|&(from, to, paired)| (from, to, !paired));
    all.dedup_by_key(|&mut (from, to, _)| (from, to));
    let direction = |(from, to, paired): (usize, usize, bool)| {
        let given = sentences
            .pairs
            .iter()
            .find(|pairs| (pairs.from, pairs.to) == (from, to));
        let [from, to] = [from, to].map(|style| sentences.styles[style].clone());
        let before = old
            .directions
            .iter()
            .find(|way| paired && way.from == from && way.to == to);
        let pairs = given.map(Paired::distinct).or(before.map(|way| way.pairs));
        Direction::new(from, to, pairs.unwrap_or(0))
    };
    all.into_iter().map(direction).collect()
}

/// `old` is the card of a base pack whose styles stay, or else empty. Its credit, notices and samples carry over.
pub fn card(config: &Config, notices: Vec<String>, trained: &Trained, old: Card) -> Result<Card> {
    let origin = origin(&config.base);
    let mut config = Config {
        base: without_folders(&trained.generators[0].name),
        ..config.clone()
    };
    let critics = [
        &mut config.cyclegan.classifier,
        &mut config.cyclegan.discriminator,
    ];
    let teacher = config.teacher.as_mut().map(|teacher| &mut teacher.base);
    for name in critics.into_iter().chain(teacher) {
        *name = without_folders(name);
    }
    let (styles, piles) = (&trained.sentences.styles, &trained.sentences.train);
    let mut card = old.clone();
    card.name = match config.card.name.is_empty() {
        true => styles.join(" ↔ "),
        false => config.card.name.clone(),
    };
    card.styles = styles.clone();
    card.directions = directions(trained, &old);
    card.recipe = config.recipe.name();
    for (style, pile) in styles.iter().zip(piles) {
        card.sentences.entry(style.clone()).or_insert(pile.len());
    }
    card.config = config.to_toml()?;
    card.data = joined(&old.data, &config.card.data);
    card.licence = joined(&old.licence, &config.card.licence);
    for notice in notices {
        if !card.notices.contains(&notice) {
            card.notices.push(notice);
        }
    }
    card.base_model = origin.unwrap_or(config.base);
    Ok(card)
}
