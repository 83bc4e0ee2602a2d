//! All that a run is to learn: its styles in the pack's order, their sentences, and the routes between them.

use anyhow::{Result, bail, ensure};
use restyle_core::rewrite::Route;
use restyle_core::text::Conventions;

use super::{Heritage, Sentences, directions, pairing};
use crate::config::{Config, RecipeName};
use crate::corpus::{Pairs, Pile, fold};

pub struct Syllabus {
    pub sentences: Sentences,
    /// By style.
    pub conventions: Vec<Conventions>,
    /// Those that this run trains.
    pub routes: Vec<Route>,
    pub heritage: Option<Heritage>,
}

/// Refuses a lone pile.
pub fn check_contrast(piles: &[Pile]) -> Result<()> {
    if let [only] = piles {
        bail!(
            "all examples have the style {:?}, and training needs two styles or more; \
             add another with --style NAME=PATH, or check --style-column",
            only.style
        );
    }
    Ok(())
}

impl Syllabus {
    pub fn new(
        mut piles: Vec<Pile>,
        mut pairs: Vec<Pairs>,
        heritage: Option<Heritage>,
        config: &Config,
        say: &dyn Fn(&str),
    ) -> Result<Syllabus> {
        ensure!(
            pairs.is_empty() || config.recipe == RecipeName::Refine,
            "only the refine recipe learns from --pairs"
        );
        ensure!(
            config.teacher.is_none() || !pairs.is_empty(),
            "a teacher learns from pairs; add --pairs, or take [teacher] out of the config"
        );
        let mut stand_ins = Vec::new();
        if let Some(heritage) = &heritage {
            let is_alone = piles.len() == 1;
            piles = heritage.arrange(piles);
            if is_alone {
                say(
                    "note: one pile has nothing to be compared with, so sentences made up from the base pack's \
                     word counts stand in; real text in one of its styles does better",
                );
                stand_ins = heritage.stand_in(&mut piles, config.seed);
            }
            for style in pairs.iter_mut().flat_map(|pairs| &mut pairs.styles) {
                let pile = piles.iter().find(|pile| fold(&pile.style) == fold(style));
                pile.inspect(|pile| style.clone_from(&pile.style));
            }
        }
        check_contrast(&piles)?;
        for style in config.family.keys() {
            ensure!(
                piles.iter().any(|pile| fold(&pile.style) == fold(style)),
                "the config has [family.{style}], but no style is named {style:?}"
            );
        }

        let conventions = |(style, pile): (usize, &Pile)| match &heritage {
            Some(old) if pile.examples.is_empty() || stand_ins.contains(&style) => {
                old.parts.conventions[style].clone()
            }
            _ => Conventions::learn(pile.examples.iter().map(String::as_str)),
        };
        let conventions: Vec<Conventions> = piles.iter().enumerate().map(conventions).collect();
        let mut routes = directions::routes(&piles, &config.directions)?;
        routes.retain(|route| !(stand_ins.contains(&route.from) && stand_ins.contains(&route.to)));
        for route in &mut routes {
            route.tidies = conventions[route.to].is_tidier_than(&conventions[route.from]);
        }
        let mut sentences = Sentences::new(&piles, config.seed)?;
        sentences.add_pairs(&pairs, &mut routes);
        ensure!(
            pairs.is_empty() || !sentences.pairs.is_empty(),
            "no pair can be learned from: its two sides need the same numbers and links, like lengths, \
             and a direction between their styles"
        );
        for warning in pairs.iter().filter_map(pairing::unlearnable) {
            say(&warning);
        }
        for paired in &sentences.pairs {
            let [from, to] = [paired.from, paired.to].map(|style| &sentences.styles[style]);
            say(&format!(
                "pairs: {} sentences from {from} to {to}",
                paired.distinct()
            ));
        }
        Ok(Syllabus {
            sentences,
            conventions,
            routes,
            heritage,
        })
    }

    /// Whether any direction of the new pack mends capitals and punctuation.
    pub fn tidies(&self) -> bool {
        let kept = self.heritage.iter().flat_map(|old| &old.families);
        let mut routes = kept.flat_map(|family| &family.routes).chain(&self.routes);
        routes.any(|route| route.tidies)
    }
}
