//! CPU arithmetic on row-major slices. No result depends on the number of threads.

/// Defines a function whose loops are also compiled with AVX2 and AVX-512, for processors that have them.
/// Helpers that it calls must be `#[inline(always)]` to gain from this.
macro_rules! vectorized {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $kind:ty),* $(,)?) $(-> $out:ty)? $body:block) => {
        $(#[$doc])*
        $vis fn $name($($arg: $kind),*) $(-> $out)? {
            // A function of its own, as closures written under `target_feature` are never inlined.
            #[inline(always)]
            fn plain($($arg: $kind),*) $(-> $out)? $body
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx512f") {
                #[target_feature(enable = "avx512f")]
                fn widest($($arg: $kind),*) $(-> $out)? {
                    plain($($arg),*)
                }
                // SAFETY: the processor has AVX-512.
                return unsafe { widest($($arg),*) };
            } else if is_x86_feature_detected!("avx2") {
                #[target_feature(enable = "avx2")]
                fn wide($($arg: $kind),*) $(-> $out)? {
                    plain($($arg),*)
                }
                // SAFETY: the processor has AVX2.
                return unsafe { wide($($arg),*) };
            }
            plain($($arg),*)
        }
    };
}

pub mod activation;
pub mod adamw;
pub mod attention;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub mod gru;
pub mod matmul;
pub mod norm;
pub mod softmax;
pub mod sparse;
pub mod threads;
pub mod vector;
