use crate::{
    data::Observations,
    error::{Error, Result},
    expr::Evaluator,
    gate::Gate,
    ladder::{Decision, Facts, Verdict, decide},
    record::{Block, Frozen, Place, Record, RecordFile},
    seal::{Pins, Seal},
};

/// A frozen gate whose spec is as it was sealed.
pub struct Sealed {
    pub record: Record,
    pub seal: Seal,
    pub gate: Gate,
}

/// A verdict, with the observations and the decision behind it.
pub struct Decided<'a> {
    pub evaluator: Evaluator<'a>,
    pub decision: Decision,
    pub verdict: Verdict,
}

impl<'a> Decided<'a> {
    pub fn new(gate: &Gate, mut evaluator: Evaluator<'a>, facts: Facts) -> Result<Self> {
        let decision = decide(gate, &mut evaluator, facts.is_reproduced())?;
        let verdict = Verdict::new(gate, &decision, &mut evaluator, facts)?;
        Ok(Self {
            evaluator,
            decision,
            verdict,
        })
    }
}

impl Sealed {
    pub fn open(place: &Place) -> Result<Self> {
        Self::of(Record::open(place)?)
    }

    pub fn of(record: Record) -> Result<Self> {
        let Frozen { seal, document } = record.unedited()?;
        Ok(Self {
            gate: Gate::compile(document)?,
            seal,
            record,
        })
    }

    pub fn place(&self) -> &Place {
        &self.record.place
    }

    pub fn pins(&self) -> Result<Pins> {
        pins(self.place(), &self.gate)
    }

    /// The verdict, once every file has its digest and the observations have given it again.
    pub fn decided(&self) -> Result<Decided<'_>> {
        let files = self.record.log.files().keys();
        (files.filter(|file| file.is_drawing()))
            .try_for_each(|file| self.record.read(file).map(drop))?;
        self.recomputed()
    }

    /// [`Self::decided`], whatever has become of the Markdown and the plots.
    pub(super) fn recomputed(&self) -> Result<Decided<'_>> {
        let (record, name) = (&self.record, &self.place().name);
        let Some((_, logged)) = record.log.verdict() else {
            return Err(Error::failed(format!("`{name}` has no verdict yet"))
                .help(format!("`gatec run {name}` gives it one")));
        };
        let stored = self.stored()?;
        let observations =
            Observations::from_csv(&self.gate.grid, &record.read(&RecordFile::Observations)?)?;
        let facts = Facts {
            gate: name.clone(),
            seal: self.seal.digest,
            ..stored.facts()
        };
        let decided = Decided::new(
            &self.gate,
            Evaluator::new(&self.gate.program, observations),
            facts,
        )?;
        if let Some(difference) = stored.difference(&decided.verdict) {
            let difference = difference.trim_start_matches('.');
            return Err(self.broken_verdict(format!(
                "does not follow from the observations: {difference}"
            )));
        }
        if (&logged.verdict, logged.class) != (&stored.verdict, stored.class) {
            return Err(
                self.broken_verdict(format!("is not the {} that its log holds", logged.verdict))
            );
        }
        record
            .log
            .blocks()
            .try_for_each(|block| self.check_block(block))?;
        Ok(Decided {
            verdict: stored,
            ..decided
        })
    }

    /// `verdict.json`, as its log committed it.
    pub(super) fn stored(&self) -> Result<Verdict> {
        serde_json::from_slice(&self.record.read(&RecordFile::Verdict)?)
            .map_err(|error| self.broken_verdict(format!("cannot be read: {error}")))
    }

    fn broken_verdict(&self, reason: String) -> Error {
        Error::broken(format!(
            "`{}` {reason}",
            self.place().path(&RecordFile::Verdict).display()
        ))
    }

    fn check_block(&self, block: &Block) -> Result<()> {
        let (gate, file) = (&self.gate, RecordFile::Block(block.seeds[0]));
        let broken = || {
            Error::broken(format!(
                "`{}` does not give the verdict in its log",
                self.place().path(&file).display()
            ))
        };
        if block.seeds.len() != gate.spec.seeds().len() {
            return Err(broken());
        }
        let observations =
            Observations::from_csv(&gate.grid_on(&block.seeds), &self.record.read(&file)?)?;
        let ending = decide(gate, &mut Evaluator::new(&gate.program, observations), true)?.ending;
        let logged = (block.concluded.verdict.as_str(), block.concluded.class);
        ((ending.verdict(gate), ending.class(gate)) == logged)
            .then_some(())
            .ok_or_else(broken)
    }
}

pub fn pins(place: &Place, gate: &Gate) -> Result<Pins> {
    Pins::find(place.root.path(), &gate.spec.contract.files, |path| {
        place.is_own(path)
    })
}
