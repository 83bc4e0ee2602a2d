//! Undo and redo, over typing and decisions alike.

use std::collections::VecDeque;
use std::mem;

use crate::draft::Draft;

const MAX_STEPS: usize = 200;
/// Keystrokes closer together than this are undone as one.
const TYPING_PAUSE_MS: f64 = 1000.0;

#[derive(Default)]
pub struct History {
    past: VecDeque<Draft>,
    future: Vec<Draft>,
    last_keystroke_ms: Option<f64>,
}

impl History {
    /// Notes the draft as it stands before an action.
    pub fn record(&mut self, before: &Draft) {
        if self.past.len() == MAX_STEPS {
            self.past.pop_front();
        }
        self.past.push_back(before.clone());
        self.future.clear();
        self.last_keystroke_ms = None;
    }

    /// Notes the draft as it stands before a keystroke.
    pub fn record_typing(&mut self, before: &Draft, now_ms: f64) {
        let last = self.last_keystroke_ms;
        if last.is_none_or(|last| now_ms - last > TYPING_PAUSE_MS) {
            self.record(before);
        }
        self.last_keystroke_ms = Some(now_ms);
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, draft: &mut Draft) {
        self.last_keystroke_ms = None;
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(mem::replace(draft, earlier));
        }
    }

    pub fn redo(&mut self, draft: &mut Draft) {
        self.last_keystroke_ms = None;
        if let Some(later) = self.future.pop() {
            self.past.push_back(mem::replace(draft, later));
        }
    }

    /// Keeps the texts and drops their rows; see [`Draft::forget`].
    pub fn forget(&mut self) {
        self.past
            .iter_mut()
            .chain(&mut self.future)
            .for_each(Draft::forget);
    }
}
