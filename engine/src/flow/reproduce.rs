//! Measuring a decided sandbox gate again.

use super::{Decided, Options, Sealed};
use crate::{
    data::Observations,
    error::{Cause, Error, Result},
    ladder::{Named, State},
    record::RecordFile,
    source::Source,
};

/// Fails unless the sandbox gives every stored observation again, to the bit.
pub fn confirm(sealed: &Sealed, decided: &Decided, options: &Options) -> Result<()> {
    let (gate, stored) = (&sealed.gate, decided.evaluator.observations());
    let mut labs = options.labs(gate, gate.spec.seeds(), &gate.scope)?;
    let mut measured = Observations::new(&gate.grid);
    if let Some(cells) = &decided.decision.escalated {
        labs.escalate(cells, &mut measured)?;
    }
    labs.measure(stored.in_hand(), &mut measured)?;
    if measured.to_csv() == stored.to_csv() {
        return Ok(());
    }
    let path = sealed.place().path(&RecordFile::Observations);
    Err(Error::broken(format!(
        "measured again, the sandbox does not give `{}`",
        path.display()
    )))
}

/// Whether each gate of `[contract] reproduce` gives its record. An edited spec or a verdict that is
/// still to come is an error and not a failure, so that an accident does not burn this gate.
pub fn reproduce(sealed: &Sealed, options: &Options) -> Result<Vec<Named>> {
    let state = |name: &str| {
        let earlier = Sealed::open(&sealed.place().root.gate(name)?)?;
        match earlier
            .recomputed()
            .and_then(|decided| confirm(&earlier, &decided, options))
        {
            Err(error) if error.cause == Cause::Broken => Ok(State::Fails),
            confirmed => confirmed.map(|()| State::Holds),
        }
    };
    let named = |name: &String| {
        let explained = |error: Error| Error {
            message: format!("cannot reproduce `{name}`: {error}"),
            ..error
        };
        Ok(Named {
            name: name.clone(),
            state: state(name).map_err(explained)?,
        })
    };
    sealed
        .gate
        .spec
        .contract
        .reproduce
        .iter()
        .map(named)
        .collect()
}
