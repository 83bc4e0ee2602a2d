//! A pack, opened: everything that rewriting needs.

use std::sync::Arc;

use super::{Guide, Phrasebook, Proposer, Rewriter};
use crate::generator::Generator;
use crate::pack::{Reader, Writer};
use crate::text::{Conventions, Dictionary};
use crate::vocabulary::{Pieces, Vocabulary};
use crate::{Card, Error};

/// The most styles in one pack.
pub const MAX_STYLES: usize = 32;

/// A pack's parts other than its generators.
#[derive(Clone, Debug)]
pub struct Parts {
    pub card: Card,
    pub pieces: Pieces,
    /// By style.
    pub conventions: Vec<Conventions>,
    pub dictionary: Dictionary,
    pub phrases: Phrasebook,
    pub guide: Guide,
}

impl Parts {
    pub fn write(&self, pack: &mut Writer) {
        pack.json("card", "card", &self.card);
        pack.json("vocabulary", "unigram", &self.pieces);
        pack.json("conventions", "by-style", &self.conventions);
        self.dictionary.write(pack);
        self.phrases.write(pack);
        self.guide.write(pack);
    }

    pub fn read(pack: &Reader) -> Result<Parts, Error> {
        let card: Card = pack.json("card", "card")?;
        let conventions: Vec<Conventions> = pack.json("conventions", "by-style")?;
        let styles = card.styles.len();
        if !(2..=MAX_STYLES).contains(&styles) || conventions.len() != styles {
            return Err(Error::Damaged("its parts disagree on its styles".into()));
        }
        let (pieces, guide) = (
            pack.json("vocabulary", "unigram")?,
            Guide::read(pack, styles)?,
        );
        Ok(Parts {
            card,
            pieces,
            conventions,
            dictionary: Dictionary::read(pack)?,
            phrases: Phrasebook::read(pack, styles)?,
            guide,
        })
    }
}

pub(super) struct Contents {
    pub card: Card,
    pub conventions: Vec<Conventions>,
    pub dictionary: Dictionary,
    pub phrases: Phrasebook,
    pub guide: Guide,
    pub vocabulary: Vocabulary,
    pub generators: Vec<Box<dyn Generator>>,
}

/// The size of a generator's vocabulary, and the generator.
type Loaded = (usize, Box<dyn Generator>);

fn generators(pack: &Reader) -> Result<Vec<Loaded>, Error> {
    let load = |index| {
        let stored = pack.stored_generator(index)?;
        let architecture = &stored.architecture;
        Ok((architecture.vocab_size(), architecture.load(&stored)?))
    };
    (0..pack.generators()).map(load).collect()
}

/// An opened `.restyle` file. Clones share one copy of its weights.
#[derive(Clone)]
pub struct Pack(pub(super) Arc<Contents>);

impl Pack {
    /// Opens a pack. `bytes` may come from anyone, and can be dropped afterwards.
    ///
    /// # Errors
    /// [`Error::Damaged`], [`Error::Newer`] or [`Error::TooLarge`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Pack, Error> {
        let reader = Reader::open(bytes)?;
        Pack::new(Parts::read(&reader)?, generators(&reader)?)
    }

    /// As [`Pack::from_bytes`], but frees `bytes` midway, so that the other parts can take their room.
    /// That matters in WebAssembly, whose memory never shrinks.
    #[doc(hidden)]
    pub fn from_vec(bytes: Vec<u8>) -> Result<Pack, Error> {
        let (generators, rest) = {
            let reader = Reader::open(&bytes)?;
            (generators(&reader)?, Writer::without_generators(&reader))
        };
        drop(bytes);
        Pack::new(Parts::read(&Reader::open(&rest.finish()?)?)?, generators)
    }

    fn new(parts: Parts, generators: Vec<Loaded>) -> Result<Pack, Error> {
        let Parts {
            card,
            pieces,
            mut conventions,
            dictionary,
            phrases,
            guide,
        } = parts;
        phrases.lend_capitals(&mut conventions);
        let vocabulary = Vocabulary::new(pieces.pieces, &card.styles)?;
        let (tokens, generators): (Vec<_>, Vec<_>) = generators.into_iter().unzip();
        if tokens.iter().any(|&tokens| tokens < vocabulary.size()) {
            return Err(Error::Damaged(
                "its vocabulary does not fit its generator".into(),
            ));
        }
        Ok(Pack(Arc::new(Contents {
            card,
            conventions,
            dictionary,
            phrases,
            guide,
            vocabulary,
            generators,
        })))
    }

    /// Its styles and provenance.
    pub fn card(&self) -> &Card {
        &self.0.card
    }

    /// A rewriter toward the style `to`, whose letter case does not matter.
    ///
    /// # Errors
    /// [`Error::UnknownStyle`].
    pub fn rewriter(&self, to: &str) -> Result<Rewriter, Error> {
        let styles = &self.card().styles;
        let mut targets = (0..styles.len()).filter(|&style| self.0.guide.can_write(style));
        let known = targets.clone();
        let style = targets.find(|&style| styles[style].to_lowercase() == to.to_lowercase());
        let unknown = || Error::UnknownStyle {
            style: to.to_owned(),
            known: known.map(|style| styles[style].clone()).collect(),
        };
        Ok(Rewriter::new(self.clone(), style.ok_or_else(unknown)?))
    }

    /// The generator with its first family's critics. `None` for a pack that does not rank.
    #[doc(hidden)]
    pub fn proposer(&self) -> Option<Proposer<'_>> {
        match &self.0.guide {
            Guide::Ranked(families) => Some(Proposer {
                vocabulary: &self.0.vocabulary,
                critics: &families[0].critics,
                generator: self.0.generators[0].as_ref(),
            }),
            Guide::Unranked(_) => None,
        }
    }
}

impl std::fmt::Debug for Pack {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Pack")
            .field("card", self.card())
            .finish_non_exhaustive()
    }
}
