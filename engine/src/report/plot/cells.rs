//! Every cell of the deciding clauses against its bar.

use super::{
    Anchor, Canvas, Frame, Ink, Label, MARGIN, Mark, Plot, Scale, Stroke, WIDTH, histogram,
};
use crate::{
    data::{Cell, Kind, value},
    ladder::{Evidence, Reading},
    report::{Dossier, Numbers, sentence::Role},
    words::counted,
};

const MOST_PANELS: usize = 12;
/// More cells than this are counted in a histogram.
const MOST_ROWS: usize = 30;
const ROW: f64 = 16.0;
const GUTTER: f64 = 22.0;
/// Beside a panel, for each row's number.
const NUMBERS: f64 = 58.0;

struct Panel<'a> {
    clause: &'a str,
    evidence: &'a Evidence,
    role: Role,
}

pub fn plot(dossier: &Dossier) -> Option<Plot> {
    let (step, state) = dossier.deciding();
    let mut panels = Vec::new();
    for (clause, _) in step.clauses.iter().filter(|(_, its)| *its == state) {
        let all = dossier.evidence_of(clause).iter();
        panels.extend(
            all.filter(|it| !it.readings.is_empty())
                .map(|evidence| Panel {
                    clause: &clause.name,
                    evidence,
                    role: step.role,
                }),
        );
    }
    let left_out = panels.len().checked_sub(1)?.saturating_sub(MOST_PANELS - 1);
    panels.truncate(MOST_PANELS);
    let title = "The deciding clauses, each cell against its bar";
    let mut canvas = Canvas::new(title);
    let (clear, marked) = match step.role.is_trigger() {
        true => ("does not meet the trigger", "meets the trigger"),
        false => ("clears its bar", "misses its bar"),
    };
    canvas.legend([
        (Mark::Dot, Ink::Good, clear.to_owned()),
        (Mark::Diamond, Ink::Bad, marked.to_owned()),
        (Mark::Tick, Ink::Text, "bar".to_owned()),
    ]);
    let rows = |panel: &Panel| -> Option<Vec<Cell>> {
        let readings = &panel.evidence.readings;
        (readings.len() <= MOST_ROWS).then(|| readings.iter().map(|it| it.cell).collect())
    };
    let alike = |a: &Panel, b: &Panel| a.evidence.axes == b.evidence.axes && rows(a) == rows(b);
    for side_by_side in panels.chunk_by(alike).flat_map(|run| run.chunks(2)) {
        band(&mut canvas, dossier, side_by_side);
    }
    if left_out > 0 {
        let more = counted(left_out, "more comparison");
        canvas.line_of_text(Label::small(format!("Not drawn: {more}.")));
    }
    Some(Plot::new("cells", title, canvas))
}

/// Panels that share their rows, and so their labels.
fn band(canvas: &mut Canvas, dossier: &Dossier, panels: &[Panel]) {
    let first = panels[0].evidence;
    let has_rows = first.readings.len() <= MOST_ROWS;
    let describe = |it: &Reading| dossier.grid().axes.describe(first.axes, it.cell);
    let labels = first.readings.iter().take_while(|_| has_rows);
    let labels: Vec<_> = (labels.map(|it| Label::small(describe(it)).within(220.0))).collect();
    let widest = labels.iter().map(Label::width).fold(0.0, f64::max);
    let left = MARGIN + if widest > 0.0 { widest + 8.0 } else { 0.0 };
    let top = canvas.y + 46.0;
    let bottom = top
        + if has_rows {
            ROW * labels.len() as f64 + 8.0
        } else {
            90.0
        };
    let rows = Scale::exact(-0.75, labels.len() as f64 - 0.25, (top, bottom));
    for (at, label) in labels.into_iter().enumerate().filter(|_| widest > 0.0) {
        canvas.text((left - 8.0, rows.at(at as f64)), label.anchor(Anchor::End));
    }
    let width = (WIDTH - MARGIN - left + GUTTER) / panels.len() as f64 - GUTTER;
    for (at, panel) in panels.iter().enumerate() {
        let left = left + at as f64 * (width + GUTTER);
        let right = left + width - if has_rows { NUMBERS } else { 0.0 };
        // One bar is a line. Many bars, in a histogram, are each taken as zero.
        let is_gap = !has_rows && panel.one_bar().is_none() && panel.is_numeric();
        let x = panel.scale(is_gap, (left, right));
        let mut aside = dossier.comparison(panel.evidence);
        if !has_rows {
            aside += &panel.tally(is_gap, x.is_log());
        } else if x.is_log() {
            aside += " (log scale)";
        }
        canvas.text(
            (left, top - 28.0),
            Label::new(panel.clause).bold().within(width),
        );
        canvas.text(
            (left, top - 12.0),
            Label::new(aside).size(11.0).within(width),
        );
        let frame = Frame {
            x,
            y: rows.over((bottom, top)),
        };
        frame.draw_with(canvas, panel.ticks(x), Vec::new());
        let bar = panel.one_bar().or(is_gap.then_some(0.0));
        if has_rows {
            panel.dots(canvas, dossier, x, rows);
        } else {
            let defined = panel
                .evidence
                .readings
                .iter()
                .filter(|it| it.holds.is_some());
            let values = defined.map(|it| (panel.position(it, is_gap), panel.is_marked(it)));
            histogram::draw(canvas, &frame, bar.unwrap_or(0.0), values);
        }
        let line = bar.map(|bar| [(x.at(bar), top - 2.0), (x.at(bar), bottom + 2.0)]);
        canvas.lines(Stroke::Thin, Ink::Text, line);
    }
    canvas.y = bottom + 20.0;
}

impl Panel<'_> {
    fn is_numeric(&self) -> bool {
        self.evidence.kind == Kind::Number
    }

    fn is_marked(&self, reading: &Reading) -> bool {
        self.role.marks(self.evidence, reading)
    }

    fn one_bar(&self) -> Option<f64> {
        let mut bars = self.evidence.readings.iter().map(|it| it.bar);
        (bars.next())
            .filter(|&first| self.is_numeric() && !first.is_nan() && bars.all(|bar| bar == first))
    }

    fn position(&self, reading: &Reading, is_gap: bool) -> f64 {
        match self.is_numeric() {
            true if is_gap => reading.gap(),
            true => reading.value,
            false => reading.holds.map_or(value::UNDEFINED, value::boolean),
        }
    }

    fn scale(&self, is_gap: bool, pixels: (f64, f64)) -> Scale {
        let ends = |it: &Reading| [self.position(it, is_gap), if is_gap { 0.0 } else { it.bar }];
        match self.is_numeric() {
            true => Scale::fitting(self.evidence.readings.iter().flat_map(ends), pixels),
            false => Scale::exact(-0.5, 1.5, pixels),
        }
    }

    fn ticks(&self, x: Scale) -> Vec<(f64, String)> {
        if !self.is_numeric() {
            return vec![(0.0, "false".to_owned()), (1.0, "true".to_owned())];
        }
        let is_whole = |it: &Reading| it.value.fract() == 0.0 && it.bar.fract() == 0.0;
        let are_whole = self.evidence.readings.iter().all(is_whole);
        let mut ticks = x.ticks(55.0);
        ticks.retain(|(tick, _)| !are_whole || tick.fract() == 0.0);
        ticks
    }

    fn tally(&self, is_gap: bool, is_log: bool) -> String {
        let count = |truth| (self.evidence.readings.iter().filter(|it| it.holds == truth)).count();
        let open = Some(count(None)).filter(|&open| open > 0);
        format!(
            " at {} of {}{}{}{}",
            indicatif::HumanCount(count(Some(true)) as u64),
            counted(self.evidence.readings.len(), "cell"),
            open.map_or(String::new(), |open| format!(", {open} with no value")),
            if is_gap { " (value less bar)" } else { "" },
            if is_log { " (log scale)" } else { "" },
        )
    }

    fn dots(&self, canvas: &mut Canvas, dossier: &Dossier, x: Scale, rows: Scale) {
        let placed =
            (self.evidence.readings.iter().enumerate()).map(|(at, it)| (it, rows.at(at as f64)));
        for (reading, y) in placed.clone() {
            let shown = Numbers::beside(
                dossier.grid(),
                self.evidence.kind,
                reading.value,
                reading.bar,
            );
            // A number that is cut short could seem to be on the other side of its bar.
            let label = Label::new(shown.0);
            let size = 11.0 * (NUMBERS * 1.3 / label.width()).clamp(0.7, 1.0);
            let label = label.size(size.floor()).within(NUMBERS + GUTTER - 8.0);
            canvas.text((x.pixels().1 + 6.0, y), label);
        }
        let defined = placed.filter(|(it, _)| it.holds.is_some());
        if self.is_numeric() && self.one_bar().is_none() {
            let bars = defined.clone().map(|(it, y)| (x.at(it.bar), y));
            canvas.marks(Mark::Tick, Ink::Text, 5.0, bars);
        }
        for (is_marked, mark, ink) in [
            (false, Mark::Dot, Ink::Good),
            (true, Mark::Diamond, Ink::Bad),
        ] {
            let side = defined
                .clone()
                .filter(|(it, _)| self.is_marked(it) == is_marked);
            let stems = side.clone().filter(|_| self.is_numeric());
            let stems = stems.map(|(it, y)| [(x.at(it.bar), y), (x.at(it.value), y)]);
            canvas.lines(Stroke::Thin, ink, stems);
            canvas.marks(
                mark,
                ink,
                4.0,
                side.map(|(it, y)| (x.at(self.position(it, false)), y)),
            );
        }
    }
}
