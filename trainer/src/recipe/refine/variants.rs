//! More lessons from the given pairs. A generator that only ever sees whole sentences of one style turns
//! the first word that it can, whichever way that word points, and stops.

use rand::Rng;
use rand::seq::IndexedRandom;
use restyle_core::text::{MAX_WORDS, align, is_terminal, parts_clauses, with_hunks};

use crate::critics::Words;

/// `source` with some of its clauses as `target` has them already, and not all. `None` if only one clause changes.
pub fn partly_done(source: &Words, target: &Words, random: &mut impl Rng) -> Option<Words> {
    let hunks = align(source, target);
    let cuts: Vec<usize> = hunks
        .windows(2)
        .filter(|pair| {
            source[pair[0].source.end..pair[1].source.start]
                .iter()
                .any(|word| parts_clauses(word))
        })
        .map(|pair| pair[1].source.start)
        .collect();
    let cut = *cuts.choose(random)?;
    let does_head = random.random_bool(0.5);
    Some(with_hunks(source, target, |hunk| {
        (hunk.source.start < cut) == does_head
    }))
}

/// Two pairs as one, with "and" between them. `None` unless the first is a statement and both fit the model's window.
pub fn joined(first: &[Words; 2], second: &[Words; 2]) -> Option<[Words; 2]> {
    let join = |side: usize| {
        let (stop, head) = first[side].split_last()?;
        let opens_freely = second[side]
            .first()
            .is_some_and(|word| !parts_clauses(word));
        let words = [head, &["and".to_owned()], &second[side]].concat();
        (stop == "."
            && !head.iter().any(|word| is_terminal(word))
            && opens_freely
            && words.len() <= MAX_WORDS)
            .then_some(words)
    };
    Some([join(0)?, join(1)?])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use restyle_core::text::corpus_words;

    use super::*;
    use crate::recipe::random;

    #[test]
    fn a_clause_is_done_whole_or_not_at_all() {
        let variants = |source, target| {
            let (source, target) = (corpus_words(source), corpus_words(target));
            let variant = |item| partly_done(&source, &target, &mut random(0, 0, item));
            (0..20)
                .filter_map(variant)
                .map(|words| words.join(" "))
                .collect::<BTreeSet<_>>()
        };
        assert_eq!(
            variants(
                "never a smile at all, and cold soup",
                "always a smile, and hot soup"
            ),
            [
                "always a smile , and cold soup",
                "never a smile at all , and hot soup"
            ]
            .map(String::from)
            .into()
        );
        assert!(variants("not one good dish", "many a good meal").is_empty());
    }

    #[test]
    fn only_a_statement_is_joined_to_another_sentence() {
        let pair = |sides: [&str; 2]| sides.map(corpus_words);
        let second = pair(["It was cold!", "It was hot!"]);
        assert_eq!(
            joined(&pair(["He was rude.", "He was kind."]), &second),
            Some(pair([
                "He was rude and it was cold!",
                "He was kind and it was hot!"
            ]))
        );
        assert_eq!(
            joined(&pair(["Was he rude?", "Was he kind?"]), &second),
            None
        );
    }
}
