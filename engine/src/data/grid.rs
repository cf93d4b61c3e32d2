use std::ops::Index;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Axes, Domain};

/// What a measure holds: `number`, `boolean` or `text`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Number,
    Boolean,
    Text,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::Text => "text",
        }
    }
}

/// Which source gives a measure. Tables and commands count from 0 in the spec's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Sandbox,
    Table(usize),
    Command(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeasureId(pub usize);

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    pub kind: Kind,
    pub domain: Domain,
    /// It says nothing of the outcome, so it may be shown after NOT-TESTABLE.
    pub blind: bool,
    pub origin: Origin,
}

/// The frozen shape of a gate's data.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub axes: Axes,
    pub measures: Vec<Measure>,
    /// The texts that expressions name. A text value is a position in this set.
    pub texts: IndexSet<String>,
}

impl Grid {
    pub fn measure_ids(&self) -> impl Iterator<Item = MeasureId> + use<> {
        (0..self.measures.len()).map(MeasureId)
    }

    pub fn find_measure(&self, name: &str) -> Option<MeasureId> {
        self.measure_ids().find(|&id| self[id].name == name)
    }

    pub fn measures_of(&self, origin: Origin) -> impl Iterator<Item = MeasureId> {
        self.measure_ids()
            .filter(move |&id| self[id].origin == origin)
    }

    /// The value that stands for a text.
    pub fn intern(&mut self, text: &str) -> f64 {
        let known = self.texts.get_index_of(text);
        known.unwrap_or_else(|| self.texts.insert_full(text.to_owned()).0) as f64
    }

    pub fn text(&self, value: f64) -> &str {
        &self.texts[value as usize]
    }
}

impl Index<MeasureId> for Grid {
    type Output = Measure;

    fn index(&self, id: MeasureId) -> &Measure {
        &self.measures[id.0]
    }
}
