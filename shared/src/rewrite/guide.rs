//! What steers a pack's generator: critics that rank its candidates, or only a detector.

use super::unranked::{self, Unranked};
use crate::Error;
use crate::detect::{Classifier, Key, Lexicon};
use crate::pack::{Reader, Writer};
use crate::rank::Critics;

/// How strongly a word must carry a style to be taken for a marker even where it looks like a name.
const SURE_MARKER: f32 = 0.5;

#[derive(Clone, Debug)]
pub enum Guide {
    Ranked(Box<Critics>),
    Unranked(Box<Unranked>),
}

impl Guide {
    pub fn classifier(&self) -> &Classifier {
        match self {
            Guide::Ranked(critics) => &critics.classifier,
            Guide::Unranked(unranked) => &unranked.classifier,
        }
    }

    pub(super) fn lexicon(&self) -> &Lexicon {
        match self {
            Guide::Ranked(critics) => &critics.lexicon,
            Guide::Unranked(unranked) => &unranked.lexicon,
        }
    }

    pub(super) fn is_marker(&self, word: Key, styles: usize) -> bool {
        match self {
            Guide::Ranked(critics) => {
                (0..styles).any(|style| critics.markers.carries(word, style) >= SURE_MARKER)
            }
            Guide::Unranked(unranked) => unranked.detector.is_salient(word),
        }
    }

    pub(super) fn write(&self, pack: &mut Writer) {
        match self {
            Guide::Ranked(critics) => critics.write(pack),
            Guide::Unranked(unranked) => unranked.write(pack),
        }
    }

    pub(super) fn read(pack: &Reader, styles: usize) -> Result<Guide, Error> {
        Ok(match pack.kind("ranker") {
            Some(unranked::KIND) => Guide::Unranked(Unranked::read(pack, styles)?.into()),
            _ => Guide::Ranked(Critics::read(pack, styles)?.into()),
        })
    }
}
