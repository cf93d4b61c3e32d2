//! JSON read one level at a time, so that every value is still as it was written.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::value::RawValue;

use super::Field;

/// Valid JSON for a number that is not finite.
const OVERFLOW: &str = "1e999";

/// Turns the `NaN` and `Infinity` that Python writes into valid JSON, on the same lines.
pub fn from_python(text: &str) -> Cow<'_, str> {
    const WORDS: [&str; 2] = ["NaN", "Infinity"];
    if !WORDS.iter().any(|word| text.contains(word)) {
        return text.into();
    }
    let (mut valid, mut copied) = (String::with_capacity(text.len()), 0);
    let (mut in_string, mut escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'N' | b'I' if !in_string && at >= copied => {
                if let Some(word) = WORDS.iter().find(|word| text[at..].starts_with(*word)) {
                    valid.extend([&text[copied..at], OVERFLOW]);
                    copied = at + word.len();
                }
            }
            _ => {}
        }
    }
    (valid + &text[copied..]).into()
}

pub type Member<'a> = (Cow<'a, str>, &'a RawValue);

/// An object's members in order, repeated names included, or `None` if this is no object.
pub fn members(text: &str) -> Option<Vec<Member<'_>>> {
    let object = text.starts_with('{').then_some(text)?;
    serde_json::from_str::<Members>(object)
        .ok()
        .map(|all| all.0)
}

/// A list's items, or `None` if this is no list.
pub fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    let list = value.get().starts_with('[').then(|| value.get())?;
    serde_json::from_str(list).ok()
}

pub fn field(value: &RawValue) -> Field<'_> {
    let text = value.get();
    match text.as_bytes().first() {
        Some(b'"') => match serde_json::from_str::<Text>(text) {
            Ok(Text(text)) if text.trim().is_empty() => Field::Empty,
            Ok(Text(text)) if text.trim() != text => Field::Text(text.trim().to_owned().into()),
            Ok(Text(text)) => Field::Text(text),
            // Half of a surrogate pair.
            Err(_) => Field::Text("\u{fffd}".into()),
        },
        Some(b'[' | b'{') => Field::Nested,
        Some(b't' | b'f') => Field::Text(text.into()),
        Some(b'n') | None => Field::Empty,
        _ if text.trim_start_matches('-') == OVERFLOW => Field::Undefined,
        _ => Field::Number(text),
    }
}

/// Serde borrows a `Cow` only as a field.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Default)]
struct Members<'a>(Vec<Member<'a>>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(name), value)) = map.next_entry()? {
            self.0.push((name, value));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_as_written_and_python_words_are_undefined() {
        let text =
            from_python(r#"{"NaN": NaN, "b": -Infinity, "c": "\"NaN\\", "d": 3e563, "d": 1.0}"#);
        let members = members(&text).unwrap();
        let fields: Vec<_> = members.iter().map(|(n, v)| (&**n, field(v))).collect();
        let expected = [
            ("NaN", Field::Undefined),
            ("b", Field::Undefined),
            ("c", Field::Text("\"NaN\\".into())),
            ("d", Field::Number("3e563")),
            ("d", Field::Number("1.0")),
        ];
        assert_eq!(fields, expected);
    }
}
