//! Qian et al.'s detectors of the words that carry a style: by frequency, by attention, and joint.

use serde::{Deserialize, Serialize};

use super::{Key, StyleId, Table, probabilities, runs};
use crate::Error;
use crate::pack::{Reader, Writer};

/// The most words in an n-gram that has a salience.
pub const LONGEST_GRAM: usize = 4;
/// What one unit of a stored byte adds to a log salience or to an attention score.
pub const SCORE_STEP: f32 = 1.0 / 16.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Frequency,
    Attention,
    #[default]
    Joint,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Criterion {
    pub method: Method,
    /// The salience above which frequency alone marks an n-gram.
    pub threshold: f32,
}

/// Both tables hold a signed byte for each style.
#[derive(Clone, Debug)]
pub struct Detector {
    pub criterion: Criterion,
    /// The log of equation 1, by n-gram.
    pub salience: Table,
    /// The scores under equation 2's softmax, by word.
    pub attention: Table,
}

/// What the detector finds in one word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored {
    /// The highest log salience of an n-gram that holds it.
    pub salience: f32,
    /// Its share of the sentence's attention.
    pub attention: f32,
    /// One of these or their product, by the method.
    pub score: f32,
    pub is_marker: bool,
}

/// Equation 1, from an n-gram's count in a style and in all the others.
pub fn salience(own: u32, others: u32, smoothing: f32) -> f32 {
    (own as f32 + smoothing) / (others as f32 + smoothing)
}

/// Equation 4.
pub fn joint_score(attention: f32, log_salience: f32) -> f32 {
    attention * log_salience
}

/// Equation 3. A score of 0 or less speaks for no style or for another, whatever the mean.
fn above_mean(scores: &[f32]) -> impl Iterator<Item = bool> {
    let mean = scores.iter().sum::<f32>() / scores.len() as f32;
    scores
        .iter()
        .map(move |&score| score >= mean && score > 0.0)
}

fn look_up(table: &Table, key: Key, style: StyleId) -> f32 {
    table
        .get(key)
        .map_or(0.0, |row| f32::from(row[style].cast_signed()) * SCORE_STEP)
}

impl Detector {
    fn saliences(&self, words: &[Key], style: StyleId) -> Vec<f32> {
        let mut highest = vec![f32::MIN; words.len()];
        for (start, length, key) in runs(words, LONGEST_GRAM) {
            let salience = look_up(&self.salience, key, style);
            highest[start..start + length]
                .iter_mut()
                .for_each(|highest| *highest = highest.max(salience));
        }
        highest
    }

    /// Equation 2.
    fn attention(&self, words: &[Key], style: StyleId) -> Vec<f32> {
        let scores: Vec<f32> = words
            .iter()
            .map(|&word| look_up(&self.attention, word, style))
            .collect();
        probabilities(&scores)
    }

    /// Scores each word of a sentence that is in `style`.
    pub fn score(&self, words: &[Key], style: StyleId) -> Vec<Scored> {
        let Criterion { method, threshold } = self.criterion;
        let (salience, attention) = (self.saliences(words, style), self.attention(words, style));
        let score = |word: usize| match method {
            Method::Frequency => salience[word],
            Method::Attention => attention[word],
            Method::Joint => joint_score(attention[word], salience[word]),
        };
        let scores: Vec<f32> = (0..words.len()).map(score).collect();
        let scored = |(word, is_above): (usize, bool)| Scored {
            salience: salience[word],
            attention: attention[word],
            score: scores[word],
            is_marker: match method {
                Method::Frequency => salience[word] > libm::logf(threshold),
                _ => is_above,
            },
        };
        above_mean(&scores).enumerate().map(scored).collect()
    }

    /// Whether each word of a sentence in `style` is part of a marker.
    pub fn marks(&self, words: &[Key], style: StyleId) -> Vec<bool> {
        self.score(words, style)
            .iter()
            .map(|word| word.is_marker)
            .collect()
    }

    /// Whether `word` alone is salient enough to mark some style.
    pub fn is_salient(&self, word: Key) -> bool {
        let least = libm::logf(self.criterion.threshold);
        (0..self.salience.width()).any(|style| look_up(&self.salience, word, style) > least)
    }

    pub fn write(&self, pack: &mut Writer) {
        pack.json("detector", "qian", &self.criterion);
        pack.bytes("salience", "ngram", self.salience.to_bytes());
        pack.bytes("attention", "word", self.attention.to_bytes());
    }

    pub fn read(pack: &Reader, styles: usize) -> Result<Detector, Error> {
        Ok(Detector {
            criterion: pack.json("detector", "qian")?,
            salience: Table::from_bytes(pack.bytes("salience", "ngram")?, styles)?,
            attention: Table::from_bytes(pack.bytes("attention", "word")?, styles)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detect::keys;

    fn detector(method: Method) -> Detector {
        let table = |entries: &[(&str, i8)], key: fn(&[Key]) -> Key| {
            let entry = |&(gram, units): &(&str, i8)| {
                (
                    key(&keys(&gram.split(' ').collect::<Vec<_>>())),
                    vec![units.cast_unsigned(), (-units).cast_unsigned()],
                )
            };
            Table::new(2, entries.iter().map(entry))
        };
        Detector {
            criterion: Criterion {
                method,
                threshold: 15.0,
            },
            salience: table(&[("rude", 32), ("the manager", 48)], Key::run),
            attention: table(&[("rude", 48), ("kind", 48)], |words| words[0]),
        }
    }

    #[test]
    fn each_method_alone_errs_where_the_joint_one_does_not() {
        let words = keys(&["the", "manager", "is", "rude", "not", "kind"]);
        let marked = |method| {
            detector(method)
                .marks(&words, 0)
                .iter()
                .map(|&is| if is { 'x' } else { '.' })
                .collect::<String>()
        };
        assert_eq!(marked(Method::Frequency), "xx....");
        assert_eq!(marked(Method::Attention), "...x.x");
        assert_eq!(marked(Method::Joint), "...x..");
        let rude = detector(Method::Joint).score(&words, 0)[3];
        let share = 3f32.exp() / (4.0 + 2.0 * 3f32.exp());
        assert!((rude.attention - share).abs() < 1e-6 && (rude.score - 2.0 * share).abs() < 1e-6);
        assert!(!detector(Method::Joint).marks(&words, 1).contains(&true));
        assert_eq!(salience(29, 1, 1.0), 15.0);
    }
}
