//! Which sections of a spec go together.

use crate::{
    limits,
    sandbox::Generator,
    source::command::arm_keys_used,
    spec::{Document, Problem, Spec, SpecPath, Spot, schema},
    words::counted,
};

const SANDBOX_ARM_KEYS: [&str; 5] = ["start", "from", "key", "iterations", "replicate"];

pub fn check(spec: &Spec, document: &Document, problems: &mut Vec<Problem>) {
    let at = |key: &str, message: &str| Problem::new(Spot::Key(SpecPath::of(key)), message);
    let present = |keys: &'static [&'static str]| {
        keys.iter()
            .copied()
            .filter(|key| document.has(&SpecPath::of(key)))
    };
    if let Some(sandbox) = &spec.sandbox {
        let message = |key| format!("a gate with `[sandbox]` takes no `{key}`");
        let own = present(&["table", "tables", "commands", "axes"]);
        problems.extend(own.map(|key| at(key, &message(key))));
        if let Some(escalate) = &spec.escalate {
            if sandbox.rng == Generator::Philox {
                let message =
                    "goals cannot be added under `philox`, where that would move every fit";
                problems.push(at("escalate", message).help("use `chacha`"));
            }
            if escalate.goals <= sandbox.goals.count() {
                let message = format!("each cell has {} goals already", sandbox.goals.count());
                problems.push(Problem::new(SpecPath::of("escalate").at("goals"), message));
            }
        }
    } else {
        let message = |key| format!("`[{key}]` needs a `[sandbox]`");
        if !document.has(&SpecPath::of("sandbox")) {
            problems.extend(present(&["escalate", "screen"]).map(|key| at(key, &message(key))));
            if present(&["table", "tables", "commands"]).next().is_none() {
                let help = "add `[sandbox]`, `[table]` or `[commands.NAME]`";
                problems.push(at("format", "the gate has no source of measures").help(help));
            }
        }
    }
    if spec.reanalysis && spec.succeeds.is_none() {
        problems.push(
            at("reanalysis", "only a successor can be a reanalysis")
                .help("name its parent in `succeeds`"),
        );
    }
    for (base, _) in spec.screen.iter().flat_map(|screen| &screen.vary.lcg) {
        if !spec.lcg.contains_key(base) {
            let spot = Spot::Key(SpecPath::of("screen").at("vary").at("lcg").at(base));
            problems.push(Problem::unknown(spot, "LCG base", base, spec.lcg.keys()));
        }
    }
    let screened = spec
        .screen
        .iter()
        .flat_map(|screen| screen.vary.lcg.values());
    if screened.flatten().count() > limits::SCREENED_VALUES {
        let limit = counted(limits::SCREENED_VALUES, "value");
        problems.push(at(
            "screen",
            &format!("this is past the limit of {limit} in a screen"),
        ));
    }
    check_arm_keys(spec, document, problems);
}

/// An arm may have any key that a command reads, and no other.
fn check_arm_keys(spec: &Spec, document: &Document, problems: &mut Vec<Problem>) {
    let has_sandbox = document.has(&SpecPath::of("sandbox"));
    let typed = &schema::json()["properties"]["arms"]["additionalProperties"]["properties"];
    let mut known = arm_keys_used(spec);
    let typed = typed.as_object().into_iter().flat_map(|keys| keys.keys());
    known.extend(
        typed
            .filter(|key| has_sandbox || !SANDBOX_ARM_KEYS.contains(&key.as_str()))
            .cloned(),
    );
    for name in spec.arms.keys() {
        let path = SpecPath::of("arms").at(name);
        let written = document
            .get(&path)
            .as_object()
            .into_iter()
            .flat_map(|keys| keys.keys());
        for key in written.filter(|key| !known.contains(*key)) {
            let mut problem = Problem::unknown(Spot::Key(path.at(key)), "key", key, &known);
            if !spec.commands.is_empty() {
                let help = problem.help.take().unwrap_or_default();
                problem = problem.help(format!("no command passes `{{arm.{key}}}`; {help}"));
            }
            problems.push(problem);
        }
    }
}
