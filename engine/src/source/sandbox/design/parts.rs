//! Repertoires, targets and descriptors.

use super::{BC, Resolver, section};
use crate::{
    sandbox::{
        self, BuildParams, DescriptorDesign, Recipe, RepertoireDesign, Rewire, TargetDesign, World,
    },
    spec::{Descriptor, DescriptorKind, Problem, Repertoire, RepertoireKind, SpecPath, Spot},
};

const GOAL_TRIES: u64 = 200_000;
const SCRAMBLE_TRIES: u64 = 10_000_000;
const SWAPS_PER_EDGE: u64 = 20;

impl Resolver<'_> {
    pub(super) fn repertoires(&mut self) -> Vec<RepertoireDesign> {
        let all = self.sandbox.repertoires.iter().enumerate();
        all.map(|(position, (name, repertoire))| RepertoireDesign {
            name: name.clone(),
            recipe: self.recipe(&section("repertoires").at(name), repertoire, position),
        })
        .collect()
    }

    fn recipe(&mut self, path: &SpecPath, written: &Repertoire, position: usize) -> Recipe {
        let (required, optional): (&[_], &[_]) = match written.kind {
            RepertoireKind::Build => (
                &["walls"],
                &["variant", "gravity", "gravity_rate", "budget"],
            ),
            RepertoireKind::Merge => (&["of"], &[]),
            RepertoireKind::ScrambleFill => (&["base", "size_of"], &["max_tries"]),
            RepertoireKind::Truncate => (&["base", "size_of"], &[]),
        };
        self.keys(path, "kind", required, optional);
        let mut earlier = |path, name: Option<&String>| {
            name.map_or(0, |name| self.repertoire(path, name, position))
        };
        match written.kind {
            RepertoireKind::Build => {
                let params = BuildParams::from(&self.sandbox.build);
                Recipe::Build {
                    world: World {
                        walls: written.walls.unwrap_or_default(),
                        variant: self.of_seed(path.at("variant"), written.variant.as_ref()),
                        gravity: written.gravity.unwrap_or_default(),
                        gravity_rate: written.gravity_rate.unwrap_or(1),
                    },
                    params: BuildParams {
                        budget: written.budget.unwrap_or(params.budget),
                        ..params
                    },
                }
            }
            RepertoireKind::Merge => Recipe::Merge {
                of: (written.of.iter().flatten().enumerate())
                    .map(|(at, name)| earlier(path.at("of").at(at), Some(name)))
                    .collect(),
            },
            RepertoireKind::ScrambleFill => Recipe::ScrambleFill {
                base: earlier(path.at("base"), written.base.as_ref()),
                size_of: earlier(path.at("size_of"), written.size_of.as_ref()),
                max_tries: written.max_tries.unwrap_or(SCRAMBLE_TRIES),
            },
            RepertoireKind::Truncate => Recipe::Truncate {
                of: earlier(path.at("base"), written.base.as_ref()),
                size_of: earlier(path.at("size_of"), written.size_of.as_ref()),
            },
        }
    }

    pub(super) fn targets(&mut self) -> Vec<TargetDesign> {
        let (sandbox, repertoires) = (self.sandbox, self.sandbox.repertoires.len());
        let held_out = section("goals").at("held_out_from");
        let held_out_from: Vec<usize> = match &sandbox.goals.held_out_from {
            None => (0..repertoires).collect(),
            Some(names) => (names.iter().enumerate())
                .map(|(at, name)| self.repertoire(held_out.at(at), name, repertoires))
                .collect(),
        };
        let path = section("fit").at("stream");
        let stream = (sandbox.fit.stream.as_ref())
            .and_then(|text| self.formula(&path, text, &["seed", "index(target)", "goal"]));
        let escalated = self.spec.escalate.as_ref().map_or(0, |to| to.goals);
        let most_goals = u64::from(sandbox.goals.count().max(escalated));
        let all = sandbox.targets.iter().zip(0..);
        all.map(|((name, target), position)| TargetDesign {
            name: name.clone(),
            world: World {
                walls: target.walls,
                variant: self.of_seed(
                    section("targets").at(name).at("variant"),
                    target.variant.as_ref(),
                ),
                gravity: target.gravity.unwrap_or_default(),
                gravity_rate: target.gravity_rate.unwrap_or(1),
            },
            goal_kind: target.goals,
            goal_count: sandbox.goals.count() as usize,
            held_out_from: held_out_from.clone(),
            max_tries: sandbox.goals.max_tries.unwrap_or(GOAL_TRIES),
            fit: target.is_fitted(),
            fit_streams: stream.as_ref().and_then(|stream| {
                (0..most_goals)
                    .map(|goal| self.evaluate(&path, stream, &[self.seed, position, goal]))
                    .collect()
            }),
        })
        .collect()
    }

    pub(super) fn descriptors(&mut self) -> Vec<DescriptorDesign> {
        let all = self.sandbox.descriptors.iter();
        all.map(|(name, descriptor)| {
            let path = section("descriptors").at(name);
            if name == BC {
                let message = "`bc` is the built-in descriptor";
                self.problems
                    .push(Problem::new(Spot::Key(path.clone()), message));
            }
            DescriptorDesign {
                name: name.clone(),
                kind: self.descriptor(&path, descriptor),
            }
        })
        .collect()
    }

    fn descriptor(&mut self, path: &SpecPath, written: &Descriptor) -> sandbox::DescriptorKind {
        let (required, optional): (&[_], &[_]) = match (written.kind, &written.rewire) {
            (DescriptorKind::Adjacency, None) => (&[], &["hops", "rewire"]),
            (DescriptorKind::Adjacency, Some(_)) => (&[], &["hops", "rewire", "swaps_per_edge"]),
            _ => (&["dims", "lcg"], &[]),
        };
        self.keys(path, "kind", required, optional);
        let dims = written.dims.unwrap_or(1) as usize;
        let lcg = self.of_seed(path.at("lcg"), written.lcg.as_ref());
        match written.kind {
            DescriptorKind::Projection => sandbox::DescriptorKind::Projection { dims, lcg },
            DescriptorKind::Noise => sandbox::DescriptorKind::Noise { dims, lcg },
            DescriptorKind::Adjacency => sandbox::DescriptorKind::Adjacency {
                hops: written.hops() as usize,
                rewire: written.rewire.as_ref().map(|text| Rewire {
                    lcg: self.of_seed(path.at("rewire"), Some(text)),
                    swaps_per_edge: written.swaps_per_edge.unwrap_or(SWAPS_PER_EDGE),
                }),
            },
        }
    }
}
