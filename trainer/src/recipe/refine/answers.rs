//! A teacher's rewrites of a sentence, and which of them the generator learns from.

use rayon::prelude::*;
use restyle_core::rank::WHOLE;
use restyle_core::rewrite::{Route, confined};
use restyle_core::text::MAX_WORDS;
use restyle_core::vocabulary::UNKNOWN;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::course::Course;
use crate::critics::{Paired, Words};
use crate::recipe::pairing::{is_possible, sentence_pairs};

/// Sentences are normalized words with spaces between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub from: String,
    pub to: String,
    /// The source is from `--extra`, so it may well have nothing to change.
    pub is_extra: bool,
    pub source: String,
    /// Each with the teacher's log-probability.
    pub rewrites: Vec<(String, f32)>,
}

impl Answer {
    /// An answer for each sentence of one that is in ordinary text.
    pub fn normalized(&self) -> Vec<Answer> {
        let mut answers: Vec<Answer> = Vec::new();
        for (rewrite, log_prob) in &self.rewrites {
            for pair in sentence_pairs(&self.source, rewrite) {
                let [source, rewrite] = pair.map(|words| words.join(" "));
                match answers.iter_mut().find(|answer| answer.source == source) {
                    Some(answer) => answer.rewrites.push((rewrite, *log_prob)),
                    None => answers.push(Answer {
                        from: self.from.clone(),
                        to: self.to.clone(),
                        is_extra: self.is_extra,
                        source,
                        rewrites: vec![(rewrite, *log_prob)],
                    }),
                }
            }
        }
        answers
    }

    /// The source with its best rewrite, if that is worth learning.
    fn pair(&self, course: &Course, route: Route, advice: f32) -> Option<[Words; 2]> {
        let words = |text: &str| -> Words { text.split_whitespace().map(String::from).collect() };
        let source =
            Some(words(&self.source)).filter(|words| (1..=MAX_WORDS).contains(&words.len()))?;
        let advice = if self.is_extra { 0.0 } else { advice };
        let scored = self.rewrites.iter().filter_map(|(rewrite, log_prob)| {
            let pair = Some([source.clone(), words(rewrite)]).filter(is_possible)?;
            let target = confined(&source, &pair[1], route.tidies);
            let style = course.family.critics.wholeness(&target, route.to);
            Some((log_prob + advice * style, style, target))
        });
        let (_, style, target) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        if advice > 0.0 && style < WHOLE && target != source {
            return None;
        }
        let is_spelled = |words: &Words| !course.vocabulary.target(words).contains(&UNKNOWN);
        Some([source, target]).filter(|pair| pair.iter().all(is_spelled))
    }
}

/// The pairs that `answers` give each direction of a course, where they give any. None has a held-out source.
pub fn chosen(answers: &[Answer], course: &Course, advice: f32) -> Vec<Paired> {
    let styles = &course.sentences.styles;
    let held_out: FxHashSet<&Words> = course.sentences.dev.iter().flatten().collect();
    let of_route = |&route: &Route| {
        let own = answers
            .par_iter()
            .filter(|answer| answer.from == styles[route.from] && answer.to == styles[route.to]);
        Paired {
            from: route.from,
            to: route.to,
            rows: own
                .filter_map(|answer| answer.pair(course, route, advice))
                .filter(|[source, _]| !held_out.contains(source))
                .collect(),
            drilled: 0,
        }
    };
    let paired = course.family.routes.iter().filter(|route| route.paired);
    paired
        .map(of_route)
        .filter(|pairs| !pairs.rows.is_empty())
        .collect()
}
