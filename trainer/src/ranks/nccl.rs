//! Sums over the ranks' GPUs, through NCCL.

use std::cell::RefCell;
use std::ffi::c_char;

use anyhow::{Result, anyhow};
use candle_core::backend::BackendStorage;
use candle_core::{CpuStorage, CudaDevice, CudaStorage, CustomOp1, Error, Layout, Shape, Tensor};
use cudarc::nccl::{Comm, Id, ReduceOp};

use super::Ranks;

thread_local! {
    /// Made at the first sum, by the thread that takes the training steps; it cannot move to another.
    static COMMUNICATOR: RefCell<Option<Comm>> = const { RefCell::new(None) };
}

pub fn sum(ranks: &Ranks, tensor: &Tensor) -> Result<Tensor> {
    COMMUNICATOR.with_borrow_mut(|communicator| {
        let communicator = match communicator {
            Some(communicator) => communicator,
            None => communicator.insert(connect(ranks, tensor.device().as_cuda_device()?)?),
        };
        Ok(tensor.contiguous()?.apply_op1_no_bwd(&Sum(communicator))?)
    })
}

/// Rank 0 opens a meeting point, and MPI tells the others where it is.
fn connect(ranks: &Ranks, device: &CudaDevice) -> Result<Comm> {
    let failed = |error| {
        anyhow!(
            "NCCL could not connect the GPUs ({error:?}); give each rank its own, and see NCCL_DEBUG=INFO"
        )
    };
    let mine = match ranks.index() {
        0 => Id::new().map_err(failed)?.internal().to_vec(),
        _ => Vec::new(),
    };
    let id: [c_char; 128] = ranks.gather(mine)?[0].as_slice().try_into()?;
    let stream = device.cuda_stream();
    stream.context().bind_to_thread()?;
    Comm::from_rank(stream, ranks.index(), ranks.count(), Id::uninit(id)).map_err(failed)
}

struct Sum<'a>(&'a Comm);

impl CustomOp1 for Sum<'_> {
    fn name(&self) -> &'static str {
        "nccl-sum"
    }

    fn cpu_fwd(&self, _: &CpuStorage, _: &Layout) -> candle_core::Result<(CpuStorage, Shape)> {
        Err(Error::msg("NCCL sums only tensors on a GPU"))
    }

    fn cuda_fwd(
        &self,
        storage: &CudaStorage,
        layout: &Layout,
    ) -> candle_core::Result<(CudaStorage, Shape)> {
        let (start, size) = (layout.start_offset(), layout.shape().elem_count());
        let mine = storage.as_cuda_slice::<f32>()?.slice(start..start + size);
        let device = storage.device().clone();
        let mut sums = device.alloc_zeros::<f32>(size)?;
        self.0
            .all_reduce(&mine, &mut sums, &ReduceOp::Sum)
            .map_err(Error::debug)?;
        Ok((
            CudaStorage::wrap_cuda_slice(sums, device),
            layout.shape().clone(),
        ))
    }
}
