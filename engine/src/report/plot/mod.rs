//! Plots as SVG. Each has a bounded size, and the same bytes on every run.

mod canvas;
mod frame;
mod ink;
mod label;
mod scale;

pub use canvas::{Canvas, MARGIN, Mark, Point, Stroke, WIDTH};
pub use frame::Frame;
pub use ink::Ink;
pub use label::{Anchor, Label};
pub use scale::Scale;
