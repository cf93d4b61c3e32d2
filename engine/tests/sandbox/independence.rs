//! What must not move a number.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use gatec::sandbox::{Design, Generator, Isa, Lab, Start};
use rayon::prelude::*;

use crate::designs::{OPEN, all_arms, arm, built, everything, lab, target};

const GENERATORS: [Generator; 2] = [Generator::Philox, Generator::ChaCha];

/// Every measure as text, by target name, goal and arm name.
type Numbers = BTreeMap<(String, usize, String), String>;

#[cfg(test)]
pub fn numbers(lab: &mut Lab, arms: &[usize]) -> Numbers {
    let (fits, picks, gaps) = (
        lab.fits(arms).unwrap(),
        lab.picks(arms).unwrap(),
        lab.gaps(arms).unwrap(),
    );
    let Design {
        targets,
        arms,
        descriptors,
        ..
    } = lab.design();
    let cells = picks.iter().zip(fits).zip(gaps.chunks(descriptors.len()));
    cells
        .map(|((pick, fit), gaps)| {
            let gaps = Vec::from_iter(gaps.iter().map(|gap| gap.gap));
            let all = (
                pick.pick,
                pick.replay_key,
                pick.d_start,
                fit.d,
                fit.hit,
                fit.draws,
                gaps,
            );
            (
                (
                    targets[fit.target].name.clone(),
                    fit.goal,
                    arms[fit.arm].name.clone(),
                ),
                format!("{all:?}"),
            )
        })
        .collect()
}

pub fn all_numbers(design: Design, isa: Isa) -> Numbers {
    let arms = all_arms(&design);
    numbers(&mut lab(design, isa), &arms)
}

fn assert_contains(more: &Numbers, fewer: &Numbers) {
    assert!(!fewer.is_empty() && fewer.len() < more.len());
    fewer
        .iter()
        .for_each(|(cell, numbers)| assert_eq!(&more[cell], numbers, "{cell:?}"));
}

#[test]
fn the_instruction_set_and_the_threads() {
    for generator in GENERATORS {
        let expected = all_numbers(everything(generator), Isa::best());
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let check =
                |isa| assert_eq!(all_numbers(everything(generator), isa), expected, "{isa:?}");
            pool.install(|| Isa::available().into_par_iter().for_each(check));
        }
    }
}

#[test]
fn which_arms_are_asked_for() {
    for design in GENERATORS.map(everything) {
        let all = all_numbers(design.clone(), Isa::best());
        for arm in all_arms(&design) {
            assert_contains(
                &all,
                &numbers(&mut lab(design.clone(), Isa::best()), &[arm]),
            );
        }
        assert_contains(&all, &numbers(&mut lab(design, Isa::best()), &[5, 0, 5, 3]));
    }
}

#[test]
fn adding_and_reordering_parts_under_chacha() {
    let mut changed = everything(Generator::ChaCha);
    changed.repertoires.push(built("extra", OPEN, 100));
    changed.targets.push(target("extra", OPEN, 6));
    changed.arms.push(arm("extra", Start::Random { from: 6 }));
    changed.targets.reverse();
    changed.arms.reverse();
    assert_contains(
        &all_numbers(changed, Isa::best()),
        &all_numbers(everything(Generator::ChaCha), Isa::best()),
    );
}

#[test]
fn growing_a_pool_which_costs_only_the_new_goals() {
    let design = everything(Generator::ChaCha);
    let (arms, spent) = (all_arms(&design), Arc::new(AtomicU64::new(0)));
    let counter = spent.clone();
    let mut growing = Lab::new(
        design,
        Isa::best(),
        Arc::new(move |n| _ = counter.fetch_add(n, Relaxed)),
    );
    assert_eq!(spent.load(Relaxed), 0);
    let before = numbers(&mut growing, &arms);
    (0..2).for_each(|target| growing.add_goals(target, 9).unwrap());
    let after = numbers(&mut growing, &arms);
    assert_eq!(growing.goal_count(1), Ok(9));
    assert_contains(&after, &before);
    assert_eq!(after, all_numbers(growing.design().clone(), Isa::best()));
    let cost = growing.design().cost();
    assert_eq!(
        spent.load(Relaxed),
        cost.build_rollouts + cost.fit_rollouts_per_arm.iter().sum::<u64>()
    );
}

#[test]
fn only_a_replicate_gets_other_noise() {
    for mut design in GENERATORS.map(everything) {
        design.arms[2].start = Start::Zero;
        // On the one Philox stream, no two fits share their noise.
        let sharing = usize::from(design.generator == Generator::Philox)..2;
        let mut lab = lab(design, Isa::best());
        for target in sharing {
            let [cold, replicate, twin] = [0, 1, 2].map(|arm| {
                let fits = lab
                    .fits(&[arm])
                    .unwrap()
                    .into_iter()
                    .filter(|fit| fit.target == target);
                Vec::from_iter(fits.map(|fit| fit.d))
            });
            assert_eq!(cold, twin);
            assert_ne!(cold, replicate);
        }
    }
}
