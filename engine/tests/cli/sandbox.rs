//! The repository's own gates, in temporary copies.

use std::ops::Range;

use clap::ValueEnum;
use gatec::sandbox::Isa;
use serde_json::{Value, json};

use crate::{
    gates::{SCORES, TABLE},
    project::{Project, assert_has, our_gate, repository},
    verify::forge,
};

const GATE_010: &str = "010-relational-retrieval-key";

fn on_seeds(name: &str, seeds: Range<u64>) -> Project {
    Project::with_gate(&our_gate(name, seeds))
}

/// A text matches exactly, and a number within `tolerance` of the published one.
#[track_caller]
fn assert_published(table: &Value, file: &str, tolerance: fn(f64) -> f64) {
    let mut published =
        csv::Reader::from_path(repository().join("engine/tests/vectors").join(file)).unwrap();
    let header = published.headers().unwrap().clone();
    let rows: Vec<_> = published.records().map(Result::unwrap).collect();
    assert_eq!(table.as_array().unwrap().len(), rows.len());
    for (ours, theirs) in table.as_array().unwrap().iter().zip(&rows) {
        assert!(ours.as_object().unwrap().keys().eq(&header));
        for (name, field) in header.iter().zip(theirs) {
            match field.parse::<f64>() {
                Ok(number) => assert!(
                    (ours[name].as_f64().unwrap() - number).abs() <= tolerance(number),
                    "{name} in {ours}"
                ),
                Err(_) => assert_eq!(ours[name], field),
            }
        }
    }
}

fn column(table: &Value, name: &str) -> Value {
    table
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row[name].clone())
        .collect()
}

#[test]
fn gate_010_gives_its_published_table_with_no_fit() {
    let project = on_seeds(GATE_010, 0..3);
    let verdict = project.decide("g");
    assert_eq!(verdict["verdict"], "NOT-TESTABLE");
    assert_published(&verdict["tables"]["prefit"], "gate-010-prefit.csv", |_| {
        0.0005
    });
    let repertoires = &verdict["tables"]["repertoires"];
    assert_eq!(column(repertoires, "elites"), json!([3659, 4749, 3617]));
    assert_eq!(
        column(repertoires, "rewired_two_hop_pairs"),
        json!([1327, 1319, 1325])
    );
    assert_eq!(column(repertoires, "rel_active"), json!([16, 16, 16]));
    assert_has(
        &project.read("verdicts/g.md"),
        "6 to 11 against a floor of 12, at 9 of 9 cells",
    );
    let observations = project.read("verdicts/g/observations.csv");
    let mut header = observations.lines().next().unwrap().split(',');
    assert!(!header.any(|name| ["d", "d_start", "hit", "draws"].contains(&name)));
}

#[test]
fn a_screen_gives_what_a_gate_with_that_base_would() {
    let screened = on_seeds(GATE_010, 100..102).decide("g");
    let screen = screened["screen"].as_array().unwrap();
    assert_eq!(screen.len(), 2 * 4 * 6);
    let rows: Value = screen
        .iter()
        .filter(|row| row["base"] == "proj" && row["value"] == 20260806)
        .cloned()
        .collect();
    let other = on_seeds(GATE_010, 100..102)
        .edit("specs/g.toml", "proj = 20260804", "proj = 20260806")
        .decide("g");
    for name in ["proj_vs_bc", "rewire_vs_bc"] {
        assert_eq!(
            column(&rows, name),
            column(&other["tables"]["prefit"], name)
        );
    }
    assert_ne!(
        column(&rows, "proj_vs_bc"),
        column(&screened["tables"]["prefit"], "proj_vs_bc")
    );
}

#[test]
fn the_two_earlier_results_match_their_published_figures() {
    for (name, seeds, expected, table) in [
        ("warm-start", 1, "GO", "means"),
        ("trial-select", 2, "PARTIAL", "ratios"),
    ] {
        let verdict = on_seeds(name, 0..seeds).decide("g");
        assert_eq!(verdict["verdict"], expected);
        assert_published(
            &verdict["tables"][table],
            &format!("{name}.csv"),
            |number| number * 1e-5,
        );
        assert_eq!(
            on_seeds(name, 100..101).decide("g")["tables"][table][0]["seed"],
            100
        );
    }
}

/// Small enough for the portable kernel, with every kind of part.
fn small(name: &str) -> Project {
    let project = on_seeds(name, 100..102);
    let spec = project
        .read("specs/g.toml")
        .replace("13205", "900")
        .replace("26410", "1800")
        .replace("iterations = 29", "iterations = 2");
    let spec = spec
        .replace("iterations = 30", "iterations = 2")
        .replace("iterations == 30", "iterations == 2");
    let defaults = "rng = \"chacha\"\nbuild.budget = 900\nfit.iterations = 2";
    project.write(
        "specs/g.toml",
        spec.replace("rng = \"chacha\"", defaults)
            .replace("n_eff = 12", "n_eff = 1")
            .replace("n_dec = 8", "n_dec = 5"),
    );
    project
}

#[test]
fn the_bytes_are_the_same_on_any_thread_count_and_instruction_set() {
    for name in ["004-cbr-retain", "011-relational-retrieval-key"] {
        let stored = |flags: &str| {
            let project = small(name);
            project.gatec("freeze g").ok();
            project.gatec(&format!("run g {flags}")).ok();
            ["verdict.json", "observations.csv"]
                .map(|file| project.read(&format!("verdicts/g/{file}")))
        };
        let first = stored("--threads 1");
        assert_has(&first[1], ",d,");
        for isa in Isa::available() {
            let flags = format!(
                "--threads 2 --isa {}",
                isa.to_possible_value().unwrap().get_name()
            );
            assert!(stored(&flags) == first, "{name} differs with {flags}");
        }
    }
}

#[test]
fn escalation_adds_goals_only_where_it_holds_and_confirms() {
    let project = small("004-cbr-retain");
    let verdict = project.decide("g");
    let first = project
        .gatec("eval g --json 'count(decidable where goal < 24 over goal)'")
        .ok()
        .json();
    let cells = verdict["tables"]["cells"].as_array().unwrap();
    let escalated = cells
        .iter()
        .filter(|cell| cell["goals"] == 48)
        .map(|cell| json!({ "seed": cell["seed"], "target": cell["target"] }));
    assert_eq!(verdict["escalated"], escalated.collect::<Value>());
    assert!(
        (1..cells.len()).contains(&verdict["escalated"].as_array().unwrap().len()),
        "{first}"
    );
    project
        .gatec("run g")
        .ok()
        .prints("measuring again gave the same observations");
}

#[test]
fn a_gate_that_does_not_reproduce_gives_not_testable() {
    let project = small("004-cbr-retain");
    project.gatec("freeze g").ok();
    for name in ["sound", "unsound"] {
        let spec = format!("# {name}\n{}", TABLE) + "[contract]\nreproduce = ['g']\n";
        project
            .write(&format!("specs/{name}.toml"), spec)
            .gatec(&format!("freeze {name}"))
            .ok();
    }
    project.write("results.csv", SCORES);
    project
        .gatec("run sound")
        .exits(1)
        .says("cannot reproduce `g`");
    project.gatec("run g").ok();
    project.gatec("run sound --require go").ok();
    // No verdict or report moves with a diagnostic's last digits, so only measuring again can catch this.
    let observations = project.read("verdicts/g/observations.csv");
    let row = observations
        .lines()
        .find(|row| row.contains(",near_b,") && row.len() > 48)
        .unwrap();
    let (start, rest) = row.rsplit_once('.').unwrap();
    let nudged = format!(
        "{start}.{}{}{}",
        &rest[..16],
        if &rest[16..17] == "1" { 5 } else { 1 },
        &rest[17..]
    );
    forge(&project, "verdicts/g/observations.csv", row, &nudged);
    project.gatec("verify g").ok();
    project.gatec("run g").exits(3).says("measured again");
    project
        .gatec("run unsound --require go")
        .exits(12)
        .prints("did not give the record of g");
}

#[test]
fn replication_runs_disjoint_blocks_by_position_and_the_verdict_stands() {
    let project = small("004-cbr-retain");
    let verdict = project.decide("g");
    project
        .gatec("replicate g --seeds 101..103")
        .exits(1)
        .says("seed 101 is not fresh");
    project
        .gatec("replicate g --seeds 200..203")
        .exits(2)
        .says("blocks of 2");
    project
        .gatec("replicate g --seeds 200..202")
        .ok()
        .prints("of 1 block");
    let blocks = project
        .gatec("replicate g --seeds 200..=203 --json")
        .ok()
        .json();
    assert_eq!(
        column(&blocks["blocks"], "seeds"),
        json!([[200, 201], [202, 203]])
    );
    assert_eq!(project.json("verdicts/g/verdict.json"), verdict);
    assert_has(&project.read("verdicts/g.md"), "of 2 blocks");

    let direct = small("004-cbr-retain")
        .edit("specs/g.toml", "[100, 101]", "[202, 203]")
        .decide("g");
    assert_eq!(blocks["blocks"][1]["verdict"], direct["verdict"]);
    project.gatec("verify").ok();
    project
        .edit("verdicts/g/replicate-202.csv", "202,room,0,", "202,room,1,")
        .gatec("verify")
        .exits(3);
}
