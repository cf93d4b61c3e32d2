use super::{Canvas, Frame, Ink};

const BIN: f64 = 8.0;
/// One cell among a million can decide a verdict, so it must show.
const LEAST_HEIGHT: f64 = 3.0;

/// Counts values, each with whether it is marked, in bins that have an edge at `bar`.
pub fn draw(
    canvas: &mut Canvas,
    frame: &Frame,
    bar: f64,
    values: impl Iterator<Item = (f64, bool)>,
) {
    let ((left, right), (bottom, top)) = (frame.x.pixels(), frame.y.pixels());
    let start = frame.x.at(bar) - ((frame.x.at(bar) - left) / BIN).ceil() * BIN;
    let mut bins = vec![[0usize; 2]; ((right - start) / BIN) as usize + 1];
    for (value, is_marked) in values {
        let at = ((frame.x.at(value) - start) / BIN + 1e-9) as usize;
        if let Some(bin) = bins.get_mut(at) {
            bin[usize::from(is_marked)] += 1;
        }
    }
    let most = bins.iter().map(|[a, b]| a + b).max().unwrap_or(1) as f64;
    let height = |count: usize| match count {
        0 => 0.0,
        _ => (count as f64 / most * (bottom - top - 8.0)).max(LEAST_HEIGHT),
    };
    for (side, ink) in [Ink::Good, Ink::Bad].into_iter().enumerate() {
        let filled = bins.iter().enumerate().filter(|(_, bin)| bin[side] > 0);
        let boxes = filled.map(|(at, bin)| {
            let (x, foot) = (start + at as f64 * BIN, bottom - height(bin[0] * side));
            [(x + 0.5, foot), (x + BIN - 0.5, foot - height(bin[side]))]
        });
        canvas.boxes(ink, 1.0, boxes);
    }
}
