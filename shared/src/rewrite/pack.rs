//! A pack, opened: everything that rewriting needs.

use std::sync::Arc;

use super::{Proposer, Rewriter};
use crate::detect::Key;
use crate::generator::{Generator, T5};
use crate::pack::{Reader, Writer};
use crate::rank::Critics;
use crate::text::{Conventions, Lexicon};
use crate::vocabulary::{Pieces, Vocabulary};
use crate::{Card, Error};

/// The most styles in one pack.
pub const MAX_STYLES: usize = 32;
/// How strongly a word must carry a style to be taken for a marker even where it looks like a name.
const SURE_MARKER: f32 = 0.5;
/// How often the piles must use a word for it to be taken for an ordinary one at the start of a sentence.
const COMMON: u64 = 3;

/// A pack's parts other than its generator.
#[derive(Clone, Debug)]
pub struct Parts {
    pub card: Card,
    pub pieces: Pieces,
    /// By style.
    pub conventions: Vec<Conventions>,
    pub critics: Critics,
}

impl Parts {
    pub fn write(&self, pack: &mut Writer) {
        pack.json("card", "card", &self.card);
        pack.json("vocabulary", "unigram", &self.pieces);
        pack.json("conventions", "by-style", &self.conventions);
        self.critics.write(pack);
    }

    fn read(pack: &Reader) -> Result<Parts, Error> {
        let card: Card = pack.json("card", "card")?;
        let conventions: Vec<Conventions> = pack.json("conventions", "by-style")?;
        let styles = card.styles.len();
        if !(2..=MAX_STYLES).contains(&styles) || conventions.len() != styles {
            return Err(Error::Damaged("its parts disagree on its styles".into()));
        }
        let (pieces, critics) = (
            pack.json("vocabulary", "unigram")?,
            Critics::read(pack, styles)?,
        );
        Ok(Parts {
            card,
            pieces,
            conventions,
            critics,
        })
    }
}

pub(super) struct Contents {
    pub card: Card,
    pub conventions: Vec<Conventions>,
    pub critics: Critics,
    vocabulary: Vocabulary,
    generator: Box<dyn Generator>,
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
        let Parts {
            card,
            pieces,
            conventions,
            critics,
        } = Parts::read(&reader)?;
        let vocabulary = Vocabulary::new(pieces.pieces, &card.styles)?;
        let generator = T5::from_pack(&reader)?;
        if vocabulary.size() > generator.config().vocab_size {
            return Err(Error::Damaged(
                "its vocabulary does not fit its generator".into(),
            ));
        }
        let generator = Box::new(generator);
        Ok(Pack(Arc::new(Contents {
            card,
            conventions,
            critics,
            vocabulary,
            generator,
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
        let style = styles
            .iter()
            .position(|style| style.to_lowercase() == to.to_lowercase());
        let unknown = || Error::UnknownStyle {
            style: to.to_owned(),
            known: styles.clone(),
        };
        Ok(Rewriter::new(self.clone(), style.ok_or_else(unknown)?))
    }

    #[doc(hidden)]
    pub fn proposer(&self) -> Proposer<'_> {
        let Contents {
            vocabulary,
            critics,
            generator,
            ..
        } = &*self.0;
        Proposer {
            vocabulary,
            critics,
            generator: generator.as_ref(),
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

impl Lexicon for Contents {
    fn can_spell(&self, word: &str) -> bool {
        self.vocabulary.can_spell(word)
    }

    fn is_marker(&self, word: &str) -> bool {
        let word = Key::word(word);
        (0..self.card.styles.len())
            .any(|style| self.critics.markers.carries(word, style) >= SURE_MARKER)
    }

    fn is_common(&self, word: &str) -> bool {
        self.critics.lexicon.count(Key::word(word)) >= COMMON
    }
}
