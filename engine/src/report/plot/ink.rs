/// A colour by its meaning. Each has one shade for a light page and one for a dark page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Paper,
    Panel,
    Grid,
    Muted,
    Text,
    /// Blue against orange, which the common kinds of colour blindness keep apart.
    Good,
    Bad,
    Amber,
    Purple,
    Teal,
}

const SHADES: [(Ink, &str, &str, &str); 10] = [
    (Ink::Paper, "paper", "#ffffff", "#0d1117"),
    (Ink::Panel, "panel", "#f6f8fa", "#161b22"),
    (Ink::Grid, "grid", "#d8dee4", "#30363d"),
    (Ink::Muted, "muted", "#59636e", "#9198a1"),
    (Ink::Text, "text", "#1f2328", "#e6edf3"),
    (Ink::Good, "good", "#0969da", "#58a6ff"),
    (Ink::Bad, "bad", "#cf4a0c", "#f0883e"),
    (Ink::Amber, "amber", "#9a6700", "#e3c341"),
    (Ink::Purple, "purple", "#8250df", "#bc8cff"),
    (Ink::Teal, "teal", "#1b7c83", "#39c5cf"),
];

impl Ink {
    /// For the series of a plot whose colours mean nothing more.
    pub fn series(at: usize) -> Self {
        [Self::Good, Self::Bad, Self::Purple, Self::Teal, Self::Amber][at % 5]
    }

    pub(super) fn class(self) -> &'static str {
        SHADES[self as usize].1
    }

    /// A plot paints its own paper, so it stays legible where a viewer's theme is not the page's.
    pub(super) fn style_sheet() -> String {
        let rule = |name: &str, shade: &str| format!(".{name}{{color:{shade}}}");
        let light = SHADES.map(|(_, name, light, _)| rule(name, light));
        let dark = SHADES.map(|(_, name, _, dark)| rule(name, dark));
        format!(
            "text{{fill:currentColor}}{}\n@media (prefers-color-scheme:dark){{{}}}",
            light.concat(),
            dark.concat()
        )
    }
}
