//! Novelty: how far a behaviour is from its nearest known ones (Lehman and Stanley, 2011).

use fearless_simd::{dispatch, prelude::*};

use crate::sandbox::{BC_DIM, Isa, end::End, kernel::Outcome, lanes::store_some};

#[derive(Default)]
pub struct Archive(Vec<[f32; BC_DIM]>);

impl Archive {
    pub fn add(&mut self, end: &End) {
        self.0.push(end.bc());
    }

    pub fn novelties(&self, isa: Isa, neighbours: usize, outcomes: &[Outcome]) -> Vec<f32> {
        let mut novelties = vec![0.0; outcomes.len()];
        dispatch!(isa.level(), simd => self.measure(simd, neighbours, outcomes, &mut novelties));
        novelties
    }

    #[inline(always)]
    fn measure<S: Simd>(
        &self,
        simd: S,
        neighbours: usize,
        outcomes: &[Outcome],
        novelties: &mut [f32],
    ) {
        let zero = S::f32s::splat(simd, 0.0);
        let mut smallest = vec![zero; neighbours.min(self.0.len())];
        for (outcomes, novelties) in outcomes
            .chunks(S::f32s::LEN)
            .zip(novelties.chunks_mut(S::f32s::LEN))
        {
            let mut own = [zero; BC_DIM];
            for (lane, outcome) in outcomes.iter().enumerate() {
                for (own, coordinate) in own.iter_mut().zip(outcome.end.bc()) {
                    own[lane] = coordinate;
                }
            }
            smallest.fill(S::f32s::splat(simd, f32::INFINITY));
            for known in &self.0 {
                // The tiles' part of a distance is exact, so it needs no 16 accumulators.
                let mut distance = zero;
                for (&own, &known) in own.iter().zip(known) {
                    distance = (own - known).mul_add_precise(own - known, distance);
                }
                for kept in &mut smallest {
                    (*kept, distance) = (kept.min(distance), kept.max(distance));
                }
            }
            let mut sum = zero;
            for distance in &smallest {
                sum += distance.sqrt();
            }
            store_some(sum / smallest.len() as f32, novelties);
        }
    }
}
