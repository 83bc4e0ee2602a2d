//! The arithmetic of inference: 8-bit weights times 16-bit activations, and a few float loops.
//!
//! Sums of products are exact integers and all float code has a fixed order. So every kernel gives
//! the same bits on every platform, and a row's result never depends on the rows beside it.
//! This module uses nothing but `std`, so that it can be tested alone for another processor.

pub mod float;
mod matrix;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;
mod rows;
mod sparse;
#[cfg(test)]
mod tests;
mod tiling;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use matrix::{MAX_INPUTS, Matrix};
pub use rows::Rows;
pub use sparse::ReluMatrix;

/// A matrix multiplication that this processor can run.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub name: &'static str,
    /// Needs the processor features that [`Kernel::available`] checked.
    multiply: unsafe fn(&Matrix, &Rows, &mut [f32]),
}

impl Kernel {
    /// The kernels that this processor can run, from the plain one to the fastest.
    pub fn available() -> impl Iterator<Item = Kernel> {
        let kernels = [
            Some(plain::KERNEL),
            #[cfg(target_arch = "x86_64")]
            x86::avx2_madd::detect(),
            #[cfg(target_arch = "x86_64")]
            x86::avx_vnni::detect(),
            #[cfg(target_arch = "x86_64")]
            x86::avx512_bw::detect(),
            #[cfg(target_arch = "x86_64")]
            x86::avx512_vnni::detect(),
            #[cfg(target_arch = "aarch64")]
            Some(neon::KERNEL),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(wasm::KERNEL),
        ];
        kernels.into_iter().flatten()
    }

    pub fn fastest() -> Kernel {
        Self::available().last().unwrap_or(plain::KERNEL)
    }

    /// Writes `rows × matrixᵀ` to `out`, which is `[rows, outputs]`.
    pub fn multiply(self, matrix: &Matrix, rows: &Rows, out: &mut [f32]) {
        assert_eq!(rows.width(), matrix.inputs());
        assert_eq!(out.len(), rows.len() * matrix.outputs());
        // SAFETY: a `Kernel` exists only where its features do, and the widths were just checked.
        unsafe { (self.multiply)(matrix, rows, out) }
    }
}

/// Runs plain loops, compiled for the widest vectors at hand. `work` must be `#[inline(always)]`.
#[inline(always)]
fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512bw") {
        #[target_feature(enable = "avx512bw")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: AVX-512 was just detected.
        return unsafe { with_avx512(work) };
    } else if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: AVX2 was just detected.
        return unsafe { with_avx2(work) };
    }
    work()
}
