use super::Sealed;
use crate::{
    error::{Error, Result},
    expr::{Compiler, Reader},
    gate::Column,
    ladder::Table,
    record::Place,
    spec::{Class, Document, Problems, SpecPath},
};

/// An expression over the stored observations, in a column named `value` unless an axis has that name.
pub fn eval(place: &Place, expression: &str) -> Result<Table> {
    let mut sealed = Sealed::open(place)?;
    let gate = &mut sealed.gate;

    // As a one-line spec, so that its errors point into it as any other expression's do.
    let line = format!("expression = {}", toml::Value::from(expression));
    let (document, mut problems) = (Document::parse("eval", &line)?, Vec::new());
    let mut compiler = Compiler::new(
        &mut gate.grid,
        &mut gate.program,
        &gate.scope,
        &mut problems,
    );
    let node = compiler.compile(
        &SpecPath::of("expression"),
        expression,
        Reader::Report,
        None,
    );
    let node = node.ok_or_else(|| Problems::new(&document, problems))?;

    let (gate, mut decided) = (&sealed.gate, sealed.decided()?);
    let needs = gate.program.needs(node, &gate.grid.axes);
    if let Some(need) = needs
        .difference(decided.evaluator.observations().in_hand())
        .next()
    {
        let arm = need
            .arm
            .and_then(|arm| gate.spec.arms.get_index(arm as usize));
        let arm = arm.map(|(name, _)| format!("[{name}]")).unwrap_or_default();
        let help = match decided.verdict.class {
            Class::NotTestable => {
                "after NOT-TESTABLE a record holds no outcome that the ladder did not read"
            }
            _ => "a run measures only what its ladder and its reports need",
        };
        return Err(Error::failed(format!(
            "the record does not hold `{}{arm}`",
            gate.grid[need.measure].name
        ))
        .help(help));
    }
    let name = if gate.grid.axes.find("value").is_some() {
        "the value"
    } else {
        "value"
    }
    .to_owned();
    decided.evaluator.table(&[Column { name, node, needs }])
}
