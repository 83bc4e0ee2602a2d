//! Slips of a small generator on words that are new to it: it misspells one that it copies, guesses at its meaning,
//! loses its place and skips some, gives two words the same answer, or invents a sentence.

use crate::detect::{Key, keys};
use crate::rank::Judge;
use crate::text::{
    Hunk, has_content, is_placeholder, is_punctuation, opens_subject, parts_clauses, with_hunks,
};
use crate::vocabulary::Vocabulary;

/// A change that says this many words of content fewer has skipped them.
const SKIPPED: usize = 4;
/// A word that comes this often in a sentence makes the generator lose its place.
const LISTED: usize = 4;
/// The most letters that an ending adds or takes away.
const ENDING: usize = 3;

/// A word is rare below this many uses.
pub(super) const RARE: u64 = 20;
/// A misspelled word has at most one slip in this many letters.
const LETTERS_PER_SLIP: usize = 4;
/// Slang may spell a word of up to this many letters anyhow, but for its first `ONSET` and its rough length.
const SHORT: usize = 4;
const ONSET: usize = 2;

/// A word that stands alone may give way to a swap of this affinity or, if it is no marker, to an answer of this log-probability.
const ATTESTED: f32 = 0.25;
const CERTAIN: f32 = -1.0;

/// Whether one word is the other with a prefix or another ending. Another number of stars is neither.
fn are_kin(new: &str, old: &str) -> bool {
    let letters = |word: &str| word.chars().count();
    let shared = new.chars().zip(old.chars()).take_while(|(a, b)| a == b);
    let stem = letters(new).max(letters(old)).saturating_sub(ENDING);
    !new.contains('*')
        && (shared.count() >= stem.max(ENDING) || letters(old) > ENDING && new.ends_with(old))
}

/// Whether one or two of the `added` words could be `old` spelled right or with an ending, and are no mere lookalike.
pub(super) fn mends(added: &[String], old: &str) -> bool {
    let is_spelling = |new: &str| {
        let [onset, old_onset] = [new, old].map(|word| word.chars().take(ONSET));
        let is_alike = onset.eq(old_onset) && new.len().abs_diff(old.len()) <= ONSET;
        is_alike
            && (old.len() <= SHORT
                || new.starts_with(old)
                || strsim::osa_distance(new, old) <= old.len() / LETTERS_PER_SLIP)
    };
    added.iter().any(|new| is_spelling(new))
        || added.windows(2).any(|two| is_spelling(&two.concat()))
}

/// Whether the piles, the vocabulary or the sentence have the word.
fn is_known(judge: &Judge, vocabulary: &Vocabulary, word: &String) -> bool {
    judge.critics.lexicon.count(Key::word(word)) > 0
        || judge.source.contains(word)
        || vocabulary.is_one_token(word)
}

/// `new` with one "e" where it is `old` and an ending, and both bring one.
fn with_one_e(new: &str, old: &str) -> Option<String> {
    let ending = new.strip_prefix(old)?.strip_prefix('e')?;
    (old.ends_with('e') && (1..ENDING).contains(&ending.len())).then(|| [old, ending].concat())
}

/// `new` with the "e" that `old` has after the same stem, where an "s" cannot follow that stem without one.
fn with_lost_e(new: &str, old: &str) -> Option<String> {
    let stem = new.strip_suffix('s')?;
    let hisses = ["s", "x", "z", "ch", "sh"]
        .iter()
        .any(|end| stem.ends_with(end));
    (hisses && old.strip_prefix(stem)?.starts_with('e')).then(|| [stem, "es"].concat())
}

/// Respells the new words that a generator made by setting an ending's token after a whole word's, as "manageed" or "messs".
pub(super) fn join_endings(judge: &Judge, vocabulary: &Vocabulary, words: &mut [String]) {
    for word in words {
        let respelled = |old: &String| with_one_e(word, old).or_else(|| with_lost_e(word, old));
        if let Some(joined) = judge.source.iter().find_map(respelled)
            && !is_known(judge, vocabulary, word)
        {
            *word = joined;
        }
    }
}

/// Whether the hunk writes an unknown word that is no kin of those it replaces.
fn makes_up(judge: &Judge, vocabulary: &Vocabulary, hunk: &Hunk, words: &[String]) -> bool {
    let replaced = &judge.source[hunk.source.clone()];
    !words[hunk.target.clone()].iter().all(|word| {
        is_known(judge, vocabulary, word) || replaced.iter().any(|old| are_kin(word, old))
    })
}

fn is_grammar(judge: &Judge, word: &str) -> bool {
    is_punctuation(word) || judge.critics.lexicon.is_function_word(Key::word(word))
}

/// Whether a word is no grammar, by the lists of English or by the piles.
pub(super) fn says_something(judge: &Judge, word: &str) -> bool {
    has_content(word) && !is_grammar(judge, word)
}

/// Whether the sentence's word at `place` is neither grammar nor part of a marker.
pub(super) fn is_content(judge: &Judge, place: usize) -> bool {
    !is_grammar(judge, &judge.source[place]) && !judge.is_marked(place)
}

fn skips(judge: &Judge, hunk: &Hunk, words: &[String]) -> bool {
    let lost = hunk.source.clone().filter(|&at| is_content(judge, at));
    let added = words[hunk.target.clone()].iter();
    lost.count() >= SKIPPED + added.filter(|word| !is_grammar(judge, word)).count()
}

/// The words that the sentence repeats as a list does.
fn listed(source: &[String]) -> Vec<&String> {
    let is_listed = |word: &&String| {
        has_content(word)
            && !is_placeholder(word)
            && source.iter().filter(|other| other == word).count() >= LISTED
    };
    source.iter().filter(is_listed).collect()
}

/// `words` without the changes to the judge's sentence that are slips. In a list, only a change of a marker is trusted.
pub fn without_slips(judge: &Judge, vocabulary: &Vocabulary, words: &[String]) -> Vec<String> {
    let listed = listed(judge.source);
    let is_due = |at: usize| judge.is_marked(at) && !listed.contains(&&judge.source[at]);
    with_hunks(judge.source, words, |hunk| {
        !makes_up(judge, vocabulary, hunk, words)
            && !skips(judge, hunk, words)
            && (listed.is_empty() || hunk.source.clone().any(is_due))
    })
}

/// `words` without the changes that lose a rare word which the target style uses as much as the source's.
/// Only for directions that tidy: in others such a word may be an insult or an opinion that has to go.
pub(super) fn without_guesses(judge: &Judge, words: &[String]) -> Vec<String> {
    let lexicon = &judge.critics.lexicon;
    let is_plain = |word: Key| {
        lexicon.count(word) < RARE
            && lexicon.count_in(word, judge.to) >= lexicon.count_in(word, judge.from)
    };
    with_hunks(judge.source, words, |hunk| {
        let added = &words[hunk.target.clone()];
        !hunk.source.clone().any(|place| {
            let old = &judge.source[place];
            is_content(judge, place) && is_plain(Key::word(old)) && !mends(added, old)
        })
    })
}

/// `words` without the changes that only say a word of the sentence once more, and so pad a fragment: "History is history".
pub(super) fn without_padding(judge: &Judge, words: &[String]) -> Vec<String> {
    let uses =
        |words: &[String], word: &String| words.iter().filter(|&other| other == word).count();
    let repeats = |word: &String| {
        says_something(judge, word) && (1..uses(words, word)).contains(&uses(judge.source, word))
    };
    with_hunks(judge.source, words, |hunk| {
        let mut old = judge.source[hunk.source.clone()].iter();
        !old.all(|word| is_punctuation(word)) || !words[hunk.target.clone()].iter().any(repeats)
    })
}

/// Whether the critics know `new` as a usual swap for `word`.
pub(super) fn is_attested(judge: &Judge, word: &str, new: &[Key]) -> bool {
    let markers = &judge.critics.markers;
    let affinity = markers.affinity(&[Key::word(word)], new, judge.to);
    affinity.is_some_and(|affinity| affinity >= ATTESTED)
}

/// Whether `words` are made up for a sentence that says next to nothing. A generator that has learned to drop "haha"
/// must still write something where that stands alone, and is often sure of what it writes.
pub(super) fn is_invented(judge: &Judge, words: &[String], log_prob: f32) -> bool {
    let old: Vec<&String> = judge
        .source
        .iter()
        .filter(|word| !is_punctuation(word))
        .collect();
    match old[..] {
        _ if old.iter().any(|word| words.contains(word)) => false,
        _ if old.iter().all(|word| is_attested(judge, word, &[])) => true,
        [_] if judge.markers.is_empty() => log_prob < CERTAIN,
        [marker] => !is_attested(judge, marker, &keys(words)),
        _ => false,
    }
}

/// Whether all is gone but a pronoun, as in "you!".
pub(super) fn is_bare_subject(words: &[String]) -> bool {
    let left: Vec<&String> = words.iter().filter(|word| !is_punctuation(word)).collect();
    matches!(left[..], [word] if opens_subject(word))
}

/// How often a word of content, or a phrase with one, is joined to itself, as in "nice and nice".
pub(super) fn echoes(words: &[String]) -> usize {
    let of_length = |length: usize| {
        let is_echo = |run: &&[String]| {
            let phrase = &run[..length];
            *phrase == run[length + 1..]
                && parts_clauses(&run[length])
                && phrase.iter().any(|word| has_content(word))
        };
        words.windows(2 * length + 1).filter(is_echo).count()
    };
    (1..=words.len() / 2).map(of_length).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_echo_is_a_phrase_of_content_joined_to_itself() {
        for (line, count) in [
            ("the staff were nice and nice .", 1),
            ("rich , rich and rich", 2),
            ("it is well staffed and well staffed", 1),
            ("very nice and very clean", 0),
            ("nice and friendly", 0),
            ("face to face", 0),
            ("i liked it and it was cheap", 0),
        ] {
            let words: Vec<_> = line.split(' ').map(String::from).collect();
            assert_eq!(echoes(&words), count, "{line}");
        }
    }

    #[test]
    fn a_mended_word_is_told_from_a_lookalike() {
        let mends = |new: &str, old| {
            let added: Vec<_> = new.split(' ').map(String::from).collect();
            mends(&added, old)
        };
        for (new, old) in [
            ("version", "verision"),
            ("tomorrow", "tommorow"),
            ("is given to", "givento"),
            ("anchored", "anchor"),
            ("please", "plzz"),
        ] {
            assert!(mends(new, old), "{old}");
        }
        for (new, old) in [
            ("entrance", "entropy"),
            ("priorities", "primitives"),
            ("skill", "skillet"),
            ("morrow", "moron"),
            ("the station", "struct"),
        ] {
            assert!(!mends(new, old), "{old}");
        }
    }

    #[test]
    fn an_ending_shares_the_last_e_of_its_word() {
        for (new, old, joined) in [
            ("manageed", "manage", Some("managed")),
            ("agreeest", "agree", Some("agreest")),
            ("signest", "sign", None),
            ("makes", "make", None),
            ("payee", "paye", None),
            ("reenter", "re", None),
        ] {
            assert_eq!(with_one_e(new, old).as_deref(), joined, "{new}");
        }
    }

    #[test]
    fn an_s_after_a_hiss_gets_back_its_e() {
        for (new, old, joined) in [
            ("messs", "messes", Some("messes")),
            ("pushs", "pusheth", Some("pushes")),
            ("monarchs", "monarch", None),
            ("walks", "walketh", None),
            ("s", "every", None),
        ] {
            assert_eq!(with_lost_e(new, old).as_deref(), joined, "{new}");
        }
    }

    #[test]
    fn kin_differ_by_an_ending_or_a_prefix() {
        for (new, old) in [
            ("compoundeth", "compounds"),
            ("compounds", "compoundeth"),
            ("uninspiring", "inspiring"),
        ] {
            assert!(are_kin(new, old), "{new}");
        }
        for (new, old) in [
            ("gother", "gather"),
            ("comcome", "committing"),
            ("dooooomed", "dooooooooomed"),
            ("dysfit", "it"),
            ("s****", "s******"),
        ] {
            assert!(!are_kin(new, old), "{new}");
        }
    }
}
