use std::collections::BTreeSet;

use super::{Compiler, every, site::Site};
use crate::{
    data::{AxisId, AxisSet, Kind},
    expr::{
        Bootstrap, NodeId, Op, Syntax,
        syntax::{Form, Word},
    },
    limits,
    stats::{Bound, Resampling},
    words::counted,
};

impl Compiler<'_> {
    pub(super) fn bootstrap(
        &mut self,
        level: NodeId,
        bound: Bound,
        resampling: Resampling,
        site: &Site,
    ) -> Option<NodeId> {
        let statistic = self.value_of_kind(&site.call.arguments[0].value, Kind::Number, site.frame);
        let (resampled, strata) = (
            self.axes_option("resample", site)?,
            self.axes_option("strata", site)?,
        );
        let (statistic, [axis]) = (
            statistic?,
            resampled.iter().collect::<Vec<_>>()[..]
                .try_into()
                .ok()
                .or_else(|| self.fail(site.misuse("needs one axis as `resample`")))?,
        );
        let (domain, name) = (
            self.program[statistic].domain.clone(),
            self.grid.axes[axis].name.clone(),
        );
        let under = self.program.under([statistic]);
        let drawn = self.drawn(&under, statistic, axis, strata);
        let lacking = drawn
            .iter()
            .find(|&&node| !self.program[node].domain.axes().covers(strata));
        let above_drawn = |node: &&NodeId| {
            !drawn.contains(node)
                && self
                    .program
                    .under([**node])
                    .iter()
                    .any(|under| drawn.contains(under))
        };
        let selects_axis = |node: &&NodeId| matches!(self.program[**node].op, Op::Select { axis: selected, .. } if selected == axis);
        let misuse = if domain.axes().contains(axis) || drawn.is_empty() {
            format!("needs a statistic that is reduced over `{name}`")
        } else if strata.contains(axis) {
            format!("cannot both resample `{name}` and keep it as strata")
        } else if under
            .iter()
            .any(|&node| matches!(self.program[node].op, Op::Bootstrap(_)))
        {
            "cannot hold another bootstrap".to_owned()
        } else if under
            .iter()
            .filter(selects_axis)
            .any(|node| above_drawn(&node))
        {
            format!("cannot select labels of `{name}` from values that it has resampled")
        } else if let Some(&node) = lacking {
            return self.require_axes(node, strata, site.spot).and(None);
        } else if domain.size().saturating_mul(resampling.draws as usize) > limits::CELLS {
            format!(
                "is past the limit of {}, counting each draw",
                counted(limits::CELLS, "cell")
            )
        } else {
            let bootstrap = Bootstrap {
                statistic,
                level,
                bound,
                axis,
                strata,
                resampling,
                drawn: drawn.into_iter().collect(),
            };
            return self.insert(Op::Bootstrap(bootstrap), Kind::Number, domain, site.spot);
        };
        self.fail(site.misuse(misuse))
    }

    fn axes_option(&mut self, name: &str, site: &Site) -> Option<AxisSet> {
        let items = match site.option(name) {
            Some(Syntax {
                form: Form::List(items),
                ..
            }) => items.iter().collect(),
            single => Vec::from_iter(single),
        };
        let axes = items.into_iter().map(|item| match &item.form {
            Form::Name(text) => self.axis(
                &Word {
                    span: item.span.clone(),
                    text: text.clone(),
                },
                site.frame,
            ),
            _ => self.fail(site.misuse(format!("takes axes as `{name}`"))),
        });
        every(axes).map(AxisSet::from_iter)
    }

    /// The topmost nodes that have `axis` and its strata, and no reduction over `axis` under them.
    fn drawn(
        &self,
        under: &BTreeSet<NodeId>,
        statistic: NodeId,
        axis: AxisId,
        strata: AxisSet,
    ) -> BTreeSet<NodeId> {
        let program = &*self.program;
        let mut mixed = BTreeSet::new();
        for &node in under {
            if program[node].op.mixes(axis)
                || program[node]
                    .op
                    .children()
                    .iter()
                    .any(|child| mixed.contains(child))
            {
                mixed.insert(node);
            }
        }
        let (mut drawn, mut seen, mut pending) =
            (BTreeSet::new(), BTreeSet::new(), vec![statistic]);
        while let Some(node) = pending.pop() {
            let (axes, children) = (program[node].domain.axes(), program[node].op.children());
            if !seen.insert(node) {
                continue;
            }
            if mixed.contains(&node)
                || (axes.contains(axis) && !axes.covers(strata) && !children.is_empty())
            {
                pending.extend(children);
            } else if axes.contains(axis) {
                drawn.insert(node);
            }
        }
        drawn
    }
}
