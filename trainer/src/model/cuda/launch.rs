//! Runs the kernels of `kernels.cu`, and cuBLAS's products, on candle's tensors in place.

use std::ffi::c_void;

use anyhow::{Context, Result, bail, ensure};
use candle_core::cuda::{CudaStorageSlice, gemm_reduced_precision_f32};
use candle_core::{DType, Device, Shape, Storage, Tensor};
use cudarc::cublas::sys::{
    cublasComputeType_t, cublasGemmAlgo_t, cublasOperation_t, cudaDataType_t,
};
use cudarc::driver::result::device::get_default_mem_pool;
use cudarc::driver::result::mem_pool;
use cudarc::driver::sys::CUmemPool_attribute;
use cudarc::driver::{DevicePtr, PushKernelArg};

const KERNELS: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));
const BLOCK: u32 = 256;
pub const WARP: usize = 32;

/// The most fields in a kernel's argument.
const FIELDS: usize = 8;

/// A kernel's argument as fields of 8 bytes. The driver reads as many bytes as the kernel takes.
#[repr(C)]
pub struct Fields([u64; FIELDS]);

// SAFETY: plain numbers, laid out as in C.
unsafe impl cudarc::driver::DeviceRepr for Fields {}

impl Fields {
    /// A struct, of the first field of each part.
    pub fn of(parts: &[&dyn Argument]) -> Result<Fields> {
        let mut fields = [0; FIELDS];
        for (index, part) in parts.iter().enumerate() {
            fields[index] = part.fields()?.0[0];
        }
        Ok(Fields(fields))
    }
}

pub trait Argument {
    fn fields(&self) -> Result<Fields>;
}

impl Argument for u64 {
    fn fields(&self) -> Result<Fields> {
        Ok(Fields([*self; FIELDS]))
    }
}

impl Argument for usize {
    fn fields(&self) -> Result<Fields> {
        (*self as u64).fields()
    }
}

impl Argument for f32 {
    fn fields(&self) -> Result<Fields> {
        u64::from(self.to_bits()).fields()
    }
}

impl Argument for Tensor {
    fn fields(&self) -> Result<Fields> {
        address(self)?.fields()
    }
}

/// `None` is a null pointer.
impl Argument for Option<&Tensor> {
    fn fields(&self) -> Result<Fields> {
        self.map_or(0u64.fields(), Tensor::fields)
    }
}

fn address(tensor: &Tensor) -> Result<u64> {
    let (storage, layout) = tensor.storage_and_layout();
    let (Storage::Cuda(storage), true) = (&*storage, layout.is_contiguous()) else {
        bail!("a kernel needs contiguous tensors on the GPU");
    };
    let stream = storage.device.cuda_stream();
    let start = match &storage.slice {
        CudaStorageSlice::F32(values) => values.device_ptr(&stream).0,
        CudaStorageSlice::U32(values) => values.device_ptr(&stream).0,
        CudaStorageSlice::I64(values) => values.device_ptr(&stream).0,
        _ => bail!("no kernel takes {:?}", tensor.dtype()),
    };
    Ok(start + (layout.start_offset() * tensor.dtype().size_in_bytes()) as u64)
}

/// Keeps freed memory for the next step, where the driver would hand it back, and spares each tensor two events.
pub fn make_allocation_cheap(device: &Device) -> Result<()> {
    let device = device.as_cuda_device()?;
    // SAFETY: events order work across streams, and all GPU work stays on one thread's.
    unsafe { device.disable_event_tracking() };
    let (stream, mut kept) = (device.cuda_stream(), u64::MAX);
    if stream.context().has_async_alloc() {
        // SAFETY: the device is open, and this attribute is a `u64`.
        unsafe {
            mem_pool::set_attribute(
                get_default_mem_pool(stream.context().cu_device())?,
                CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
                (&raw mut kept).cast(),
            )
        }?;
    }
    Ok(())
}

/// Room for a kernel's result.
pub fn blank(shape: impl Into<Shape>, device: &Device) -> Result<Tensor> {
    // SAFETY: any bits are a valid `f32`, and kernels write each place before it is read.
    Ok(unsafe { Tensor::empty(shape, DType::F32, device) }?)
}

/// The arguments must be those of the kernel `name`, after its count of threads.
pub fn launch(
    device: &Device,
    name: &str,
    threads: usize,
    arguments: &[&dyn Argument],
) -> Result<()> {
    let threads = u32::try_from(threads)
        .context("the batch is too large for the GPU; set `learn.micro_batch`")?;
    let kernel = device
        .as_cuda_device()?
        .get_or_load_custom_func(name, "restyle", KERNELS)?;
    let arguments = arguments.iter().map(|argument| argument.fields());
    let arguments = arguments.collect::<Result<Vec<_>>>()?;
    let mut call = kernel.builder();
    call.arg(&threads);
    for argument in &arguments {
        call.arg(argument);
    }
    let grid = cudarc::driver::LaunchConfig {
        grid_dim: (threads.div_ceil(BLOCK), 1, 1),
        block_dim: (BLOCK, 1, 1),
        shared_mem_bytes: 0,
    };
    // SAFETY: callers pass tensors of the shapes that the kernel names. Those are freed on the same
    // stream, so not before it has run.
    unsafe { call.launch(grid) }?;
    Ok(())
}

/// A factor of a product.
#[derive(Clone, Copy)]
pub enum Factor<'a> {
    Straight(&'a Tensor),
    Transposed(&'a Tensor),
}

impl Factor<'_> {
    fn dims(self) -> Result<(usize, usize)> {
        Ok(match self {
            Factor::Straight(x) => x.dims2()?,
            Factor::Transposed(x) => (x.dim(1)?, x.dim(0)?),
        })
    }

    fn stored(&self) -> (&Tensor, cublasOperation_t) {
        match self {
            Factor::Straight(x) => (x, cublasOperation_t::CUBLAS_OP_N),
            Factor::Transposed(x) => (x, cublasOperation_t::CUBLAS_OP_T),
        }
    }
}

/// `a × b`, added into `sum` if there is one.
pub fn product(a: Factor, b: Factor, sum: Option<Tensor>) -> Result<Tensor> {
    let ((rows, inner), (same, columns)) = (a.dims()?, b.dims()?);
    let ((a, a_form), (b, b_form)) = (a.stored(), b.stored());
    let (one, kept) = (1f32, f32::from(sum.is_some()));
    let out = sum.map_or_else(|| blank((rows, columns), a.device()), Ok)?;
    ensure!(
        inner == same && out.dims() == [rows, columns],
        "the shapes of a product do not fit"
    );
    let precision = match gemm_reduced_precision_f32() {
        true => cublasComputeType_t::CUBLAS_COMPUTE_32F_FAST_TF32,
        false => cublasComputeType_t::CUBLAS_COMPUTE_32F,
    };
    let (blas, float) = (
        a.device().as_cuda_device()?.cublas_handle(),
        cudaDataType_t::CUDA_R_32F,
    );
    // SAFETY: the shapes are checked above. cuBLAS reads columns for rows, so it is given `bᵀ × aᵀ`.
    unsafe {
        cudarc::cublas::result::gemm_ex(
            *blas.handle(),
            b_form,
            a_form,
            columns.try_into()?,
            rows.try_into()?,
            inner.try_into()?,
            (&raw const one).cast(),
            address(b)? as *const c_void,
            float,
            b.dim(1)?.try_into()?,
            address(a)? as *const c_void,
            float,
            a.dim(1)?.try_into()?,
            (&raw const kept).cast(),
            address(&out)? as *mut c_void,
            float,
            columns.try_into()?,
            precision,
            cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT,
        )
    }?;
    Ok(out)
}
