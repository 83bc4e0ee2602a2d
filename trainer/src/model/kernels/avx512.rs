//! A tile for AVX-512 that spans four of the AVX2 kernel's panels, and gives the same bits as four of its tiles.

use std::arch::x86_64::*;

use super::avx2::{Line, TILE_COLUMNS, TILE_ROWS, Tile};

/// The sums of six rows by this many panels fill 24 of the 32 vector registers.
pub const PANELS: usize = 4;

/// Computes a tile that is `PANELS` whole panels wide. They lie end to end in `panels`.
///
/// # Safety
/// The processor must have AVX-512. The tile must be this thread's to write, and `a + offset + k × STEP`
/// must be readable for each offset and each `k` below a panel's length.
#[target_feature(enable = "avx512f")]
pub unsafe fn compute<const STEP: usize>(
    tile: &Tile,
    a: *const f32,
    offsets: [usize; TILE_ROWS],
    panels: &[Line],
) {
    let depth = panels.len() / PANELS;
    let place = |row: usize, panel: usize| {
        tile.c
            .wrapping_add(row * tile.stride + panel * TILE_COLUMNS)
    };
    for row in 0..TILE_ROWS {
        for panel in 0..=PANELS {
            _mm_prefetch::<_MM_HINT_T1>(place(row, panel).cast());
        }
    }
    let mut sums = [[_mm512_setzero_ps(); PANELS]; TILE_ROWS];
    // SAFETY: the caller vouches for `a` and the tile; a line is sixteen aligned values.
    unsafe {
        for k in 0..depth {
            let mut lines = [_mm512_setzero_ps(); PANELS];
            for (panel, line) in lines.iter_mut().enumerate() {
                let source = panels.as_ptr().add(panel * depth + k);
                _mm_prefetch::<_MM_HINT_T0>(source.wrapping_add(6).cast());
                *line = _mm512_load_ps(source.cast());
            }
            for (sums, offset) in sums.iter_mut().zip(offsets) {
                let factor = _mm512_set1_ps(*a.add(offset + k * STEP));
                for (sum, line) in sums.iter_mut().zip(lines) {
                    *sum = _mm512_fmadd_ps(factor, line, *sum);
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            if row < tile.height {
                for (panel, mut sum) in sums.into_iter().enumerate() {
                    if tile.add {
                        sum = _mm512_add_ps(_mm512_loadu_ps(place(row, panel)), sum);
                    }
                    _mm512_storeu_ps(place(row, panel), sum);
                }
            }
        }
    }
}
