//! A sentence as the generator reads it, with the words that it has to leave alone.

use super::Route;
use super::addresses::with_marked_addresses;
use super::pack::Contents;
use super::spelling::respell;
use super::subject::Subject;
use super::tags::with_marked_tag;
use crate::detect::StyleId;
use crate::rank::Judge;
use crate::text::{Dictionary, Hunk, Role, align, is_quoted, is_skeleton, with_hunks};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Draft {
    pub(super) words: Vec<String>,
    /// For each word, whether a phrasebook put or kept it there.
    pub(super) settled: Vec<bool>,
    /// A phrase is kept as the sentence's very start, so nothing may come before it.
    pub(super) holds_start: bool,
    /// A phrase has been replaced.
    pub(super) is_reworded: bool,
}

impl Draft {
    /// The judge's sentence with all mended that needs no generator: its phrases toward the card's style `to`, and on a route
    /// that tidies its spelling and the marks of a question tag or an address. Such a route also gets the dictionary to write names by, which is empty for another language.
    pub(super) fn new<'a>(
        pack: &'a Contents,
        judge: &Judge,
        to: StyleId,
        route: Route,
        subject: &Subject,
    ) -> (Draft, Option<&'a Dictionary>) {
        let signs = subject.sentence.role == Role::Signature;
        let marked = (route.tidies && !signs)
            .then(|| with_marked_addresses(judge.source, subject.names_people(&pack.dictionary)))
            .map(|words| with_marked_tag(&words).unwrap_or(words));
        let words = marked.as_deref().unwrap_or(judge.source);
        let spares = |place| signs || route.tidies && is_quoted(words, place);
        let mut draft = pack.phrases.apply(words, to, spares);
        // A phrase cannot go if it is all that a line, a bracket or an emphasis has.
        if draft.words != judge.source && !subject.fits(&draft.words) {
            let said = pack.phrases.for_emptied(judge.source, to);
            draft = (said.filter(|said| subject.fits(&said.words)))
                .unwrap_or_else(|| pack.phrases.apply(judge.source, to, |_| true));
        }
        let tidies = route.tidies.then(|| {
            let is_readable = signs || respell(&mut draft, judge, &pack.dictionary);
            match is_readable {
                true => &pack.dictionary,
                false => Dictionary::EMPTY,
            }
        });
        (draft, tidies)
    }

    pub(super) fn push(&mut self, word: String, is_settled: bool) {
        self.words.push(word);
        self.settled.push(is_settled);
    }

    /// Its words, with a skeleton in full where `rewrite` opens a change with that. The rest may then be refused alone.
    fn spelled_out(&self, rewrite: &[String]) -> Vec<String> {
        let mut words = self.words.clone();
        for Hunk { source, target } in align(&self.words, rewrite) {
            if let (Some(old), Some(new)) = (source.min(), target.min())
                && !self.settled[old]
                && is_skeleton(&words[old], &rewrite[new])
            {
                words[old] = rewrite[new].clone();
            }
        }
        words
    }

    /// A rewrite of the sentence, without its changes to what is settled.
    pub(super) fn upheld(&self, rewrite: &[String]) -> Vec<String> {
        if !self.settled.contains(&true) {
            return rewrite.to_vec();
        }
        with_hunks(
            &self.spelled_out(rewrite),
            rewrite,
            |Hunk { source, .. }| {
                let around = self.settled.get(source.start.wrapping_sub(1)..=source.end);
                let splits = source.is_empty() && around == Some(&[true; 2]);
                let precedes = self.holds_start && source.end == 0;
                !splits && !precedes && !self.settled[source.clone()].contains(&true)
            },
        )
    }
}
