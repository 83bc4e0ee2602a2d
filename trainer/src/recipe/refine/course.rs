//! One family of styles in training: its sentences, and the critics fitted to them.

use std::iter::repeat;

use anyhow::Result;
use restyle_core::detect::StyleId;
use restyle_core::rank::Critics;
use restyle_core::rewrite::{Family, Precedents, Route};
use restyle_core::vocabulary::Vocabulary;

use crate::config::{Config, DetectorChoice};
use crate::critics::{self, Aids, Paired, WordVectors, Words};
use crate::recipe::Sentences;

/// How many swaps toward each style are shown at the start.
const SWAPS_SHOWN: usize = 6;

/// All of it numbers the styles as the family does.
pub struct Course {
    pub family: Family,
    pub sentences: Sentences,
    pub vocabulary: Vocabulary,
    /// The pairs that a teacher made.
    pub taught: Vec<Paired>,
}

impl Course {
    /// Takes the family's sentences out of `all`.
    pub fn new(
        (styles, routes): (Vec<StyleId>, Vec<Route>),
        all: &mut Sentences,
        (vocabulary, vectors): (&Vocabulary, &WordVectors),
        config: &Config,
        say: &dyn Fn(&str),
    ) -> Result<Course> {
        let sentences = all.take(&styles);
        let aids = Aids {
            vectors: Some(vectors),
            pairs: &sentences.pairs,
            weights: config.rank.clone(),
            ngrams: config.model.ngrams,
        };
        let critics = critics::fit(&sentences.train, aids)?;
        let weights = config.paired_among(&sentences.styles).clone();
        let mut family = Family {
            styles,
            routes,
            precedents: weights
                .minds_rewording()
                .then(|| Precedents::new(rows(&sentences.pairs))),
            weights,
            critics,
        };
        show_swaps(&family, &sentences.styles, say);
        choose_detector(&mut family.critics, &sentences, config, say);
        Ok(Course {
            vocabulary: vocabulary.of_styles(&family.styles),
            family,
            sentences,
            taught: Vec::new(),
        })
    }

    pub fn teach(&mut self, taught: Vec<Paired>) {
        if let Some(known) = &mut self.family.precedents {
            *known = Precedents::with_taught(rows(&self.sentences.pairs), rows(&taught));
        }
        self.taught = taught;
    }
}

/// Each pair with its target style.
fn rows(pairs: &[Paired]) -> impl Iterator<Item = (StyleId, &[Words; 2])> {
    pairs
        .iter()
        .flat_map(|pairs| repeat(pairs.to).zip(&pairs.rows))
}

fn show_swaps(family: &Family, styles: &[String], say: &dyn Fn(&str)) {
    let targets = styles.iter().enumerate();
    for (to, style) in targets.filter(|&(to, _)| family.target(family.styles[to]).is_some()) {
        let toward = family
            .critics
            .markers
            .entries()
            .iter()
            .filter(|entry| entry.to == to);
        let swaps = toward.filter_map(|entry| {
            Some(format!(
                "{} → {}",
                entry.words.join(" "),
                entry.swaps.first()?.0.join(" ")
            ))
        });
        say(
            &match swaps.take(SWAPS_SHOWN).collect::<Vec<_>>().join(", ") {
                none if none.is_empty() => format!(
                    "warning: found no word that {style} says differently in the same contexts, so the pack will \
                 change nothing toward it; bring more text, on the same subjects in each style"
                ),
                swaps => format!("  toward {style}: {swaps}"),
            },
        );
    }
}

/// Gives the critics the joint detector, if the config or the held-out sentences speak for it.
fn choose_detector(
    critics: &mut Critics,
    sentences: &Sentences,
    config: &Config,
    say: &dyn Fn(&str),
) {
    if config.model.detector == DetectorChoice::Markers {
        return;
    }
    let own = critics::masking_score(critics, &sentences.dev);
    critics.detector = Some(critics::fit_detector(
        &critics::keyed(&sentences.train),
        &config.detect,
    ));
    let joint = critics::masking_score(critics, &sentences.dev);
    critics
        .detector
        .take_if(|_| config.model.detector == DetectorChoice::Auto && joint <= own);
    let chosen = if critics.detector.is_some() {
        "the joint detector"
    } else {
        "the markers"
    };
    say(&format!(
        "  masks by {chosen}: on held-out sentences the markers score {own:.1}, and the joint detector {joint:.1}"
    ));
}
