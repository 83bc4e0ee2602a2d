//! Enters work done on slices into candle's graph, as a custom op with a hand-written backward pass.

use std::ops::Deref;
use std::sync::Mutex;

use candle_core::{
    CpuStorage, CustomOp1, CustomOp2, Device, Error, Layout, Result, Shape, Storage, Tensor, bail,
};

/// The gradients of an op's first and second input, where it has them.
pub type InputGradients = (Option<Vec<f32>>, Option<Vec<f32>>);

/// Makes `output` a tensor that depends on one or two inputs. Given the output's gradient,
/// `backward` returns theirs and adds those of weights straight to their buffers.
pub fn record(
    (first, second): (&Tensor, Option<&Tensor>),
    output: Vec<f32>,
    shape: impl Into<Shape>,
    backward: impl FnOnce(&[f32]) -> Result<InputGradients> + Send + 'static,
) -> anyhow::Result<Tensor> {
    let op = Recorded {
        output: Mutex::new(Some((CpuStorage::F32(output), shape.into()))),
        backward: Mutex::new(Some(backward)),
    };
    Ok(match second {
        Some(second) => first.apply_op2(second, op)?,
        None => first.apply_op1(op)?,
    })
}

/// The values of a contiguous `f32` tensor on the CPU, without a copy.
pub fn values(tensor: &Tensor) -> Result<impl Deref<Target = [f32]> + '_> {
    struct Values<Guard>(Guard, usize, usize);
    impl<Guard: Deref<Target = Storage>> Deref for Values<Guard> {
        type Target = [f32];
        fn deref(&self) -> &[f32] {
            match &*self.0 {
                Storage::Cpu(CpuStorage::F32(values)) => &values[self.1..self.2],
                _ => unreachable!("checked by `values`"),
            }
        }
    }
    let (storage, layout) = tensor.storage_and_layout();
    match (&*storage, layout.contiguous_offsets()) {
        (Storage::Cpu(CpuStorage::F32(_)), Some((start, end))) => Ok(Values(storage, start, end)),
        _ => bail!("a fused layer needs a contiguous f32 tensor on the CPU"),
    }
}

/// Each part is handed over once, so that saved activations are freed as the backward pass goes.
struct Recorded<Backward> {
    output: Mutex<Option<(CpuStorage, Shape)>>,
    backward: Mutex<Option<Backward>>,
}

pub fn take<T>(part: &Mutex<Option<T>>) -> Result<T> {
    let part = part.lock().ok().and_then(|mut part| part.take());
    part.ok_or_else(|| Error::msg("a fused layer runs only once in each direction"))
}

fn shaped_like(input: &Tensor, gradient: Option<Vec<f32>>) -> Result<Option<Tensor>> {
    gradient
        .map(|values| Tensor::from_vec(values, input.shape(), &Device::Cpu))
        .transpose()
}

impl<Backward: FnOnce(&[f32]) -> Result<InputGradients>> CustomOp1 for Recorded<Backward> {
    fn name(&self) -> &'static str {
        "fused-layer"
    }

    fn cpu_fwd(&self, _: &CpuStorage, _: &Layout) -> Result<(CpuStorage, Shape)> {
        take(&self.output)
    }

    fn bwd(&self, input: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        shaped_like(
            input,
            take(&self.backward)?(&values(&gradient.contiguous()?)?)?.0,
        )
    }
}

impl<Backward: FnOnce(&[f32]) -> Result<InputGradients>> CustomOp2 for Recorded<Backward> {
    fn name(&self) -> &'static str {
        "fused-layer"
    }

    fn cpu_fwd(
        &self,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        take(&self.output)
    }

    fn bwd(
        &self,
        first: &Tensor,
        second: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let gradients = take(&self.backward)?(&values(&gradient.contiguous()?)?)?;
        Ok((
            shaped_like(first, gradients.0)?,
            shaped_like(second, gradients.1)?,
        ))
    }
}
