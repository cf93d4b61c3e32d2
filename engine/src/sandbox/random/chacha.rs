//! Normals from ChaCha words, two to a word. Every operation here is permanent.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::prelude::*;
use rand_chacha::{ChaCha8Rng, rand_core::Rng};

use crate::sandbox::lanes::{horner, store_some};

/// Words fetched at a time.
const BATCH: usize = 256;
const ANGLE_BITS: u32 = 12;
const ANGLES: i32 = 1 << ANGLE_BITS;

/// The series of `-2 ln(m) / s` in `s * s`, with `s = (m - 1) / (m + 1)`.
const LOG: [f32; 5] = [-4.0 / 9.0, -4.0 / 7.0, -4.0 / 5.0, -4.0 / 3.0, -4.0];
/// The series of `sin(2πx) / x` in `x * x`.
const SINE: [f32; 6] = [
    f32::from_bits(0xC171_83A8),
    f32::from_bits(0x4228_3C1A),
    f32::from_bits(0xC299_6966),
    f32::from_bits(0x42A3_35E3),
    f32::from_bits(0xC225_5DE7),
    f32::from_bits(0x40C9_0FDB),
];

#[inline(always)]
pub fn normals<S: Simd>(simd: S, rng: &mut ChaCha8Rng, out: &mut [f32]) {
    let lanes = S::f32s::LEN;
    let (mut bytes, mut words) = ([[0; 4]; BATCH], [0; BATCH]);
    for out in out.chunks_mut(2 * BATCH) {
        let bytes = &mut bytes[..out.len().div_ceil(2)];
        rng.fill_bytes(bytes.as_flattened_mut());
        for (word, bytes) in words.iter_mut().zip(bytes) {
            *word = u32::from_le_bytes(*bytes);
        }
        for (out, words) in out.chunks_mut(2 * lanes).zip(words.chunks_exact(lanes)) {
            let word = S::u32s::from_slice(simd, words);
            let radius = radius(simd, (word >> ANGLE_BITS).bitcast());
            let angle: S::i32s = word.bitcast();
            let twins = (radius * cosine(simd, angle))
                .interleave(radius * cosine(simd, angle - ANGLES / 4));
            let (low, high) = out.split_at_mut(lanes.min(out.len()));
            store_some(twins.0, low);
            store_some(twins.1, high);
        }
    }
}

/// `sqrt(-2 ln u)` for `u = (step + 1/2) / 2^20`.
#[inline(always)]
fn radius<S: Simd>(simd: S, step: S::i32s) -> S::f32s {
    let u = (step.to_float::<S::f32s>() + 0.5) * (1.0 / (1 << (32 - ANGLE_BITS)) as f32);
    let exponent = (u.to_bits() - FRAC_1_SQRT_2.to_bits()).bitcast::<S::i32s>() >> 23;
    let m = S::f32s::from_bits(u.to_bits() - (exponent << 23).bitcast::<S::u32s>());
    let s = (m - 1.0) / (m + 1.0);
    let octaves = exponent.to_float::<S::f32s>() * (-2.0 * LN_2);
    s.mul_add_precise(horner(simd, s * s, LOG), octaves).sqrt()
}

/// `cos(2πv)` for `v = (step + 1/2) / 2^12`.
#[inline(always)]
fn cosine<S: Simd>(simd: S, step: S::i32s) -> S::f32s {
    let turns = ((step & (ANGLES - 1)).to_float::<S::f32s>() + 0.5) * (1.0 / ANGLES as f32);
    let x = (turns - 0.5).abs() - 0.25;
    x * horner(simd, x * x, SINE)
}
