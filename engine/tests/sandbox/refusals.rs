use gatec::sandbox::{Design, Generator, Isa, Lab, Recipe};

use crate::designs::{OPEN, built, everything, lab};

fn changed(change: impl FnOnce(&mut Design)) -> Lab {
    let mut design = everything(Generator::ChaCha);
    change(&mut design);
    lab(design, Isa::best())
}

#[test]
fn searches_stop_at_their_limit() {
    let error = changed(|design| design.targets[0].max_tries = 0)
        .picks(&[0])
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "target `shelves` has only 0 of its 5 goals after 0 tries"
    );
    let fill = Recipe::ScrambleFill {
        base: 0,
        size_of: 2,
        max_tries: 3,
    };
    let error = changed(|design| design.repertoires[3].recipe = fill)
        .elites(3)
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("repertoire `padded` has only") && error.ends_with("after 3 tries"),
        "{error}"
    );
}

#[test]
fn a_pool_needs_enough_elites() {
    let error = changed(|design| design.repertoires[5] = built("one", OPEN, 1))
        .picks(&[4])
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "arm `trial` needs 8 elites, but repertoire `one` has 1"
    );
}

#[test]
fn goals_that_cannot_be_added_leave_the_pool_as_it_was() {
    let mut philox = changed(|design| design.generator = Generator::Philox);
    let mut hasty = changed(|design| design.targets[0].max_tries = 1000);
    for lab in [&mut philox, &mut hasty] {
        assert!(lab.add_goals(0, 1001).is_err());
        assert_eq!(lab.goal_count(0), Ok(5));
        assert_eq!(lab.fits(&[0]).unwrap().len(), 10);
    }
}

#[test]
fn a_goal_needs_its_fit_stream() {
    let error = changed(|design| design.targets[1].goal_count = 11)
        .fits(&[0])
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "target `sideways` has no fit stream for goal 10"
    );
}

#[test]
fn goals_that_are_not_held_out_count_as_leaks() {
    let mut lab = changed(|design| design.targets[0].held_out_from.clear());
    assert!(lab.leaks(0).unwrap() > 0);
}

#[test]
fn the_cost_saturates() {
    let mut design = everything(Generator::ChaCha);
    design.repertoires[0] = built("open", OPEN, u64::MAX);
    design.arms[0].fit.iterations = u64::MAX;
    let cost = design.cost();
    assert_eq!(cost.build_rollouts, u64::MAX);
    assert_eq!(
        cost.fit_rollouts_per_arm[..2],
        [u64::MAX, 10 * (2 * 9 * 6 + 1)]
    );
}
