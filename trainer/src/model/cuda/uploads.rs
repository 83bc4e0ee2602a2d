//! What the host knows about a batch, on the GPU: dropout keys and attention patterns.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use candle_core::{Device, Tensor};

use super::launch::{Argument, Fields};
use crate::model::batch::Pattern;
use crate::model::dropout::Dropout;

/// The layers of a stack take turns between this many patterns.
const KEPT: usize = 2;

/// The latest uploads, each with its original. All layers of a stack share theirs.
pub struct Uploads<Original: ?Sized, Upload>(Mutex<Vec<(Arc<Original>, Upload)>>);

impl<Original: ?Sized, Upload: Clone> Uploads<Original, Upload> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(
        &self,
        original: &Arc<Original>,
        upload: impl FnOnce() -> Result<Upload>,
    ) -> Result<Upload> {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, copy)) = latest.iter().find(|(old, _)| Arc::ptr_eq(old, original)) {
            return Ok(copy.clone());
        }
        let copy = upload()?;
        latest.insert(0, (original.clone(), copy.clone()));
        latest.truncate(KEPT);
        Ok(copy)
    }
}

/// The kernels' `Dropout`.
pub struct Mask {
    keys: Option<Tensor>,
    dropout: Dropout,
}

impl Uploads<[u64], Tensor> {
    pub fn mask(&self, dropout: Dropout, device: &Device) -> Result<Mask> {
        let keys = dropout.keys().iter().map(|key| key.cast_signed());
        let upload = || self.get(dropout.keys(), || Ok(Tensor::from_iter(keys, device)?));
        let keys = (!dropout.is_off()).then(upload).transpose()?;
        Ok(Mask { keys, dropout })
    }
}

impl Argument for Mask {
    fn fields(&self) -> Result<Fields> {
        let Mask { keys, dropout } = self;
        let threshold = u64::from(dropout.threshold());
        Fields::of(&[
            &keys.as_ref(),
            &dropout.site(),
            &threshold,
            &dropout.scale(),
        ])
    }
}

#[derive(Clone)]
pub struct Tables {
    /// A `Reach` for each row.
    queries: Tensor,
    keys: Tensor,
    stored: Tensor,
    buckets: Tensor,
    last: usize,
    longest: usize,
}

impl Tables {
    fn new(pattern: &Pattern, device: &Device) -> Result<Tables> {
        let (mut of_queries, mut of_keys) = (Vec::new(), Vec::new());
        for (queries, keys) in pattern.queries.spans.iter().zip(&pattern.keys.spans) {
            for place in 0..queries.len() {
                of_queries.extend([keys.start, pattern.visible(place, keys.len()), place]);
            }
            for place in 0..keys.len() {
                let blind = usize::from(pattern.causal) * place.min(queries.len());
                of_keys.extend([queries.start + blind, queries.len() - blind, place]);
            }
        }
        let upload =
            |values: &[usize]| Tensor::from_iter(values.iter().map(|&value| value as u32), device);
        let positions = pattern.positions.as_ref();
        Ok(Tables {
            queries: upload(&of_queries)?,
            keys: upload(&of_keys)?,
            stored: Tensor::new(&pattern.keys.ids[..], device)?,
            buckets: upload(positions.map_or(&[0], |positions| &positions.buckets))?,
            last: positions.map_or(0, |positions| positions.last),
            longest: pattern.keys.longest(),
        })
    }
}

/// The kernels' `Pattern`.
pub struct Meetings {
    tables: Tables,
    /// Whether the keys' ids are the rows that they are stored in.
    pub is_scattered: bool,
    pub heads: usize,
    head_width: usize,
}

impl Meetings {
    /// The most keys that a query has.
    pub fn longest(&self) -> usize {
        self.tables.longest
    }
}

impl Uploads<Pattern, Tables> {
    pub fn meetings(&self, pattern: &Arc<Pattern>, q: &Tensor, heads: usize) -> Result<Meetings> {
        Ok(Meetings {
            tables: self.get(pattern, || Tables::new(pattern, q.device()))?,
            is_scattered: false,
            heads,
            head_width: q.dim(1)? / heads,
        })
    }
}

impl Argument for Meetings {
    fn fields(&self) -> Result<Fields> {
        let tables = &self.tables;
        Fields::of(&[
            &tables.queries,
            &tables.keys,
            &self.is_scattered.then_some(&tables.stored),
            &tables.buckets,
            &tables.last,
            &tables.longest,
            &self.heads,
            &self.head_width,
        ])
    }
}
