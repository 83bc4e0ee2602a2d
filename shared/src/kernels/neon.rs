//! The kernel for 64-bit Arm.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::Kernel;
use super::matrix::Strip;
use super::rows::{Pair, lane};
use super::tiling::{Ahead, Sums, Tiles, multiply};

pub(super) const KERNEL: Kernel = Kernel {
    name: "neon",
    multiply: multiply::<1, Neon>,
};

struct Neon;

impl Tiles<1> for Neon {
    // 20 sums, 4 of weights and 5 pairs fit the 32 registers.
    const ROWS: usize = 5;

    #[inline]
    #[target_feature(enable = "neon")]
    unsafe fn dense<const R: usize>(
        [strips]: [&[Strip]; 1],
        rows: [&[Pair]; R],
        _: Ahead,
    ) -> [[Sums; 1]; R] {
        let mut sums = [[vdupq_n_s32(0); 4]; R];
        for (index, strip) in strips.iter().enumerate() {
            let weights = widen(strip);
            for row in 0..R {
                // SAFETY: each row has a pair for each strip.
                let pair = unsafe { rows[row].get_unchecked(index) };
                accumulate(&mut sums[row], weights, pair);
            }
        }
        sums.map(lanes)
    }
}

/// A strip in 16 bits, as `[half of the outputs][input of the pair]`.
#[inline]
#[target_feature(enable = "neon")]
fn widen(strip: &Strip) -> [[int16x8_t; 2]; 2] {
    // SAFETY: a strip holds the 32 bytes that are read.
    let int8x16x2_t(first, second) = unsafe { vld2q_s8(strip.0.as_flattened().as_ptr()) };
    [
        [vmovl_s8(vget_low_s8(first)), vmovl_s8(vget_low_s8(second))],
        [vmovl_high_s8(first), vmovl_high_s8(second)],
    ]
}

#[inline]
#[target_feature(enable = "neon")]
fn accumulate(sums: &mut [int32x4_t; 4], weights: [[int16x8_t; 2]; 2], pair: &Pair) {
    let pair = vreinterpret_s16_s32(vdup_n_s32(lane(pair)));
    for (half, [first, second]) in weights.into_iter().enumerate() {
        let low = vmlal_lane_s16::<0>(sums[2 * half], vget_low_s16(first), pair);
        sums[2 * half] = vmlal_lane_s16::<1>(low, vget_low_s16(second), pair);
        let high = vmlal_high_lane_s16::<0>(sums[2 * half + 1], first, pair);
        sums[2 * half + 1] = vmlal_high_lane_s16::<1>(high, second, pair);
    }
}

#[inline(always)]
fn lanes(sums: [int32x4_t; 4]) -> [Sums; 1] {
    // SAFETY: both are 64 bytes that may hold any bits.
    unsafe { transmute::<[int32x4_t; 4], [Sums; 1]>(sums) }
}
