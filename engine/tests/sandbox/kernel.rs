use gatec::sandbox::{
    Gravity, Isa, Walls, World,
    end::End,
    kernel::{Outcome, Roller, Switch, Terrain},
    policy::{Candidate, Policy, ZERO_POLICY},
    random::Stream,
};

use crate::{
    scalar::{State, rollout, walls},
    vectors::{philox, random_policy, rows},
    worlds::drawn,
};

pub fn state(world: &World, outcome: &Outcome) -> State {
    let mut grid = walls(world);
    for (row, col, colour) in outcome.blocks() {
        grid[row][col] = colour as i8;
    }
    let state = State {
        grid,
        row: outcome.end.row.into(),
        col: outcome.end.col.into(),
        brush: outcome.brush as i8,
        key: outcome.end.key(),
        settle: outcome.settle.into(),
    };
    assert_eq!(outcome.end.tiles, state.tiles());
    state
}

fn below(stream: &mut Stream, bound: usize) -> usize {
    (stream.uniform() * bound as f64) as usize
}

fn random_world(stream: &mut Stream) -> World {
    World {
        walls: [
            Walls::Open,
            Walls::Shelves,
            Walls::Columns,
            Walls::Room,
            Walls::Scatter,
        ][below(stream, 5)],
        variant: below(stream, 1000) as u64,
        gravity: [Gravity::Down, Gravity::Up, Gravity::Left, Gravity::Right][below(stream, 4)],
        gravity_rate: [0, 1, 1, 1, 2, 3, 20][below(stream, 7)],
    }
}

/// Of many sizes, and half of them eager to paint, so that grids fill up.
fn varied_policy(stream: &mut Stream) -> Policy {
    let scale = [0.01, 0.3, 0.5, 1.0, 3.0, 30.0][below(stream, 6)];
    let mut policy = random_policy(stream, scale);
    policy[292] += below(stream, 2) as f32 * 2.0 * scale;
    policy
}

fn assert_on_every_isa(world: &World, candidates: &[Candidate], switches: &[Switch]) {
    let weights = |candidate: &Candidate| candidate.weights(Isa::Portable);
    let plain = |(number, first): (usize, &Candidate)| {
        let own = switches.iter().filter(|switch| switch.rollout == number);
        let mut turns = vec![(0, weights(first))];
        turns.extend(own.map(|switch| (switch.tick, weights(&switch.to))));
        let playing = |tick| &turns[turns.partition_point(|turn| turn.0 <= tick) - 1].1;
        rollout(world, walls(world), playing, true)
    };
    let expected: Vec<_> = candidates.iter().enumerate().map(plain).collect();
    for isa in Isa::available() {
        let roller = || Roller::new(isa, &Terrain::new(world));
        let (mut settling, mut hasty) = (roller().with_settle(), roller());
        let settled = settling.roll_switching(candidates, switches);
        let unsettled = hasty.roll_switching(candidates, switches);
        for (i, expected) in expected.iter().enumerate() {
            assert_eq!(&state(world, &settled[i]), expected, "{isa:?} {world:?}");
            let unsettled = State {
                settle: expected.settle,
                ..state(world, &unsettled[i])
            };
            assert_eq!(&unsettled, expected, "{isa:?} {world:?}");
        }
    }
}

#[test]
fn rollouts_match_the_vectors() {
    for row in rows("rollouts") {
        let world = World {
            gravity: row.word("gravity"),
            gravity_rate: row.get("gravity_rate"),
            ..row.world()
        };
        let policy = random_policy(&mut philox(row.get("policy_seed")), 0.5);
        let end = rollout(&world, walls(&world), |_| &policy, true);
        assert_eq!(drawn(&end.grid), row.text("grid"));
        assert_eq!(
            (end.row, end.col, end.brush),
            (row.get("row"), row.get("col"), row.get("brush"))
        );
        assert_eq!(
            (end.key, end.settle),
            (row.get("cell_key"), row.get("settle"))
        );
        assert_on_every_isa(&world, &[Candidate::plain(&policy)], &[]);
    }
}

#[test]
fn the_kernel_equals_the_scalar_rollout_on_random_worlds() {
    let stream = &mut philox(1);
    for _ in 0..60 {
        let policies: Vec<_> = (0..below(stream, 200))
            .map(|_| varied_policy(stream))
            .collect();
        let candidates: Vec<_> = policies
            .iter()
            .chain([&ZERO_POLICY])
            .map(Candidate::plain)
            .collect();
        assert_on_every_isa(&random_world(stream), &candidates, &[]);
    }
}

#[test]
fn the_kernel_equals_the_scalar_rollout_on_near_copies() {
    let stream = &mut philox(2);
    for round in 0..90 {
        let (base, mut noise) = (varied_policy(stream), [ZERO_POLICY; 32]);
        stream.noise(&mut noise);
        let (noise, sigma) = (&noise[..=round % 32], [0.001, 0.05, 0.3][round % 3]);
        let candidates: Vec<_> = Candidate::pairs(&base, noise, sigma).collect();
        let world = random_world(stream);
        assert_on_every_isa(&world, &candidates, &[]);
        for isa in Isa::available() {
            let mut roller = Roller::new(isa, &Terrain::new(&world)).with_settle();
            let one_by_one = roller.roll(&candidates).to_vec();
            assert_eq!(
                roller.roll_pairs(&base, noise, sigma),
                one_by_one,
                "{isa:?}"
            );
        }
    }
}

#[test]
fn policies_can_be_switched_at_any_tick() {
    let stream = &mut philox(3);
    for _ in 0..20 {
        let policies: Vec<_> = (0..37).map(|_| varied_policy(stream)).collect();
        let candidates: Vec<_> = policies.iter().map(Candidate::plain).collect();
        let mut switches = Vec::new();
        for rollout in 0..candidates.len() {
            let mut tick = 0;
            for _ in 0..below(stream, 4) {
                tick += below(stream, 30);
                switches.push(Switch {
                    rollout,
                    tick,
                    to: candidates[below(stream, 37)],
                });
            }
        }
        assert_on_every_isa(&random_world(stream), &candidates, &switches);
    }
}

#[test]
fn equally_wide_misses_tie_in_the_exact_score() {
    let at = |row, col| End {
        row,
        col,
        ..End::default()
    };
    let miss = at(0, 0).exact_score(&at(0, 5));
    assert_eq!(miss, 1.0 / 9.0 / 18.0);
    for from in 0..11 {
        assert_eq!(at(from, 2).exact_score(&at(from + 3, 6)), miss);
    }
}
