//! Scores systems' rewrites of a corpus. `docs/evaluation.md` defines each figure.

pub mod bleu;
mod fasttext;
mod figures;
mod judges;
mod mixed;
mod report;
mod sheet;
mod system;

pub use figures::{Figure, Scored, Scorer};
pub use judges::{Bench, JudgeKind, Panel};
pub use mixed::RATIOS;
pub use report::{as_html, as_json, as_text};
pub use sheet::{Ratings, write_sheet};
pub use system::{System, Task};
