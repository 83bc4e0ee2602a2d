//! Remembers the generator's work on recent sentences.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// How many sentences are remembered before starting afresh.
const REMEMBERED: usize = 2048;

#[derive(Debug, Default)]
pub(super) struct Memory<S, T>(Mutex<FxHashMap<S, T>>);

impl<S: Clone + Eq + Hash, T: Clone> Memory<S, T> {
    /// Other threads are not held up while `work` runs.
    pub fn recall(&self, sentence: &S, work: impl FnOnce() -> T) -> T {
        let seen = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = seen().get(sentence) {
            return known.clone();
        }
        let result = work();
        let mut seen = seen();
        if seen.len() >= REMEMBERED {
            seen.clear();
        }
        seen.insert(sentence.clone(), result.clone());
        result
    }
}
