use std::path::PathBuf;

use crate::{
    error::Result,
    record::{Place, Root},
    spec::schema,
};

const SCHEMA: &str = "schemas/gate.schema.json";
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Template {
    /// The built-in evolution-strategies experiment
    Sandbox,
    /// A file of results that you make yourself
    Table,
    /// Your own script, run once for each cell
    Command,
    /// An A/B test with a row for each user
    AbTest,
    /// A performance gate for CI
    Benchmark,
}

macro_rules! files {
    ($folder:literal $(, $other:literal)*) => {
        (
            include_str!(concat!("../../templates/", $folder, "/gate.toml")),
            &[$(($other, include_str!(concat!("../../templates/", $folder, "/", $other)))),*],
        )
    };
}

impl Template {
    /// The spec, and the files for `experiments/NAME/`.
    fn files(self) -> (&'static str, &'static [(&'static str, &'static str)]) {
        match self {
            Self::Sandbox => files!("sandbox"),
            Self::Table => files!("table", "results.csv"),
            Self::Command => files!("command", "train.py"),
            Self::AbTest => files!("ab-test", "users.csv"),
            Self::Benchmark => files!("benchmark", "bench.py"),
        }
    }
}

/// Also writes the schema that the spec's first line names, if the root has none.
pub fn from_template(name: &str, template: Template, root: Root) -> Result<Vec<PathBuf>> {
    let fill = |text: &str| text.replace("@NAME@", name).replace("@PYTHON@", PYTHON);
    let (spec, others) = template.files();
    let mut others: Vec<_> = (others.iter())
        .map(|(file, text)| (root.join("experiments").join(name).join(file), fill(text)))
        .collect();
    if !root.join(SCHEMA).exists() {
        others.push((root.join(SCHEMA), schema::text()));
    }
    let place = Place::new(root.clone(), root.specs(), name)?;
    super::write(
        &place,
        format!("#:schema ../{SCHEMA}\n{}", fill(spec)),
        others,
    )
}
