//! Finds the words that differ between a sentence and its rewrite.

use std::ops::Range;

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

/// `source` with only those of `target`'s changes that `keeps` holds for.
pub fn with_hunks(
    source: &[String],
    target: &[String],
    keeps: impl Fn(&Hunk) -> bool,
) -> Vec<String> {
    let (mut words, mut copied) = (Vec::new(), 0);
    for hunk in align(source, target).into_iter().filter(keeps) {
        words.extend_from_slice(&source[copied..hunk.source.start]);
        words.extend_from_slice(&target[hunk.target]);
        copied = hunk.source.end;
    }
    [&words, &source[copied..]].concat()
}
