//! Builds a repertoire by an evolution strategy that climbs novelty (NS-ES; Conti and others, 2018).

use super::{Elite, Repertoire, novelty::Archive};
use crate::sandbox::{
    BuildParams, Isa, POLICY_DIM, World,
    end::End,
    kernel::{Roller, Terrain},
    moments::Moments,
    policy::{Candidate, ZERO_POLICY, climb},
    random::{Stream, Usage},
};

/// Random policies rolled at a time when the rest of the budget is spent.
const LEFTOVER_CHUNK: u64 = 64;

impl BuildParams {
    /// What a build takes from its stream, whatever it finds.
    pub fn usage(&self) -> Usage {
        let vectors = 1 + self.iterations() * self.pairs as u64 + self.leftover();
        Usage {
            draws: self.iterations().saturating_sub(1) / self.reseed,
            normals: vectors.wrapping_mul(POLICY_DIM as u64),
        }
    }

    fn iteration_cost(&self) -> u64 {
        (self.pairs as u64).saturating_mul(2).saturating_add(1)
    }

    fn iterations(&self) -> u64 {
        (self.budget - 1) / self.iteration_cost()
    }

    fn leftover(&self) -> u64 {
        (self.budget - 1) % self.iteration_cost()
    }
}

pub fn build(
    world: World,
    params: &BuildParams,
    init_scale: f32,
    stream: &mut Stream,
    progress: &(impl Fn(u64) + ?Sized),
) -> Repertoire {
    let isa = stream.isa();
    let mut collector = Collector {
        isa,
        world,
        roller: Roller::new(isa, &Terrain::new(&world)).with_settle(),
        repertoire: Repertoire::default(),
    };
    let mut archive = Archive::default();
    let mut noise = vec![ZERO_POLICY];
    stream.noise(&mut noise);
    let mut centre = Candidate::scaled(&noise[0], init_scale).weights(isa);

    // A new centre waits for the next pairs to be rolled with, unless a reseed must see it first.
    for iteration in 0..params.iterations() {
        let reseed = iteration > 0 && iteration % params.reseed == 0;
        if reseed {
            archive.add(&collector.collect(&[Candidate::plain(&centre)])[0]);
            let position = collector.repertoire.position_at(stream.uniform());
            centre = *collector.repertoire.elite(position).weights;
        }
        noise.resize(params.pairs, ZERO_POLICY);
        stream.noise(&mut noise);
        let waiting = (!reseed).then_some(Candidate::plain(&centre));
        let pairs = Candidate::pairs(&centre, &noise, params.sigma as f32);
        let ends = collector.collect(&waiting.into_iter().chain(pairs).collect::<Vec<_>>());
        let (waiting, pairs) = ends.split_at(usize::from(!reseed));
        waiting.iter().for_each(|end| archive.add(end));

        let novelties = archive.novelties(isa, params.neighbours, pairs);
        let gains = novelties
            .as_chunks()
            .0
            .iter()
            .map(|[plus, minus]| plus - minus);
        let scale = Moments::of(gains.clone()).deviation + 1e-9;
        let gains: Vec<_> = gains.map(|gain| gain / scale).collect();
        climb(
            isa,
            &mut centre,
            &noise,
            &gains,
            params.alpha as f32 / params.pairs as f32,
        );
        progress(params.iteration_cost());
    }
    collector.collect(&[Candidate::plain(&centre)]);

    for spent in (0..params.leftover()).step_by(LEFTOVER_CHUNK as usize) {
        noise.resize(
            (params.leftover() - spent).min(LEFTOVER_CHUNK) as usize,
            ZERO_POLICY,
        );
        stream.noise(&mut noise);
        let fresh = noise
            .iter()
            .map(|noise| Candidate::scaled(noise, init_scale));
        collector.collect(&fresh.collect::<Vec<_>>());
    }
    progress(1 + params.leftover());
    collector.repertoire
}

struct Collector {
    isa: Isa,
    world: World,
    roller: Roller,
    repertoire: Repertoire,
}

impl Collector {
    /// Rolls the candidates and offers each to the repertoire.
    fn collect(&mut self, candidates: &[Candidate]) -> Vec<End> {
        let outcomes = self.roller.roll(candidates);
        for (candidate, outcome) in candidates.iter().zip(outcomes) {
            let elite = || Elite::new(candidate.weights(self.isa), outcome, self.world);
            self.repertoire
                .offer(outcome.end.key(), outcome.settle, elite);
        }
        outcomes.iter().map(|outcome| outcome.end).collect()
    }
}
