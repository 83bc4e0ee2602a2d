//! The layers that are one weight or none, each way. No result is part of candle's graph.

use anyhow::Result;
use candle_core::Tensor;

use super::launch::Factor::{Straight, Transposed};
use super::launch::{WARP, blank, launch, product};
use super::uploads::Mask;

/// A weight, and the sum of its gradients.
pub struct Parameter {
    pub weight: Tensor,
    pub gradient: Tensor,
}

impl Parameter {
    /// [rows, in] to [rows, out].
    pub fn linear(&self, x: &Tensor) -> Result<Tensor> {
        product(Straight(x), Transposed(&self.weight), None)
    }

    /// Adds to the weight's gradient, and returns that of `x`, added to `so_far` if there is one.
    pub fn linear_backward(
        &self,
        x: &Tensor,
        gradient: &Tensor,
        so_far: Option<Tensor>,
    ) -> Result<Tensor> {
        self.learn(x, gradient)?;
        product(Straight(gradient), Straight(&self.weight), so_far)
    }

    /// Adds to the weight's gradient.
    pub fn learn(&self, x: &Tensor, gradient: &Tensor) -> Result<()> {
        product(
            Transposed(gradient),
            Straight(x),
            Some(self.gradient.clone()),
        )
        .map(drop)
    }

    pub fn norm(&self, x: &Tensor, epsilon: f32) -> Result<Tensor> {
        let ((rows, width), y) = (x.dims2()?, blank(x.shape(), x.device())?);
        launch(
            x.device(),
            "norm_forward",
            rows * WARP,
            &[&y, x, &self.weight, &width, &epsilon],
        )?;
        Ok(y)
    }

    /// Adds to the weight's gradient, and returns that of `x` plus `residual`.
    pub fn norm_backward(
        &self,
        x: &Tensor,
        gradient: &Tensor,
        residual: Option<&Tensor>,
        epsilon: f32,
    ) -> Result<Tensor> {
        let ((rows, width), d_x) = (x.dims2()?, blank(x.shape(), x.device())?);
        launch(
            x.device(),
            "norm_backward",
            rows * WARP,
            &[
                &d_x,
                &self.gradient,
                gradient,
                &residual,
                x,
                &self.weight,
                &width,
                &epsilon,
            ],
        )?;
        Ok(d_x)
    }
}

pub fn drop_and_add(x: &Tensor, residual: Option<&Tensor>, mask: &Mask) -> Result<Tensor> {
    let y = blank(x.shape(), x.device())?;
    launch(
        x.device(),
        "drop_and_add",
        x.elem_count(),
        &[&y, x, &residual, &x.dim(1)?, mask],
    )?;
    Ok(y)
}
