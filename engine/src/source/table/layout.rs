use crate::{
    data::{AxisId, AxisSet, Cell, Domain, Grid, MeasureId, Origin},
    limits,
    source::intake::Pattern,
    spec::{Problem, SpecPath, Spot, Table},
    words::{counted, quoted},
};

/// Which columns a table must have, and which cell each one's values go to.
#[derive(Debug)]
pub struct Layout {
    pub domain: Domain,
    /// Each axis, with its column unless its labels are in the header.
    pub axes: Vec<(AxisId, Option<usize>)>,
    pub measures: Vec<MeasureId>,
    /// The cells of one row: their labels from the header, and the first of their measures' columns.
    pub spread: Vec<(Cell, usize)>,
    /// The columns of `only`, each with the value that it must have.
    pub only: Vec<(usize, String)>,
    pub columns: Vec<Column>,
}

#[derive(Debug)]
pub struct Column {
    pub header: String,
    /// The key that names it, such as `columns.seed`.
    pub key: String,
}

impl Layout {
    pub fn new(
        table: &Table,
        path: &SpecPath,
        origin: Origin,
        grid: &Grid,
    ) -> Result<Self, Vec<Problem>> {
        let measures: Vec<MeasureId> = grid.measures_of(origin).collect();
        let domain = (measures.first()).map_or_else(Domain::default, |&id| grid[id].domain.clone());
        let keys = Keys {
            table,
            path: path.at("columns"),
            grid,
            axes: domain.axes(),
        };
        let (patterns, wide) = keys.patterns(&measures)?;
        let in_header = domain.clone().without(domain.axes().without(wide));
        if in_header.size().saturating_mul(measures.len()) > limits::COLUMNS {
            let limit = counted(limits::COLUMNS, "column");
            let message = format!("the table is past the limit of {limit}");
            return Err(vec![Problem::new(Spot::Key(keys.path), message)]);
        }

        let mut columns = Vec::new();
        let mut add = |key: String, header: String| {
            columns.push(Column { header, key });
            columns.len() - 1
        };
        let axes = keys.axes.iter().map(|axis| {
            let name = &grid.axes[axis].name;
            let header = table.columns.get(name).unwrap_or(name).clone();
            let column = (!wide.contains(axis)).then(|| add(format!("columns.{name}"), header));
            (axis, column)
        });
        let axes = axes.collect();
        let only = (table.only.iter())
            .map(|(header, value)| (add("only".to_owned(), header.clone()), value.to_string()));
        let only = only.collect();
        let spread = in_header.cells(&grid.axes).into_iter().map(|cell| {
            let label = |name: &str| {
                let axis = grid.axes.find(name);
                axis.map_or("", |axis| grid.axes.label(axis, cell))
                    .to_owned()
            };
            let added = measures.iter().zip(&patterns).map(|(&id, pattern)| {
                add(format!("columns.{}", grid[id].name), pattern.fill(label))
            });
            (cell, added.min().unwrap_or_default())
        });
        Ok(Self {
            spread: spread.collect(),
            domain,
            axes,
            measures,
            only,
            columns,
        })
    }
}

/// A table's `columns`.
struct Keys<'a> {
    table: &'a Table,
    path: SpecPath,
    grid: &'a Grid,
    axes: AxisSet,
}

impl<'a> Keys<'a> {
    /// Each measure's header, and the axes that they all spread over.
    fn patterns(
        &self,
        measures: &[MeasureId],
    ) -> Result<(Vec<Pattern<'a>>, AxisSet), Vec<Problem>> {
        let names: Vec<&str> = measures.iter().map(|&id| &*self.grid[id].name).collect();
        let known = self.grid.axes.names(self.axes).chain(names.iter().copied());
        let mut problems: Vec<Problem> = (self.table.columns.keys())
            .filter(|key| !known.clone().any(|name| name == *key))
            .map(|key| {
                let spot = Spot::Key(self.path.at(key));
                Problem::unknown(spot, "axis or measure", key, known.clone())
            })
            .collect();
        let (mut patterns, mut first) = (Vec::new(), None);
        for name in names {
            match self.pattern(name) {
                Ok((pattern, wide)) => {
                    let (other, theirs) = *first.get_or_insert((name, wide));
                    if wide != theirs {
                        let message = format!("`{name}` and `{other}` spread over different axes");
                        let help = "give both the same placeholders, or read the file as two `[tables.NAME]`";
                        problems.push(Problem::new(self.path.at(name), message).help(help));
                    }
                    patterns.push(pattern);
                }
                Err(problem) => problems.push(problem),
            }
        }
        let wide = first.map_or(AxisSet::NONE, |(_, wide)| wide);
        for name in self.grid.axes.names(wide) {
            if self.table.columns.contains_key(name) {
                let message = format!("`{name}` has a column per label, so it has none of its own");
                problems.push(Problem::new(Spot::Key(self.path.at(name)), message));
            }
        }
        match problems.is_empty() {
            true => Ok((patterns, wide)),
            false => Err(problems),
        }
    }

    fn pattern(&self, measure: &'a str) -> Result<(Pattern<'a>, AxisSet), Problem> {
        let (axes, path) = (&self.grid.axes, self.path.at(measure));
        let text = self.table.columns.get(measure).map_or(measure, |text| text);
        let pattern = Pattern::parse(text, &path)?;
        let wide = pattern.names().map(|(name, span)| {
            let spot = Spot::Within(path.clone(), span);
            match axes.find(name).filter(|&axis| self.axes.contains(axis)) {
                None => Err(Problem::unknown(spot, "axis", name, axes.names(self.axes))),
                Some(axis) if axes[axis].is_open() => Err(Problem::new(
                    spot,
                    format!("the open axis {} cannot name columns", quoted(name)),
                )
                .help("list its labels in `[axes]`")),
                Some(axis) => Ok(axis),
            }
        });
        let wide = wide.collect::<Result<_, _>>()?;
        Ok((pattern, wide))
    }
}
