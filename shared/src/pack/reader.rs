//! Opens a pack, which is untrusted input.

use safetensors::SafeTensors;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::{
    CHECKSUM_BYTES, FORMAT, FORMAT_KEY, MANIFEST_KEY, MAX_HEADER_BYTES, MAX_NESTED_BYTES,
    MAX_PACK_BYTES, Manifest, NESTED, VERSION, VERSION_KEY,
};
use crate::Error;

/// A whole pack of a known version. It borrows its parts from the file's bytes.
pub struct Reader<'a> {
    pub(super) manifest: Manifest,
    pub(super) tensors: SafeTensors<'a>,
}

impl<'a> Reader<'a> {
    /// Checks the checksum before anything is parsed, so only a whole pack can count as newer.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let damaged = |cause: &str| Error::Damaged(cause.to_owned());
        let unreadable = |error| Error::Damaged(format!("its header is unreadable: {error}"));
        if bytes.len() > MAX_PACK_BYTES {
            return Err(Error::TooLarge {
                limit: MAX_PACK_BYTES,
            });
        }
        let (body, checksum) = bytes
            .split_last_chunk::<CHECKSUM_BYTES>()
            .ok_or_else(|| damaged("it is too short"))?;
        if Sha256::digest(body)[..] != *checksum {
            return Err(damaged("its checksum does not match"));
        }
        let header_bytes = body.first_chunk().map(|&length| u64::from_le_bytes(length));
        if header_bytes.is_none_or(|length| length > MAX_HEADER_BYTES as u64) {
            return Err(damaged("its header has no valid length"));
        }

        let (_, header) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let field = |key: &str| header.metadata().as_ref()?.get(key).map(String::as_str);
        if field(FORMAT_KEY) != Some(FORMAT) {
            return Err(damaged("its header names another format"));
        }
        match field(VERSION_KEY).and_then(|version| version.parse::<u64>().ok()) {
            Some(1..=VERSION) => {}
            None | Some(0) => return Err(damaged("its header has no version")),
            Some(version) => return Err(Error::Newer(format!("its format is version {version}"))),
        }
        let manifest = field(MANIFEST_KEY).and_then(|text| serde_json::from_str(text).ok());
        Ok(Self {
            manifest: manifest.ok_or_else(|| damaged("its header has no manifest"))?,
            tensors: SafeTensors::deserialize(bytes).map_err(unreadable)?,
        })
    }

    /// The kind of a part, if the pack has it.
    pub fn kind(&self, name: &str) -> Option<&str> {
        self.manifest.get(name).map(String::as_str)
    }

    /// A part that is needed. If it is of another kind, a later release wrote it.
    pub fn bytes(&self, name: &str, kind: &str) -> Result<&'a [u8], Error> {
        let missing = || Error::Damaged(format!("it has no {name}"));
        match self.kind(name).ok_or_else(missing)? {
            found if found == kind => Ok(self.tensors.tensor(name).map_err(|_| missing())?.data()),
            found => Err(Error::Newer(format!("its {name} is of kind {found:?}"))),
        }
    }

    /// The bytes of a container within this one.
    pub fn nested(&self, name: &str) -> Result<Vec<u8>, Error> {
        miniz_oxide::inflate::decompress_to_vec_with_limit(
            self.bytes(name, NESTED)?,
            MAX_NESTED_BYTES,
        )
        .map_err(|error| Error::Damaged(format!("its {name} is unreadable: {error}")))
    }

    /// The text that [`Writer::lines`](super::Writer::lines) added, if the pack has that part. `damaged` is the error if it is no text.
    pub(crate) fn lines(
        &self,
        name: &str,
        damaged: impl Fn() -> Error,
    ) -> Result<Option<String>, Error> {
        let read = |_| {
            let part = self.nested(name)?;
            let text = str::from_utf8(Reader::open(&part)?.bytes(name, super::LINES)?);
            text.map(str::to_owned).map_err(|_| damaged())
        };
        self.kind(name).map(read).transpose()
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str, kind: &str) -> Result<T, Error> {
        serde_json::from_slice(self.bytes(name, kind)?)
            .map_err(|error| Error::Damaged(format!("its {name} is unreadable: {error}")))
    }

    /// As [`Reader::json`], for a part with many small lists. Parsing leaves spare room in each, and a copy has none.
    pub fn compact_json<T: DeserializeOwned + Clone>(
        &self,
        name: &str,
        kind: &str,
    ) -> Result<T, Error> {
        let parsed: T = self.json(name, kind)?;
        Ok(parsed.clone())
    }
}
