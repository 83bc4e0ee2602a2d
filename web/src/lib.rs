//! The parts of the editor that need no browser: the draft, its history and marks, and the worker's messages.

pub mod draft;
pub mod finding;
pub mod history;
pub mod marks;
pub mod protocol;
pub mod text_file;
