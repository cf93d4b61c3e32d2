use std::path::PathBuf;

use serde_json::Value;

use crate::{
    error::Result,
    flow::{Lineage, Sealed},
    record::Place,
    spec::{Document, SpecPath},
};

/// The parent's text, naming its parent and with seeds that no ancestor has measured.
pub fn successor(name: &str, parent: &Place) -> Result<Vec<PathBuf>> {
    let place = Place::new(parent.root.clone(), parent.folder.clone(), name)?;
    let Sealed { mut gate, .. } = Sealed::open(parent)?;
    gate.spec.succeeds = Some(parent.name.clone());
    let mut taken = Lineage::of(&place, &gate.spec)?.measured_seeds();
    taken.extend(gate.spec.seeds());
    let after = gate
        .spec
        .seeds()
        .iter()
        .max()
        .and_then(|last| last.checked_add(1))
        .unwrap_or(0);
    let fresh = (after..=u64::MAX)
        .chain(0..)
        .filter(|seed| !taken.contains(seed));
    let fresh: Vec<String> = fresh
        .take(gate.spec.seeds().len())
        .map(|seed| seed.to_string())
        .collect();

    let mut document = set(
        &gate.document,
        "succeeds",
        &Value::from(&*parent.name).to_string(),
    )?;
    if !fresh.is_empty() {
        document = set(&document, "seeds", &format!("[{}]", fresh.join(", ")))?;
    }
    if gate.spec.reanalysis {
        document = set(&document, "reanalysis", "false")?;
    }
    super::write(&place, document.text, Vec::new())
}

/// Gives a top-level key a value, and keeps the rest of the text as it is. A new key goes under `format`.
fn set(document: &Document, key: &str, value: &str) -> Result<Document> {
    let (mut text, path) = (document.text.clone(), SpecPath::of(key));
    if document.has(&path) {
        text.replace_range(document.locate(&path.into()), value);
    } else {
        let format = document.locate(&SpecPath::of("format").into()).end;
        let end = text[format..]
            .find('\n')
            .map_or(text.len(), |length| format + length);
        text.insert_str(end, &format!("\n{key} = {value}"));
    }
    Document::parse(&document.file, &text)
}
