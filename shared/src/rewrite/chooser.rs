//! Decides whether a sentence needs changing, and which of its ranked candidates are good enough.

use std::sync::Arc;

use super::censored::Uncensored;
use super::memory::Memory;
use super::pack::Contents;
use super::paired::margin;
use super::questions::as_statement;
use super::stand_ins::StandIns;
use super::{Draft, Family, Proposer, Ranked, Route};
use crate::detect::{StyleId, keys};
use crate::rank::Judge;
use crate::text::{self, Dictionary, Role, Sentence};
use crate::{Alternative, Edit, Marker, Outcome, SentenceRewrite};

pub(super) const MOST_ALTERNATIVES: usize = 3;
/// How far below the best an alternative may score.
const ALTERNATIVE_GAP: f32 = 4.0;
/// How far the score that a candidate needs moves between the default strength and either end.
const ACCEPT_SPAN: f32 = 12.0;
/// The same where the generator leads, and how far the classifier's gate moves there, both in nats.
const PAIRED_SPAN: (f32, f32) = (4.0, 3.0);
/// The most words that only name a topic.
const LONGEST_TOPIC: usize = 3;

/// Whether it is a heading or the like, which only names a topic. A generator would go on to say something of that.
fn is_topic(words: &[String]) -> bool {
    words.len() <= LONGEST_TOPIC && !words.iter().any(|word| text::is_terminal(word))
}

pub(super) struct Chooser<'a> {
    pub pack: &'a Contents,
    pub families: &'a [Family],
    pub to: StyleId,
    /// From -1 at no strength to 1 at full strength.
    pub boldness: f32,
    pub candidates: &'a Memory<Draft, Arc<[Ranked]>>,
}

impl<'a> Chooser<'a> {
    /// The need that a sentence must have to be touched.
    fn gate(&self, family: &Family) -> f32 {
        let usual = family.critics.weights.gate;
        let gate = if self.boldness < 0.0 {
            usual - self.boldness * (0.9 - usual)
        } else {
            usual * (1.0 - 0.6 * self.boldness)
        };
        // Even a gate of 0 leaves a sentence with no need alone.
        gate.max(f32::MIN_POSITIVE)
    }

    /// The score that a candidate needs.
    fn floor(&self, family: &Family, route: Route) -> f32 {
        match route.paired {
            true => family.weights.accept - self.boldness * PAIRED_SPAN.0,
            false => family.critics.weights.accept - self.boldness * ACCEPT_SPAN,
        }
    }

    /// Whether a generator that learned from pairs should be asked, though no marker calls for a change.
    fn is_suspect(&self, family: &Family, judge: &Judge) -> bool {
        judge.log_odds() < family.weights.gate + self.boldness * PAIRED_SPAN.1
            || margin(judge, &family.weights).is_some()
    }

    /// The oldest family that has a route for a sentence and finds a need in it, with its judge.
    /// Failing that, the one that comes nearest.
    fn family_for(&self, words: &'a [String]) -> Option<(&'a Family, Judge<'a>)> {
        let opinion = |family: &'a Family| {
            let judge = Judge::new(&family.critics, words, family.target(self.to)?);
            let has_route = family.route(judge.from, judge.to).is_some();
            let need = judge.need() / self.gate(family);
            Some(((has_route, need.min(1.0)), (family, judge)))
        };
        let opinions = self.families.iter().filter_map(opinion);
        let best = opinions.reduce(|best, next| if next.0 > best.0 { next } else { best });
        best.map(|(_, chosen)| chosen)
    }

    /// The markers loud enough to matter, without those that overlap an earlier one.
    fn markers(&self, family: &Family, judge: &Judge, sentence: &Sentence) -> Vec<Marker> {
        let gate = self.gate(family);
        let mut markers: Vec<Marker> = Vec::new();
        for active in judge.markers.iter().filter(|active| active.voice >= gate) {
            let span = sentence.span_of(active.found.words.clone());
            if markers.last().is_none_or(|last| last.end <= span.start) {
                markers.push(Marker {
                    start: span.start,
                    end: span.end,
                    style: self.pack.card.styles[family.styles[active.found.entry.from]].clone(),
                    score: active.voice,
                });
            }
        }
        markers
    }

    fn candidates(
        &self,
        family: &Family,
        judge: &Judge,
        draft: &Draft,
        route: Route,
    ) -> Arc<[Ranked]> {
        self.candidates.recall(draft, || {
            let proposer = Proposer {
                vocabulary: &self.pack.vocabulary.of_styles(&family.styles),
                critics: &family.critics,
                generator: self.pack.generators[0].as_ref(),
            };
            match route.paired {
                true => proposer.follow(judge, draft, family, route.tidies).into(),
                false => proposer.propose(judge).into(),
            }
        })
    }

    /// Fills in `result`. A sentence that `is_begun` counts as out of style on a route that tidies.
    pub fn choose(
        &self,
        text: &str,
        sentence: &Sentence,
        is_begun: bool,
        result: &mut SentenceRewrite,
    ) {
        let pack = self.pack;
        let wants_stop = pack.guide.minds_clauses(self.to);
        let stand_ins = StandIns::new(text, sentence, &pack.vocabulary, wants_stop);
        let uncensored = Uncensored::new(&stand_ins.words, self.families, self.to);
        let Some((family, judge)) = self.family_for(&uncensored.words) else {
            return;
        };
        let reads_as = |words: &[String]| family.reads_as(&keys(words), pack.card.styles.len());
        result.before = reads_as(judge.source);
        result.after = result.before.clone();
        let route = family.route(judge.from, judge.to);
        let Some(route) = route.filter(|_| sentence.role != Role::Quoted) else {
            return;
        };

        let (gate, is_prose) = (self.gate(family), sentence.role == Role::Prose);
        if judge.need() >= gate && is_prose {
            result.markers = self.markers(family, &judge, sentence);
            result.outcome = Outcome::NoGoodCandidate;
        }

        let conventions = &pack.conventions[self.to];
        let written = |words: &[String], tidies: Option<&Dictionary>| {
            let (sentence, words) = (
                &stand_ins.sentence,
                &stand_ins.restore(&uncensored.censor(words)),
            );
            let edits = match tidies {
                Some(names) => text::project_tidily(text, sentence, words, conventions, names),
                None => text::project(text, sentence, words, conventions),
            };
            edits.filter(|edits| !edits.is_empty())
        };
        let fits = |words: &[String]| written(words, None).is_some();
        let (draft, tidies) = Draft::new(pack, &judge, self.to, route, fits);
        let is_mended = draft.words != judge.source;
        let judge = match is_mended {
            true => Judge::new(judge.critics, &draft.words, judge.to),
            false => judge,
        };
        let tidied = (route.tidies || is_mended || conventions.has_terms())
            .then(|| written(judge.source, tidies))
            .flatten();
        // A sentence whose capitals, marks or spelling need mending is not in style, however its words read.
        let is_untidy = route.tidies && (tidied.is_some() || is_begun);
        let is_due = judge.need() >= gate
            || is_untidy
            || route.paired && !is_topic(&sentence.words) && self.is_suspect(family, &judge);

        if is_due && is_prose {
            let mut floor = self.floor(family, route);
            if is_untidy {
                floor -= family.weights.held_back(&judge);
            }
            let candidates = self.candidates(family, &judge, &draft, route);
            take_best(&candidates, floor, result, |words| {
                let words = draft.upheld(words);
                let statement = (route.paired && !route.tidies)
                    .then(|| as_statement(judge.source, &words))
                    .flatten();
                let edits = written(statement.as_ref().unwrap_or(&words), tidies)?;
                let after = reads_as(&words);
                Some(Alternative { edits, after })
            });
        }
        if let Some(edits) = tidied.filter(|_| result.edits.is_empty()) {
            (result.outcome, result.edits) = (Outcome::Rewritten, edits);
            result.after = reads_as(judge.source);
        }
    }
}

/// Makes the first candidate that reaches `floor` and can be `written` the rewrite, and those close behind its alternatives.
fn take_best(
    candidates: &[Ranked],
    mut floor: f32,
    result: &mut SentenceRewrite,
    written: impl Fn(&[String]) -> Option<Alternative>,
) {
    for Ranked { candidate, .. } in candidates {
        if candidate.score < floor || result.alternatives.len() == MOST_ALTERNATIVES {
            break;
        }
        let is_new = |edits: &Vec<Edit>| {
            let mut others = result.alternatives.iter();
            *edits != result.edits && others.all(|other| other.edits != *edits)
        };
        let Some(new) = written(&candidate.words).filter(|new| is_new(&new.edits)) else {
            continue;
        };
        if result.outcome == Outcome::Rewritten {
            result.alternatives.push(new);
        } else {
            (result.outcome, result.edits, result.after) =
                (Outcome::Rewritten, new.edits, new.after);
            floor = floor.max(candidate.score - ALTERNATIVE_GAP);
        }
    }
}
