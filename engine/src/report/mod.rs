//! A verdict as Markdown and for the terminal. It renders a [`Dossier`] and decides nothing.

mod dossier;
mod firmness;
mod headline;
mod markdown;
mod numbers;
mod paired;
pub mod plot;
mod sentence;
mod sheet;
mod terminal;
mod text;
mod undefined;

pub use dossier::{Dossier, Parent};
pub use markdown::markdown;
pub use numbers::Numbers;
pub use sheet::Sheet;
pub use terminal::{recurrence, summary};
pub use text::Text;
