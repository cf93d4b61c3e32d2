use foldhash::HashMap;

use super::{Faults, layout::Column};
use crate::{
    error::Error,
    source::intake::excerpt,
    words::{listed, near_miss},
};

/// What MLflow and Weights & Biases put before the names that a script logged.
const TRACKER_PREFIXES: [&str; 5] = ["params.", "metrics.", "tags.", "config.", "summary."];

/// The names in a header, and which of them each wanted column is.
#[derive(Debug, Default)]
pub struct Header {
    pub names: Vec<String>,
    /// For each wanted column, the fields that match it best.
    matches: Vec<Vec<usize>>,
}

impl Header {
    /// A name matches exactly, or else but for case and spacing, or else behind a tracker's prefix.
    pub fn new<'a>(names: impl Iterator<Item = &'a str>, wanted: &[Column]) -> Self {
        let names: Vec<String> = names.map(|name| name.trim().to_owned()).collect();
        let mut tiers: [HashMap<String, Vec<usize>>; 3] = Default::default();
        for (at, name) in names.iter().enumerate() {
            let folded = fold(name);
            let bare = TRACKER_PREFIXES.iter().find_map(|p| folded.strip_prefix(p));
            for (tier, key) in tiers.iter_mut().zip([Some(&**name), Some(&folded), bare]) {
                if let Some(key) = key {
                    tier.entry(key.to_owned()).or_default().push(at);
                }
            }
        }
        let exact: Vec<_> = wanted
            .iter()
            .map(|c| tiers[0].get(c.header.trim()))
            .collect();
        // Of two wanted names that differ only in case, one may not stand in for the other.
        let mut spellings: HashMap<String, Option<&str>> = HashMap::default();
        for Column { header, .. } in wanted {
            let spelling = spellings.entry(fold(header)).or_insert(Some(header));
            *spelling = spelling.filter(|spelling| spelling == header);
        }
        let matches = wanted.iter().zip(exact).map(|(column, exact)| {
            let folded = fold(&column.header);
            let loose = tiers[1..].iter().find_map(|tier| tier.get(&folded));
            let loose = loose.filter(|_| spellings[&folded].is_some());
            exact.or(loose).cloned().unwrap_or_default()
        });
        Self {
            matches: matches.collect(),
            names,
        }
    }

    /// The field that holds a wanted column.
    #[inline]
    pub fn field(&self, column: usize) -> Option<usize> {
        self.matches[column].first().copied()
    }

    /// How many of the wanted columns it has.
    pub fn found(&self) -> usize {
        self.matches.iter().filter(|all| !all.is_empty()).count()
    }

    pub fn is_complete(&self) -> bool {
        self.found() == self.matches.len()
    }

    /// Refuses a header in which two fields could be one wanted column.
    pub fn distinct(&self, wanted: &[Column], line: u32, faults: &Faults) -> Result<(), Error> {
        let Some((column, fields)) = wanted.iter().zip(&self.matches).find(|(_, m)| m.len() > 1)
        else {
            return Ok(());
        };
        let fields =
            (fields.iter()).map(|&at| format!("{} (column {})", excerpt(&self.names[at]), at + 1));
        let (header, key) = (excerpt(&column.header), &column.key);
        Err(faults
            .fatal(format!(
                "line {line}: {header} could be any of {}",
                listed(fields)
            ))
            .help(format!(
                "keep one of them, or name one exactly with `{key}`"
            )))
    }

    /// The error for wanted columns that it lacks.
    pub fn lacks(&self, wanted: &[Column], faults: &Faults) -> Error {
        let lacking: Vec<&Column> = (wanted.iter().zip(&self.matches))
            .filter_map(|(column, fields)| fields.is_empty().then_some(column))
            .collect();
        let headers = listed(lacking.iter().map(|column| excerpt(&column.header)));
        let named = self.names.iter().filter(|name| !name.is_empty());
        let error = (faults.fatal(format!("has no column for {headers}"))).details([format!(
            "its columns are {}",
            listed(named.map(|n| excerpt(n)))
        )]);
        let Some(Column { header, key }) = lacking.first() else {
            return error;
        };
        error.help(match near_miss(header, &self.names) {
            Some(near) => format!("if it is {}, rename that column or name it with `{key}`", excerpt(&near)),
            None => format!(
                "rename the column or name it with `{key}`; for a column per label, write `columns.MEASURE = \"{{AXIS}}\"`"
            ),
        })
    }
}

fn fold(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || matches!(c, '_' | '\u{feff}'));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}
