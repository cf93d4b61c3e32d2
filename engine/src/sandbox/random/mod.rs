//! Streams of random numbers. Both generators can seek, which is what lets their users run in parallel.

mod chacha;
mod label;
mod philox;

use fearless_simd::dispatch;
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use super::{Generator, Isa, policy::Policy};
pub use label::Label;
use philox::Philox;

/// An amount of a stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Of 64 bits each. A uniform is one.
    pub draws: u64,
    /// An even number.
    pub normals: u64,
}

#[derive(Clone)]
pub struct Stream {
    isa: Isa,
    source: Source,
    /// The 32-bit words used so far.
    words: u64,
}

#[derive(Clone)]
enum Source {
    Philox(Philox),
    ChaCha(Box<ChaCha8Rng>),
}

impl Stream {
    /// Branch 0 is the standard stream of `key`. No two branches overlap.
    pub fn philox(isa: Isa, key: u64, branch: u64) -> Self {
        Self {
            isa,
            source: Source::Philox(Philox { key, branch }),
            words: 0,
        }
    }

    pub fn chacha(isa: Isa, label: Label) -> Self {
        let rng = ChaCha8Rng::from_seed(label.digest());
        Self {
            isa,
            source: Source::ChaCha(Box::new(rng)),
            words: 0,
        }
    }

    pub fn isa(&self) -> Isa {
        self.isa
    }

    pub fn generator(&self) -> Generator {
        match self.source {
            Source::Philox(_) => Generator::Philox,
            Source::ChaCha(_) => Generator::ChaCha,
        }
    }

    /// Each is two words, the first as the high half.
    pub fn draws(&mut self, out: &mut [u64]) {
        match &mut self.source {
            Source::Philox(philox) => {
                dispatch!(self.isa.level(), simd => philox.draws(simd, self.words / 2, out))
            }
            Source::ChaCha(rng) => out.fill_with(|| rng.next_u64().rotate_left(32)),
        }
        self.advance(
            Usage {
                draws: out.len() as u64,
                normals: 0,
            },
            1,
        );
    }

    pub fn uniform(&mut self) -> f64 {
        let mut draw = [0];
        self.draws(&mut draw);
        uniform(draw[0])
    }

    pub fn normals(&mut self, out: &mut [f32]) {
        let level = self.isa.level();
        match &mut self.source {
            Source::Philox(philox) => {
                dispatch!(level, simd => philox.normals(simd, self.words / 2, out))
            }
            Source::ChaCha(rng) => dispatch!(level, simd => chacha::normals(simd, rng, out)),
        }
        self.advance(
            Usage {
                draws: 0,
                normals: out.len() as u64,
            },
            1,
        );
    }

    pub fn noise(&mut self, vectors: &mut [Policy]) {
        self.normals(vectors.as_flattened_mut());
    }

    /// The stream as it will be after `times` such uses.
    pub fn after(mut self, usage: Usage, times: u64) -> Self {
        self.skip(usage, times);
        self
    }

    pub fn skip(&mut self, usage: Usage, times: u64) {
        self.advance(usage, times);
        if let Source::ChaCha(rng) = &mut self.source {
            rng.set_word_pos(self.words.into());
        }
    }

    /// How many normals the words used since `earlier` amount to.
    pub fn normals_since(&self, earlier: &Self) -> u64 {
        self.words.wrapping_sub(earlier.words) * 2 / self.words_per_two_normals()
    }

    fn words_per_two_normals(&self) -> u64 {
        match self.source {
            Source::Philox(_) => 8,
            Source::ChaCha(_) => 1,
        }
    }

    fn advance(&mut self, usage: Usage, times: u64) {
        let normals = usage
            .normals
            .wrapping_mul(self.words_per_two_normals())
            .div_ceil(2);
        let words = usage.draws.wrapping_mul(2).wrapping_add(normals);
        self.words = self.words.wrapping_add(words.wrapping_mul(times));
    }
}

/// A draw as a number from 0 up to 1.
pub fn uniform(draw: u64) -> f64 {
    (draw >> 11) as f64 / (1u64 << 53) as f64
}
