//! One broken spec for each kind of error: what is said, and the text that it points at.

use crate::{
    gates::TABLE,
    project::{Project, assert_has},
};

const SANDBOX: &str = include_str!("../../templates/sandbox/gate.toml");

/// Each case is an edit, the text under the error, and parts of its message and help.
fn check(spec: &str, cases: &[(&str, &str, &str, &str)]) {
    for &(old, new, place, words) in cases {
        assert_has(spec, old);
        let edited = spec.replacen(old, new, 1);
        let answer = Project::with_gate(&edited)
            .gatec("check g --json")
            .exits(1)
            .json();
        let problem = &answer[0]["problems"][0];
        let said = format!(
            "{} {}",
            problem["message"].as_str().unwrap(),
            problem["help"].as_str().unwrap_or_default()
        );
        words.split("...").for_each(|part| assert_has(&said, part));
        let at = |key: &str| problem[key].as_u64().unwrap() as usize - 1;
        let pointed: String = edited
            .lines()
            .nth(at("line"))
            .unwrap()
            .chars()
            .skip(at("column"))
            .collect();
        assert!(pointed.starts_with(place), "{said}: points at `{pointed}`");
    }
}

#[test]
fn unknown_names_are_pointed_at_with_their_near_miss() {
    check(
        TABLE,
        &[
            ("seeds =", "seds =", "seds", "unknown key `seds`...`seeds`"),
            (
                "consequence",
                "consequnce",
                "consequnce",
                "did you mean `consequence`?",
            ),
            (
                "role = \"baseline\"",
                "rol = \"baseline\"",
                "rol",
                "did you mean `role`?",
            ),
            (
                "\"baseline\"",
                "\"baselin\"",
                "\"baselin",
                "did you mean `baseline`?",
            ),
            (
                "bars.gain",
                "bars.gian",
                "bars.gian",
                "unknown bar `gian`...`gain`",
            ),
            ("score[new]", "score[nwe]", "nwe", "did you mean `new`?"),
            ("score[new]", "scor[new]", "scor[", "did you mean `score`?"),
            (
                "gain over seed) <=",
                "gain over sed) <=",
                "sed",
                "unknown axis `sed`...`seed`",
            ),
            ("mean(gain", "maen(gain", "maen", "did you mean `mean`?"),
            (
                "score[new] - score[old]",
                "score[\\\"new\\\"] - score[\\u006fld] - é",
                "é",
                "unknown name `é`",
            ),
            (
                "blind = [\"size\"]",
                "blind = [\"siz\"]",
                "\"siz\"",
                "did you mean `size`?",
            ),
        ],
    );
}

#[test]
fn a_rule_must_be_whole() {
    check(
        TABLE,
        &[
            (
                "all(gain >= bars.gain over seed)",
                "gain >= bars.gain",
                "\"gain >=",
                "each `seed`...`all(...`any(...`count(",
            ),
            (
                "over seed) <= 0",
                "over seed)",
                "mean(",
                "is a number, where true or false is needed",
            ),
            ("over seed) <= 0", "over seed <= 0", "<=", "`)`"),
            (
                "otherwise = true",
                "any.x = \"true\"",
                "",
                "the last rung is not `otherwise`",
            ),
            (
                "consequence = \"Ship it.\"",
                "any.x = \"true\"",
                "",
                "`any` clauses, or `all` clauses",
            ),
            ("\"STOP\"", "\"HALT\"", "\"HALT\"", "has no class"),
            (
                "\"STOP\"",
                "\"STOP\"\nclass = \"go\"",
                "\"go\"",
                "`STOP` cannot count as GO",
            ),
            (
                "[stats]",
                "[diagnostics]",
                "gain >=",
                "may not reach the diagnostic `gain`",
            ),
            (
                "\"treatment\"",
                "\"diagnostic\"",
                "\"any(size",
                "may not reach the diagnostic arm `new`",
            ),
            (
                "score[new] - score[old]",
                "gain + 1",
                "gain + 1",
                "in terms of itself",
            ),
            ("[0, 1, 2]", "[0, 1, 1]", "1]", "`1` is listed twice"),
            (
                "gain = 0.1",
                "gain = \"0.1\"",
                "\"0.1\"",
                "must be a number",
            ),
            (
                "[table]",
                "[escalate]\nwhen = \"true\"\ngoals = 9\n[table]",
                "escalate",
                "needs a `[sandbox]`",
            ),
        ],
    );
}

#[test]
fn a_sandbox_is_checked_before_it_runs() {
    check(
        SANDBOX,
        &[
            (
                "from = \"open\"",
                "from = \"opne\"",
                "\"opne\"",
                "unknown repertoire...`open`",
            ),
            (
                ", from = \"open\"",
                "",
                "random",
                "missing key `from`, which `random` needs",
            ),
            (
                "\"zero\"",
                "\"zero\", key = [\"bc\"]",
                "key",
                "`zero` takes no `key`",
            ),
            (
                "\"nearest\", from",
                "\"nearest\", key = [\"z(bd)\"], from",
                "bd",
                "unknown descriptor...`bc`",
            ),
            (
                "variant = \"seed\"",
                "variant = \"sed + 1\"",
                "sed",
                "did you mean `seed`?",
            ),
            (
                "variant = \"seed\"",
                "variant = \"seed - 1\"",
                "seed - 1",
                "leaves the range",
            ),
            (
                "walls = \"room\"",
                "walls = \"rom\"",
                "\"rom\"",
                "did you mean `room`?",
            ),
            (
                "[sandbox]",
                "[escalate]\nwhen = \"true\"\ngoals = 48\n[sandbox]\nrng = \"philox\"",
                "escalate",
                "under `philox`",
            ),
            (
                "[arms]",
                "[screen]\nvary.lcg = {}\nshow.x = \"d[cold]\"\n[arms]",
                "\"d[",
                "blind measures only",
            ),
        ],
    );
}

#[test]
fn all_errors_come_at_once_and_none_twice() {
    let edits = [
        ("title", "titel"),
        ("gain = 0.1", "gain = true"),
        ("score[old]", "score[odl]"),
        ("(size <", "(sise <"),
    ];
    let spec = edits.iter().fold(TABLE.to_owned(), |spec, (old, new)| {
        spec.replacen(old, new, 1)
    });
    let ran = Project::with_gate(&spec)
        .gatec("check g")
        .exits(1)
        .says("has 5 errors");
    for part in [
        "`titel`",
        "missing key `title`",
        "must be a number",
        "`odl`",
        "`sise`",
        "specs/g.toml:20:",
    ] {
        assert_has(&ran.stderr, part);
    }
    assert_eq!(ran.stdout, "");
}
