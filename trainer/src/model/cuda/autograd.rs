//! Enters work done by kernels into candle's graph, as a custom op with a hand-written backward pass.

use std::sync::Mutex;

use candle_core::backend::BackendStorage;
use candle_core::{
    CpuStorage, CudaStorage, CustomOp2, Error, Layout, Result, Shape, Storage, Tensor, bail,
};

use crate::model::fused::take;

type InputGradients = (Option<Tensor>, Option<Tensor>);

/// A copy of `output` that depends on one or two inputs. Given its gradient, `backward` returns
/// theirs and adds those of weights straight to their buffers.
pub fn record(
    (first, second): (&Tensor, Option<&Tensor>),
    output: Tensor,
    backward: impl FnOnce(&Tensor) -> anyhow::Result<InputGradients> + Send + 'static,
) -> anyhow::Result<Tensor> {
    let op = Recorded {
        output: Mutex::new(Some(output)),
        backward: Mutex::new(Some(backward)),
    };
    Ok(first.apply_op2(second.unwrap_or(first), op)?)
}

struct Recorded<Backward> {
    output: Mutex<Option<Tensor>>,
    backward: Mutex<Option<Backward>>,
}

impl<Backward: FnOnce(&Tensor) -> anyhow::Result<InputGradients>> CustomOp2 for Recorded<Backward> {
    fn name(&self) -> &'static str {
        "cuda-layer"
    }

    fn cpu_fwd(
        &self,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        bail!("a CUDA layer's input is on the CPU")
    }

    fn cuda_fwd(
        &self,
        _: &CudaStorage,
        _: &Layout,
        _: &CudaStorage,
        _: &Layout,
    ) -> Result<(CudaStorage, Shape)> {
        let output = take(&self.output)?;
        let (storage, layout) = output.storage_and_layout();
        let Storage::Cuda(storage) = &*storage else {
            bail!("a CUDA layer's output is on the CPU")
        };
        Ok((storage.try_clone(layout)?, output.shape().clone()))
    }

    fn bwd(&self, _: &Tensor, _: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<InputGradients> {
        take(&self.backward)?(&gradient.contiguous()?)
            .map_err(|error| Error::msg(format!("{error:#}")))
    }
}
