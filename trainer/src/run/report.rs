//! What a run leaves beside its pack: a report with its curves, and those curves as data.

use std::collections::BTreeMap;

use anyhow::Result;
use restyle_core::Card;
use restyle_core::text::corpus_words;

use super::RunFolder;
use super::dev::PREFIX;
use crate::html::{self, escape};

/// The most points in a curve. A longer one is drawn as means of neighbouring steps.
const POINTS: usize = 120;

fn curve((name, values): (&String, &Vec<f32>)) -> String {
    let size = values.len().div_ceil(POINTS).max(1);
    let point = |(index, run): (usize, &[f32])| {
        (
            (index * size + run.len()) as f64,
            f64::from(run.iter().sum::<f32>()) / run.len() as f64,
        )
    };
    let across = if name.starts_with(PREFIX) {
        "stages scored"
    } else {
        "steps"
    };
    html::curve(
        [across, name],
        &values
            .chunks(size)
            .enumerate()
            .map(point)
            .collect::<Vec<_>>(),
    )
}

pub fn write(folder: &RunFolder, card: &Card, curves: &BTreeMap<String, Vec<f32>>) -> Result<()> {
    let scores = card
        .dev_scores
        .iter()
        .map(|(name, score)| vec![escape(name), score.to_string()]);
    let samples = card.samples.iter().map(|sample| {
        vec![
            escape(&sample.to),
            html::marked_edits(&corpus_words(&sample.before), &corpus_words(&sample.after)),
        ]
    });
    let body = format!(
        "<h2>On held-out sentences</h2>\n<p>The judge is the pack's own classifier. To compare systems, use <code>restyle eval</code>.</p>\n{}\
         <h2>Examples</h2>\n{}<h2>Curves</h2>\n{}<h2>Settings</h2>\n<pre>{}</pre>\n",
        html::table(&["Figure".into(), "From 0 to 100".into()], scores),
        html::table(&["Toward".into(), "Rewrite".into()], samples),
        curves.iter().map(curve).collect::<String>(),
        escape(&card.config),
    );
    folder.write("curves.json", &serde_json::to_vec(curves)?)?;
    folder.write(
        "report.html",
        html::page(&format!("{}, trained by {}", card.name, card.recipe), &body).as_bytes(),
    )
}
