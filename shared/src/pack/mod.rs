//! The `.restyle` container: a safetensors file of named, typed parts that ends in its checksum.
//!
//! `docs/pack-format.md` specifies it.

mod bits;
mod generator;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use bits::Bits;
pub use reader::Reader;
pub use writer::Writer;

/// The size of the largest pack that is written or opened. T5-base at 8 bits takes half of it.
pub const MAX_PACK_BYTES: usize = 500_000_000;

/// The newest version that this release reads.
const VERSION: u64 = 2;
/// A pack without this part is written as version 1, which earlier releases open.
pub(crate) const FAMILIES: &str = "families";
/// The kind of a part that is a container itself, deflated.
const NESTED: &str = "deflated-pack";
/// The most that such a part may hold once it is inflated.
const MAX_NESTED_BYTES: usize = 32_000_000;
/// The kind of the one part in such a container of text.
const LINES: &str = "lines";
const FORMAT: &str = "restyle";
/// Keys of the safetensors metadata.
const FORMAT_KEY: &str = "format";
const VERSION_KEY: &str = "version";
const MANIFEST_KEY: &str = "manifest";
/// The last tensor: the SHA-256 of every byte before it.
const CHECKSUM: &str = "sha256";
const CHECKSUM_BYTES: usize = 32;
const MAX_HEADER_BYTES: usize = 1 << 20;

/// The kind of each part, by name.
type Manifest = std::collections::BTreeMap<String, String>;
