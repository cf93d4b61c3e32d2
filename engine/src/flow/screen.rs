use crate::{
    data::{Needs, Observations},
    error::Result,
    expr::Evaluator,
    gate::Gate,
    ladder::{Row, Table},
    source::{Source, sandbox::Labs},
};

/// The blind statistics of `[screen]` under each base's own value and then its alternatives.
pub fn screen(gate: &Gate, mut labs: Labs) -> Result<Table> {
    let needs: Needs = gate
        .screen
        .iter()
        .flat_map(|column| &column.needs)
        .copied()
        .collect();
    let mut table = Table::new();
    for (base, alternatives) in gate.spec.screen.iter().flat_map(|screen| &screen.vary.lcg) {
        for &value in [&gate.spec.lcg[base]].into_iter().chain(alternatives) {
            let mut scope = gate.scope.clone();
            scope.constants.insert(format!("lcg.{base}"), value.into());
            let mut observations = Observations::new(&gate.grid);
            labs.revise(gate.designs(gate.spec.seeds(), &scope)?);
            labs.measure(&needs, &mut observations)?;
            let varied = [
                ("base".to_owned(), base.as_str().into()),
                ("value".to_owned(), value.into()),
            ];
            let rows = Evaluator::new(&gate.program, observations).table(&gate.screen)?;
            table.extend(
                rows.into_iter()
                    .map(|row| varied.clone().into_iter().chain(row).collect::<Row>()),
            );
        }
    }
    Ok(table)
}
