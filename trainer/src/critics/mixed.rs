//! Piles that hold much of each other's style. Reviews sorted by their stars do: a bad one still calls
//! something "great", and in the same contexts, so that the word passes for topic.

use restyle_core::detect::{Classifier, Lexicon, MarkerEntry, keys, log_odds};

use super::Words;
use super::unmarked::is_sure_word;

/// The log-odds for its own style, nouns aside, above which a sentence is clearly in it.
const CLEAR: f32 = 1.5;
/// Piles with a smaller share of clear sentences are mixed, or else mostly plain.
const MOSTLY_CLEAR: f32 = 2.0 / 3.0;
/// Piles with fewer sure one-word markers for each style are mostly plain. Their sentences
/// lean by chance, and picking among them would make markers of that.
const MANY_MARKERS: usize = 40;
/// How much better than any other phrase a marker of mixed piles may still fill its own contexts in the other pile.
pub const SLACK: f32 = 0.25;

/// Each pile's sentences that are clearly in its style. `None` unless the piles are mixed.
pub fn clear_sentences(
    piles: &[Vec<Words>],
    markers: &[MarkerEntry],
    classifier: &Classifier,
    lexicon: &Lexicon,
) -> Option<Vec<Vec<Words>>> {
    let sure = markers.iter().filter(|entry| is_sure_word(entry));
    if sure.count() < MANY_MARKERS * piles.len() * (piles.len() - 1) {
        return None;
    }
    let mut clear: Vec<Vec<&Words>> = Vec::new();
    for (style, pile) in piles.iter().enumerate() {
        let is_clear = |words: &&Words| {
            let words = lexicon.without_nouns(&keys(words));
            log_odds(&classifier.logits(&words), style) > CLEAR
        };
        clear.push(pile.iter().filter(is_clear).collect());
    }
    let kept: usize = clear.iter().map(Vec::len).sum();
    let all: usize = piles.iter().map(Vec::len).sum();
    let is_mixed = (kept as f32) < MOSTLY_CLEAR * all as f32;
    let owned = |pile: &Vec<&Words>| pile.iter().copied().cloned().collect();
    (is_mixed && clear.iter().all(|pile| !pile.is_empty()))
        .then(|| clear.iter().map(owned).collect())
}

#[cfg(test)]
mod tests {
    use restyle_core::text::corpus_words;

    use super::super::{count_words, fit_classifier, keyed};
    use super::*;

    /// The clear sentences of two piles, each with 100 lines of its own style, 5 of the other and some that are `plain`.
    fn clear(plain: usize, markers: usize) -> Option<Vec<Vec<Words>>> {
        let pile = |own: &str, other: &str| {
            let kinds = [(own, 100), (other, 5), ("here", plain)];
            let lines = |(word, count)| vec![corpus_words(&format!("it is {word}.")); count];
            kinds.into_iter().flat_map(lines).collect()
        };
        let piles = [pile("bad", "good"), pile("good", "bad")];
        let marker = MarkerEntry {
            words: vec!["bad".into()],
            from: 0,
            to: 1,
            strength: 1.0,
            salience: 3.0,
            turns: 0.0,
            swaps: Vec::new(),
        };
        let classifier = fit_classifier(&keyed(&piles), usize::MAX);
        clear_sentences(
            &piles,
            &vec![marker; markers],
            &classifier,
            &count_words(&piles).unwrap(),
        )
    }

    #[test]
    fn only_mixed_piles_with_many_markers_are_cut_to_their_own_style() {
        let own = ["it is bad.", "it is good."].map(|line| vec![corpus_words(line); 100]);
        assert_eq!(clear(100, 100), Some(own.into()));
        assert_eq!(clear(10, 100), None);
        assert_eq!(clear(100, 10), None);
    }
}
