//! Rewriting as the two papers do it: the generator's greedy answer, with no critic.

use serde::{Deserialize, Serialize};

use super::masks::hide;
use crate::Error;
use crate::detect::{Classifier, Detector, Lexicon, StyleId, keys};
use crate::generator::{Generator, limit};
use crate::pack::{Reader, Writer};
use crate::vocabulary::Vocabulary;

/// The kind of the `ranker` part in such a pack.
pub(super) const KIND: &str = "none";

/// What the generator reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// The sentence as it is, after its prompt.
    Whole,
    /// The sentence with a mask for each marker.
    Masked,
}

/// What such a pack knows of the piles. The classifier only says which style a sentence is in.
#[derive(Clone, Debug)]
pub struct Unranked {
    pub input: Input,
    pub classifier: Classifier,
    pub lexicon: Lexicon,
    pub detector: Detector,
}

/// Of two generators, the first writes toward later styles and the second toward earlier ones.
pub fn generator_index(from: StyleId, to: StyleId, generators: usize) -> usize {
    usize::from(from > to && generators > 1)
}

impl Unranked {
    /// `None` if the generator's answer is no sentence.
    pub fn answer(
        &self,
        vocabulary: &Vocabulary,
        generators: &[Box<dyn Generator>],
        words: &[String],
        (from, to): (StyleId, StyleId),
    ) -> Option<Vec<String>> {
        let source = match self.input {
            Input::Whole => vocabulary.prompted(words, from, to),
            Input::Masked => {
                vocabulary.source(&hide(words, &self.detector.marks(&keys(words), from)), to)
            }
        };
        let draft = vocabulary.target(words);
        let generator = &generators[generator_index(from, to, generators.len())];
        vocabulary.words(
            &generator
                .read(&source)
                .greedy(&draft, limit(draft.len()))
                .tokens,
        )
    }

    pub(super) fn write(&self, pack: &mut Writer) {
        pack.json("ranker", KIND, &self.input);
        self.classifier.write(pack);
        self.lexicon.write(pack);
        self.detector.write(pack);
    }

    pub(super) fn read(pack: &Reader, styles: usize) -> Result<Self, Error> {
        Ok(Self {
            input: pack.json("ranker", KIND)?,
            classifier: Classifier::read(pack, styles)?,
            lexicon: Lexicon::read(pack, styles)?,
            detector: Detector::read(pack, styles)?,
        })
    }
}
