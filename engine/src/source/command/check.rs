use std::{collections::BTreeSet, time::Duration};

use serde_json::Value;

use super::arguments::{arm_key, parameter, patterns};
use crate::{
    data::{AxisId, AxisSet, Grid, Origin},
    source::intake::Policy,
    spec::{Command, Document, Problem, Severity, Spec, SpecPath, Spot},
    words::{listed, quoted, suggest},
};

/// What is wrong with the commands' own keys.
pub fn check(spec: &Spec, document: &Document, grid: &Grid) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, (name, command)) in spec.commands.iter().enumerate() {
        let path = SpecPath::of("commands").at(name);
        problems.extend(timeout(name, command).err());
        problems.extend(program(command, &path));
        let Some(measure) = grid.measures_of(Origin::Command(index)).next() else {
            continue;
        };
        let each = grid[measure].domain.axes();
        if Policy::of(command.missing).is_some() && !each.shared(grid.axes.open()).is_empty() {
            let message = "a command with an open axis cannot drop cells";
            let help = "nothing says which labels a failed run would have printed, so list them in `[axes]`";
            problems.push(Problem::new(Spot::Key(path.at("missing")), message).help(help));
        }

        let (mut used, before) = (AxisSet::NONE, problems.len());
        for parsed in patterns(name, command) {
            let Ok((path, pattern)) = parsed.map_err(|problem| problems.push(problem)) else {
                continue;
            };
            for (name, span) in pattern.names() {
                let spot = Spot::Within(path.clone(), span);
                match placeholder(name, spot, each, &document.value["arms"], grid) {
                    Ok(axis) => used = used.union(axis.into()),
                    Err(problem) => problems.push(problem),
                }
            }
        }
        if problems.len() == before {
            let unused = each.without(used).iter().map(|axis| &grid.axes[axis]);
            problems.extend(unused.filter(|axis| axis.labels.len() > 1).map(|axis| {
                let name = &axis.name;
                let repeats = !matches!(&**name, "arm" | "seed");
                Problem::new(
                    path.at("run"),
                    format!("every `{name}` runs the same arguments"),
                )
                .help(format!(
                    "pass `{{{name}}}`, or leave `{name}` out of `each`"
                ))
                .severity(if repeats {
                    Severity::Information
                } else {
                    Severity::Warning
                })
            }));
        }
    }
    problems
}

/// The keys of the arms that some command reads.
pub fn arm_keys_used(spec: &Spec) -> BTreeSet<String> {
    let all = (spec.commands.iter()).flat_map(|(name, command)| patterns(name, command).flatten());
    let names = all.flat_map(|(_, pattern)| pattern.names().collect::<Vec<_>>());
    names
        .filter_map(|(name, _)| arm_key(name).map(str::to_owned))
        .collect()
}

pub(super) fn timeout(name: &str, command: &Command) -> Result<Option<Duration>, Problem> {
    let parse =
        |text: &String| match humantime::parse_duration(text) {
            // To the parser, `M` is a month.
            Ok(duration) if !duration.is_zero() && !text.contains('M') => Ok(duration),
            _ => {
                let path = SpecPath::of("commands").at(name).at("timeout");
                Err(Problem::new(path, format!("`{text}` is not a length of time"))
                .help("write one above zero with its unit, such as `90s`, `15m`, `1h 30m` or `2d`"))
            }
        };
    command.timeout.as_ref().map(parse).transpose()
}

fn program(command: &Command, path: &SpecPath) -> Option<Problem> {
    let first = path.at("run").at(0);
    match &command.run[..] {
        [program, ..] if program.trim().is_empty() => {
            Some(Problem::new(first, "the program has no name"))
        }
        [only] if only.contains(' ') => Some(
            Problem::new(
                first,
                "this is all one program's name, since there is no shell",
            )
            .help("give each argument its own string, as in `[\"python3\", \"train.py\"]`")
            .severity(Severity::Warning),
        ),
        run => (run.iter().position(|argument| argument.contains('\0')))
            .map(|at| Problem::new(path.at("run").at(at), "an argument cannot hold a NUL")),
    }
}

/// The axis that a placeholder varies with.
fn placeholder(
    name: &str,
    spot: Spot,
    each: AxisSet,
    arms: &Value,
    grid: &Grid,
) -> Result<AxisId, Problem> {
    let axis_name = arm_key(name).map_or(name, |_| "arm");
    let axis = match grid.axes.find(axis_name) {
        None => {
            let closed = grid.axes.names(each.without(grid.axes.open()));
            let help = format!(
                "for a brace itself write `{{{{` or `}}}}`; for an axis, {}",
                suggest(name, closed)
            );
            return Err(Problem::new(spot, format!("unknown placeholder `{name}`")).help(help));
        }
        Some(axis) if grid.axes[axis].is_open() => {
            return Err(Problem::new(
                spot,
                format!("`{axis_name}` is open, so it has no label to pass"),
            )
            .help("have the program print a JSON line for each label"));
        }
        Some(axis) if !each.contains(axis) => {
            return Err(Problem::new(
                spot,
                format!("the command does not run for each `{axis_name}`"),
            )
            .help("add that axis to `each`"));
        }
        Some(axis) => axis,
    };
    let Some(key) = arm_key(name) else {
        return Ok(axis);
    };
    let labels = grid.axes[axis].labels.iter();
    let lacking: Vec<_> = labels
        .filter(|&arm| parameter(&arms[arm], key).is_none())
        .collect();
    match lacking[..] {
        [] => Ok(axis),
        _ => Err(Problem::new(
            spot,
            format!(
                "no `{key}` is set for {}",
                listed(lacking.iter().map(quoted))
            ),
        )
        .help(format!(
            "give every arm in `[arms]` a string, number or boolean `{key}`"
        ))),
    }
}
