//! BART's byte-level BPE vocabulary as Unigram pieces, the one kind that packs hold.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tokenizers::Decoder;
use tokenizers::decoders::byte_level::ByteLevel;

use super::files::read_json;

/// The tokens that start the decoder, end a text and stand for the unknown, which packs put first.
const SPECIAL: [&str; 3] = ["<s>", "</s>", "<unk>"];
const LONGEST_PIECE: usize = 64;
/// What each piece costs beyond its rarity, so that a word in one piece stays in one.
const PIECE_COST: f64 = 4.0;

pub struct Converted {
    /// By the model's own token ids.
    pub pieces: Vec<(String, f64)>,
    /// Those ids in a pack's order.
    pub order: Vec<u32>,
}

/// `None` for a tokenizer of another kind.
pub fn read(path: &Path) -> Result<Option<Converted>> {
    let vocabulary = read_json(path)?["model"]["vocab"].take();
    let Ok(ids) = serde_json::from_value::<BTreeMap<String, u32>>(vocabulary) else {
        return Ok(None);
    };
    // Tokens that hold part of a character, or a line break, spell no word.
    let mut pieces: Vec<_> = (0..ids.len())
        .map(|id| (format!("<unused_{id}>"), 0.0))
        .collect();
    for (token, &id) in &ids {
        ensure!(
            (id as usize) < ids.len(),
            "{} has gaps in its token ids",
            path.display()
        );
        let text = ByteLevel::default()
            .decode(vec![token.clone()])
            .map_err(anyhow::Error::from_boxed)?;
        let piece = text
            .strip_prefix(' ')
            .map_or(text.clone(), |word| format!("▁{word}"));
        let is_odd =
            |c: char| c.is_whitespace() || c.is_control() || c == char::REPLACEMENT_CHARACTER;
        if (1..=LONGEST_PIECE).contains(&piece.len()) && !piece.contains(is_odd) {
            // Ids are in order of frequency, which Zipf's law turns into a probability.
            pieces[id as usize] = (piece, -f64::from(id + 1).ln() - PIECE_COST);
        }
    }
    let special = |token: &&str| {
        ids.get(*token)
            .copied()
            .with_context(|| format!("{} has no token {token}", path.display()))
    };
    let mut order = SPECIAL.iter().map(special).collect::<Result<Vec<u32>>>()?;
    let others: Vec<u32> = (0..ids.len() as u32)
        .filter(|id| !order.contains(id))
        .collect();
    order.extend(others);
    Ok(Some(Converted { pieces, order }))
}
