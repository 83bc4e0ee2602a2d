//! Kernels for AVX2, and for AVX-VNNI, which fuses the multiply and the add.

/// Defines a kernel from its features and its way to add the products of 16-bit pairs to sums.
macro_rules! kernel {
    ($name:ident, [$($feature:tt),+], |$sums:ident, $weights:ident, $pair:ident| $add_products:expr) => {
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
                unsafe { tiling::multiply::<Vectors>(matrix, rows, out) }
            }

            /// A strip in 16 bits: its first eight outputs and its last eight.
            #[inline]
            $(#[target_feature(enable = $feature)])+
            fn widen(strip: &Strip) -> [__m256i; 2] {
                // SAFETY: both are 32 bytes that may hold any bits.
                let [low, high] = unsafe { transmute::<Strip, [__m128i; 2]>(*strip) };
                [_mm256_cvtepi8_epi16(low), _mm256_cvtepi8_epi16(high)]
            }

            #[inline]
            $(#[target_feature(enable = $feature)])+
            fn accumulate(sums: &mut [__m256i; 2], weights: [__m256i; 2], pair: &Pair) {
                let $pair = _mm256_set1_epi32(lane(pair));
                for half in 0..2 {
                    let (total, $weights) = (&mut sums[half], weights[half]);
                    let $sums = *total;
                    *total = $add_products;
                }
            }

            #[inline(always)]
            fn lanes(sums: [__m256i; 2]) -> Sums {
                // SAFETY: both are 64 bytes that may hold any bits.
                unsafe { transmute::<[__m256i; 2], Sums>(sums) }
            }

            struct Vectors;

            impl Tiles for Vectors {
                // 12 sums, 2 of weights, a pair and a product fill the 16 registers.
                const ROWS: usize = 6;

                #[inline]
                $(#[target_feature(enable = $feature)])+
                unsafe fn dense<const R: usize>(
                    strips: &[Strip],
                    rows: [&[Pair]; R],
                    ahead: Ahead,
                ) -> [Sums; R] {
                    let mut sums = [[_mm256_setzero_si256(); 2]; R];
                    for (index, strip) in strips.iter().enumerate() {
                        _mm_prefetch::<_MM_HINT_T1>(ahead.start.wrapping_add(index * ahead.step));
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
        }
    };
}

kernel!(avx2_madd, ["avx2"], |sums, weights, pair| {
    _mm256_add_epi32(sums, _mm256_madd_epi16(weights, pair))
});
kernel!(avx_vnni, ["avx2", "avxvnni"], |sums, weights, pair| {
    _mm256_dpwssd_avx_epi32(sums, weights, pair)
});
