//! Nine published studies, against figures that were recomputed with SciPy.

use serde_json::Value;

use crate::project::{Project, assert_has, repository};

struct Case {
    project: Project,
    verdict: Value,
}

impl Case {
    #[track_caller]
    fn decided(folder: &str, verdict: &str) -> Self {
        let project = Project::new();
        project.copy(&repository().join("engine/tests/cases").join(folder), ".");
        let case = Self {
            verdict: project.decide("gate"),
            project,
        };
        assert_eq!(case.verdict["verdict"], verdict);
        case.project.gatec("verify gate.toml").ok();
        case
    }

    /// `figures` lists a column's rows, each to as many digits as it is written with.
    #[track_caller]
    fn has(&self, column: &str, figures: &str) -> &Self {
        let (table, name) = column.split_once('.').unwrap();
        let rows = self.verdict["tables"][table].as_array().unwrap();
        let figures: Vec<&str> = figures.split(", ").collect();
        assert_eq!(rows.len(), figures.len(), "{column}");
        for (row, figure) in rows.iter().zip(figures) {
            let (digits, _) = figure.split_once('e').unwrap_or((figure, ""));
            let decimals = digits.split_once('.').map_or(0, |(_, rest)| rest.len());
            let found = match &row[name] {
                Value::Number(x) if digits == figure => {
                    format!("{:.decimals$}", x.as_f64().unwrap())
                }
                Value::Number(x) => format!("{:.decimals$e}", x.as_f64().unwrap()),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            assert_eq!(found, figure, "{column}");
        }
        self
    }

    #[track_caller]
    fn says(&self, sentence: &str) -> &Self {
        assert_has(&self.project.read("verdicts/gate.md"), sentence);
        self
    }
}

#[test]
fn continual_learning() {
    Case::decided("continual-learning", "AMBIGUOUS")
        .has("gain.m", "0.001712")
        .has("gain.std_error", "0.000174");
}

#[test]
fn the_hole_and_the_overlap_in_the_continual_learning_rule_are_closed() {
    for (first, rest, verdict) in [(-0.0001, 0.004, "AMBIGUOUS"), (-0.003, -0.003, "LOSS")] {
        let project = Project::new();
        project.copy(
            &repository().join("engine/tests/cases/continual-learning"),
            ".",
        );
        let row = |seed| {
            format!(
                "{seed},0.8,{:.4}\n",
                0.8 + if seed == 0 { first } else { rest }
            )
        };
        let rows: String = (0..10).map(row).collect();
        project.write("results.csv", format!("seed,control,treatment\n{rows}"));
        assert_eq!(project.decide("gate")["verdict"], verdict);
    }
}

#[test]
fn action_localisation() {
    Case::decided("action-localisation", "ADOPT")
        .has("readings.worst", "0.294, -0.286, -0.324")
        .has("readings.by_worst", "false, false, false")
        .has("readings.average", "0.394, -0.210, -0.286")
        .has("readings.by_average", "true, false, false")
        .has("readings.by_rounded_worst", "true, false, false")
        .says("**ADOPT**: `average` is 0.3943, which is at least 0.3, at 1 of 3 cells (arm T1)");
}

#[test]
fn flight_control() {
    Case::decided("flight-control", "FAIL")
        .has("seeds.primary", "false, true, false")
        .has("seeds.consistent", "false, true, false")
        .has("seeds.feedback_helps", "true, true, true")
        .has("seeds.gain_less_worst_flight", "3.21, 4.00, -0.47")
        .has("older_model.gain_on_it", "-22.825");
}

#[test]
fn robot_policy() {
    Case::decided("robot-policy", "SOME-SUPPORTED")
        .has("claims.p", "4.211e-13, 0.06755, 3.101e-9")
        .has("claims.adjusted", "1.263e-12, 0.06755, 6.203e-9")
        .has("claims.finding", "SUPPORTED, n.s., SUPPORTED")
        .has("claims.one_sided", "0.0000, 0.0338, 0.0000")
        .says("claim H1; claim H3");
}

#[test]
fn expert_routing() {
    let case = Case::decided("expert-routing", "DROP-IN");
    case.has("pooled.m", "0.048")
        .has("pooled.lo", "-0.50")
        .has("pooled.hi", "0.60")
        .has("pooled.p_above_low", "0.0060")
        .has("pooled.p_below_high", "0.0086")
        .has("pooled.flip_p", "0.875")
        .has("regimes.lo", "-0.87, 0.40")
        .has("regimes.hi", "-0.22, 0.88")
        .has("pairs.d", "-0.66, 0.53, -0.32, 0.80, -0.65, 0.59");
    assert_eq!(case.verdict["rungs"][2]["state"], "holds");
}

#[test]
fn coding_agents() {
    Case::decided("coding-agents", "SUPPORTED")
        .has("arms.dropped_share", "0.0000, 0.0017")
        .has("effect.p", "2.8e-20")
        .has("effect.difference", "-16.1")
        .has("effect.lo", "-19.6")
        .has("effect.hi", "-12.7");
}

#[test]
fn drone_calibration() {
    Case::decided("drone-calibration", "CLOSE")
        .has("parts.separates", "false")
        .has("parts.trend", "false")
        .has("parts.calibrated_already", "true")
        .has("both_rings.rise", "0.0253")
        .has("both_rings.drop", "0.0260")
        .has("both_rings.no_auc", "2")
        .has("both_rings.passes", "false")
        .has("warn_ring.rise", "0.0086")
        .has("warn_ring.drop", "0.0001")
        .has("warn_ring.no_auc", "1")
        .has("warn_ring.passes", "true");
}

#[test]
fn llm_serving() {
    let labels = "regression, no change, inconclusive, no change, inconclusive, inconclusive";
    Case::decided("llm-serving", "REGRESSION")
        .has("tests.ratio", "1.064, 0.996, 1.032, 0.994, 0.862, 0.995")
        .has("tests.lo", "1.024, 0.995, 0.999, 0.971, 0.745, 0.948")
        .has("tests.hi", "1.106, 0.996, 1.066, 1.017, 0.997, 1.044")
        .has("tests.p", "0.00632, 8.48e-8, 0.0533, 0.563, 0.0465, 0.796")
        .has(
            "tests.median_ratio",
            "1.047, 0.996, 1.028, 0.990, 0.829, 1.002",
        )
        .has("tests.label", labels)
        .has("tests.agrees", "true, true, true, true, true, true")
        .has("first_three.ratio", "1.06, 1, 1, 1, 1, 1")
        .has("first_three.lo", "0.981, 1, 1, 1, 1, 1")
        .has("first_three.hi", "1.146, 1, 1, 1, 1, 1");
}

#[test]
fn game_retention() {
    Case::decided("game-retention", "INCONCLUSIVE")
        .has("days.lift", "-0.59, -0.82")
        .has("days.p_higher", "0.9628, 0.9992")
        .has("days.p_lower", "0.0372, 0.0008")
        .has("checks.day_1_fell", "true")
        .has("checks.even_split_p", "0.0087");
}
