//! Writes the nodes of a program out as terms.

use foldhash::HashMap;

use super::{Form, Layout, Model, Term, TermId, Traits};
use crate::{
    analysis::{budget::Budget, measures},
    data::{AxisId, AxisSet, Cell, Extent, Grid, value},
    expr::{Cellwise, Keep, NodeId, Op, Reducer},
    gate::{Clause, Gate, Join},
};

const STEPS_PER_VISIT: u64 = 4;
const STEPS_PER_TERM: u64 = 20;

/// Where a node is read.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub cell: Cell,
    /// The axes on which it stands for any label.
    pub any: AxisSet,
    /// The axis that a bootstrap draws anew, and which draw this is.
    pub draw: Option<(AxisId, u32)>,
}

/// With a layout it writes out made-up data of that shape. With none it writes out all possible
/// data, for a proof. Every step gives `None` once the budget is spent.
pub struct Grounder<'a> {
    pub(super) gate: &'a Gate,
    pub(super) layout: Option<&'a Layout>,
    pub(super) budget: &'a mut Budget,
    pub model: Model,
    /// For each node, whether it may lack cells.
    pub(super) sparse: Vec<bool>,
    known: HashMap<(NodeId, Place), TermId>,
}

impl<'a> Grounder<'a> {
    pub fn new(gate: &'a Gate, layout: Option<&'a Layout>, budget: &'a mut Budget) -> Option<Self> {
        let (program, axes) = (&gate.program, &gate.grid.axes);
        let mut sparse: Vec<bool> = Vec::new();
        for node in program.ids().map(|id| &program[id]) {
            let is_uneven = |axis| layout.is_none() && axes[axis].extent != Extent::Closed;
            let own = node.domain.axes();
            let inherits = node.op.children().iter().any(|child| sparse[child.index()]);
            sparse.push(own.iter().any(is_uneven) || (inherits && !own.is_empty()));
        }
        let mut grounder = Self {
            gate,
            layout,
            budget,
            model: Model::default(),
            sparse,
            known: HashMap::default(),
        };
        grounder.model.contract = grounder.joined(Join::All, &gate.rule.asserts)?.0;
        for rung in &gate.rule.rungs {
            let terms = grounder.joined(rung.join, &rung.clauses)?;
            grounder.model.rungs.push(terms);
        }
        Some(grounder)
    }

    pub fn at(&mut self, node: NodeId, cell: Cell) -> Option<TermId> {
        self.term(
            node,
            Place {
                cell,
                ..Place::default()
            },
        )
    }

    /// A term that stands for each cell of the node.
    pub fn anywhere(&mut self, node: NodeId) -> Option<TermId> {
        let any = self.gate.program[node].domain.axes();
        self.term(
            node,
            Place {
                any,
                ..Place::default()
            },
        )
    }

    fn joined(&mut self, join: Join, clauses: &[Clause]) -> Option<(TermId, Vec<TermId>)> {
        let terms = clauses
            .iter()
            .map(|clause| self.at(clause.node, Cell::ORIGIN));
        let terms: Vec<TermId> = terms.collect::<Option<_>>()?;
        let joined = match join {
            _ if terms.is_empty() => self.model.constant(1.0),
            Join::Any => self.reduced(Reducer::Any, terms.clone()),
            Join::All | Join::Otherwise => self.reduced(Reducer::All, terms.clone()),
        };
        Some((joined, terms))
    }

    pub(super) fn grid(&self) -> &'a Grid {
        self.layout.map_or(&self.gate.grid, |layout| &layout.grid)
    }

    pub(super) fn term(&mut self, node: NodeId, mut place: Place) -> Option<TermId> {
        let own = self.gate.program[node].domain.axes();
        place.any = place.any.shared(own);
        place.cell = (place.cell).project(self.grid().axes.mask(own.without(place.any)));
        if let Some(layout) = self.layout {
            place.cell = layout.fold(place.cell, own.without(layout.labelled));
        }
        self.budget.spend(STEPS_PER_VISIT)?;
        if let Some(&known) = self.known.get(&(node, place)) {
            return Some(known);
        }
        self.budget.spend(STEPS_PER_TERM)?;
        let mut term = self.write(node, place)?;
        if own.is_empty() && self.model.traits(term).skippable {
            term = self.model.add(Term::new(Form::Single, vec![term]));
        }
        self.known.insert((node, place), term);
        Some(term)
    }

    pub(super) fn terms(&mut self, nodes: &[NodeId], place: Place) -> Option<Vec<TermId>> {
        nodes.iter().map(|&node| self.term(node, place)).collect()
    }

    fn write(&mut self, id: NodeId, mut place: Place) -> Option<TermId> {
        let (node, axes) = (&self.gate.program[id], &self.grid().axes);
        let position = |axis: &AxisId| place.cell.label(axes[*axis].field);
        Some(match &node.op {
            Op::Constant(number, _) | Op::Named(_, number) => self.model.constant(number.get()),
            Op::Measure(measure) => {
                let fold = |layout: &Layout| layout.fold(place.cell, node.domain.axes());
                let cell = self.layout.map_or(place.cell, fold);
                let mut traits = measures::traits(self.gate, *measure);
                traits.skippable |= self.sparse[id.index()];
                self.model
                    .leaf(Form::Datum(*measure, cell, place.any), traits)
            }
            Op::Labels { .. } | Op::IsLabel(..) if !place.any.is_empty() => {
                let boolean = matches!(node.op, Op::IsLabel(..));
                let traits = Traits {
                    whole: boolean,
                    boolean,
                    skippable: true,
                };
                self.model.leaf(Form::AnyLabel(id), traits)
            }
            Op::Labels { axis, values, .. } => self
                .model
                .constant(values.get(position(axis) as usize)?.get()),
            Op::IsLabel(axis, label, at) => {
                let is_named = || axes.label(*axis, place.cell) == label;
                let is_it = at.map_or_else(is_named, |at| at == position(axis));
                self.model.constant(value::boolean(is_it))
            }
            Op::Select {
                of,
                axis,
                labels,
                keep,
            } => {
                if *keep == Keep::Nothing {
                    place.cell = place.cell.with(axes[*axis].field, labels[0]);
                }
                self.term(*of, place)?
            }
            Op::Apply(function, arguments) => self.apply(*function, arguments, place)?,
            Op::Reduce(reduction) => self.reduce(reduction, place)?,
            Op::Adjust { method, of, over } => self.adjust(id, *method, *of, *over, place)?,
            Op::Bootstrap(bootstrap) => self.bootstrap(bootstrap, place)?,
        })
    }

    pub(super) fn origin(&self, nodes: Vec<NodeId>) -> Vec<NodeId> {
        let is_sparse = nodes.iter().any(|node| self.sparse[node.index()]);
        if is_sparse { nodes } else { Vec::new() }
    }

    fn apply(&mut self, function: Cellwise, nodes: &[NodeId], place: Place) -> Option<TermId> {
        let arguments = self.terms(nodes, place)?;
        let is_array = |node: &NodeId| !self.gate.program[*node].domain.axes().is_empty();
        let arrays: Vec<NodeId> = nodes.iter().copied().filter(is_array).collect();
        let origin = if arrays.len() > 1 {
            self.origin(arrays)
        } else {
            Vec::new()
        };
        let (form, arguments) = match function {
            Cellwise::Compare(comparison) => {
                let (order, is_mirrored) = self.model.order(arguments[0], arguments[1]);
                let comparison = if is_mirrored {
                    comparison.mirrored()
                } else {
                    comparison
                };
                (Form::Holds(comparison), vec![order])
            }
            Cellwise::Subtract if origin.is_empty() => {
                return Some(self.model.difference(arguments[0], arguments[1]));
            }
            _ => (Form::Apply(function), arguments),
        };
        Some(self.model.add(Term {
            form,
            arguments,
            origin,
        }))
    }
}
