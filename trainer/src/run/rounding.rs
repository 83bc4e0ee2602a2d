//! Keeps what a run from a pack has learned from being rounded away.
//!
//! Such a run starts with every weight on a level that the pack's width can store, and moves most by far less than half
//! the way to the next. Plain rounding would put nearly all of them back.

use std::iter::zip;
use std::mem::take;

use anyhow::Result;
use rayon::prelude::*;
use restyle_core::generator::{Slot, Weights};
use restyle_core::pack::Bits;

use crate::model::Base;

/// The weights that share one set of levels, and the most that are stored together.
const GROUP: usize = 32;
const BLOCK: usize = 256;
/// How many blocks of a matrix its stretch is chosen on.
const SAMPLE: usize = 128;
/// Rounding that keeps this share of a change needs no help.
const ENOUGH: f32 = 0.95;
const MOST_STRETCH: f32 = 32.0;
const HALVINGS: usize = 8;

/// A weight at the start of the run and at its end.
type Move = (f32, f32);

/// Each weight with its change made `stretch` times as long, but by no more than half a level.
fn stretched(moves: &[Move], stretch: f32, bits: Bits) -> Vec<f32> {
    let gaps = ((1 << bits.count()) - 1) as f32;
    let groups = moves.chunks(GROUP).flat_map(|group| {
        let ends = || group.iter().map(|&(_, end)| end);
        let range = ends().fold(f32::MIN, f32::max) - ends().fold(f32::MAX, f32::min);
        let most = range / gaps / 2.0;
        let further = move |change: f32| ((stretch - 1.0) * change).min(most).max(-most);
        group
            .iter()
            .map(move |&(start, end)| end + further(end - start))
    });
    groups.collect()
}

/// How far the `stored` weights have come along the moves, where 1 is all the way.
fn share_kept(moves: &[Move], stored: &[f32]) -> f32 {
    let (mut kept, mut whole) = (0.0, 0.0);
    for (&(start, end), stored) in moves.iter().zip(stored) {
        kept += (stored - start) * (end - start);
        whole += (end - start) * (end - start);
    }
    if whole > 0.0 { kept / whole } else { 1.0 }
}

/// The values to store for a matrix. Those that moved most go on to the next level, and make up for those that fall back.
fn to_store(moves: &[Move], bits: Bits) -> Result<Vec<f32>> {
    let spacing = moves.len().div_ceil(BLOCK * SAMPLE).max(1);
    let blocks = moves.chunks(BLOCK).step_by(spacing);
    let sample: Vec<Move> = blocks.flatten().copied().collect();
    let kept = |stretch| -> Result<f32> {
        let stored = bits.rounded(stretched(&sample, stretch, bits))?;
        Ok(share_kept(&sample, &stored))
    };
    let (mut low, mut high) = (1.0, MOST_STRETCH);
    if kept(low)? < ENOUGH {
        for _ in 0..HALVINGS {
            let middle = (low * high).sqrt();
            match kept(middle)? < 1.0 {
                true => low = middle,
                false => high = middle,
            }
        }
    }
    Ok(stretched(moves, low, bits))
}

/// The weights to store at `bits` for a generator that was trained from the pack's generator `origin`.
pub fn keeping_changes(trained: &Base, origin: &Base, bits: Bits) -> Result<Weights> {
    let mut weights = trained.weights_from(origin);
    weights.par_iter_mut().try_for_each(|(name, tensor)| {
        let ends = trained.weights[name].values.iter().copied();
        tensor.values = match Slot::is_matrix(name, &tensor.shape) {
            true => to_store(
                &zip(take(&mut tensor.values), ends).collect::<Vec<_>>(),
                bits,
            )?,
            false => ends.collect(),
        };
        anyhow::Ok(())
    })?;
    Ok(weights)
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::recipe::random;

    /// Bell-shaped values with this deviation.
    fn noise(deviation: f32, seed: u64) -> Vec<f32> {
        let mut random = random(seed, 0, 0);
        let mut draw = || {
            (0..3)
                .map(|_| random.random_range(-deviation..deviation))
                .sum()
        };
        (0..40 * BLOCK).map(|_| draw()).collect()
    }

    fn moved(start: Vec<f32>, deviation: f32) -> Vec<Move> {
        let changes = start.into_iter().zip(noise(deviation, 1));
        changes
            .map(|(start, change)| (start, start + change))
            .collect()
    }

    #[test]
    fn small_changes_from_stored_weights_outlast_their_rounding() {
        for (bits, deviation) in [(Bits::Four, 0.05), (Bits::Four, 0.015), (Bits::Five, 0.015)] {
            let moves = moved(bits.rounded(noise(1.0, 0)).unwrap(), deviation);
            let kept = |values| share_kept(&moves, &bits.rounded(values).unwrap());
            let plain = kept(stretched(&moves, 1.0, bits));
            let helped = kept(to_store(&moves, bits).unwrap());
            assert!(plain < 0.5, "{bits:?} {deviation}: {plain}");
            assert!((helped - 1.0).abs() < 0.1, "{bits:?} {deviation}: {helped}");
        }
    }

    #[test]
    fn weights_that_stood_still_or_lose_nothing_stay_as_they_are() {
        let start = Bits::Four.rounded(noise(1.0, 0)).unwrap();
        let still = start.iter().map(|&value| (value, value)).collect();
        for (moves, bits) in [
            (still, Bits::Four),
            (moved(start.clone(), 0.5), Bits::Four),
            (moved(start.clone(), 0.05), Bits::Eight),
        ] {
            let ends: Vec<f32> = moves.iter().map(|&(_, end)| end).collect();
            assert!(to_store(&moves, bits).unwrap() == ends, "{bits:?}");
        }
    }
}
