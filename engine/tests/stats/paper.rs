use gatec::stats::paper::{add, compare, equal, sum, whole};
use proptest::prelude::*;

#[test]
fn twelve_digits_decide_equality() {
    assert!(compare(0.70 - 0.55, 0.15).is_eq());
    assert!(compare(-0.0, 0.0).is_eq());
    assert!(equal(1.0, 1.0 + 9e-13));
    assert!(compare(1.0, 1.0 + 2e-12).is_lt());
    assert!(compare(1e-300, 0.0).is_gt());
    assert!(!equal(f64::INFINITY, f64::MAX));
    assert!(!equal(f64::NAN, f64::NAN));
}

#[test]
fn whole_numbers_are_exact() {
    assert!(!equal(1e15, 1e15 + 1.0));
    assert_eq!(add(1e15 + 1.0, -1e15), 1.0);
    assert_eq!(sum(&[9e15, 9e15, 1.0, -9e15, -9e15]), 1.0);
    assert_eq!(whole(0.07 * 100.0), Some(7));
    assert_eq!(whole(-3.0), Some(-3));
    for x in [2.5, 1e-20, 1e19, f64::INFINITY, f64::NAN] {
        assert_eq!(whole(x), None);
    }
}

#[test]
fn sums_that_cancel_are_zero() {
    assert_eq!(add(0.1 + 0.2, -0.3), 0.0);
    assert_eq!(sum(&[0.1, 0.2, -0.3]), 0.0);
    assert_eq!(
        sum(&[vec![0.1; 3_000_000], vec![-0.3; 1_000_000]].concat()),
        0.0
    );
    assert_eq!(sum(&[1.0, 1e-9, -1.0]), 1e-9);
}

#[test]
fn long_sums_keep_their_digits() {
    assert!((sum(&vec![0.1; 5_000_000]) / 500_000.0 - 1.0).abs() < 1e-14);
}

#[test]
fn overflow_does_not_cancel() {
    assert!(add(f64::INFINITY, f64::NEG_INFINITY).is_nan());
    assert_eq!(add(f64::MAX, f64::MAX), f64::INFINITY);
    assert_eq!(sum(&[f64::MAX, f64::MAX]), f64::INFINITY);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn close_decimals_differ_by_their_decimal_answer(
        digits in 1..10_000_000_000i64,
        step in -999..999i64,
        exponent in -15..0,
    ) {
        let decimal = |digits: i64| format!("{digits}e{exponent}").parse::<f64>().unwrap();
        let terms = [decimal(digits + step), -decimal(digits)];
        prop_assert!(equal(add(terms[0], terms[1]), decimal(step)));
        prop_assert!(equal(sum(&terms), decimal(step)));
    }

    #[test]
    fn cents_add_up(mut cents in prop::collection::vec(-99_999..99_999i32, 0..700), total in -3..3) {
        cents.push(total - cents.iter().sum::<i32>());
        let amounts: Vec<f64> = cents.iter().map(|&c| f64::from(c) / 100.0).collect();
        let got = sum(&amounts);
        prop_assert!(equal(got, f64::from(total) / 100.0), "{got}");
    }
}
