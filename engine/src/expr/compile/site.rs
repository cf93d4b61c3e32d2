use indexmap::IndexSet;

use super::Frame;
use crate::{
    expr::{
        Syntax,
        builtins::{Builtin, Callee, Make},
        syntax::Call,
    },
    spec::{Problem, Spot},
    words::{listed, quoted},
};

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

    pub fn setting(&self, at: usize) -> Option<&Syntax> {
        let by_position = self
            .call
            .arguments
            .get(self.builtin.inputs.len() + at)
            .map(|argument| &argument.value);
        by_position.or(self.option(self.builtin.settings[at]))
    }

    pub fn wrong_shape(&self) -> Option<Problem> {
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
