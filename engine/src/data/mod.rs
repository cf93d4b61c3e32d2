//! Arrays over named axes: what sources fill and expressions read.

mod array;
mod axes;
mod cell;
mod domain;
mod grid;
mod labels;
mod needs;
mod observations;
mod stored;
pub mod value;

pub use array::{Array, Cells};
pub use axes::{Axes, Axis, AxisId, AxisSet, Extent};
pub use cell::{Cell, Field};
pub use domain::Domain;
pub use grid::{Grid, Kind, Measure, MeasureId, Origin};
pub use labels::Labels;
pub use needs::{Need, Needs};
pub use observations::{Batch, Observations};
