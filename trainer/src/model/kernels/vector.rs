//! Loops over single rows, written so that the compiler turns them into vector instructions.

/// Rows that one parallel task takes. Fixed, so that partial sums do not follow the thread count.
pub const TASK_ROWS: usize = 16;

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    let mut lanes = [0.0; 32];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..32 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    total(lanes) + rest
}

/// The sum of 32 partial sums.
#[inline(always)]
pub fn total(lanes: [f32; 32]) -> f32 {
    // Without the barrier the compiler narrows the caller's loop to suit the additions below.
    let lanes = std::hint::black_box(lanes);
    let mut eight = [0.0; 8];
    for i in 0..8 {
        eight[i] = (lanes[i] + lanes[i + 8]) + (lanes[i + 16] + lanes[i + 24]);
    }
    ((eight[0] + eight[4]) + (eight[2] + eight[6]))
        + ((eight[1] + eight[5]) + (eight[3] + eight[7]))
}

#[inline(always)]
pub fn add(sum: &mut [f32], values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += value;
    }
}

/// Adds `factor * matrix[start..][..sum.len()]` to `sum`, for each `(start, factor)` of `terms`.
#[inline(always)]
pub fn add_rows(
    sum: &mut [f32],
    matrix: &[f32],
    terms: impl Iterator<Item = (usize, f32)> + Clone,
) {
    /// As many values as stay in registers while all the terms pass.
    const BLOCK: usize = 64;
    let (blocks, rest) = sum.as_chunks_mut::<BLOCK>();
    for (index, block) in blocks.iter_mut().enumerate() {
        let mut held = *block;
        for (start, factor) in terms.clone() {
            let row = &matrix[start + index * BLOCK..][..BLOCK];
            for lane in 0..BLOCK {
                held[lane] += factor * row[lane];
            }
        }
        *block = held;
    }
    if !rest.is_empty() {
        for (start, factor) in terms {
            for (sum, value) in rest.iter_mut().zip(&matrix[start + blocks.len() * BLOCK..]) {
                *sum += factor * value;
            }
        }
    }
}

/// e^x for x up to 80, within 3e-7 of the true value. Below -40 it is 0, which keeps denormal
/// numbers, slow on many processors, out of the products that follow.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding 1.5 × 2^23 rounds to a whole number and leaves that number in the lowest bits.
    const ROUND: f32 = 12_582_912.0;
    // ln 2 in two parts, the first so short that its multiples are exact.
    const LN_2: (f32, f32) = (355.0 / 512.0, -2.121_944_4e-4);
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let twos = shifted - ROUND;
    let r = x - twos * LN_2.0 - twos * LN_2.1;
    let tail = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * tail));
    let power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    if x < -40.0 { 0.0 } else { series * power }
}
