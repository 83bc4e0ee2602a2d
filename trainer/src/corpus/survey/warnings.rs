//! What in a survey says that training would waste its time.

use super::contrast::{OwnWords, Pair};
use super::{Style, Survey};
use crate::corpus::{fold, two_styles};

/// Different sentences. With fewer, few words recur often enough to be markers.
const FEWEST_SENTENCES: usize = 300;
/// The held-out accuracy, in percent, below which piles with no words of their own are alike.
const ALIKE: f64 = 62.0;
/// The ratio of median sentence lengths that is a difference in length.
const LONGER: f64 = 1.7;
/// The gap, in percentage points, that is a difference in case or tokenization.
const HABIT_GAP: f64 = 40.0;
/// Piles with no more nouns of their own than this differ in their terms, which is style.
const HANDFUL: usize = 16;
/// The share of nouns that are one pile's own when the piles are about different things.
const APART: f32 = 0.45;
/// Piles that mix the same subjects unevenly each have this many nouns of their own,
/// and nouns are this many times more one-sided than words at large.
const UNEVEN: (usize, f32) = (25, 2.2);

impl Survey {
    /// Keeps its warnings to the piles that one of `directions` joins. No directions means all.
    pub(crate) fn offering(self, directions: &[String]) -> Survey {
        let directions = directions.to_vec();
        Survey { directions, ..self }
    }

    /// Each names a cause and what to do about it.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<String> = self.styles.iter().filter_map(too_small).collect();
        for pair in self
            .pairs
            .iter()
            .filter(|pair| is_offered(pair, &self.directions))
        {
            let styles = pair.ids.map(|id| &self.styles[id]);
            let found = [
                alike(pair),
                topic(pair),
                length(styles),
                case(styles),
                tokenization(styles),
            ];
            warnings.extend(found.into_iter().flatten());
        }
        warnings
    }
}

fn is_offered(pair: &Pair, directions: &[String]) -> bool {
    let styles = pair.styles.each_ref().map(|style| fold(style));
    let mut ends = directions.iter().filter_map(|text| two_styles(text));
    directions.is_empty()
        || ends.any(|ends| styles.iter().all(|style| ends.map(fold).contains(style)))
}

fn too_small(Style { name, measures, .. }: &Style) -> Option<String> {
    let count = measures.distinct_sentences;
    (count < FEWEST_SENTENCES).then(|| {
        format!("the pile {name:?} is too small (different sentences: {count}); give it at least {FEWEST_SENTENCES}, and thousands if you can")
    })
}

fn alike(pair: &Pair) -> Option<String> {
    let [first, second] = &pair.styles;
    // A house style may show in one sentence of ten, which leaves accuracy near chance.
    let accuracy = pair
        .accuracy_percent
        .filter(|&accuracy| accuracy < ALIKE && pair.own.are_negligible())?;
    Some(format!(
        "the piles {first:?} and {second:?} are alike: no word clearly marks either, and only {accuracy}% of \
         held-out sentences are told apart (chance is 50%); check that each holds the text you meant"
    ))
}

fn topic(pair: &Pair) -> Option<String> {
    let [first, second] = &pair.styles;
    let OwnWords {
        share,
        nouns,
        share_of_nouns,
    } = &pair.own;
    let apart = nouns[0].len() + nouns[1].len() > HANDFUL && *share_of_nouns >= APART;
    let uneven =
        nouns.iter().all(|own| own.len() >= UNEVEN.0) && *share_of_nouns >= UNEVEN.1 * share;
    (apart || uneven).then(|| {
        let shown = nouns.iter().filter(|own| !own.is_empty()).map(|own| own[..own.len().min(4)].join(", "));
        format!(
            "the piles {first:?} and {second:?} differ in topic ({}), so a rewrite may change what a sentence \
             is about; use piles about the same things",
            shown.collect::<Vec<_>>().join(" against ")
        )
    })
}

/// The two styles with their values, the one with the higher value first.
fn ordered(styles: [&Style; 2], value: fn(&Style) -> f64) -> [(&str, f64); 2] {
    let [a, b] = styles.map(|style| (style.name.as_str(), value(style)));
    if a.1 >= b.1 { [a, b] } else { [b, a] }
}

fn length(styles: [&Style; 2]) -> Option<String> {
    let [(long, most), (short, least)] =
        ordered(styles, |style| style.measures.median_words as f64);
    (most >= LONGER * least && most >= least + 4.0).then(|| {
        format!(
            "the piles differ in length: a typical sentence has {most} words in {long:?} and {least} in {short:?}, \
             so a rewrite may cut or pad a sentence; use sentences of similar length"
        )
    })
}

fn case(styles: [&Style; 2]) -> Option<String> {
    let [(lower, most), (cased, least)] =
        ordered(styles, |style| style.measures.lower_case_percent);
    (most - least >= HABIT_GAP).then(|| {
        format!(
            "the piles differ in letter case: {most}% of {lower:?} is all lower case, and {least}% of {cased:?}; \
             training ignores case and a rewrite keeps the writer's, so they must differ in words too"
        )
    })
}

fn tokenization(styles: [&Style; 2]) -> Option<String> {
    let [(split, most), (joined, least)] =
        ordered(styles, |style| style.measures.tokenized_percent);
    (most - least >= HABIT_GAP).then(|| {
        format!(
            "the piles differ in tokenization: {most}% of {split:?} has spaces before punctuation, and {least}% of \
             {joined:?}; training ignores such spacing, so they must differ in words too"
        )
    })
}
