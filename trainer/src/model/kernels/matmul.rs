//! Matrix products: our own kernel on processors with AVX2 and FMA, else the `gemm` crate.

/// A row-major matrix, or the transpose of one.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub(super) values: &'a [f32],
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) transposed: bool,
}

impl<'a> Matrix<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        assert!(!values.is_empty() && values.len().is_multiple_of(columns));
        Self {
            values,
            rows: values.len() / columns,
            columns,
            transposed: false,
        }
    }

    /// The transpose, without a copy.
    pub fn t(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            transposed: !self.transposed,
            ..self
        }
    }

    /// The distances between neighbouring rows and between neighbouring columns.
    pub(super) fn strides(&self) -> (usize, usize) {
        if self.transposed {
            (1, self.rows)
        } else {
            (self.columns, 1)
        }
    }
}

/// `a × b`, row-major.
pub fn product(a: Matrix, b: Matrix) -> Vec<f32> {
    let size = a.rows * b.columns;
    let mut values = Vec::with_capacity(size);
    // SAFETY: there is room for the product, and `multiply` writes all of it without reading it.
    unsafe {
        multiply(values.as_mut_ptr(), false, a, b);
        values.set_len(size);
    }
    values
}

/// `sum += a × b`.
pub fn add_product(sum: &mut [f32], a: Matrix, b: Matrix) {
    assert_eq!(sum.len(), a.rows * b.columns);
    // SAFETY: `sum` has the product's size and is borrowed exclusively.
    unsafe { multiply(sum.as_mut_ptr(), true, a, b) }
}

/// # Safety
/// `c` must point to `a.rows × b.columns` values that nothing else uses, initialized if `add`.
unsafe fn multiply(c: *mut f32, add: bool, a: Matrix, b: Matrix) {
    assert_eq!(a.columns, b.rows);
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        // SAFETY: the processor has both features, and the caller vouches for `c`.
        return unsafe { super::avx2::multiply(c, add, a, b) };
    }
    // SAFETY: the caller vouches for `c`.
    unsafe { multiply_anywhere(c, add, a, b) }
}

/// # Safety
/// As for `multiply`, and `a.columns` must equal `b.rows`.
unsafe fn multiply_anywhere(c: *mut f32, add: bool, a: Matrix, b: Matrix) {
    let ((a_row, a_column), (b_row, b_column)) = (a.strides(), b.strides());
    // SAFETY: the strides stay within `a` and `b` by construction, and the caller vouches for `c`.
    unsafe {
        gemm::gemm(
            a.rows,
            b.columns,
            a.columns,
            c,
            1,
            b.columns as isize,
            add,
            a.values.as_ptr(),
            a_column as isize,
            a_row as isize,
            b.values.as_ptr(),
            b_column as isize,
            b_row as isize,
            1.0,
            1.0,
            false,
            false,
            false,
            gemm::Parallelism::Rayon(0),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Small whole numbers, so that every order of summation gives the same result.
    fn whole_numbers(count: usize, step: usize) -> Vec<f32> {
        (0..count).map(|i| (i * step % 13) as f32 - 6.0).collect()
    }

    fn view(values: &[f32], rows: usize, columns: usize, transposed: bool) -> Matrix<'_> {
        if transposed {
            Matrix::new(values, rows).t()
        } else {
            Matrix::new(values, columns)
        }
    }

    fn at(matrix: Matrix, row: usize, column: usize) -> f32 {
        matrix.values[row * matrix.strides().0 + column * matrix.strides().1]
    }

    #[test]
    fn products_equal_the_definition_at_every_edge() {
        for (m, k, n) in [
            (1, 1, 1),
            (6, 8, 16),
            (7, 33, 17),
            (50, 1030, 141),
            (1601, 9, 70),
        ] {
            let (left, right) = (whole_numbers(m * k, 5), whole_numbers(k * n, 7));
            for (flip_a, flip_b) in [(false, false), (false, true), (true, false), (true, true)] {
                let (a, b) = (view(&left, m, k, flip_a), view(&right, k, n, flip_b));
                let expected: Vec<f32> = (0..m * n)
                    .map(|i| (0..k).map(|j| at(a, i / n, j) * at(b, j, i % n)).sum())
                    .collect();
                let mut sum = product(a, b);
                assert_eq!(sum, expected);
                add_product(&mut sum, a, b);
                // SAFETY: `sum` has the product's size.
                unsafe { multiply_anywhere(sum.as_mut_ptr(), true, a, b) };
                assert!(
                    sum.iter()
                        .zip(&expected)
                        .all(|(sum, once)| *sum == 3.0 * once)
                );
            }
        }
    }
}
