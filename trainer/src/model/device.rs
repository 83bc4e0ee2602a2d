//! The choice of device, and advice when it runs out of memory.

use anyhow::Result;
use candle_core::Device;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DeviceChoice {
    /// A CUDA GPU if this build and this machine have one, else the CPU
    #[default]
    Auto,
    Cpu,
    Cuda,
}

/// Opens the device. `Auto` says on standard error what it chose.
pub fn choose_device(choice: DeviceChoice) -> Result<Device> {
    match choice {
        DeviceChoice::Cpu => Ok(Device::Cpu),
        DeviceChoice::Cuda => open_cuda(),
        DeviceChoice::Auto => {
            let gpu = open_cuda();
            let threads = rayon::current_num_threads();
            match &gpu {
                Ok(_) => eprintln!("Device: CUDA"),
                Err(error) if cfg!(feature = "cuda") => {
                    eprintln!(
                        "Device: CPU, {threads} threads (CUDA: {})",
                        error.root_cause()
                    );
                }
                Err(_) => eprintln!("Device: CPU, {threads} threads (this build has no CUDA)"),
            }
            Ok(gpu.unwrap_or(Device::Cpu))
        }
    }
}

#[cfg(feature = "cuda")]
fn open_cuda() -> Result<Device> {
    use anyhow::Context;

    let open = || -> Result<Device> {
        // A scheduler may show each rank its own GPU alone.
        let visible = cudarc::driver::CudaContext::device_count()?.max(1) as usize;
        let device = Device::new_cuda(crate::ranks::local_index() % visible)?;
        super::cuda::make_allocation_cheap(&device)?;
        Ok(device)
    };
    // TF32 products run on tensor cores and keep f32's range, which T5's activations need.
    candle_core::cuda::set_gemm_reduced_precision_f32(true);
    open()
        .context("no GPU could be opened: check that `nvidia-smi` lists one, or use `--device cpu`")
}

#[cfg(not(feature = "cuda"))]
fn open_cuda() -> Result<Device> {
    anyhow::bail!(
        "this build has no CUDA: install NVIDIA's CUDA toolkit and run \
         `cargo install --path trainer --features cuda`, or use `--device cpu`"
    )
}

pub fn advise_on_memory(error: anyhow::Error) -> anyhow::Error {
    let text = format!("{error:#}");
    if !["OUT_OF_MEMORY", "ALLOC_FAILED"]
        .iter()
        .any(|code| text.contains(code))
    {
        return error;
    }
    error.context(
        "the GPU ran out of memory: set `learn.micro_batch` in the config to a fraction of the batch, \
         which gives the same result in several passes, or start from a smaller base model",
    )
}

/// CPU work runs on one of rayon's threads, where each parallel loop starts without waking anyone.
/// GPU work stays on the caller's: candle gives each thread its own stream, and those are not ordered.
pub fn on_best_thread<T: Send>(device: &Device, work: impl FnOnce() -> T + Send) -> T {
    if device.is_cpu() {
        rayon::scope(|_| work())
    } else {
        work()
    }
}
