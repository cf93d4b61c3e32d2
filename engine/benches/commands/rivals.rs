//! The same rule as a gate and as a pandas or SciPy script, which must agree.

use std::path::Path;

use serde_json::Value;

use crate::{
    inputs::{TABLE, write_users, write_values},
    project::{Project, repository},
    timing::Cost,
};

const BOOTSTRAP: &str = include_str!("../rivals/bootstrap.toml");

pub fn compare(python: &str) {
    println!("\n| job | gatec | the script | times as fast |\n|---|---|---|---|");
    let project = Project::new();
    let data = project.path("data.csv");
    let script = |name: &str| {
        let script = repository().join("engine/benches/rivals").join(name);
        Cost::once(project.program(python).arg(&script).arg(&data))
    };

    write_users(&data, 1_000_000);
    let [ours, theirs] = Cost::each([&|| gate(TABLE, &data), &|| script("table.py")]);
    assert_agree(&ours, &theirs, 1e-9);
    println!(
        "| a million rows | {ours} | {theirs} | {:.1} |",
        theirs.seconds / ours.seconds
    );

    write_values(&data, 1000);
    // With one draw, the same run has everything but the resampling.
    let one_draw = BOOTSTRAP.replace("draws = 10000", "draws = 1");
    let [theirs, ours, rest] = Cost::each([
        &|| script("bootstrap.py"),
        &|| gate(BOOTSTRAP, &data),
        &|| gate(&one_draw, &data),
    ]);
    let call = assert_agree(&ours, &theirs, 0.03)["seconds"]
        .as_f64()
        .unwrap();
    println!(
        "| 10,000 resamples of 1,000 values | {ours} | {theirs} | {:.0} |",
        theirs.seconds / ours.seconds
    );
    let resampling = ours.seconds - rest.seconds;
    println!(
        "| the resampling alone | {:.1} ms | {:.0} ms | {:.0} |",
        resampling * 1e3,
        call * 1e3,
        call / resampling
    );
}

fn gate(spec: &str, data: &Path) -> Cost {
    Cost::first_run(spec, &format!("--data '{}'", data.display()))
}

/// Gives what the script printed.
fn assert_agree(ours: &Cost, theirs: &Cost, tolerance: f64) -> Value {
    let [ours, theirs] =
        [ours, theirs].map(|cost| serde_json::from_str::<Value>(&cost.stdout).unwrap());
    assert_eq!(ours["verdict"], theirs["verdict"]);
    for (name, value) in ours["tables"]["result"][0].as_object().unwrap() {
        let (ours, theirs) = (value.as_f64().unwrap(), theirs[name].as_f64().unwrap());
        assert!(
            (ours - theirs).abs() <= tolerance * theirs.abs(),
            "{name} is {ours} and {theirs}"
        );
    }
    theirs
}
