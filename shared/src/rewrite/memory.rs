//! Remembers the generator's work on recent sentences.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// How many sentences are remembered before starting afresh.
const REMEMBERED: usize = 2048;

#[derive(Debug, Default)]
pub(super) struct Memory<T>(Mutex<FxHashMap<Vec<String>, T>>);

impl<T: Clone> Memory<T> {
    /// Other threads are not held up while `work` runs.
    pub fn recall(&self, words: &[String], work: impl FnOnce() -> T) -> T {
        let seen = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = seen().get(words) {
            return known.clone();
        }
        let result = work();
        let mut seen = seen();
        if seen.len() >= REMEMBERED {
            seen.clear();
        }
        seen.insert(words.to_vec(), result.clone());
        result
    }
}
