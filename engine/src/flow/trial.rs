use super::{Lineage, Options, sealed::pins};
use crate::{
    data::{Observations, Origin},
    error::{Error, Result},
    gate::Gate,
    record::{Event, Place, Record, Writer},
    seal,
    source::table,
    spec::Document,
};

/// Tries a draft's commands on a seed that it does not register, and reads its tables' shapes. It
/// gives a line for each, with no values.
pub fn trial(place: &Place, options: &Options) -> Result<Vec<String>> {
    let gate = Gate::compile(Document::read(&place.spec())?)?;
    if gate.spec.sandbox.is_some() {
        let help = "`gatec rehearse --pilot` tries a sandbox gate's blind clauses";
        return Err(Error::failed("a sandbox gate has no command or table to try").help(help));
    }
    if Record::open(place)?.log.freeze().is_some() {
        let message = format!("`{}` is frozen, and a trial is for a draft", place.name);
        return Err(Error::failed(message).help("run it without `--trial`"));
    }
    let files = options.table_files(place, &gate)?;
    let mut taken = Lineage::of(place, &gate.spec)?.measured_seeds();
    taken.extend(gate.spec.seeds());
    let seed = (FIRST_TRIAL_SEED..)
        .find(|seed| !taken.contains(seed))
        .unwrap_or_default();
    let mut writer = Writer::open(place)?;
    writer.log(Event::Trial {
        draft: seal::digest(&gate.document),
        seed,
    })?;

    let (mut lines, observations) = (Vec::new(), Observations::new(&gate.grid));
    for (at, ((_, written), file)) in gate.spec.all_tables().zip(files).enumerate() {
        let is_awaited =
            !file.exists() && options.data.is_empty() && !gate.spec.commands.is_empty();
        lines.push(match is_awaited {
            true => format!("`{}` is not there yet", file.display()),
            false => format!(
                "`{}`: {}",
                file.display(),
                table::sample(written, Origin::Table(at), &file, &observations)?
            ),
        });
    }
    lines.extend(
        options
            .commands(&writer.record, &gate, pins(place, &gate)?)
            .trial(&gate.grid, seed)?,
    );
    Ok(lines)
}

/// Far from the seeds that successors and replications count up to.
const FIRST_TRIAL_SEED: u64 = 999_999;
