//! Everything that can go wrong in opening or using a pack.

/// Why a pack could not be opened or used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are cut, altered, inconsistent, or not a pack at all.
    #[error("the pack is damaged or is not a .restyle file ({0}); download or copy it again")]
    Damaged(String),
    /// The pack is whole, but needs a later release.
    #[error("the pack is newer than this release of restyle ({0}); update restyle to open it")]
    Newer(String),
    /// The pack is past the size limit.
    #[error("the pack is larger than the limit of {} MB", limit / 1_000_000)]
    TooLarge {
        /// The limit in bytes.
        limit: usize,
    },
    /// The pack cannot write the style asked for.
    #[error("the pack has no style {style:?} to write; choose one of: {}", known.join(", "))]
    UnknownStyle {
        /// The style asked for.
        style: String,
        /// The styles that the pack can write.
        known: Vec<String>,
    },
}
