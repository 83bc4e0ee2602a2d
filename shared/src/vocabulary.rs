//! Turns normalized words into the generator's tokens, and back.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tokenizers::Model;
use tokenizers::models::unigram::Unigram;

use crate::Error;
use crate::detect::StyleId;
use crate::generator::END;
use crate::text::{NAME, NUMBER};

/// The token for what no piece can spell.
pub const UNKNOWN: u32 = 2;
/// Stands for hidden words that the generator is to fill in.
pub const MASK: &str = "<mask>";
/// Words that are one token each, whatever their spelling.
pub const RESERVED: [&str; 3] = [MASK, NUMBER, NAME];

/// Starts the first piece of a word.
const WORD_START: char = '▁';
/// Marks that follow a word without a space in the text that the base model learned from.
const CLOSERS: [&str; 6] = [".", ",", "!", "?", ":", ";"];
/// Limits that keep a hostile pack's trie small.
const LONGEST_PIECE: usize = 128;
const MOST_PIECES: usize = 300_000;

/// The piece whose token asks the generator for a style.
pub fn style_piece(style: &str) -> String {
    format!("<style:{style}>")
}

/// A whole word as one piece.
pub fn word_piece(word: &str) -> String {
    if CLOSERS.contains(&word) {
        word.to_owned()
    } else {
        format!("{WORD_START}{word}")
    }
}

/// A Unigram vocabulary as a pack stores it: each piece with its log-probability, by token id.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pieces {
    pub pieces: Vec<(String, f64)>,
}

/// Splits words into pieces.
#[derive(Debug)]
pub struct Speller {
    unigram: Unigram,
    pieces: Vec<String>,
}

impl Speller {
    pub fn new(pieces: Vec<(String, f64)>) -> Result<Speller, Error> {
        let damaged = |cause: &str| Error::Damaged(format!("its vocabulary {cause}"));
        let is_sound = |(piece, score): &(String, f64)| {
            (1..=LONGEST_PIECE).contains(&piece.len()) && score.abs() < 1e6
        };
        if pieces.len() > MOST_PIECES || !pieces.iter().all(is_sound) {
            return Err(damaged("is out of range"));
        }
        let texts = pieces.iter().map(|(piece, _)| piece.clone()).collect();
        let unigram = Unigram::from(pieces, Some(UNKNOWN as usize), false);
        Ok(Speller {
            unigram: unigram.map_err(|_| damaged("is too small"))?,
            pieces: texts,
        })
    }

    /// The tokens of one ordinary word or punctuation mark.
    pub fn spell(&self, word: &str) -> Vec<u32> {
        match self.unigram.tokenize(&word_piece(word)) {
            Ok(tokens) => tokens.into_iter().map(|token| token.id).collect(),
            Err(_) => vec![UNKNOWN],
        }
    }
}

/// A pack's tokens: word pieces, placeholders and one token for each style.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    speller: Arc<Speller>,
    reserved: FxHashMap<&'static str, u32>,
    styles: Vec<u32>,
}

impl Vocabulary {
    pub fn new(pieces: Vec<(String, f64)>, styles: &[String]) -> Result<Vocabulary, Error> {
        let speller = Speller::new(pieces)?;
        let token = |piece: &str| {
            let id = speller.unigram.token_to_id(piece);
            id.ok_or_else(|| Error::Damaged(format!("its vocabulary lacks {piece:?}")))
        };
        Ok(Vocabulary {
            reserved: RESERVED
                .into_iter()
                .map(|word| Ok((word, token(word)?)))
                .collect::<Result<_, Error>>()?,
            styles: styles
                .iter()
                .map(|style| token(&style_piece(style)))
                .collect::<Result<_, _>>()?,
            speller: speller.into(),
        })
    }

    /// The same tokens, with only these styles, numbered in this order.
    pub fn of_styles(&self, styles: &[StyleId]) -> Vocabulary {
        Vocabulary {
            styles: styles.iter().map(|&style| self.styles[style]).collect(),
            ..self.clone()
        }
    }

    /// How many tokens there are.
    pub fn size(&self) -> usize {
        self.speller.pieces.len()
    }

    /// A sentence as the generator writes it.
    pub fn target<S: AsRef<str>>(&self, words: &[S]) -> Vec<u32> {
        let mut tokens = Vec::with_capacity(2 * words.len());
        for word in words {
            match self.reserved.get(word.as_ref()) {
                Some(&token) => tokens.push(token),
                None => tokens.extend(self.speller.spell(word.as_ref())),
            }
        }
        tokens.push(END);
        tokens
    }

    /// A sentence as the generator reads it, when asked for the style `to`.
    pub fn source<S: AsRef<str>>(&self, words: &[S], to: StyleId) -> Vec<u32> {
        [vec![self.styles[to]], self.target(words)].concat()
    }

    /// As [`Vocabulary::source`]. Among more than two styles, the prompt also names the style `from`.
    pub fn prompted(&self, words: &[String], from: StyleId, to: StyleId) -> Vec<u32> {
        let from = (self.styles.len() > 2).then_some(self.styles[from]);
        from.into_iter().chain(self.source(words, to)).collect()
    }

    pub fn style_token(&self, style: StyleId) -> u32 {
        self.styles[style]
    }

    /// The words that `tokens` spell. `None` unless they are a finished sentence of plain pieces and placeholders.
    pub fn words(&self, tokens: &[u32]) -> Option<Vec<String>> {
        let pieces = tokens
            .strip_suffix(&[END])?
            .iter()
            .map(|&token| self.speller.pieces.get(token as usize));
        let pieces: Vec<&String> = pieces.collect::<Option<_>>()?;
        let stands_alone =
            |piece: &str| piece == NUMBER || piece == NAME || CLOSERS.contains(&piece);
        let continues = |piece: &str| !piece.starts_with(WORD_START) && !stands_alone(piece);

        let mut words: Vec<String> = Vec::new();
        for (place, piece) in pieces.iter().enumerate() {
            let inside_word = pieces.get(place + 1).is_some_and(|next| continues(next));
            if stands_alone(piece) && !inside_word {
                words.push((*piece).clone());
            } else if piece.starts_with('<') {
                return None;
            } else if let Some(start) = piece.strip_prefix(WORD_START) {
                words.push(start.to_owned());
            } else {
                words.last_mut()?.push_str(piece);
            }
        }
        words.retain(|word| !word.is_empty());
        Some(words)
    }

    pub fn is_one_token(&self, word: &str) -> bool {
        self.reserved.contains_key(word) || self.speller.spell(word).len() == 1
    }

    /// Whether the generator could write `word` back exactly.
    pub fn can_spell(&self, word: &str) -> bool {
        self.words(&self.target(&[word]))
            .is_some_and(|words| words == [word])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vocabulary() -> Vocabulary {
        let pieces = "<pad> </s> <unk> <mask> <num> <name> <style:plain> ▁ ▁it ▁didn ' t . , ▁a m ▁work ed (";
        let pieces = pieces
            .split(' ')
            .map(|piece| (piece.to_owned(), -3.0))
            .collect();
        Vocabulary::new(pieces, &["plain".into()]).unwrap()
    }

    #[test]
    fn words_come_back_from_their_tokens() {
        let words = [
            "<name>", "didn't", "(", "a.m", ",", "<num>", ",", "it", "worked", ".",
        ];
        let vocabulary = vocabulary();
        assert_eq!(vocabulary.words(&vocabulary.target(&words)).unwrap(), words);
        assert_eq!(vocabulary.source(&["it", "."], 0), [6, 8, 12, END]);
    }

    #[test]
    fn model_tokens_and_cut_sentences_are_never_words() {
        let vocabulary = vocabulary();
        for tokens in [
            &[8, 0, END][..],
            &[8, UNKNOWN, END],
            &[3, END],
            &[6, 8, END],
            &[8],
            &[99, END],
            &[11, END],
        ] {
            assert_eq!(vocabulary.words(tokens), None, "{tokens:?}");
        }
    }

    #[test]
    fn only_words_that_round_trip_can_be_spelled() {
        let vocabulary = vocabulary();
        assert!(vocabulary.can_spell("worked"));
        assert!(
            !["naïve", "a.m.", "</s>", "<mask>", "it▁it"]
                .iter()
                .any(|word| vocabulary.can_spell(word))
        );
    }
}
