use crate::{
    data::value,
    error::{Error, Result},
    spec::Missing,
    stats::paper,
    words::counted,
};

/// A `missing` policy that drops cells.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    at_most: f64,
}

impl Policy {
    pub fn of(missing: Option<Missing>) -> Option<Self> {
        missing
            .filter(|missing| missing.drop)
            .map(|Missing { at_most, .. }| Self { at_most })
    }

    /// Refuses more dropped cells than were sealed.
    pub fn allow(self, source: &str, dropped: usize, cells: usize) -> Result<()> {
        if dropped == 0 || paper::compare(dropped as f64 / cells as f64, self.at_most).is_le() {
            return Ok(());
        }
        Err(Error::failed(format!(
            "{source} drops {dropped} of its {}, which is past `missing.at_most = {}`",
            counted(cells, "cell"),
            value::number_text(self.at_most),
        )))
    }
}
