use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// A made-up world in which to rehearse the ladder. The order of its keys has no meaning.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// True for a real effect, which anything but GO misses. False for no effect, where a GO is false.
    pub hypothesis_holds: bool,
    /// What the scenario stands for, for the reader.
    pub about: Option<String>,
    /// How many labels each open axis has, in each arm.
    #[serde(default)]
    pub sizes: BTreeMap<String, u32>,
    /// How each measure is made up. One that is left out gets a default with no effect.
    #[serde(default)]
    pub measures: BTreeMap<String, Distribution>,
}

/// How one measure is made up. A parameter is a number, or an expression over bars, axes and the scenario's other measures.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Distribution {
    /// The family that each cell is drawn from.
    pub kind: DistributionKind,
    /// `normal`: the mean.
    pub mean: Option<Term>,
    /// `log-normal`: the median.
    pub median: Option<Term>,
    /// `normal`: the deviation of each cell's own noise. `log-normal`: that of its logarithm.
    pub sd: Option<Term>,
    /// `bernoulli` and `binomial`: the chance of a success. `differs`: the chance that an arm differs.
    pub p: Option<Term>,
    /// `binomial`: how many trials each cell counts.
    pub trials: Option<Term>,
    /// `uniform`: the least value.
    pub low: Option<Term>,
    /// `uniform`: the greatest value.
    pub high: Option<Term>,
    /// `constant`: the value. Text needs quotes of its own, as in "'ok'".
    pub value: Option<Term>,
    /// `categorical`: each value with its weight. The weights need not add up to 1.
    #[schemars(extend("minProperties" = 1))]
    pub weights: Option<BTreeMap<String, Term>>,
    /// `differs`: the arm that the others match, or differ from.
    pub from: Option<String>,
    /// Effects: factors on the mean, median, chance, ends or value, by label. A key such as "new, task = news" names several.
    #[serde(default)]
    pub times: BTreeMap<String, Term>,
    /// Effects: like `times`, but added, and after it.
    #[serde(default)]
    pub add: BTreeMap<String, Term>,
    /// Deviations of normal noise that cells share, by axis, or by axes such as "seed, task". It moves the logarithm of a `log-normal`, and the log-odds of a chance.
    #[serde(default)]
    pub shared: BTreeMap<String, f64>,
    /// A measure of the kind `differs`. Where an arm does not differ in that, it has the value of the `from` arm in this too.
    pub ties: Option<String>,
}

impl Distribution {
    pub fn term(&self, key: &str) -> Option<&Term> {
        match key {
            "mean" => self.mean.as_ref(),
            "median" => self.median.as_ref(),
            "sd" => self.sd.as_ref(),
            "p" => self.p.as_ref(),
            "trials" => self.trials.as_ref(),
            "low" => self.low.as_ref(),
            "high" => self.high.as_ref(),
            "value" => self.value.as_ref(),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DistributionKind {
    Normal,
    LogNormal,
    Bernoulli,
    Binomial,
    Uniform,
    Categorical,
    Constant,
    Differs,
}

/// A number, true or false, or an expression.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub struct Term(serde_json::Value);

impl Term {
    pub fn source(&self) -> String {
        (self.0.as_str()).map_or_else(|| self.0.to_string(), str::to_owned)
    }
}

impl JsonSchema for Term {
    fn schema_name() -> Cow<'static, str> {
        "Term".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["number", "string", "boolean"] })
    }
}
