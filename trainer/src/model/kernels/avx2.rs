//! A matrix product for AVX2 and FMA, shaped for a few hundred rows against weights in main memory.
//!
//! A task copies one block of `b` into panels that stay in the second-level cache, then passes
//! the rows of `a` over them, six at a time. Tasks are stolen, so a busy core delays nobody.

use std::arch::x86_64::*;
use std::cell::RefCell;
use std::ops::Range;

use rayon::prelude::*;

use super::avx512;
use super::matmul::Matrix;

/// A tile of the result fills twelve of the sixteen vector registers.
pub const TILE_ROWS: usize = 6;
pub const TILE_COLUMNS: usize = 16;
/// A block of `b` is 128 KiB.
const BLOCK_DEPTH: usize = 512;
const BLOCK_COLUMNS: usize = avx512::PANELS * TILE_COLUMNS;
const MOST_TASK_ROWS: usize = 1536;

/// One row of a panel: a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Line([f32; TILE_COLUMNS]);

const ZEROS: Line = Line([0.0; TILE_COLUMNS]);

thread_local! {
    /// [panel][depth]
    static PANELS: RefCell<Vec<Line>> =
        RefCell::new(vec![ZEROS; BLOCK_DEPTH * BLOCK_COLUMNS / TILE_COLUMNS]);
}

struct Product<'a> {
    /// Row-major, or [tile][depth][row in tile] if `a_is_tiled`.
    a: &'a [f32],
    a_is_tiled: bool,
    b: Matrix<'a>,
    c: *mut f32,
    add: bool,
}

// SAFETY: tasks write disjoint parts of `c`.
unsafe impl Sync for Product<'_> {}

/// # Safety
/// The processor must have AVX2 and FMA, `a.columns` must equal `b.rows`, and `c` must point to
/// `a.rows × b.columns` values that nothing else uses, initialized if `add`.
pub unsafe fn multiply(c: *mut f32, add: bool, a: Matrix, b: Matrix) {
    let tiled = a.transposed.then(|| tile_transposed(a));
    let product = Product {
        a: tiled.as_deref().unwrap_or(a.values),
        a_is_tiled: a.transposed,
        b,
        c,
        add,
    };
    let across = b.columns.div_ceil(BLOCK_COLUMNS);
    let down = (4 * rayon::current_num_threads()).div_ceil(across);
    let height = a.rows.div_ceil(down.max(a.rows.div_ceil(MOST_TASK_ROWS)));
    let height = height.max(48).next_multiple_of(TILE_ROWS);
    let tasks = a.rows.div_ceil(height) * across;
    (0..tasks).into_par_iter().with_max_len(1).for_each(|task| {
        let (top, left) = (task / across * height, task % across * BLOCK_COLUMNS);
        let rows = top..a.rows.min(top + height);
        let columns = left..b.columns.min(left + BLOCK_COLUMNS);
        // SAFETY: the caller vouches for the features and for `c`; no two tasks overlap.
        PANELS.with_borrow_mut(|panels| unsafe { product.run(rows, columns, panels) });
    });
}

/// A transposed matrix as [tile][depth][row in tile], since its own order would miss the cache.
fn tile_transposed(a: Matrix) -> Vec<f32> {
    /// Tiles that a task fills together, so that it reads whole cache lines.
    const GROUP: usize = 8;
    let depth = a.columns;
    let mut tiles = vec![[0.0; TILE_ROWS]; a.rows.div_ceil(TILE_ROWS) * depth];
    tiles
        .par_chunks_mut(GROUP * depth)
        .enumerate()
        .for_each(|(group, tiles)| {
            let top = group * GROUP * TILE_ROWS;
            let span = top..a.rows.min(top + GROUP * TILE_ROWS);
            for (k, column) in a.values.chunks_exact(a.rows).enumerate() {
                let (whole, rest) = column[span.clone()].as_chunks::<TILE_ROWS>();
                for (tile, values) in whole.iter().enumerate() {
                    tiles[tile * depth + k] = *values;
                }
                if !rest.is_empty() {
                    tiles[whole.len() * depth + k][..rest.len()].copy_from_slice(rest);
                }
            }
        });
    tiles.into_flattened()
}

impl Product<'_> {
    /// # Safety
    /// The ranges must lie within the result, and no other thread may use that part of it.
    #[target_feature(enable = "avx2,fma")]
    unsafe fn run(&self, rows: Range<usize>, columns: Range<usize>, panels: &mut [Line]) {
        let (depth, width) = (self.b.rows, self.b.columns);
        let step = depth.div_ceil(depth.div_ceil(BLOCK_DEPTH));
        let is_wide = columns.len() == BLOCK_COLUMNS && is_x86_feature_detected!("avx512f");
        let span = if is_wide { avx512::PANELS } else { 1 };
        for front in (0..depth).step_by(step) {
            let count = step.min(depth - front);
            pack(self.b, front..front + count, columns.clone(), panels);
            for top in rows.clone().step_by(TILE_ROWS) {
                let height = TILE_ROWS.min(rows.end - top);
                let lefts = columns.clone().step_by(span * TILE_COLUMNS);
                for (left, panel) in lefts.zip(panels.chunks_exact(span * count)) {
                    let tile = Tile {
                        c: self.c.wrapping_add(top * width + left),
                        stride: width,
                        height,
                        width: (span * TILE_COLUMNS).min(columns.end - left),
                        add: self.add || front > 0,
                    };
                    // SAFETY: the tile lies within the caller's ranges. Tiled `a` is padded to whole
                    // tiles; otherwise rows past the last one repeat it. Both have `count` more steps.
                    unsafe {
                        if self.a_is_tiled {
                            let a = self.a.as_ptr().add(top * depth + front * TILE_ROWS);
                            tile.compute::<TILE_ROWS>(a, [0, 1, 2, 3, 4, 5], panel);
                        } else {
                            let a = self.a.as_ptr().add(top * depth + front);
                            let offsets = [0, 1, 2, 3, 4, 5].map(|row| row.min(height - 1) * depth);
                            tile.compute::<1>(a, offsets, panel);
                        }
                    }
                }
            }
        }
    }
}

/// Copies a block of `b` into panels of sixteen columns, the last one padded with zeros.
#[target_feature(enable = "avx2,fma")]
fn pack(b: Matrix, depths: Range<usize>, columns: Range<usize>, panels: &mut [Line]) {
    let count = depths.len();
    let whole = columns.len() / TILE_COLUMNS;
    let mut done = count;
    if b.transposed {
        done = count / 8 * 8;
        for eighth in 0..2 * whole {
            let first = (columns.start + 8 * eighth) * b.rows + depths.start;
            let panel = &mut panels[eighth / 2 * count..][..count];
            for (k, lines) in panel.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                transpose(&b.values[first + 8 * k..], b.rows, lines, eighth % 2);
            }
        }
    } else {
        for k in 0..count {
            let row = &b.values[(depths.start + k) * b.columns..][columns.clone()];
            for (panel, line) in row.as_chunks::<TILE_COLUMNS>().0.iter().enumerate() {
                _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().wrapping_add(16 * b.columns).cast());
                panels[panel * count + k] = Line(*line);
            }
        }
    }
    let (row_stride, column_stride) = b.strides();
    for (panel, left) in columns.clone().step_by(TILE_COLUMNS).enumerate() {
        for k in if panel < whole { done } else { 0 }..count {
            let mut line = ZEROS;
            for (value, column) in line.0.iter_mut().zip(left..columns.end) {
                *value = b.values[(depths.start + k) * row_stride + column * column_stride];
            }
            panels[panel * count + k] = line;
        }
    }
}

/// Writes the transpose of the 8 × 8 values at the start of `source` into one half of eight lines.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn transpose(source: &[f32], stride: usize, lines: &mut [Line; 8], half: usize) {
    assert!(source.len() >= 7 * stride + 8 && half < 2);
    for front in [0, 4] {
        let mut rows = [_mm256_setzero_ps(); 4];
        for (row, pair) in rows.iter_mut().enumerate() {
            let low = source.as_ptr().wrapping_add(row * stride + front);
            _mm_prefetch::<_MM_HINT_T0>(low.wrapping_add((8 + front) * stride).cast());
            // SAFETY: the assertion covers four values from `front` in each of the eight rows.
            *pair = unsafe { _mm256_loadu2_m128(low.add(4 * stride), low) };
        }
        let low = (
            _mm256_unpacklo_ps(rows[0], rows[1]),
            _mm256_unpacklo_ps(rows[2], rows[3]),
        );
        let high = (
            _mm256_unpackhi_ps(rows[0], rows[1]),
            _mm256_unpackhi_ps(rows[2], rows[3]),
        );
        let columns = [
            _mm256_shuffle_ps::<0x44>(low.0, low.1),
            _mm256_shuffle_ps::<0xee>(low.0, low.1),
            _mm256_shuffle_ps::<0x44>(high.0, high.1),
            _mm256_shuffle_ps::<0xee>(high.0, high.1),
        ];
        for (line, column) in lines[front..].iter_mut().zip(columns) {
            // SAFETY: half a line is eight values.
            unsafe { _mm256_storeu_ps(line.0.as_mut_ptr().add(8 * half), column) };
        }
    }
}

/// A part of the result, at most six rows by one panel, or with AVX-512 by a whole block.
pub struct Tile {
    pub c: *mut f32,
    pub stride: usize,
    pub height: usize,
    width: usize,
    pub add: bool,
}

impl Tile {
    /// # Safety
    /// As for [`avx512::compute`], though only a tile wider than a panel needs AVX-512.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn compute<const STEP: usize>(
        &self,
        a: *const f32,
        offsets: [usize; TILE_ROWS],
        panels: &[Line],
    ) {
        // SAFETY: the caller vouches for all.
        unsafe {
            if self.width > TILE_COLUMNS {
                avx512::compute::<STEP>(self, a, offsets, panels);
            } else {
                self.compute_panel::<STEP>(a, offsets, panels);
            }
        }
    }

    /// # Safety
    /// The tile must be this thread's to write, and `a + offset + k × STEP` must be readable for
    /// each offset and each `k` below the panel's length.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn compute_panel<const STEP: usize>(
        &self,
        mut a: *const f32,
        offsets: [usize; TILE_ROWS],
        panel: &[Line],
    ) {
        for row in 0..TILE_ROWS {
            let c = self.c.wrapping_add(row * self.stride);
            _mm_prefetch::<_MM_HINT_T1>(c.cast());
            _mm_prefetch::<_MM_HINT_T1>(c.wrapping_add(TILE_COLUMNS - 1).cast());
        }
        let mut sums = [[_mm256_setzero_ps(); 2]; TILE_ROWS];
        // SAFETY: the caller vouches for `a` and the tile; a line is sixteen aligned values.
        unsafe {
            let mut step = |a: *const f32, line: &Line| {
                let left = _mm256_load_ps(line.0.as_ptr());
                let right = _mm256_load_ps(line.0.as_ptr().add(8));
                for (sums, offset) in sums.iter_mut().zip(offsets) {
                    let factor = _mm256_set1_ps(*a.add(offset));
                    sums[0] = _mm256_fmadd_ps(factor, left, sums[0]);
                    sums[1] = _mm256_fmadd_ps(factor, right, sums[1]);
                }
            };
            // Four steps a turn are a tenth faster than one.
            let (groups, rest) = panel.as_chunks::<4>();
            for group in groups {
                for (k, line) in group.iter().enumerate() {
                    step(a.add(k * STEP), line);
                }
                a = a.wrapping_add(4 * STEP);
            }
            for line in rest {
                step(a, line);
                a = a.wrapping_add(STEP);
            }
            if self.height == TILE_ROWS && self.width == TILE_COLUMNS {
                for (row, halves) in sums.into_iter().enumerate() {
                    for (half, mut sum) in halves.into_iter().enumerate() {
                        let c = self.c.add(row * self.stride + 8 * half);
                        if self.add {
                            sum = _mm256_add_ps(_mm256_loadu_ps(c), sum);
                        }
                        _mm256_storeu_ps(c, sum);
                    }
                }
                return;
            }
            let sums: [[f32; TILE_COLUMNS]; TILE_ROWS] = std::mem::transmute(sums);
            for (row, sums) in sums[..self.height].iter().enumerate() {
                for (column, sum) in sums[..self.width].iter().enumerate() {
                    let c = self.c.add(row * self.stride + column);
                    *c = if self.add { *c + sum } else { *sum };
                }
            }
        }
    }
}
