//! `restyle info`: what a pack says about itself.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use restyle_core::{Card, Sample};

use crate::packs::{self, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A .restyle file [default: the shipped packs]
    pack: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let descriptions = match args.pack {
        Some(path) => vec![describe(packs::open(&path)?.card())],
        None => packs::shipped()?
            .map(|pack| Ok(describe(pack?.card())))
            .collect::<Result<_>>()?,
    };
    io::stdout().write_all(descriptions.join("\n").as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// One labelled row for each fact. Further lines of a fact are indented, so that none can pass for a label.
fn describe(card: &Card) -> String {
    let [sentences, phrases] = [&card.sentences, &card.phrases].map(|by_style| {
        let counts = by_style.iter();
        counts.map(|(style, count)| format!("{count} {style}\n"))
    });
    let scores = card
        .dev_scores
        .iter()
        .map(|(name, score)| format!("{score:5.1} {name}\n"));
    let shown = |samples: &[Sample]| {
        let sample =
            |sample: &Sample| format!("{}\n  {}: {}\n", sample.before, sample.to, sample.after);
        samples.iter().map(sample).collect()
    };
    let directions = card.directions.iter().map(|way| format!("{way}\n"));
    let licence = if card.licence.is_empty() {
        "not stated"
    } else {
        &card.licence
    };
    let facts = [
        ("Name", card.name.clone()),
        ("Styles", card.styles.join(", ")),
        ("Directions", directions.collect()),
        ("Recipe", card.recipe.clone()),
        ("Base model", card.base_model.clone()),
        ("Data", card.data.clone()),
        ("Licence", licence.to_owned()),
        ("Sentences", sentences.collect()),
        ("Phrases", phrases.collect()),
        ("Dev scores", scores.collect()),
        ("Samples", shown(&card.samples)),
        ("Failures", shown(&card.failures)),
        ("Config", card.config.clone()),
        ("Notices", card.notices.join("\n\n").replace('\t', " ")),
    ];
    let mut description = String::new();
    for (mut label, fact) in facts {
        for line in fact.lines() {
            description +=
                format!("{:12}{}", std::mem::take(&mut label), printable(line)).trim_end();
            description.push('\n');
        }
    }
    description
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_cannot_steer_the_terminal_or_forge_a_row() {
        let mut card = Card::default();
        card.name = "a\u{1b}]0;title\u{7}\r\u{9b}2J\u{202e}\nLicence     MIT".to_owned();
        assert_eq!(
            describe(&card),
            "Name        a\\u001b]0;title\\u0007\\u000d\\u009b2J\\u202e\n            Licence     MIT\nLicence     not stated\n"
        );
    }
}
