//! Times the sandbox: `cargo bench --bench kernel [-- WORD]` runs the rows whose name has WORD.
//!
//! Every figure is the best of several runs, on one thread unless it says otherwise.

#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/sandbox/designs.rs"]
mod designs;
#[path = "../tests/sandbox/scalar.rs"]
mod scalar;

use std::{error::Error, hint::black_box, time::Instant};

use fearless_simd::{Level, dispatch};
use gatec::sandbox::{
    end::End,
    kernel::{Roller, Terrain},
    policy::{Candidate, Policy, ZERO_POLICY},
    random::{Label, Stream, Usage},
    search::{Learner, fit},
    *,
};
use rayon::prelude::*;

use designs::{all_arms, lab, relational_key, repertoire, trial_select, warm_start};

const POLICIES: usize = 512;

fn main() -> Result<(), Box<dyn Error>> {
    let word = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    for isa in Isa::available()
        .into_iter()
        .filter(|isa| matches!(isa, Isa::Avx512 | Isa::Avx2 | Isa::Neon))
    {
        if format!("{isa:?} kernel").contains(&word) {
            kernel(isa);
        }
        for (name, designs, fitted) in experiments() {
            for threads in [1, rayon::current_num_threads()] {
                let name = format!("{isa:?} {name}, {threads} threads");
                if name.contains(&word) {
                    let pool = rayon::ThreadPoolBuilder::new()
                        .num_threads(threads)
                        .build()?;
                    pool.install(|| experiment(&name, isa, &designs, fitted))?;
                }
            }
        }
    }
    Ok(())
}

/// The least seconds that `work` takes, over about a second and a half of trying.
fn best<T>(mut work: impl FnMut() -> T) -> f64 {
    let (begun, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    while runs < 3 || begun.elapsed().as_secs_f64() < 1.5 {
        let start = Instant::now();
        black_box(work());
        (best, runs) = (best.min(start.elapsed().as_secs_f64()), runs + 1);
    }
    best
}

fn kernel(isa: Isa) {
    let world = World::new(Walls::Room, 1);
    let (walls, mut roller) = (
        scalar::walls(&world),
        Roller::new(isa, &Terrain::new(&world)),
    );
    let mut noise = vec![ZERO_POLICY; POLICIES];
    Stream::philox(isa, 0, 0).noise(&mut noise);
    let policies: Vec<Policy> = noise
        .iter()
        .map(|noise| Candidate::scaled(noise, 0.5).weights(isa))
        .collect();
    let candidates: Vec<_> = policies.iter().map(Candidate::plain).collect();

    // The dispatch compiles the plain rollout with hardware FMA.
    let plain = best(|| {
        dispatch!(Level::new(), _ => for policy in &policies {
            black_box(scalar::rollout(&world, walls, |_| policy, false));
        })
    }) / POLICIES as f64;
    let fast = best(|| {
        candidates
            .chunks(64)
            .for_each(|some| _ = black_box(roller.roll(some)))
    }) / POLICIES as f64;
    println!(
        "{isa:?} rollout: {:.3} µs, scalar {:.1} µs, {:.0} times as fast",
        fast * 1e6,
        plain * 1e6,
        plain / fast
    );

    let (goal, params) = (roller.roll(&candidates)[0].end, FitParams::default());
    let (starts, mut timed) = (
        &policies[1..9],
        Timed {
            roller,
            seconds: 0.0,
        },
    );
    for stream in [
        Stream::philox(isa, 1, 0),
        Stream::chacha(isa, Label::new("benchmark")),
    ] {
        let mut rolling = f64::INFINITY;
        let whole = best(|| {
            for start in starts {
                black_box(fit(&mut timed, &goal, &[(*start, params)], &stream));
            }
            rolling = rolling.min(std::mem::take(&mut timed.seconds));
        });
        let each = whole / (starts.len() as u64 * params.rollouts()) as f64;
        let generator = stream.generator();
        println!(
            "{isa:?} fit on {generator:?}: {:.3} µs a rollout, {:.2} times its rollouts",
            each * 1e6,
            whole / rolling
        );
    }
}

/// Adds up the time that a fit spends on its rollouts.
struct Timed {
    roller: Roller,
    seconds: f64,
}

impl Learner<POLICY_DIM> for Timed {
    fn vector_usage(stream: &Stream) -> Usage {
        Roller::vector_usage(stream)
    }

    fn end(&mut self, weights: &Policy) -> End {
        self.roller.end(weights)
    }

    fn pair_ends(&mut self, weights: &Policy, noise: &[Policy], sigma: f32) -> Vec<End> {
        let start = Instant::now();
        let ends = self.roller.pair_ends(weights, noise, sigma);
        self.seconds += start.elapsed().as_secs_f64();
        ends
    }
}

/// A name, a design per seed, and whether to fit.
fn experiments() -> Vec<(&'static str, Vec<Design>, bool)> {
    let chacha = |design| Design {
        generator: Generator::ChaCha,
        ..design
    };
    let mut compose = warm_start(0);
    compose.arms.drain(..3);
    compose
        .targets
        .iter_mut()
        .for_each(|target| target.goal_count = 96);
    let mut scramble = chacha(relational_key(100));
    scramble.repertoires.push(repertoire(
        "padded",
        Recipe::ScrambleFill {
            base: 0,
            size_of: 2,
            max_tries: 1 << 20,
        },
    ));
    scramble
        .targets
        .iter_mut()
        .for_each(|target| target.held_out_from.push(3));
    vec![
        ("trial-select", vec![trial_select(0)], true),
        (
            "trial-select on ChaCha",
            vec![chacha(trial_select(0))],
            true,
        ),
        ("warm-start", vec![warm_start(0)], true),
        ("compose alone", vec![compose], true),
        ("scramble-fill", vec![scramble], false),
        (
            "gate 010 blind",
            (0..3).map(relational_key).collect(),
            false,
        ),
        (
            "seven arms on 216 goals",
            (100..103).map(relational_key).collect(),
            true,
        ),
    ]
}

fn experiment(name: &str, isa: Isa, designs: &[Design], fitted: bool) -> Result<(), SandboxError> {
    let measure = |design: &Design| {
        let (mut lab, arms) = (lab(design.clone(), isa), all_arms(design));
        if fitted {
            lab.fits(&arms).map(drop)
        } else {
            lab.gaps(&arms).map(drop)
        }
    };
    let mut result = Ok(());
    let seconds = best(|| result = designs.par_iter().try_for_each(measure));
    result?;
    print!("{name}: {:.1} ms", seconds * 1e3);
    if fitted {
        let costs = designs.iter().map(Design::cost);
        let rollouts: u64 = costs
            .map(|cost| cost.build_rollouts + cost.fit_rollouts_per_arm.iter().sum::<u64>())
            .sum();
        print!(", {:.3} µs a rollout", seconds * 1e6 / rollouts as f64);
    }
    println!();
    Ok(())
}
