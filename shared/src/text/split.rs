//! Finds where sentences end among a block's tokens, and where to cut one that is longer than the model's window.

use std::ops::Range;

use super::english;
use super::token::{Gap, Kind, Shape, Token};
use super::wraps::Wraps;

/// The most letters that a name shortened with a dot has.
const SHORT_NAME: usize = 5;
/// So few words before a face stay with those after it, since an oath or a filler can only go from a sentence that has more.
const LONGEST_OUTCRY: usize = 2;
/// So many hashtags or links in a row are a post's tail, whatever follows them.
const LONGEST_TAIL: usize = 30;

pub fn is_terminal(word: &str) -> bool {
    matches!(word, "." | "!" | "?")
}

/// The number of tokens in each sentence of a block, in order.
pub(super) fn sentence_lengths(text: &str, block: Range<usize>, tokens: &[Token]) -> Vec<usize> {
    let splitter = Splitter {
        text,
        tokens,
        is_html: ["<p>", "</p>"]
            .iter()
            .any(|tag| text[block.clone()].contains(tag)),
        wraps: Wraps::of(text, block, tokens),
    };
    let mut lengths = Vec::new();
    let (mut first, mut quotes) = (0, 0);
    // The stop that the tokens so far end with, closing quotes and brackets aside.
    let mut stop = None;
    for (index, token) in tokens.iter().enumerate() {
        let mut closes = false;
        if index > first {
            let previous = &tokens[index - 1];
            let touches = !text[previous.span.end..token.span.start].contains(char::is_whitespace);
            closes = token.gap < Gap::LineEnd
                && match token.word.as_str() {
                    "\"" => touches || quotes % 2 == 1 || token.written(text) == "''",
                    "'" => touches,
                    word => word == ")",
                };
            let ends = match (token.gap, stop) {
                (Gap::Wall, _) => true,
                _ if closes => false,
                _ if splitter.opens_tail(index) => true,
                (_, Some(stop)) => splitter.ends_after(stop, index),
                (Gap::LineEnd, None) => !splitter.is_html && splitter.ends_with_line(first, index),
                (Gap::Emoji | Gap::Face, None) => splitter.ends_with_emoji(first, index),
                (Gap::Plain, None) => false,
            };
            if ends {
                lengths.push(index - first);
                (first, quotes) = (index, 0);
            }
        }
        quotes += usize::from(token.word == "\"");
        if !closes {
            stop = token.is_stop().then_some(index);
        }
    }
    lengths.extend((first < tokens.len()).then_some(tokens.len() - first));
    lengths
}

struct Splitter<'a> {
    text: &'a str,
    tokens: &'a [Token],
    /// Its line ends are mere spaces.
    is_html: bool,
    wraps: Wraps,
}

impl Splitter<'_> {
    fn is_capitalised(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        token.kind == Kind::Word && token.written(self.text).starts_with(char::is_uppercase)
    }

    /// Whether the word at `index` has a capital that only the start of a sentence explains.
    fn surely_opens(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        Shape::of(token.written(self.text)) == Shape::Title
            && (english::is_function_word(&token.word) || english::is_greeting(&token.word))
    }

    /// Whether a new sentence starts at `next`, after the stop or abbreviation at `stop`.
    fn ends_after(&self, stop: usize, next: usize) -> bool {
        let token = &self.tokens[next];
        if matches!(token.word.as_str(), "," | ";" | ":")
            || (is_terminal(&token.word) && token.gap < Gap::LineEnd)
        {
            return false;
        }
        match self.tokens[stop].word.as_str() {
            "." => token.gap >= Gap::LineEnd || !self.is_shortened_name(stop, next),
            // `It was - oh no! - gone` goes on.
            "!" | "?" if token.gap < Gap::LineEnd && matches!(token.word.as_str(), "-" | "--") => {
                false
            }
            // So does `"Awful!" she said`.
            "!" | "?" => stop + 1 == next || token.gap == Gap::LineEnd || !self.is_lower_word(next),
            "..." | "etc." => {
                self.is_capitalised(next) || (token.gap == Gap::LineEnd && self.is_spaced(stop))
            }
            "e.g." | "i.e." | "vs." | "cf." => false,
            "a.m." | "p.m." => {
                self.is_capitalised(next) && !self.tokens[next].word.ends_with("day")
            }
            _ => self.surely_opens(next) && !token.word.ends_with('.'),
        }
    }

    /// Whether an emoji sets off the rest of the line from `next`, and that has only hashtags, handles and links.
    fn opens_tail(&self, next: usize) -> bool {
        let is_set_off = match self.tokens[next].gap {
            Gap::Face => true,
            // It may point at them.
            Gap::Emoji => !english::leads_on(&self.tokens[next - 1].word),
            _ => false,
        };
        let rest = self.tokens[next..].iter().take(LONGEST_TAIL);
        is_set_off
            && (rest.take_while(|token| token.gap < Gap::LineEnd))
                .all(|token| token.is_pointer(self.text))
    }

    /// Whether a new sentence starts at `next`, after an emoji with no stop before it.
    fn ends_with_emoji(&self, first: usize, next: usize) -> bool {
        let Token { word, gap, .. } = &self.tokens[next];
        let stem = english::uncontracted(word);
        let opens = english::is_personal_subject(stem)
            || stem == "it"
            || english::may_open_question(word) && !english::is_auxiliary(word);
        !english::leads_on(&self.tokens[next - 1].word)
            && (*gap == Gap::Face && opens && next - first > LONGEST_OUTCRY
                || self.is_capitalised(next) && !english::is_first_person(word))
    }

    /// Whether the dot at `stop` only shortens a name, as in `close to Miss. in size`.
    fn is_shortened_name(&self, stop: usize, next: usize) -> bool {
        let is_short_name =
            |name: usize| self.is_capitalised(name) && self.tokens[name].word.len() <= SHORT_NAME;
        stop.checked_sub(1).is_some_and(is_short_name)
            && self.is_lower_word(next)
            && matches!(
                self.tokens[next].word.as_str(),
                "in" | "of" | "on" | "to" | "for" | "at" | "by" | "with"
            )
    }

    fn is_lower_word(&self, index: usize) -> bool {
        self.tokens[index].kind == Kind::Word && !self.is_capitalised(index)
    }

    /// Whether a space stands before the token, as before the punctuation of tokenized text.
    fn is_spaced(&self, index: usize) -> bool {
        self.text[..self.tokens[index].span.start].ends_with(' ')
    }

    /// Whether a line that has no stop ends the sentence that began at `first`, or is hard-wrapped.
    fn ends_with_line(&self, first: usize, next: usize) -> bool {
        let (previous, token) = (&self.tokens[next - 1], &self.tokens[next]);
        let end = self.wraps.before(next);
        let (had_room, stop_ahead) = (end.had_room, end.stop_ahead);
        if self.surely_opens(next) && !english::is_first_person(&token.word)
            || end.opens_item
            || end.is_figures && self.is_capitalised(next)
        {
            return true;
        }
        // A message may end as `i wanted to but couldn't` does.
        let is_clipped = self.wraps.is_list && had_room && english::is_auxiliary(&previous.word);
        if english::leads_on(&previous.word) && !is_clipped
            || (token.kind == Kind::Punctuation && token.word != "\"")
        {
            return false;
        }
        let looks_wrapped = self.wraps.looks_wrapped(end);
        if self.wraps.is_list && !looks_wrapped {
            return true;
        }
        if self.is_capitalised(next) {
            return previous.word == ":" || !looks_wrapped;
        }
        if self.is_capitalised(first) && !english::is_greeting(&self.tokens[first].word) {
            return token.kind != Kind::Word && stop_ahead.is_none() && !looks_wrapped;
        }
        match stop_ahead {
            Some(stop) => {
                had_room || self.is_spaced(stop) && self.tokens[stop].kind == Kind::Punctuation
            }
            None => !looks_wrapped,
        }
    }
}

/// The number of tokens in the first part of a sentence: all if they fit, or else near an even share, at a clause's end.
pub(super) fn part_length(tokens: &[Token], max_words: usize) -> usize {
    let max_words = max_words.max(1);
    if tokens.len() <= max_words {
        return tokens.len();
    }
    let even_share = tokens.len().div_ceil(tokens.len().div_ceil(max_words));
    let cost = |&cut: &usize| {
        let (before, after) = (&tokens[cut - 1], &tokens[cut]);
        let joins = english::is_conjunction(&after.word);
        let weakness = match before.word.as_str() {
            _ if after.kind == Kind::Punctuation || cut.min(tokens.len() - cut) < max_words / 8 => {
                8
            }
            ";" | ":" | "--" | "..." => 0,
            "," if joins => 0,
            "," => 1,
            _ if joins => 2,
            word if english::leads_on(word) => 6,
            _ => 5,
        };
        weakness * max_words / 6 + cut.abs_diff(even_share)
    };
    (max_words.div_ceil(4)..=max_words)
        .min_by_key(cost)
        .unwrap_or(max_words)
}
