//! The spec's own statistics, written out at each call.

use super::{Compiler, Frame, Operand, Reader};
use crate::{
    expr::{NodeId, Op, Syntax, builtins, print, scope::Statistic, syntax::Form},
    limits,
    spec::{Problem, Spot},
    words::counted,
};

/// A longer name would say less than the expression that it stands for.
const LONGEST_NAME: usize = 160;

impl Compiler<'_> {
    pub(super) fn statistic(
        &mut self,
        name: &str,
        arguments: Vec<Operand>,
        spot: &Spot,
        caller: &Frame,
    ) -> Option<NodeId> {
        let (index, _, statistic) = self.scope.statistics.get_full(name)?;
        self.read.insert(name.to_owned());
        if let Some(problem) =
            self.forbidden_call(index, name, statistic, arguments.len(), spot, caller.reader)
        {
            return self.fail(problem);
        }
        let key = (
            index,
            caller.reader,
            arguments
                .iter()
                .map(|a| (a.label.clone(), a.axis, a.node))
                .collect(),
        );
        if let Some(&known) = self.instances.get(&key) {
            return known;
        }
        let spelled = self.spell(name, &arguments);
        let parameters = statistic
            .parameters
            .iter()
            .map(String::as_str)
            .zip(arguments)
            .collect();
        self.calling.push(index);
        let node = statistic.body.as_ref().and_then(|body| {
            self.value(
                body,
                &Frame {
                    path: &statistic.path,
                    reader: caller.reader,
                    parameters,
                },
            )
        });
        self.calling.pop();
        // A failure with arguments is not kept, so that each call points at its own bad label.
        if node.is_some() || statistic.parameters.is_empty() {
            self.instances.insert(key, node);
        }
        let named = &mut self.program.nodes[node?.index()];
        let is_leaf = matches!(
            named.op,
            Op::Constant(..) | Op::Named(..) | Op::Measure(_) | Op::Labels { .. }
        );
        if !is_leaf && spelled.len() <= LONGEST_NAME {
            named.name.get_or_insert(spelled);
        }
        node
    }

    fn forbidden_call(
        &self,
        index: usize,
        name: &str,
        statistic: &Statistic,
        given: usize,
        spot: &Spot,
        reader: Reader,
    ) -> Option<Problem> {
        let problem = |message: String| Problem::new(spot.clone(), message);
        if statistic.is_diagnostic && reader == Reader::Ladder {
            Some(
                problem(format!("the ladder may not reach the diagnostic `{name}`"))
                    .help("move it to `[stats]` if it should decide"),
            )
        } else if given != statistic.parameters.len() {
            Some(problem(format!(
                "`{name}` takes {}, not {given}",
                counted(statistic.parameters.len(), "argument")
            )))
        } else if self.calling.contains(&index) {
            Some(problem(format!("`{name}` is defined in terms of itself")))
        } else {
            let limit = limits::STATISTIC_NESTING;
            (self.calling.len() >= limit).then(|| {
                problem(format!(
                    "this is past the limit of {limit} statistics that call each other"
                ))
            })
        }
    }

    fn spell(&self, name: &str, arguments: &[Operand]) -> String {
        let spell = |argument: &Operand| match (argument.node, &argument.label) {
            (Some(node), _) => self.program.print(node, self.grid),
            (None, label) => print::label(label.as_deref().unwrap_or_default()),
        };
        if arguments.is_empty() {
            name.to_owned()
        } else {
            format!(
                "{name}({})",
                arguments.iter().map(spell).collect::<Vec<_>>().join(", ")
            )
        }
    }

    /// Checks the statistics that nothing has read: in full, or with parameters as far as their names.
    pub fn check_unread_statistics(&mut self) {
        let read = self.read.clone();
        for (name, statistic) in self
            .scope
            .statistics
            .iter()
            .filter(|(name, _)| !read.contains(*name))
        {
            let frame = Frame {
                path: &statistic.path,
                reader: Reader::Report,
                parameters: Vec::new(),
            };
            if statistic.parameters.is_empty() {
                self.statistic(name, Vec::new(), &Spot::Key(statistic.path.clone()), &frame);
            } else if let Some(body) = &statistic.body {
                self.check_names(body, &statistic.parameters, &frame);
            }
        }
        self.read = read;
    }

    fn check_names(&mut self, syntax: &Syntax, parameters: &[String], frame: &Frame) {
        if self.pay_for_operation(&frame.spot(&syntax.span)).is_none() {
            return;
        }
        let (grid, scope) = (&*self.grid, self.scope);
        let is_known = |name: &String| {
            parameters.contains(name)
                || scope.constants.contains_key(name)
                || scope.statistics.contains_key(name)
                || grid.find_measure(name).is_some()
                || grid.axes.find(name).is_some()
                || self.is_label(name)
        };
        match &syntax.form {
            Form::Name(name) if !is_known(name) => self
                .problems
                .push(self.no_value(name, frame.spot(&syntax.span))),
            Form::Select(_, selectors) => selectors
                .iter()
                .for_each(|selector| self.check_names(&selector.labels, parameters, frame)),
            Form::Call(call) => {
                if !scope.statistics.contains_key(&call.name.text)
                    && builtins::ALL
                        .iter()
                        .all(|builtin| builtin.name != call.name.text)
                {
                    self.problems.push(self.unknown_function(&call.name, frame));
                }
                for axis in call
                    .over
                    .iter()
                    .filter(|axis| !parameters.contains(&axis.text))
                {
                    self.axis(axis, frame);
                }
            }
            _ => {}
        }
        syntax
            .form
            .parts()
            .into_iter()
            .for_each(|part| self.check_names(part, parameters, frame));
    }
}
