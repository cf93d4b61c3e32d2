use gatec::sandbox::{BuildParams, search::build};

use crate::vectors::{philox, rows};

#[test]
fn builds_match_the_vectors() {
    for row in rows("builds") {
        let params = BuildParams {
            budget: row.get("budget"),
            ..BuildParams::default()
        };
        let mut stream = philox(row.get("stream_seed"));
        let mut predicted = stream.clone().after(params.usage(), 1);
        let built = build(row.world(), &params, 0.5, &mut stream, &|_| {});
        let keys: u64 = built.elites().map(|elite| elite.end.key()).sum();
        let settles: u64 = built.elites().map(|elite| u64::from(elite.settle)).sum();
        let expected = (
            row.get("elites"),
            row.get("sum_of_keys"),
            row.get("sum_of_settles"),
        );
        assert_eq!((built.size(), keys, settles), expected, "{row:?}");
        assert_eq!(
            [stream.uniform(), predicted.uniform()],
            [row.get::<f64>("next_uniform"); 2]
        );
    }
}

#[test]
fn any_build_spends_its_budget_and_uses_what_it_says() {
    for (budget, pairs, reseed, neighbours) in [
        (1, 16, 25, 10),
        (4, 1, 1, 1),
        (300, 3, 1, 2),
        (500, 7, 4, 99),
        (150, 90, 2, 3),
    ] {
        let params = BuildParams {
            budget,
            pairs,
            reseed,
            neighbours,
            ..BuildParams::default()
        };
        let (mut stream, spent) = (philox(5), std::cell::Cell::new(0));
        let built = build(crate::designs::OPEN, &params, 0.5, &mut stream, &|n| {
            spent.set(spent.get() + n)
        });
        assert!((1..=budget).contains(&(built.size() as u64)));
        assert_eq!(spent.get(), budget);
        assert_eq!(
            stream.uniform(),
            philox(5).after(params.usage(), 1).uniform()
        );
    }
}
