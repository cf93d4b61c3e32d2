use super::{Document, Problem, SpecPath, Spot};
use crate::words::{listed, quoted};

impl Document {
    /// Checks that the table at `path` has the keys which the value of its key `kind` calls for.
    pub fn check_keys(
        &self,
        path: &SpecPath,
        kind: &str,
        required: &[&str],
        optional: &[&str],
    ) -> Vec<Problem> {
        let written = self.get(path).as_object();
        let kind_name = written.and_then(|keys| keys.get(kind)?.as_str());
        let kind_name = quoted(kind_name.unwrap_or_default());
        let lacking = required.iter().filter(|&&key| !self.has(&path.at(key)));
        let lacking = lacking.map(|key| {
            let message = format!("missing key `{key}`, which {kind_name} needs");
            Problem::new(Spot::Key(path.clone()), message)
        });
        let allowed = [required, optional].concat();
        let keys = written.into_iter().flat_map(|keys| keys.keys());
        let extra = keys.filter(|&key| key != kind && !allowed.contains(&key.as_str()));
        let extra = extra.map(|key| {
            let message = format!("{kind_name} takes no `{key}`");
            let help = format!("it takes {}", listed(allowed.iter().map(quoted)));
            Problem::new(Spot::Key(path.at(key)), message).help(help)
        });
        lacking.chain(extra).collect()
    }
}
