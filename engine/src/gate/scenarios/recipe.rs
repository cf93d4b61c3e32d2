use super::setting::Setting;
use crate::{
    data::{AxisSet, Cell, Grid, Kind, MeasureId, value},
    error::Result,
    expr::{Evaluator, NodeId, Op, Program},
    spec::{DistributionKind, Problem, SpecPath, Spot},
    stats::paper,
};

/// How one measure is made up.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub measure: MeasureId,
    pub kind: DistributionKind,
    /// In the order of [`DistributionKind::settings`], or one weight for each outcome.
    pub parameters: Vec<Parameter>,
    /// `categorical`: the values. `differs`: each arm's own value.
    pub outcomes: Vec<f64>,
    /// `differs`: the arm that the others match.
    pub from: u32,
    pub times: Vec<Effect>,
    pub add: Vec<Effect>,
    /// The deviation of the noise that is drawn once for each cell of some axes.
    pub shared: Vec<(AxisSet, f64)>,
    pub ties: Option<MeasureId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Parameter {
    Number(f64),
    Node(NodeId),
}

/// An amount that holds wherever a cell has the labels of `at` on `axes`.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub axes: AxisSet,
    pub at: Cell,
    pub amount: f64,
}

impl Recipe {
    /// One with no effects and no shared noise.
    pub fn plain(measure: MeasureId, kind: DistributionKind, parameters: Vec<Parameter>) -> Self {
        Self {
            measure,
            kind,
            parameters,
            outcomes: Vec::new(),
            from: 0,
            times: Vec::new(),
            add: Vec::new(),
            shared: Vec::new(),
            ties: None,
        }
    }

    /// Gives each arm a value of its own.
    #[must_use]
    pub fn differing(self, from: u32, grid: &mut Grid) -> Self {
        let arms = (grid.axes.arm()).map_or(0, |arm| grid.axes[arm].labels.len());
        let is_text = grid[self.measure].kind == Kind::Text;
        let own = |arm: usize| match is_text {
            true => grid.intern(&format!("made up for arm {arm}")),
            false => arm as f64,
        };
        let outcomes = (0..arms).map(own).collect();
        Self {
            outcomes,
            from,
            ..self
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.parameters
            .iter()
            .filter_map(|parameter| match parameter {
                Parameter::Node(node) => Some(*node),
                Parameter::Number(_) => None,
            })
    }

    /// Whether a parameter depends on another measure.
    pub fn has_data(&self, program: &Program) -> bool {
        self.nodes().any(|node| program[node].has_data)
    }

    /// The measures that must be made up first.
    pub fn reads(&self, program: &Program) -> Vec<MeasureId> {
        let under = program.under(self.nodes()).into_iter();
        let measures = under.filter_map(|node| match program[node].op {
            Op::Measure(measure) => Some(measure),
            _ => None,
        });
        measures.chain(self.ties).collect()
    }

    fn settings(&self) -> impl Iterator<Item = (Setting, Parameter)> {
        let settings = self.kind.settings().into_iter().cycle();
        settings.zip(self.parameters.iter().copied())
    }

    /// Each parameter in each of `cells`, with the effects. It is undefined outside its range.
    pub fn columns(&self, evaluator: &mut Evaluator, cells: &[Cell]) -> Result<Vec<Vec<f64>>> {
        let column = |(setting, parameter): (Setting, _)| {
            let mut column = self.column(setting, parameter, evaluator, cells)?;
            let outside = column.iter_mut().filter(|x| !setting.range.holds(**x));
            outside.for_each(|x| *x = value::UNDEFINED);
            Ok(column)
        };
        self.settings().map(column).collect()
    }

    fn column(
        &self,
        setting: Setting,
        parameter: Parameter,
        evaluator: &mut Evaluator,
        cells: &[Cell],
    ) -> Result<Vec<f64>> {
        let mut column = match parameter {
            Parameter::Number(number) => vec![number; cells.len()],
            Parameter::Node(node) => {
                let array = evaluator.value(node)?;
                let mask = evaluator.observations().grid().axes.mask(array.axes);
                let at = |cell: &Cell| array.get(cell.project(mask)).unwrap_or(value::UNDEFINED);
                cells.iter().map(at).collect()
            }
        };
        let mut apply = |effects: &[Effect], change: fn(f64, f64) -> f64| {
            for effect in effects.iter().filter(|_| setting.takes_effects) {
                let mask = evaluator.observations().grid().axes.mask(effect.axes);
                let own = column.iter_mut().zip(cells);
                own.filter(|(_, cell)| cell.project(mask) == effect.at)
                    .for_each(|(x, _)| *x = change(*x, effect.amount));
            }
        };
        apply(&self.times, |x, factor| x * factor);
        apply(&self.add, paper::add);
        Ok(column)
    }

    /// The first fault in the parameters that need no data.
    pub(super) fn check(
        &self,
        path: &SpecPath,
        evaluator: &mut Evaluator,
    ) -> Result<Option<Problem>> {
        let (program, grid) = (evaluator.program(), evaluator.observations().grid().clone());
        let effects = self.times.iter().chain(&self.add).map(|effect| effect.axes);
        let of_nodes = self.nodes().map(|node| program[node].domain.axes());
        let varying = effects.chain(of_nodes).fold(AxisSet::NONE, AxisSet::union);
        let cells = super::cells(&grid, self.measure, varying);
        let place = |at: usize| match varying.is_empty() {
            true => String::new(),
            false => format!(" at {}", grid.axes.describe(varying, cells[at])),
        };
        let mut known = Vec::new();
        for (setting, parameter) in self.settings() {
            if matches!(parameter, Parameter::Node(node) if program[node].has_data) {
                continue;
            }
            let column = self.column(setting, parameter, evaluator, &cells)?;
            if let Some(at) = column.iter().position(|&x| !setting.range.holds(x)) {
                let found = match column[at].is_finite() {
                    true => value::number_text(column[at]),
                    false => "undefined".to_owned(),
                };
                let (key, noun) = (setting.key, setting.range.noun());
                let is_everywhere = column.iter().all(|x| x.to_bits() == column[at].to_bits());
                let place = if is_everywhere {
                    String::new()
                } else {
                    place(at)
                };
                let message = format!("`{key}` must be {noun}, but is {found}{place}");
                return Ok(Some(Problem::new(path.at(key), message)));
            }
            known.push(column);
        }
        let (fault, found) = match self.kind {
            _ if known.len() < self.parameters.len() => return Ok(None),
            DistributionKind::Uniform => (
                "`low` is above `high`",
                (0..cells.len()).find(|&at| known[0][at] > known[1][at]),
            ),
            DistributionKind::Categorical => (
                "every weight is 0",
                (0..cells.len()).find(|&at| known.iter().all(|weights| weights[at] == 0.0)),
            ),
            _ => return Ok(None),
        };
        Ok(found.map(|at| Problem::new(Spot::Key(path.clone()), format!("{fault}{}", place(at)))))
    }
}
