//! Random indices for resampling. Sealed gates depend on these values, so they never change.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// One draw's own xoshiro256++ stream, so that draws can be made in any order and on any thread.
#[derive(Clone, Debug)]
pub struct Resampler(Xoshiro256PlusPlus);

impl Resampler {
    #[inline]
    pub fn new(seed: u64, draw: u64) -> Self {
        // Scrambling the seed keeps the draws of neighbouring seeds apart.
        let base = SplitMix64::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(base.wrapping_add(draw)))
    }

    /// Fills `out` with independent, exactly uniform indices below `n`; with zeros if `n` is 0.
    pub fn fill(&mut self, n: u32, out: &mut [u32]) {
        self.fill_with(n, out, |index| index);
    }

    /// As [`Self::fill`], with what `pick` finds at each index.
    #[inline]
    pub fn fill_with<T: Copy>(&mut self, n: u32, out: &mut [T], pick: impl Fn(u32) -> T) {
        // As many indices a word as fit in 60 bits, so at most one word in 16 is rejected.
        match n {
            0..=1 => out.fill(pick(0)),
            2..=0x400 => self.fill_batches::<6, T>(n, out, pick),
            0x401..=0x8000 => self.fill_batches::<4, T>(n, out, pick),
            0x8001..=0x10_0000 => self.fill_batches::<3, T>(n, out, pick),
            0x10_0001..=0x4000_0000 => self.fill_batches::<2, T>(n, out, pick),
            _ => self.fill_batches::<1, T>(n, out, pick),
        }
    }

    pub(super) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// One uniform index below `n`, which is not 0.
    pub(super) fn below(&mut self, n: u32) -> u32 {
        // The remainder is below `n`, so it is almost never worth its division.
        let n = u64::from(n);
        let mut index = [0];
        self.batch(
            n,
            &mut index,
            |at| at,
            |rest| rest >= n || rest >= biased_words(n),
        );
        index[0]
    }

    fn fill_batches<const SIZE: usize, T: Copy>(
        &mut self,
        n: u32,
        out: &mut [T],
        pick: impl Fn(u32) -> T,
    ) {
        let n = u64::from(n);
        let biased = biased_words(n.pow(SIZE as u32));
        let (batches, tail) = out.as_chunks_mut::<SIZE>();
        for batch in batches {
            self.batch(n, batch, &pick, |rest| rest >= biased);
        }
        if !tail.is_empty() {
            let mut batch = [tail[0]; SIZE];
            self.batch(n, &mut batch, &pick, |rest| rest >= biased);
            tail.copy_from_slice(&batch[..tail.len()]);
        }
    }

    /// Reads a word as a fraction and takes its first digits in base `n`, until what is left of
    /// one is `fair` (Brackett-Rozinsky and Lemire's batched ranged integers).
    #[inline(always)]
    fn batch<const SIZE: usize, T>(
        &mut self,
        n: u64,
        out: &mut [T; SIZE],
        pick: impl Fn(u32) -> T,
        fair: impl Fn(u64) -> bool,
    ) {
        loop {
            let mut rest = self.word();
            for picked in out.iter_mut() {
                let product = u128::from(rest) * u128::from(n);
                (*picked, rest) = (pick((product >> 64) as u32), product as u64);
            }
            if fair(rest) {
                return;
            }
        }
    }
}

/// A seed of their own for some names: FNV-1a, started from `base`.
pub fn seed_of<'a>(base: u64, names: impl IntoIterator<Item = &'a str>) -> u64 {
    let bytes = names.into_iter().flat_map(|name| name.bytes().chain([0]));
    bytes.fold(base, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// 2^64 modulo `outcomes`: the words that are left over when each outcome has an equal share.
fn biased_words(outcomes: u64) -> u64 {
    outcomes.wrapping_neg() % outcomes
}
