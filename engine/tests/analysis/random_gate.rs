//! Random small ladders over one measure, `x`, of two arms and three units.

use gatec::stats::Resampler;

/// What the three units are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Units {
    Closed,
    /// A sealed policy may drop any cell.
    Droppable,
    /// An open axis, so any cell may be absent.
    Open,
}

pub struct Dice {
    seed: u64,
    draws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, draws: 0 }
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        let mut index = [0];
        self.draws += 1;
        Resampler::new(self.seed, self.draws).fill(items.len() as u32, &mut index);
        items[index[0] as usize]
    }

    fn against(&mut self, bars: &[&str]) -> String {
        let comparison = self.pick(&["<", "<=", ">", ">=", "<", "<=", ">", ">=", "==", "!="]);
        format!("{comparison} {}", self.pick(bars))
    }

    fn bar(&mut self) -> String {
        self.against(&["-1", "0", "0", "0.1", "0.5", "0.7", "1", "2"])
    }

    fn per_unit(&mut self) -> &'static str {
        self.pick(&[
            "x[a]",
            "x[a]",
            "x[b]",
            "d",
            "d",
            "d",
            "abs(d)",
            "x[a] / x[b]",
            "max(x over arm)",
            "2 * d",
            "x[a] + x[b]",
        ])
    }

    fn condition(&mut self) -> String {
        let plain = |dice: &mut Self| format!("{} {}", dice.per_unit(), dice.bar());
        match self.pick(&[0, 0, 0, 0, 1, 2, 3]) {
            0 => plain(self),
            1 => format!("x[a] {}", self.against(&["x[b]"])),
            2 => format!(
                "{} {} {}",
                plain(self),
                self.pick(&["and", "or"]),
                plain(self)
            ),
            _ => format!("defined(d) and {}", plain(self)),
        }
    }

    fn summary(&mut self) -> String {
        let reducer = self.pick(&["mean", "mean", "median", "min", "max", "sum", "sd"]);
        let filter = self.pick(&["", "", "", "", "", " where x[b] > 0"]);
        format!("{reducer}({}{filter} over unit)", self.per_unit())
    }

    fn side(&mut self) -> &'static str {
        self.pick(&["less", "greater", "two-sided"])
    }

    fn simple_clause(&mut self) -> String {
        let alphas = ["0.05", "0.125", "0.2", "0.25"];
        match self.pick(&[0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8]) {
            0 => format!("{} {}", self.summary(), self.bar()),
            1 => format!(
                "{}({} over unit)",
                self.pick(&["all", "any"]),
                self.condition()
            ),
            2 => format!(
                "count({} over unit) {}",
                self.condition(),
                self.against(&["0", "1", "2", "2", "3", "4"])
            ),
            3 => format!(
                "mean({} over unit) {}",
                self.condition(),
                self.against(&["0.4", "0.5", "1"])
            ),
            4 => format!(
                "{}(d over unit, side = '{}') {} {}",
                self.pick(&["sign_p", "t_p", "wilcoxon_p"]),
                self.side(),
                self.pick(&["<", "<=", ">"]),
                self.pick(&alphas)
            ),
            5 => format!(
                "t_ci(d over unit, level = 0.9, side = '{}') {}",
                self.pick(&["lower", "upper"]),
                self.bar()
            ),
            6 => format!(
                "{} {} {}",
                self.summary(),
                self.pick(&["<", ">="]),
                self.summary()
            ),
            7 => format!("all(mean(x over unit) {} over arm)", self.bar()),
            _ => format!(
                "mann_whitney_p(x[a], x[b] over unit, side = '{}') < {}",
                self.side(),
                self.pick(&["0.02", "0.05", "0.1"])
            ),
        }
    }

    fn clause(&mut self) -> String {
        match self.pick(&[0, 0, 0, 0, 1, 2]) {
            0 => self.simple_clause(),
            1 => format!("not ({})", self.simple_clause()),
            _ => format!(
                "{} {} {}",
                self.simple_clause(),
                self.pick(&["and", "or"]),
                self.simple_clause()
            ),
        }
    }

    pub fn gate(&mut self, units: Units) -> String {
        let labels = if units == Units::Open {
            "'open'"
        } else {
            "[1, 2, 3]"
        };
        let policy = if units == Units::Droppable {
            "table.missing = { drop = true, at_most = 1 }"
        } else {
            ""
        };
        let mut text = format!(
            "axes.unit = {labels}\narms = {{ a = {{}}, b = {{}} }}\ntable.path = 'x.csv'\ntable.measures = ['x']\n{policy}\nstats.d = 'x[a] - x[b]'\n"
        );
        if self.pick(&[true, false, false, false, false]) {
            text += &format!("contract.assert.sound = \"{}\"\n", self.simple_clause());
        }
        for verdict in &["GO", "STOP", "NOT-TESTABLE"][..self.pick(&[2, 3])] {
            text += &format!("[[ladder]]\nverdict = '{verdict}'\n");
            let join = self.pick(&["all", "any"]);
            for at in 0..self.pick(&[1, 2, 2]) {
                text += &format!("{join}.c{at} = \"{}\"\n", self.clause());
            }
        }
        text
    }
}
