use indexmap::IndexMap;

use super::{
    Syntax, builtins, is_name, parse,
    syntax::{Argument, Call, Form},
};
use crate::{
    data::Grid,
    spec::{Problem, Spec, SpecPath, Spot},
};

/// The names that a spec gives to its expressions, beside axes and measures.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// By dotted name, such as `bars.win`.
    pub constants: IndexMap<String, serde_json::Number>,
    pub statistics: IndexMap<String, Statistic>,
}

#[derive(Clone, Debug)]
pub struct Statistic {
    pub path: SpecPath,
    pub parameters: Vec<String>,
    /// `None` if it does not parse.
    pub body: Option<Syntax>,
    pub is_diagnostic: bool,
}

impl Scope {
    pub fn new(spec: &Spec, grid: &Grid, problems: &mut Vec<Problem>) -> Self {
        let mut scope = Self::default();
        let bars = spec
            .bars
            .iter()
            .map(|(name, value)| ("bars", name, value.clone()));
        for (table, name, value) in bars.chain(
            spec.lcg
                .iter()
                .map(|(name, &base)| ("lcg", name, base.into())),
        ) {
            if !is_name(&format!("_{name}")) {
                problems.push(Problem::not_a_name(
                    Spot::Key(SpecPath::of(table).at(name)),
                    name,
                ));
            }
            scope.constants.insert(format!("{table}.{name}"), value);
        }
        for (table, definitions) in [("stats", &spec.stats), ("diagnostics", &spec.diagnostics)] {
            for (head, body) in definitions {
                let path = SpecPath::of(table).at(head);
                let body = parse(body)
                    .map_err(|fault| problems.push(fault.within(&path)))
                    .ok();
                let Some((name, parameters)) = signature(head) else {
                    problems.push(
                        Problem::not_a_name(Spot::Key(path), head)
                            .help("write `name`, or `\"name(x, y)\"` with distinct parameters"),
                    );
                    continue;
                };
                if let Some(other) = scope.clash(&name, !parameters.is_empty(), grid) {
                    problems.push(Problem::new(
                        Spot::Key(path),
                        format!("`{name}` is already {other}"),
                    ));
                    continue;
                }
                scope.statistics.insert(
                    name,
                    Statistic {
                        path,
                        parameters,
                        body,
                        is_diagnostic: table == "diagnostics",
                    },
                );
            }
        }
        scope
    }

    fn clash(&self, name: &str, is_called: bool, grid: &Grid) -> Option<&'static str> {
        let clashes = [
            (self.statistics.contains_key(name), "a statistic"),
            (grid.find_measure(name).is_some(), "a measure"),
            (grid.axes.find(name).is_some(), "an axis"),
            (
                is_called && builtins::ALL.iter().any(|builtin| builtin.name == name),
                "a built-in function",
            ),
        ];
        clashes
            .into_iter()
            .find_map(|(clashes, other)| clashes.then_some(other))
    }
}

/// The name and the parameters of `win(x, y)`.
fn signature(head: &str) -> Option<(String, Vec<String>)> {
    let (name, parameters) = match parse(head).ok()?.form {
        Form::Name(name) => (name, Vec::new()),
        Form::Call(call) if call.over.is_empty() && call.options.is_empty() => {
            let Call {
                name, arguments, ..
            } = *call;
            let parameter = |argument: Argument| match (argument.value.form, argument.filter) {
                (Form::Name(name), None) if is_name(&name) => Some(name),
                _ => None,
            };
            (
                name.text,
                arguments
                    .into_iter()
                    .map(parameter)
                    .collect::<Option<Vec<_>>>()?,
            )
        }
        _ => return None,
    };
    let distinct = parameters.iter().collect::<indexmap::IndexSet<_>>().len() == parameters.len();
    (distinct && is_name(&name)).then_some((name, parameters))
}
