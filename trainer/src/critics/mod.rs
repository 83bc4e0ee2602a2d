//! Counts and fits everything that judges a rewrite. It needs no model and takes under a minute.

mod classifier;
mod contexts;
mod counterparts;
mod detector;
mod endings;
mod frames;
mod language;
mod lexicon;
mod likeness;
mod misfits;
mod mixed;
mod paired;
mod phrases;
mod sift;
mod swaps;
#[cfg(test)]
mod tests;
mod turners;
mod unmarked;

use anyhow::Result;
use restyle_core::detect::{Key, Markers, StyleId, keys};
use restyle_core::rank::{Critics, RankWeights};

pub use classifier::fit_classifier;
pub use detector::{fit_detector, masking_score};
pub use lexicon::count_words;
pub use likeness::WordVectors;
pub use paired::Paired;

/// A sentence in normal form.
pub type Words = Vec<String>;

/// Each style's sentences, with their words hashed.
pub type Keyed = Vec<Vec<Vec<Key>>>;

pub fn keyed(piles: &[Vec<Words>]) -> Keyed {
    piles
        .iter()
        .map(|pile| pile.iter().map(|words| keys(words)).collect())
        .collect()
}

/// Each two of `styles`, once.
fn style_pairs(styles: usize) -> impl Iterator<Item = [StyleId; 2]> {
    (0..styles).flat_map(|second| (0..second).map(move |first| [first, second]))
}

/// What the critics are fitted with, beside the piles.
#[derive(Default)]
pub struct Aids<'a> {
    /// Tells which words are alike in meaning.
    pub vectors: Option<&'a WordVectors<'a>>,
    pub pairs: &'a [Paired],
    pub weights: RankWeights,
    /// The most n-grams in a table.
    pub ngrams: Option<usize>,
}

/// Fits the critics to each style's sentences.
pub fn fit(piles: &[Vec<Words>], aids: Aids) -> Result<Critics> {
    let Aids {
        vectors,
        pairs,
        weights,
        ngrams,
    } = aids;
    let (ignorant, ngrams) = (WordVectors::default(), ngrams.unwrap_or(usize::MAX));
    let keyed = keyed(piles);
    let lexicon = count_words(piles)?;
    let vectors = vectors.unwrap_or(&ignorant);
    let (mut markers, (classifier, language)) = rayon::join(
        || swaps::find_markers(&keyed, &lexicon, vectors, 0.0),
        || {
            (
                fit_classifier(&keyed, ngrams),
                language::fit_language(&keyed, ngrams),
            )
        },
    );
    if pairs.is_empty()
        && let Some(clear) = mixed::clear_sentences(piles, &markers, &classifier, &lexicon)
    {
        let (keyed, lexicon) = (self::keyed(&clear), count_words(&clear)?);
        markers = swaps::find_markers(&keyed, &lexicon, vectors, mixed::SLACK);
    }
    for styles in style_pairs(piles.len()) {
        if frames::revise(&mut markers, piles, styles, &lexicon) {
            endings::add_markers(&mut markers, styles, &lexicon);
        }
    }
    paired::add_markers(&mut markers, pairs, &lexicon);
    let markers = Markers::new(markers, piles.len())?;
    let mut critics = Critics {
        misfits: misfits::find_misfits(&keyed, &lexicon, &markers),
        markers,
        detector: None,
        lexicon,
        classifier,
        language,
        unmarked: Vec::new(),
        weights,
    };
    critics.unmarked = unmarked::measure(piles, &critics);
    Ok(critics)
}
