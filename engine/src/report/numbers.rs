//! Numbers with few digits, but enough to show which side of a bar each is on.

use serde_json::Value;

use crate::{
    data::{Grid, Kind, value},
    gate::Gate,
    stats::paper,
};

const USUAL_DIGITS: usize = 4;
/// A bar that fits in this many digits was typed, and is shown whole.
const TYPED_DIGITS: usize = 9;

/// Keeps every number on its side of each of a gate's bars.
#[derive(Clone, Debug, Default)]
pub struct Numbers {
    /// Beyond the usual.
    extra_digits: usize,
    /// Ascending.
    bars: Vec<f64>,
}

impl Numbers {
    pub fn new(gate: &Gate) -> Self {
        let mut bars: Vec<f64> = gate
            .spec
            .bars
            .values()
            .filter_map(|bar| bar.as_f64())
            .collect();
        bars.sort_by(f64::total_cmp);
        Self {
            bars,
            extra_digits: 0,
        }
    }

    /// With all twelve digits that a comparison sees.
    pub fn on_paper() -> Self {
        Self {
            bars: Vec::new(),
            extra_digits: 12 - USUAL_DIGITS,
        }
    }

    /// For a threshold, which must not read as the bar that it lies near.
    pub fn apart_from(bar: f64) -> Self {
        Self {
            bars: vec![bar],
            extra_digits: 2,
        }
    }

    pub fn show(&self, number: f64) -> String {
        if number.is_nan() {
            return if value::is_dropped(number) {
                "dropped"
            } else {
                "undefined"
            }
            .to_owned();
        }
        let above = self.bars.partition_point(|&bar| bar < number);
        let nearest = &self.bars[above.saturating_sub(1)..self.bars.len().min(above + 1)];
        let keeps_sides = |shown| {
            nearest
                .iter()
                .all(|&bar| paper::compare(shown, bar) == paper::compare(number, bar))
        };
        let mut roundings =
            (USUAL_DIGITS + self.extra_digits..17).map(|digits| rounded(number, digits));
        value::number_text(
            roundings
                .find(|&shown| keeps_sides(shown))
                .unwrap_or(number),
        )
    }

    pub fn show_json(&self, value: &Value) -> String {
        match value {
            Value::Null => self.show(value::UNDEFINED),
            Value::String(text) => text.clone(),
            Value::Number(number) if number.is_f64() => {
                self.show(number.as_f64().unwrap_or_default())
            }
            other => other.to_string(),
        }
    }

    /// A value and its bar, which compare as printed just as they do in full.
    pub fn beside(grid: &Grid, kind: Kind, number: f64, bar: f64) -> (String, String) {
        let show = |number: f64| match kind {
            Kind::Boolean if !number.is_nan() && (number == 0.0 || number == 1.0) => {
                (number != 0.0).to_string()
            }
            Kind::Text if !number.is_nan() => grid.text(number).to_owned(),
            _ => Self::default().show(number),
        };
        if kind != Kind::Number || number.is_nan() || bar.is_nan() {
            return (show(number), show(bar));
        }
        let is_typed = paper::equal(rounded(bar, TYPED_DIGITS), bar);
        let pair = |digits| {
            (
                rounded(number, digits),
                rounded(bar, if is_typed { TYPED_DIGITS } else { digits }),
            )
        };
        let shown = (USUAL_DIGITS..17)
            .map(pair)
            .find(|&(a, b)| paper::compare(a, b) == paper::compare(number, bar));
        let (number, bar) = shown.unwrap_or((number, bar));
        (value::number_text(number), value::number_text(bar))
    }
}

/// To this many significant digits, but never past the units of a number that has exact units.
fn rounded(number: f64, digits: usize) -> f64 {
    let shown: f64 = format!("{number:.*e}", digits - 1)
        .parse()
        .unwrap_or(number);
    if shown.fract() == 0.0 && number.abs() < value::EXACT_BELOW {
        number.round()
    } else {
        shown
    }
}
