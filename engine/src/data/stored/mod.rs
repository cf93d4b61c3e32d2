//! `observations.csv`: a column per axis, then a column per measure.
//!
//! A blank axis means that the row's measures lack that axis, and a blank measure that it was not
//! taken there. Reading gives back exactly the values that were written.

mod read;
mod write;

const UNDEFINED_TEXT: &str = "NaN";
const DROPPED_TEXT: &str = "dropped";

/// Text that a spreadsheet would run, or that we would misread, is stored behind an apostrophe.
fn needs_guard(text: &str) -> bool {
    match text.as_bytes().first() {
        None | Some(b'=' | b'@' | b'\t' | b'\r' | b'\'') => true,
        Some(b'+' | b'-') => !text.parse::<f64>().is_ok_and(f64::is_finite),
        Some(_) => text == UNDEFINED_TEXT || text == DROPPED_TEXT,
    }
}

fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').unwrap_or(text)
}
