//! The kernel for WebAssembly's 128-bit SIMD.

use std::arch::wasm32::*;
use std::array::from_fn;
use std::mem::transmute;

use super::Kernel;
use super::matrix::Strip;
use super::rows::{Pair, lane};
use super::tiling::{Ahead, Sums, Tiles, multiply};

pub(super) const KERNEL: Kernel = Kernel {
    name: "simd128",
    multiply: multiply::<1, Simd128>,
};

struct Simd128;

impl Tiles<1> for Simd128 {
    // With a fourth row, Chromium on x86-64 runs out of registers and loses a third of its speed.
    const ROWS: usize = 3;

    #[inline(never)]
    unsafe fn dense<const R: usize>(
        [strips]: [&[Strip]; 1],
        rows: [&[Pair]; R],
        _: Ahead,
    ) -> [[Sums; 1]; R] {
        // SAFETY: each row has a pair for each strip.
        unsafe {
            // Only a single row leaves enough registers for a whole panel at a time.
            if R == 1 {
                return quarters::<R, 4>(strips, rows, 0).map(lanes);
            }
            let low = quarters::<R, 2>(strips, rows, 0);
            let high = quarters::<R, 2>(strips, rows, 2);
            from_fn(|row| lanes([low[row][0], low[row][1], high[row][0], high[row][1]]))
        }
    }
}

/// Each row's sums for `N` quarters of a panel, from the quarter `first`.
///
/// # Safety
/// Each row has a pair for each strip.
#[inline(always)]
unsafe fn quarters<const R: usize, const N: usize>(
    strips: &[Strip],
    rows: [&[Pair]; R],
    first: usize,
) -> [[v128; N]; R] {
    let mut sums = [[i32x4_splat(0); N]; R];
    for (index, strip) in strips.iter().enumerate() {
        let weights: [v128; N] = from_fn(|quarter| widen(strip, first + quarter));
        for row in 0..R {
            // SAFETY: the caller vouches for the row's length.
            let pair = i32x4_splat(lane(unsafe { rows[row].get_unchecked(index) }));
            for (sum, weights) in sums[row].iter_mut().zip(weights) {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(weights, pair));
            }
        }
    }
    sums
}

/// The weights of four outputs in 16 bits.
#[inline(always)]
fn widen(strip: &Strip, quarter: usize) -> v128 {
    let bytes = strip.0[4 * quarter..][..4].as_flattened();
    // SAFETY: `bytes` holds the eight bytes that are read.
    unsafe { i16x8_load_extend_i8x8(bytes.as_ptr()) }
}

#[inline(always)]
fn lanes(sums: [v128; 4]) -> [Sums; 1] {
    // SAFETY: both are 64 bytes that may hold any bits.
    unsafe { transmute::<[v128; 4], [Sums; 1]>(sums) }
}
