//! Calls of built-in functions.

use indexmap::IndexSet;

use super::{Compiler, Frame, every};
use crate::{
    data::{AxisSet, Domain, Kind},
    expr::{
        Cellwise, Formula, NodeId, Op, Reducer, Reduction, Sample, Syntax,
        builtins::{self, BOUNDS, Builtin, Callee, Make, SIDES},
        syntax::{Argument, Call, Form, Word},
    },
    limits,
    spec::{Problem, Spot},
    stats::Resampling,
    words::{counted, listed, quoted},
};

const DEFAULT_DRAWS: u64 = 10_000;

/// A call of one built-in function.
pub(super) struct Site<'a> {
    pub call: &'a Call,
    pub builtin: &'static Builtin,
    pub spot: &'a Spot,
    pub frame: &'a Frame<'a>,
}

impl Site<'_> {
    pub fn option(&self, name: &str) -> Option<&Syntax> {
        self.call
            .options
            .iter()
            .find(|(key, _)| key.text == name)
            .map(|(_, value)| value)
    }

    pub fn misuse(&self, message: impl std::fmt::Display) -> Problem {
        Problem::new(
            self.spot.clone(),
            format!("`{}` {message}", self.builtin.name),
        )
        .help(format!("for example `{}`", self.builtin.example))
    }

    fn setting(&self, at: usize) -> Option<&Syntax> {
        let by_position = self
            .call
            .arguments
            .get(self.builtin.inputs.len() + at)
            .map(|argument| &argument.value);
        by_position.or(self.option(self.builtin.settings[at]))
    }

    fn wrong_shape(&self) -> Option<Problem> {
        let Self { call, builtin, .. } = self;
        let (inputs, given) = (builtin.inputs.len(), call.arguments.len());
        let known = || {
            builtin
                .settings
                .iter()
                .skip(given.saturating_sub(inputs))
                .chain(builtin.options())
        };
        let mut seen = IndexSet::new();
        let filters = call
            .arguments
            .iter()
            .filter(|argument| argument.filter.is_some())
            .count();
        if given < inputs || given > inputs + builtin.settings.len() {
            Some(self.misuse(format!(
                "takes {}",
                listed(builtin.inputs.iter().chain(builtin.settings).map(quoted))
            )))
        } else if let Some((key, _)) = call
            .options
            .iter()
            .find(|(key, _)| known().all(|known| *known != key.text))
        {
            Some(Problem::unknown(
                self.frame.spot(&key.span),
                "option",
                &key.text,
                known(),
            ))
        } else if let Some((key, _)) = call.options.iter().find(|(key, _)| !seen.insert(&key.text))
        {
            Some(self.misuse(format!("is given `{}` twice", key.text)))
        } else if let Some(at) = (0..builtin.settings.len()).find(|&at| self.setting(at).is_none())
        {
            Some(self.misuse(format!("needs `{}`", builtin.settings[at])))
        } else if builtin.reduces() == call.over.is_empty() {
            Some(self.misuse(if builtin.reduces() {
                "must name its axes with `over`"
            } else {
                "takes no `over`"
            }))
        } else if filters > 0
            && (!builtin.reduces() || matches!(builtin.make, Make::Plain(Callee::Adjust(_))))
        {
            Some(self.misuse("takes no `where`"))
        } else if filters > 0
            && (filters != inputs
                || call.arguments[..inputs]
                    .iter()
                    .any(|argument| argument.filter.is_none()))
        {
            Some(self.misuse("needs a `where` on each sample or on none").help("a `where` filters only the sample before it: `where true` keeps all of the other"))
        } else {
            None
        }
    }
}

impl Compiler<'_> {
    pub(super) fn call(&mut self, call: &Call, spot: &Spot, frame: &Frame) -> Option<NodeId> {
        let name = &call.name.text;
        let named = || builtins::ALL.iter().filter(|builtin| builtin.name == name);
        let fitting = named().find(|builtin| builtin.inputs.len() == call.arguments.len());
        let Some(builtin) = fitting.or(named().next()) else {
            return self.call_statistic(call, spot, frame);
        };
        let site = Site {
            call,
            builtin,
            spot,
            frame,
        };
        if let Some(problem) = site.wrong_shape() {
            return self.fail(problem);
        }
        let callee = self.callee(&site);
        let inputs = &call.arguments[..builtin.inputs.len()];
        let settings = every(
            (0..builtin.settings.len())
                .map(|at| self.value_of_kind(site.setting(at)?, Kind::Number, frame)),
        );
        match callee? {
            Callee::Index => match self.operand(&inputs[0].value, frame)?.axis {
                Some(axis) if !self.grid.axes[axis].is_open() => Some(self.labels(axis, true)),
                _ => self.fail(site.misuse("takes an axis whose labels are in the spec")),
            },
            Callee::Cellwise(Cellwise::Defined) => {
                let value = self.value(&inputs[0].value, frame)?;
                self.apply(Cellwise::Defined, vec![value], Kind::Boolean, spot)
            }
            Callee::Cellwise(function) => {
                let inputs = every(
                    inputs
                        .iter()
                        .map(|input| self.value_of_kind(&input.value, Kind::Number, frame)),
                )?;
                self.apply(function, [inputs, settings?].concat(), Kind::Number, spot)
            }
            Callee::Reduce(reducer) => self.reduction(reducer, inputs, settings, &site),
            Callee::Adjust(method) => {
                let (of, over) = (
                    self.value_of_kind(&inputs[0].value, Kind::Number, frame),
                    self.over(&site),
                );
                let (of, over) = (of?, over?);
                self.require_axes(of, over, spot)?;
                self.insert(
                    Op::Adjust { method, of, over },
                    Kind::Number,
                    self.program[of].domain.clone(),
                    spot,
                )
            }
            Callee::Bootstrap(bound, resampling) => {
                let level = self.single_values(settings?, &site)?[0];
                self.bootstrap(level, bound, resampling, &site)
            }
        }
    }

    fn call_statistic(&mut self, call: &Call, spot: &Spot, frame: &Frame) -> Option<NodeId> {
        if !self.scope.statistics.contains_key(&call.name.text) {
            return self.fail(self.unknown_function(&call.name, frame));
        }
        if !call.over.is_empty()
            || !call.options.is_empty()
            || call
                .arguments
                .iter()
                .any(|argument| argument.filter.is_some())
        {
            return self.fail(Problem::new(
                spot.clone(),
                format!(
                    "the statistic `{}` takes no `over`, `where` or options",
                    call.name.text
                ),
            ));
        }
        let arguments = every(
            call.arguments
                .iter()
                .map(|argument| self.operand(&argument.value, frame)),
        )?;
        self.statistic(&call.name.text, arguments, spot, frame)
    }

    pub(super) fn unknown_function(&self, name: &Word, frame: &Frame) -> Problem {
        let known = self
            .scope
            .statistics
            .keys()
            .map(String::as_str)
            .chain(builtins::ALL.iter().map(|builtin| builtin.name));
        Problem::unknown(
            frame.spot(&name.span),
            "function",
            &name.text,
            known.collect::<IndexSet<_>>(),
        )
    }

    fn reduction(
        &mut self,
        reducer: Reducer,
        inputs: &[Argument],
        settings: Option<Vec<NodeId>>,
        site: &Site,
    ) -> Option<NodeId> {
        let kind = if reducer.takes_booleans() {
            Kind::Boolean
        } else {
            Kind::Number
        };
        let over = self.over(site);
        let samples = every(inputs.iter().map(|input| {
            let value = self.value_of_kind(&input.value, kind, site.frame);
            let filter = input
                .filter
                .iter()
                .map(|filter| self.value_of_kind(filter, Kind::Boolean, site.frame));
            let mut nodes = every(std::iter::once(value).chain(filter))?;
            let (spot, over) = (site.frame.spot(&input.value.span), over?);
            let filter_axes = self
                .meet(&mut nodes, AxisSet::NONE, &spot)?
                .axes()
                .without(self.program[nodes[0]].domain.axes());
            self.require_axes(nodes[0], over.without(filter_axes), &spot)?;
            if nodes.iter().all(|&node| !self.program[node].has_data)
                && !over.shared(self.grid.axes.open()).is_empty()
            {
                return self.fail(
                    site.misuse("over an open axis needs a measure to say which cells there are"),
                );
            }
            Some(nodes)
        }))?;
        let (over, per_sample) = (over?, samples[0].len());
        let mut nodes = samples.concat();
        let domain: Domain = self.meet(&mut nodes, over, site.spot)?;
        let samples = nodes
            .chunks(per_sample)
            .map(|nodes| Sample {
                value: nodes[0],
                filter: nodes.get(1).copied(),
            })
            .collect();
        let settings = self.single_values(settings?, site)?;
        let kind = if matches!(reducer, Reducer::All | Reducer::Any) {
            Kind::Boolean
        } else {
            Kind::Number
        };
        self.insert(
            Op::Reduce(Reduction {
                reducer,
                samples,
                settings,
                over,
            }),
            kind,
            domain,
            site.spot,
        )
    }

    fn over(&mut self, site: &Site) -> Option<AxisSet> {
        every(
            site.call
                .over
                .iter()
                .map(|word| self.axis(word, site.frame)),
        )
        .map(AxisSet::from_iter)
    }

    fn single_values(&mut self, settings: Vec<NodeId>, site: &Site) -> Option<Vec<NodeId>> {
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

    fn callee(&mut self, site: &Site) -> Option<Callee> {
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
