//! Protects names and the words that a pack cannot spell, judging by capitals, context and the pack's lexicon.

use std::cell::LazyCell;
use std::ops::Range;

use unicode_normalization::is_nfc;

use super::acronyms::Capitals;
use super::cells::line_head;
use super::sentence::words_of;
use super::token::{Kind, Shape, Token, has_late_shift};
use super::{Lexicon, english, frames, people};

/// How a whole sentence uses capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Casing {
    /// none at all
    Lower,
    /// As in ordinary prose.
    Plain,
    /// On Every Word but the Small Ones
    Title,
    /// THROUGHOUT
    Upper,
}

impl Casing {
    pub fn of(text: &str, tokens: &[Token]) -> Casing {
        let (mut words, mut lower, mut small, mut title, mut upper, mut letters) =
            (0, 0, 0, 0, 0, 0);
        for token in tokens.iter().filter(|token| token.kind == Kind::Word) {
            words += 1;
            match Shape::of(token.written(text)) {
                Shape::Lower if english::is_small(&token.word) => small += 1,
                Shape::Lower => lower += 1,
                Shape::Title if token.span.len() == 1 => letters += 1,
                // It has its capital anywhere.
                Shape::Title if words > 1 && english::is_first_person(&token.word) => letters += 1,
                Shape::Title => title += 1,
                Shape::Upper => upper += 1,
                Shape::Mixed => {}
            }
        }
        // `Dinner at Happy Garden.` is a sentence with a name; a heading has no full stop, or capitals on its verbs.
        let is_verb = |token: &Token| english::is_auxiliary(&token.word);
        let is_heading =
            tokens.last().is_some_and(|token| token.word != ".") || tokens.iter().any(is_verb);
        // Nor is `Thanks, Dana K.` a heading.
        let greets = match tokens {
            [first, next, ..] if words == 2 || next.word == "," => {
                english::is_greeting(&first.word)
            }
            _ => false,
        };
        if lower + small == words {
            Casing::Lower
        } else if upper > 0 && lower + small + title == 0 && upper + letters >= words * 3 / 4 {
            Casing::Upper
        } else if lower == 0 && title >= 2 && !greets && (is_heading || small == 0) {
            Casing::Title
        } else {
            Casing::Plain
        }
    }
}

/// Whether a sentence only seems to be in Title Case, as `I'm in New York` does: a subject with its verb opens it,
/// and all that follows may be names. `We're Hiring` and `It's Not You` are titles.
pub(super) fn is_message(text: &str, tokens: &[Token], lexicon: &dyn Lexicon) -> bool {
    let [first, next, ..] = tokens else {
        return false;
    };
    let is_no_name = |token: &Token| {
        english::is_function_word(&token.word) && Shape::of(token.written(text)) == Shape::Title
            || lexicon.is_unwanted(&token.word, ".")
    };
    let has_verb = first.word.contains('\'') && !english::is_negation(&first.word);
    has_verb
        && english::is_function_word(&first.word)
        && !["ing", "ed"].iter().any(|end| next.word.ends_with(end))
        && !tokens[1..].iter().any(is_no_name)
        && !line_head(text, first.span.start).starts_with('#')
}

/// Whether the token at `index` stands where any word may take a capital.
pub(super) fn is_opening(text: &str, tokens: &[Token], index: usize) -> bool {
    match &tokens[..index] {
        _ if index == 0 || frames::follows_lead(text, tokens, index) => true,
        [.., last] if matches!(last.word.as_str(), "\"" | "'") => {
            last.touches(&tokens[index])
                || text[last.span.end..].starts_with(['*', '_'])
                || index == 1
        }
        [.., last] if last.word == ":" => true,
        [.., last] if last.is_tag(text) => tokens[0].is_tag(text),
        [only] => only.kind == Kind::Punctuation,
        _ => false,
    }
}

/// Turns the names of a sentence into placeholders.
pub(super) fn protect(text: &str, tokens: &mut [Token], casing: Casing, lexicon: &dyn Lexicon) {
    let mut is_name = vec![false; tokens.len()];
    let context = Context {
        text,
        tokens,
        lexicon,
    };
    let mut index = 0;
    while index < tokens.len() {
        let end = context.run_end(index, casing);
        if end > index {
            is_name[context.name_in_run(index..end)].fill(true);
        } else if tokens[index].kind == Kind::Word {
            is_name[index] = context.is_lone_name(index, casing);
        }
        index = end.max(index + 1);
    }
    let is_initials = context.initials(&is_name);
    for ((token, is_name), is_initials) in tokens.iter_mut().zip(is_name).zip(is_initials) {
        if is_initials {
            token.kind = Kind::Initials;
        } else if is_name || (!token.is_protected() && !is_writable(text, token, lexicon)) {
            token.protect(Kind::Name);
        }
    }
}

/// Accented words and other scripts are the pack's business only if its piles use them.
fn is_writable(text: &str, token: &Token, lexicon: &dyn Lexicon) -> bool {
    let word = &token.word;
    let is_known =
        || is_nfc(token.written(text)) && (lexicon.is_common(word) || lexicon.is_marker(word));
    lexicon.can_spell(word) && (word.is_ascii() || is_known())
}

struct Context<'a> {
    text: &'a str,
    tokens: &'a [Token],
    lexicon: &'a dyn Lexicon,
}

impl Context<'_> {
    fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.word)
    }

    fn shape(&self, index: usize) -> Shape {
        let word = self
            .tokens
            .get(index)
            .filter(|token| token.kind == Kind::Word);
        let shape = |token: &Token| match token.written(self.text) {
            written if has_late_shift(written) && self.is_plain(&token.word) => Shape::Title,
            written => Shape::of(written),
        };
        word.map_or(Shape::Lower, shape)
    }

    /// Whether it is surely no product, as `xbox` is.
    fn is_plain(&self, word: &str) -> bool {
        english::is_function_word(word)
            || self.lexicon.is_common(word) && self.lexicon.is_ordinary(word)
    }

    fn is_known(&self, index: usize) -> bool {
        let word = self.word(index);
        // A censored word is seldom in the piles, and seldom a name.
        word.contains('*')
            || english::is_function_word(word)
            || english::is_greeting(word)
            || self.lexicon.is_common(word)
            || self.lexicon.is_marker(word)
    }

    fn is_capitalised(&self, index: usize) -> bool {
        matches!(self.shape(index), Shape::Title | Shape::Mixed)
            && !english::is_first_person(self.word(index))
    }

    /// The end of the run of capitalised words from `start`, as in `Bank of America`. Only plain sentences have runs.
    fn run_end(&self, start: usize, casing: Casing) -> usize {
        let mut end = start;
        while casing == Casing::Plain && self.is_capitalised(end) {
            end += 1;
            if matches!(self.word(end), "of" | "&" | "de" | "van" | "von")
                && self.is_capitalised(end + 1)
            {
                end += 1;
            }
        }
        end
    }

    /// For each word, whether it is a lone name in capitals that a set phrase writes out.
    fn initials(&self, is_name: &[bool]) -> Vec<bool> {
        let words = LazyCell::new(|| words_of(self.tokens));
        let is_named = |place: usize| is_name.get(place) == Some(&true);
        let is_initials = |place: usize| {
            is_named(place)
                && !is_named(place.wrapping_sub(1))
                && !is_named(place + 1)
                && Shape::of(self.tokens[place].written(self.text)) == Shape::Upper
                && self.lexicon.spells_out(&words, place)
        };
        (0..is_name.len()).map(is_initials).collect()
    }

    /// The part of a run that is a name.
    fn name_in_run(&self, run: Range<usize>) -> Range<usize> {
        let nothing = run.end..run.end;
        if !is_opening(self.text, self.tokens, run.start) || self.shape(run.start) == Shape::Mixed {
            let is_stray = run.len() == 1
                && english::is_never_name(self.word(run.start))
                && !self.tokens[run.start].written(self.text).starts_with("IT");
            return if is_stray || self.is_term(run.clone()) {
                nothing
            } else {
                run
            };
        }
        let (first, rest) = (self.word(run.start), run.start + 1..run.end);
        if rest.is_empty() {
            let is_word = self.is_known(run.start) || self.lexicon.is_ordinary(first);
            return if is_word && !self.is_person(run.start) {
                nothing
            } else {
                run
            };
        }
        if self.is_term(run.clone()) || (self.is_known(run.start) && self.is_term(rest.clone())) {
            return nothing;
        }
        // `Loved Paris` and `Terrible Thai food`, but not `Best Buy`.
        let is_verb = english::is_regular_past(first) || matches!(first, "love" | "hate" | "avoid");
        let describes = (is_verb && !self.is_subject(run.end))
            || is_nationality(self.word(rest.start))
            || self.shape(rest.start) == Shape::Mixed
            || self.ends_fragment(run.end);
        let is_thrown_in = self.lexicon.tidies() && english::is_interjection(first)
            || self.lexicon.is_slang(first);
        let stands_apart = match english::is_greeting(first) {
            true => self.ends_address(run.end),
            false => self.lexicon.is_unwanted(first, self.word(rest.start)),
        };
        let is_own_word = english::is_function_word(first)
            || is_thrown_in
            || stands_apart
            || (describes && self.lexicon.is_marker(first));
        if is_own_word { rest } else { run }
    }

    /// Whether capitalised words are a term of the pack's styles, such as `Log In`, with nothing to say they are a name.
    fn is_term(&self, run: Range<usize>) -> bool {
        let is_marker = |index| self.lexicon.is_marker(self.word(index));
        let is_particle = |index| matches!(self.word(index), "in" | "on" | "out" | "off" | "up");
        // No name is written like `WiFi` or `E-mail` and also marks a style, wherever it stands.
        let is_spelling = run.len() == 1
            && (self.shape(run.start) == Shape::Mixed || self.word(run.start).contains('-'));
        is_marker(run.start)
            && run
                .clone()
                .all(|index| is_marker(index) && !self.is_person(index) || is_particle(index))
            && !self.word(run.end - 1).ends_with("'s")
            && !self.follows_cue(run.start)
            && (is_spelling || is_particle(run.end - 1) || !self.is_subject(run.end))
    }

    /// Whether the word at `index` is a first name, though the piles may have it as a word.
    fn is_person(&self, index: usize) -> bool {
        let word = self.word(index);
        let stem = word.strip_suffix("'s").unwrap_or(word);
        let may_be = match self.shape(index) {
            Shape::Title => people::is_given_name(stem),
            Shape::Lower => {
                index == 0 && self.lexicon.tidies() && people::is_plainly_given_name(word)
            }
            Shape::Upper | Shape::Mixed => false,
        };
        if !may_be {
            return false;
        }
        if !is_opening(self.text, self.tokens, index) {
            return !english::is_determiner(self.word(index - 1));
        }
        let after = &self.tokens[index + 1..];
        // In an opinion, `Rich, creamy soup` is spoken to nobody.
        stem != word
            || people::acts(self.text, after)
            || people::stands_apart(after) && !self.lexicon.turns_every_marker()
    }

    /// Whether the word at `next` makes a subject of what stands before it.
    fn is_subject(&self, next: usize) -> bool {
        let word = self.word(next);
        english::is_auxiliary(word)
            || word.ends_with("ed")
            || matches!(word, "said" | "told" | "gave" | "took" | "never")
    }

    /// Whether what stands before `next` is said to a person, as `Hey Priya` is and `Hey Jude is a song` is not.
    fn ends_address(&self, next: usize) -> bool {
        let goes_on =
            |token: &Token| token.kind == Kind::Word && !english::is_function_word(&token.word);
        !self.is_subject(next) && !self.tokens.get(next).is_some_and(goes_on)
    }

    /// Whether a noun at `index` is all that is left of a sentence, as in `Terrible Uber driver.`
    fn ends_fragment(&self, index: usize) -> bool {
        let is_noun = self.tokens.get(index).is_some_and(|token| {
            token.kind == Kind::Word
                && !english::is_function_word(&token.word)
                && !token.word.ends_with('s')
        });
        is_noun && !self.is_subject(index) && matches!(self.word(index + 1), "" | "." | "!")
    }

    /// Whether the words before `index` announce a name.
    #[rustfmt::skip]
    fn follows_cue(&self, index: usize) -> bool {
        let before = |distance| index.checked_sub(distance).map_or("", |index| self.word(index));
        match before(1) {
            "to" => matches!(before(2), "went" | "been" | "came" | "drove" | "flew" | "moved" | "trip" | "spoke" | "talked"),
            "," => matches!(self.word(index + 1), "," | "." | "!"),
            word => english::is_title(word.trim_end_matches('.')) || matches!(word, "at" | "named" | "called" | "dear"
                | "hi" | "hello" | "thanks" | "met" | "asked" | "told" | "visited" | "near" | "by" | "from"),
        }
    }

    /// Whether an unknown word in lower case is set off as a product's name is, by a link, emphasis, a heading or an item of its own.
    fn is_product(&self, index: usize) -> bool {
        let (word, span) = (self.word(index), &self.tokens[index].span);
        let is_set_off = || {
            self.text[..span.start].ends_with(['[', '*'])
                && self.text[span.end..].starts_with([']', '*'])
                || self.tokens.len() == 1
                    && line_head(self.text, span.start)
                        .trim_start()
                        .starts_with(['#', '-', '*'])
        };
        self.lexicon.tidies()
            && is_set_off()
            && !self.is_known(index)
            && !self.lexicon.is_ordinary(word)
    }

    /// Judges a word outside any run: one in capitals, or any word of a sentence whose capitals say nothing.
    fn is_lone_name(&self, index: usize, casing: Casing) -> bool {
        let word = self.word(index);
        let follows_title =
            index > 0 && english::is_title(self.word(index - 1).trim_end_matches('.'));
        let capitals = Capitals {
            text: self.text,
            tokens: self.tokens,
            index,
            lexicon: self.lexicon,
        };
        match self.shape(index) {
            Shape::Lower => self.is_person(index) || self.is_product(index),
            Shape::Upper if capitals.name_field() => true,
            Shape::Upper if casing != Casing::Upper && capitals.are_its_own() => true,
            _ if english::is_function_word(word) => false,
            _ if follows_title || self.is_person(index) => true,
            _ if casing == Casing::Upper && self.lexicon.is_ordinary(word) => false,
            _ if !self.is_known(index) => true,
            Shape::Upper if casing != Casing::Upper => {
                let is_shouted = english::is_never_initials(word)
                    || word.len() > 3 && word.contains(english::is_vowel) && !word.contains('.');
                self.follows_cue(index) || !(is_shouted || self.lexicon.is_marker(word))
            }
            Shape::Mixed => !self.lexicon.is_marker(word),
            _ => false,
        }
    }
}

fn is_nationality(word: &str) -> bool {
    matches!(
        word,
        "thai" | "french" | "greek" | "korean" | "german" | "mediterranean"
    ) || (word.len() > 4
        && ["ese", "ian", "ican", "ish"]
            .iter()
            .any(|ending| word.ends_with(ending)))
}
