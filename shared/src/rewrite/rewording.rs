//! Changes that say a thing in other words. A generator that has learned idioms also guesses at them, and makes
//! "declined the radio" of "turned down the radio". It prefers such a guess to the writer's words, but not by much.

use super::slips::{is_attested, mends};
use crate::detect::keys;
use crate::rank::Judge;
use crate::text::{Hunk, align, has_content, with_hunks};

/// Whether the hunk loses a word of content, which `words` have neither elsewhere nor in another spelling.
fn rewords(source: &[String], hunk: &Hunk, words: &[String]) -> bool {
    source[hunk.source.clone()].iter().any(|old| {
        let is_said = words.contains(old) || mends(&words[hunk.target.clone()], old);
        has_content(old) && !is_said
    })
}

/// The changes from `source` to `words` that reword it.
fn rewordings(source: &[String], words: &[String]) -> Vec<Hunk> {
    let mut hunks = align(source, words);
    hunks.retain(|hunk| rewords(source, hunk, words));
    hunks
}

/// How many rewordings `words` have, but for single words that give way to their usual swap.
pub(super) fn guesses(judge: &Judge, words: &[String]) -> usize {
    let is_guess = |hunk: &&Hunk| match &judge.source[hunk.source.clone()] {
        [word] => !is_attested(judge, word, &keys(&words[hunk.target.clone()])),
        _ => true,
    };
    rewordings(judge.source, words)
        .iter()
        .filter(is_guess)
        .count()
}

/// `words` with each of its rewordings undone, and with all of them.
pub(super) fn more_literal(source: &[String], words: &[String]) -> Vec<Vec<String>> {
    let all = rewordings(source, words);
    let several = (all.len() > 1).then_some(&all[..]);
    let without = |undone: &[Hunk]| with_hunks(source, words, |hunk| !undone.contains(hunk));
    all.chunks(1).chain(several).map(without).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn undone(source: &str, rewrite: &str) -> Vec<String> {
        let words = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
        let variants = more_literal(&words(source), &words(rewrite));
        variants.iter().map(|words| words.join(" ")).collect()
    }

    #[test]
    fn each_rewording_is_undone_alone_and_with_the_others() {
        assert_eq!(
            undone(
                "the kids turned down the radio",
                "the children declined the radio ."
            ),
            ["the kids turned down the radio ."]
        );
        assert_eq!(
            undone(
                "kids can't find the telly",
                "children can't find the screen"
            ),
            [
                "kids can't find the screen",
                "children can't find the telly",
                "kids can't find the telly"
            ]
        );
    }

    #[test]
    fn grammar_spelling_and_order_are_no_rewording() {
        for (source, rewrite) in [
            ("it didn't work", "it did not work ."),
            ("a seperate room", "a separate room"),
            ("tomorrow we will leave", "we will leave tomorrow"),
        ] {
            assert_eq!(undone(source, rewrite), [""; 0]);
        }
    }
}
