use super::{Anchor, Canvas, Ink, Label, Point, Scale, Stroke};

/// A panel with two scales. `y` runs from its bottom pixel to its top one.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub x: Scale,
    pub y: Scale,
}

impl Frame {
    pub fn at(&self, x: f64, y: f64) -> Point {
        (self.x.at(x), self.y.at(y))
    }

    /// The panel with its grid and ticks, which take 20 pixels below it and 45 to its left.
    pub fn draw(&self, canvas: &mut Canvas) {
        self.draw_with(canvas, self.x.ticks(50.0), self.y.ticks(35.0));
    }

    /// With ticks of your own, such as percentages.
    pub fn draw_with(&self, canvas: &mut Canvas, xs: Vec<(f64, String)>, ys: Vec<(f64, String)>) {
        let ((left, right), (bottom, top)) = (self.x.pixels(), self.y.pixels());
        canvas.boxes(Ink::Panel, 1.0, [[(left, top), (right, bottom)]]);
        let upright = (xs.iter().map(|tick| self.x.at(tick.0))).map(|x| [(x, top), (x, bottom)]);
        let level = (ys.iter().map(|tick| self.y.at(tick.0))).map(|y| [(left, y), (right, y)]);
        canvas.lines(Stroke::Thin, Ink::Grid, upright.chain(level));
        let mut taken = f64::MIN;
        for (tick, text) in xs {
            let (x, label) = (self.x.at(tick), Label::small(text).anchor(Anchor::Middle));
            if x - label.width() / 2.0 > taken {
                taken = x + label.width() / 2.0 + 4.0;
                canvas.text((x, bottom + 11.0), label);
            }
        }
        for (tick, text) in ys {
            let label = Label::small(text).anchor(Anchor::End).within(46.0);
            canvas.text((left - 5.0, self.y.at(tick)), label);
        }
    }

    /// What each direction shows. They take 40 pixels below the panel and 65 to its left.
    pub fn name(&self, canvas: &mut Canvas, x: &str, y: &str) {
        let ((left, right), (bottom, top)) = (self.x.pixels(), self.y.pixels());
        let label = |text, room| Label::new(text).anchor(Anchor::Middle).within(room);
        canvas.text(
            ((left + right) / 2.0, bottom + 31.0),
            label(x, right - left),
        );
        canvas.text(
            (left - 58.0, (top + bottom) / 2.0),
            label(y, bottom - top).upright(),
        );
    }
}
