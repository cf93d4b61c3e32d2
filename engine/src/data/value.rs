//! Every value is an `f64`: a number, 0 or 1 for a boolean, or the position of an interned text.
//! Two NaNs stand for the values that are not there.

pub const UNDEFINED: f64 = f64::NAN;
/// A cell that a sealed `missing` policy dropped.
pub const DROPPED: f64 = f64::from_bits(0x7ff8_0000_0000_d407);
/// Whole numbers are exact below this.
pub const EXACT_BELOW: f64 = 9_007_199_254_740_992.0;

pub fn is_dropped(value: f64) -> bool {
    value.to_bits() == DROPPED.to_bits()
}

/// NaN and the infinities are undefined, so neither can pass a bar.
pub fn finite(value: f64) -> f64 {
    if value.is_finite() { value } else { UNDEFINED }
}

pub fn boolean(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

pub fn truth(value: f64) -> Option<bool> {
    (!value.is_nan()).then_some(value != 0.0)
}

/// Appends the shortest text that reads back as exactly this finite number.
pub fn write_number(number: f64, into: &mut String) {
    let whole = number as i64;
    if whole as f64 == number && number.abs() < EXACT_BELOW {
        into.push_str(itoa::Buffer::new().format(whole));
    } else {
        into.push_str(ryu::Buffer::new().format(number));
    }
}

pub fn number_text(number: f64) -> String {
    let mut text = String::new();
    write_number(number, &mut text);
    text
}
