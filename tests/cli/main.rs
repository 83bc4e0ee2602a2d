//! Tests that run the `restyle` command as a user would. One binary, so that it is linked once.

pub mod support;

#[cfg(feature = "shipped")]
mod archaic;
#[cfg(feature = "shipped")]
mod columns;
mod corpora;
#[cfg(feature = "shipped")]
mod detect;
mod eval;
mod exchange;
#[cfg(feature = "shipped")]
mod idioms;
#[cfg(feature = "shipped")]
mod letters;
#[cfg(feature = "shipped")]
mod names;
#[cfg(feature = "shipped")]
mod oaths;
mod phrases;
#[cfg(feature = "shipped")]
mod posts;
#[cfg(feature = "shipped")]
mod sense;
#[cfg(feature = "shipped")]
mod sentiment;
mod site;
#[cfg(feature = "shipped")]
mod surroundings;
mod survey;
mod train;
#[cfg(feature = "shipped")]
mod transfer;
mod usage;
mod version_1;
#[cfg(feature = "shipped")]
mod writing;
