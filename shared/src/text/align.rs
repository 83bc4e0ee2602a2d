//! Finds the words that differ between a sentence and its rewrite.

use std::ops::Range;

use super::english::writes_out;
use super::{is_placeholder, is_punctuation};

/// Source words that give way to target words. Either range may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// Indices into the source.
    pub source: Range<usize>,
    /// Indices into the target.
    pub target: Range<usize>,
}

/// The ordered differences, with at least one kept word between any two.
///
/// This is a longest common subsequence in which a placeholder outweighs all words together, so that protected
/// content stays in place whenever it can. Time is the product of the lengths, which the model's window bounds.
pub fn align(source: &[String], target: &[String]) -> Vec<Hunk> {
    let weight = |word: &str| match word {
        _ if is_placeholder(word) => 3 * source.len(),
        _ if is_punctuation(word) => 2,
        _ => 3,
    };
    // kept[i * columns + j]: the most weight that source[i..] and target[j..] can share.
    let columns = target.len() + 1;
    let mut kept = vec![0; (source.len() + 1) * columns];
    for (i, word) in source.iter().enumerate().rev() {
        for (j, other) in target.iter().enumerate().rev() {
            let cell = i * columns + j;
            kept[cell] = if word == other {
                kept[cell + columns + 1] + weight(word)
            } else {
                kept[cell + columns].max(kept[cell + 1])
            };
        }
    }
    let mut hunks = Vec::new();
    let (mut i, mut j) = (0, 0);
    while i < source.len() || j < target.len() {
        let start = (i, j);
        while (i < source.len() || j < target.len()) && source.get(i) != target.get(j) {
            let cell = i * columns + j;
            if j == target.len() || (i < source.len() && kept[cell + columns] >= kept[cell + 1]) {
                i += 1;
            } else {
                j += 1;
            }
        }
        if (i, j) != start {
            hunks.push(Hunk {
                source: start.0..i,
                target: start.1..j,
            });
        }
        (i, j) = (i + 1, j + 1);
    }
    hunks
}

/// The changes at either end of `hunk` that only write out a contraction.
fn contractions(source: &[String], target: &[String], hunk: &Hunk) -> Vec<Hunk> {
    let (old, new) = (&hunk.source, &hunk.target);
    if old.is_empty() {
        return Vec::new();
    }
    let piece = |word: usize, written: Range<usize>| {
        writes_out(&source[word], &target[written.clone()]).then_some(Hunk {
            source: word..word + 1,
            target: written,
        })
    };
    let lengths = || 1..=new.len().min(2);
    let first = lengths().find_map(|length| piece(old.start, new.start..new.start + length));
    let last = lengths().find_map(|length| piece(old.end - 1, new.end - length..new.end));
    let is_apart = |last: &Hunk| {
        let overlaps = |first: &Hunk| old.len() == 1 || first.target.end > last.target.start;
        !first.as_ref().is_some_and(overlaps)
    };
    let last = last.filter(is_apart);
    first.into_iter().chain(last).collect()
}

/// `source` with only those of `target`'s changes that `keeps` holds for. Where it refuses one, a contraction that
/// is written out beside that is judged on its own.
pub fn with_hunks(
    source: &[String],
    target: &[String],
    keeps: impl Fn(&Hunk) -> bool,
) -> Vec<String> {
    let mut kept = Vec::new();
    for hunk in align(source, target) {
        if keeps(&hunk) {
            kept.push(hunk);
        } else {
            let written_out = contractions(source, target, &hunk);
            kept.extend(written_out.into_iter().filter(&keeps));
        }
    }
    let (mut words, mut copied) = (Vec::new(), 0);
    for hunk in kept {
        words.extend_from_slice(&source[copied..hunk.source.start]);
        words.extend_from_slice(&target[hunk.target]);
        copied = hunk.source.end;
    }
    [&words, &source[copied..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::corpus_words;

    #[test]
    fn a_contraction_is_written_out_though_the_change_beside_it_is_undone() {
        for (source, rewrite, expected) in [
            (
                "it couldn't get worse",
                "it could not become worse",
                "it could not get worse",
            ),
            ("get it's time", "become it is time", "get it is time"),
            (
                "we'll get i can't go",
                "we will have i cannot go",
                "we will get i cannot go",
            ),
            (
                "won't get can't",
                "will not be cannot",
                "will not get cannot",
            ),
            ("i'd get it", "i should have it", "i'd get it"),
            ("don't get it", "do have it", "don't get it"),
        ] {
            let source = corpus_words(source);
            let spares_get = |hunk: &Hunk| !source[hunk.source.clone()].contains(&"get".into());
            let kept = with_hunks(&source, &corpus_words(rewrite), spares_get);
            assert_eq!(kept.join(" "), expected);
        }
    }
}
