//! The kernel for any processor, and the one that the others are tested against.

use super::Kernel;
use super::matrix::{PANEL, Strip};
use super::rows::Pair;
use super::tiling::{Ahead, Sums, Tiles, multiply};

pub(super) const KERNEL: Kernel = Kernel {
    name: "plain",
    multiply: multiply::<1, Plain>,
};

struct Plain;

impl Tiles<1> for Plain {
    const ROWS: usize = 1;

    unsafe fn dense<const R: usize>(
        [strips]: [&[Strip]; 1],
        rows: [&[Pair]; R],
        _: Ahead,
    ) -> [[Sums; 1]; R] {
        rows.map(|row| [strips.iter().zip(row).fold([0; PANEL], add_products)])
    }
}

/// Sums wrap as vector sums do, which takes activations that are not finite.
fn add_products(mut sums: Sums, (strip, pair): (&Strip, &Pair)) -> Sums {
    for (sum, weights) in sums.iter_mut().zip(strip.0) {
        let product = |i: usize| i32::from(weights[i]) * i32::from(pair[i]);
        *sum = sum.wrapping_add(product(0) + product(1));
    }
    sums
}
