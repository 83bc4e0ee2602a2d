//! Float loops that the compiler can vectorize without changing their order of operations.

use super::vectorized;

/// Reductions keep this many running values, whatever the width of the processor's vectors.
const LANES: usize = 8;

/// The sums that stay in registers while several terms are added to each.
const BLOCK: usize = if cfg!(target_arch = "wasm32") { 32 } else { 64 };

/// Adding 1.5 × 2²³ to a small float leaves its nearest integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// The nearest integer, for magnitudes below 2²².
#[inline(always)]
pub(super) fn nearest(value: f32) -> i32 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

/// Unlike `f32::max`, this is one instruction on every platform.
#[inline(always)]
fn larger(kept: f32, other: f32) -> f32 {
    if kept < other { other } else { kept }
}

#[inline(always)]
fn reduce(
    values: &[f32],
    start: f32,
    term: impl Fn(f32) -> f32,
    join: impl Fn(f32, f32) -> f32,
) -> f32 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], term(chunk[lane]));
        }
    }
    rest.iter().fold(join_lanes(lanes, &join), |all, &value| {
        join(all, term(value))
    })
}

#[inline(always)]
fn join_lanes(lanes: [f32; LANES], join: impl Fn(f32, f32) -> f32) -> f32 {
    // Seeing through to the joins below, the compiler would run the caller's loop two lanes wide.
    let lanes = std::hint::black_box(lanes);
    let four = [0, 1, 2, 3].map(|lane| join(lanes[lane], lanes[lane + 4]));
    join(join(four[0], four[2]), join(four[1], four[3]))
}

#[inline(always)]
fn sum_of(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    reduce(values, 0.0, term, |a, b| a + b)
}

#[inline(always)]
fn maximum(values: &[f32]) -> f32 {
    reduce(values, f32::NEG_INFINITY, |value| value, larger)
}

/// The largest magnitude, but never so small that dividing by it overflows.
#[inline(always)]
pub(super) fn largest_magnitude(values: &[f32]) -> f32 {
    // Magnitudes are ordered as their bits are, and an integer maximum vectorizes in any order.
    let bits = values.iter().map(|value| value.abs().to_bits() as i32);
    f32::from_bits(bits.fold(1e-15_f32.to_bits() as i32, i32::max) as u32)
}

/// The dot product of `a` with each of `others`. Their sums run side by side, and so wait less.
#[inline(always)]
fn dots<const N: usize>(a: &[f32], others: [&[f32]; N]) -> [f32; N] {
    let (chunks, rest) = a.as_chunks::<LANES>();
    let mut lanes = [[0.0; LANES]; N];
    for (index, a) in chunks.iter().enumerate() {
        for (lanes, b) in lanes.iter_mut().zip(others) {
            let b = &b.as_chunks::<LANES>().0[index];
            for lane in 0..LANES {
                lanes[lane] += a[lane] * b[lane];
            }
        }
    }
    let mut sums = [0.0; N];
    for ((sum, lanes), b) in sums.iter_mut().zip(lanes).zip(others) {
        let rest = rest.iter().zip(&b[chunks.len() * LANES..]);
        *sum = rest.fold(join_lanes(lanes, |a, b| a + b), |sum, (a, b)| sum + a * b);
    }
    sums
}

/// eˣ to about 3 parts in 10⁷. `x` is held to ±60, so that products with it stay normal floats.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    // ln 2 in two parts, the first so short that its product with `doublings` is exact.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    const TAYLOR: [f32; 6] = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let x = -larger(-larger(x, -60.0), -60.0);
    let doublings = nearest(x * std::f32::consts::LOG2_E);
    let rest = x - doublings as f32 * LN_2[0] - doublings as f32 * LN_2[1];
    let series = TAYLOR
        .iter()
        .fold(1.0 / 720.0, |sum, term| sum * rest + term);
    series * f32::from_bits((doublings.wrapping_add(127) as u32) << 23)
}

/// Whether no value is infinite or not a number.
pub fn all_finite(values: &[f32]) -> bool {
    vectorized(
        #[inline(always)]
        || largest_magnitude(values).is_finite(),
    )
}

/// T5's layer norm of each row: no mean and no bias.
pub fn rms_norm(rows: &[f32], weights: &[f32], epsilon: f32, out: &mut [f32]) {
    let width = weights.len();
    vectorized(
        #[inline(always)]
        || {
            for (row, out) in rows.chunks_exact(width).zip(out.chunks_exact_mut(width)) {
                let scale = 1.0 / (sum_of(row, |x| x * x) / width as f32 + epsilon).sqrt();
                for ((out, value), weight) in out.iter_mut().zip(row).zip(weights) {
                    *out = value * scale * weight;
                }
            }
        },
    );
}

/// The usual layer norm of each row.
pub fn layer_norm(rows: &[f32], weights: &[f32], bias: &[f32], epsilon: f32, out: &mut [f32]) {
    let width = weights.len();
    for (row, out) in rows.chunks_exact(width).zip(out.chunks_exact_mut(width)) {
        let mean = sum_of(row, |x| x) / width as f32;
        let scale =
            1.0 / (sum_of(row, |x| (x - mean) * (x - mean)) / width as f32 + epsilon).sqrt();
        for ((out, value), (weight, bias)) in out.iter_mut().zip(row).zip(weights.iter().zip(bias))
        {
            *out = (value - mean) * scale * weight + bias;
        }
    }
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// The standard normal distribution's share below `x`, and its density there. The share is within
/// 1e-6, by formula 7.1.26 of Abramowitz and Stegun.
#[inline(always)]
pub fn normal(x: f32) -> (f32, f32) {
    const SERIES: [f32; 5] = [
        1.061_405_4,
        -1.453_152,
        1.421_413_8,
        -0.284_496_72,
        0.254_829_6,
    ];
    const OVER_ROOT_OF_2_PI: f32 = 0.398_942_3;
    let t = 1.0 / (1.0 + 0.327_591_1 * std::f32::consts::FRAC_1_SQRT_2 * x.abs());
    let bell = exp(-0.5 * x * x);
    let tail = 0.5 * bell * SERIES.iter().fold(0.0, |sum, term| (sum + term) * t);
    (
        if x < 0.0 { tail } else { 1.0 - tail },
        OVER_ROOT_OF_2_PI * bell,
    )
}

/// GELU in its exact form.
pub fn gelu(values: &mut [f32]) {
    vectorized(
        #[inline(always)]
        || {
            values
                .iter_mut()
                .for_each(|value| *value *= normal(*value).0)
        },
    );
}

pub fn add(sums: &mut [f32], terms: &[f32]) {
    vectorized(
        #[inline(always)]
        || {
            sums.iter_mut()
                .zip(terms)
                .for_each(|(sum, term)| *sum += term)
        },
    );
}

/// Multiplies each value by the GELU (in its tanh form) of its gate.
pub fn gate_by_gelu(values: &mut [f32], gates: &[f32]) {
    const TWICE_ROOT_OF_2_OVER_PI: f32 = 1.595_769;
    vectorized(
        #[inline(always)]
        || {
            for (value, &gate) in values.iter_mut().zip(gates) {
                let logit = TWICE_ROOT_OF_2_OVER_PI * (gate + 0.044_715 * gate * gate * gate);
                *value *= gate / (1.0 + exp(-logit));
            }
        },
    );
}

/// Replaces each logit by `exp((logit - largest) / temperature)`, and returns their sum.
pub fn exponentiate(logits: &mut [f32], temperature: f32) -> f32 {
    vectorized(
        #[inline(always)]
        || {
            let (largest, coldness) = (maximum(logits), 1.0 / temperature);
            logits
                .iter_mut()
                .for_each(|logit| *logit = exp((*logit - largest) * coldness));
            sum_of(logits, |weight| weight)
        },
    )
}

/// The largest logit, and the sum of `exp(logit - largest)`.
pub fn softmax_terms(logits: &[f32]) -> (f32, f32) {
    vectorized(
        #[inline(always)]
        || {
            let largest = maximum(logits);
            (
                largest,
                sum_of(
                    logits,
                    #[inline(always)]
                    |logit| exp(logit - largest),
                ),
            )
        },
    )
}

/// Attention of one query, `[heads, head_width]`, over the rows `seen` of `keys` and `values`.
/// `scores` is `[heads, seen]`; it comes in holding the position bias and is used up.
pub fn attend(
    query: &[f32],
    (keys, values): (&[f32], &[f32]),
    seen: &[usize],
    head_width: usize,
    scores: &mut [f32],
    out: &mut [f32],
) {
    out.fill(0.0);
    if seen.is_empty() {
        return;
    }
    let at = |row: usize, head: usize| {
        let start = row * query.len() + head * head_width;
        start..start + head_width
    };
    vectorized(
        #[inline(always)]
        || {
            for (head, scores) in scores.chunks_mut(seen.len()).enumerate() {
                for (scores, rows) in scores.chunks_mut(4).zip(seen.chunks(4)) {
                    // A short last group repeats its last row.
                    let key = |place: usize| &keys[at(rows[place.min(rows.len() - 1)], head)];
                    let dots = dots(&query[at(0, head)], [key(0), key(1), key(2), key(3)]);
                    scores
                        .iter_mut()
                        .zip(dots)
                        .for_each(|(score, dot)| *score += dot);
                }
                let largest = maximum(scores);
                scores.iter_mut().for_each(|score| *score -= largest);
            }
            scores.iter_mut().for_each(|score| *score = exp(*score));
            for (head, weights) in scores.chunks(seen.len()).enumerate() {
                let (out, share) = (
                    &mut out[at(0, head)],
                    1.0 / sum_of(weights, |weight| weight),
                );
                let terms = weights.iter().zip(seen);
                add_rows(
                    out,
                    terms.map(|(weight, &row)| (&values[at(row, head)], weight * share)),
                );
            }
        },
    );
}

/// Adds each row of `terms`, times its factor.
#[inline(always)]
pub(super) fn add_rows<'a, T: Copy + Into<f32> + 'a>(
    sums: &mut [f32],
    terms: impl Iterator<Item = (&'a [T], f32)> + Clone,
) {
    let (blocks, rest) = sums.as_chunks_mut::<BLOCK>();
    for (index, block) in blocks.iter_mut().enumerate() {
        let mut held = *block;
        for (row, factor) in terms.clone() {
            let row = &row.as_chunks::<BLOCK>().0[index];
            for lane in 0..BLOCK {
                held[lane] += row[lane].into() * factor;
            }
        }
        *block = held;
    }
    for (column, sum) in (blocks.len() * BLOCK..).zip(rest) {
        for (row, factor) in terms.clone() {
            *sum += row[column].into() * factor;
        }
    }
}
