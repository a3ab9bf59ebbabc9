//! Arithmetic on rows of floats of any length, in blocks that the compiler turns into vector instructions.

use std::hint::black_box;

use crate::platform::simd::portable::from_fn;

const BLOCK: usize = 16;

/// Adds `function(a, b)` to each of `sums`.
#[inline(always)]
pub(crate) fn add_with(sums: &mut [f32], a: &[f32], b: &[f32], function: impl Fn(f32, f32) -> f32) {
    let (sums, rest) = sums.as_chunks_mut::<BLOCK>();
    let (a, b) = (a.as_chunks::<BLOCK>(), b.as_chunks::<BLOCK>());
    for ((sums, a), b) in sums.iter_mut().zip(a.0).zip(b.0) {
        // The barrier keeps the compiler from vectorising across blocks, with slow gathers.
        black_box(());
        *sums = from_fn(|lane| sums[lane] + function(a[lane], b[lane]));
    }
    for ((sum, &a), &b) in rest.iter_mut().zip(a.1).zip(b.1) {
        black_box(());
        *sum += function(a, b);
    }
}

#[inline(always)]
pub(crate) fn add(sums: &mut [f32], row: &[f32]) {
    add_with(sums, row, row, |value, _| value);
}

#[inline(always)]
pub(crate) fn add_scaled(sums: &mut [f32], row: &[f32], scale: f32) {
    add_with(sums, row, row, |value, _| value * scale);
}

/// The places of the values that are not zero, without a branch for each.
#[inline(always)]
pub(crate) fn nonzero(values: &[f32]) -> impl Iterator<Item = usize> {
    let (mut chunks, mut first, mut mask) = (values.chunks(32).enumerate(), 0, 0u32);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while mask == 0 {
                let (index, chunk) = chunks.next()?;
                first = 32 * index;
                for (at, &value) in chunk.iter().enumerate() {
                    mask |= u32::from(value != 0.0) << at;
                }
            }
            let at = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            Some(first + at)
        },
    )
}

/// Adds each of `rows`, which are as long as `sums`, times its one of `scales`.
#[inline(always)]
pub(crate) fn add_combination(sums: &mut [f32], rows: &[f32], scales: &[f32]) {
    for at in nonzero(scales) {
        add_scaled(sums, row(rows, at, sums.len()), scales[at]);
    }
}

#[inline(always)]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a, b) = (a.as_chunks::<{ BLOCK / 2 }>(), b.as_chunks::<{ BLOCK / 2 }>());
    let mut sums = [0.0; BLOCK / 2];
    for (a, b) in a.0.iter().zip(b.0) {
        sums = from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    // Without the barrier, the compiler vectorises the whole sum only as widely as its last step.
    let sums = black_box(sums);
    let half: [f32; 4] = from_fn(|lane| sums[lane] + sums[lane + 4]);
    a.1.iter().zip(b.1).fold((half[0] + half[2]) + (half[1] + half[3]), |sum, (a, b)| sum + a * b)
}

#[inline(always)]
pub(crate) fn row(rows: &[f32], index: usize, width: usize) -> &[f32] {
    &rows[index * width..][..width]
}

#[inline(always)]
pub(crate) fn row_mut(rows: &mut [f32], index: usize, width: usize) -> &mut [f32] {
    &mut rows[index * width..][..width]
}
