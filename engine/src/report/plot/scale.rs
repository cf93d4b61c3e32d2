use crate::data::value;

/// Values to pixels, along one direction.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    least: f64,
    most: f64,
    pixels: (f64, f64),
    is_log: bool,
}

impl Scale {
    /// From `least` at the first pixel to `most` at the second.
    pub fn exact(least: f64, most: f64, pixels: (f64, f64)) -> Self {
        Self {
            least,
            most,
            pixels,
            is_log: false,
        }
    }

    /// Holds every finite value, with a little room at each end.
    pub fn covering(values: impl IntoIterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let (least, most) = extent(values);
        let size = least.abs().max(most.abs());
        let room = match most * 0.06 - least * 0.06 {
            _ if size < 1e-290 => 1.0,
            room if room <= size * 1e-13 => size * 0.1,
            room => room,
        };
        let (least, most) = ((least - room).max(f64::MIN), (most + room).min(f64::MAX));
        Self::exact(least, most, pixels)
    }

    /// As [`Self::covering`], but logarithmic where positive values span many powers of ten.
    pub fn fitting(values: impl IntoIterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let (least, most) = extent(values);
        if least <= 0.0 || most < least * 1e3 {
            return Self::covering([least, most], pixels);
        }
        Self {
            is_log: true,
            ..Self::covering([least, most].map(libm::log10), pixels)
        }
    }

    /// The same values over other pixels.
    pub fn over(self, pixels: (f64, f64)) -> Self {
        Self { pixels, ..self }
    }

    pub fn pixels(&self) -> (f64, f64) {
        self.pixels
    }

    pub fn is_log(&self) -> bool {
        self.is_log
    }

    /// A value beyond the scale stays at its end.
    pub fn at(&self, value: f64) -> f64 {
        let value = match self.is_log {
            true => libm::log10(value.max(0.0)),
            false => value,
        };
        // Halved, since the whole span may be too large for a number.
        let share = (value / 2.0 - self.least / 2.0) / (self.most / 2.0 - self.least / 2.0);
        let share = if share.is_nan() { 0.5 } else { share };
        self.pixels.0 + share.clamp(0.0, 1.0) * (self.pixels.1 - self.pixels.0)
    }

    /// Round values at least `gap` pixels apart, each with its text.
    pub fn ticks(&self, gap: f64) -> Vec<(f64, String)> {
        let count = ((self.pixels.1 - self.pixels.0).abs() / gap).max(2.0);
        let rough = self.most / count - self.least / count;
        let rough = if self.is_log { rough.max(1.0) } else { rough };
        if !rough.is_normal() {
            return Vec::new();
        }
        // Read from decimal text, so that three tenths is 0.3.
        let decimal = |digits: i64, power: i64| -> f64 {
            format!("{digits}e{power}").parse().unwrap_or_default()
        };
        let power = libm::log10(rough).floor() as i64;
        let mut leads = [1, 2, 5].into_iter();
        let lead = (leads.find(|&lead| decimal(lead, power) >= rough * 0.999)).unwrap_or(10);
        let step = decimal(lead, power);
        let steps =
            (self.least / step - 1e-9).ceil() as i64..=(self.most / step + 1e-9).floor() as i64;
        let tick = |steps: i64| match decimal(steps.saturating_mul(lead), power) {
            exponent if self.is_log => decimal(1, exponent as i64),
            tick => tick,
        };
        (steps.take(50).map(tick))
            .filter(|tick| tick.is_finite())
            .map(|tick| (tick, value::number_text(tick)))
            .collect()
    }
}

fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite
        .map(|value| (value, value))
        .reduce(|(least, most), (value, _)| (least.min(value), most.max(value)))
        .unwrap_or((0.0, 1.0))
}
