//! One training run: its folder, its loop over stages, its checkpoints and the pack it ends with.

mod answers;
mod card;
mod checkpoint;
pub mod dev;
mod driver;
mod folder;
mod job;
mod package;
mod progress;
mod report;
mod rounding;
mod schedule;

pub use answers::read_answers;
pub use checkpoint::{State, sound};
pub use driver::Ending;
pub use folder::RunFolder;
pub use job::Job;
pub use progress::Progress;
pub use schedule::{Clock, Stage, Work, rate_share};
