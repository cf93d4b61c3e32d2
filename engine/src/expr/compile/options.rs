//! A call's settings, its side and its resampling.

use super::{Compiler, site::Site};
use crate::{
    expr::{
        Formula, NodeId, Op, Syntax,
        builtins::{BOUNDS, Callee, Make, SIDES},
        syntax::Form,
    },
    limits,
    stats::Resampling,
    words::{counted, listed},
};

const DEFAULT_DRAWS: u64 = 10_000;

impl Compiler<'_> {
    pub(super) fn single_values(
        &mut self,
        settings: Vec<NodeId>,
        site: &Site,
    ) -> Option<Vec<NodeId>> {
        for (&setting, &name) in settings.iter().zip(site.builtin.settings) {
            let is_share = matches!(name, "level" | "q");
            match self.program[setting].op {
                _ if !self.program[setting].domain.axes().is_empty() => {
                    return self.fail(site.misuse(format!("takes one value as `{name}`")));
                }
                Op::Constant(value, _) | Op::Named(_, value)
                    if is_share && !(0.0..=1.0).contains(&value.get()) =>
                {
                    return self.fail(site.misuse(format!("takes `{name}` between 0 and 1")));
                }
                _ => {}
            }
        }
        Some(settings)
    }

    pub(super) fn callee(&mut self, site: &Site) -> Option<Callee> {
        Some(match site.builtin.make {
            Make::Plain(callee) => callee,
            Make::Test(make) => make(self.side(&SIDES, site)?),
            Make::Interval(make) => make(self.side(&BOUNDS, site)?),
            Make::Permutation(make) => self
                .side(&SIDES, site)
                .zip(self.resampling(site))
                .map(|(side, resampling)| make(side, resampling))?,
            Make::Bootstrap => self
                .side(&BOUNDS, site)
                .zip(self.resampling(site))
                .map(|(bound, resampling)| Callee::Bootstrap(bound, resampling))?,
        })
    }

    fn side<T: Copy>(&mut self, sides: &[(&str, T)], site: &Site) -> Option<T> {
        let choices = listed(sides.iter().map(|(word, _)| format!("`side = '{word}'`")))
            .replace(" and ", " or ");
        let word = site.option("side").and_then(|syntax| match &syntax.form {
            Form::Name(name) if let Some(bound) = site.frame.parameter(name) => {
                bound.label.as_deref()
            }
            Form::Name(word) | Form::Text(word) => Some(word.as_str()),
            _ => None,
        });
        let side = sides
            .iter()
            .find(|(known, _)| Some(*known) == word)
            .map(|(_, side)| *side);
        side.or_else(|| {
            self.fail(
                site.misuse("needs its side, which has no default")
                    .help(format!("write {choices}")),
            )
        })
    }

    fn resampling(&mut self, site: &Site) -> Option<Resampling> {
        let mut integer = |syntax: &Syntax| {
            let formula = self.or_report(Formula::new(syntax, &[], self.scope), site.frame)?;
            self.read
                .extend(formula.constants().into_iter().map(str::to_owned));
            self.or_report(formula.evaluate(&[], self.scope), site.frame)
        };
        let (seed, draws) = (
            site.option("seed").map(&mut integer),
            site.option("draws").map_or(Some(DEFAULT_DRAWS), integer)?,
        );
        let Some(seed) = seed else {
            return self.fail(site.misuse("needs a `seed` for its draws"));
        };
        match u32::try_from(draws) {
            Ok(draws @ 1..=limits::RESAMPLES) => Some(Resampling { draws, seed: seed? }),
            _ => self.fail(site.misuse(format!(
                "takes from 1 to the limit of {} as `draws`",
                counted(limits::RESAMPLES, "resample")
            ))),
        }
    }
}
