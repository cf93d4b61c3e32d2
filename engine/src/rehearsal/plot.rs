use indexmap::IndexSet;

use super::{Chance, Curve, Point};
use crate::{
    report::plot::{Canvas, Frame, Ink, Label, MARGIN, Mark, Scale, Stroke, WIDTH},
    words::{counted, listed},
};

const HEIGHT: f64 = 280.0;

/// The chance of GO along each curve, as SVG.
pub fn plot(gate: &str, curves: &[Curve]) -> String {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let keys = listed(IndexSet::<_>::from_iter(
        curves.iter().map(|curve| &curve.key),
    ));
    let mut canvas = Canvas::new(&format!("{gate}: the chance of GO, by {keys}"));
    let runs = counted(points().next().map_or(0, |point| point.outcome.runs), "run");
    let note = format!("{runs} on made-up data at each point. A band is the 95% interval.");
    canvas.line_of_text(Label::small(note));
    let is_power = |curve: &Curve| curve.points.iter().any(|p| p.outcome.hypothesis_holds);
    let mut ordered = Vec::from_iter(curves);
    // The first ink is the one that means good.
    ordered.sort_by_key(|curve| !is_power(curve));
    let styled = || {
        ordered.iter().copied().enumerate().map(|(at, curve)| {
            let (mark, meaning) = match is_power(curve) {
                true => (Mark::Dot, "power"),
                false => (Mark::Diamond, "false GO"),
            };
            (curve, mark, Ink::series(at), meaning)
        })
    };
    let entry = |(curve, mark, ink, meaning): (&Curve, _, _, _)| {
        (mark, ink, format!("{} ({meaning})", curve.scenario))
    };
    canvas.legend(styled().map(entry));

    let (top, values) = (canvas.y + 8.0, points().map(|point| point.value));
    let frame = Frame {
        x: Scale::fitting(values, (MARGIN + 65.0, WIDTH - MARGIN)),
        y: Scale::exact(-0.03, 1.03, (top + HEIGHT, top)),
    };
    let is_whole = points().all(|point| point.value.fract() == 0.0);
    let mut xs = frame.x.ticks(50.0);
    xs.retain(|(tick, _)| !is_whole || tick.fract() == 0.0);
    let ys = (0..=100)
        .step_by(20)
        .map(|percent| (f64::from(percent) / 100.0, format!("{percent}%")));
    frame.draw_with(&mut canvas, xs, ys.collect());
    frame.name(&mut canvas, &keys, "chance of GO");
    for (curve, mark, ink, _) in styled() {
        let along = |height: fn(Chance) -> f64| {
            let at = move |point: &Point| frame.at(point.value, height(point.outcome.go));
            curve.points.iter().map(at)
        };
        let band = along(|go| go.low).chain(along(|go| go.high).rev());
        canvas.areas(ink, 0.25, [band]);
        canvas.lines(Stroke::Thick, ink, [along(|go| go.share)]);
        canvas.marks(mark, ink, 3.5, along(|go| go.share));
    }
    canvas.y = top + HEIGHT + 40.0;
    canvas.finish()
}
