use super::Recipe;
use crate::{
    data::MeasureId,
    expr::Compiler,
    spec::{Problem, SpecPath, Spot},
    words::{listed, quoted},
};

/// Puts each recipe after those that it reads, and reports the ones that wait on a cycle.
pub fn by_dependence(
    recipes: Vec<Recipe>,
    path: &SpecPath,
    compiler: &mut Compiler,
) -> Vec<Recipe> {
    let with_reads = |recipe: Recipe| (recipe.reads(compiler.program), recipe);
    let mut pending: Vec<_> = recipes.into_iter().map(with_reads).collect();
    let mut ordered = Vec::new();
    while !pending.is_empty() {
        let is_pending = |id: &MeasureId| pending.iter().any(|(_, other)| other.measure == *id);
        let Some(ready) = (pending.iter()).position(|(reads, _)| !reads.iter().any(is_pending))
        else {
            let name = |at: usize| &compiler.grid[pending[at].1.measure].name;
            let names = listed((0..pending.len()).map(name).map(quoted));
            let message = format!("{names} cannot be made up, since a measure depends on itself");
            let spot = Spot::Key(path.at("measures").at(name(0)));
            compiler.problems.push(Problem::new(spot, message));
            break;
        };
        ordered.push(pending.remove(ready).1);
    }
    ordered
}
