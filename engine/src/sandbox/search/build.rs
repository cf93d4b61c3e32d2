//! Builds a repertoire by an evolution strategy that climbs novelty (NS-ES; Conti and others, 2018).

use super::{Repertoire, novelty::Archive};
use crate::sandbox::{
    BuildParams, Isa, POLICY_DIM, World,
    end::End,
    kernel::{Outcome, Roller, Terrain},
    moments::Moments,
    policy::{Candidate, Policy, ZERO_POLICY, climb},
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
    let (isa, sigma) = (stream.isa(), params.sigma as f32);
    let mut collector = Collector::new(isa, world);
    let mut roller = Roller::new(isa, &Terrain::new(&world)).with_settle();
    let mut archive = Archive::default();
    let mut first = [ZERO_POLICY];
    stream.noise(&mut first);
    let mut centre = Candidate::scaled(&first[0], init_scale).weights(isa);
    let [mut now, mut last] = [(); 2].map(|()| Brood::new(params));
    let reseeds = |iteration: u64| iteration > 0 && iteration.is_multiple_of(params.reseed);
    // The uniform of a reseed and the noise, which do not depend on what has been found.
    let mut draw = |iteration, brood: &mut Brood| {
        if iteration < params.iterations() {
            brood.reseed = reseeds(iteration).then(|| stream.uniform());
            brood.noise.resize(params.pairs, ZERO_POLICY);
            stream.noise(&mut brood.noise);
        }
    };
    draw(0, &mut now);

    for iteration in 0..params.iterations() {
        if let Some(uniform) = now.reseed {
            archive.add(&collector.catch_up(&last, &centre));
            let position = collector.repertoire.position_at(uniform);
            centre = *collector.repertoire.elite(position).weights;
        }
        // Only the pairs lie on the way to the next centre. An idle thread can do the rest.
        let (pairs, ()) = rayon::join(
            || roller.roll_pairs(&centre, &now.noise, sigma),
            || {
                if now.reseed.is_none() {
                    archive.add(&collector.catch_up(&last, &centre));
                }
                draw(iteration + 1, &mut last);
            },
        );
        now.centre = centre;
        now.outcomes.clear();
        now.outcomes.extend(pairs);
        let gains = gains(&archive.novelties(isa, params.neighbours, pairs));
        let rate = params.alpha as f32 / params.pairs as f32;
        climb(isa, &mut centre, &now.noise, &gains, rate);
        std::mem::swap(&mut now, &mut last);
        progress(params.iteration_cost());
    }
    collector.catch_up(&last, &centre);

    for spent in (0..params.leftover()).step_by(LEFTOVER_CHUNK as usize) {
        let count = (params.leftover() - spent).min(LEFTOVER_CHUNK);
        let mut noise = vec![ZERO_POLICY; count as usize];
        stream.noise(&mut noise);
        let fresh = noise
            .iter()
            .map(|noise| Candidate::scaled(noise, init_scale));
        collector.collect(&fresh.collect::<Vec<_>>());
    }
    progress(1 + params.leftover());
    collector.repertoire
}

fn gains(novelties: &[f32]) -> Vec<f32> {
    let gains = novelties
        .as_chunks()
        .0
        .iter()
        .map(|[plus, minus]| plus - minus);
    let scale = Moments::of(gains.clone()).deviation + 1e-9;
    gains.map(|gain| gain / scale).collect()
}

/// The pairs of one iteration.
struct Brood {
    reseed: Option<f64>,
    centre: Policy,
    sigma: f32,
    noise: Vec<Policy>,
    outcomes: Vec<Outcome>,
}

impl Brood {
    fn new(params: &BuildParams) -> Self {
        Self {
            reseed: None,
            centre: ZERO_POLICY,
            sigma: params.sigma as f32,
            noise: Vec::new(),
            outcomes: Vec::new(),
        }
    }
}

struct Collector {
    isa: Isa,
    world: World,
    roller: Roller,
    repertoire: Repertoire,
}

impl Collector {
    fn new(isa: Isa, world: World) -> Self {
        Self {
            isa,
            world,
            roller: Roller::new(isa, &Terrain::new(&world)).with_settle(),
            repertoire: Repertoire::default(),
        }
    }

    /// Offers a rolled brood to the repertoire, and then the centre that it led to.
    fn catch_up(&mut self, brood: &Brood, centre: &Policy) -> End {
        let pairs = Candidate::pairs(&brood.centre, &brood.noise, brood.sigma);
        self.repertoire
            .offer_rolled(self.isa, self.world, pairs.zip(&brood.outcomes));
        self.collect(&[Candidate::plain(centre)])[0].end
    }

    /// Rolls the candidates and offers each to the repertoire.
    fn collect(&mut self, candidates: &[Candidate]) -> &[Outcome] {
        let outcomes = self.roller.roll(candidates);
        self.repertoire.offer_rolled(
            self.isa,
            self.world,
            candidates.iter().copied().zip(outcomes),
        );
        outcomes
    }
}
