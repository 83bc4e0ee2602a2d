//! Judges candidate rewrites by style, content kept and fluency. Training and serving share it.

mod clauses;
mod content;
mod fluency;
mod judge;
mod misfits;
mod style;
mod unmarked;
mod weights;

pub use clauses::WHOLE;
pub use fluency::{LanguageModel, NATS_PER_UNIT};
pub use judge::{Candidate, Judge};
pub use misfits::{Misfits, subjects};
pub use style::Active;
pub use unmarked::Unmarked;
pub(crate) use weights::is_zero;
pub use weights::{PairedWeights, RankWeights};

use crate::Error;
use crate::detect::{Classifier, Detector, Lexicon, Markers, Table};
use crate::pack::{Reader, Writer};

/// Everything that is counted from the piles rather than learned by the generator.
#[derive(Clone, Debug)]
pub struct Critics {
    pub lexicon: Lexicon,
    pub markers: Markers,
    /// Chooses the words to mask in place of the markers and the classifier, where it did better.
    pub detector: Option<Detector>,
    pub classifier: Classifier,
    pub language: LanguageModel,
    pub misfits: Misfits,
    /// By target style.
    pub unmarked: Vec<Unmarked>,
    pub weights: RankWeights,
}

impl Critics {
    pub fn write(&self, pack: &mut Writer) {
        self.lexicon.write(pack);
        self.detector
            .iter()
            .for_each(|detector| detector.write(pack));
        pack.json("markers", "swaps", &self.markers.entries());
        self.classifier.write(pack);
        pack.bytes("language", "trigram-backoff", self.language.0.to_bytes());
        pack.bytes("misfits", "marker-noun", self.misfits.0.to_bytes());
        pack.json("unmarked", "by-style", &self.unmarked);
        pack.json("ranker", "linear", &self.weights);
    }

    pub fn read(pack: &Reader, styles: usize) -> Result<Critics, Error> {
        let table = |name, kind, width| Table::from_bytes(pack.bytes(name, kind)?, width);
        let unmarked: Vec<Unmarked> = pack.json("unmarked", "by-style")?;
        let is_sound =
            |plain: &Unmarked| plain.log_odds.is_finite() && (0.0..=1.0).contains(&plain.openness);
        if unmarked.len() != styles || !unmarked.iter().all(is_sound) {
            return Err(Error::Damaged(
                "its figures for plain sentences are out of range".into(),
            ));
        }
        Ok(Critics {
            unmarked,
            lexicon: Lexicon::read(pack, styles)?,
            detector: pack
                .kind("detector")
                .map(|_| Detector::read(pack, styles))
                .transpose()?,
            markers: Markers::new(pack.compact_json("markers", "swaps")?, styles)?,
            classifier: Classifier::read(pack, styles)?,
            language: LanguageModel(table("language", "trigram-backoff", 2 * styles)?),
            misfits: Misfits(table("misfits", "marker-noun", 1)?),
            weights: pack.json("ranker", "linear")?,
        })
    }
}
