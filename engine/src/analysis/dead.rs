//! Rungs that can never decide, and clauses that can only go one way.

use super::{
    inquiry::Answer,
    model::Goal,
    review::{Review, reaching},
    rung_name,
};
use crate::{
    expr::is_name,
    gate::Join,
    spec::{self, Problem, Severity, Spot},
    words::{listed, one_line},
};

/// What is known of a clause or a rung that a spec may acknowledge.
enum Finding {
    Sound,
    Unknown,
    Flawed(Problem),
}

impl Review<'_> {
    /// Gives, for each rung that one rung above always forestalls, the two rungs.
    pub fn dead_parts(&mut self) -> Vec<(usize, usize)> {
        let mut shadows = Vec::new();
        for (at, rung) in self.gate.rule.rungs.iter().enumerate() {
            if rung.join == Join::Otherwise {
                self.settle(at, spec::Rung::ITSELF, Finding::Sound);
            } else if self.can_afford(at) {
                shadows.extend(self.rung(at).map(|above| (above, at)));
            }
        }
        shadows
    }

    fn rung(&mut self, at: usize) -> Option<usize> {
        let (gate, spot) = (self.gate, self.rung_spot(at));
        let (rung, name) = (&gate.rule.rungs[at], rung_name(gate, at));
        let goals = [reaching(at), vec![Goal::Rung(at, true)]].concat();
        let decides = self.ask(&goals, &spot, || format!("{name} can decide"));
        let is_excused = decides == Answer::Never
            && gate.spec.ladder[at]
                .acknowledge
                .contains_key(spec::Rung::ITSELF);
        let mut never_hold = Vec::new();
        for (position, clause) in rung.clauses.iter().enumerate() {
            if !self.can_afford(1) {
                return None;
            }
            let (can_hold, finding) = self.clause(at, position);
            never_hold.push(!can_hold);
            // A rung that is acknowledged needs no second reason for the clause that kills it.
            let is_covered = is_excused
                && !can_hold
                && !gate.spec.ladder[at].acknowledge.contains_key(&clause.name);
            // One key serves both a rung and a clause that is named like it.
            let is_shared =
                clause.name == spec::Rung::ITSELF && !matches!(finding, Finding::Flawed(_));
            if !is_covered && !is_shared {
                self.settle(at, &clause.name, finding);
            }
        }
        let follows = match rung.join {
            Join::Any => !never_hold.contains(&false),
            _ => never_hold.contains(&true),
        };
        let mut shadow = None;
        let finding = match decides {
            Answer::Never if follows && !is_excused => return None,
            Answer::Never => {
                let reason;
                (reason, shadow) = self.why_dead(at);
                let problem = Problem::new(spot, format!("{name} can never decide"));
                Finding::Flawed(match self.inquiry.needs_contract(&goals) {
                    true => problem
                        .help(format!("once the contract holds, {reason}"))
                        .severity(Severity::Warning),
                    false => problem.help(reason),
                })
            }
            Answer::Possible(_)
                if !rung
                    .clauses
                    .iter()
                    .any(|clause| clause.name == spec::Rung::ITSELF) =>
            {
                Finding::Sound
            }
            _ => Finding::Unknown,
        };
        self.settle(at, spec::Rung::ITSELF, finding);
        shadow
    }

    fn why_dead(&mut self, at: usize) -> (String, Option<usize>) {
        let holds = Goal::Rung(at, true);

        if self.inquiry.is_excluded(&[holds]) {
            return ("no data meet its clauses".to_owned(), None);
        }
        let forestalls =
            |&above: &usize| self.inquiry.is_excluded(&[holds, Goal::Rung(above, false)]);
        match (0..at).find(forestalls) {
            Some(above) => {
                let name = rung_name(self.gate, above);
                (
                    format!(
                        "whenever it holds, {name} has ended the climb, so swap them or narrow that rung"
                    ),
                    Some(above),
                )
            }
            None => (
                "whenever it holds, one of the rungs above has ended the climb".to_owned(),
                None,
            ),
        }
    }

    /// Whether it may hold for all that is proved, and what is wrong with it.
    fn clause(&mut self, rung: usize, at: usize) -> (bool, Finding) {
        let gate = self.gate;
        let clause = &gate.rule.rungs[rung].clauses[at];
        let (name, spot) = (&clause.name, Spot::from(clause.path.clone()));
        let answers = [(true, "hold"), (false, "fail")].map(|(holds, verb)| {
            self.ask(&[Goal::Clause(rung, at, holds)], &spot, || {
                format!("`{name}` can {verb}")
            })
        });
        let under = gate.program.under([clause.node]);
        self.can_afford(10 * under.len());
        let bar_at = |node| self.bars.binary_search_by_key(node, |bar| bar.node).ok();
        let bars = under.iter().filter_map(bar_at).map(|at| &self.bars[at]);
        let [never_holds, never_fails] = answers.map(|answer| answer == Answer::Never);
        let is_one_way = never_holds || never_fails;
        let telling = bars.filter(|bar| is_one_way || bar.is_out_of_reach(gate, &self.inquiry));
        let limits: Vec<String> = telling
            .filter_map(|bar| bar.limit(gate, &self.inquiry))
            .take(3)
            .collect();
        let message = match (never_holds, never_fails) {
            (true, true) => format!("`{name}` is undefined whatever the data"),
            (true, false) => format!("`{name}` can never hold"),
            (false, true) => format!("`{name}` can never fail"),
            _ if !limits.is_empty() => format!("`{name}` has a bar that the sample cannot reach"),
            _ if answers.contains(&Answer::Undecided) => return (true, Finding::Unknown),
            _ => return (true, Finding::Sound),
        };
        let problem = Problem::new(spot, message);
        let problem = match () {
            () if !limits.is_empty() => problem.help(listed(limits)),
            () if self
                .inquiry
                .needs_contract(&[Goal::Clause(rung, at, never_holds)]) =>
            {
                problem
                    .help("this is so for all data that meet the contract")
                    .severity(Severity::Warning)
            }
            () => problem.help("this is so whatever the data"),
        };
        (!never_holds, Finding::Flawed(problem))
    }

    /// Reports a finding in the light of the rung's `acknowledge.KEY`.
    fn settle(&mut self, rung: usize, key: &str, finding: Finding) {
        let reason = self.gate.spec.ladder[rung].acknowledge.get(key);
        match (finding, reason) {
            (Finding::Flawed(problem), Some(reason)) => {
                self.inform(problem.help(format!("acknowledged: {}", one_line(reason))));
            }
            (Finding::Flawed(mut problem), None) => {
                let why = problem.help.take().unwrap_or_default();
                let key = if is_name(key) {
                    key.to_owned()
                } else {
                    format!("{key:?}")
                };
                let help = format!(
                    "{why}\nto keep it, add `acknowledge.{key} = \"the reason\"` to the rung"
                );
                self.found.push(problem.help(help));
            }
            (Finding::Sound, Some(_)) => {
                let spot = Spot::Key(self.gate.rule.rungs[rung].path.at("acknowledge").at(key));
                let problem =
                    Problem::new(spot, format!("there is no flaw in `{key}` to acknowledge"));
                let problem = problem.help("remove this line, or the verdict will print it");
                self.found.push(problem.severity(Severity::Warning));
            }
            (Finding::Sound | Finding::Unknown, _) => {}
        }
    }
}
