use std::{collections::BTreeSet, ops::RangeInclusive};

use super::{
    Lineage, Options, Sealed,
    draw::redraw_with,
    measure::Measured,
    run::{conclude, logging_failure, require_pins_whole},
    sources::Sources,
};
use crate::{
    data::{Measure, Origin},
    error::{Cause, Error, Result},
    ladder::decide,
    limits,
    record::{Block, Event, Log, Place, RecordFile, Writer},
    seal::Pins,
    words::{counted, listed},
};

/// Runs the gate on each block of `seeds` that its log lacks, and gives the log.
pub fn replicate(place: &Place, seeds: RangeInclusive<u64>, options: &Options) -> Result<Log> {
    let mut sealed = Sealed::open(place)?;
    sealed.decided()?;
    let mut writer = Writer::open(place)?;
    let blocks = blocks(&sealed, &writer.record.log, seeds, options)?;
    if blocks.is_empty() {
        if writer.record.log.is_ahead_of_drawings() {
            redraw_with(&mut sealed, &mut writer)?;
        }
        return Ok(writer.record.log);
    }
    let pins = sealed.pins()?;
    pins.require(&sealed.seal.files)?;
    writer.log(Event::Attempt(
        options.attempt(&sealed.record, Some(blocks.concat())),
    ))?;
    let measured = blocks.into_iter().try_for_each(|seeds| {
        let file = RecordFile::Block(seeds[0]);
        let (block, csv) =
            logging_failure(&mut writer, || run_block(&sealed, seeds, &pins, options))?;
        writer.commit(Writer::now(), Event::Replicate(block), &[(file, csv)])
    });
    let redrawn = redraw_with(&mut sealed, &mut writer);
    measured.and(redrawn).map(|_| writer.record.log)
}

fn run_block(
    sealed: &Sealed,
    seeds: Vec<u64>,
    pins: &Pins,
    options: &Options,
) -> Result<(Block, Vec<u8>)> {
    let gate = &sealed.gate;
    let mut sources = Sources::new(&sealed.record, gate, &seeds, pins.clone(), options)?;
    let mut evaluator = Measured::climb(gate, &seeds, &mut sources, true)?.keep();
    require_pins_whole(sealed, pins)?;
    let decision = decide(gate, &mut evaluator, true)?;
    let concluded = conclude(gate, &decision, evaluator.observations(), sources.tables);
    Ok((
        Block { seeds, concluded },
        evaluator.observations().to_csv(),
    ))
}

fn blocks(
    sealed: &Sealed,
    log: &Log,
    seeds: RangeInclusive<u64>,
    options: &Options,
) -> Result<Vec<Vec<u64>>> {
    let (gate, usage) = (&sealed.gate, |message: String| {
        Error::new(Cause::Usage, message)
    });
    let (size, axis) = (gate.spec.seeds().len(), gate.grid.axes.find("seed"));
    let varies = |measure: &Measure| axis.is_some_and(|axis| measure.domain.axes().contains(axis));
    if !gate.grid.measures.iter().any(varies) {
        return Err(Error::failed("no measure of this gate has seeds")
            .help("for fresh data, draft a successor"));
    }
    let seeds: Vec<u64> = seeds.take(limits::REPLICATE_SEEDS + 1).collect();
    if seeds.len() > limits::REPLICATE_SEEDS {
        return Err(usage(format!(
            "this is past the limit of {} in one replication",
            counted(limits::REPLICATE_SEEDS, "seed")
        )));
    }
    if seeds.is_empty() || !seeds.len().is_multiple_of(size) {
        let message = format!(
            "{} cannot be split into blocks of {size}",
            counted(seeds.len(), "seed")
        );
        return Err(usage(message).help("`A..B` stops before B, and `A..=B` takes it in"));
    }
    let mut tables =
        (0..gate.spec.all_tables().count()).flat_map(|at| gate.grid.measures_of(Origin::Table(at)));
    if tables.any(|id| varies(&gate.grid[id])) && (options.data.is_empty() || seeds.len() > size) {
        return Err(usage(
            "a gate with a table of seeds is replicated one block at a time".to_owned(),
        )
        .help("name the block's table with `--data`"));
    }
    let logged: BTreeSet<&[u64]> = log.blocks().map(|block| &block.seeds[..]).collect();
    let fresh: Vec<Vec<u64>> = seeds
        .chunks(size)
        .filter(|block| !logged.contains(block))
        .map(Vec::from)
        .collect();
    let mut taken = Lineage::of(sealed.place(), &gate.spec)?.measured_seeds();
    taken.extend(
        gate.spec
            .seeds()
            .iter()
            .chain(logged.iter().copied().flatten()),
    );
    let reused: Vec<_> = fresh
        .iter()
        .flatten()
        .filter(|seed| taken.contains(seed))
        .collect();
    match reused.is_empty() {
        true => Ok(fresh),
        false => Err(
            Error::failed(format!("seed {} is not fresh", listed(reused)))
                .help("this gate, a block of it or an ancestor has used it"),
        ),
    }
}
