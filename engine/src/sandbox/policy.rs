//! The weights of the network that plays.

use fearless_simd::dispatch;

use super::{Isa, POLICY_DIM};

pub type Policy = [f32; POLICY_DIM];

pub static ZERO_POLICY: Policy = [0.0; POLICY_DIM];

/// The policy `fma(noise, scale, base)`. Most are rolled once and dropped, so they are never written out.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub base: &'a Policy,
    pub noise: &'a Policy,
    pub scale: f32,
}

impl<'a> Candidate<'a> {
    pub fn plain(weights: &'a Policy) -> Self {
        Self {
            base: weights,
            noise: &ZERO_POLICY,
            scale: 0.0,
        }
    }

    /// A random policy, from normals.
    pub fn scaled(noise: &'a Policy, scale: f32) -> Self {
        Self {
            base: &ZERO_POLICY,
            noise,
            scale,
        }
    }

    /// For each noise vector, a step from `base` along it and then a step against it.
    pub fn pairs(base: &'a Policy, noise: &'a [Policy], sigma: f32) -> impl Iterator<Item = Self> {
        let pair = move |noise| [sigma, -sigma].map(|scale| Self { base, noise, scale });
        noise.iter().flat_map(pair)
    }

    pub fn weights(&self, isa: Isa) -> Policy {
        let mut weights = *self.base;
        dispatch!(isa.level(), _ => add_scaled(&mut weights, self.noise, self.scale));
        weights
    }
}

/// `sum = fma(terms, scale, sum)`, weight by weight.
#[inline(always)]
fn add_scaled<const N: usize>(sum: &mut [f32; N], terms: &[f32; N], scale: f32) {
    for (sum, term) in sum.iter_mut().zip(terms) {
        *sum = term.mul_add(scale, *sum);
    }
}

/// One step of an evolution strategy: adds `rate` times the sum of each noise vector by its gain.
pub fn climb<const N: usize>(
    isa: Isa,
    weights: &mut [f32; N],
    noise: &[[f32; N]],
    gains: &[f32],
    rate: f32,
) {
    dispatch!(isa.level(), _ => {
        let mut gradient = [0.0; N];
        for (noise, &gain) in noise.iter().zip(gains) {
            if gain != 0.0 {
                add_scaled(&mut gradient, noise, gain);
            }
        }
        add_scaled(weights, &gradient, rate);
    });
}
