//! The repository's gates, and trial-select against the peer.

use std::{path::Path, process::Command};

use gatec::{flow::Sealed, record::Place, sandbox::Isa};

use crate::{
    project::{Project, our_gate},
    timing::Cost,
};

pub fn against_peer(peer: &Path) {
    let spec = our_gate("trial-select", 0..1);
    let narrow = match Isa::available().contains(&Isa::Avx2) {
        true => "--isa avx2",
        false => "--isa portable",
    };
    let costs = Cost::each([
        &|| Cost::once(&mut Command::new(peer)),
        &|| Cost::first_run(&spec, ""),
        &|| Cost::first_run(&spec, narrow),
    ]);
    println!("\n| trial-select at seed 0 | time and memory | times the peer |\n|---|---|---|");
    for (name, cost) in ["the peer", "gatec", &format!("`{narrow}`")]
        .iter()
        .zip(&costs)
    {
        println!(
            "| {name} | {cost} | {:.0} |",
            costs[0].seconds / cost.seconds
        );
    }
}

pub fn cores() {
    println!("\n| trial-select | one core | every core | times as fast |\n|---|---|---|---|");
    for (name, seeds) in [("at seed 0", 0..1), ("at both its seeds", 0..2)] {
        let spec = our_gate("trial-select", seeds);
        let [one, all] = Cost::each([&|| Cost::first_run(&spec, "--threads 1"), &|| {
            Cost::first_run(&spec, "")
        }]);
        println!(
            "| {name} | {one} | {all} | {:.2} |",
            one.seconds / all.seconds
        );
    }
}

pub fn gates() {
    println!(
        "\n| gate, less `reproduce` | time and memory | rollouts | ns per rollout |\n|---|---|---|---|"
    );
    let gates = [
        ("trial-select", 0..2),
        ("warm-start", 0..1),
        ("quickstart", 0..3),
        ("004-cbr-retain", 0..3),
        ("010-relational-retrieval-key", 0..3),
        ("011-relational-retrieval-key", 0..3),
    ];
    for (name, seeds) in gates {
        let spec = our_gate(name, seeds.start + 100..seeds.end + 100);
        let (cost, rollouts) = (Cost::median(|| Cost::first_run(&spec, "")), rollouts(&spec));
        println!(
            "| {name} | {cost} | {rollouts} | {:.0} |",
            cost.seconds * 1e9 / rollouts as f64
        );
    }
}

/// Those of the builds, and of the fits that the observations hold.
fn rollouts(spec: &str) -> u64 {
    let project = Project::with_gate(spec);
    project.decide("g");
    let builds = project.gatec("check g --json").ok().json()[0]["cost"]["build_rollouts"]
        .as_u64()
        .unwrap();
    let gate = Sealed::open(&Place::of(&project.path("specs/g.toml")).unwrap()).unwrap();
    let (decided, gate) = (gate.decided().unwrap(), &gate.gate);
    let arms = gate
        .designs(&gate.spec.seeds()[..1], &gate.scope)
        .unwrap()
        .remove(0)
        .arms;
    let fits = decided
        .evaluator
        .observations()
        .get(gate.grid.find_measure("d").unwrap());
    let cells = fits.iter().flat_map(|fits| fits.cells.iter());
    builds
        + cells
            .map(|&cell| {
                arms[gate.grid.axes.position("arm", cell) as usize]
                    .fit
                    .rollouts()
            })
            .sum::<u64>()
}
