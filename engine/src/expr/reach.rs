//! What an expression reads.

use std::collections::BTreeSet;

use super::{Keep, NodeId, Op, Program};
use crate::data::{Axes, Need, Needs};

impl Program {
    /// The nodes at and under `roots`, children first.
    pub fn under(&self, roots: impl IntoIterator<Item = NodeId>) -> BTreeSet<NodeId> {
        let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(node) = pending.pop() {
            if found.insert(node) {
                pending.extend(self[node].op.children());
            }
        }
        found
    }

    /// The measures, arm by arm, on which the value of `root` depends.
    pub fn needs(&self, root: NodeId, axes: &Axes) -> Needs {
        let need = |(node, arm): (NodeId, Option<u32>)| match self[node].op {
            Op::Measure(measure) => Some(Need { measure, arm }),
            _ => None,
        };
        self.reach(root, axes)
            .into_iter()
            .filter_map(need)
            .collect()
    }

    /// Each node under `root`, with each of its arms that `root` depends on.
    pub(super) fn reach(&self, root: NodeId, axes: &Axes) -> BTreeSet<(NodeId, Option<u32>)> {
        let arm_axis = axes.arm();
        let arms = |node: NodeId| arm_axis.and_then(|axis| self[node].domain.labels(axis));
        let whole = |node: NodeId| match arms(node) {
            Some(arms) => arms.iter().map(|&arm| (node, Some(arm))).collect(),
            None => vec![(node, None)],
        };
        let (mut found, mut pending, mut taken_whole) =
            (BTreeSet::new(), whole(root), BTreeSet::new());
        while let Some((node, arm)) = pending.pop() {
            if !found.insert((node, arm)) {
                continue;
            }
            let op = &self[node].op;
            let arm = match op {
                Op::Select {
                    axis,
                    labels,
                    keep: Keep::Nothing,
                    ..
                } if Some(*axis) == arm_axis => Some(labels[0]),
                _ => arm.filter(|_| !arm_axis.is_some_and(|axis| op.mixes(axis))),
            };
            for child in op.children() {
                if arm.is_some() && arms(child).is_some() {
                    pending.push((child, arm));
                } else if taken_whole.insert(child) {
                    pending.extend(whole(child));
                }
            }
        }
        found
    }
}
