//! The shapes of made-up data that are worth trying, from the plainest.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    analysis::model::Layout,
    data::{AxisId, AxisSet, Extent, Labels},
    expr::{Cellwise, NodeId, Op, Reducer},
    gate::Gate,
};

/// Values repeat after this many labels, so a large axis costs the search little.
const LONGEST_PERIOD: u32 = 100;
const FEW_LABELS: u32 = 8;
const MANY_LABELS: f64 = 200.0;
const MOST_LABELS: f64 = 60_000.0;

/// How the rule uses each axis.
#[derive(Default)]
struct Uses {
    labelled: AxisSet,
    selected: AxisSet,
    /// Those over which it needs values that differ, as a mean or a test does.
    summarised: AxisSet,
    counted: AxisSet,
    /// The labels of open axes that it names.
    named: BTreeSet<(AxisId, String)>,
    /// The largest number that it compares anything with.
    largest_bar: f64,
}

impl Uses {
    fn of(gate: &Gate, nodes: &BTreeSet<NodeId>) -> Self {
        use Reducer as R;
        let mut uses = Self::default();
        let add = |set: &mut AxisSet, more: AxisSet| *set = set.union(more);
        for &node in nodes {
            match &gate.program[node].op {
                Op::Labels { axis, .. } => add(&mut uses.labelled, (*axis).into()),
                Op::IsLabel(axis, label, _) => {
                    add(&mut uses.labelled, (*axis).into());
                    uses.named.insert((*axis, label.clone()));
                }
                Op::Select { axis, .. } => add(&mut uses.selected, (*axis).into()),
                Op::Reduce(reduction) => match reduction.reducer {
                    R::All | R::Any | R::Min | R::Max => {}
                    R::Count => add(&mut uses.counted, reduction.over),
                    _ => add(&mut uses.summarised, reduction.over),
                },
                Op::Apply(Cellwise::Compare(_), sides) => {
                    for &side in sides {
                        if let Op::Constant(bar, _) | Op::Named(_, bar) = gate.program[side].op {
                            uses.largest_bar = uses.largest_bar.max(bar.get());
                        }
                    }
                }
                _ => {}
            }
        }
        uses
    }
}

/// `nodes` are those that the rule reads.
pub fn all(gate: &Gate, nodes: &BTreeSet<NodeId>) -> Vec<Layout> {
    let (uses, axes) = (Uses::of(gate, nodes), &gate.grid.axes);
    let apart = uses.labelled.union(uses.selected);
    let sampled = uses.summarised.union(uses.counted).shared(axes.open());
    let many = (2.0 * uses.largest_bar).clamp(MANY_LABELS, MOST_LABELS) as u32;
    // Data that are the same in every cell make the witness that is quickest to find and to read.
    let tied = axes
        .all()
        .without(apart.union(uses.summarised).union(sampled));
    let longest = sampled.iter().next_back();
    let shapes = [
        (tied, FEW_LABELS),
        (AxisSet::NONE, FEW_LABELS),
        (AxisSet::NONE, many),
        (AxisSet::NONE, 1),
    ];
    let mut layouts: Vec<Layout> = Vec::new();
    for (tied, length) in shapes {
        let mut layout = Layout {
            grid: gate.grid.clone(),
            lengths: BTreeMap::new(),
            periods: BTreeMap::new(),
            labelled: uses.labelled,
        };
        for axis in axes.all().iter() {
            let mut size = axes[axis].labels.len() as u32;
            if axes[axis].is_open() {
                let length = match length {
                    _ if Some(axis) == longest => length,
                    _ if sampled.contains(axis) => length.min(FEW_LABELS),
                    _ => length.min(2),
                };
                let labels = open_labels(&uses, axis, length);
                size = labels.len() as u32;
                layout.grid.axes.set_labels(axis, labels);
                layout.lengths.insert(axis, size);
            } else if let Some(sandbox) = &gate.spec.sandbox
                && axes[axis].extent == Extent::Ragged
                && axes[axis].name == "goal"
            {
                size = sandbox.goals.count();
                layout.lengths.insert(axis, size);
            }
            let period = match () {
                () if tied.contains(axis) => 1,
                () if apart.contains(axis) => size,
                () => size.min(LONGEST_PERIOD),
            };
            layout.periods.insert(axis, period.max(1));
        }
        let is_same =
            |other: &Layout| (&other.lengths, &other.periods) == (&layout.lengths, &layout.periods);
        if !layouts.iter().any(is_same) {
            layouts.push(layout);
        }
    }
    layouts
}

/// The labels that the rule names, and `others` more.
fn open_labels(uses: &Uses, axis: AxisId, others: u32) -> Labels {
    let named = uses.named.iter().filter(|(own, _)| *own == axis);
    let is_free = |label: &String| !uses.named.contains(&(axis, label.clone()));
    let numbered = (1_u32..).map(|at| at.to_string()).filter(is_free);
    (named.map(|(_, label)| label.clone()))
        .chain(numbered.take(others as usize))
        .collect()
}
