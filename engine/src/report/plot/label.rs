use std::fmt::Display;

use svg::node::element;

use super::{Ink, Point, canvas::tenths};
use crate::words::one_line;

pub(super) const USUAL_SIZE: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text that stays text in SVG.
#[derive(Clone, Debug)]
pub struct Label {
    text: String,
    ink: Ink,
    anchor: Anchor,
    size: f64,
    is_bold: bool,
    is_upright: bool,
}

impl Label {
    pub fn new(text: impl Display) -> Self {
        Self {
            // XML has no way to write these two.
            text: one_line(&text.to_string()).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"),
            ink: Ink::Text,
            anchor: Anchor::Start,
            size: USUAL_SIZE,
            is_bold: false,
            is_upright: false,
        }
    }

    /// For ticks and asides.
    pub fn small(text: impl Display) -> Self {
        Self::new(text).ink(Ink::Muted).size(11.0)
    }

    pub fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    pub fn anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn bold(mut self) -> Self {
        self.is_bold = true;
        self
    }

    /// Reading from the bottom up.
    pub fn upright(mut self) -> Self {
        self.is_upright = true;
        self
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A generous guess, since the font is the viewer's.
    fn advance(&self, c: char) -> f64 {
        let ems = match c {
            'i' | 'j' | 'l' | 'f' | 't' | 'r' | ' ' | '.' | ',' | ':' | ';' | '\'' => 0.34,
            '(' | ')' | '[' | ']' | '-' | '/' => 0.38,
            'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.96,
            'A'..='Z' | '&' | '#' | '<' | '>' | '=' | '+' => 0.74,
            ..'\u{530}' => 0.6,
            _ => 1.1,
        };
        ems * self.size * if self.is_bold { 1.1 } else { 1.0 }
    }

    pub fn width(&self) -> f64 {
        self.text.chars().map(|c| self.advance(c)).sum()
    }

    /// Cut in the middle to fit, since long labels tend to differ at their ends.
    pub fn within(mut self, width: f64) -> Self {
        if self.width() > width {
            let fitting = |chars: &mut dyn Iterator<Item = char>, mut room: f64| -> usize {
                let kept = chars.take_while(|&c| {
                    room -= self.advance(c);
                    room >= 0.0
                });
                kept.map(char::len_utf8).sum()
            };
            let room = width - self.advance('…');
            let head = fitting(&mut self.text.chars(), room * 0.6);
            let tail = fitting(&mut self.text.chars().rev(), room * 0.4);
            self.text.replace_range(head..self.text.len() - tail, "…");
        }
        self
    }

    /// `y` is the middle of the line.
    pub(super) fn element(self, (x, y): Point) -> element::Text {
        let drop = self.size * 0.35;
        let mut text = element::Text::new(self.text).set("class", self.ink.class());
        text = match self.is_upright {
            true => text.set(
                "transform",
                format!("translate({} {}) rotate(-90)", tenths(x + drop), tenths(y)),
            ),
            false => text.set("x", tenths(x)).set("y", tenths(y + drop)),
        };
        text = match self.anchor {
            Anchor::Start => text,
            Anchor::Middle => text.set("text-anchor", "middle"),
            Anchor::End => text.set("text-anchor", "end"),
        };
        if self.size != USUAL_SIZE {
            text = text.set("font-size", self.size);
        }
        if self.is_bold {
            text = text.set("font-weight", 600);
        }
        text
    }
}
