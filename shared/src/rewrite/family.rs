//! Styles that are rewritten into each other, with critics of their own.
//!
//! A pack's families share its generator. Apart, each judges a sentence only by what sets its own styles
//! apart, so that an insult is not taken for informality, nor everyday English for either.

use serde::{Deserialize, Serialize};

use super::{MAX_STYLES, Precedents};
use crate::Error;
use crate::detect::{Key, StyleId, probabilities};
use crate::pack::{FAMILIES, Reader, Writer};
use crate::rank::{Critics, PairedWeights, is_zero};

/// How strongly a word must carry a style to be taken for a marker even where it looks like a name.
const SURE_MARKER: f32 = 0.5;
/// A word that a style shuns has this many uses elsewhere for each of its own.
const SHUNNED: u64 = 20;

/// A direction within a family.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub from: StyleId,
    pub to: StyleId,
    /// It learned from pairs, so its generator leads the ranking.
    pub paired: bool,
    /// It also mends letter case and punctuation.
    pub tidies: bool,
}

impl Route {
    /// Every style to every other, unpaired.
    pub fn all(styles: usize) -> Vec<Route> {
        let ends = (0..styles).flat_map(|from| (0..styles).map(move |to| (from, to)));
        ends.filter(|(from, to)| from != to)
            .map(|(from, to)| Route {
                from,
                to,
                paired: false,
                tidies: false,
            })
            .collect()
    }
}

/// Its routes and critics number its styles by their place in `styles`.
#[derive(Clone, Debug)]
pub struct Family {
    /// Places in the card's list.
    pub styles: Vec<StyleId>,
    pub routes: Vec<Route>,
    pub weights: PairedWeights,
    pub critics: Critics,
    /// With these, a direction that has pairs rewords only as they did.
    pub precedents: Option<Precedents>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    styles: Vec<StyleId>,
    routes: Vec<Route>,
    weights: PairedWeights,
    /// These stand apart from the other weights, among which earlier releases refuse an unknown one.
    #[serde(default, skip_serializing_if = "is_zero")]
    clauses: f32,
    #[serde(default, skip_serializing_if = "is_zero")]
    length: f32,
}

fn part_name(index: usize) -> String {
    format!("critics{}", index + 1)
}

impl Stored {
    fn is_sound(&self, styles: usize) -> bool {
        let own = self.styles.len();
        let is_route = |route: &Route| route.from != route.to && route.from.max(route.to) < own;
        (2..=styles).contains(&own)
            && self.styles.iter().all(|&style| style < styles)
            && self.routes.len() < own * own
            && self.routes.iter().all(is_route)
    }
}

impl Family {
    /// Its own number for one of the card's styles.
    pub fn place(&self, style: StyleId) -> Option<StyleId> {
        self.styles.iter().position(|&own| own == style)
    }

    /// Its own number for one of the card's styles, if it has a route there.
    pub fn target(&self, style: StyleId) -> Option<StyleId> {
        self.place(style)
            .filter(|&to| self.routes.iter().any(|route| route.to == to))
    }

    pub fn route(&self, from: StyleId, to: StyleId) -> Option<Route> {
        let mut routes = self.routes.iter().copied();
        routes.find(|route| (route.from, route.to) == (from, to))
    }

    pub(super) fn is_one_way(&self, route: Route) -> bool {
        self.route(route.to, route.from).is_none()
    }

    /// Whether `word` surely carries one of its styles.
    pub(super) fn marks(&self, word: Key, style: StyleId) -> bool {
        self.critics.markers.carries(word, style) >= SURE_MARKER
    }

    /// Its one-way routes that next to never leave the marker `word`, as with an oath, and that do not tidy.
    pub(super) fn routes_against(&self, word: Key) -> impl Iterator<Item = Route> {
        let uses = move |style| u64::from(self.critics.lexicon.count_in(word, style));
        self.routes.iter().copied().filter(move |route| {
            !route.tidies
                && self.is_one_way(*route)
                && self.marks(word, route.from)
                && uses(route.from) >= SHUNNED * (uses(route.to) + 1)
        })
    }

    /// How strongly a sentence reads as each of the card's `styles`. Those of other families get 0.
    pub(super) fn reads_as(&self, sentence: &[Key], styles: usize) -> Vec<f32> {
        let mut shares = vec![0.0; styles];
        let own = probabilities(&self.critics.classifier.logits(sentence));
        for (&style, share) in self.styles.iter().zip(own) {
            shares[style] += share;
        }
        shares
    }

    /// Whether version 1 of the format says all there is to say of it.
    fn is_plain(&self) -> bool {
        let styles = self.styles.len();
        self.styles.iter().copied().eq(0..styles) && self.routes == Route::all(styles)
    }

    pub(super) fn write_all(families: &[Family], pack: &mut Writer) {
        if let [only] = families
            && only.is_plain()
        {
            return only.critics.write(pack);
        }
        let stored = families.iter().map(|family| Stored {
            styles: family.styles.clone(),
            routes: family.routes.clone(),
            weights: PairedWeights {
                clauses: 0.0,
                length: 0.0,
                ..family.weights.clone()
            },
            clauses: family.weights.clauses,
            length: family.weights.length,
        });
        pack.json(FAMILIES, "routes", &stored.collect::<Vec<_>>());
        for (index, family) in families.iter().enumerate() {
            let mut parts = Writer::new();
            family.critics.write(&mut parts);
            if let Some(precedents) = &family.precedents {
                precedents.write(&mut parts);
            }
            pack.nested(&part_name(index), parts);
        }
    }

    pub(super) fn read_all(pack: &Reader, styles: usize) -> Result<Vec<Family>, Error> {
        if pack.kind(FAMILIES).is_none() {
            return Ok(vec![Family {
                styles: (0..styles).collect(),
                routes: Route::all(styles),
                weights: PairedWeights::default(),
                critics: Critics::read(pack, styles)?,
                precedents: None,
            }]);
        }
        let stored: Vec<Stored> = pack.json(FAMILIES, "routes")?;
        if !(1..=MAX_STYLES).contains(&stored.len())
            || !stored.iter().all(|family| family.is_sound(styles))
        {
            return Err(Error::Damaged("its directions are out of range".into()));
        }
        let read = |(index, stored): (usize, Stored)| {
            let parts = pack.nested(&part_name(index))?;
            let parts = Reader::open(&parts)?;
            Ok(Family {
                critics: Critics::read(&parts, stored.styles.len())?,
                precedents: Precedents::read(&parts)?,
                styles: stored.styles,
                routes: stored.routes,
                weights: PairedWeights {
                    clauses: stored.clauses,
                    length: stored.length,
                    ..stored.weights
                },
            })
        };
        stored.into_iter().enumerate().map(read).collect()
    }
}
