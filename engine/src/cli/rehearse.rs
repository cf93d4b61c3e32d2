use std::{
    fs,
    io::{self, IsTerminal},
    path::PathBuf,
};

use serde_json::json;

use super::{Context, Exit};
use crate::{
    error::{Cause, Error, IoContext, Result},
    flow,
    gate::{Gate, Scenario},
    limits,
    record::Place,
    rehearsal::{self, Curve, Outcome, Stage, Sweep},
    report::Numbers,
    words::suggest,
};

const BUILT_IN: &str =
    "The spec has no `[scenarios]`, so the built-in one stands in. It treats every arm alike,
but knows nothing of your measures' scale: write your own before you trust a figure.\n";

/// Run the ladder on made-up data, and show how often each verdict comes out
#[derive(clap::Args)]
pub struct Rehearse {
    spec: PathBuf,
    /// Only this scenario; it can be repeated [default: all]
    #[arg(long = "scenario", value_name = "NAME")]
    scenarios: Vec<String>,
    /// Runs of each scenario [default: 10000, or fewer for a large gate]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::REHEARSALS)))]
    runs: Option<u32>,
    /// Vary one number into a power curve, as in seeds=3,5,10 or effect=0..0.05
    #[arg(long, value_name = "NAME=VALUES")]
    sweep: Option<Sweep>,
    /// Where to write the power curve [default: verdicts/.work/NAME.power.svg]
    #[arg(long, value_name = "FILE.svg", requires = "sweep", value_parser = svg_file)]
    plot: Option<PathBuf>,
    /// Measure a sandbox gate's blind clauses for real, on other seeds, and log that
    #[arg(long, conflicts_with_all = ["scenarios", "runs", "sweep"])]
    pilot: bool,
}

/// So that a slip cannot overwrite a spec or a table.
fn svg_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = text.to_lowercase().ends_with(".svg");
    is_svg
        .then(|| text.into())
        .ok_or("the plot's name must end in `.svg`")
}

impl Rehearse {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let place = Place::of(&self.spec)?;
        let gate = flow::open_to_rehearse(&place)?;
        if self.pilot {
            let pilot = flow::pilot(&place, &gate, context.isa, io::stderr().is_terminal())?;
            return context
                .out
                .result(&pilot, || pilot.text(&Numbers::new(&gate)));
        }
        let is_built_in = gate.scenarios.is_empty();
        let gate = rehearsal::with_built_in(gate)?;
        let scenarios = self.chosen(&gate)?;
        let mut json = json!({ "gate": place.name, "built_in": is_built_in });
        let mut texts = Vec::from_iter(is_built_in.then(|| BUILT_IN.to_owned()));
        if let Some(sweep) = &self.sweep {
            let curves = sweep.curves(&gate, &scenarios, self.runs)?;
            let plot = self.save(&place, &rehearsal::plot(&place.name, &curves))?;
            texts.extend(curves.iter().map(Curve::text));
            texts.push(format!("The power curve is in {}\n", plot.display()));
            (json["curves"], json["plot"]) = (json!(curves), json!(plot.to_string_lossy()));
        } else {
            let stages: Vec<_> = scenarios.iter().map(|s| Stage::new(&gate, s)).collect();
            let runs = rehearsal::runs(&stages, self.runs)?;
            let outcomes = stages.iter().map(|stage| stage.rehearse(runs));
            let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
            texts.extend(outcomes.iter().map(Outcome::text));
            json["scenarios"] = json!(outcomes);
        }
        context.out.result(&json, || texts.join("\n"))
    }

    fn chosen<'a>(&self, gate: &'a Gate) -> Result<Vec<&'a Scenario>> {
        let known = &gate.spec.scenarios;
        if let Some(name) = self
            .scenarios
            .iter()
            .find(|&name| !known.contains_key(name))
        {
            let error = Error::new(Cause::Usage, format!("unknown scenario `{name}`"));
            return Err(error.help(suggest(name, known.keys())));
        }
        let is_chosen =
            |s: &&Scenario| self.scenarios.is_empty() || self.scenarios.contains(&s.name);
        Ok(gate.scenarios.iter().filter(is_chosen).collect())
    }

    fn save(&self, place: &Place, svg: &str) -> Result<PathBuf> {
        match &self.plot {
            Some(path) => fs::write(path, svg)
                .could_not("write", path)
                .map(|()| path.clone()),
            None => flow::save_curve(place, svg),
        }
    }
}
