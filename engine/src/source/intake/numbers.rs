use crate::spec::Decimal;

/// Reads the numbers of one file, whichever decimal mark it has.
///
/// `1,234` and `1.234` are read as decimals, and [`Self::doubt`] says at the end whether the
/// file's other numbers bore that out. Only `decimal` in the spec makes either a thousand.
#[derive(Debug, Default)]
pub struct Numbers {
    sealed: Option<Decimal>,
    point: Evidence,
    comma: Evidence,
}

#[derive(Debug, Default)]
struct Evidence {
    /// Some number can only be read with this as its decimal mark.
    certain: bool,
    /// The first number in which the mark could as well group thousands, and its line.
    doubtful: Option<(u32, String)>,
}

/// Marks that group digits and never start a fraction.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl Numbers {
    pub fn new(sealed: Option<Decimal>) -> Self {
        Self {
            sealed,
            ..Self::default()
        }
    }

    #[inline]
    pub fn read(&mut self, text: &str, line: u32) -> Option<f64> {
        if let &[digit @ b'0'..=b'9'] = text.as_bytes() {
            return Some(f64::from(digit - b'0'));
        }
        if self.sealed != Some(Decimal::Comma)
            && let Ok(number) = text.parse()
        {
            self.point.note(text, '.', line);
            return Some(number);
        }
        self.read_local(text, line)
    }

    /// The first number that could be read two ways, and its line. Where semicolons separate the
    /// fields, a point needs as much proof as a comma.
    pub fn doubt(&self, semicolons: bool) -> Option<&(u32, String)> {
        let (point, comma) = (&self.point, &self.comma);
        let point_holds = !comma.certain && (point.certain || !semicolons);
        let comma_holds = comma.certain && !point.certain;
        [(point, point_holds), (comma, comma_holds)]
            .into_iter()
            .filter(|(_, holds)| !holds && self.sealed.is_none())
            .filter_map(|(evidence, _)| evidence.doubtful.as_ref())
            .min()
    }

    fn read_local(&mut self, text: &str, line: u32) -> Option<f64> {
        if !text.contains(|c: char| c.is_ascii_digit()) {
            return text.parse().ok();
        }
        let text = text.replace('−', "-");
        let with_point = with_mark(&text, '.', ',');
        let with_comma = with_mark(&text, ',', '.');
        match (self.sealed, with_point, with_comma) {
            (Some(Decimal::Point), number, _) | (Some(Decimal::Comma), _, number) => number,
            (None, Some(number), _) if with_comma.is_none() || !text.contains(',') => {
                self.point.note(&text, '.', line);
                Some(number)
            }
            (None, _, number) => number.inspect(|_| self.comma.note(&text, ',', line)),
        }
    }
}

impl Evidence {
    #[inline]
    fn note(&mut self, text: &str, mark: char, line: u32) {
        let bytes = text.as_bytes();
        let could_group = (5..=8).contains(&bytes.len())
            && bytes[bytes.len() - 4] == mark as u8
            && is_grouped(text, &[mark]);
        if !could_group {
            self.certain = self.certain || bytes.contains(&(mark as u8));
        } else if self.doubtful.is_none() {
            self.doubtful = Some((line, text.to_owned()));
        }
    }
}

fn with_mark(text: &str, decimal: char, grouping: char) -> Option<f64> {
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let marks = if whole.contains(grouping) {
        &[grouping][..]
    } else {
        &SPACERS
    };
    if whole.contains(marks) && !is_grouped(whole, marks) {
        return None;
    }
    let point = if text.contains(decimal) { "." } else { "" };
    (whole.replace(marks, "") + point + fraction).parse().ok()
}

/// Whether this is a whole number in groups of three digits.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = text.trim_start_matches(['-', '+']).split(marks);
    let leads = |first: &str| !first.starts_with('0') && matches!(first.len(), 1..=3);
    groups
        .next()
        .is_some_and(|first| leads(first) && digits(first))
        && groups.all(|group| group.len() == 3 && digits(group))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values, or the text in doubt.
    fn read(sealed: Option<Decimal>, texts: &[&str]) -> Result<Vec<Option<f64>>, String> {
        let mut numbers = Numbers::new(sealed);
        let values = texts.iter().map(|text| numbers.read(text, 1)).collect();
        numbers
            .doubt(false)
            .map_or(Ok(values), |d| Err(d.1.clone()))
    }

    #[test]
    fn a_number_with_one_reading_needs_no_key() {
        for (text, number) in [
            ("0,125", 0.125),
            ("−1,5", -1.5),
            ("1,5E-3", 0.0015),
            ("1.234", 1.234),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1,234,567", 1_234_567.0),
            ("1.234.567", 1_234_567.0),
            ("1\u{202f}234,567", 1234.567),
            ("1'234", 1234.0),
        ] {
            assert_eq!(read(None, &[text]), Ok(vec![Some(number)]), "{text}");
        }
        for text in ["1,2,3", "1 2", "12,34.5", "1.2.2024", "0x10", "1_000", ","] {
            assert_eq!(read(None, &[text]), Ok(vec![None]), "{text}");
        }
    }

    #[test]
    fn a_mark_before_three_digits_is_a_thousand_only_by_the_key() {
        assert_eq!(read(None, &["1,234", "7"]), Err("1,234".into()));
        assert_eq!(read(None, &["1,234", "0.5"]), Err("1,234".into()));
        assert_eq!(read(None, &["1.234", "0,5"]), Err("1.234".into()));
        assert_eq!(read(None, &["1,234", "0,5"]).unwrap()[0], Some(1.234));
        let texts = ["1,234", "1.234", "0.5"];
        assert_eq!(
            read(Some(Decimal::Point), &texts),
            Ok(vec![Some(1234.0), Some(1.234), Some(0.5)])
        );
        assert_eq!(
            read(Some(Decimal::Comma), &texts),
            Ok(vec![Some(1.234), Some(1234.0), None])
        );
    }
}
