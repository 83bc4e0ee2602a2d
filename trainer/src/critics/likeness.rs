//! How alike two words are apart from the piles: in spelling, and in the base model's embedding.
//! It settles which goes with which when several words share the same contexts.

use restyle_core::detect::ramp;
use restyle_core::generator::Tensor32;
use restyle_core::vocabulary::Speller;

/// The base model's view of words. The default knows none.
#[derive(Default)]
pub struct WordVectors<'a> {
    model: Option<(&'a Speller, &'a Tensor32, Vec<f32>)>,
}

impl<'a> WordVectors<'a> {
    /// `embedding` is `[token, width]`.
    pub fn new(speller: &'a Speller, embedding: &'a Tensor32) -> WordVectors<'a> {
        let (tokens, width) = (embedding.shape[0], embedding.shape[1]);
        let mut mean = vec![0.0; width];
        for row in embedding.values.chunks(width) {
            mean.iter_mut()
                .zip(row)
                .for_each(|(mean, value)| *mean += value / tokens as f32);
        }
        WordVectors {
            model: Some((speller, embedding, mean)),
        }
    }

    /// How alike two phrases are in meaning (a cosine) and in spelling (from 0, for all but close variants, to 1).
    pub fn likeness(&self, a: &[&str], b: &[&str]) -> (f32, f32) {
        (
            dot(&self.vector(a), &self.vector(b)),
            ramp(spelling_likeness(a, b), 0.6, 0.8),
        )
    }

    /// The centred sum of the embeddings of a phrase's pieces, of length 1; empty without a model.
    fn vector(&self, words: &[&str]) -> Vec<f32> {
        let Some((speller, embedding, mean)) = &self.model else {
            return Vec::new();
        };
        let mut sum = vec![0.0f32; mean.len()];
        for token in words.iter().flat_map(|word| speller.spell(word)) {
            let row = &embedding.values[token as usize * mean.len()..][..mean.len()];
            sum.iter_mut()
                .zip(row.iter().zip(mean))
                .for_each(|(sum, (value, mean))| *sum += value - mean);
        }
        let length = dot(&sum, &sum).sqrt().max(f32::MIN_POSITIVE);
        sum.into_iter().map(|value| value / length).collect()
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The Dice coefficient of two phrases' letter pairs: near 1 for "e-mail" and "email", or "colour" and "color".
fn spelling_likeness(a: &[&str], b: &[&str]) -> f32 {
    let pairs = |words: &[&str]| {
        let letters: Vec<char> = format!("^{}$", words.concat().replace('-', ""))
            .chars()
            .collect();
        letters
            .windows(2)
            .map(|pair| (pair[0], pair[1]))
            .collect::<Vec<_>>()
    };
    let (a, mut b) = (pairs(a), pairs(b));
    let total = a.len() + b.len();
    let mut take = |pair| {
        b.iter()
            .position(|other| other == pair)
            .map(|place| b.swap_remove(place))
    };
    let shared = a.iter().filter_map(&mut take).count();
    2.0 * shared as f32 / total as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variant_spellings_are_alike_and_other_words_are_not() {
        assert_eq!(spelling_likeness(&["web", "site"], &["website"]), 1.0);
        assert_eq!(spelling_likeness(&["e-mail"], &["email"]), 1.0);
        assert!(spelling_likeness(&["colour"], &["color"]) > 0.75);
        assert!(spelling_likeness(&["colour"], &["center"]) < 0.35);
    }
}
