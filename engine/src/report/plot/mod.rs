//! Plots as SVG. Each has a bounded size, and the same bytes on every run.

mod canvas;
mod cells;
mod frame;
mod histogram;
mod ink;
mod label;
mod pairs;
mod scale;
mod worlds;

pub use canvas::{Canvas, MARGIN, Mark, Point, Stroke, WIDTH};
pub use frame::Frame;
pub use ink::Ink;
pub use label::{Anchor, Label};
pub use scale::Scale;

use super::Dossier;
use crate::record::RecordFile;

pub struct Plot {
    pub file: RecordFile,
    pub title: String,
    pub svg: String,
}

impl Plot {
    fn new(stem: &str, title: &str, canvas: Canvas) -> Self {
        Self {
            file: RecordFile::plot(stem),
            title: title.to_owned(),
            svg: canvas.finish(),
        }
    }
}

/// A verdict's plots, each where it has something to show.
pub struct Plots {
    pub cells: Option<Plot>,
    pub pairs: Option<Plot>,
    pub worlds: Option<Plot>,
}

impl Plots {
    pub fn of(dossier: &Dossier) -> Self {
        Self {
            cells: cells::plot(dossier),
            pairs: pairs::plot(dossier),
            worlds: worlds::plot(dossier),
        }
    }

    pub fn into_all(self) -> impl Iterator<Item = Plot> {
        [self.cells, self.pairs, self.worlds].into_iter().flatten()
    }
}
