//! Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), and its normals in `f64`.
//!
//! A block is two draws of 64 bits. Positions here count draws.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::prelude::*;

use crate::sandbox::lanes::{horner, store_some};

const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u64; 2] = [0x9E37_79B9, 0xBB67_AE85];
const ROUNDS: u64 = 10;
const WORD: u64 = u32::MAX as u64;
/// Vectors of blocks worked on together, to hide the latency of the rounds.
const ABREAST: usize = 4;
/// Blocks made at a time.
const BATCH: usize = 256;

/// `-2 ln(m) / s` in `s * s`, with `s = (m - 1) / (m + 1)`. Good to 5e-12 within a factor √2 of 1.
const LOG: [f64; 5] = [
    -0.472_327_181_982_919_06,
    -0.570_701_020_756_326_2,
    -0.800_007_693_447_503_8,
    -1.333_333_304_949_750_4,
    -4.000_000_000_016_719,
];
/// `sin(2πx) / x` in `x * x`. Good to 3e-11 within a quarter turn of 0.
const SINE: [f64; 6] = [
    -14.393_966_295_455_94,
    42.009_779_303_153_906,
    -76.704_279_876_042_62,
    81.605_226_174_029_67,
    -41.341_702_116_744,
    6.283_185_307_072_264,
];

#[derive(Clone, Copy)]
pub struct Philox {
    pub key: u64,
    /// The upper half of the counter.
    pub branch: u64,
}

impl Philox {
    #[inline(always)]
    pub fn draws<S: Simd>(self, simd: S, position: u64, out: &mut [u64]) {
        let mut halves = [[0; BATCH]; 2];
        let odd = (position % 2) as usize;
        for (i, out) in out.chunks_mut(2 * BATCH - 2).enumerate() {
            let block = position / 2 + (i * (BATCH - 1)) as u64;
            self.blocks(simd, block, (odd + out.len()).div_ceil(2), &mut halves);
            for (at, draw) in (odd..).zip(out) {
                *draw = halves[at % 2][at / 2];
            }
        }
    }

    #[inline(always)]
    pub fn normals<S: Simd>(self, simd: S, position: u64, out: &mut [f32]) {
        let mut halves = [[0; BATCH]; 2];
        let (lanes, odd) = (S::u64s::LEN, (position % 2) as usize);
        // After an odd number of draws, each normal straddles two blocks.
        let step = BATCH - odd * 2 * lanes;
        for (i, out) in out.chunks_mut(step).enumerate() {
            self.blocks(
                simd,
                position / 2 + (i * step) as u64,
                out.len() + odd,
                &mut halves,
            );
            let radii = halves[odd].chunks_exact(2 * lanes);
            let angles = halves[1 - odd][odd..].chunks_exact(2 * lanes);
            for ((out, radii), angles) in out.chunks_mut(2 * lanes).zip(radii).zip(angles) {
                let low = normal(simd, &radii[..lanes], &angles[..lanes]);
                let high = normal(simd, &radii[lanes..], &angles[lanes..]);
                store_some(low.narrow(high), out);
            }
        }
    }

    /// The first and the second draw of at least `count` blocks.
    #[inline(always)]
    fn blocks<S: Simd>(self, simd: S, first: u64, count: usize, halves: &mut [[u64; BATCH]; 2]) {
        let lanes = S::u64s::LEN;
        let mut counter = S::u64s::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7][..lanes]) + first;
        for at in (0..count).step_by(ABREAST * lanes) {
            // Each word lives in the low half of a lane, under bits that mean nothing.
            let branch = S::u64s::splat(simd, self.branch);
            let mut blocks = [[branch; 4]; ABREAST];
            for block in &mut blocks {
                *block = [counter, counter >> 32, branch, branch >> 32];
                counter += lanes as u64;
            }
            for round in 0..ROUNDS {
                let low_key = self.key.wrapping_add(round * KEY_STEPS[0]);
                let high_key = (self.key >> 32) + round * KEY_STEPS[1];
                for block in &mut blocks {
                    let p = (block[0] & WORD) * MULTIPLIERS[0];
                    let q = (block[2] & WORD) * MULTIPLIERS[1];
                    *block = [
                        (q >> 32) ^ block[1] ^ low_key,
                        q,
                        (p >> 32) ^ block[3] ^ high_key,
                        p,
                    ];
                }
            }
            for (i, block) in blocks.iter().enumerate() {
                for (half, draws) in halves.iter_mut().enumerate() {
                    let draw = (block[2 * half] << 32) | (block[2 * half + 1] & WORD);
                    draw.store_slice(&mut draws[at + i * lanes..][..lanes]);
                }
            }
        }
    }
}

/// Box-Muller, cosine twin only.
#[inline(always)]
fn normal<S: Simd>(simd: S, radii: &[u64], angles: &[u64]) -> S::f64s {
    const MANTISSA: u64 = (1 << 52) - 1;
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    let scaled: S::f64s = (S::u64s::from_slice(simd, radii) >> 11).to_float();
    let bits = scaled.to_bits() + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent =
        S::f64s::from_bits((bits >> 52) | TWO_TO_52.to_bits()) - (TWO_TO_52 + 1023.0 + 53.0);
    let m = S::f64s::from_bits((bits & MANTISSA) + FRAC_1_SQRT_2.to_bits());
    let s = (m - 1.0) / (m + 1.0);
    let radius = s
        .mul_add_precise(horner(simd, s * s, LOG), exponent * (-2.0 * LN_2))
        .sqrt();

    let turns = S::f64s::from_bits((S::u64s::from_slice(simd, angles) >> 12) | 1f64.to_bits());
    let x = (turns - 1.5).abs() - 0.25;
    radius * (x * horner(simd, x * x, SINE))
}
