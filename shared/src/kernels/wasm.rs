//! The kernel for WebAssembly's 128-bit SIMD.

use std::arch::wasm32::*;
use std::mem::transmute;

use super::Kernel;
use super::matrix::Strip;
use super::rows::{Pair, lane};
use super::tiling::{Ahead, Sums, Tiles, multiply};

pub(super) const KERNEL: Kernel = Kernel {
    name: "simd128",
    multiply: multiply::<Simd128>,
};

struct Simd128;

impl Tiles for Simd128 {
    const ROWS: usize = 4;

    /// Takes half a panel at a time, since a browser on x86-64 has only about 14 registers to give.
    #[inline(never)]
    unsafe fn dense<const R: usize>(strips: &[Strip], rows: [&[Pair]; R], _: Ahead) -> [Sums; R] {
        let mut all = [[i32x4_splat(0); 4]; R];
        for quarter in [0, 2] {
            let mut sums = [[i32x4_splat(0); 2]; R];
            for (index, strip) in strips.iter().enumerate() {
                let weights = [widen(strip, quarter), widen(strip, quarter + 1)];
                for row in 0..R {
                    // SAFETY: each row has a pair for each strip.
                    let pair = unsafe { rows[row].get_unchecked(index) };
                    accumulate(&mut sums[row], weights, pair);
                }
            }
            for row in 0..R {
                all[row][quarter..quarter + 2].copy_from_slice(&sums[row]);
            }
        }
        all.map(lanes)
    }
}

/// The weights of four outputs in 16 bits.
#[inline(always)]
fn widen(strip: &Strip, quarter: usize) -> v128 {
    let bytes = strip.0[4 * quarter..][..4].as_flattened();
    // SAFETY: `bytes` holds the eight bytes that are read.
    unsafe { i16x8_load_extend_i8x8(bytes.as_ptr()) }
}

#[inline(always)]
fn accumulate(sums: &mut [v128; 2], weights: [v128; 2], pair: &Pair) {
    let pair = i32x4_splat(lane(pair));
    for (sum, weights) in sums.iter_mut().zip(weights) {
        *sum = i32x4_add(*sum, i32x4_dot_i16x8(weights, pair));
    }
}

#[inline(always)]
fn lanes(sums: [v128; 4]) -> Sums {
    // SAFETY: both are 64 bytes that may hold any bits.
    unsafe { transmute::<[v128; 4], Sums>(sums) }
}
