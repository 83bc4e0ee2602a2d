//! Systems' figures as a table, as JSON, and as a page.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::bleu::tokens;
use super::{Figure, Scored, System};
use crate::html::{self, Dot, escape};
use crate::packs::printable;

/// For each direction.
const EXAMPLES: usize = 10;

/// The first figure of each name and signature.
fn distinct<Key: Ord>(all: &[Scored], key: impl Fn(&Figure) -> Key) -> Vec<&Figure> {
    let mut seen = BTreeSet::new();
    all.iter()
        .flat_map(|scored| &scored.figures)
        .filter(|figure| seen.insert(key(figure)))
        .collect()
}

fn columns(all: &[Scored]) -> Vec<&str> {
    distinct(all, |figure| figure.name.clone())
        .into_iter()
        .map(|figure| figure.name.as_str())
        .collect()
}

fn signatures(all: &[Scored]) -> String {
    let figures = distinct(all, |figure| {
        (figure.name.clone(), figure.signature.clone())
    });
    figures
        .iter()
        .map(|figure| format!("{}: {}\n", figure.name, printable(&figure.signature)))
        .collect()
}

pub fn as_json(all: &[Scored]) -> String {
    let rounded = |value: f64| (100.0 * value).round() / 100.0;
    let entry = |Scored { system, figures }: &Scored| {
        let by_name = |of: &dyn Fn(&Figure) -> Value| {
            figures
                .iter()
                .map(|figure| (figure.name.clone(), of(figure)))
                .collect::<Map<_, _>>()
        };
        let mut fields = by_name(&|figure| json!(rounded(figure.value)));
        fields.insert(
            "intervals".into(),
            by_name(&|figure| json!(figure.interval.map(rounded))).into(),
        );
        fields.insert(
            "signatures".into(),
            by_name(&|figure| json!(figure.signature)).into(),
        );
        (system.name.clone(), Value::from(fields))
    };
    printable(&Value::from_iter(all.iter().map(entry)).to_string()) + "\n"
}

pub fn as_text(all: &[Scored]) -> String {
    let columns = columns(all);
    let cell = |figure: &Figure| {
        format!(
            "{:.1} ±{:.1}",
            figure.value,
            (figure.interval[1] - figure.interval[0]) / 2.0
        )
    };
    let row = |scored: &Scored| {
        let cells = columns
            .iter()
            .map(|name| scored.figure(name).map_or("-".into(), cell));
        [printable(&scored.system.name)]
            .into_iter()
            .chain(cells)
            .collect()
    };
    let head = [""]
        .iter()
        .chain(&columns)
        .map(|name| name.to_string())
        .collect();
    let rows: Vec<Vec<String>> = [head].into_iter().chain(all.iter().map(row)).collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells: String = (1..row.len())
            .map(|column| format!("  {:>1$}", row[column], width(column)))
            .collect();
        format!("{:1$}{cells}\n", row[0], width(0))
    };
    format!(
        "{}\n± is half of the 95% bootstrap interval.\n{}",
        rows.iter().map(line).collect::<String>(),
        signatures(all)
    )
}

fn plot(all: &[Scored]) -> String {
    let across = if columns(all).contains(&"ref_bleu") {
        "ref_bleu"
    } else {
        "self_bleu"
    };
    let dots = all.iter().filter_map(|scored| {
        Some(Dot {
            name: &scored.system.name,
            at: (scored.figure(across)?.value, scored.figure("acc")?.value),
        })
    });
    match &dots.collect::<Vec<_>>()[..] {
        [] => "<p>The plot needs <code>--metrics bleu,acc</code>.</p>\n".into(),
        dots => html::scatter([across, "acc"], dots),
    }
}

/// The same evenly spaced lines for every system.
fn examples(all: &[Scored]) -> String {
    let (copies, systems): (Vec<&System>, Vec<&System>) = all
        .iter()
        .map(|scored| &scored.system)
        .partition(|system| system.name.starts_with(System::COPY));
    let mut page = String::new();
    for (task, sources) in copies.iter().flat_map(|copy| &copy.outputs) {
        page += &format!("<h3>{} → {}</h3>\n", escape(&task.from), escape(&task.to));
        for line in (0..sources.len()).step_by(sources.len().div_ceil(EXAMPLES)) {
            let row = |system: &&System| {
                let edits = html::marked_edits(
                    &tokens(&sources[line]),
                    &tokens(&system.outputs_for(task)?[line]),
                );
                Some(vec![escape(&system.name), edits])
            };
            page += &html::table(
                &[format!("Line {}", line + 1), escape(&sources[line])],
                systems.iter().filter_map(row),
            );
        }
    }
    page
}

pub fn as_html(title: &str, all: &[Scored]) -> String {
    let columns = columns(all);
    let cell = |Figure {
                    value,
                    interval: [low, high],
                    ..
                }: &Figure| format!("{value:.1} <small>{low:.1}–{high:.1}</small>");
    let row = |scored: &Scored| {
        let cells = columns
            .iter()
            .map(|name| scored.figure(name).map(cell).unwrap_or_default());
        [escape(&scored.system.name)]
            .into_iter()
            .chain(cells)
            .collect()
    };
    let head: Vec<String> = ["System"]
        .iter()
        .chain(&columns)
        .map(|name| escape(name))
        .collect();
    let body = format!(
        "<h2>Accuracy against BLEU</h2>\n{}<h2>Figures</h2>\n<p>Each with its 95% bootstrap interval.</p>\n{}<pre>{}</pre>\n<h2>Examples</h2>\n{}",
        plot(all),
        html::table(&head, all.iter().map(row)),
        escape(&signatures(all)),
        examples(all),
    );
    html::page(title, &body)
}
