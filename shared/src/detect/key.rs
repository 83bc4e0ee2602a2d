//! Hashes of words and word sequences. Packs store them, so they can never change.

/// A word or a run of words, hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

/// Stands before the first word of a sentence and after the last.
pub const EDGE: Key = Key(0x5eed);

impl Key {
    /// The empty run.
    pub const EMPTY: Key = Key(0);

    /// The key of one word: FNV-1a of its bytes.
    pub fn word(word: &str) -> Key {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Key(word.bytes().fold(0xcbf2_9ce4_8422_2325, step))
    }

    /// The key of a run of words.
    pub fn run(words: &[Key]) -> Key {
        words.iter().fold(Key::EMPTY, |run, &word| run.then(word))
    }

    /// This run with one more word.
    pub fn then(self, word: Key) -> Key {
        let mixed = (self.0.rotate_left(23) ^ word.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Key((mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9))
    }
}

/// The key of each word.
pub fn keys<S: AsRef<str>>(words: &[S]) -> Vec<Key> {
    words.iter().map(|word| Key::word(word.as_ref())).collect()
}

/// A sentence between two [`EDGE`]s.
pub fn padded(words: &[Key]) -> Vec<Key> {
    [&[EDGE], words, &[EDGE]].concat()
}

/// Every run of one to three words: its start, its length and its key.
pub fn ngrams(words: &[Key]) -> impl Iterator<Item = (usize, usize, Key)> + '_ {
    runs(words, 3)
}

/// As [`ngrams`], for runs of up to `longest` words.
pub fn runs(words: &[Key], longest: usize) -> impl Iterator<Item = (usize, usize, Key)> + '_ {
    (0..words.len()).flat_map(move |start| {
        let ahead = words[start..].iter().take(longest).enumerate();
        ahead.scan(Key::EMPTY, move |run, (offset, &word)| {
            *run = run.then(word);
            Some((start, offset + 1, *run))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ngrams_are_all_runs_up_to_three() {
        let words = keys(&["a", "b", "c", "d"]);
        let found: Vec<_> = ngrams(&words).collect();
        assert_eq!(found.len(), 4 + 3 + 2);
        for (start, length, key) in found {
            assert_eq!(key, Key::run(&words[start..start + length]));
        }
    }

    #[test]
    fn stored_keys_never_change() {
        assert_eq!(
            Key::run(&keys(&["not", "good"])),
            Key(0xaadd_4414_4162_4c37)
        );
    }
}
