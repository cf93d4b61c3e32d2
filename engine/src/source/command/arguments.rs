use serde_json::Value;

use crate::{
    source::intake::Pattern,
    spec::{Command, Problem, SpecPath},
};

/// Each of a command's arguments, with its place in the spec.
pub fn patterns<'a>(
    name: &str,
    command: &'a Command,
) -> impl Iterator<Item = Result<(SpecPath, Pattern<'a>), Problem>> + use<'a> {
    let run = SpecPath::of("commands").at(name).at("run");
    command.run.iter().enumerate().map(move |(at, text)| {
        let path = run.at(at);
        Pattern::parse(text, &path).map(|pattern| (path, pattern))
    })
}

/// The `KEY` of `{arm.KEY}`.
pub fn arm_key(placeholder: &str) -> Option<&str> {
    placeholder.strip_prefix("arm.")
}

/// An arm's parameter as an argument.
pub fn parameter(arm: &Value, key: &str) -> Option<String> {
    match &arm[key] {
        Value::String(text) => Some(text.clone()),
        value @ (Value::Number(_) | Value::Bool(_)) => Some(value.to_string()),
        _ => None,
    }
}
