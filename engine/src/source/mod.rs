//! Where numbers come from: the sandbox, tables and commands.

pub mod command;
mod intake;
pub mod sandbox;
pub mod table;

use crate::{
    data::{Cell, Needs, Observations},
    error::Result,
};

/// What the ladder asks for measures.
pub trait Source {
    /// Brings every need into hand, and may bring more where that costs nothing.
    fn measure(&mut self, needs: &Needs, observations: &mut Observations) -> Result<()>;

    /// Gives these `(seed, target)` cells their escalated goals, in every measure in hand.
    fn escalate(&mut self, _cells: &[Cell], _observations: &mut Observations) -> Result<()> {
        Ok(())
    }
}
