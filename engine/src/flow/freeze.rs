use std::collections::BTreeMap;

use super::{Lineage, Sealed, sealed::pins};
use crate::{
    analysis,
    digest::Digest,
    error::{Error, Result},
    gate::Gate,
    record::{Event, Lock, Place, Record, RecordFile, Writer},
    seal::{self, Seal},
    spec::{Document, Problem, Problems, Severity, SpecPath},
};

/// A spec that has no errors, with everything else that `check` has to say of it.
pub struct Checked {
    pub gate: Gate,
    pub problems: Problems,
}

/// For a gate that is already sealed, no finding is an error any more.
pub fn check(place: &Place) -> Result<Checked> {
    let gate = Gate::compile(Document::read(&place.spec())?)?;
    let frozen = Record::open_log(place)?.frozen()?;
    let mut problems = [gate.notices.clone(), analysis::findings(&gate)].concat();
    match frozen {
        Some(frozen) => {
            frozen.require_unedited(&place.spec())?;
            problems
                .iter_mut()
                .for_each(|problem| problem.severity = problem.severity.max(Severity::Warning));
        }
        // What a freeze needs of other files may still be to come.
        None => problems.extend(
            objections(place, &gate)?
                .into_iter()
                .map(|problem| problem.severity(Severity::Warning)),
        ),
    }
    finish(gate, problems)
}

fn finish(gate: Gate, problems: Vec<Problem>) -> Result<Checked> {
    let has_errors = problems
        .iter()
        .any(|problem| problem.severity == Severity::Error);
    let problems = Problems::new(&gate.document, problems);
    if has_errors {
        Err(problems.into())
    } else {
        Ok(Checked { gate, problems })
    }
}

pub fn freeze(place: &Place) -> Result<(Seal, Checked)> {
    let document = Document::read(&place.spec())?;
    require_free_name(place)?;
    let gate = Gate::compile(document)?;
    let findings = [gate.notices.clone(), analysis::findings(&gate)].concat();

    // One freeze at a time in a root, since each must see the others' digests and parents.
    let _root = Lock::acquire(&place.root.join(""), &place.root.work())?;
    require_free_name(place)?;
    let problems = [findings, objections(place, &gate)?].concat();
    let checked = finish(gate, problems)?;
    let (gate, digest) = (&checked.gate, seal::digest(&checked.gate.document));
    require_new_digest(place, digest)?;
    let tables = existing_tables(place, gate)?;
    let seal = Seal {
        format: seal::FORMAT,
        name: place.name.clone(),
        digest,
        time: Writer::now(),
        files: pins(place, gate)?.files,
        tables,
        text: gate.document.text.split('\n').map(str::to_owned).collect(),
    };
    let event = Event::Freeze {
        gate: place.name.clone(),
        seal: digest,
        succeeds: gate.spec.succeeds.clone(),
    };
    let bytes = format!("{:#}\n", serde_json::json!(seal)).into_bytes();
    Writer::open(place)?.commit(seal.time, event, &[(RecordFile::Seal, bytes)])?;
    Ok((seal, checked))
}

fn require_free_name(place: &Place) -> Result<()> {
    if Record::open(place)?.log.freeze().is_none() {
        return Ok(());
    }
    if !place.path(&RecordFile::Seal).exists() {
        // A freeze that was cut off may have left its seal staged.
        Writer::open(place)?;
    }
    let help = format!(
        "there is no second freeze; draft a successor with `gatec new NAME --from {}`",
        place.spec().display()
    );
    Err(Error::failed(format!("`{}` is already frozen", place.name)).help(help))
}

fn require_new_digest(place: &Place, digest: Digest) -> Result<()> {
    let is_twin = |other: &Place| {
        Record::open_log(other).is_ok_and(|record| {
            record
                .log
                .freeze()
                .is_some_and(|(_, sealed, _)| sealed == digest)
        })
    };
    match place.root.gates().into_iter().find(is_twin) {
        Some(twin) => Err(Error::failed(format!(
            "this very gate is already frozen as `{}`",
            twin.name
        ))
        .help("another name gives it no second run; `gatec replicate` runs it on fresh seeds")),
        None => Ok(()),
    }
}

fn existing_tables(place: &Place, gate: &Gate) -> Result<BTreeMap<String, Digest>> {
    let files = gate
        .spec
        .all_tables()
        .map(|(_, table)| (table.path.clone(), place.root.join(&table.path)));
    files
        .filter(|(_, file)| file.is_file())
        .map(|(path, file)| Ok((path, Digest::of_file(&file)?)))
        .collect()
}

/// What stands in the way of a freeze, outside the spec itself.
fn objections(place: &Place, gate: &Gate) -> Result<Vec<Problem>> {
    let (spec, contract) = (&gate.spec, SpecPath::of("contract"));
    let mut problems = Vec::new();
    match pins(place, gate) {
        Ok(pins) => problems.extend(pins.unmatched.iter().map(|&at| {
            let message = format!("`{}` matches no file", spec.contract.files[at]);
            Problem::new(contract.at("files").at(at), message)
                .help("paths start at the root, and a folder or a glob leaves out what git ignores")
        })),
        Err(error) => problems.push(Problem::new(contract.at("files"), error.message)),
    }
    let mut earlier = |path: SpecPath, name: &str, check: &dyn Fn(&Sealed) -> Result<()>| {
        let known = place.root.names();
        let checked = match known.contains(name) {
            true => place
                .root
                .gate(name)
                .and_then(|other| check(&Sealed::open(&other)?)),
            false => return problems.push(Problem::unknown(path, "gate", name, known)),
        };
        problems.extend(checked.err().map(|error| Problem {
            help: error.help,
            ..Problem::new(path, error.message)
        }));
    };
    for (at, name) in spec.contract.reproduce.iter().enumerate() {
        earlier(contract.at("reproduce").at(at), name, &|other| {
            let message = format!("`{name}` is no sandbox gate, so it cannot be measured again");
            other
                .gate
                .spec
                .sandbox
                .as_ref()
                .map(drop)
                .ok_or(Error::failed(message))
        });
    }
    for (at, licence) in spec
        .licensed_by
        .iter()
        .enumerate()
        .filter(|(_, licence)| !licence.external)
    {
        earlier(
            SpecPath::of("licensed_by").at(at).at("gate"),
            &licence.gate,
            &|other| {
                let found = other.decided()?.verdict.verdict;
                let message = format!(
                    "the verdict of `{}` is {found}, not {}",
                    licence.gate, licence.verdict
                );
                found
                    .eq_ignore_ascii_case(&licence.verdict)
                    .then_some(())
                    .ok_or(Error::failed(message))
            },
        );
    }
    if let Some(parent) = &spec.succeeds {
        let lineage = Lineage::of(place, spec);
        earlier(SpecPath::of("succeeds"), parent, &|_| {
            Lineage::of(place, spec)?.require_fresh_data(
                spec,
                existing_tables(place, gate)?.values(),
                None,
            )
        });
        problems.extend(lineage.map_or(Ok(Vec::new()), |lineage| lineage.objections(place, spec))?);
    }
    Ok(problems)
}
