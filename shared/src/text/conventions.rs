//! How one style's pile is written, beyond its words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::clitics::Contractions;
use super::names::{self, Casing};
use super::sentence;
use super::terms::Terms;
use super::token::{Kind, normalize};

/// The most usual spellings that a pack keeps for one style.
const MAX_SPELLINGS: usize = 4000;
/// The share of sentences that open in lower case, at most in a tidy style and at least in a careless one.
const TIDY: f32 = 0.05;
const CARELESS: f32 = 0.15;

/// What the normal form leaves out of a style.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conventions {
    /// Nearly all sentences have no capital.
    pub lower_case: bool,
    /// Most sentences set their punctuation apart.
    pub split_punctuation: bool,
    /// The share of sentences that open in lower case, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    careless: Option<f32>,
    /// For tokenized input that has no contraction of its own to follow.
    pub(super) contractions: Contractions,
    /// Words that have capitals even in mid-sentence, such as `Wi-Fi`, by their normal form.
    spellings: BTreeMap<String, String>,
    /// These come from a pack's phrases, and are stored there.
    #[serde(skip)]
    pub(super) terms: Terms,
}

impl Conventions {
    /// Reads one style's training examples.
    pub fn learn<'a>(examples: impl Iterator<Item = &'a str>) -> Conventions {
        let (mut sentences, mut lower, mut tokenized, mut careless) = (0usize, 0, 0, 0);
        let mut contractions: BTreeMap<Contractions, usize> = BTreeMap::new();
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for example in examples {
            sentence::for_each(example, None, |tokens, habits| {
                sentences += 1;
                lower += usize::from(habits.casing == Casing::Lower);
                tokenized += usize::from(habits.tokenized);
                careless += usize::from(tokens[0].written(example).starts_with(char::is_lowercase));
                if let Some(way) = habits.contractions.filter(|_| habits.tokenized) {
                    *contractions.entry(way).or_default() += 1;
                }
                for (index, token) in tokens.iter().enumerate() {
                    let shows_spelling = matches!(habits.casing, Casing::Plain | Casing::Lower)
                        && token.kind == Kind::Word
                        && !names::is_opening(example, &tokens, index);
                    if shows_spelling {
                        *counts.entry(token.written(example)).or_default() += 1;
                    }
                }
            });
        }
        let split_punctuation = tokenized * 2 > sentences;
        let commonest = contractions.into_iter().max_by_key(|&(_, count)| count);
        Conventions {
            lower_case: lower * 10 > sentences * 9,
            split_punctuation,
            careless: Some(careless as f32 / sentences.max(1) as f32),
            contractions: commonest
                .filter(|_| split_punctuation)
                .map(|(way, _)| way)
                .unwrap_or_default(),
            spellings: usual_spellings(&counts),
            terms: Terms::default(),
        }
    }

    /// Makes each word of `prose` that has capitals the style's way to write it.
    pub(crate) fn adopt_spellings(&mut self, prose: &str) {
        let capitalised = prose.split(' ').filter(|w| w.contains(char::is_uppercase));
        self.spellings
            .extend(capitalised.map(|written| (normalize(written), written.to_owned())));
    }

    /// Gives `term` its capitals wherever all its words stand together, new or not.
    pub(crate) fn adopt_term(&mut self, term: &str) {
        self.terms.add(term);
        if !term.contains(' ') {
            self.adopt_spellings(term);
        }
    }

    pub(crate) fn has_terms(&self) -> bool {
        !self.terms.is_empty()
    }

    /// Whether capitals and punctuation are part of what sets this style apart from `other`.
    pub fn is_tidier_than(&self, other: &Conventions) -> bool {
        let shares = self.careless.zip(other.careless);
        shares.is_some_and(|(own, other)| own <= TIDY && other >= CARELESS)
    }

    /// Normalized words as a readable line, with the capitals that this style gives them.
    pub fn prose(&self, words: &[String]) -> String {
        let spell = |word: &String| self.spelling(word).unwrap_or(word).to_owned();
        super::prose(&words.iter().map(spell).collect::<Vec<_>>())
    }

    /// The style's way to write a word that has capitals. A pack is untrusted, so it must be that same word.
    pub(crate) fn spelling(&self, word: &str) -> Option<&str> {
        let spelling = self.spellings.get(word)?;
        (normalize(spelling) == word).then_some(spelling)
    }
}

/// The spellings with capitals that make up nine tenths of their word's uses.
fn usual_spellings(counts: &FxHashMap<&str, usize>) -> BTreeMap<String, String> {
    let mut totals: FxHashMap<String, usize> = FxHashMap::default();
    for (written, count) in counts {
        *totals.entry(normalize(written)).or_default() += count;
    }
    let is_usual = |written: &str, count: usize| {
        count >= 2
            && written.contains(char::is_uppercase)
            && count * 10 >= totals[&normalize(written)] * 9
    };
    let mut usual: Vec<_> = counts
        .iter()
        .filter(|(written, count)| is_usual(written, **count))
        .collect();
    usual.sort_by_key(|&(written, count)| (Reverse(count), written));
    let entry = |(written, _): (&&str, _)| (normalize(written), written.replace('’', "'"));
    usual.into_iter().take(MAX_SPELLINGS).map(entry).collect()
}
