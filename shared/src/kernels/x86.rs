//! Kernels for AVX2 and AVX-512, each also with VNNI, which fuses the multiply and the add.
//!
//! All keep two vectors of sums for a row, so that each broadcast of its inputs is used twice.

/// Defines a kernel. `widen` takes half of the strips that a step reads, and `add_products` adds
/// the products of 16-bit pairs to sums.
macro_rules! kernel {
    ($name:ident, [$($feature:tt),+], 256, $($add:tt)+) => {
        // 12 sums, 2 of weights, a pair and a product fill the 16 registers.
        kernel!($name, [$($feature),+], 1 x 6, __m128i => __m256i,
            _mm256_cvtepi8_epi16, _mm256_set1_epi32, $($add)+);
    };
    ($name:ident, [$($feature:tt),+], 512, $($add:tt)+) => {
        // More rows would run out of registers for their addresses.
        kernel!($name, [$($feature),+], 2 x 8, __m256i => __m512i,
            _mm512_cvtepi8_epi16, _mm512_set1_epi32, $($add)+);
    };
    (
        $name:ident, [$($feature:tt),+], $panels:literal x $rows:literal, $narrow:ty => $wide:ty,
        $widen:ident, $broadcast:ident, |$sums:ident, $weights:ident, $pair:ident| $add_products:expr
    ) => {
        pub(super) mod $name {
            use std::arch::x86_64::*;
            use std::mem::transmute;

            use super::super::matrix::Strip;
            use super::super::rows::{Pair, lane};
            use super::super::tiling::{self, Ahead, Sums, Tiles};
            use super::super::{Kernel, Matrix, Rows};

            pub fn detect() -> Option<Kernel> {
                let kernel = Kernel { name: stringify!($name), multiply };
                ($(is_x86_feature_detected!($feature))&&+).then_some(kernel)
            }

            $(#[target_feature(enable = $feature)])+
            unsafe fn multiply(matrix: &Matrix, rows: &Rows, out: &mut [f32]) {
                // SAFETY: the caller vouches for the features and the width.
                unsafe { tiling::multiply::<$panels, Vectors>(matrix, rows, out) }
            }

            /// # Safety
            /// Each panel has a strip at `index`.
            #[inline(always)]
            unsafe fn halves(panels: [&[Strip]; $panels], index: usize) -> [$narrow; 2] {
                // SAFETY: the caller vouches for the index, and both types may hold any bits.
                unsafe { transmute(panels.map(|strips| *strips.get_unchecked(index))) }
            }

            struct Vectors;

            impl Tiles<$panels> for Vectors {
                const ROWS: usize = $rows;

                #[inline]
                $(#[target_feature(enable = $feature)])+
                unsafe fn dense<const R: usize>(
                    panels: [&[Strip]; $panels],
                    rows: [&[Pair]; R],
                    ahead: Ahead,
                ) -> [[Sums; $panels]; R] {
                    let mut sums = [[$broadcast(0); 2]; R];
                    let mut later = ahead.start;
                    for index in 0..panels[0].len() {
                        _mm_prefetch::<_MM_HINT_T1>(later);
                        later = later.wrapping_add(ahead.step);
                        // SAFETY: the panels are equally long.
                        let [low, high] = unsafe { halves(panels, index) };
                        let weights = [$widen(low), $widen(high)];
                        for row in 0..R {
                            // SAFETY: each row has a pair for each strip.
                            let $pair = $broadcast(lane(unsafe { rows[row].get_unchecked(index) }));
                            for half in 0..2 {
                                let ($sums, $weights) = (sums[row][half], weights[half]);
                                sums[row][half] = $add_products;
                            }
                        }
                    }
                    sums.map(lanes)
                }
            }

            #[inline(always)]
            fn lanes(sums: [$wide; 2]) -> [Sums; $panels] {
                // SAFETY: both may hold any bits.
                unsafe { transmute(sums) }
            }
        }
    };
}

kernel!(avx2_madd, ["avx2"], 256, |sums, weights, pair| {
    _mm256_add_epi32(sums, _mm256_madd_epi16(weights, pair))
});
kernel!(avx_vnni, ["avx2", "avxvnni"], 256, |sums, weights, pair| {
    _mm256_dpwssd_avx_epi32(sums, weights, pair)
});
kernel!(avx512_bw, ["avx512bw"], 512, |sums, weights, pair| {
    _mm512_add_epi32(sums, _mm512_madd_epi16(weights, pair))
});
kernel!(
    avx512_vnni,
    ["avx512bw", "avx512vnni"],
    512,
    |sums, weights, pair| _mm512_dpwssd_epi32(sums, weights, pair)
);
