//! Calls of built-in functions.

use indexmap::IndexSet;

use super::{Compiler, Frame, every, site::Site};
use crate::{
    data::{AxisSet, Domain, Kind},
    expr::{
        Cellwise, NodeId, Op, Reducer, Reduction, Sample,
        builtins::{self, Callee},
        syntax::{Argument, Call, Word},
    },
    spec::{Problem, Spot},
};

impl Compiler<'_> {
    pub(super) fn call(&mut self, call: &Call, spot: &Spot, frame: &Frame) -> Option<NodeId> {
        let name = &call.name.text;
        let named = || builtins::ALL.iter().filter(|builtin| builtin.name == name);
        let fitting = named().find(|builtin| builtin.inputs.len() == call.arguments.len());
        let Some(builtin) = fitting.or(named().next()) else {
            return self.call_statistic(call, spot, frame);
        };
        let site = Site {
            call,
            builtin,
            spot,
            frame,
        };
        if let Some(problem) = site.wrong_shape() {
            return self.fail(problem);
        }
        let callee = self.callee(&site);
        let inputs = &call.arguments[..builtin.inputs.len()];
        let settings = every(
            (0..builtin.settings.len())
                .map(|at| self.value_of_kind(site.setting(at)?, Kind::Number, frame)),
        );
        match callee? {
            Callee::Index => match self.operand(&inputs[0].value, frame)?.axis {
                Some(axis) if !self.grid.axes[axis].is_open() => Some(self.labels(axis, true)),
                _ => self.fail(site.misuse("takes an axis whose labels are in the spec")),
            },
            Callee::Cellwise(Cellwise::Defined) => {
                let value = self.value(&inputs[0].value, frame)?;
                self.apply(Cellwise::Defined, vec![value], Kind::Boolean, spot)
            }
            Callee::Cellwise(function) => {
                let inputs = every(
                    inputs
                        .iter()
                        .map(|input| self.value_of_kind(&input.value, Kind::Number, frame)),
                )?;
                self.apply(function, [inputs, settings?].concat(), Kind::Number, spot)
            }
            Callee::Reduce(reducer) => self.reduction(reducer, inputs, settings, &site),
            Callee::Adjust(method) => {
                let (of, over) = (
                    self.value_of_kind(&inputs[0].value, Kind::Number, frame),
                    self.over(&site),
                );
                let (of, over) = (of?, over?);
                self.require_axes(of, over, spot)?;
                self.insert(
                    Op::Adjust { method, of, over },
                    Kind::Number,
                    self.program[of].domain.clone(),
                    spot,
                )
            }
            Callee::Bootstrap(bound, resampling) => {
                let level = self.single_values(settings?, &site)?[0];
                self.bootstrap(level, bound, resampling, &site)
            }
        }
    }

    fn call_statistic(&mut self, call: &Call, spot: &Spot, frame: &Frame) -> Option<NodeId> {
        if !self.scope.statistics.contains_key(&call.name.text) {
            return self.fail(self.unknown_function(&call.name, frame));
        }
        if !call.over.is_empty()
            || !call.options.is_empty()
            || call
                .arguments
                .iter()
                .any(|argument| argument.filter.is_some())
        {
            return self.fail(Problem::new(
                spot.clone(),
                format!(
                    "the statistic `{}` takes no `over`, `where` or options",
                    call.name.text
                ),
            ));
        }
        let arguments = every(
            call.arguments
                .iter()
                .map(|argument| self.operand(&argument.value, frame)),
        )?;
        self.statistic(&call.name.text, arguments, spot, frame)
    }

    pub(super) fn unknown_function(&self, name: &Word, frame: &Frame) -> Problem {
        let known = self
            .scope
            .statistics
            .keys()
            .map(String::as_str)
            .chain(builtins::ALL.iter().map(|builtin| builtin.name));
        Problem::unknown(
            frame.spot(&name.span),
            "function",
            &name.text,
            known.collect::<IndexSet<_>>(),
        )
    }

    fn reduction(
        &mut self,
        reducer: Reducer,
        inputs: &[Argument],
        settings: Option<Vec<NodeId>>,
        site: &Site,
    ) -> Option<NodeId> {
        let kind = if reducer.takes_booleans() {
            Kind::Boolean
        } else {
            Kind::Number
        };
        let over = self.over(site);
        let samples = every(inputs.iter().map(|input| {
            let value = self.value_of_kind(&input.value, kind, site.frame);
            let filter = input
                .filter
                .iter()
                .map(|filter| self.value_of_kind(filter, Kind::Boolean, site.frame));
            let mut nodes = every(std::iter::once(value).chain(filter))?;
            let (spot, over) = (site.frame.spot(&input.value.span), over?);
            let filter_axes = self
                .meet(&mut nodes, AxisSet::NONE, &spot)?
                .axes()
                .without(self.program[nodes[0]].domain.axes());
            self.require_axes(nodes[0], over.without(filter_axes), &spot)?;
            if nodes.iter().all(|&node| !self.program[node].has_data)
                && !over.shared(self.grid.axes.open()).is_empty()
            {
                return self.fail(
                    site.misuse("over an open axis needs a measure to say which cells there are"),
                );
            }
            Some(nodes)
        }))?;
        let (over, per_sample) = (over?, samples[0].len());
        let mut nodes = samples.concat();
        let domain: Domain = self.meet(&mut nodes, over, site.spot)?;
        let samples = nodes
            .chunks(per_sample)
            .map(|nodes| Sample {
                value: nodes[0],
                filter: nodes.get(1).copied(),
            })
            .collect();
        let settings = self.single_values(settings?, site)?;
        let kind = if matches!(reducer, Reducer::All | Reducer::Any) {
            Kind::Boolean
        } else {
            Kind::Number
        };
        self.insert(
            Op::Reduce(Reduction {
                reducer,
                samples,
                settings,
                over,
            }),
            kind,
            domain,
            site.spot,
        )
    }

    fn over(&mut self, site: &Site) -> Option<AxisSet> {
        every(
            site.call
                .over
                .iter()
                .map(|word| self.axis(word, site.frame)),
        )
        .map(AxisSet::from_iter)
    }
}
