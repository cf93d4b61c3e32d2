//! The instruction sets that the vector code is compiled for. All of them give the same bits.

use clap::ValueEnum;
use fearless_simd::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Isa {
    Avx512,
    Avx2,
    #[value(name = "sse4.2")]
    Sse4_2,
    Sse2,
    Neon,
    Portable,
}

impl Isa {
    /// The fastest that this CPU runs.
    pub fn best() -> Self {
        Self::available().first().copied().unwrap_or(Self::Portable)
    }

    /// All that this CPU runs, fastest first.
    pub fn available() -> Vec<Self> {
        let all = Self::value_variants().iter().copied();
        all.filter(|isa| isa.detect().is_some()).collect()
    }

    /// One that this CPU lacks stands for the best that it has.
    pub(super) fn level(self) -> Level {
        self.detect().unwrap_or_else(Level::new)
    }

    fn detect(self) -> Option<Level> {
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse4_2 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 => Level::new().as_sse2().map(Level::Sse2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            Self::Portable => Some(Level::fallback()),
            _ => None,
        }
    }
}
