//! Each command and each source, on a usual input and on one ten times its size.

use crate::{
    inputs::{TABLE, command_gate, write_users},
    project::{Project, our_gate},
    timing::Cost,
};

const GATE_010: &str = "010-relational-retrieval-key";

fn row(name: &str, usual: &str, cost: impl Fn(u64) -> Cost) {
    let [once, tenfold] = [1, 10].map(|times| Cost::median(|| cost(times)));
    println!("| {name} | {usual} | {once} | {tenfold} |");
}

pub fn commands() {
    println!("\n| command | usual input | usual | ten times that |\n|---|---|---|---|");
    let on_seeds = |name, times: u64| our_gate(name, 100..100 + 3 * times);
    for (name, gate) in [
        ("the quickstart, 3 seeds", "quickstart"),
        ("Gate 010, 3 seeds", GATE_010),
    ] {
        row("`check`", name, |times| {
            Cost::of(&Project::with_gate(&on_seeds(gate, times)), "check g")
        });
    }
    row("`freeze`", "the quickstart, 3 seeds", |times| {
        Cost::of(
            &Project::with_gate(&on_seeds("quickstart", times)),
            "freeze g",
        )
    });
    row(
        "`rehearse`",
        "Gate 010, 10,000 runs that mostly reach GO",
        |times| {
            let arguments = format!(
                "rehearse g --scenario thrice_as_close --runs {}",
                10_000 * times
            );
            Cost::of(&Project::with_gate(&on_seeds(GATE_010, 1)), &arguments)
        },
    );
    row("`run`, sandbox", "the quickstart, 3 seeds", |times| {
        Cost::first_run(&on_seeds("quickstart", times), "")
    });
    row("`run`, commands", "100 cells of `echo`", |times| {
        Cost::first_run(&command_gate(100 * times), "")
    });

    let tables = [1, 10].map(|times| {
        let project = Project::with_gate(TABLE);
        write_users(&project.path("users.csv"), 100_000 * times);
        project.decide("g");
        project
    });
    let table = |times| &tables[usize::from(times > 1)];
    row("`run`, table", "100,000 rows", |times| {
        let data = table(times).path("users.csv");
        Cost::first_run(TABLE, &format!("--data '{}'", data.display()))
    });
    for (name, arguments) in [
        ("`verify`", "verify"),
        ("`eval`", "eval g 'median(revenue over user)'"),
    ] {
        row(name, "100,000 rows", |times| {
            Cost::of(table(times), arguments)
        });
    }
    row("`replicate`", "the quickstart, 1 block", |times| {
        let project = Project::with_gate(&on_seeds("quickstart", 1));
        project.decide("g");
        Cost::of(
            &project,
            &format!("replicate g --seeds 200..{}", 200 + 3 * times),
        )
    });
    let roots = [1, 10].map(|times| many_gates(100 * times));
    for command in ["status", "verify"] {
        row(
            &format!("`{command}`"),
            "100 decided gates in git",
            |times| Cost::of(&roots[usize::from(times > 1)], command),
        );
    }
}

/// Each is decided in a root of its own and then copied in, since a freeze reads every other log.
fn many_gates(count: u64) -> Project {
    let root = Project::new();
    for at in 0..count {
        let (one, name) = (Project::new(), format!("g{at}"));
        one.write(
            &format!("specs/{name}.toml"),
            format!("# {name}\n{}", command_gate(3)),
        )
        .decide(&name);
        root.copy(&one.path(""), ".");
    }
    root.commit();
    root
}
