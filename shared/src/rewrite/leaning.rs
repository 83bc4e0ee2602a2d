//! The generator's own opinion of a sentence's style: toward which of two styles it would sooner leave it as it is.
//!
//! Critics that learned from restaurants take "small" in "small, light and handsome" for a complaint. The generator
//! would turn that word too if asked, but it would turn far more the other way.

use super::negation::is_style_of_not;
use super::{Family, Proposer, Ranked};
use crate::generator::Reading;
use crate::rank::Judge;
use crate::text::{align, has_content, is_contrast, is_negation, is_punctuation};

/// A rewrite that the generator prefers to a plain copy by this many nats needs no second opinion.
const BEYOND_DOUBT: f32 = 6.0;
/// A sentence that leans less than this either way is a plain fact to the generator.
const NEUTRAL: f32 = 1.0;
/// Below this log-probability for a plain copy it has no opinion, as where it loses its place among repeated words.
const LOST: f32 = -12.0;

/// How far the generator must prefer a rewrite to a plain copy, where `words` lean toward the target by `lean` nats.
/// A contrast shows that they have some of each style, whichever weighs more. Where the critics `mistake_facts`
/// for the source style, they may not force a rewrite of one. Elsewhere they have seen what the generator missed.
fn needed(words: &[String], lean: f32, mistake_facts: bool) -> Option<f32> {
    let is_mixed = words.iter().any(|word| is_contrast(word));
    let most = if is_mixed { 0.0 } else { BEYOND_DOUBT };
    let least = if mistake_facts { -NEUTRAL } else { NEUTRAL };
    (lean > least).then(|| lean.clamp(0.0, most))
}

/// Whether `words` only smooth over a contrast, as "and" for "but" does. A generator whose best rewrite is such has found no opinion to turn.
fn only_smooths(source: &[String], words: &[String]) -> bool {
    align(source, words).into_iter().all(|hunk| {
        let (old, new) = (&source[hunk.source], &words[hunk.target]);
        old.iter().any(|word| is_contrast(word))
            && old
                .iter()
                .all(|word| is_contrast(word) || is_punctuation(word))
            && !new
                .iter()
                .any(|word| has_content(word) || is_negation(word))
    })
}

impl Proposer<'_> {
    /// Takes a second opinion on whether the judge's sentence needs a rewrite at all. `reading` is of it, toward the target.
    /// Each of `ranked` that the generator prefers too little falls below `accept`, by what it lacks.
    pub(super) fn doubt(
        &self,
        judge: &Judge,
        family: &Family,
        reading: &mut dyn Reading,
        ranked: &mut Vec<Ranked>,
    ) {
        let Some(best) = ranked.first() else {
            return;
        };
        if only_smooths(judge.source, &best.candidate.words) {
            return ranked.clear();
        }
        if !family
            .route(judge.to, judge.from)
            .is_some_and(|route| route.paired)
        {
            return;
        }
        let same = [self.vocabulary.target(judge.source)];
        let copy = reading.score(&same)[0];
        if copy < LOST || best.log_prob - copy >= BEYOND_DOUBT {
            return;
        }
        let backward = self.vocabulary.source(judge.source, judge.from);
        let lean = copy - self.generator.read(&backward).score(&same)[0];
        let Some(needed) = needed(judge.source, lean, is_style_of_not(judge, judge.from)) else {
            return;
        };
        for ranked in ranked.iter_mut() {
            let lack = needed - (ranked.log_prob - copy);
            if lack > 0.0 {
                ranked.candidate.score = ranked.candidate.score.min(family.weights.accept - lack);
            }
        }
        Ranked::sort(ranked);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    #[test]
    fn a_rewrite_needs_more_the_more_its_sentence_leans_unless_that_is_mixed() {
        for (line, lean, expected) in [
            ("it is slow", -5.0, None),
            ("it is small and light", 4.0, Some(4.0)),
            ("it is small and light", 11.0, Some(BEYOND_DOUBT)),
            ("it is handsome but slow", 11.0, Some(0.0)),
        ] {
            assert_eq!(needed(&corpus_words(line), lean, true), expected, "{line}");
        }
    }

    #[test]
    fn a_contrast_is_only_smoothed_where_no_other_word_changes() {
        for (source, rewrite, expected) in [
            (
                "it is big, but it is blue",
                "it is big and it is blue",
                true,
            ),
            ("however, it is blue", "also, it is blue", true),
            ("it is big but dull", "it is big and bright", false),
            ("it is cheap but good", "it is cheap and not good", false),
        ] {
            assert_eq!(
                only_smooths(&corpus_words(source), &corpus_words(rewrite)),
                expected,
                "{source}"
            );
        }
    }

    #[test]
    fn a_plain_fact_is_doubted_only_where_the_critics_mistake_facts() {
        let words = corpus_words("it is blue");
        assert_eq!(needed(&words, -0.5, true), Some(0.0));
        assert_eq!(needed(&words, 0.5, false), None);
    }
}
