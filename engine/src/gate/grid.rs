//! The axes and measures that a spec declares.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::{
    data::{Axes, Axis, AxisSet, Domain, Extent, Grid, Kind, Labels, Measure, MeasureId, Origin},
    expr::is_name,
    limits,
    source::sandbox,
    spec::{AxisLabels, Measures, Problem, Spec, SpecPath, Spot},
    words::counted,
};

/// The grid, and the measures whose kind is left to their use.
pub fn declare(spec: &Spec, problems: &mut Vec<Problem>) -> Option<(Grid, BTreeSet<MeasureId>)> {
    check_shared_labels(spec, problems);
    let axes = match &spec.sandbox {
        Some(written) => sandbox::axes(spec, written),
        None => own_axes(spec, problems),
    };
    let Some(axes) = Axes::new(axes) else {
        let message = format!(
            "this is past the limit of {} axes, of which 5 may be open",
            limits::AXES
        );
        problems.push(Problem::new(Spot::Key(SpecPath::of("axes")), message));
        return None;
    };
    let mut declarer = Declarer {
        grid: Grid {
            measures: (spec.sandbox.iter())
                .flat_map(|written| sandbox::measures(spec, written, &axes))
                .collect(),
            axes,
            ..Grid::default()
        },
        untyped: BTreeSet::new(),
        problems,
    };
    for (at, (path, table)) in spec.all_tables().enumerate() {
        let each = declarer.each(&path, table.each.as_deref());
        declarer.add(
            &path,
            Origin::Table(at),
            each,
            &table.measures,
            &table.blind,
        );
    }
    for (at, (name, command)) in spec.commands.iter().enumerate() {
        let path = SpecPath::of("commands").at(name);
        let mut each = declarer.each(&path, command.each.as_deref());
        if command.each.is_none() {
            each = each.without(declarer.grid.axes.open());
        }
        declarer.add(
            &path,
            Origin::Command(at),
            each,
            &command.measures,
            &command.blind,
        );
    }
    let Declarer { grid, untyped, .. } = declarer;
    if let Some(measure) = grid
        .measures
        .iter()
        .find(|m| m.domain.size() > limits::CELLS)
    {
        let (name, limit) = (&measure.name, counted(limits::CELLS, "cell"));
        let key = if spec.sandbox.is_some() {
            "sandbox"
        } else {
            "axes"
        };
        let message = format!("`{name}` is past the limit of {limit} in a grid");
        problems.push(Problem::new(Spot::Key(SpecPath::of(key)), message));
        return None;
    }
    Some((grid, untyped))
}

fn check_shared_labels(spec: &Spec, problems: &mut Vec<Problem>) {
    let seeds = spec.seeds().iter().enumerate();
    check_labels(
        seeds.map(|(at, seed)| (SpecPath::of("seeds").at(at).into(), seed.to_string())),
        problems,
    );
    let mut keyed = vec![(SpecPath::of("arms"), Vec::from_iter(spec.arms.keys()))];
    if let Some(written) = &spec.sandbox {
        let path = |key| SpecPath::of("sandbox").at(key);
        keyed.extend([
            (path("targets"), written.targets.keys().collect()),
            (path("repertoires"), written.repertoires.keys().collect()),
            (path("descriptors"), written.descriptors.keys().collect()),
        ]);
    }
    for (path, keys) in keyed {
        let labels = keys
            .into_iter()
            .map(|key| (Spot::Key(path.at(key)), key.clone()));
        check_labels(labels, problems);
    }
}

fn check_labels(labels: impl Iterator<Item = (Spot, String)>, problems: &mut Vec<Problem>) {
    let mut seen = HashSet::default();
    for (spot, label) in labels {
        if label.is_empty() || label.trim() != label || label.contains(char::is_control) {
            let message = "a label is one line of text, with no space around it";
            problems.push(Problem::new(spot, message));
        } else if let Some(label) = seen.replace(label) {
            problems.push(Problem::new(spot, format!("`{label}` is listed twice")));
        }
    }
}

/// `seed`, the closed axes, `arm`, and then the open axes.
fn own_axes(spec: &Spec, problems: &mut Vec<Problem>) -> Vec<Axis> {
    let seeds: Labels = spec.seeds().iter().map(u64::to_string).collect();
    let (mut closed, mut open) = (vec![Axis::new("seed", Extent::Closed, seeds)], Vec::new());
    for (name, labels) in &spec.axes {
        let path = SpecPath::of("axes").at(name);
        match labels {
            _ if !is_name(name) => problems.push(Problem::not_a_name(Spot::Key(path), name)),
            _ if name == "seed" || name == "arm" => problems.push(
                Problem::new(Spot::Key(path), format!("`{name}` is a built-in axis"))
                    .help("list its labels in `seeds` or `[arms]`, or give this axis another name"),
            ),
            AxisLabels::Open(word) => {
                if word != "open" {
                    let message = "an axis is a list of labels, or \"open\"";
                    problems.push(Problem::new(path, message));
                }
                open.push(Axis::new(name, Extent::Open, Labels::default()));
            }
            AxisLabels::Listed(labels) => {
                let texts = labels.iter().map(ToString::to_string);
                let spots = (0..).map(|at: usize| path.at(at).into());
                check_labels(spots.zip(texts.clone()), problems);
                closed.push(Axis::new(name, Extent::Closed, texts.collect()));
            }
        }
    }
    closed.push(Axis::new("arm", Extent::Closed, spec.arms.keys().collect()));
    closed.retain(|axis| !axis.labels.is_empty());
    [closed, open].concat()
}

struct Declarer<'a> {
    grid: Grid,
    untyped: BTreeSet<MeasureId>,
    problems: &'a mut Vec<Problem>,
}

impl Declarer<'_> {
    fn each(&mut self, source: &SpecPath, names: Option<&[String]>) -> AxisSet {
        let axes = &self.grid.axes;
        let Some(names) = names else {
            return axes.all();
        };
        let found = names.iter().enumerate().filter_map(|(at, name)| {
            let unknown = || {
                Problem::unknown(
                    source.at("each").at(at),
                    "axis",
                    name,
                    axes.names(axes.all()),
                )
            };
            axes.find(name)
                .ok_or_else(|| self.problems.push(unknown()))
                .ok()
        });
        found.collect()
    }

    fn add(
        &mut self,
        source: &SpecPath,
        origin: Origin,
        each: AxisSet,
        measures: &Measures,
        blind: &[String],
    ) {
        let entries = measures.entries(&source.at("measures"));
        let names = || entries.iter().map(|(_, name, _)| *name);
        for (at, name) in blind.iter().enumerate() {
            if !names().any(|known| known == name) {
                let spot = source.at("blind").at(at);
                self.problems
                    .push(Problem::unknown(spot, "measure", name, names()));
            }
        }
        let domain = Domain::full(&self.grid.axes, each);
        for (path, name, kind) in entries.iter().cloned() {
            if !is_name(name) {
                let problem = Problem::not_a_name(Spot::Key(path), name);
                self.problems.push(problem);
            } else if self.grid.find_measure(name).is_some() || self.grid.axes.find(name).is_some()
            {
                let message = format!("`{name}` is already a measure or an axis");
                self.problems.push(Problem::new(Spot::Key(path), message));
            } else {
                self.untyped.extend(
                    kind.is_none()
                        .then_some(MeasureId(self.grid.measures.len())),
                );
                self.grid.measures.push(Measure {
                    name: name.to_owned(),
                    kind: kind.unwrap_or(Kind::Number),
                    domain: domain.clone(),
                    blind: blind.iter().any(|known| known == name),
                    origin,
                });
            }
        }
    }
}
