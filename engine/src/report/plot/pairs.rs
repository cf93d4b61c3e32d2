//! Each treatment's results against its baseline's, unit by unit.

use std::cmp::Ordering;

use indicatif::HumanCount;

use super::{Canvas, Frame, Ink, Label, MARGIN, Mark, Plot, Scale, Stroke, WIDTH};
use crate::{
    report::{Dossier, paired::Paired},
    stats::paper,
    words::{counted, listed},
};

const ACROSS: usize = 3;
/// Left of a panel, for its ticks and name.
const AXIS: f64 = 66.0;
/// Past this many pairs, one mark stands for all in a square of [`SQUARE`] pixels.
const MOST_MARKS: usize = 600;
const SQUARE: f64 = 4.0;
const SIDES: [(Ordering, Mark, Ink, &str); 3] = [
    (Ordering::Less, Mark::Dot, Ink::Teal, "lower"),
    (Ordering::Greater, Mark::Diamond, Ink::Purple, "higher"),
    (Ordering::Equal, Mark::Ring, Ink::Muted, "equal"),
];

pub fn plot(dossier: &Dossier) -> Option<Plot> {
    let (all, left_out) = dossier.paired();
    let units = listed(dossier.grid().axes.names(all.first()?.units));
    let is_alike = all.iter().all(|it| it.units == all[0].units);
    let units = if is_alike { &units } else { "unit" };
    let title = format!("Paired results, a mark for each {units}");
    let mut canvas = Canvas::new(&title);
    let legend = |(_, mark, ink, word)| (mark, ink, format!("{word} with the treatment"));
    canvas.legend(SIDES.map(legend));
    if all.iter().any(|it| it.is_distance) {
        canvas.line_of_text(Label::small(
            "d is the distance from the goal after the fit, so lower is better.",
        ));
    }
    let across = if all.len() == 4 {
        2
    } else {
        all.len().clamp(2, ACROSS)
    };
    let width = (WIDTH - 2.0 * MARGIN) / across as f64;
    let side = (width - AXIS - 4.0).min(260.0);
    for row in all.chunks(across) {
        let top = canvas.y + 46.0;
        for (at, paired) in row.iter().enumerate() {
            let left = MARGIN + AXIS + at as f64 * width;
            let x = Scale::fitting(paired.pairs.iter().flatten().copied(), (left, left + side));
            panel(
                &mut canvas,
                &Frame {
                    x,
                    y: x.over((top + side, top)),
                },
                paired,
            );
        }
        canvas.y = top + side + 40.0;
    }
    if left_out > 0 {
        let more = counted(left_out, "more panel");
        canvas.line_of_text(Label::small(format!("Not drawn: {more}.")));
    }
    Some(Plot::new("pairs", &title, canvas))
}

fn panel(canvas: &mut Canvas, frame: &Frame, paired: &Paired) {
    let ((left, right), (bottom, top)) = (frame.x.pixels(), frame.y.pixels());
    frame.draw_with(canvas, frame.x.ticks(40.0), frame.y.ticks(40.0));
    let log = if frame.x.is_log() { " (log scale)" } else { "" };
    frame.name(
        canvas,
        &format!("{}{log}", paired.baseline),
        &paired.treatment,
    );
    canvas.lines(Stroke::Dashed, Ink::Muted, [[(left, bottom), (right, top)]]);
    let (is_crowded, mut counts) = (paired.pairs.len() > MOST_MARKS, Vec::new());
    let squares = ((right - left) / SQUARE) as usize + 1;
    for (order, mark, ink, word) in SIDES {
        let (mut count, mut is_taken, mut points) = (0, vec![false; squares * squares], Vec::new());
        for &[baseline, treatment] in &paired.pairs {
            if paper::compare(treatment, baseline) == order {
                count += 1;
                let (x, y) = frame.at(baseline, treatment);
                let square =
                    ((x - left) / SQUARE) as usize * squares + ((y - top) / SQUARE) as usize;
                if !is_crowded {
                    points.push((x, y));
                } else if is_taken
                    .get_mut(square)
                    .is_some_and(|it| !std::mem::replace(it, true))
                {
                    points.push((x.round(), y.round()));
                }
            }
        }
        match is_crowded {
            true => canvas.marks(Mark::Dot, ink, 1.5, points),
            false => canvas.marks(
                mark,
                ink,
                if paired.pairs.len() > 30 { 2.4 } else { 3.6 },
                points,
            ),
        }
        counts.extend((count > 0).then(|| format!("{} {word}", HumanCount(count))));
    }
    counts.extend((paired.unpaired > 0).then(|| format!("{} unpaired", paired.unpaired)));
    let room = right - left + 24.0;
    canvas.text(
        (left, top - 28.0),
        Label::new(&paired.name).bold().within(room),
    );
    canvas.text(
        (left, top - 12.0),
        Label::small(counts.join(", ")).within(room),
    );
}
