use std::{collections::BTreeSet, fmt::Write};

use svg::{
    Document, Node,
    node::element::{Path, Rectangle, Style, Title},
};

use super::{Ink, Label, label::USUAL_SIZE};

/// Of every plot: it fills a README's column without being scaled down.
pub const WIDTH: f64 = 800.0;
pub const MARGIN: f64 = 20.0;
const FONTS: &str = "-apple-system,BlinkMacSystemFont,Segoe UI,Helvetica,Arial,sans-serif";

/// In pixels from the top left.
pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    Thin,
    Thick,
    Dashed,
}

/// Shape says again what colour says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Dot,
    Ring,
    Diamond,
    Square,
    /// An upright stroke, as of a bar.
    Tick,
}

/// A titled card, filled from the top down.
pub struct Canvas {
    title: String,
    nodes: Vec<Box<dyn Node>>,
    /// Where the next thing goes. Move it past what you draw: the card ends there.
    pub y: f64,
}

/// Finer than a screen shows, and short to write.
pub(super) fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0 + 0.0
}

impl Canvas {
    pub fn new(title: &str) -> Self {
        let title = Label::new(title).size(14.0).bold();
        let title = title.within(WIDTH - 2.0 * MARGIN);
        let mut canvas = Self {
            title: title.text().to_owned(),
            nodes: Vec::new(),
            y: MARGIN - 4.0,
        };
        canvas.line_of_text(title);
        canvas
    }

    /// `y` is the middle of the line.
    pub fn text(&mut self, at: Point, label: Label) {
        self.nodes.push(label.element(at).into());
    }

    pub fn line_of_text(&mut self, label: Label) {
        self.text((MARGIN, self.y + 10.0), label.within(WIDTH - 2.0 * MARGIN));
        self.y += 20.0;
    }

    /// In as many lines as it needs.
    pub fn legend(&mut self, entries: impl IntoIterator<Item = (Mark, Ink, String)>) {
        let mut x = MARGIN;
        for (mark, ink, text) in entries {
            let label = Label::small(text).within(WIDTH / 2.0);
            let width = label.width() + 30.0;
            if x + width > WIDTH {
                (x, self.y) = (MARGIN, self.y + 20.0);
            }
            self.marks(mark, ink, 4.0, [(x + 5.0, self.y + 10.0)]);
            self.text((x + 15.0, self.y + 10.0), label);
            x += width;
        }
        self.y += 20.0;
    }

    fn path(&mut self, ink: Ink, data: String, style: impl FnOnce(Path) -> Path) {
        if !data.is_empty() {
            let path = Path::new().set("class", ink.class()).set("d", data);
            self.nodes.push(style(path).into());
        }
    }

    /// Each through its points.
    pub fn lines<L: IntoIterator<Item = Point>>(
        &mut self,
        stroke: Stroke,
        ink: Ink,
        lines: impl IntoIterator<Item = L>,
    ) {
        self.path(ink, lines.into_iter().map(through).collect(), |path| {
            let path = path.set("stroke", "currentColor");
            match stroke {
                Stroke::Thin => path,
                Stroke::Thick => path.set("stroke-width", 2).set("stroke-linejoin", "round"),
                Stroke::Dashed => path.set("stroke-dasharray", "4 3"),
            }
        });
    }

    /// Each within its corners.
    pub fn areas<A: IntoIterator<Item = Point>>(
        &mut self,
        ink: Ink,
        opacity: f64,
        areas: impl IntoIterator<Item = A>,
    ) {
        self.path(ink, areas.into_iter().map(through).collect(), |path| {
            path.set("fill", "currentColor").set("opacity", opacity)
        });
    }

    /// Each between two opposite corners.
    pub fn boxes(&mut self, ink: Ink, opacity: f64, boxes: impl IntoIterator<Item = [Point; 2]>) {
        let corners = |[a, b]: [Point; 2]| [a, (b.0, a.1), b, (a.0, b.1)];
        self.areas(ink, opacity, boxes.into_iter().map(corners));
    }

    /// Marks that would cover each other are drawn once.
    pub fn marks(
        &mut self,
        mark: Mark,
        ink: Ink,
        radius: f64,
        at: impl IntoIterator<Item = Point>,
    ) {
        let (r, d) = (tenths(radius), tenths(2.0 * radius));
        let (long, wide) = (tenths(1.25 * radius), tenths(2.5 * radius));
        let shape = match mark {
            Mark::Dot => "h0".to_owned(),
            Mark::Ring => format!("m-{r} 0a{r} {r} 0 0 0 {d} 0a{r} {r} 0 0 0-{d} 0"),
            Mark::Diamond => format!("m0-{long}l{long} {long}-{long} {long}-{long}-{long}z"),
            Mark::Square => format!("m-{r}-{r}h{d}v{d}h-{d}z"),
            Mark::Tick => format!("m0-{long}v{wide}"),
        };
        let (mut data, mut drawn) = (String::new(), BTreeSet::new());
        for (x, y) in at {
            if drawn.insert((x as i32, y as i32)) {
                let _ = write!(data, "M{} {}{shape}", tenths(x), tenths(y));
            }
        }
        self.path(ink, data, |path| match mark {
            Mark::Diamond | Mark::Square => path.set("fill", "currentColor"),
            Mark::Dot => (path.set("stroke", "currentColor"))
                .set("stroke-width", d)
                .set("stroke-linecap", "round"),
            Mark::Ring | Mark::Tick => path.set("stroke", "currentColor").set("stroke-width", 1.5),
        });
    }

    pub fn finish(self) -> String {
        let height = (self.y + MARGIN - 6.0).ceil();
        let card = |ink: Ink, paint: &str| {
            (Rectangle::new().set("class", ink.class()))
                .set(paint, "currentColor")
                .set("x", 0.5)
                .set("y", 0.5)
                .set("width", WIDTH - 1.0)
                .set("height", height - 1.0)
                .set("rx", 6)
        };
        let document = (Document::new().set("viewBox", (0, 0, WIDTH, height)))
            .set("width", WIDTH)
            .set("height", height)
            .set("role", "img")
            .set("fill", "none")
            .set("font-family", FONTS)
            .set("font-size", USUAL_SIZE)
            .add(Title::new(self.title))
            .add(Style::new(Ink::style_sheet()))
            .add(card(Ink::Paper, "fill"))
            .add(card(Ink::Grid, "stroke"));
        format!("{}\n", self.nodes.into_iter().fold(document, Document::add))
    }
}

fn through(points: impl IntoIterator<Item = Point>) -> String {
    let mut data = String::new();
    for (x, y) in points {
        let command = if data.is_empty() { 'M' } else { 'L' };
        let _ = write!(data, "{command}{} {}", tenths(x), tenths(y));
    }
    data
}
