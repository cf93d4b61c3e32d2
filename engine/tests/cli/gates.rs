//! Small gates that many tests start from.

use crate::project::Project;

/// GO on [`SCORES`].
pub const TABLE: &str = r#"# A test gate.
format = 1
title = "Is the new model better?"
hypothesis = "It is."
seeds = [0, 1, 2]

[bars]
gain = 0.1

[arms]
old = { role = "baseline" }
new = { role = "treatment" }

[table]
path = "results.csv"
measures = ["score", "size"]
blind = ["size"]

[stats]
gain = "score[new] - score[old]"

[[ladder]]
verdict = "NOT-TESTABLE"
any.too_small = "any(size < 10 over seed, arm)"

[[ladder]]
verdict = "GO"
all.gains = "all(gain >= bars.gain over seed)"
consequence = "Ship it."

[[ladder]]
verdict = "STOP"
any.loses = "mean(gain over seed) <= 0"

[[ladder]]
verdict = "PARTIAL"
otherwise = true

[report.gains]
gain = "gain"
"#;

pub const SCORES: &str = "seed,arm,score,size
0,old,0.5,20
0,new,0.7,20
1,old,0.6,20
1,new,0.7,20
2,old,0.4,20
2,new,0.9,20
";

/// A draft named `g`, whose table does not exist yet.
pub fn table() -> Project {
    Project::with_gate(TABLE)
}

/// `g`, with its GO.
pub fn decided() -> Project {
    let project = table();
    project.gatec("freeze g").ok();
    project.write("results.csv", SCORES).gatec("run g").ok();
    project
}
