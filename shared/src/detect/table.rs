//! A compact map from n-gram keys to a few bytes each.
//!
//! Stored as 65,536 bucket sizes (one byte each, by a key's top 16 bits), then each entry's next
//! 16 bits (little-endian), then the rows. An absent key is taken for a present one about once in
//! 15,000 look-ups at 300,000 entries.

use std::collections::BTreeMap;

use super::Key;
use crate::Error;

const BUCKETS: usize = 1 << 16;

/// Rows of `width` bytes by key.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    width: usize,
    /// Where each bucket starts, and where the last one ends.
    starts: Vec<u32>,
    tags: Vec<u16>,
    rows: Vec<u8>,
}

fn place(key: Key) -> (usize, u16) {
    ((key.0 >> 48) as usize, (key.0 >> 32) as u16)
}

fn starts(sizes: &[u8]) -> Vec<u32> {
    let ends = sizes.iter().scan(0, |end, &size| {
        *end += u32::from(size);
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}

impl Table {
    /// Of entries that share a place, the first stays.
    pub fn new(width: usize, entries: impl IntoIterator<Item = (Key, Vec<u8>)>) -> Table {
        let mut sorted = BTreeMap::new();
        for (key, row) in entries {
            sorted.entry(place(key)).or_insert(row);
        }
        let (mut sizes, mut tags, mut rows) = (vec![0u8; BUCKETS], Vec::new(), Vec::new());
        for ((bucket, tag), row) in sorted {
            if sizes[bucket] < u8::MAX {
                sizes[bucket] += 1;
                tags.push(tag);
                rows.extend(row);
            }
        }
        Table {
            width,
            starts: starts(&sizes),
            tags,
            rows,
        }
    }

    pub fn get(&self, key: Key) -> Option<&[u8]> {
        let (bucket, tag) = place(key);
        let (start, end) = (
            self.starts[bucket] as usize,
            self.starts[bucket + 1] as usize,
        );
        let entry = start
            + self.tags[start..end]
                .iter()
                .position(|&other| other == tag)?;
        Some(&self.rows[entry * self.width..][..self.width])
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let sizes = self.starts.windows(2).map(|pair| (pair[1] - pair[0]) as u8);
        let tags = self.tags.iter().flat_map(|tag| tag.to_le_bytes());
        sizes.chain(tags).chain(self.rows.iter().copied()).collect()
    }

    pub fn from_bytes(bytes: &[u8], width: usize) -> Result<Table, Error> {
        let damaged = || Error::Damaged("an n-gram table has the wrong size".into());
        let (sizes, rest) = bytes.split_at_checked(BUCKETS).ok_or_else(damaged)?;
        let starts = starts(sizes);
        let entries = starts[BUCKETS] as usize;
        if entries.checked_mul(2 + width) != Some(rest.len()) {
            return Err(damaged());
        }
        let (tags, rows) = rest.split_at(2 * entries);
        let tags = tags
            .as_chunks()
            .0
            .iter()
            .map(|&pair| u16::from_le_bytes(pair))
            .collect();
        Ok(Table {
            width,
            starts,
            tags,
            rows: rows.to_vec(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u16) -> Key {
        Key::run(&[Key::word(&number.to_string())])
    }

    #[test]
    fn rows_survive_storage_and_wrong_sizes_are_refused() {
        let table = Table::new(2, (0..3000).map(|n| (key(n), n.to_le_bytes().to_vec())));
        let bytes = table.to_bytes();
        let read = Table::from_bytes(&bytes, 2).unwrap();
        assert!((0..3000).all(|n| read.get(key(n)) == Some(&n.to_le_bytes()[..])));
        assert_eq!(read.get(key(3000)), None);
        assert!(Table::from_bytes(&bytes, 3).is_err());
        assert!(Table::from_bytes(&bytes[..bytes.len() - 1], 2).is_err());
        assert!(Table::from_bytes(&bytes[..10], 2).is_err());
    }
}
