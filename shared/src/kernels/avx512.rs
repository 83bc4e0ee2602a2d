//! Kernels for AVX-512, in which a whole strip is one vector, without VNNI and with it.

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

            #[inline(always)]
            fn lanes(sums: __m512i) -> Sums {
                // SAFETY: both are 64 bytes that may hold any bits.
                unsafe { transmute::<__m512i, Sums>(sums) }
            }

            struct Vectors;

            impl Tiles for Vectors {
                // More would run out of registers for the rows' addresses.
                const ROWS: usize = 10;

                #[inline]
                $(#[target_feature(enable = $feature)])+
                unsafe fn dense<const R: usize>(
                    strips: &[Strip],
                    rows: [&[Pair]; R],
                    ahead: Ahead,
                ) -> [Sums; R] {
                    let mut sums = [_mm512_setzero_si512(); R];
                    for (index, strip) in strips.iter().enumerate() {
                        _mm_prefetch::<_MM_HINT_T1>(ahead.start.wrapping_add(index * ahead.step));
                        // SAFETY: both are 32 bytes that may hold any bits.
                        let $weights = _mm512_cvtepi8_epi16(unsafe { transmute::<Strip, __m256i>(*strip) });
                        for row in 0..R {
                            // SAFETY: each row has a pair for each strip.
                            let $pair = _mm512_set1_epi32(lane(unsafe { rows[row].get_unchecked(index) }));
                            let $sums = sums[row];
                            sums[row] = $add_products;
                        }
                    }
                    sums.map(lanes)
                }
            }
        }
    };
}

kernel!(avx512_bw, ["avx512f", "avx512bw"], |sums, weights, pair| {
    _mm512_add_epi32(sums, _mm512_madd_epi16(weights, pair))
});
kernel!(
    avx512_vnni,
    ["avx512f", "avx512bw", "avx512vnni"],
    |sums, weights, pair| _mm512_dpwssd_epi32(sums, weights, pair)
);
