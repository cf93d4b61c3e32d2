use gatec::sandbox::{
    BC_DIM, BuildParams, FitParams, GoalKind, Isa,
    kernel::{Roller, Terrain},
    policy::ZERO_POLICY,
    retrieval::{Index, Table},
    search::{GoalPool, Learner, build, fit},
};

use crate::vectors::{philox, rows};

#[test]
fn fits_match_the_vectors() {
    let isa = Isa::best();
    for row in rows("fits") {
        let params = BuildParams {
            budget: 1000,
            ..BuildParams::default()
        };
        let repertoire = build(row.world(), &params, 0.5, &mut philox(0), &|_| {});
        let terrain = Terrain::new(&row.world());
        let mut pool = GoalPool::new(terrain, GoalKind::Single, 0.5, philox(7));
        pool.grow(6, &[&repertoire], 200_000);
        let goal = pool.goals()[row.get::<usize>("goal")].end;
        assert_eq!(goal.key(), row.get::<u64>("goal_key"));

        let mut start = ZERO_POLICY;
        if row.text("start") == "nearest" {
            let values = repertoire
                .elites()
                .flat_map(|elite| elite.end.bc())
                .collect();
            let index = Index::new(&Table {
                dims: BC_DIM,
                values,
            });
            let pick = repertoire.elite(index.nearest(isa, &goal.bc(), 1)[0].1);
            assert_eq!(pick.end.key(), row.get::<u64>("pick_key"));
            start = *pick.weights;
        }
        let mut roller = Roller::new(isa, &terrain);
        row.assert_close("d_start", roller.end(&start).exact_score(&goal));
        let stream = philox(row.get("fit_seed"));
        let fitted = &fit(
            &mut roller,
            &goal,
            &[(start, FitParams::default())],
            &stream,
        )[0];
        row.assert_close("d", fitted.end.exact_score(&goal));
        assert_eq!(fitted.draws, 30 * 32 * 294);
        for (column, weight) in [
            ("first_weight", fitted.weights[0]),
            ("last_weight", fitted.weights[293]),
        ] {
            assert!((weight - row.get::<f32>(column)).abs() <= 1e-5, "{row:?}");
        }
    }
}
