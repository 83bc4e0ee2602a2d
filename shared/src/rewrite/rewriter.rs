//! Rewrites a text toward one style, sentence by sentence.

use std::sync::Arc;

use super::chooser::Chooser;
use super::detection::by_detector;
use super::knowledge::Knowledge;
use super::memory::Memory;
use super::{Draft, Guide, Pack, Ranked, Unranked, fillers};
use crate::detect::{StyleId, keys, probabilities, rival};
use crate::text::{self, MAX_WORDS, Role, Sentence};
use crate::{Marker, Outcome, Rewrite, SentenceRewrite};

/// Even at no strength, a pack that does not rank rewrites what reads as the target less than this.
const LEAST_STRENGTH: f32 = 0.01;

/// Whether two in a row are parts of the same sentence.
fn are_parts(first: &Sentence, next: &Sentence) -> bool {
    !first.closes && !next.opens
}

/// Whether they are, or share a line.
fn adjoin(text: &str, first: &Sentence, next: &Sentence) -> bool {
    are_parts(first, next) || !text[first.span.end..next.span.start].contains(['\n', '\r'])
}

/// Rewrites toward one of a pack's styles.
///
/// It remembers recent sentences, so rewriting a text again after a small change redoes only what changed.
#[derive(Debug)]
pub struct Rewriter {
    pack: Pack,
    to: StyleId,
    strength: f32,
    candidates: Memory<(StyleId, Draft), Arc<[Ranked]>>,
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
    pub fn sentences<'a>(
        &'a self,
        text: &'a str,
    ) -> impl Iterator<Item = SentenceRewrite> + Send + Sync + 'a {
        let knowledge = Knowledge {
            pack: &self.pack.0,
            to: Some(self.to),
        };
        let mut sentences = text::sentences(text, &knowledge, MAX_WORDS);
        for parts in sentences.chunk_by_mut(are_parts) {
            let whole = &text[parts[0].span.start..parts[parts.len() - 1].span.end];
            if self.pack.0.phrases.holds(whole, self.to) {
                parts.iter_mut().for_each(|part| part.role = Role::Held);
            }
        }
        let tidies = self.pack.0.guide.tidies(self.to);
        let (mut follows_change, mut ahead) = (false, None);
        (0..sentences.len()).map(move |place| {
            let sentence = &sentences[place];
            let is_emptied = |words: &[String]| self.pack.0.phrases.empties(words, self.to);
            let rewritten = |place: usize, is_begun| {
                let text = fillers::without_last(text, &sentences, place, is_emptied);
                self.sentence(text, &sentences[place], is_begun)
            };
            let changes = |result: &SentenceRewrite| result.outcome == Outcome::Rewritten;
            let mut result = ahead.take().unwrap_or_else(|| rewritten(place, false));
            let next = sentences.get(place + 1);
            let next = next.filter(|next| adjoin(text, sentence, next));
            // One beside another that changes is known to be out of style, so that a sentence or a line is not left half done.
            let is_begun = tidies
                && !changes(&result)
                && (follows_change
                    || next.is_some() && changes(ahead.insert(rewritten(place + 1, false))));
            follows_change = next.is_some() && changes(&result);
            if is_begun {
                result = rewritten(place, true);
            }
            if let Some(deletion) = fillers::deletion(text, &sentences, place, is_emptied) {
                fillers::delete(&mut result, deletion, self.to);
            }
            result
        })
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
            Guide::Ranked(families) => {
                let chooser = Chooser {
                    pack: &self.pack.0,
                    families,
                    to: self.to,
                    boldness: 2.0 * self.strength - 1.0,
                    candidates: &self.candidates,
                };
                chooser.choose(text, sentence, is_begun, &mut result);
            }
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
            && let Some(edits) = text::project(text, sentence, &words, &pack.conventions[self.to])
            && !edits.is_empty()
        {
            (result.outcome, result.edits, result.after) =
                (Outcome::Rewritten, edits, reads_as(&words));
        }
    }
}
