//! The JSON Schema of a spec, generated from its types, and validation against it.

use std::sync::LazyLock;

use jsonschema::{
    ValidationError, Validator, error::ValidationErrorKind as Fault, paths::LocationSegment,
};
use schemars::{Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::Value;

use super::{Document, Problem, Spec, SpecPath, Spot, Step};
use crate::words::{listed, quoted};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings
        .with_transform(RecursiveTransform(tidy))
        .into_generator()
        .into_root_schema_for::<Spec>()
        .to_value()
});

static VALIDATOR: LazyLock<Result<Validator, ValidationError<'static>>> =
    LazyLock::new(|| jsonschema::draft7::new(&SCHEMA));

pub fn json() -> &'static Value {
    &SCHEMA
}

/// The text of `gate.schema.json`.
pub fn text() -> String {
    format!("{:#}\n", *SCHEMA)
}

/// TOML has no null, and editors know none of Rust's number formats.
fn tidy(schema: &mut Schema) {
    for keyword in ["type", "enum"] {
        if let Some(Value::Array(options)) = schema.get_mut(keyword) {
            options.retain(|option| !option.is_null() && option != "null");
        }
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only] = types.as_slice()
    {
        schema.insert("type".to_owned(), only.clone());
    }
    if schema
        .remove("format")
        .is_some_and(|format| format == "uint32")
        && schema.get("maximum").is_none()
    {
        schema.insert("maximum".to_owned(), u32::MAX.into());
    }
    schema.remove("default");
}

/// A spec read as far as its faults allow, so that later checks can report theirs too.
pub struct Validated {
    pub spec: Option<Spec>,
    pub problems: Vec<Problem>,
    /// The keys that were left out of `spec`. What follows from their absence is no news.
    pub left_out: Vec<SpecPath>,
}

pub fn validate(document: &Document) -> Validated {
    let mut problems = Vec::new();
    match &*VALIDATOR {
        Ok(validator) => validator
            .iter_errors(&document.value)
            .for_each(|error| explain(document, &error, &mut problems)),
        Err(error) => problems.push(Problem::new(
            Spot::Bytes(0..0),
            format!("the built-in schema is faulty: {error}"),
        )),
    }
    let mut value = document.value.clone();
    let faulty = problems
        .iter()
        .filter(|problem| !problem.message.starts_with(MISSING_KEY));
    let left_out = faulty
        .filter_map(|problem| leave_out(&mut value, &problem.spot))
        .collect();
    for prose in ["title", "hypothesis"] {
        value
            .as_object_mut()
            .map(|spec| spec.entry(prose).or_insert("".into()));
    }
    let spec = serde_json::from_value(value).map_err(|error| {
        if problems.is_empty() {
            problems.push(Problem::new(Spot::Bytes(0..0), error.to_string()));
        }
    });
    Validated {
        spec: spec.ok(),
        problems,
        left_out,
    }
}

const MISSING_KEY: &str = "missing key";

fn explain(document: &Document, error: &ValidationError, problems: &mut Vec<Problem>) {
    let path = spec_path(&document.value, error);
    let name = quoted(&path);
    let rule = |keyword: &str| {
        let holder = error
            .schema_path()
            .as_str()
            .rsplit_once('/')
            .map_or("", |(holder, _)| holder);
        SCHEMA
            .pointer(&format!("{holder}/{keyword}"))
            .unwrap_or(&Value::Null)
    };
    let message = match error.kind() {
        Fault::AdditionalProperties { unexpected } => {
            let known = || {
                rule("properties")
                    .as_object()
                    .into_iter()
                    .flat_map(|keys| keys.keys())
            };
            let unknown =
                |key: &String| Problem::unknown(Spot::Key(path.at(key)), "key", key, known());
            return problems.extend(unexpected.iter().map(unknown));
        }
        Fault::Required { property } => {
            let key = property.as_str().unwrap_or_default();
            let about = rule(&format!("properties/{key}/description"))
                .as_str()
                .unwrap_or_default();
            return problems
                .push(Problem::new(Spot::Key(path), format!("{MISSING_KEY} `{key}`")).help(about));
        }
        Fault::Enum { options } => {
            let typed = error
                .instance()
                .as_str()
                .map_or_else(|| error.instance().to_string(), str::to_owned);
            let known = options
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str);
            return problems.push(Problem::unknown(path, "value", &typed, known));
        }
        Fault::Type { .. } => format!("{name} must be {}", type_names(rule("type"))),
        Fault::Minimum { limit } => format!("{name} must be at least {limit}"),
        Fault::Maximum { limit } => format!("{name} must be at most {limit}"),
        Fault::ExclusiveMinimum { limit } => format!("{name} must be above {limit}"),
        Fault::MinItems { limit: 1 }
        | Fault::MinLength { limit: 1 }
        | Fault::MinProperties { limit: 1 } => format!("{name} is empty"),
        _ => format!("{name}: {error}"),
    };
    problems.push(Problem::new(path, message));
}

fn type_names(types: &Value) -> String {
    let types = types
        .as_array()
        .map_or(std::slice::from_ref(types), Vec::as_slice);
    let names = types
        .iter()
        .map(|name| match name.as_str().unwrap_or_default() {
            "string" => "text in quotes",
            "integer" => "a whole number",
            "number" => "a number",
            "boolean" => "true or false",
            "array" => "a list",
            _ => "a table",
        });
    listed(names).replace(" and ", " or ")
}

/// A JSON pointer cannot tell the key "1" from the index 1, but the value can.
fn spec_path(mut value: &Value, error: &ValidationError) -> SpecPath {
    let mut path = SpecPath::default();
    for segment in error.instance_path().segments() {
        (path, value) = match segment {
            LocationSegment::Index(index) if value.is_array() => (path.at(index), &value[index]),
            key => (path.at(&key.to_string()), &value[key.to_string()]),
        };
    }
    path
}

/// Removes the nearest key at or above a fault. List items stay, so that positions hold.
fn leave_out(mut value: &mut Value, spot: &Spot) -> Option<SpecPath> {
    let (Spot::Key(path) | Spot::Value(path)) = spot else {
        return None;
    };
    let last_key = path
        .steps()
        .iter()
        .rposition(|step| matches!(step, Step::Key(_)))?;
    for step in &path.steps()[..last_key] {
        value = match step {
            Step::Key(key) => value.get_mut(key)?,
            Step::Index(index) => value.get_mut(index)?,
        };
    }
    let Step::Key(key) = &path.steps()[last_key] else {
        return None;
    };
    value.as_object_mut()?.shift_remove(key);
    Some(
        path.steps()[..=last_key]
            .iter()
            .fold(SpecPath::default(), |path, step| path.at(step.clone())),
    )
}
