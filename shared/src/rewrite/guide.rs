//! What steers a pack's generator: critics that rank its candidates, or only a detector.

use super::family::Family;
use super::unranked::{self, Unranked};
use crate::Error;
use crate::detect::{Key, StyleId, log_odds};
use crate::pack::{Reader, Writer};

/// Piles of this many words have the everyday ones of their language.
const AMPLE: f32 = 100_000.0;
/// A word of another language may stray into them, and make up this share.
const STRAY: f32 = 3e-6;

/// A generator has learned what goes with a word that its piles use this often.
const FAMILIAR: u64 = 50;

#[derive(Clone, Debug)]
pub enum Guide {
    /// Never empty.
    Ranked(Vec<Family>),
    Unranked(Box<Unranked>),
}

impl Guide {
    /// How far a sentence reads as `to`, by the classifier that tells it from `from`. 0 if none does.
    pub fn log_odds(&self, sentence: &[Key], (from, to): (StyleId, StyleId)) -> f32 {
        let by_family = |family: &Family| {
            let to = family.place(from).and(family.place(to))?;
            Some(log_odds(&family.critics.classifier.logits(sentence), to))
        };
        match self {
            Guide::Ranked(families) => families.iter().rev().find_map(by_family).unwrap_or(0.0),
            Guide::Unranked(unranked) => log_odds(&unranked.classifier.logits(sentence), to),
        }
    }

    /// The families that can write `to`.
    fn toward(families: &[Family], to: Option<StyleId>) -> impl Iterator<Item = &Family> {
        let families = families.iter();
        families.filter(move |family| to.is_none_or(|to| family.target(to).is_some()))
    }

    /// How often the piles use `word`: all of them, or those that bear on the style `to`.
    pub(super) fn count(&self, word: Key, to: Option<StyleId>) -> u64 {
        match self {
            Guide::Ranked(families) => Guide::toward(families, to)
                .map(|family| family.critics.lexicon.count(word))
                .sum(),
            Guide::Unranked(unranked) => unranked.lexicon.count(word),
        }
    }

    /// Whether the piles are large enough to have their language's everyday words, and hardly have `word`.
    /// Never in a pack that does not rank, which takes every answer.
    pub(super) fn lacks(&self, word: Key) -> bool {
        let Guide::Ranked(families) = self else {
            return false;
        };
        let totals = families.iter().map(|family| family.critics.lexicon.total());
        let total: f32 = totals.sum();
        total >= AMPLE && self.count(word, None) as f32 <= total * STRAY
    }

    /// Whether those piles use `word` as a noun.
    pub(super) fn is_noun(&self, word: Key, to: Option<StyleId>) -> bool {
        match self {
            Guide::Ranked(families) => {
                Guide::toward(families, to).any(|family| family.critics.lexicon.is_noun(word))
            }
            Guide::Unranked(unranked) => unranked.lexicon.is_noun(word),
        }
    }

    /// Whether `word` is likelier in the style `to` than in those that lead there. Any may be, in a pack that does not rank.
    pub(super) fn favours(&self, word: Key, to: StyleId) -> bool {
        let favours = |family: &Family| {
            let frequency = |style| family.critics.lexicon.log_frequency(word, style);
            let mut routes = family.routes.iter();
            routes.any(|route| {
                family.styles[route.to] == to && frequency(route.to) > frequency(route.from)
            })
        };
        match self {
            Guide::Ranked(families) => families.iter().any(favours),
            Guide::Unranked(_) => true,
        }
    }

    /// Whether `word` surely carries any style, or one that bears on the style `to`.
    pub(super) fn is_marker(&self, word: Key, to: Option<StyleId>) -> bool {
        let marks =
            |family: &Family| (0..family.styles.len()).any(|style| family.marks(word, style));
        match self {
            Guide::Ranked(families) => Guide::toward(families, to).any(marks),
            Guide::Unranked(unranked) => unranked.detector.is_salient(word),
        }
    }

    /// Whether a one-way direction toward `to` next to never leaves the marker `word`, as with an oath. A careful style shuns
    /// those of all such directions, but not its own, since names such as `Info Systems` have casual words.
    pub(super) fn shuns(&self, word: Key, to: StyleId) -> bool {
        let shuns = |family: &Family| {
            let mut routes = family.routes_against(word);
            routes.any(|route| family.styles[route.to] == to || self.tidies(to))
        };
        matches!(self, Guide::Ranked(families) if families.iter().any(shuns))
    }

    /// Whether a direction toward `to` mends capitals and punctuation.
    pub(super) fn tidies(&self, to: StyleId) -> bool {
        let tidies = |family: &Family| {
            let mut routes = family.routes.iter();
            routes.any(|route| route.tidies && family.styles[route.to] == to)
        };
        matches!(self, Guide::Ranked(families) if families.iter().any(tidies))
    }

    /// Whether a direction toward `to` is judged clause by clause.
    pub(super) fn minds_clauses(&self, to: StyleId) -> bool {
        let minds = |family: &Family| family.weights.minds_clauses();
        matches!(self, Guide::Ranked(families) if Guide::toward(families, Some(to)).any(minds))
    }

    /// Whether the pairs toward `to` have `word` and leave it. Those of a style that is judged by clauses rebuild too much around it.
    pub(super) fn passes_over(&self, word: Key, to: StyleId) -> bool {
        let is_paired = |family: &Family| {
            let mut routes = family.routes.iter();
            routes.any(|route| route.paired && family.styles[route.to] == to)
        };
        matches!(self, Guide::Ranked(families) if families.iter().any(is_paired))
            && !self.minds_clauses(to)
            && !self.is_marker(word, Some(to))
            && self.count(word, Some(to)) >= FAMILIAR
    }

    pub(super) fn can_write(&self, to: StyleId) -> bool {
        match self {
            Guide::Ranked(families) => Guide::toward(families, Some(to)).next().is_some(),
            Guide::Unranked(_) => true,
        }
    }

    pub(super) fn write(&self, pack: &mut Writer) {
        match self {
            Guide::Ranked(families) => Family::write_all(families, pack),
            Guide::Unranked(unranked) => unranked.write(pack),
        }
    }

    pub(super) fn read(pack: &Reader, styles: usize) -> Result<Guide, Error> {
        Ok(match pack.kind("ranker") {
            Some(unranked::KIND) => Guide::Unranked(Unranked::read(pack, styles)?.into()),
            _ => Guide::Ranked(Family::read_all(pack, styles)?),
        })
    }
}
