//! Tests that run the `restyle` command as a user would. One binary, so that it is linked once.

pub mod support;

mod corpora;
mod site;
mod survey;
mod train;
mod usage;
