//! Phrases that always give way to a set replacement, before the generator reads their sentence.
//!
//! An idiom follows no rule. A small generator needs many readings to learn one, and then takes its lookalikes for it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Draft, MAX_STYLES};
use crate::Error;
use crate::detect::{EDGE, Key, StyleId, keys};
use crate::pack::{Reader, Writer};
use crate::text::{
    Conventions, NUMBER, align, corpus_words, is_particle, is_punctuation, parts_clauses,
    phrase_words,
};

const PART: &str = "phrases";
/// Before and after a phrase, these hold it to the start and the end of a clause.
pub const ANCHORS: [&str; 2] = ["^", "$"];
/// The phrase whose replacement is written for a sentence that the other rows empty, where that cannot go.
const EMPTIED: &str = "^ $";
/// On both sides of a phrase that stays, it stands for the rest of the sentence.
const REST: &str = "...";
/// Limits that keep a rewrite quick, also with a hostile pack.
pub const MOST_PHRASES: usize = 200_000;
pub const MOST_PHRASE_WORDS: usize = 10;
const LONGEST_SIDE: usize = 160;

/// Each target style's phrases with their replacements. Both are normalized words between spaces, but that a phrase
/// may have anchors, and capitals on the words that it replaces even where they are protected. A replacement may have any capitals.
pub type PhraseRows<'a> = BTreeMap<(StyleId, &'a str), &'a str>;

#[derive(Clone, Debug, Default)]
pub struct Phrasebook {
    /// A style, a phrase and a replacement on each, between tabs.
    lines: String,
    /// Where each line starts, by the key of its style and phrase.
    starts: FxHashMap<Key, u32>,
    /// The keys of each style with its phrases' first words.
    openers: FxHashSet<Key>,
    /// The same with the words that they have in capitals.
    initials: FxHashSet<Key>,
    /// The same with those of them that their phrase would have as a number. `PM` alone is none, and leaves `5 pm`.
    numbers: FxHashSet<Key>,
}

/// A phrase's words, and whether it is held to the start and to the end of a clause.
fn unanchored(phrase: &str) -> (&str, [bool; 2]) {
    if phrase == EMPTIED {
        return ("", [true; 2]);
    }
    let opening = phrase.strip_prefix("^ ");
    let rest = opening.unwrap_or(phrase);
    let closing = rest.strip_suffix(" $");
    let anchors = [opening, closing].map(|anchor| anchor.is_some());
    (closing.unwrap_or(rest), anchors)
}

fn key<'a>(to: StyleId, words: impl Iterator<Item = &'a str>, anchors: [bool; 2]) -> Key {
    let [start, end] = anchors.map(|is_held| if is_held { EDGE } else { Key::EMPTY });
    let head = Key::run(&[Key(to as u64), start, end]);
    words.fold(head, |run, word| run.then(Key::word(word)))
}

/// Whether `words` open as "up and down" does, where the conjunction ends no clause.
fn pairs_directions(words: &[String]) -> bool {
    let is_direction = |word: &str| is_particle(word) || matches!(word, "in" | "on" | "forth");
    matches!(words, [first, joint, second, ..]
        if matches!(joint.as_str(), "and" | "or") && is_direction(first) && is_direction(second))
}

fn style_word(to: StyleId, word: &str) -> Key {
    Key::run(&[Key(to as u64), Key::word(word)])
}

fn row(line: &str) -> Option<((StyleId, &str), &str)> {
    let (to, rest) = line.split_once('\t')?;
    let (phrase, replacement) = rest.split_once('\t')?;
    Some(((to.parse().ok()?, phrase), replacement))
}

impl Phrasebook {
    /// Whether a phrase or a replacement is within the limits.
    pub fn can_hold(side: &str) -> bool {
        side.len() <= LONGEST_SIDE
            && unanchored(side).0.split_whitespace().count() <= MOST_PHRASE_WORDS
    }

    pub fn new(rows: &PhraseRows) -> Result<Phrasebook, Error> {
        let line = |(&(to, phrase), replacement)| format!("{to}\t{phrase}\t{replacement}\n");
        Phrasebook::index(rows.iter().map(line).collect(), MAX_STYLES)
    }

    fn index(lines: String, styles: usize) -> Result<Phrasebook, Error> {
        let mut book = Phrasebook::default();
        let mut start = 0;
        for (count, line) in lines.split_terminator('\n').enumerate() {
            let is_sound = |&((to, phrase), replacement): &((StyleId, &str), &str)| {
                count < MOST_PHRASES
                    && to < styles
                    && [phrase, replacement].into_iter().all(Self::can_hold)
            };
            let ((to, phrase), _) = row(line).filter(is_sound).ok_or_else(damaged)?;
            let (phrase, anchors) = unanchored(phrase);
            let mut phrase = Cow::from(phrase);
            if phrase.contains(char::is_uppercase) {
                let capitals = phrase.split(' ').filter(|w| w.contains(char::is_uppercase));
                book.initials
                    .extend(capitals.map(|w| style_word(to, &w.to_lowercase())));
                phrase = phrase.to_lowercase().into();
                let read = phrase_words(&phrase, NUMBER);
                let numbers = read.iter().filter(|w| w.contains(char::is_uppercase));
                book.numbers
                    .extend(numbers.map(|w| style_word(to, &w.to_lowercase())));
            }
            let mut words = phrase.split(' ');
            book.starts.insert(key(to, words.clone(), anchors), start);
            book.openers.extend(words.next().map(|w| style_word(to, w)));
            start += line.len() as u32 + 1;
        }
        Ok(Phrasebook { lines, ..book })
    }

    pub fn rows(&self) -> impl Iterator<Item = ((StyleId, &str), &str)> {
        self.lines.lines().filter_map(row)
    }

    /// Makes the capitals of its replacements those of each style. A row that changes nothing else is a term.
    pub(super) fn lend_capitals(&self, conventions: &mut [Conventions]) {
        let rows = self.rows();
        for ((to, phrase), new) in rows.filter(|(_, new)| new.contains(char::is_uppercase)) {
            match new.to_lowercase() == phrase.to_lowercase() {
                true => conventions[to].adopt_term(new),
                false => conventions[to].adopt_spellings(new),
            }
        }
    }

    /// Whether its rows for the style `to` delete every one of `words` but the marks.
    pub(super) fn empties(&self, words: &[String], to: StyleId) -> bool {
        let is_bare = |draft: Draft| draft.words.iter().all(|word| is_punctuation(word));
        let first = words.iter().find(|word| !is_punctuation(word));
        first.is_some_and(|word| self.opens_with(word, to))
            && is_bare(self.apply(words, to, |_| false))
    }

    /// What the style `to` says for `words` if its rows empty them, with their last mark.
    pub(super) fn for_emptied(&self, words: &[String], to: StyleId) -> Option<Draft> {
        let line = self.starts.get(&key(to, [""].into_iter(), [true; 2]))?;
        let mut draft = Draft::default();
        for word in self
            .replacement(*line)
            .filter(|_| self.empties(words, to))?
        {
            draft.push(word, true);
        }
        if let Some(mark) = words.last().filter(|last| is_punctuation(last)) {
            draft.push(mark.clone(), true);
        }
        Some(draft)
    }

    /// Whether a row for the style `to` has the word at `place` as initials, and its rows replace it there.
    pub(super) fn spells_out(&self, words: &[String], place: usize, to: StyleId) -> bool {
        self.initials.contains(&style_word(to, &words[place])) && self.removes(words, place, to)
    }

    /// The same for a row that has it as a number.
    pub(super) fn replaces_number(&self, words: &[String], place: usize, to: StyleId) -> bool {
        self.numbers.contains(&style_word(to, &words[place])) && self.removes(words, place, to)
    }

    fn removes(&self, words: &[String], place: usize, to: StyleId) -> bool {
        let end = words.len().min(place + 1 + MOST_PHRASE_WORDS);
        let start = place.saturating_sub(MOST_PHRASE_WORDS);
        let near = &words[start..end];
        let changes = align(near, &self.apply(near, to, |_| false).words);
        changes
            .iter()
            .any(|hunk| hunk.source.contains(&(place - start)))
    }

    /// Whether a phrase for the style `to` begins with `word`.
    pub(super) fn opens_with(&self, word: &str, to: StyleId) -> bool {
        self.openers.contains(&style_word(to, word))
    }

    /// Whether a row for the style `to` keeps just these words.
    pub(super) fn keeps(&self, words: &[&str], to: StyleId) -> bool {
        let words: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
        self.find(&words, 0, to) == Some((words.len(), words))
    }

    /// Whether a row for the style `to` keeps all of `sentence`. Names count as words here, so that "the Holocaust" is found.
    pub(super) fn holds(&self, sentence: &str, to: StyleId) -> bool {
        if !self.opens_with(REST, to) {
            return false;
        }
        let words = keys(&corpus_words(sentence));
        let (head, rest) = (key(to, [REST].into_iter(), [false; 2]), Key::word(REST));
        let is_kept = |run: Key| {
            let line = self.starts.get(&run.then(rest));
            let row = line.and_then(|&line| self.row_at(line));
            row.is_some_and(|((_, phrase), new)| phrase.eq_ignore_ascii_case(new))
        };
        (0..words.len()).any(|start| {
            let mut run = head;
            words[start..].iter().take(MOST_PHRASE_WORDS).any(|&word| {
                run = run.then(word);
                is_kept(run)
            })
        })
    }

    fn row_at(&self, line: u32) -> Option<((StyleId, &str), &str)> {
        row(self.lines[line as usize..].lines().next()?)
    }

    fn replacement(&self, line: u32) -> Option<Vec<String>> {
        let (_, replacement) = self.row_at(line)?;
        Some(Vec::from_iter(
            replacement.split_whitespace().map(str::to_lowercase),
        ))
    }

    /// The length and the replacement of the longest phrase from `start`. Of those, one with more anchors is preferred.
    fn find(&self, words: &[String], start: usize, to: StyleId) -> Option<(usize, Vec<String>)> {
        let is_edge = |word: Option<&String>| word.is_none_or(|word| parts_clauses(word));
        let opens = is_edge(words[..start].last());
        let ending_at = |end: usize| {
            let closes = is_edge(words.get(end)) && !pairs_directions(&words[end - 1..]);
            let anchorings = [[opens, closes], [false, closes], [opens, false], [false; 2]];
            let line = anchorings.into_iter().find_map(|anchors| {
                let phrase = words[start..end].iter().map(String::as_str);
                self.starts.get(&key(to, phrase, anchors))
            })?;
            Some((end - start, self.replacement(*line)?))
        };
        let last = words.len().min(start + MOST_PHRASE_WORDS);
        (start + 1..=last).rev().find_map(ending_at)
    }

    /// `words` with their phrases replaced from left to right, but for those that start where `spares` holds.
    pub(super) fn apply(
        &self,
        words: &[String],
        to: StyleId,
        spares: impl Fn(usize) -> bool,
    ) -> Draft {
        let mut draft = Draft::default();
        let mut start = 0;
        while let Some(word) = words.get(start) {
            let is_open = self.opens_with(word, to) && !spares(start);
            let Some((length, new)) = is_open.then(|| self.find(words, start, to)).flatten() else {
                draft.push(word.clone(), false);
                start += 1;
                continue;
            };
            // Words that both sides share only say where the phrase applies, unless it is there to stay.
            let changes = align(&words[start..start + length], &new);
            if start == 0 && changes.is_empty() {
                let phrase = words[..length].iter().map(String::as_str);
                draft.holds_start = self.starts.contains_key(&key(to, phrase, [true, false]));
            }
            draft.is_reworded |= !changes.is_empty();
            let is_new = |place| changes.iter().any(|hunk| hunk.target.contains(&place));
            for (place, word) in new.into_iter().enumerate() {
                draft.push(word, changes.is_empty() || is_new(place));
            }
            start += length;
        }
        draft
    }

    pub fn write(&self, pack: &mut Writer) {
        pack.lines(PART, &self.lines);
    }

    /// It is empty if the pack has none.
    pub(super) fn read(pack: &Reader, styles: usize) -> Result<Phrasebook, Error> {
        Phrasebook::index(pack.lines(PART, damaged)?.unwrap_or_default(), styles)
    }
}

fn damaged() -> Error {
    Error::Damaged("its phrases are not a list of replacements".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn book() -> Phrasebook {
        let rows = [
            ("hit it off", "got along well"),
            ("count me in", "include me"),
            ("count me out", "exclude me"),
            ("cut back $", "economize"),
            ("i'm stuffed $", "i'm full"),
            ("^ cheers $", "thank you"),
            ("cheers", "applause"),
            ("a piece of cake", "easy"),
            ("ate a piece of cake", "ate a piece of cake"),
            ("^ basically ,", ""),
            ("easy", "simple"),
            ("^ sent from", "sent from"),
        ];
        Phrasebook::new(&rows.map(|(old, new)| ((1, old), new)).into()).unwrap()
    }

    fn phrased(line: &str) -> Draft {
        book().apply(&corpus_words(line), 1, |_| false)
    }

    #[test]
    fn the_first_and_longest_phrase_that_fits_its_place_is_replaced_once() {
        for (line, expected) in [
            (
                "we hit it off, count me in",
                "we got along well, include me",
            ),
            ("count me", "count me"),
            ("i'm stuffed and i'm stuffed", "i'm full and i'm full"),
            ("i'm stuffed with facts", "i'm stuffed with facts"),
            ("cut back and save", "economize and save"),
            ("cut back and forth", "cut back and forth"),
            ("cheers, we heard cheers", "thank you, we heard applause"),
            ("cheers rang out", "applause rang out"),
            ("it was a piece of cake", "it was easy"),
            ("he ate a piece of cake", "he ate a piece of cake"),
            ("basically, it is easy", "it is simple"),
        ] {
            assert_eq!(phrased(line).words, corpus_words(expected), "{line}");
        }
    }

    #[test]
    fn another_style_and_a_spared_place_keep_their_phrases() {
        let words = corpus_words("easy is easy");
        assert_eq!(book().apply(&words, 0, |_| false).words, words);
        let spared = book().apply(&words, 1, |place| place == 0);
        assert_eq!(spared.words, corpus_words("easy is simple"));
    }

    #[test]
    fn a_rewrite_may_change_all_but_a_replacement_and_a_phrase_that_stays() {
        for (line, rewrite, expected) in [
            (
                "ya we hit it off",
                "yes, we did well.",
                "yes, we got along well.",
            ),
            (
                "we hit it off",
                "we got along very well",
                "we got along well",
            ),
            ("i'm stuffed", "i am full.", "i am full."),
            (
                "u ate a piece of cake",
                "you ate easily",
                "you ate a piece of cake",
            ),
            ("easy", "it is simple.", "it is simple."),
            (
                "sent from ur desk",
                "i sent from your desk",
                "sent from your desk",
            ),
        ] {
            let upheld = phrased(line).upheld(&corpus_words(rewrite));
            assert_eq!(upheld, corpus_words(expected), "{line}");
        }
    }

    #[test]
    fn stored_phrases_come_back_and_unsound_ones_are_refused() {
        let stored = |book: &Phrasebook| {
            let mut pack = Writer::new();
            book.write(&mut pack);
            Phrasebook::read(&Reader::open(&pack.finish().unwrap()).unwrap(), 2)
        };
        assert!(stored(&book()).unwrap().rows().eq(book().rows()));
        for lines in [
            "1\tno replacement\n".to_owned(),
            "one\ta\tb\n".to_owned(),
            "2\ta\tb\n".to_owned(),
            format!("1\ta\t{}\n", "b ".repeat(MOST_PHRASE_WORDS + 1)),
            format!("1\t{}\tb\n", "a".repeat(LONGEST_SIDE + 1)),
            "1\ta\tb\n".repeat(MOST_PHRASES + 1),
        ] {
            let unsound = Phrasebook {
                lines,
                ..Phrasebook::default()
            };
            assert!(matches!(stored(&unsound), Err(Error::Damaged(_))));
        }
    }
}
