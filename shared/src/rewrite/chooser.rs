//! Decides whether a sentence needs changing, and which of its ranked candidates are good enough.

use std::sync::Arc;

use super::censored::Uncensored;
use super::crosstalk::others_words;
use super::foreign::{foreign, slang};
use super::memory::Memory;
use super::pack::Contents;
use super::paired::{confined, margin};
use super::stand_ins::StandIns;
use super::subject::Subject;
use super::{Draft, Family, Proposer, Ranked, Route, mends};
use crate::detect::{StyleId, keys};
use crate::rank::Judge;
use crate::text::{self, Role, Sentence};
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

/// Whether it is as short as a topic, but for its marks.
fn is_outburst(words: &[String]) -> bool {
    let words = words.iter().filter(|word| !text::is_punctuation(word));
    words.count() <= LONGEST_TOPIC
}

pub(super) struct Chooser<'a> {
    pub pack: &'a Contents,
    pub families: &'a [Family],
    pub to: StyleId,
    /// From -1 at no strength to 1 at full strength.
    pub boldness: f32,
    pub candidates: &'a Memory<(StyleId, Draft), Arc<[Ranked]>>,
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
        let key = (family.styles[route.to], draft.clone());
        self.candidates.recall(&key, || {
            let proposer = Proposer {
                vocabulary: &self.pack.vocabulary.of_styles(&family.styles),
                critics: &family.critics,
                generator: self.pack.generators[0].as_ref(),
            };
            match route.paired {
                true => {
                    let others = others_words(judge, (family, route), self.families);
                    proposer
                        .follow(judge, draft, &others, family, route.tidies)
                        .into()
                }
                false => proposer.propose(judge).into(),
            }
        })
    }

    /// Another family's route against a word of `words` that is foreign to the judge's target and not quoted.
    fn cleaner(&self, judge: &Judge, words: &[String]) -> Option<(&'a Family, Route)> {
        foreign(judge, words).find_map(|word| {
            let mut families = self.families.iter();
            families.find_map(|family| Some((family, family.routes_against(word).next()?)))
        })
    }

    /// The subject's words as that route rewrites them, but for its quotations.
    fn cleaned(&self, subject: &Subject, (family, route): (&Family, Route)) -> Option<Vec<String>> {
        let judge = Judge::new(&family.critics, subject.words(), route.to);
        let (draft, _) = Draft::new(self.pack, &judge, family.styles[route.to], route, subject);
        let judge = Judge::new(&family.critics, &draft.words, route.to);
        let candidates = match judge.need() >= self.gate(family) {
            true => self.candidates(family, &judge, &draft, route),
            false => Arc::default(),
        };
        let floor = self.floor(family, route);
        let good = (candidates.iter()).take_while(|ranked| ranked.candidate.score >= floor);
        good.map(|ranked| draft.upheld(&ranked.candidate.words))
            .chain([draft.words.clone()])
            .map(|words| confined(subject.words(), &words, true))
            .find(|words| subject.fits(words))
    }

    fn reads_as(&self, family: &Family, words: &[String]) -> Vec<f32> {
        family.reads_as(&keys(words), self.pack.card.styles.len())
    }

    /// Fills in `result`. A sentence that `is_begun` counts as out of style on a route that tidies.
    pub fn choose(
        &self,
        text: &str,
        sentence: &Sentence,
        is_begun: bool,
        result: &mut SentenceRewrite,
    ) {
        let stand_ins = &StandIns::new(text, sentence, self.pack, self.to);
        let subject = &Subject {
            text,
            sentence,
            stand_ins,
            uncensored: &Uncensored::new(&stand_ins.words, self.families, self.to),
            conventions: &self.pack.conventions[self.to],
            is_begun,
        };
        let Some((family, judge)) = self.family_for(subject.words()) else {
            return;
        };
        result.before = self.reads_as(family, judge.source);
        result.after = result.before.clone();
        let route = family.route(judge.from, judge.to);
        let Some(route) = route.filter(|_| sentence.role != Role::Quoted) else {
            return;
        };
        let is_held = sentence.role == Role::Held;
        if judge.need() >= self.gate(family) && (subject.is_prose() || is_held) {
            result.markers = self.markers(family, &judge, sentence);
            result.outcome = Outcome::NoGoodCandidate;
        }
        if is_held {
            return;
        }

        let best = self.improve(subject, (family, route), &judge, result);
        // An oath that a careful style has left is better known to the direction that is about oaths.
        // In a sentence that is careful already it is as often meant literally: "the bloody crackdown".
        let is_careless = !result.edits.is_empty() || is_outburst(&sentence.words);
        if route.tidies
            && subject.is_prose()
            && is_careless
            && let Some(cleaner) = self.cleaner(&judge, &best)
            && let Some(words) = self.cleaned(subject, cleaner)
        {
            result.edits.clear();
            result.alternatives.clear();
            let judge = Judge::new(judge.critics, &words, judge.to);
            self.improve(subject, (family, route), &judge, result);
        }
    }

    /// Gives `result` the best rewrites of the judge's sentence, and returns the words of the first.
    fn improve(
        &self,
        subject: &Subject,
        (family, route): (&Family, Route),
        judge: &Judge,
        result: &mut SentenceRewrite,
    ) -> Vec<String> {
        let (draft, tidies) = Draft::new(self.pack, judge, self.to, route, subject);
        let typed = judge;
        let judge = match draft.words == judge.source {
            true => judge,
            false => &Judge::new(judge.critics, &draft.words, judge.to),
        };
        let is_mended = draft.words != subject.words();
        let tidied = (route.tidies || is_mended || subject.conventions.has_terms())
            .then(|| subject.written(&draft.words, tidies))
            .flatten();
        // A sentence whose capitals, marks or spelling need mending is not in style, however its words read.
        let is_untidy = route.tidies && (tidied.is_some() || subject.is_begun);
        // Set phrases make a sentence read as the target, so it is weighed as it was typed, unless it takes whole clauses to tell.
        let goes_by_words = route.paired && !family.weights.minds_clauses();
        let (weighed, slang) = match goes_by_words {
            true => (typed, slang(typed)),
            false => (judge, Vec::new()),
        };
        let is_due = judge.need() >= self.gate(family)
            || is_untidy
            || !slang.is_empty()
            || route.paired
                && !is_topic(&subject.sentence.words)
                && self.is_suspect(family, weighed);

        if is_due && subject.is_prose() {
            let candidates = self.candidates(family, judge, &draft, route);
            let drops_slang =
                |best: &Ranked| (slang.iter()).any(|word| !best.candidate.words.contains(word));
            let weights = &family.weights;
            // What a candidate must outdo, in place of the `held_back` that is in its score.
            let resistance = match is_untidy || candidates.first().is_some_and(drops_slang) {
                true => -weights.accept.max(0.0),
                false => weights.held_back(weighed),
            };
            let floor = self.floor(family, route) + (resistance - weights.held_back(judge));
            let best = take_best(&candidates, &draft, floor, result, |words| {
                let mend = || mends::for_writing(judge.source, words, route.tidies);
                let mended = route.paired.then(mend).flatten();
                let edits = subject.written(mended.as_deref().unwrap_or(words), tidies)?;
                let after = self.reads_as(family, words);
                Some(Alternative { edits, after })
            });
            if let Some(words) = best {
                return words;
            }
        }
        if let Some(edits) = tidied {
            (result.outcome, result.edits) = (Outcome::Rewritten, edits);
            result.after = self.reads_as(family, &draft.words);
        }
        draft.words
    }
}

/// Makes the first candidate that reaches `floor` and can be `written` the rewrite, and those close behind its alternatives.
/// Returns that one's words, as `draft` upholds them.
fn take_best(
    candidates: &[Ranked],
    draft: &Draft,
    mut floor: f32,
    result: &mut SentenceRewrite,
    written: impl Fn(&[String]) -> Option<Alternative>,
) -> Option<Vec<String>> {
    let mut best = None;
    for Ranked { candidate, .. } in candidates {
        if candidate.score < floor || result.alternatives.len() == MOST_ALTERNATIVES {
            break;
        }
        let is_new = |edits: &Vec<Edit>| {
            let mut others = result.alternatives.iter();
            *edits != result.edits && others.all(|other| other.edits != *edits)
        };
        let words = draft.upheld(&candidate.words);
        let Some(new) = written(&words).filter(|new| is_new(&new.edits)) else {
            continue;
        };
        if best.is_some() {
            result.alternatives.push(new);
        } else {
            (result.outcome, result.edits, result.after) =
                (Outcome::Rewritten, new.edits, new.after);
            floor = floor.max(candidate.score - ALTERNATIVE_GAP);
            best = Some(words);
        }
    }
    best
}
