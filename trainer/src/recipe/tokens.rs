//! A generator's vocabulary: the base model's, pruned to the piles and common words, or the piles' own words.

use anyhow::Result;
use restyle_core::text::is_placeholder;
use restyle_core::vocabulary::{RESERVED, Speller, UNKNOWN, Vocabulary, style_piece, word_piece};
use rustc_hash::FxHashMap;

use super::Sentences;
use crate::model::Base;

/// The score of a reserved piece. No word is ever spelled with one.
const RESERVED_SCORE: f64 = -30.0;

/// A rarer word gets no token of its own.
const FEWEST_USES: usize = 5;
const LONGEST_WORD: usize = 64;

fn word_counts(sentences: &Sentences) -> FxHashMap<&str, usize> {
    let mut words: FxHashMap<&str, usize> = FxHashMap::default();
    for word in sentences
        .train
        .iter()
        .flatten()
        .flatten()
        .filter(|word| !is_placeholder(word))
    {
        *words.entry(word).or_default() += 1;
    }
    words
}

/// About `size` pieces that are each a whole word. Other words become placeholders, and so are copied.
pub fn word_pieces(sentences: &Sentences, size: usize) -> Vec<(String, f64)> {
    let special = ["<pad>", "</s>", "<unk>"]
        .into_iter()
        .chain(RESERVED)
        .map(String::from);
    let special: Vec<String> = special
        .chain(sentences.styles.iter().map(|style| style_piece(style)))
        .collect();
    let mut words: Vec<_> = word_counts(sentences).into_iter().collect();
    words.retain(|&(word, count)| count >= FEWEST_USES && word.len() <= LONGEST_WORD);
    words.sort_unstable_by_key(|&(word, count)| (std::cmp::Reverse(count), word));
    words.truncate(size.saturating_sub(special.len()));
    let words = words.into_iter().map(|(word, _)| (word_piece(word), -1.0));
    special
        .into_iter()
        .map(|piece| (piece, RESERVED_SCORE))
        .chain(words)
        .collect()
}

/// How often the piles use each of the base model's tokens.
fn token_counts(speller: &Speller, tokens: usize, sentences: &Sentences) -> Vec<usize> {
    let mut counts = vec![0; tokens];
    for (word, count) in word_counts(sentences) {
        speller
            .spell(word)
            .into_iter()
            .for_each(|token| counts[token as usize] += count);
    }
    counts
}

/// Keeps about `size` of `base`'s tokens: single characters, then what the piles use, then the commonest others.
pub fn fit_vocabulary(base: &mut Base, sentences: &Sentences, size: usize) -> Result<Vocabulary> {
    let speller = Speller::new(base.pieces.clone())?;
    let counts = token_counts(&speller, base.pieces.len(), sentences);
    let id = |piece: &str| {
        base.pieces
            .iter()
            .position(|(other, _)| other == piece)
            .map(|id| id as u32)
    };

    // A reserved token starts from its own row in a pack, else from a row that already means something like it.
    let mut kept: Vec<(u32, (String, f64))> =
        (0..=UNKNOWN).zip(base.pieces.iter().cloned()).collect();
    let sentinel = |number: usize| id(&format!("<extra_id_{number}>"));
    let reserved = RESERVED.iter().map(|&piece| (piece.to_owned(), None));
    let styles = sentences
        .styles
        .iter()
        .map(|style| (style_piece(style), id(&format!("▁{style}"))));
    for (number, (piece, namesake)) in reserved.chain(styles).enumerate() {
        let spare = (base.pieces.len() - 1).saturating_sub(number) as u32;
        let row = id(&piece)
            .or(namesake)
            .or_else(|| sentinel(number))
            .unwrap_or(spare);
        kept.push((row, (piece, RESERVED_SCORE)));
    }

    // Normalized words are lower case, so no other piece could ever be used.
    let is_usable = |piece: &str| !piece.starts_with('<') && piece == piece.to_lowercase();
    let is_character = |piece: &str| piece.trim_start_matches('▁').chars().count() <= 1;
    let mut ordinary: Vec<usize> = (UNKNOWN as usize + 1..base.pieces.len())
        .filter(|&id| is_usable(&base.pieces[id].0))
        .collect();
    ordinary.sort_by(|&a, &b| {
        let need = |id: usize| (is_character(&base.pieces[id].0), counts[id]);
        need(b)
            .cmp(&need(a))
            .then(base.pieces[b].1.total_cmp(&base.pieces[a].1))
    });
    let characters = ordinary
        .iter()
        .take_while(|&&id| is_character(&base.pieces[id].0))
        .count();
    ordinary.truncate(size.saturating_sub(kept.len()).max(characters));
    ordinary.sort_unstable();
    kept.extend(
        ordinary
            .into_iter()
            .map(|id| (id as u32, base.pieces[id].clone())),
    );

    let (rows, pieces): (Vec<u32>, Vec<(String, f64)>) = kept.into_iter().unzip();
    base.keep_tokens(&rows);
    base.pieces = pieces;
    Ok(Vocabulary::new(base.pieces.clone(), &sentences.styles)?)
}
