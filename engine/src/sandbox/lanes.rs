//! Helpers for code that is generic over the vector width.
//!
//! Such code is only fast once inlined into a dispatch, so all of it is `#[inline(always)]` and
//! keeps vector operations out of closures.

use fearless_simd::prelude::*;

/// The most 32-bit lanes that any instruction set has.
pub const MAX_LANES: usize = 16;

/// A polynomial in `x` by fused multiply-adds. The coefficients come highest power first.
#[inline(always)]
pub fn horner<S: Simd, V: SimdFloat<S>, const N: usize>(
    simd: S,
    x: V,
    coefficients: [V::Element; N],
) -> V {
    let mut sum = V::splat(simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add_precise(x, V::splat(simd, coefficient));
    }
    sum
}

/// Stores as many lanes as `out` has room for.
#[inline(always)]
pub fn store_some<S: Simd, V: SimdBase<S>>(vector: V, out: &mut [V::Element]) {
    match out.get_mut(..V::LEN) {
        Some(whole) => vector.store_slice(whole),
        None => out.copy_from_slice(&vector.as_slice()[..out.len()]),
    }
}

/// Transposes the square that the first `LEN` vectors make.
#[inline(always)]
pub fn transpose<S: Simd>(rows: &mut [S::f32s; MAX_LANES]) {
    let half = S::f32s::LEN / 2;
    for _ in 0..S::f32s::LEN.ilog2() {
        let before = *rows;
        for i in 0..half {
            (rows[2 * i], rows[2 * i + 1]) = before[i].interleave(before[i + half]);
        }
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
