//! Rewrites a text toward one style, sentence by sentence.

use std::sync::Arc;

use super::censored::Uncensored;
use super::detection::by_detector;
use super::knowledge::Knowledge;
use super::memory::Memory;
use super::paired::margin;
use super::questions::as_statement;
use super::stand_ins::StandIns;
use super::{Draft, Family, Guide, Pack, Proposer, Ranked, Route, Unranked, fillers};
use crate::detect::{StyleId, keys, probabilities, rival};
use crate::rank::Judge;
use crate::text::{self, Dictionary, MAX_WORDS, Role, Sentence};
use crate::{Alternative, Edit, Marker, Outcome, Rewrite, SentenceRewrite};

pub(super) const MOST_ALTERNATIVES: usize = 3;
/// How far below the best an alternative may score.
const ALTERNATIVE_GAP: f32 = 4.0;
/// How far the score that a candidate needs moves between the default strength and either end.
const ACCEPT_SPAN: f32 = 12.0;
/// The same where the generator leads, and how far the classifier's gate moves there, both in nats.
const PAIRED_SPAN: (f32, f32) = (4.0, 3.0);
/// Even at no strength, a pack that does not rank rewrites what reads as the target less than this.
const LEAST_STRENGTH: f32 = 0.01;
/// The most words that only name a topic.
const LONGEST_TOPIC: usize = 3;

/// Whether it is a heading or the like, which only names a topic. A generator would go on to say something of that.
fn is_topic(words: &[String]) -> bool {
    words.len() <= LONGEST_TOPIC && !words.iter().any(|word| text::is_terminal(word))
}

/// Rewrites toward one of a pack's styles.
///
/// It remembers recent sentences, so rewriting a text again after a small change redoes only what changed.
#[derive(Debug)]
pub struct Rewriter {
    pack: Pack,
    to: StyleId,
    strength: f32,
    candidates: Memory<Draft, Arc<[Ranked]>>,
    answers: Memory<Vec<String>, Option<Vec<String>>>,
}

impl Rewriter {
    pub(super) fn new(pack: Pack, to: StyleId) -> Rewriter {
        Rewriter {
            pack,
            to,
            strength: 0.5,
            candidates: Memory::default(),
            answers: Memory::default(),
        }
    }

    /// Sets how readily it changes a sentence, from 0 (only the surest changes) to 1 (any that
    /// helps). The default is 0.5, and values outside the range count as its nearer end.
    #[must_use]
    pub fn with_strength(self, strength: f32) -> Rewriter {
        let strength = if strength.is_nan() {
            self.strength
        } else {
            strength.clamp(0.0, 1.0)
        };
        Rewriter { strength, ..self }
    }

    /// Rewrites a whole text, which may be plain, Markdown or hold HTML.
    pub fn rewrite(&self, text: &str) -> Rewrite {
        Rewrite {
            sentences: self.sentences(text).collect(),
        }
    }

    /// Rewrites each sentence as it is asked for. Drop the iterator to cancel.
    pub fn sentences<'a>(&'a self, text: &'a str) -> impl Iterator<Item = SentenceRewrite> + 'a {
        let knowledge = Knowledge {
            pack: &self.pack.0,
            to: Some(self.to),
        };
        let sentences = text::sentences(text, &knowledge, MAX_WORDS);
        (0..sentences.len()).map(move |place| {
            let mut result = self.part(text, &sentences, place);
            let is_emptied = |words: &[String]| self.pack.0.phrases.empties(words, self.to);
            if let Some(deletion) = fillers::deletion(text, &sentences, place, is_emptied) {
                fillers::delete(&mut result, deletion, self.to);
            }
            result
        })
    }

    /// The sentence at `place`, or that part of a long one. Toward a style that tidies, one beside another that changes
    /// is known to be out of style, so that a sentence or a line is not left half done.
    fn part(&self, text: &str, sentences: &[Sentence], place: usize) -> SentenceRewrite {
        let sentence = &sentences[place];
        let adjoin = |first: &Sentence, next: &Sentence| {
            !first.closes && !next.opens
                || !text[first.span.end..next.span.start].contains(['\n', '\r'])
        };
        let before = sentences[..place]
            .last()
            .filter(|before| adjoin(before, sentence));
        let after = sentences
            .get(place + 1)
            .filter(|after| adjoin(sentence, after));
        let changes = |other| self.sentence(text, other, false).outcome == Outcome::Rewritten;
        let alone = self.sentence(text, sentence, false);
        let may_wait = self.pack.0.guide.tidies(self.to) && alone.outcome != Outcome::Rewritten;
        match may_wait && before.into_iter().chain(after).any(changes) {
            true => self.sentence(text, sentence, true),
            false => alone,
        }
    }

    /// From -1 at no strength to 1 at full strength.
    fn boldness(&self) -> f32 {
        2.0 * self.strength - 1.0
    }

    /// The need that a sentence must have to be touched, given that for the default strength.
    fn gate(&self, usual: f32) -> f32 {
        let boldness = self.boldness();
        let gate = if boldness < 0.0 {
            usual - boldness * (0.9 - usual)
        } else {
            usual * (1.0 - 0.6 * boldness)
        };
        // Even a gate of 0 leaves a sentence with no need alone.
        gate.max(f32::MIN_POSITIVE)
    }

    /// The edits that make a sentence read as `words`, if there are any and all are allowed.
    fn edits(
        &self,
        text: &str,
        sentence: &Sentence,
        words: &[String],
        tidies: Option<&Dictionary>,
    ) -> Option<Vec<Edit>> {
        let conventions = &self.pack.0.conventions[self.to];
        let edits = match tidies {
            Some(dictionary) => {
                text::project_tidily(text, sentence, words, conventions, dictionary)
            }
            None => text::project(text, sentence, words, conventions),
        };
        edits.filter(|edits| !edits.is_empty())
    }

    /// The markers loud enough to matter, without those that overlap an earlier one.
    fn markers(
        &self,
        family: &Family,
        judge: &Judge,
        sentence: &Sentence,
        gate: f32,
    ) -> Vec<Marker> {
        let mut markers: Vec<Marker> = Vec::new();
        for active in judge.markers.iter().filter(|active| active.voice >= gate) {
            let span = sentence.span_of(active.found.words.clone());
            if markers.last().is_none_or(|last| last.end <= span.start) {
                let style = self.pack.card().styles[family.styles[active.found.entry.from]].clone();
                markers.push(Marker {
                    start: span.start,
                    end: span.end,
                    style,
                    score: active.voice,
                });
            }
        }
        markers
    }

    fn sentence(&self, text: &str, sentence: &Sentence, is_begun: bool) -> SentenceRewrite {
        let mut result = SentenceRewrite {
            start: sentence.span.start,
            end: sentence.span.end,
            outcome: Outcome::NothingToChange,
            edits: Vec::new(),
            alternatives: Vec::new(),
            markers: Vec::new(),
            after: Vec::new(),
            before: Vec::new(),
        };
        match &self.pack.0.guide {
            Guide::Ranked(families) => self.rank(families, text, sentence, is_begun, &mut result),
            Guide::Unranked(unranked) => self.answer(unranked, text, sentence, &mut result),
        }
        result
    }

    /// Takes the generator's answer, unless the sentence reads as the target style more than the strength.
    fn answer(
        &self,
        unranked: &Unranked,
        text: &str,
        sentence: &Sentence,
        result: &mut SentenceRewrite,
    ) {
        let reads_as = |words: &[String]| probabilities(&unranked.classifier.logits(&keys(words)));
        result.before = reads_as(&sentence.words);
        result.after = result.before.clone();
        if result.before[self.to] > self.strength.max(LEAST_STRENGTH) {
            return;
        }
        let (pack, from) = (&self.pack.0, rival(&result.before, self.to));
        let markers = by_detector(&unranked.detector, sentence, from)
            .into_iter()
            .map(|found| Marker {
                start: found.start,
                end: found.end,
                style: pack.card.styles[from].clone(),
                score: 1.0 - libm::expf(-found.score),
            });
        (result.outcome, result.markers) = (Outcome::NoGoodCandidate, markers.collect());
        let answer = || {
            unranked.answer(
                &pack.vocabulary,
                &pack.generators,
                &sentence.words,
                (from, self.to),
            )
        };
        if let Some(words) = self.answers.recall(&sentence.words, answer)
            && let Some(edits) = self.edits(text, sentence, &words, None)
        {
            (result.outcome, result.edits, result.after) =
                (Outcome::Rewritten, edits, reads_as(&words));
        }
    }

    /// The oldest family that has a route for a sentence and finds a need in it, with its judge.
    /// Failing that, the one that comes nearest.
    fn family_for<'a>(
        &self,
        families: &'a [Family],
        words: &'a [String],
    ) -> Option<(&'a Family, Judge<'a>)> {
        let opinion = |family: &'a Family| {
            let judge = Judge::new(&family.critics, words, family.target(self.to)?);
            let has_route = family.route(judge.from, judge.to).is_some();
            let need = judge.need() / self.gate(family.critics.weights.gate);
            Some(((has_route, need.min(1.0)), (family, judge)))
        };
        let opinions = families.iter().filter_map(opinion);
        let best = opinions.reduce(|best, next| if next.0 > best.0 { next } else { best });
        best.map(|(_, chosen)| chosen)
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
                vocabulary: &self.pack.0.vocabulary.of_styles(&family.styles),
                critics: &family.critics,
                generator: self.pack.0.generators[0].as_ref(),
            };
            match route.paired {
                true => proposer.follow(judge, draft, family, route.tidies).into(),
                false => proposer.propose(judge).into(),
            }
        })
    }

    /// Takes the best candidates, if the sentence needs changing and they are good enough.
    fn rank(
        &self,
        families: &[Family],
        text: &str,
        sentence: &Sentence,
        is_begun: bool,
        result: &mut SentenceRewrite,
    ) {
        let wants_stop = self.pack.0.guide.minds_clauses(self.to);
        let stand_ins = StandIns::new(text, sentence, &self.pack.0.vocabulary, wants_stop);
        let uncensored = Uncensored::new(&stand_ins.words, families, self.to);
        let Some((family, judge)) = self.family_for(families, &uncensored.words) else {
            return;
        };
        let reads_as =
            |words: &[String]| family.reads_as(&keys(words), self.pack.card().styles.len());
        result.before = reads_as(judge.source);
        result.after = result.before.clone();
        let route = family.route(judge.from, judge.to);
        let Some(route) = route.filter(|_| sentence.role != Role::Quoted) else {
            return;
        };

        let (boldness, gate) = (self.boldness(), self.gate(family.critics.weights.gate));
        if judge.need() >= gate && sentence.role == Role::Prose {
            result.markers = self.markers(family, &judge, sentence, gate);
            result.outcome = Outcome::NoGoodCandidate;
        }

        let written = |words: &[String], tidies| {
            let words = stand_ins.restore(&uncensored.censor(words));
            self.edits(text, &stand_ins.sentence, &words, tidies)
        };
        let fits = |words: &[String]| written(words, None).is_some();
        let (draft, tidies) = Draft::new(&self.pack.0, &judge, self.to, route, fits);
        let is_mended = draft.words != judge.source;
        let judge = match is_mended {
            true => Judge::new(judge.critics, &draft.words, judge.to),
            false => judge,
        };
        let edits = |words: &[String]| written(words, tidies);
        let tidied = (route.tidies || is_mended || self.pack.0.conventions[self.to].has_terms())
            .then(|| edits(judge.source))
            .flatten();
        // A sentence whose capitals, marks or spelling need mending is not in style, however its words read.
        let is_untidy = route.tidies && (tidied.is_some() || is_begun);
        let is_suspect = route.paired
            && !is_topic(&sentence.words)
            && (judge.log_odds() < family.weights.gate + boldness * PAIRED_SPAN.1
                || margin(&judge, &family.weights).is_some());
        let is_due = judge.need() >= gate || is_suspect || is_untidy;
        let candidates = match is_due && sentence.role == Role::Prose {
            true => self.candidates(family, &judge, &draft, route),
            false => Arc::default(),
        };

        let mut floor = match route.paired {
            true => family.weights.accept - boldness * PAIRED_SPAN.0,
            false => family.critics.weights.accept - boldness * ACCEPT_SPAN,
        };
        if is_untidy {
            floor -= family.weights.held_back(&judge);
        }
        for Ranked { candidate, .. } in candidates.iter() {
            if candidate.score < floor || result.alternatives.len() == MOST_ALTERNATIVES {
                break;
            }
            let words = draft.upheld(&candidate.words);
            let statement = (route.paired && !route.tidies)
                .then(|| as_statement(judge.source, &words))
                .flatten();
            let is_new = |edits: &Vec<Edit>| {
                let mut others = result.alternatives.iter();
                *edits != result.edits && others.all(|other| other.edits != *edits)
            };
            let Some(edits) = edits(statement.as_ref().unwrap_or(&words)).filter(is_new) else {
                continue;
            };
            let after = reads_as(&words);
            if result.outcome == Outcome::Rewritten {
                result.alternatives.push(Alternative { edits, after });
            } else {
                (result.outcome, result.edits, result.after) = (Outcome::Rewritten, edits, after);
                floor = floor.max(candidate.score - ALTERNATIVE_GAP);
            }
        }
        if let Some(edits) = tidied.filter(|_| result.edits.is_empty()) {
            (result.outcome, result.edits) = (Outcome::Rewritten, edits);
            result.after = reads_as(judge.source);
        }
    }
}
