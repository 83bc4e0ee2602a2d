//! BLEU as sacreBLEU computes it, with its `13a` tokens and exponential smoothing.

use std::hash::Hash;
use std::iter::Sum;

use rustc_hash::FxHashMap;

const ORDERS: usize = 4;

/// All that BLEU needs of one line, or summed over many.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    matched: [usize; ORDERS],
    total: [usize; ORDERS],
    /// Of the reference that is nearest in length, or the shorter of two.
    reference_length: usize,
}

fn tally<T: Hash + Eq>(tokens: &[T], order: usize) -> FxHashMap<&[T], usize> {
    let mut counts = FxHashMap::default();
    tokens
        .windows(order)
        .for_each(|gram| *counts.entry(gram).or_default() += 1);
    counts
}

impl Counts {
    pub fn new<T: Hash + Eq>(output: &[T], references: &[impl AsRef<[T]>]) -> Counts {
        let lengths = references.iter().map(|reference| reference.as_ref().len());
        let nearest = lengths.min_by_key(|&length| (length.abs_diff(output.len()), length));
        let mut counts = Counts {
            reference_length: nearest.unwrap_or(0),
            ..Counts::default()
        };
        for order in 0..ORDERS {
            let allowed: Vec<_> = references
                .iter()
                .map(|reference| tally(reference.as_ref(), order + 1))
                .collect();
            for (gram, count) in tally(output, order + 1) {
                let most = allowed.iter().filter_map(|counts| counts.get(gram)).max();
                counts.matched[order] += count.min(most.copied().unwrap_or(0));
                counts.total[order] += count;
            }
        }
        counts
    }

    /// From 0 to 100. A line of under four tokens scores 0, as the order is never reduced.
    pub fn bleu(&self) -> f64 {
        if self.matched[0] == 0 || self.total.contains(&0) {
            return 0.0;
        }
        let mut stand_in = 1.0;
        let log_precision = |(&matched, total): (&usize, usize)| {
            if matched == 0 {
                stand_in /= 2.0;
            }
            (if matched == 0 {
                stand_in
            } else {
                matched as f64
            } / total as f64)
                .ln()
        };
        let mean = self
            .matched
            .iter()
            .zip(self.total)
            .map(log_precision)
            .sum::<f64>()
            / ORDERS as f64;
        let brevity = (1.0 - self.reference_length as f64 / self.total[0] as f64).min(0.0);
        100.0 * (mean + brevity).exp()
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Counts>>(lines: I) -> Counts {
        lines.fold(Counts::default(), |sum, line| Counts {
            matched: std::array::from_fn(|order| sum.matched[order] + line.matched[order]),
            total: std::array::from_fn(|order| sum.total[order] + line.total[order]),
            reference_length: sum.reference_length + line.reference_length,
        })
    }
}

/// Rewrites each pair of neighbours that `splits`, from left to right and without overlaps.
fn split_pairs(
    text: &str,
    splits: impl Fn(char, char) -> bool,
    write: fn(char, char) -> [char; 4],
) -> String {
    let (mut out, mut chars) = (String::new(), text.chars().peekable());
    while let Some(first) = chars.next() {
        match chars.next_if(|&second| splits(first, second)) {
            Some(second) => out.extend(write(first, second)),
            None => out.push(first),
        }
    }
    out
}

/// The tokens of `mteval-v13a`, in lower case.
pub fn tokens(line: &str) -> Vec<String> {
    let entities = [
        ("<skipped>", ""),
        ("&quot;", "\""),
        ("&amp;", "&"),
        ("&lt;", "<"),
        ("&gt;", ">"),
    ];
    let line = entities
        .iter()
        .fold(line.to_lowercase(), |line, (entity, text)| {
            line.replace(entity, text)
        });
    let mut text = String::from(" ");
    for c in line.chars() {
        match c.is_ascii_punctuation() && !"',-.".contains(c) {
            true => text.extend([' ', c, ' ']),
            false => text.push(c),
        }
    }
    text.push(' ');
    // A stop or a comma stays joined only between digits, and a hyphen unless it follows one.
    let is_stop = |c| c == '.' || c == ',';
    let text = split_pairs(
        &text,
        |a, b| !a.is_ascii_digit() && is_stop(b),
        |a, b| [a, ' ', b, ' '],
    );
    let text = split_pairs(
        &text,
        |a, b| is_stop(a) && !b.is_ascii_digit(),
        |a, b| [' ', a, ' ', b],
    );
    let text = split_pairs(
        &text,
        |a, b| a.is_ascii_digit() && b == '-',
        |a, b| [a, ' ', b, ' '],
    );
    text.split_whitespace().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Reference {
        rows: Vec<[String; 3]>,
        lines: Vec<f64>,
        corpus: f64,
        single: f64,
    }

    #[test]
    fn scores_equal_those_of_sacrebleu() {
        let Reference {
            rows,
            lines,
            corpus,
            single,
        } = serde_json::from_str(include_str!("../../../tests/fixtures/bleu/reference.json"))
            .unwrap();
        let counts = |references: usize| {
            let rows = rows
                .iter()
                .map(|row| row.each_ref().map(|line| tokens(line)));
            rows.map(move |row| Counts::new(&row[0], &row[1..=references]))
        };
        let wholes = [counts(2).sum::<Counts>(), counts(1).sum()];
        for (counts, expected) in counts(2)
            .chain(wholes)
            .zip(lines.into_iter().chain([corpus, single]))
        {
            assert!(
                (counts.bleu() - expected).abs() < 1e-9,
                "{counts:?} should give {expected}"
            );
        }
    }
}
