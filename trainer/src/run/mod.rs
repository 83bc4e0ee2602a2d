//! One training run: its folder, its loop over stages, its checkpoints and the pack it ends with.

mod checkpoint;
mod dev;
mod driver;
mod folder;
mod job;
mod package;
mod progress;
mod schedule;

pub use driver::Ending;
pub use folder::RunFolder;
pub use job::Job;
pub use schedule::{Clock, Stage, Work};
