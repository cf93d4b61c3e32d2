//! One policy per lane, stored weight by weight.

use std::array::from_fn;

use fearless_simd::prelude::*;

use crate::sandbox::{
    ACTIONS, HIDDEN, INPUTS, POLICY_DIM,
    lanes::{MAX_LANES, horner, transpose},
    policy::{Candidate, Policy},
};

pub const PLACE_INPUTS: usize = INPUTS - 4;
pub const BRUSH_INPUT: usize = INPUTS - 2;

const HIDDEN_BIASES: usize = HIDDEN * INPUTS;
const OUTPUT_WEIGHTS: usize = HIDDEN_BIASES + HIDDEN;
const OUTPUT_BIASES: usize = OUTPUT_WEIGHTS + ACTIONS * HIDDEN;

const TANH_NUMERATOR: [f32; 7] = [
    f32::from_bits(0xA59F_25C0),
    f32::from_bits(0x2A61_337E),
    f32::from_bits(0xAEBD_37FF),
    f32::from_bits(0x335C_0041),
    f32::from_bits(0x3779_434A),
    f32::from_bits(0x3A27_0DED),
    f32::from_bits(0x3BA0_59DC),
];
const TANH_DENOMINATOR: [f32; 4] = [
    f32::from_bits(0x35A0_D3D8),
    f32::from_bits(0x38F8_95D6),
    f32::from_bits(0x3B14_AA05),
    f32::from_bits(0x3BA0_59DD),
];

/// The running sum of each hidden unit.
pub type Sums<S> = [<S as Simd>::f32s; HIDDEN];

pub struct Network<S: Simd> {
    weights: [S::f32s; POLICY_DIM],
}

impl<S: Simd> Network<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            weights: [S::f32s::splat(simd, 0.0); POLICY_DIM],
        }
    }

    /// Spare lanes repeat the last candidate, which adds no work that it would not cause anyway.
    pub fn load(&mut self, simd: S, candidates: &[Candidate]) {
        let lanes = S::f32s::LEN;
        let padded: [_; MAX_LANES] = from_fn(|lane| candidates[lane.min(candidates.len() - 1)]);
        simd.vectorize(
            #[inline(always)]
            || {
                for first in squares(lanes) {
                    let mut square = [S::f32s::splat(simd, 0.0); MAX_LANES];
                    for (row, candidate) in square.iter_mut().zip(&padded).take(lanes) {
                        let base = S::f32s::from_slice(simd, &candidate.base[first..first + lanes]);
                        let noise =
                            S::f32s::from_slice(simd, &candidate.noise[first..first + lanes]);
                        *row = noise.mul_add_precise(candidate.scale, base);
                    }
                    transpose::<S>(&mut square);
                    self.weights[first..first + lanes].copy_from_slice(&square[..lanes]);
                }
            },
        );
    }

    /// Loads the steps along each noise vector and those against it, for the cost of one transposition.
    pub fn load_pairs(
        simd: S,
        [along, against]: [&mut Self; 2],
        base: &Policy,
        noise: &[Policy],
        sigma: f32,
    ) {
        let lanes = S::f32s::LEN;
        let padded: [_; MAX_LANES] = from_fn(|lane| &noise[lane.min(noise.len() - 1)]);
        simd.vectorize(
            #[inline(always)]
            || {
                for first in squares(lanes) {
                    let mut square = [S::f32s::splat(simd, 0.0); MAX_LANES];
                    for (row, noise) in square.iter_mut().zip(&padded).take(lanes) {
                        *row = S::f32s::from_slice(simd, &noise[first..first + lanes]);
                    }
                    transpose::<S>(&mut square);
                    for (i, noise) in square.iter().enumerate().take(lanes) {
                        let base = base[first + i];
                        along.weights[first + i] = noise.mul_add_precise(sigma, base);
                        against.weights[first + i] = noise.mul_add_precise(-sigma, base);
                    }
                }
            },
        );
    }

    #[inline(always)]
    pub fn replace(&mut self, lane: usize, candidate: &Candidate) {
        for (i, weights) in self.weights.iter_mut().enumerate() {
            weights[lane] = candidate.noise[i].mul_add(candidate.scale, candidate.base[i]);
        }
    }

    #[inline(always)]
    pub fn biases(&self) -> Sums<S> {
        let mut sums = [self.weights[HIDDEN_BIASES]; HIDDEN];
        sums.copy_from_slice(&self.weights[HIDDEN_BIASES..OUTPUT_WEIGHTS]);
        sums
    }

    /// Adds the inputs numbered from `first`, in order.
    #[inline(always)]
    pub fn feed(&self, mut sums: Sums<S>, first: usize, inputs: &[S::f32s]) -> Sums<S> {
        for (i, &input) in inputs.iter().enumerate() {
            for (unit, sum) in sums.iter_mut().enumerate() {
                *sum = self.weights[unit * INPUTS + first + i].mul_add_precise(input, *sum);
            }
        }
        sums
    }

    /// The action with the first largest output.
    #[inline(always)]
    pub fn choose(&self, simd: S, hidden: &Sums<S>) -> S::u32s {
        let mut outputs = [self.weights[OUTPUT_BIASES]; ACTIONS];
        outputs.copy_from_slice(&self.weights[OUTPUT_BIASES..]);
        for (unit, &hidden) in hidden.iter().enumerate() {
            for (action, output) in outputs.iter_mut().enumerate() {
                let weight = self.weights[OUTPUT_WEIGHTS + action * HIDDEN + unit];
                *output = weight.mul_add_precise(hidden, *output);
            }
        }
        let (mut chosen, mut largest) = (S::u32s::splat(simd, 0), outputs[0]);
        for (action, &output) in outputs.iter().enumerate().skip(1) {
            let larger = output.simd_gt(largest);
            chosen = larger.select(S::u32s::splat(simd, action as u32), chosen);
            largest = largest.max(output);
        }
        chosen
    }
}

/// The first weight of each run of `lanes`. The last run overlaps the one before it.
#[inline(always)]
fn squares(lanes: usize) -> impl Iterator<Item = usize> {
    (0..POLICY_DIM)
        .step_by(lanes)
        .map(move |first| first.min(POLICY_DIM - lanes))
}

#[inline(always)]
pub fn tanh<S: Simd>(simd: S, mut sums: Sums<S>) -> Sums<S> {
    for sum in &mut sums {
        let x = sum.max(-9.0).min(9.0);
        let square = x * x;
        *sum = x * horner(simd, square, TANH_NUMERATOR) / horner(simd, square, TANH_DENOMINATOR);
    }
    sums
}
