//! Keeps candle's own thread pool out of the kernels' way.

use std::env;

/// Makes candle add tensors on the calling thread. Its pool for that waits by spinning, which takes
/// a core from rayon, and for a long time if another program wants that core too.
///
/// # Safety
/// The process must have no other thread yet, as this changes the environment for a moment.
pub unsafe fn keep_candle_from_spinning() {
    const THREADS: &str = "CANDLE_NUM_THREADS";
    if env::var_os(THREADS).is_none() {
        // SAFETY: the caller vouches that nothing reads the environment meanwhile, and a pool of
        // one starts no thread.
        unsafe {
            env::set_var(THREADS, "1");
            candle_core::utils::barrier_pool();
            env::remove_var(THREADS);
        }
    }
}
