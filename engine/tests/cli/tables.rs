//! Every form of table gives the clean file's observations, or a message that names the cause.

use crate::project::{Project, Ran, SPEC};

const CLEAN: &str = "seed,arm,score\n0,old,0.5\n0,new,1.75\n1,old,-2\n1,new,0.125\n";
const STORED: &str = "verdicts/g/observations.csv";

/// Two seeds by two arms. `keys` go under `[table]`.
pub fn gate(path: &str, keys: &str) -> Project {
    Project::with_gate(&format!(
        r#"format = 1
title = "T"
hypothesis = "H"
seeds = [0, 1]
arms = {{ old = {{ role = "baseline" }}, new = {{ role = "treatment" }} }}
ladder = [
    {{ verdict = "GO", all.gains = "all(score[new] > score[old] over seed)" }},
    {{ verdict = "STOP", otherwise = true }},
]
[table]
path = "{path}"
measures = ["score"]
{keys}"#
    ))
}

#[track_caller]
pub fn run(project: &Project, path: &str, content: impl AsRef<[u8]>) -> Ran {
    project.gatec("freeze g").ok();
    project.write(path, content).gatec("run g")
}

#[track_caller]
fn is_clean(path: &str, keys: &str, content: impl AsRef<[u8]>) {
    let project = gate(path, keys);
    run(&project, path, content).ok();
    assert_eq!(project.read(STORED), CLEAN);
}

#[track_caller]
fn refused(path: &str, content: impl AsRef<[u8]>) -> Ran {
    let project = gate(path, "");
    let ran = run(&project, path, content).exits(1).says(path);
    assert!(!project.path(STORED).exists());
    ran
}

#[test]
fn text_as_spreadsheets_and_windows_save_it() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        let text = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
        text.encode_utf16().flat_map(bytes).collect()
    };
    is_clean("r.tsv", "", CLEAN.replace(',', "\t"));
    is_clean("r.txt", "", utf16(u16::to_le_bytes));
    is_clean("r.csv", "", utf16(u16::to_be_bytes));
    is_clean("r.csv", "", format!("\u{feff}{CLEAN}"));
    is_clean("r.csv", "", CLEAN.replace('\n', "\r\n"));
    is_clean("r.csv", "", CLEAN.replace('\n', "\r"));
    is_clean("r.csv", "", CLEAN.replace(',', ";").replace('.', ","));
    is_clean("r.csv", "", format!("sep=;\n{}", CLEAN.replace(',', ";")));
    is_clean("r.csv", "", CLEAN.replace("1.75", "1.75E+00").trim_end());
    let latin1 = b"seed,arm,score,note\n0,old,0.5,caf\xe9\n0,new,1.75,\n1,old,-2,\n1,new,0.125,\n";
    is_clean("r.csv", "", latin1);
}

#[test]
fn headers_and_rows_as_people_lay_them_out() {
    is_clean("r.csv", "", CLEAN.replace(',', " , "));
    is_clean(
        "r.csv",
        "",
        CLEAN.replace("seed,arm,score", " Seed,ARM , \"Score\""),
    );
    is_clean("r.csv", "", CLEAN.replace('\n', "\n\n,,\n"));
    is_clean(
        "r.csv",
        "",
        format!("Scores, by seed\n\nsaved today,,\n{CLEAN}"),
    );
    is_clean("r.csv", "", CLEAN.replace("1,old", "seed,arm,score\n1,old"));
    is_clean(
        "r.csv",
        "",
        CLEAN.replace("1,old", "1,Old").replace("new", "NEW"),
    );
    let shuffled = ",score,arm,seed\n0,0.125,new,1\n1,0.5,old,0\n2,-2,old,1\n3,1.75,new,0\n";
    is_clean("r.csv", "", shuffled);
}

#[test]
fn wide_and_renamed_columns() {
    is_clean(
        "r.csv",
        "columns.score = '{arm}'",
        "seed,new,old\n0,1.75,0.5\n1,0.125,-2\n",
    );
    let one_row = "old 0,new 0,old 1,new 1\n0.5,1.75,-2,0.125\n";
    is_clean("r.csv", "columns.score = '{arm} {seed}'", one_row);
    let keys = "columns = { seed = 'Random seed', score = 'eval/acc' }";
    is_clean(
        "r.csv",
        keys,
        CLEAN
            .replace("seed", "Random seed")
            .replace("score", "eval/acc"),
    );
}

#[test]
fn exports_of_experiment_trackers() {
    let mlflow = "run_id,status,metrics.score,params.seed,params.arm,tags.mlflow.note.content
a1,FINISHED,0.5,0,old,\"two
lines, and \"\"quotes\"\"\"
a2,FAILED,,0,new,
a3,FINISHED,1.75,0,new,
a4,FINISHED,-2.0,1,old,
a5,FINISHED,0.125,1,new,
";
    is_clean("r.csv", "only.status = 'FINISHED'", mlflow);
    refused("r.csv", mlflow).says("line 5: seed 0, arm new is repeated from line 4");
    let quoted = CLEAN
        .lines()
        .map(|row| format!("\"Name\",\"{}\"\n", row.replace(',', "\",\"")));
    is_clean("r.csv", "", quoted.collect::<String>());
    let nested =
        objects(r#"{"config": {"seed": S, "arm": "A"}, "summary": {"score": X, "curve": [1]}}"#);
    is_clean("r.jsonl", "", nested.join("\n"));
}

fn objects(shape: &str) -> Vec<String> {
    let rows = CLEAN
        .lines()
        .skip(1)
        .map(|row| Vec::from_iter(row.split(',')));
    rows.map(|row| {
        shape
            .replace('S', row[0])
            .replace('A', row[1])
            .replace('X', row[2])
    })
    .collect()
}

#[test]
fn json_in_each_shape() {
    let rows = objects(r#"{"seed": S, "arm": "A", "score": X}"#);
    let list = format!("[{}]", rows.join(",\n"));
    is_clean("r.jsonl", "", rows.join("\r\n\r\n"));
    is_clean(
        "r.jsonl",
        "",
        objects(r#"{"seed ": "S", "arm": " A ", "score": "X"}"#).join("\n"),
    );
    is_clean("r.json", "", format!("\u{feff}{list}"));
    is_clean("r.json", "", format!(r#"{{"version": 2, "runs": {list}}}"#));
    let two_lists = format!(r#"{{"pilots": [{{"seed": 9}}], "runs": {list}}}"#);
    is_clean("r.json", "rows = 'runs'", &two_lists);
    refused("r.json", two_lists)
        .says("several lists of rows")
        .says("`rows`");
    let data = objects(r#"[S, "A", X]"#).join(",");
    is_clean(
        "r.json",
        "",
        format!(r#"{{"columns": ["seed", "arm", "score"], "data": [{data}]}}"#),
    );
    let columns = r#"{"seed": [0, 0, 1, 1], "arm": ["old", "new", "old", "new"],
        "score": {"3": 0.125, "0": 0.5, "1": 1.75, "2": -2}}"#;
    is_clean("r.json", "", columns);
    refused("r.jsonl", rows.join("\n").trim_end_matches('}')).says("line 4");
}

#[test]
fn a_number_with_two_readings_needs_the_key() {
    let thousands = "seed;arm;score\n0;old;1.250\n0;new;1.500\n1;old;7\n1;new;8\n";
    refused("r.csv", thousands)
        .says("line 2: `1.250` could be")
        .says("`decimal");
    refused("r.csv", thousands.replace('.', ",")).says("`1,250` could be");
    for (mark, stored) in [(',', "0,old,1250\n"), ('.', "0,old,1.25\n")] {
        let project = gate("r.csv", &format!("decimal = '{mark}'"));
        run(&project, "r.csv", thousands).ok();
        assert!(project.read(STORED).contains(stored));
    }
}

#[test]
fn a_missing_extra_or_repeated_cell_is_named() {
    refused("r.csv", CLEAN.replace("1,old,-2\n", "")).says("no row gives seed 1, arm old");
    refused("r.csv", format!("{CLEAN}\n2,old,1\n")).says("line 7: an extra cell, since seed `2`");
    refused("r.csv", CLEAN.replace("1,old", "1.0,old")).says("seed `1.0` is not registered");
    refused("r.csv", format!("title\r\n\r\n{CLEAN}0,new,1.75\n"))
        .says("line 8: seed 0, arm new is repeated from line 5");
}

#[test]
fn labels_that_differ_only_in_case_must_be_exact() {
    let project = gate("r.csv", "[axes]\nsize = ['mb', 'MB']");
    project.edit(SPEC, "over seed", "over seed, size");
    run(
        &project,
        "r.csv",
        "seed,arm,size,score\n0,old,MB,1\n0,old,Mb,1\n",
    )
    .exits(1)
    .says("line 3: an extra cell, since size `Mb`");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (old, new, cause) in [
        ("1.75", "1,75", "line 3: 4 fields, but the header has 3"),
        (",1.75", "", "line 3: 2 fields"),
        ("1.75", "\"1.75", "line 3: a quote is not closed"),
        ("1.75", "75%", "line 3: `score` has `75%`"),
        ("1.75", "1.75 ms", "which is not a number"),
        ("1.75", "9007199254740993", "would not stay exact"),
        ("score", "scores", "`columns.score`"),
        ("score", "Score,SCORE", "could be any of"),
        ("old", "\0", "NUL"),
        (CLEAN, "seed,arm,score\n", "has no rows"),
        (CLEAN, "", "is empty"),
    ] {
        refused("r.csv", CLEAN.replace(old, new)).says(cause);
    }
    let project = gate("r.xlsx", "");
    project
        .gatec(&format!("check {SPEC}"))
        .exits(1)
        .says("save the table as CSV");
}

#[test]
fn no_value_that_is_not_a_number_passes_a_bar() {
    let csv = ["NaN", "inf", "Infinity", "1e999", "", "n/a", "#DIV/0!"];
    let csv = csv.map(|value| ("r.csv", CLEAN.replace("1.75", value)));
    let lines = objects(r#"{"seed": S, "arm": "A", "score": X}"#).join("\n");
    let json = ["NaN", "Infinity", "null"].map(|value| ("r.jsonl", lines.replace("1.75", value)));
    for (path, content) in csv.into_iter().chain(json) {
        let project = gate(path, "");
        run(&project, path, content).ok().prints("NOT-TESTABLE");
        assert_eq!(project.read(STORED), CLEAN.replace("1.75", "NaN"));
    }
}
