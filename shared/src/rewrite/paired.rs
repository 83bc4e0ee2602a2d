//! Ranking in a direction that learned from pairs. The generator has seen how people rewrite, so it may
//! change any word, and it leads. The critics advise, the more so the surer they are that a change is needed.

use super::crosstalk::without_crosstalk;
use super::negation::{is_misread, is_swayed, turned_once};
use super::perfects::mend_perfect;
use super::polarity::{sheds_negations, with_negations};
use super::proposer::BEAM_WIDTH;
use super::rewording::{guesses, more_literal};
use super::slips::{
    echoes, is_bare_subject, is_content, is_invented, join_endings, without_guesses,
    without_padding, without_slips,
};
use super::strays::strays;
use super::{Draft, Family, Proposer, Ranked, mends, swap_candidates};
use crate::detect::ramp;
use crate::generator::{Hypothesis, Reading, limit};
use crate::rank::{Judge, PairedWeights, WHOLE};
use crate::text::{Hunk, align, is_fixed, is_punctuation, is_quoted, is_terminal, with_hunks};

/// A first answer with this log-probability ends the search, if it leaves nothing to change.
const SURE: f32 = -1.5;
/// A rewrite that turns every clause is often not among the likeliest few.
const WIDE_BEAM: usize = 8;
/// The need from which the critics' gains count at all, and in full.
const NEEDED: (f32, f32) = (0.1, 0.45);
/// The same for the generator's doubt of a plain copy, in nats, where clauses count.
/// The classifier takes any "not" for a complaint, and would then outvote a generator that knows better.
const DOUBTED: (f32, f32) = (0.1, 1.0);
/// Where the critics misread a sentence, the generator must prefer a rewrite to a plain copy by the
/// sentence's log-odds for the target style, within these bounds.
const OVERRULING: (f32, f32) = (2.0, 3.0);
/// Most sentences that a denial sways are in the style that they seem. This margin lets a set phrase through and little else.
const SET_PHRASE: f32 = 5.0;

/// `words` without the changes to `source` that are never made: to protected content, quotation marks and brackets.
/// A direction that `tidies` also leaves what is quoted, and any other leaves the last mark and changes to marks alone.
pub fn confined(source: &[String], words: &[String], tidies: bool) -> Vec<String> {
    let ending = |words: &[String]| {
        let is_mark = |word: &String| is_terminal(word) || matches!(word.as_str(), "," | ";" | ":");
        words
            .iter()
            .rposition(|word| !is_mark(word))
            .map_or(0, |last| last + 1)
    };
    let words = &match tidies {
        true => words.to_vec(),
        false => [&words[..ending(words)], &source[ending(source)..]].concat(),
    };
    with_hunks(source, words, |hunk: &Hunk| {
        let changed = || {
            source[hunk.source.clone()]
                .iter()
                .chain(&words[hunk.target.clone()])
        };
        let is_spared = match tidies {
            true => is_quoted(source, hunk.source.start),
            false => changed().all(|word| is_punctuation(word)),
        };
        !changed().any(|word| is_fixed(word)) && !is_spared
    })
}

/// `words` without the changes that lose a word of content for no reason that the critics know.
fn faithful(judge: &Judge, words: &[String]) -> Vec<String> {
    let may_go = |place| !is_content(judge, place);
    with_hunks(judge.source, words, |hunk| {
        hunk.source.is_empty() || hunk.source.clone().any(may_go)
    })
}

/// How far the generator must prefer a rewrite to a plain copy, if it alone says whether the sentence is in the target style.
pub(super) fn margin(judge: &Judge, weights: &PairedWeights) -> Option<f32> {
    if !weights.minds_clauses() {
        None
    } else if is_misread(judge) {
        Some(judge.log_odds().clamp(OVERRULING.0, OVERRULING.1))
    } else {
        (is_swayed(judge) && judge.log_odds() >= weights.gate).then_some(SET_PHRASE)
    }
}

/// The candidates for one sentence so far.
struct Search<'a> {
    proposer: &'a Proposer<'a>,
    judge: &'a Judge<'a>,
    weights: &'a PairedWeights,
    family: &'a Family,
    draft: &'a Draft,
    others: &'a [&'a String],
    tidies: bool,
    keeps_negations: bool,
    need: f32,
    /// The source's, where clauses count.
    wholeness: Option<f32>,
    /// How far the generator must prefer a rewrite to a plain copy, where it alone decides whether to make one.
    margin: Option<f32>,
    /// What every candidate loses.
    held_back: f32,
    reading: Box<dyn Reading + 'a>,
    ranked: Vec<Ranked>,
}

impl Search<'_> {
    fn answers(&self, hypotheses: &[Hypothesis]) -> Vec<(Vec<String>, f32)> {
        let answer = |hypothesis: &Hypothesis| {
            let vocabulary = self.proposer.vocabulary;
            let mut words = vocabulary.words(&hypothesis.tokens)?;
            join_endings(self.judge, vocabulary, &mut words);
            mend_perfect(self.judge.source, &mut words);
            let kept = confined(self.judge.source, &words, self.tidies);
            let mut kept = without_slips(self.judge, vocabulary, &self.draft.upheld(&kept));
            if self.tidies {
                kept = without_padding(self.judge, &without_guesses(self.judge, &kept));
            }
            if !self.others.is_empty() {
                kept = without_crosstalk(self.judge, self.family, self.others, &kept);
            }
            if let Some(precedents) = &self.family.precedents {
                kept = precedents.followed(self.judge.source, &kept, self.judge.to);
            }
            let is_mostly_kept = align(&kept, &words).iter().all(|hunk| {
                let mut undone = kept[hunk.source.clone()]
                    .iter()
                    .chain(&words[hunk.target.clone()]);
                undone.all(|word| is_punctuation(word))
            });
            let least = if is_mostly_kept {
                hypothesis.log_prob
            } else {
                f32::NEG_INFINITY
            };
            let sparing = faithful(self.judge, &kept);
            let literal = self
                .weights
                .minds_rewording()
                .then(|| more_literal(self.judge.source, &kept));
            let others = [sparing].into_iter().chain(literal.into_iter().flatten());
            let others = others.map(|words| (words, f32::NEG_INFINITY));
            Some([(kept, least)].into_iter().chain(others))
        };
        hypotheses.iter().filter_map(answer).flatten().collect()
    }

    fn lacks_precedent(&self, words: &[String]) -> bool {
        let (source, to) = (self.judge.source, self.judge.to);
        (self.family.precedents.as_ref())
            .is_some_and(|known| !known.missing(source, words, to).is_empty())
    }

    /// Rewrites of the judge's sentence by swaps, of whose log-probability nothing is known.
    fn swapped(&self, judge: &Judge) -> Vec<(Vec<String>, f32)> {
        let swaps = swap_candidates(judge).into_iter();
        let kept = swaps.map(|swap| confined(judge.source, &swap.words, self.tidies));
        kept.map(|words| (self.draft.upheld(&words), f32::NEG_INFINITY))
            .collect()
    }

    /// How far the critics count, given the log-probability of a plain copy.
    fn share_of_gains(&self, copy: f32) -> f32 {
        let needed = ramp(self.need, NEEDED.0, NEEDED.1);
        match self.weights.minds_clauses() {
            true => needed * ramp(-copy, DOUBTED.0, DOUBTED.1),
            false => needed,
        }
    }

    /// Ranks the new ones among `sentences`. Each has the least log-probability that it is known to have.
    fn add(&mut self, sentences: Vec<(Vec<String>, f32)>) {
        let (judge, vocabulary) = (self.judge, self.proposer.vocabulary);
        let minds_clauses = self.weights.minds_clauses();
        let sentences = sentences.into_iter().flat_map(|(words, least)| {
            match minds_clauses.then(|| turned_once(judge, &words)).flatten() {
                Some(both) => both.map(|words| (words, f32::NEG_INFINITY)).to_vec(),
                None => vec![(words, least)],
            }
        });
        let (own_echoes, own_strays) = (echoes(judge.source), strays(judge.source));
        for (words, least) in sentences {
            let denied = (self.keeps_negations)
                .then(|| with_negations(judge, &words))
                .flatten();
            let rewrite = denied.as_ref().unwrap_or(&words);
            let mended = mends::for_ranking(judge.source, rewrite, self.tidies);
            let (words, least) = match mended.or(denied) {
                Some(mended) => (self.draft.upheld(&mended), f32::NEG_INFINITY),
                None => (words, least),
            };
            let is_new = self
                .ranked
                .iter()
                .all(|other| other.candidate.words != words);
            let is_garbled = echoes(&words) > own_echoes
                || strays(&words) > own_strays
                || is_bare_subject(&words) && words.len() < judge.source.len();
            if !is_new || is_garbled || self.lacks_precedent(&words) {
                continue;
            }
            let Some(mut candidate) = judge.score_freely(words) else {
                continue;
            };
            let targets = [judge.source, &candidate.words].map(|words| vocabulary.target(words));
            let log_probs = self.reading.score(&targets);
            let log_prob = log_probs[1].max(least);
            let preference = log_prob - log_probs[0];
            if self.margin.is_some_and(|margin| preference < margin)
                || self.tidies && is_invented(judge, &candidate.words, log_prob)
            {
                continue;
            }
            let gain = |before| judge.critics.wholeness(&candidate.words, judge.to) - before;
            let gains = self.weights.gains * (candidate.score + candidate.cost)
                + self.weights.clauses * self.wholeness.map_or(0.0, gain);
            let guesses = match self.weights.minds_rewording() {
                true => guesses(judge, &candidate.words),
                false => 0,
            };
            candidate.score = preference + self.share_of_gains(log_probs[0]) * gains
                - self.weights.costs * candidate.cost
                - self.weights.rewording * guesses as f32
                - self.held_back;
            self.ranked.push(Ranked {
                candidate,
                log_prob,
            });
        }
        Ranked::sort(&mut self.ranked);
    }

    /// Adds the best candidate with the markers that it left behind swapped too.
    fn finish_best(&mut self) {
        let Some(best) = self.ranked.first() else {
            return;
        };
        let again = Judge::new(self.judge.critics, &best.candidate.words, self.judge.to);
        self.add(self.swapped(&again));
    }
}

impl Proposer<'_> {
    /// Candidates, best first. The beam and the swaps are tried only if the first answer leaves something to wish for.
    /// `draft` is the judge's sentence, or empty if nothing in that is settled. `others` are its words that are another family's to change.
    pub fn follow(
        &self,
        judge: &Judge,
        draft: &Draft,
        others: &[&String],
        family: &Family,
        tidies: bool,
    ) -> Vec<Ranked> {
        let weights = &family.weights;
        let source = self.vocabulary.source(judge.source, judge.to);
        let minds_clauses = weights.minds_clauses();
        let margin = margin(judge, weights);
        let mut search = Search {
            proposer: self,
            judge,
            weights,
            family,
            draft,
            others,
            tidies,
            keeps_negations: !minds_clauses
                && (tidies || !sheds_negations(&judge.critics.lexicon, judge.from, judge.to)),
            need: judge.need(),
            wholeness: minds_clauses.then(|| judge.critics.wholeness(judge.source, judge.to)),
            margin,
            held_back: match margin {
                Some(_) => 0.0,
                None => weights.held_back(judge),
            },
            reading: self.generator.read(&source),
            ranked: Vec::new(),
        };
        let first = search.reading.greedy(&source[1..], limit(source.len()));
        let is_guess =
            |words: Vec<String>| search.lacks_precedent(&words) || draft.upheld(&words) != words;
        let is_sure =
            first.log_prob > SURE && !self.vocabulary.words(&first.tokens).is_some_and(is_guess);
        search.add(search.answers(&[first]));
        let width = if minds_clauses { WIDE_BEAM } else { BEAM_WIDTH };
        let is_done = match search.ranked.first() {
            Some(Ranked { candidate, .. }) => {
                candidate.is_whole()
                    && (!minds_clauses
                        || judge.critics.wholeness(&candidate.words, judge.to) > WHOLE)
            }
            None => search.need <= NEEDED.0,
        };
        if !(is_sure && is_done) {
            let beam = search.reading.beam(width, limit(source.len()));
            search.add(search.answers(&beam));
            search.add(search.swapped(judge));
            search.finish_best();
        }
        // A set phrase makes a sentence lean toward the target, and shows that it was not there.
        if minds_clauses && !draft.is_reworded {
            self.doubt(judge, family, search.reading.as_mut(), &mut search.ranked);
        }
        search.ranked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_change_only_beside_words_or_in_tidying_and_protected_content_never() {
        let words = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
        for (source, answer, tidies, expected) in [
            ("go away , you fool !", "go away .", false, "go away !"),
            (
                "well , it is late",
                "well it is late .",
                false,
                "well , it is late",
            ),
            (
                "well , it is late",
                "well it is late .",
                true,
                "well it is late .",
            ),
            (
                "pay <num> bucks now , dude",
                "pay dollars now",
                true,
                "pay <num> bucks now",
            ),
            (
                "u said \" no \" to me",
                "you said no to me",
                true,
                "you said \" no \" to me",
            ),
            (
                "u said \" i dunno why \" , dude",
                "you said \" i do not know why \" .",
                true,
                "you said \" i dunno why \" .",
            ),
            ("i dunno . \"", "i do not know . \"", true, "i dunno . \""),
            ("\" a bad day", "\" a good day", false, "\" a good day"),
        ] {
            assert_eq!(
                confined(&words(source), &words(answer), tidies),
                words(expected)
            );
        }
    }
}
