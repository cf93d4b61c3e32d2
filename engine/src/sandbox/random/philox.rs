//! Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), and its normals in `f64`.
//!
//! A block is two draws of 64 bits. Positions here count draws.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::prelude::*;

use crate::sandbox::lanes::{MAX_LANES, horner};

const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u64; 2] = [0x9E37_79B9, 0xBB67_AE85];
const ROUNDS: usize = 10;
const WORD: u64 = u32::MAX as u64;
/// Vectors of blocks worked on together, to hide the latency of the rounds.
const ABREAST: usize = 4;
/// Groups by which the normals trail the blocks.
const LAG: usize = 3;
const RING: usize = 128;

/// The first and the second draw of the latest blocks. One more place repeats the first.
type Ring = [[u64; RING + 1]; 2];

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
        let (group, keys, mut ring) = (
            ABREAST * S::u64s::LEN,
            self.round_keys(),
            [[0; RING + 1]; 2],
        );
        let (mut out, mut used) = (out.iter_mut(), (position % 2) as usize);
        for first in (position / 2..).step_by(group) {
            let mut blocks = Blocks::new(simd, first, None, self.branch);
            for key in keys {
                blocks.round(key);
            }
            blocks.store(&mut ring, 0);
            for (at, draw) in (std::mem::take(&mut used)..2 * group).zip(&mut out) {
                *draw = ring[at % 2][at / 2];
            }
            if out.len() == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    pub fn normals<S: Simd>(self, simd: S, position: u64, out: &mut [f32]) {
        // Nearly always the counter's second word stands still, and much of the first rounds with it.
        let high = (position / 2) >> 32;
        if (position / 2 + out.len() as u64) >> 32 == high {
            self.normals_from(simd, position, Some(high), out);
        } else {
            self.normals_from(simd, position, None, out);
        }
    }

    /// The integer rounds of one group of blocks alternate with the floating-point work on an earlier
    /// group, which keeps more of the CPU busy than either would.
    #[inline(always)]
    fn normals_from<S: Simd>(self, simd: S, position: u64, high: Option<u64>, out: &mut [f32]) {
        let (lanes, keys, mut ring) = (S::u64s::LEN, self.round_keys(), [[0; RING + 1]; 2]);
        let (group, odd) = (ABREAST * lanes, (position % 2) as usize);
        let mut spare = [0.0; ABREAST * MAX_LANES / 2];
        for made in (0..out.len() + LAG * group).step_by(group) {
            // Chosen first: a branch further down would pull the two kinds of work apart.
            let whole = made
                .checked_sub(LAG * group)
                .and_then(|done| out.get_mut(done..done + group));
            let out = whole.unwrap_or(&mut spare[..group]);
            // After an odd number of draws, each normal straddles two blocks.
            let at = (made + RING - LAG * group) % RING;
            let (radii, angles) = (
                &ring[odd][at..][..group],
                &ring[1 - odd][at + odd..][..group],
            );
            let mut blocks = Blocks::new(simd, position / 2 + made as u64, high, self.branch);
            let mut logs = [[S::f64s::splat(simd, 0.0); 2]; ABREAST];
            let mut normals = [S::f64s::splat(simd, 0.0); ABREAST];
            for i in 0..ABREAST {
                logs[i] = reduce(simd, &radii[i * lanes..][..lanes]);
            }
            blocks.three_rounds(&keys);
            for i in 0..ABREAST {
                normals[i] = radius(simd, logs[i]);
            }
            blocks.three_rounds(&keys[3..]);
            blocks.round(keys[6]);
            for i in 0..ABREAST {
                normals[i] *= cosine(simd, &angles[i * lanes..][..lanes]);
            }
            blocks.three_rounds(&keys[7..]);
            blocks.store(&mut ring, made % RING);
            for (i, &[low, high]) in normals.as_chunks().0.iter().enumerate() {
                low.narrow(high)
                    .store_slice(&mut out[2 * i * lanes..][..2 * lanes]);
            }
        }
        let (whole, rest) = (out.len() / group * group, out.len() % group);
        out[whole..].copy_from_slice(&spare[..rest]);
    }

    #[inline(always)]
    fn round_keys(self) -> [[u64; 2]; ROUNDS] {
        let mut keys = [[self.key, self.key >> 32]; ROUNDS];
        for round in 1..ROUNDS {
            let [low, high] = keys[round - 1];
            keys[round] = [low.wrapping_add(KEY_STEPS[0]), high + KEY_STEPS[1]];
        }
        keys
    }
}

/// A group of consecutive blocks. Each word lives in the low half of a lane, under bits that mean nothing.
struct Blocks<S: Simd>([[S::u64s; 4]; ABREAST]);

impl<S: Simd> Blocks<S> {
    /// `high` is the second word of every counter, if that is known to be the same.
    #[inline(always)]
    fn new(simd: S, first: u64, high: Option<u64>, branch: u64) -> Self {
        let lanes = S::u64s::LEN;
        let mut counter = S::u64s::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7][..lanes]) + first;
        let branch = S::u64s::splat(simd, branch);
        let mut blocks = [[branch; 4]; ABREAST];
        for block in &mut blocks {
            let second = match high {
                Some(high) => S::u64s::splat(simd, high),
                None => counter >> 32,
            };
            *block = [counter, second, branch, branch >> 32];
            counter += lanes as u64;
        }
        Self(blocks)
    }

    /// Written out, since the compiler would keep a loop that spills registers.
    #[inline(always)]
    fn three_rounds(&mut self, keys: &[[u64; 2]]) {
        self.round(keys[0]);
        self.round(keys[1]);
        self.round(keys[2]);
    }

    #[inline(always)]
    fn round(&mut self, key: [u64; 2]) {
        for block in &mut self.0 {
            let p = (block[0] & WORD) * MULTIPLIERS[0];
            let q = (block[2] & WORD) * MULTIPLIERS[1];
            *block = [
                (q >> 32) ^ block[1] ^ key[0],
                q,
                (p >> 32) ^ block[3] ^ key[1],
                p,
            ];
        }
    }

    #[inline(always)]
    fn store(&self, ring: &mut Ring, at: usize) {
        let lanes = S::u64s::LEN;
        for (half, draws) in ring.iter_mut().enumerate() {
            for (block, out) in self
                .0
                .iter()
                .zip(draws[at..at + ABREAST * lanes].chunks_exact_mut(lanes))
            {
                ((block[2 * half] << 32) | (block[2 * half + 1] & WORD)).store_slice(out);
            }
        }
        ring[0][RING] = ring[0][0];
    }
}

/// Writes each uniform as `m * 2^e`, and gives `s` and `-2 ln 2^e`.
#[inline(always)]
fn reduce<S: Simd>(simd: S, draws: &[u64]) -> [S::f64s; 2] {
    const MANTISSA: u64 = (1 << 52) - 1;
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    let scaled: S::f64s = (S::u64s::from_slice(simd, draws) >> 11).to_float();
    let bits = scaled.to_bits() + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent =
        S::f64s::from_bits((bits >> 52) | TWO_TO_52.to_bits()) - (TWO_TO_52 + 1023.0 + 53.0);
    let m = S::f64s::from_bits((bits & MANTISSA) + FRAC_1_SQRT_2.to_bits());
    [(m - 1.0) / (m + 1.0), exponent * (-2.0 * LN_2)]
}

/// `sqrt(-2 ln u)` of a reduced uniform.
#[inline(always)]
fn radius<S: Simd>(simd: S, [s, octaves]: [S::f64s; 2]) -> S::f64s {
    s.mul_add_precise(horner(simd, s * s, LOG), octaves).sqrt()
}

/// `cos(2πu)`.
#[inline(always)]
fn cosine<S: Simd>(simd: S, draws: &[u64]) -> S::f64s {
    let turns = S::f64s::from_bits((S::u64s::from_slice(simd, draws) >> 12) | 1f64.to_bits());
    let x = (turns - 1.5).abs() - 0.25;
    x * horner(simd, x * x, SINE)
}
