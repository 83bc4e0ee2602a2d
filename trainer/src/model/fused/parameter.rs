//! A weight with its gradient and moments, and the passes of the layers that are one weight.

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use restyle_core::generator::Tensor32;

use crate::model::backend::Slot;
use crate::model::kernels::matmul::{Matrix, add_product, product};
use crate::model::kernels::norm;

pub struct Parameter {
    /// Hugging Face's: [out, in] for a matrix.
    shape: Vec<usize>,
    /// Whether a matrix is held as [in, out].
    transposed: bool,
    /// By `Slot`.
    slots: [RwLock<Vec<f32>>; 4],
}

impl Parameter {
    pub fn new(weight: &Tensor32, transposed: bool) -> Self {
        let slots = std::array::from_fn(|_| RwLock::new(vec![0.0; weight.values.len()]));
        let parameter = Self {
            shape: weight.shape.clone(),
            transposed,
            slots,
        };
        parameter.import(Slot::Weight, weight);
        parameter
    }

    pub fn get(&self, slot: Slot) -> RwLockReadGuard<'_, Vec<f32>> {
        self.slots[slot as usize]
            .read()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get_mut(&self, slot: Slot) -> RwLockWriteGuard<'_, Vec<f32>> {
        self.slots[slot as usize]
            .write()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn import(&self, slot: Slot, tensor: &Tensor32) {
        match self.transposed {
            true => transpose(&mut self.get_mut(slot), &tensor.values, self.shape[1]),
            false => self.get_mut(slot).copy_from_slice(&tensor.values),
        }
    }

    pub fn export(&self, slot: Slot) -> Tensor32 {
        let mut values = self.get(slot).clone();
        if self.transposed {
            transpose(&mut values, &self.get(slot), self.shape[0]);
        }
        Tensor32 {
            shape: self.shape.clone(),
            values,
        }
    }

    /// The weight as [out, in].
    fn matrix<'a>(&self, values: &'a [f32]) -> Matrix<'a> {
        match self.transposed {
            true => Matrix::new(values, self.shape[0]).t(),
            false => Matrix::new(values, self.shape[1]),
        }
    }

    /// A matrix's width.
    pub fn inputs(&self) -> usize {
        self.shape[1]
    }

    /// [rows, out] to [rows, in].
    pub fn blend(&self, shares: &[f32]) -> Vec<f32> {
        product(
            Matrix::new(shares, self.shape[0]),
            self.matrix(&self.get(Slot::Weight)),
        )
    }

    /// [rows, in] to [rows, out].
    pub fn linear(&self, x: &[f32]) -> Vec<f32> {
        product(
            Matrix::new(x, self.shape[1]),
            self.matrix(&self.get(Slot::Weight)).t(),
        )
    }

    /// Adds to the weight's gradient, and returns that of `x`, added to `so_far` if there is one.
    pub fn linear_backward(
        &self,
        x: &[f32],
        gradient: &[f32],
        so_far: Option<Vec<f32>>,
    ) -> Vec<f32> {
        let (x, gradient) = (
            Matrix::new(x, self.shape[1]),
            Matrix::new(gradient, self.shape[0]),
        );
        let of_input = || {
            let weight = self.get(Slot::Weight);
            let Some(mut sum) = so_far else {
                return product(gradient, self.matrix(&weight));
            };
            add_product(&mut sum, gradient, self.matrix(&weight));
            sum
        };
        let of_weight = || match self.transposed {
            true => add_product(&mut self.get_mut(Slot::Gradient), x.t(), gradient),
            false => add_product(&mut self.get_mut(Slot::Gradient), gradient.t(), x),
        };
        rayon::join(of_input, of_weight).0
    }

    pub fn norm(&self, x: &[f32], epsilon: f32) -> Vec<f32> {
        norm::forward(x, &self.get(Slot::Weight), epsilon)
    }

    /// Adds to the weight's gradient, and returns that of `x` plus `residual`.
    pub fn norm_backward(
        &self,
        x: &[f32],
        mut gradient: Vec<f32>,
        residual: Option<&[f32]>,
        epsilon: f32,
    ) -> Vec<f32> {
        let (weight, mut of_weight) = (self.get(Slot::Weight), self.get_mut(Slot::Gradient));
        norm::backward(&mut gradient, &mut of_weight, residual, x, &weight, epsilon);
        gradient
    }
}

fn transpose(target: &mut [f32], source: &[f32], columns: usize) {
    let rows = source.len() / columns;
    for (row, values) in source.chunks_exact(columns).enumerate() {
        for (column, value) in values.iter().enumerate() {
            target[column * rows + row] = *value;
        }
    }
}
