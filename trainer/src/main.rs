//! The `restyle` command.

use std::process::ExitCode;

// Training frees and reallocates large buffers at every step, which the system allocator returns to the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // SAFETY: no other thread has started.
    unsafe { restyle::model::keep_candle_from_spinning() };
    let code = restyle::cli::main();
    if code == ExitCode::SUCCESS {
        restyle::ranks::finish();
    }
    code
}
