//! The gate file as written: its text, its types and its schema. Nothing here knows what a name means.

mod arm;
mod command;
mod contract;
mod document;
mod kinds;
mod measures;
mod path;
mod problem;
mod root;
mod rung;
mod sandbox;
mod scalar;
mod scenario;
pub mod schema;
mod size;
mod table;

pub use arm::{Arm, Role, StartKind};
pub use command::{Command, Repeated};
pub use contract::{Contract, Escalate, Licence, Screen};
pub use document::Document;
pub use measures::{Measures, Missing};
pub use path::{SpecPath, Step};
pub use problem::{Problem, Problems, Severity, Spot};
pub use root::{AxisLabels, Spec};
pub use rung::{Class, Rung};
pub use sandbox::{
    Build, Descriptor, DescriptorKind, Fit, Repertoire, RepertoireKind, Sandbox, Target,
};
pub use scalar::{IntegerOrText, Scalar};
pub use scenario::{Distribution, DistributionKind, Scenario, Term};
pub use table::{Decimal, Delimiter, Table};
