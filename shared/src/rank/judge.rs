//! Scores the candidates for one sentence against leaving it as it is.

use super::style::total_clash;
use super::{Active, Critics};
use crate::detect::{Key, StyleId, keys, log_odds, ramp, rival};
use crate::text::{Hunk, align, is_placeholder, is_punctuation};

/// Log-odds for the target style beyond these earn and lose nothing more, so that piling on strong words does not pay.
const STYLE_RANGE: (f32, f32) = (-3.0, 2.0);
/// The log-odds from which a sentence reads as the target style.
const ARRIVED: f32 = 0.5;
/// The log-odds that a rewrite is credited with when each change is a marker's very counterpart.
/// The classifier hears little in "clean", but it is still the answer to "dirty".
const COUNTERPART: f32 = 1.3;
/// A rewrite with more clash left than this is half done.
const MOST_LEFTOVER: f32 = 0.35;
/// The most that a candidate can gain by reading more smoothly than its source, in nats.
const MOST_FLUENCY_GAIN: f32 = 1.0;

/// The share of its clash that a marker adds to the need where the classifier hears nothing in it.
const UNHEARD: f32 = 0.35;
/// What a sentence's need gains when the classifier is certain that it is in another style.
const BENEFIT: f32 = 0.25;

/// A rewrite and its score.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub words: Vec<String>,
    /// Higher is better; the unchanged sentence has 0.
    pub score: f32,
    /// The summed clash of the other styles' markers that are left.
    pub leftover: f32,
    /// Its log-odds for the target style.
    pub log_odds: f32,
    /// Its fluency less its source's, in nats.
    pub fluency: f32,
    /// What its changes cost in meaning.
    pub cost: f32,
}

impl Candidate {
    /// Whether it reads as the target style.
    pub fn has_arrived(&self) -> bool {
        self.log_odds > ARRIVED
    }

    /// Whether it has arrived, and left no marker behind.
    pub fn is_whole(&self) -> bool {
        self.has_arrived() && self.leftover <= MOST_LEFTOVER
    }
}

/// How often a word or a run of words is said twice in a row.
fn stutters(words: &[String]) -> usize {
    let of_length = |length| {
        let runs = words.windows(2 * length);
        runs.filter(|run| run[..length] == run[length..]).count()
    };
    (1..=words.len() / 2).map(of_length).sum()
}

/// One sentence, read for one target style.
pub struct Judge<'a> {
    pub critics: &'a Critics,
    pub source: &'a [String],
    pub to: StyleId,
    pub markers: Vec<Active<'a>>,
    /// For each word, how likely the classifier finds it to carry another style.
    pub suspicions: Vec<f32>,
    pub(super) keys: Vec<Key>,
    log_odds: f32,
    loudest: f32,
    taken_back: f32,
    /// The style that the sentence is taken to be in.
    pub from: StyleId,
}

impl<'a> Judge<'a> {
    pub fn new(critics: &'a Critics, source: &'a [String], to: StyleId) -> Judge<'a> {
        let keys = keys(source);
        let markers = critics.active_markers(source, &keys, to);
        let loudest = markers.iter().max_by(|a, b| a.voice.total_cmp(&b.voice));
        let logits = critics.classifier.logits(&keys);
        let from = loudest.map_or(rival(&logits, to), |marker| marker.found.entry.from);
        Judge {
            log_odds: log_odds(&logits, to),
            suspicions: critics.suspicions(&keys, from, to),
            loudest: loudest.map_or(0.0, |marker| marker.voice),
            taken_back: critics.taken_back(source, &keys, to),
            from,
            critics,
            source,
            to,
            markers,
            keys,
        }
    }

    /// How surely the sentence holds something that the target style would say differently, from 0 to 1.
    /// The classifier alone cannot tell: it also leans on topic, and takes most plain facts for one style.
    pub fn need(&self) -> f32 {
        // Where the whole reads as the target already, only a word that the target next to never uses counts.
        let doubt = ramp(self.log_odds, -0.5, 2.5);
        // A weak marker needs the classifier's backing, and where that is certain even a faint one will do.
        let backing = ramp(-self.log_odds, 1.5, 5.5);
        let certain = ramp(-self.log_odds, 4.5, 6.5);
        let in_doubt = |marker: &Active| {
            let exclusive = ramp(marker.found.entry.salience, 3.0, 4.0);
            let trust = ramp(marker.found.entry.strength, 0.5, 0.9);
            marker.voice.max(UNHEARD * marker.clash)
                * (1.0 - doubt * (1.0 - exclusive))
                * trust.max(backing)
                + BENEFIT * certain
        };
        let suspicion = self.suspicions.iter().copied().fold(0.0, f32::max);
        let implied = suspicion * self.critics.leaning(&self.keys, self.to);
        self.markers
            .iter()
            .map(in_doubt)
            .fold(implied, f32::max)
            .min(1.0)
    }

    /// Whether the word at `place` is part of a marker.
    pub(crate) fn is_marked(&self, place: usize) -> bool {
        let mut markers = self.markers.iter();
        markers.any(|marker| marker.found.words.contains(&place))
    }

    /// Whether a hunk leaves protected content and the sentence's last mark alone.
    pub fn allows(&self, hunk: &Hunk, words: &[String]) -> bool {
        let mut changed = self.source[hunk.source.clone()]
            .iter()
            .chain(&words[hunk.target.clone()]);
        changed.all(|word| !is_placeholder(word) && !is_punctuation(word))
    }

    /// Scores `words` by the critics alone. `None` if it is no rewrite, or changes what it must not.
    pub fn score(&self, words: Vec<String>) -> Option<Candidate> {
        let hunks = align(self.source, &words);
        let is_allowed = hunks.iter().all(|hunk| self.allows(hunk, &words));
        is_allowed.then(|| self.score_hunks(words, &hunks))?
    }

    /// As [`Judge::score`], whatever it changes.
    pub fn score_freely(&self, words: Vec<String>) -> Option<Candidate> {
        let hunks = align(self.source, &words);
        self.score_hunks(words, &hunks)
    }

    /// The sentence's own log-odds for the target style.
    pub fn log_odds(&self) -> f32 {
        self.log_odds
    }

    fn counterpart_credit(&self, hunks: &[Hunk], target: &[Key]) -> f32 {
        let affinity = |hunk: &Hunk| {
            let (removed, added) = (
                &self.keys[hunk.source.clone()],
                &target[hunk.target.clone()],
            );
            self.critics
                .markers
                .affinity(removed, added, self.to)
                .unwrap_or_default()
        };
        COUNTERPART * ramp(hunks.iter().map(affinity).fold(1.0, f32::min), 0.7, 1.0)
    }

    fn fluency_gain(&self, hunks: &[Hunk], target: &[Key]) -> f32 {
        let Critics {
            language, lexicon, ..
        } = self.critics;
        let removed = hunks.iter().map(|hunk| hunk.source.clone());
        let added = hunks.iter().map(|hunk| hunk.target.clone());
        language.fluency(target, added, self.to, lexicon)
            - language.fluency(&self.keys, removed, self.from, lexicon)
    }

    fn score_hunks(&self, words: Vec<String>, hunks: &[Hunk]) -> Option<Candidate> {
        let Critics {
            weights,
            classifier,
            ..
        } = self.critics;
        if hunks.is_empty()
            || words.iter().all(|word| is_punctuation(word))
            || stutters(&words) > stutters(self.source)
        {
            return None;
        }

        let keys = keys(&words);
        let log_odds =
            log_odds(&classifier.logits(&keys), self.to) + self.counterpart_credit(hunks, &keys);
        let taken_back = self.critics.taken_back(&words, &keys, self.to) - self.taken_back;
        let leftover =
            total_clash(&self.critics.active_markers(&words, &keys, self.to)) + taken_back.max(0.0);
        let fluency = self.fluency_gain(hunks, &keys);
        let changes = hunks.iter().map(|hunk| self.change_cost(hunk, &keys));
        let cost = changes.sum::<f32>() + self.repetition_cost(&keys);

        let bounded = |log_odds: f32| log_odds.clamp(STYLE_RANGE.0, STYLE_RANGE.1);
        let arrived = |log_odds: f32| f32::from(log_odds > ARRIVED);
        let score = weights.arrive * (arrived(log_odds) - arrived(self.log_odds))
            + weights.style * (bounded(log_odds) - bounded(self.log_odds))
            + weights.marker * (total_clash(&self.markers) - leftover)
            + weights.fluency * fluency.min(MOST_FLUENCY_GAIN)
            - cost;
        Some(Candidate {
            words,
            score,
            leftover,
            log_odds,
            fluency,
            cost,
        })
    }

    /// Whether `candidate` moves the sentence toward the target style at all.
    pub fn advances(&self, candidate: &Candidate) -> bool {
        let is_quieter = candidate.leftover < total_clash(&self.markers) - 0.3 * self.loudest;
        let arrives = candidate.has_arrived() && self.log_odds <= ARRIVED;
        candidate.log_odds > self.log_odds && (is_quieter || arrives)
    }
}
