//! `restyle train` on a toy task, from a tiny random model: no network, and seconds a run.

mod directions;
mod drill;
mod dry_run;
mod failures;
mod learning;
mod papers;
mod ranks;
#[cfg(unix)]
mod stopping;
mod teacher;
pub mod toy;
mod words;
