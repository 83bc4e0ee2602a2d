//! A logistic regression on runs of one to three words, which says how a text reads.

use super::{Key, StyleId, Table, ngrams, padded};
use crate::Error;
use crate::pack::{Reader, Writer};

/// What one unit of a stored weight adds to a logit.
pub const WEIGHT_STEP: f32 = 1.0 / 24.0;

/// One signed byte for each n-gram and style.
#[derive(Clone, Debug)]
pub struct Classifier(pub Table);

impl Classifier {
    pub fn write(&self, pack: &mut Writer) {
        pack.bytes("classifier", "ngram-logistic", self.0.to_bytes());
    }

    pub fn read(pack: &Reader, styles: usize) -> Result<Classifier, Error> {
        Table::from_bytes(pack.bytes("classifier", "ngram-logistic")?, styles).map(Classifier)
    }

    /// Each style's logit for a whole sentence.
    pub fn logits(&self, sentence: &[Key]) -> Vec<f32> {
        self.evidence(&padded(sentence))
    }

    /// Each style's logit from a stretch of words alone, wherever it stands.
    pub fn evidence(&self, words: &[Key]) -> Vec<f32> {
        let mut logits = vec![0.0; self.0.width()];
        for row in ngrams(words).filter_map(|(_, _, key)| self.0.get(key)) {
            for (logit, &weight) in logits.iter_mut().zip(row) {
                *logit += f32::from(weight.cast_signed()) * WEIGHT_STEP;
            }
        }
        logits
    }

    /// For each word, how much of the lead of `from` over `to` would go with it, in nats.
    pub fn blame(&self, sentence: &[Key], from: StyleId, to: StyleId) -> Vec<f32> {
        let words = padded(sentence);
        let mut blame = vec![0.0; words.len()];
        for (start, length, key) in ngrams(&words) {
            let Some(row) = self.0.get(key) else { continue };
            let lead = f32::from(row[from].cast_signed()) - f32::from(row[to].cast_signed());
            blame[start..start + length]
                .iter_mut()
                .for_each(|blame| *blame += lead * WEIGHT_STEP);
        }
        blame[1..=sentence.len()].to_vec()
    }
}

/// The style with the highest logit.
pub fn likeliest(logits: &[f32]) -> StyleId {
    (0..logits.len())
        .max_by(|&a, &b| logits[a].total_cmp(&logits[b]))
        .unwrap_or(0)
}

/// The style other than `style` with the highest logit.
pub fn rival(logits: &[f32], style: StyleId) -> StyleId {
    let others = (0..logits.len()).filter(|&other| other != style);
    others
        .max_by(|&a, &b| logits[a].total_cmp(&logits[b]))
        .unwrap_or(style)
}

/// How far `style` leads its strongest rival, in nats.
pub fn log_odds(logits: &[f32], style: StyleId) -> f32 {
    logits[style] - logits[rival(logits, style)]
}

/// The softmax of `logits`.
pub fn probabilities(logits: &[f32]) -> Vec<f32> {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let weights: Vec<f32> = logits.iter().map(|logit| libm::expf(logit - top)).collect();
    let total: f32 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}
