//! Writes a pack. The same parts give the same bytes, in whatever order they were added.

use std::collections::BTreeMap;

use safetensors::Dtype;
use safetensors::tensor::TensorInfo;
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{
    CHECKSUM, CHECKSUM_BYTES, FAMILIES, FORMAT, FORMAT_KEY, MANIFEST_KEY, MAX_HEADER_BYTES,
    MAX_PACK_BYTES, Manifest, NESTED, Reader, VERSION, VERSION_KEY,
};
use crate::Error;

pub(super) struct Tensor {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub data: Vec<u8>,
}

impl Tensor {
    pub fn of_bytes(data: Vec<u8>) -> Self {
        Self {
            dtype: Dtype::U8,
            shape: vec![data.len()],
            data,
        }
    }
}

/// The name of the part that a tensor belongs to.
fn part_of(tensor: &str) -> &str {
    tensor.split_once('/').map_or(tensor, |(part, _)| part)
}

/// The parts of a pack in the making. A part replaces an earlier one of its name.
#[derive(Default)]
pub struct Writer {
    manifest: Manifest,
    pub(super) tensors: BTreeMap<String, Tensor>,
    /// The first part that could not be added, for `finish` to report.
    fault: Option<String>,
}

impl Writer {
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from all the parts of a pack, also those of unknown kinds.
    pub fn from_pack(pack: &Reader) -> Self {
        Self::from_parts_of(pack, |_| true)
    }

    /// Starts from the parts whose names are `wanted`, and copies no other.
    pub(super) fn from_parts_of(pack: &Reader, wanted: impl Fn(&str) -> bool) -> Self {
        let mut manifest = pack.manifest.clone();
        manifest.retain(|name, _| wanted(name));
        let tensors = pack
            .tensors
            .iter()
            .filter(|(name, _)| *name != CHECKSUM && wanted(part_of(name)))
            .map(|(name, view)| {
                let (shape, data) = (view.shape().to_vec(), view.data().to_vec());
                (
                    name.to_owned(),
                    Tensor {
                        dtype: view.dtype(),
                        shape,
                        data,
                    },
                )
            });
        Self {
            manifest,
            tensors: tensors.collect(),
            fault: None,
        }
    }

    pub fn json(&mut self, name: &str, kind: &str, value: &impl Serialize) {
        match serde_json::to_vec(value) {
            Ok(bytes) => self.bytes(name, kind, bytes),
            Err(error) => self.refuse(format!("its part {name:?} is not JSON: {error}")),
        }
    }

    pub fn bytes(&mut self, name: &str, kind: &str, bytes: Vec<u8>) {
        if name == CHECKSUM || name.starts_with('_') || name.contains('/') {
            return self.refuse(format!("a part cannot be named {name:?}"));
        }
        self.remove(name);
        self.manifest.insert(name.to_owned(), kind.to_owned());
        self.tensors
            .insert(name.to_owned(), Tensor::of_bytes(bytes));
    }

    /// Adds all of `parts` as one part.
    pub fn nested(&mut self, name: &str, parts: Writer) {
        match parts.finish() {
            Ok(bytes) => self.bytes(
                name,
                NESTED,
                miniz_oxide::deflate::compress_to_vec(&bytes, 6),
            ),
            Err(error) => self.refuse(error.to_string()),
        }
    }

    /// Adds `text` as a container of its own, unless it is empty.
    pub(crate) fn lines(&mut self, name: &str, text: &str) {
        if !text.is_empty() {
            let mut part = Writer::new();
            part.bytes(name, super::LINES, text.into());
            self.nested(name, part);
        }
    }

    /// Drops a part and the tensors under its name.
    pub(super) fn remove(&mut self, name: &str) {
        self.manifest.remove(name);
        self.tensors.retain(|tensor, _| part_of(tensor) != name);
    }

    fn refuse(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
    }

    pub fn finish(self) -> Result<Vec<u8>, Error> {
        if let Some(fault) = self.fault {
            return Err(Error::Damaged(fault));
        }
        let mut tensors: Vec<(String, Tensor)> = self.tensors.into_iter().collect();
        // Wider types first, which keeps every tensor aligned.
        tensors.sort_by_key(|(_, tensor)| std::cmp::Reverse(tensor.dtype.bitsize()));
        tensors.push((
            CHECKSUM.to_owned(),
            Tensor::of_bytes(vec![0; CHECKSUM_BYTES]),
        ));
        let header = header(&self.manifest, &tensors);
        let data: usize = tensors.iter().map(|(_, tensor)| tensor.data.len()).sum();
        let size = 8 + header.len() + data;
        if size > MAX_PACK_BYTES || header.len() > MAX_HEADER_BYTES {
            return Err(Error::TooLarge {
                limit: MAX_PACK_BYTES,
            });
        }
        let mut bytes = Vec::with_capacity(size);
        bytes.extend((header.len() as u64).to_le_bytes());
        bytes.extend(header.bytes());
        for (_, tensor) in tensors {
            bytes.extend(tensor.data);
        }
        let (body, checksum) = bytes.split_at_mut(size - CHECKSUM_BYTES);
        checksum.copy_from_slice(&Sha256::digest(body));
        Ok(bytes)
    }
}

/// The safetensors crate would write the metadata in a hash map's order, which varies by run.
fn header(manifest: &Manifest, tensors: &[(String, Tensor)]) -> String {
    let version = if manifest.contains_key(FAMILIES) {
        VERSION
    } else {
        1
    };
    let metadata = BTreeMap::from([
        (FORMAT_KEY, FORMAT.to_owned()),
        (MANIFEST_KEY, json!(manifest).to_string()),
        (VERSION_KEY, version.to_string()),
    ]);
    let mut entries = BTreeMap::from([("__metadata__", json!(metadata))]);
    let mut start = 0;
    for (name, Tensor { dtype, shape, data }) in tensors {
        let data_offsets = (start, start + data.len());
        let mut entry = json!(TensorInfo {
            dtype: *dtype,
            shape: shape.clone(),
            data_offsets
        });
        entry.sort_all_objects();
        entries.insert(name, entry);
        start += data.len();
    }
    let header = json!(entries).to_string();
    let padding = header.len().next_multiple_of(8) - header.len();
    header + &" ".repeat(padding)
}
