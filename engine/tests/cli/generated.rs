//! Files that are generated and committed. `UPDATE=1` writes them again.

use std::fs;

use gatec::expr::builtins;
use serde_json::Value;

use crate::{
    expressions::{sample, values},
    project::{Project, repository},
};

#[track_caller]
fn assert_current(path: &str, text: &str) {
    let file = repository().join(path);
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&file, text).unwrap();
    }
    let committed = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(
        committed == text,
        "{path} is stale: run `UPDATE=1 cargo test generated`"
    );
}

#[test]
fn the_schema() {
    assert_current(
        "schemas/gate.schema.json",
        &Project::new().gatec("schema").ok().stdout,
    );
}

#[test]
fn the_list_of_keys() {
    let mut page = "# Keys\n\nEvery key of a spec, from its schema. Required keys are bold. [spec.md](spec.md) says how they work together.\n".to_owned();
    describe_keys(&Project::new().gatec("schema").ok().json(), "", &mut page);
    assert_current("docs/keys.md", &page);
}

fn describe_keys(schema: &Value, path: &str, page: &mut String) {
    let Some(keys) = schema["properties"].as_object() else {
        for (inner, step) in [("items", "[]"), ("additionalProperties", ".NAME")] {
            if schema[inner].is_object() {
                describe_keys(&schema[inner], &format!("{path}{step}"), page);
            }
        }
        return;
    };
    let heading = if path.is_empty() {
        "The top".to_owned()
    } else {
        format!("`{}`", &path[1..])
    };
    *page += &format!("\n## {heading}\n\n");
    if path == ".tables.NAME" {
        return *page += "As `table`.\n";
    }
    *page += "| key | meaning |\n|---|---|\n";
    for (key, about) in keys {
        let meaning = about["description"]
            .as_str()
            .unwrap_or_else(|| panic!("{path}.{key} is not described"));
        let options = about["enum"].as_array().map(|options| {
            let options: Vec<_> = options.iter().map(|option| format!("`{option}`")).collect();
            format!(" One of {}.", options.join(", "))
        });
        let is_required = schema["required"]
            .as_array()
            .is_some_and(|all| all.contains(&key.as_str().into()));
        let mark = if is_required { "**" } else { "" };
        let meaning = format!("{meaning}{}", options.unwrap_or_default())
            .replace('|', "\\|")
            .replace('\n', " ");
        *page += &format!("| {mark}`{key}`{mark} | {meaning} |\n");
    }
    keys.iter()
        .for_each(|(key, about)| describe_keys(about, &format!("{path}.{key}"), page));
}

#[test]
fn the_list_of_functions_with_each_example_worked_out() {
    let mut page = "# Functions\n\nIn the examples `x[a]` is 3, 5, 4, 9 and `x[b]` is 1, 3, 4, 2, over `seed`. \
        [expressions.md](expressions.md) has the rules that they share.\n\n| function | gives | example | value |\n|---|---|---|---|\n"
        .to_owned();
    let project = sample();
    for builtin in builtins::ALL {
        let inputs = builtin.inputs.join(", ") + if builtin.reduces() { " over AXES" } else { "" };
        let arguments = [&[inputs.as_str()], builtin.settings, builtin.options()]
            .concat()
            .join(", ");
        let (name, about, example) = (builtin.name, builtin.about, builtin.example);
        page += &format!(
            "| `{name}({arguments})` | {about} | `{example}` | {} |\n",
            rounded(&values(&project, example))
        );
    }
    assert_current("docs/functions.md", &page);
}

fn rounded(value: &Value) -> String {
    match value {
        Value::Array(values) => values.iter().map(rounded).collect::<Vec<_>>().join(", "),
        Value::Number(number) => ((number.as_f64().unwrap() * 1e4).round() / 1e4).to_string(),
        Value::Null => panic!("an example is undefined"),
        other => other.to_string(),
    }
}
