//! Reads the files in `tests/vectors`.

use std::{collections::HashMap, fmt::Debug, str::FromStr};

use gatec::sandbox::{
    Isa, World,
    policy::{Candidate, Policy, ZERO_POLICY},
    random::Stream,
};
use serde::de::DeserializeOwned;

#[derive(Debug)]
pub struct Row(HashMap<String, String>);

#[cfg(test)]
pub fn rows(file: &str) -> Vec<Row> {
    let path = format!("{}/tests/vectors/{file}.csv", env!("CARGO_MANIFEST_DIR"));
    let mut reader = csv::Reader::from_path(path).unwrap();
    let rows: Vec<_> = reader.deserialize().map(|row| Row(row.unwrap())).collect();
    assert!(!rows.is_empty());
    rows
}

#[cfg(test)]
impl Row {
    pub fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    pub fn get<T: FromStr<Err: Debug>>(&self, column: &str) -> T {
        self.text(column).parse().unwrap()
    }

    pub fn word<T: DeserializeOwned>(&self, column: &str) -> T {
        serde_json::from_value(self.text(column).into()).unwrap()
    }

    pub fn world(&self) -> World {
        World::new(self.word("walls"), self.get("variant"))
    }

    #[track_caller]
    pub fn assert_close(&self, column: &str, value: f64) {
        let expected: f64 = self.get(column);
        assert!(
            (value - expected).abs() <= 1e-5 * expected.abs(),
            "{column} is {value} in {self:?}"
        );
    }
}

pub fn philox(key: u64) -> Stream {
    Stream::philox(Isa::best(), key, 0)
}

pub fn random_policy(stream: &mut Stream, scale: f32) -> Policy {
    let mut noise = ZERO_POLICY;
    stream.normals(&mut noise);
    Candidate::scaled(&noise, scale).weights(Isa::best())
}
