//! Every difference between two specs that their digests can see.

use foldhash::HashSet;
use serde_json::Value;

use super::canonical::{canonical, is_ordered};
use crate::{
    error::Error,
    spec::{Document, Problem, Problems, SpecPath, Spot},
    words::{listed, one_line},
};

#[derive(Clone, Debug)]
pub struct Change {
    /// A key such as `bars.win`, the order of a table, or a comment.
    pub what: String,
    pub old: Option<String>,
    pub new: Option<String>,
    /// In the newer spec.
    pub spot: Spot,
}

pub fn changes(old: &Document, new: &Document) -> Vec<Change> {
    let mut found = Vec::new();
    compare(
        Some(&old.value),
        Some(&new.value),
        &SpecPath::default(),
        &mut found,
    );
    let (before, after) = (old.comments(), new.comments());
    let texts =
        |comments: &[(_, &str)]| comments.iter().map(|c| c.1.to_owned()).collect::<Vec<_>>();
    for (from, to) in unmatched(&texts(&before), &texts(&after)) {
        let nearest = to.or(from).and_then(|at| after.get(at).or(after.last()));
        found.push(Change {
            what: "a comment".to_owned(),
            old: from.map(|at| format!("# {}", before[at].1)),
            new: to.map(|at| format!("# {}", after[at].1)),
            spot: Spot::Bytes(nearest.map_or(0..0, |comment| comment.0.clone())),
        });
    }
    found
}

/// Why an edited spec is refused, with each old and new value in place.
pub fn refusal(sealed: &Document, edited: &Document) -> Error {
    let problems = changes(sealed, edited).into_iter().map(|change| {
        let what = change.what;
        let message = match (change.old, change.new) {
            (Some(old), Some(new)) => format!("{what} was sealed as `{old}` and is now `{new}`"),
            (Some(old), None) => format!("{what} was sealed as `{old}` and is now gone"),
            (None, new) => format!(
                "{what} was not sealed and is now `{}`",
                new.unwrap_or_default()
            ),
        };
        Problem::new(change.spot, message)
    });
    Error::broken(format!("`{}` has changed since its freeze", edited.file))
        .help("undo the change, or draft a successor with `gatec new NAME --from SPEC`")
        .pointing_at(Problems::new(edited, problems))
}

fn compare(old: Option<&Value>, new: Option<&Value>, path: &SpecPath, found: &mut Vec<Change>) {
    match (old, new) {
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            let added = new.keys().filter(|key| !old.contains_key(*key));
            for key in old.keys().chain(added) {
                compare(old.get(key), new.get(key), &path.at(key), found);
            }
            let before = old.keys().filter(|key| new.contains_key(*key));
            let after = new.keys().filter(|key| old.contains_key(*key));
            if is_ordered(path) && !before.eq(after) {
                found.push(Change {
                    what: format!("the order of {path}"),
                    old: Some(listed(old.keys())),
                    new: Some(listed(new.keys())),
                    spot: Spot::Key(path.clone()),
                });
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => {
            let forms = |items: &[Value]| {
                items
                    .iter()
                    .map(|item| canonical(item, &path.at(0)))
                    .collect::<Vec<_>>()
            };
            for (from, to) in unmatched(&forms(old), &forms(new)) {
                let at = path.at(to.or(from).unwrap_or(0));
                compare(from.map(|at| &old[at]), to.map(|at| &new[at]), &at, found);
            }
        }
        (Some(old), Some(new)) if canonical(old, path) == canonical(new, path) => {}
        _ => found.push(Change {
            what: path.to_string(),
            old: old.map(shown),
            new: new.map(shown),
            spot: path.clone().into(),
        }),
    }
}

/// The positions of the items that were changed, removed or added.
fn unmatched(old: &[String], new: &[String]) -> Vec<(Option<usize>, Option<usize>)> {
    let only_in = |ours: &[String], theirs: &[String]| -> Vec<usize> {
        let theirs: HashSet<_> = theirs.iter().collect();
        (0..ours.len())
            .filter(|&at| !theirs.contains(&ours[at]))
            .collect()
    };
    let (removed, added) = (only_in(old, new), only_in(new, old));
    let kept = |items: &[String], gone: &[usize]| -> Vec<String> {
        let kept = items
            .iter()
            .enumerate()
            .filter(|(at, _)| gone.binary_search(at).is_err());
        kept.map(|(_, item)| item.clone()).collect()
    };
    if old.len() == new.len() || kept(old, &removed) != kept(new, &added) {
        let differing = (0..old.len().max(new.len())).filter(|&at| old.get(at) != new.get(at));
        let within = |items: &[String], at| (at < items.len()).then_some(at);
        return differing
            .map(|at| (within(old, at), within(new, at)))
            .collect();
    }
    let removed = removed.into_iter().map(|at| (Some(at), None));
    removed
        .chain(added.into_iter().map(|at| (None, Some(at))))
        .collect()
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => one_line(text),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(shown).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(table) => {
            let entries = table
                .iter()
                .map(|(key, value)| format!("{key} = {}", shown(value)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
