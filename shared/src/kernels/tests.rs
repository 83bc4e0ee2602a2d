//! Each kernel against the plain one, and the plain one against arithmetic in `f64`.

use std::convert::Infallible;

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::{Kernel, MAX_INPUTS, Matrix, ReluMatrix, Rows, float, plain};

/// Values in -1..1 from a linear congruential generator.
fn noise(count: usize, seed: u32) -> Vec<f32> {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    let states = std::iter::successors(Some(seed), next).skip(2).take(count);
    states
        .map(|state| state as i32 as f32 / i32::MAX as f32)
        .collect()
}

fn matrix(values: &[f32], inputs: usize) -> Matrix {
    let Ok(matrix) = Matrix::quantize(values.len() / inputs, inputs, |start, out| {
        out.copy_from_slice(&values[start..][..out.len()]);
        Ok::<_, Infallible>(())
    });
    matrix
}

fn dense(values: &[f32], width: usize) -> Rows {
    let mut rows = Rows::default();
    rows.fill(values, width);
    rows
}

fn product(kernel: Kernel, matrix: &Matrix, rows: &Rows) -> Vec<f32> {
    let mut out = vec![f32::NAN; rows.len() * matrix.outputs()];
    kernel.multiply(matrix, rows, &mut out);
    out
}

const SHAPES: [(usize, usize); 6] = [(1, 1), (5, 3), (16, 2), (17, 33), (48, 64), (35, 700)];

#[test]
fn every_kernel_equals_the_plain_one() {
    for (outputs, inputs) in SHAPES {
        let matrix = matrix(&noise(outputs * inputs, 1), inputs);
        for count in 0..=17 {
            let rows = dense(&noise(count * inputs, 2), inputs);
            let expected = product(plain::KERNEL, &matrix, &rows);
            for kernel in Kernel::available() {
                let found = product(kernel, &matrix, &rows);
                assert_eq!(
                    found, expected,
                    "{} {count}×{inputs}×{outputs}",
                    kernel.name
                );
            }
        }
    }
}

#[cfg(any(target_arch = "wasm32", target_arch = "aarch64"))]
#[test]
fn a_vector_kernel_is_built_in() {
    assert_ne!(Kernel::fastest().name, plain::KERNEL.name);
}

#[test]
fn skipping_negative_inputs_is_a_relu() {
    for (outputs, inputs) in SHAPES {
        let matrix = matrix(&noise(outputs * inputs, 3), inputs);
        let mut values: Vec<f32> = noise(5 * inputs, 4).iter().map(|x| x - 0.5).collect();
        values[inputs..2 * inputs].fill(-1.0);
        let mut found = vec![f32::NAN; 5 * outputs];
        ReluMatrix::new(&matrix).apply(&values, &mut Vec::new(), &mut found);
        let positive: Vec<f32> = values.iter().map(|x| x.max(0.0)).collect();
        let expected = product(plain::KERNEL, &matrix, &dense(&positive, inputs));
        for (found, expected) in found.iter().zip(expected) {
            assert!((found - expected).abs() < 5e-4, "{inputs}×{outputs}");
        }
    }
}

#[test]
fn the_plain_kernel_is_close_to_exact_arithmetic() {
    for (outputs, inputs) in SHAPES {
        let (weights, row) = (noise(outputs * inputs, 5), noise(inputs, 6));
        let found = product(
            plain::KERNEL,
            &matrix(&weights, inputs),
            &dense(&row, inputs),
        );
        for (found, weights) in found.iter().zip(weights.chunks(inputs)) {
            let exact: f64 = weights
                .iter()
                .zip(&row)
                .map(|(w, x)| f64::from(w * x))
                .sum();
            assert!((f64::from(*found) - exact).abs() < 0.005 * (inputs as f64).sqrt());
        }
    }
}

#[test]
fn the_largest_sums_do_not_overflow() {
    for inputs in [512, 517, 2048, MAX_INPUTS] {
        let (matrix, rows) = (
            matrix(&vec![-1.0; inputs], inputs),
            dense(&vec![-3.0; inputs], inputs),
        );
        for kernel in Kernel::available() {
            let ratio = product(kernel, &matrix, &rows)[0] / (3.0 * inputs as f32);
            assert!((ratio - 1.0).abs() < 1e-5, "{} at {inputs}", kernel.name);
        }
    }
}

#[test]
fn one_output_equals_its_place_in_the_whole_product() {
    let (matrix, rows) = (matrix(&noise(35 * 33, 7), 33), dense(&noise(33, 8), 33));
    let singly: Vec<f32> = (0..35)
        .map(|output| matrix.apply_one(&rows, output))
        .collect();
    assert_eq!(singly, product(Kernel::fastest(), &matrix, &rows));
}

#[test]
fn exp_is_close_to_the_standard_one() {
    for x in noise(5000, 9).iter().map(|x| x * 60.0) {
        let ratio = f64::from(float::exp(x)) / f64::from(x).exp();
        assert!((ratio - 1.0).abs() < 4e-7, "at {x}");
    }
    assert!(float::exp(f32::NEG_INFINITY) < 1e-25);
}

#[test]
fn values_that_are_not_finite_are_found() {
    assert!(float::all_finite(&[0.0, f32::MIN, f32::MAX]));
    for bad in [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert!(!float::all_finite(&[1.0, bad, 2.0]));
    }
}
