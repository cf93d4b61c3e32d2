//! Whole experiments through the lab.

use gatec::sandbox::{Design, Isa, Pick};

use crate::{
    designs::{lab, relational_key, trial_select, warm_start},
    vectors::{Row, rows},
};

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// The row's target among the fitted ones, as a range of 24 results per target.
fn goals_of(design: &Design, row: &Row) -> std::ops::Range<usize> {
    let fitted = design.targets.iter().filter(|target| target.fit);
    let earlier = fitted
        .take_while(|target| target.name != row.text("target"))
        .count();
    24 * earlier..24 * (earlier + 1)
}

#[test]
fn warm_start_gives_its_means() {
    let design = warm_start(0);
    let mut lab = lab(design.clone(), Isa::best());
    for row in rows("warm-start") {
        for (i, arm) in design.arms.iter().enumerate().rev() {
            let fits = &lab.fits(&[i]).unwrap()[goals_of(&design, &row)];
            row.assert_close(&arm.name, fits.iter().map(|fit| fit.d).sum::<f64>() / 24.0);
        }
    }
}

#[test]
fn trial_select_gives_its_ratios() {
    let mut labs = [0, 1].map(|seed| lab(trial_select(seed), Isa::best()));
    for row in rows("trial-select") {
        let lab = &mut labs[row.get::<usize>("seed")];
        let goals = goals_of(lab.design(), &row);
        let [_, nearest, trial, _] = [0, 1, 2, 3].map(|arm| lab.picks(&[arm]).unwrap());
        let gains = goals
            .clone()
            .map(|i| nearest[i].d_start / trial[i].d_start.max(1e-9));
        row.assert_close("oracle_gain", median(gains));
        let fits = [0, 1, 2, 3].map(|arm| lab.fits(&[arm]).unwrap());
        for (arm, column) in [
            (0, "cold_over_trial"),
            (1, "nearest_over_trial"),
            (3, "uniform_over_trial"),
        ] {
            row.assert_close(
                column,
                median(
                    goals
                        .clone()
                        .map(|i| fits[arm][i].d / fits[2][i].d.max(1e-9)),
                ),
            );
        }
    }
}

#[test]
fn gate_010_gives_its_blind_table() {
    let mut labs = [0, 1, 2].map(|seed| lab(relational_key(seed), Isa::best()));
    for row in rows("gate-010-prefit") {
        let lab = &mut labs[row.get::<usize>("seed")];
        let goals = goals_of(lab.design(), &row);
        let [bc, bc_z, cat, rewire, proj] = [1, 2, 3, 4, 5].map(|arm| lab.picks(&[arm]).unwrap());
        let n_eff = |x: &[Pick], y: &[Pick]| {
            goals
                .clone()
                .filter(|&i| x[i].pick != y[i].pick && x[i].replay_key != y[i].replay_key)
                .count()
        };
        assert_eq!(
            [
                n_eff(&cat, &bc),
                n_eff(&cat, &bc_z),
                n_eff(&rewire, &bc),
                n_eff(&proj, &bc)
            ],
            ["cat_vs_bc", "cat_vs_bc_z", "rewire_vs_bc", "proj_vs_bc"]
                .map(|column| row.get::<usize>(column)),
            "{row:?}"
        );
        let moved = goals.clone().filter(|&i| cat[i].pick != bc[i].pick).count();
        assert_eq!(format!("{:.3}", moved as f64 / 24.0), row.text("pick_div"));
        let gaps = lab.gaps(&[1]).unwrap();
        let share =
            median(goals.map(|i| gaps[4 * i + 1].gap / (gaps[4 * i].gap + gaps[4 * i + 1].gap)));
        assert_eq!(format!("{share:.3}"), row.text("rel_share"));
    }
    for (lab, (elites, pairs)) in labs
        .iter_mut()
        .zip([(3659, 1327), (4749, 1319), (3617, 1325)])
    {
        assert_eq!(lab.elites(2), Ok(elites));
        assert_eq!(lab.hop_pairs(0), Ok(vec![]));
        assert_eq!(lab.hop_pairs(1), Ok(vec![480, 898]));
        assert_eq!(lab.hop_pairs(2), Ok(vec![480, pairs]));
        assert_eq!(lab.active(2, 1), Ok(16));
        assert_eq!(lab.replay_mismatches(2), Ok(0));
        assert_eq!([0, 1, 2].map(|target| lab.leaks(target).unwrap()), [0; 3]);
    }
}
