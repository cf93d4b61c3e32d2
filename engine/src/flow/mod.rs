//! What each command does, from a gate's files to its record. Nothing here prints a result.

mod audit;
mod draw;
mod eval;
mod freeze;
mod lineage;
mod measure;
mod note;
mod rehearse;
mod replicate;
mod reproduce;
mod run;
mod screen;
mod sealed;
mod sources;
mod trial;

pub use audit::{Audit, Depth, Stage, audit, audit_root};
pub use draw::{dossier, redraw};
pub use eval::eval;
pub use freeze::{Checked, check, freeze};
pub use lineage::Lineage;
pub use note::note;
pub use rehearse::{open_to_rehearse, pilot, save_curve};
pub use replicate::replicate;
pub use run::{Ran, run};
pub use sealed::{Decided, Sealed};
pub use sources::Options;
pub use trial::trial;
