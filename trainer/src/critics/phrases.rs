//! The words and short phrases that two piles use often enough to be compared.

use restyle_core::detect::{Key, Lexicon, StyleId, ngrams};
use restyle_core::text::{is_placeholder, is_punctuation};
use rustc_hash::{FxHashMap, FxHashSet};

/// The fewest uses of a word that can be compared.
const FEWEST_USES: u32 = 3;
/// A phrase needs one use for this many sentences, and never fewer than `FEWEST_USES` and one.
const SENTENCES_PER_USE: usize = 16_000;
/// How much more often, as a log, one pile must use something for it to count as that pile's.
pub const SALIENT: f32 = 1.0;

/// One to three words.
pub struct Phrase<'a> {
    pub words: Vec<&'a str>,
    pub keys: Vec<Key>,
    /// In each of the two piles.
    pub counts: [u32; 2],
    /// The log of how much more often the first pile uses it than the second.
    lean: f32,
}

impl Phrase<'_> {
    /// The log of how much more often the pile `side` uses it than the other.
    pub fn salience(&self, side: usize) -> f32 {
        if side == 0 { self.lean } else { -self.lean }
    }

    pub fn is_word(&self) -> bool {
        self.words.len() == 1
    }
}

/// The comparable phrases of two styles, in a fixed order.
pub fn common_phrases<'a>(
    piles: [&[Vec<Key>]; 2],
    styles: [StyleId; 2],
    lexicon: &'a Lexicon,
) -> Vec<Phrase<'a>> {
    let plain = lexicon.entries().map(|entry| entry.0);
    let plain = plain.filter(|word| !is_punctuation(word) && !is_placeholder(word));
    let spellings: FxHashMap<Key, &str> = plain.map(|word| (Key::word(word), word)).collect();

    let mut seen: FxHashMap<Key, (&[Key], [u32; 2])> = FxHashMap::default();
    for (side, pile) in piles.into_iter().enumerate() {
        for sentence in pile {
            for (start, length, key) in ngrams(sentence) {
                seen.entry(key)
                    .or_insert((&sentence[start..start + length], [0; 2]))
                    .1[side] += 1;
            }
        }
    }

    let fewest_for_phrase = ((piles[0].len() + piles[1].len()) / SENTENCES_PER_USE) as u32;
    let phrase = |(keys, counts): (&[Key], [u32; 2])| {
        let fewest = if keys.len() == 1 {
            FEWEST_USES
        } else {
            fewest_for_phrase.max(FEWEST_USES + 1)
        };
        if counts[0].max(counts[1]) < fewest {
            return None;
        }
        let words = keys
            .iter()
            .map(|key| spellings.get(key).copied())
            .collect::<Option<_>>()?;
        let lean =
            lexicon.log_share(counts[0], styles[0]) - lexicon.log_share(counts[1], styles[1]);
        Some(Phrase {
            words,
            keys: keys.to_vec(),
            counts,
            lean,
        })
    };
    let mut phrases: Vec<Phrase> = seen.into_values().filter_map(phrase).collect();
    drop_fragments(&mut phrases, styles, lexicon);
    phrases.sort_unstable_by(|a, b| a.words.cmp(&b.words));
    phrases
}

/// Drops phrases that cut a term in two, as "the web" does where "web" is always "web site".
fn drop_fragments(phrases: &mut Vec<Phrase>, styles: [StyleId; 2], lexicon: &Lexicon) {
    let words = phrases.iter().filter(|phrase| phrase.is_word());
    let counts: FxHashMap<Key, [u32; 2]> = words.map(|word| (word.keys[0], word.counts)).collect();
    let (mut never_last, mut never_first) = (FxHashSet::default(), FxHashSet::default());
    for pair in phrases.iter() {
        let [first, second] = pair.keys[..] else {
            continue;
        };
        let side = usize::from(pair.lean < 0.0);
        let salience = |word| lexicon.salience(word, styles[side], styles[1 - side]);
        for (word, other, bound) in [
            (first, second, &mut never_last),
            (second, first, &mut never_first),
        ] {
            let is_always_here = pair.counts[side] as f32 >= 0.95 * counts[&word][side] as f32;
            if is_always_here && salience(word) >= 2.0 * SALIENT && salience(other) >= SALIENT {
                bound.insert(word);
            }
        }
    }
    phrases.retain(|phrase| {
        !never_first.contains(&phrase.keys[0])
            && !never_last.contains(&phrase.keys[phrase.keys.len() - 1])
    });
}
