//! Operators, and how arrays meet.

use super::{Compiler, Frame, Operand, every};
use crate::{
    data::{AxisId, Domain, Kind},
    expr::{Cellwise, Comparison, Keep, NodeId, Op, Syntax},
    spec::{Problem, Spot},
};

impl Compiler<'_> {
    pub(super) fn operator(
        &mut self,
        operator: Cellwise,
        operands: &[Syntax],
        spot: &Spot,
        frame: &Frame,
    ) -> Option<NodeId> {
        let mut all_of = |kind| {
            every(
                operands
                    .iter()
                    .map(|operand| self.value_of_kind(operand, kind, frame)),
            )
        };
        let (arguments, kind) = match operator {
            Cellwise::Compare(Comparison::Equal | Comparison::Unequal) => {
                let operands = every(operands.iter().map(|operand| self.operand(operand, frame)))?;
                return self.equality(operator, &operands[0], &operands[1], spot);
            }
            Cellwise::If => {
                let condition = self.value_of_kind(&operands[0], Kind::Boolean, frame);
                let branches = every(operands[1..].iter().map(|branch| self.value(branch, frame)))?;
                let kind = self.common_kind([branches[0], branches[1]], spot)?;
                (vec![condition?, branches[0], branches[1]], kind)
            }
            Cellwise::Not | Cellwise::And | Cellwise::Or => (all_of(Kind::Boolean)?, Kind::Boolean),
            Cellwise::Compare(_) => (all_of(Kind::Number)?, Kind::Boolean),
            _ => (all_of(Kind::Number)?, Kind::Number),
        };
        self.apply(operator, arguments, kind, spot)
    }

    pub(super) fn apply(
        &mut self,
        function: Cellwise,
        mut arguments: Vec<NodeId>,
        kind: Kind,
        spot: &Spot,
    ) -> Option<NodeId> {
        let domain = self.meet(&mut arguments, Default::default(), spot)?;
        self.insert(Op::Apply(function, arguments), kind, domain, spot)
    }

    /// Narrows the nodes to the labels that they share, on every axis but those `apart`.
    pub(super) fn meet(
        &mut self,
        nodes: &mut [NodeId],
        apart: crate::data::AxisSet,
        spot: &Spot,
    ) -> Option<Domain> {
        let domain = nodes
            .iter()
            .fold(Domain::default(), |domain, &node| {
                domain.meet(&self.program[node].domain)
            })
            .without(apart);
        for axis in domain.axes().without(self.grid.axes.open()).iter() {
            let shared = domain.labels(axis)?;
            if shared.is_empty() {
                let message = format!(
                    "these values have no label of `{}` in common",
                    self.grid.axes[axis].name
                );
                return self.fail(
                    Problem::new(spot.clone(), message)
                        .help("arrays pair by label: reduce each one first"),
                );
            }
            for node in nodes.iter_mut() {
                if self.program[*node]
                    .domain
                    .labels(axis)
                    .is_some_and(|own| own != shared)
                {
                    *node = self.selection(*node, axis, shared.clone(), Keep::Shared, spot)?;
                }
            }
        }
        Some(domain)
    }

    fn equality(
        &mut self,
        operator: Cellwise,
        left: &Operand,
        right: &Operand,
        spot: &Spot,
    ) -> Option<NodeId> {
        for (one, other) in [(left, right), (right, left)] {
            if let (Some(axis), Some(label)) = (one.axis, &other.label)
                && self.is_meant_as_label(axis, label, other)
            {
                let is_label = self.is_label_of(axis, label, &other.spot)?;
                let is_equal = operator == Cellwise::Compare(Comparison::Equal);
                return if is_equal {
                    Some(is_label)
                } else {
                    self.apply(Cellwise::Not, vec![is_label], Kind::Boolean, spot)
                };
            }
        }
        let sides = every([left, right].map(|side| self.as_value(side)))?;
        if self.common_kind([sides[0], sides[1]], spot)? == Kind::Text {
            self.check_text_occurs(sides[0], sides[1], &right.spot)?;
            self.check_text_occurs(sides[1], sides[0], &left.spot)?;
        }
        self.apply(operator, sides, Kind::Boolean, spot)
    }

    fn is_meant_as_label(&self, axis: AxisId, label: &str, operand: &Operand) -> bool {
        let is_literal = operand.node.is_none_or(|node| {
            matches!(self.program[node].op, Op::Constant(..)) && self.program[node].name.is_none()
        });
        (is_literal && operand.axis.is_none())
            || self.grid.axes[axis].labels.position(label).is_some()
    }

    fn is_label_of(&mut self, axis: AxisId, label: &str, spot: &Spot) -> Option<NodeId> {
        let known = &self.grid.axes[axis];
        if !known.is_open() && known.labels.position(label).is_none() {
            return self.fail(Problem::unknown(
                spot.clone(),
                &known.name,
                label,
                known.labels.iter(),
            ));
        }
        let position = known.labels.position(label);
        let domain = Domain::full(&self.grid.axes, axis.into());
        self.insert(
            Op::IsLabel(axis, label.to_owned(), position),
            Kind::Boolean,
            domain,
            spot,
        )
    }

    fn common_kind(&mut self, nodes: [NodeId; 2], spot: &Spot) -> Option<Kind> {
        let kinds = nodes.map(|node| self.program[node].kind);
        let kind = if kinds[0] == kinds[1] || kinds.contains(&Kind::Text) {
            kinds[usize::from(kinds[1] == Kind::Text)]
        } else {
            Kind::Number
        };
        every(nodes.map(|node| self.expect(node, kind, spot.clone()))).map(|_| kind)
    }

    /// Catches `label == "WNI"` where `label` can only give other texts.
    fn check_text_occurs(&mut self, value: NodeId, literal: NodeId, spot: &Spot) -> Option<()> {
        let Op::Constant(text, _) = self.program[literal].op else {
            return Some(());
        };
        let (mut possible, mut seen, mut pending) =
            (Vec::new(), std::collections::BTreeSet::new(), vec![value]);
        while let Some(node) = pending.pop() {
            match &self.program[self.program.unselected(node)].op {
                _ if !seen.insert(node) => {}
                Op::Constant(text, _) if node != value => possible.push(*text),
                Op::Apply(Cellwise::If, arguments) => pending.extend(&arguments[1..]),
                _ => return Some(()),
            }
        }
        if possible.contains(&text) {
            return Some(());
        }
        let known = possible.iter().map(|text| self.grid.text(text.get()));
        self.fail(Problem::unknown(
            spot.clone(),
            "text",
            self.grid.text(text.get()),
            known,
        ))
    }
}
