//! Dropout masks as a hash of seed, example, position, site and column.
//!
//! Nothing is drawn in sequence, so masks are the same for any threads, micro-batches and ranks,
//! and the backward pass recomputes them.

use std::cell::Cell;
use std::sync::Arc;

use super::batch::Lines;

/// Decides the dropout masks. The default drops nothing.
#[derive(Clone, Copy, Default)]
pub struct Noise {
    pub rate: f32,
    pub seed: u64,
    /// The index of the first example in the whole batch of all ranks.
    pub first_example: usize,
}

impl Noise {
    pub fn sites(self, lines: &Lines) -> Sites {
        Sites::new(self.rate, self.seed, self.first_example, lines)
    }

    /// Unrelated masks, for a second stack.
    pub fn other(self) -> Noise {
        Noise {
            seed: !self.seed,
            ..self
        }
    }
}

/// Hands out the dropouts of one stack, a new site each time.
pub struct Sites {
    first: Dropout,
    used: Cell<u64>,
}

impl Sites {
    /// `first_example` is the index, in the whole batch of all ranks, of the first line's example.
    pub fn new(rate: f32, seed: u64, first_example: usize, lines: &Lines) -> Self {
        let keys = (first_example as u64..)
            .zip(&lines.spans)
            .flat_map(|(example, span)| {
                let key = mix(mix(seed) ^ example);
                (0..span.len() as u64).map(move |position| mix(key ^ position))
            });
        let first = Dropout {
            keys: keys.collect(),
            site: 0,
            rate,
        };
        Self {
            first,
            used: Cell::new(0),
        }
    }

    pub fn next(&self) -> Dropout {
        Dropout {
            site: self.used.replace(self.used.get() + 1),
            ..self.first.clone()
        }
    }
}

/// The mask at one site of the model, for all rows.
#[derive(Clone)]
pub struct Dropout {
    keys: Arc<[u64]>,
    site: u64,
    rate: f32,
}

impl Dropout {
    pub fn none(rows: usize) -> Dropout {
        Dropout {
            keys: vec![0; rows].into(),
            site: 0,
            rate: 0.0,
        }
    }

    pub fn rows(&self) -> usize {
        self.keys.len()
    }

    pub fn is_off(&self) -> bool {
        self.rate == 0.0
    }

    /// What kept values are multiplied by.
    #[inline(always)]
    pub fn scale(&self) -> f32 {
        1.0 / (1.0 - self.rate)
    }

    /// The hash below which a column is dropped.
    #[inline(always)]
    pub fn threshold(&self) -> u32 {
        (self.rate * u32::MAX as f32) as u32
    }

    #[cfg(feature = "cuda")]
    pub fn keys(&self) -> &Arc<[u64]> {
        &self.keys
    }

    #[cfg(feature = "cuda")]
    pub fn site(&self) -> u64 {
        self.site
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> RowMask {
        RowMask {
            key: mix(self.keys[row] ^ self.site) as u32,
            threshold: self.threshold(),
            scale: self.scale(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct RowMask {
    key: u32,
    threshold: u32,
    scale: f32,
}

impl RowMask {
    /// Zero for a dropped column, else the scale. In 32-bit arithmetic, which vectorizes.
    #[inline(always)]
    pub fn factor(self, column: usize) -> f32 {
        let x = self
            .key
            .wrapping_add((column as u32).wrapping_mul(0x9e37_79b9));
        let x = (x ^ (x >> 16)).wrapping_mul(0x85eb_ca6b);
        let x = (x ^ (x >> 13)).wrapping_mul(0xc2b2_ae35);
        if x >= self.threshold { self.scale } else { 0.0 }
    }
}

/// One step of SplitMix64.
#[inline(always)]
fn mix(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}
