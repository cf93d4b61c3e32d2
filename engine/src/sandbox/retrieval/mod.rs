//! Describes end states as vectors, and finds the elites nearest to a goal.

mod adjacency;
mod descriptor;
mod graph;
mod index;
mod table;

pub use descriptor::{Descriptor, Subjects};
pub use index::{Index, squared_distance};
pub use table::{Scaling, Table};
