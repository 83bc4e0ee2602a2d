//! Rewrites text from one style to another with a `.restyle` pack, natively or in WebAssembly.

mod card;
mod edit;
mod error;
mod report;

// The trainer builds packs with these modules. They are not part of the stable API.
#[doc(hidden)]
pub mod detect;
#[doc(hidden)]
pub mod generator;
#[doc(hidden)]
pub mod kernels;
#[doc(hidden)]
pub mod pack;
#[doc(hidden)]
pub mod rank;
#[doc(hidden)]
pub mod rewrite;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod vocabulary;

pub use card::{Card, Direction, Sample};
pub use edit::Edit;
pub use error::Error;
pub use pack::MAX_PACK_BYTES;
pub use report::{Alternative, Marker, Outcome, Rewrite, SentenceRewrite};
pub use rewrite::{Pack, Rewriter};
