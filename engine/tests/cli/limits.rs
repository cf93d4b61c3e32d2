//! Each stated limit refuses what is past it, within a cap on memory and on processor time.
#![cfg(target_os = "linux")]

use std::fs::{self, File};

use crate::{
    gates::{self, SCORES, TABLE},
    project::{Project, Ran, SPEC, assert_has, our_gate, repository},
};

/// Asserts that the command fails and names a limit of `figure`, as the manual does.
#[track_caller]
fn refuses(project: &Project, arguments: &str, figure: &str) {
    let capped = format!("ulimit -d 400000 && ulimit -t 20 && exec \"$0\" --threads 2 {arguments}");
    let ran = Ran::of((project.program("sh")).args(["-c", &capped, env!("CARGO_BIN_EXE_gatec")]));
    assert!(matches!(ran.code, Some(1 | 2)), "{}", ran.stderr);
    let words = ran.stderr.split_whitespace().filter(|word| *word != "│");
    assert_has(&Vec::from_iter(words).join(" "), figure);
    let manual = fs::read_to_string(repository().join("docs/limits.md")).unwrap();
    let number = figure.split(' ').next().unwrap();
    assert_has(&manual.replace(',', ""), &number.replace(',', ""));
}

#[track_caller]
fn spec_is_refused(spec: &str, figure: &str) {
    refuses(&Project::with_gate(spec), "check g", figure);
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn labels(count: usize) -> String {
    format!("{:?}", Vec::from_iter(0..count))
}

fn with_stats(lines: &str) -> String {
    TABLE.replace("[stats]", &format!("[stats]\n{lines}"))
}

fn with_axes(lines: &str) -> String {
    TABLE.replace("[bars]", &format!("[axes]\n{lines}\n[bars]"))
}

#[test]
fn the_shape_of_a_spec() {
    spec_is_refused(&format!("{TABLE}#{}", "x".repeat(1 << 20)), "1 MiB");
    let endless = Project::with_gate(TABLE);
    let file = File::options().write(true).open(endless.path(SPEC));
    file.unwrap().set_len(1 << 36).unwrap();
    refuses(&endless, "check g", "1 MiB");

    let many = with_stats(&each(5001, |at| format!("s{at} = '1'\n")));
    spec_is_refused(&many, "5,000 keys");
    spec_is_refused(&TABLE.replace("[0, 1, 2]", &labels(50_001)), "50,000 seeds");
    let nested = format!("{}{}", "[".repeat(17), "]".repeat(17));
    spec_is_refused(&TABLE.replace("[0, 1, 2]", &nested), "16 levels");
    let axes = with_axes(&each(15, |at| format!("a{at} = [0]\n")));
    spec_is_refused(&axes, "16 axes");
    let long = "x".repeat(1001);
    spec_is_refused(&with_stats(&format!("{long} = '1'")), "1,000 bytes");
    spec_is_refused(&with_stats(&format!("s = '{long}'")), "1,000 bytes");
    spec_is_refused(&with_axes(&format!("a = ['{long}']")), "1,000 bytes");
    let scenarios = each(33, |at| {
        format!("[scenarios.s{at}]\nhypothesis_holds = true\n")
    });
    spec_is_refused(&format!("{TABLE}{scenarios}"), "32 scenarios");
}

#[test]
fn the_nesting_of_expressions_and_statistics() {
    for piece in [
        "(",
        "-",
        "abs(",
        "1 + ",
        "2 ^ ",
        "not ",
        "if true then 1 else ",
    ] {
        let deep = format!("s = '{}1'", piece.repeat(40_000));
        spec_is_refused(&with_stats(&deep), "128 levels");
    }
    let chain = |links: usize, body: &dyn Fn(usize) -> String| {
        let lines = each(links, |at| format!("'s{at}(x)' = '{}'\n", body(at + 1)));
        with_stats(&format!("top = 's0(score)'\n{lines}'s{links}(x)' = 'x'"))
    };
    spec_is_refused(&chain(40, &|next| format!("s{next}(x)")), "32 statistics");
    let tall = |next| format!("s{next}(x){}", " + 1".repeat(100));
    spec_is_refused(&chain(5, &tall), "400 levels");
    let doubling = |next| format!("s{next}(x + 1) * s{next}(x * 2)");
    spec_is_refused(&chain(30, &doubling), "200,000 operations");
    let broad = chain(12, &doubling).replace("[0, 1, 2]", &labels(40_000));
    spec_is_refused(&broad, "50,000,000 steps");
}

#[test]
fn the_size_of_a_run() {
    let grid = with_axes(&format!("a = {0}\nb = {0}", labels(2000)));
    spec_is_refused(&grid, "20,000,000 cells");
    let test = "p = \"sign_flip_p(gain over seed, side = 'less', seed = 1, draws = 1000001)\"";
    spec_is_refused(&with_stats(test), "1,000,000 resamples");
    let draws = "b = \"bootstrap_ci(mean(gain over seed), resample = seed, level = 0.9, side = 'lower', seed = 1, draws = 1000000)\"";
    let wide = with_stats(draws).replace("[bars]", &format!("axes.a = {}\n[bars]", labels(21)));
    spec_is_refused(&wide, "20,000,000 cells");

    let long = "[sandbox]\nfit.iterations = 1000000\nfit.pairs = 4096";
    let long = our_gate("quickstart", 0..3).replace("[sandbox]", long);
    spec_is_refused(&long, "100,000,000,000 rollouts");
    let padded = format!("fit.stream = '{}seed'\n", "0 + ".repeat(100));
    let streams =
        our_gate("quickstart", 0..10_000).replace("[sandbox]\n", &format!("[sandbox]\n{padded}"));
    spec_is_refused(&streams, "50,000,000 steps");
    let screen = our_gate("010-relational-retrieval-key", 0..3)
        .replace("[20260805, 20260806, 20260807]", &labels(51));
    spec_is_refused(&screen, "100 values");
}

#[test]
fn the_size_of_a_table() {
    let project = gates::table();
    project.gatec("freeze g").ok();
    let file = File::create(project.path("results.csv")).unwrap();
    file.set_len((2 << 30) + 1).unwrap();
    refuses(&project, "run g", "2 GiB");
    project.write("results.csv", "title\n".repeat(101) + SCORES);
    refuses(&project, "run g", "100 rows");
    project.write("results.csv", "title\n".repeat(100) + SCORES);
    project.gatec("run g").ok();

    let wide = with_axes(&format!("a = {0}\nb = {0}", labels(400)));
    let headers = "columns = { score = '{a} {b}', size = 'n {a} {b}' }\nblind";
    spec_is_refused(&wide.replace("blind", headers), "100,000 columns");

    let crossed = Project::with_gate(
        r#"format = 1
        title = "T"
        hypothesis = "H"
        axes = { a = "open", b = "open" }
        tables.x = { path = "r.csv", each = ["a"], measures = ["x"] }
        tables.y = { path = "r.csv", each = ["b"], measures = ["y"] }
        ladder = [{ verdict = "GO", all.c = "any(x > y over a, b)" }, { verdict = "STOP", otherwise = true }]"#,
    );
    let rows = each(5000, |at| format!("{at},{at},1,2\n"));
    crossed.write("r.csv", format!("a,b,x,y\n{rows}"));
    crossed.gatec("freeze g").ok();
    refuses(&crossed, "run g", "20,000,000 cells");
}

#[test]
fn what_a_command_prints() {
    for (script, figure) in [
        ("cat /dev/zero", "64 MiB"),
        ("yes $(printf %099999d 0)", "1 GiB"),
        ("cat /dev/zero >&2", "1 GiB"),
    ] {
        let source = format!("[commands.loud]\nrun = ['sh', '-c', '{script}']");
        let project =
            Project::with_gate(&TABLE.replace("[table]\npath = \"results.csv\"", &source));
        refuses(&project, "run g --trial", figure);
    }
}

#[test]
fn notes_replications_and_rehearsals() {
    let project = gates::decided();
    let note = format!("note g --kind erratum {}", "x".repeat(65_537));
    refuses(&project, &note, "64 KiB");
    refuses(
        &project,
        "replicate g --seeds 10..99999999999",
        "10,000 seeds",
    );
    refuses(&project, "rehearse g --runs 10000001", "10000000");
    refuses(&project, "rehearse g --sweep seeds=10001", "10,000 seeds");
    let values = each(100, |at| format!(",{at}"));
    let sweep = format!("rehearse g --sweep bars.gain=1{values}");
    refuses(&project, &sweep, "100 values");

    let large = Project::with_gate(&TABLE.replace("[0, 1, 2]", &labels(40_000)));
    refuses(
        &large,
        "rehearse g --runs 10000000",
        "1,000,000,000,000 steps",
    );
    let grid = with_axes(&format!("a = {0}\nb = {0}", labels(1000)));
    let scenario = "[scenarios.s]\nhypothesis_holds = true";
    let grid = grid.replace("over seed", "over a, b, seed") + scenario;
    spec_is_refused(&grid, "10,000,000 made-up values");
}
