use foldhash::HashMap;

use crate::data::Axis;

/// Finds an axis's registered labels. An open axis has none.
#[derive(Default)]
pub struct Registered<'a> {
    exact: HashMap<&'a str, u32>,
    /// `None` where two labels differ only in case.
    lowercase: HashMap<String, Option<u32>>,
}

impl<'a> Registered<'a> {
    pub fn of(axis: &'a Axis) -> Self {
        let mut registered = Self::default();
        for (label, at) in axis.labels.iter().zip(0..).take_while(|_| !axis.is_open()) {
            registered.exact.insert(label, at);
            let alike = registered.lowercase.entry(label.to_lowercase());
            alike.and_modify(|one| *one = None).or_insert(Some(at));
        }
        registered
    }

    /// Of the label as written, or else of the only one that differs from it in case alone.
    #[inline]
    pub fn position(&self, label: &str) -> Option<u32> {
        let exact = self.exact.get(label).copied();
        exact.or_else(|| *self.lowercase.get(&label.to_lowercase())?)
    }
}
