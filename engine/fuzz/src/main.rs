//! Feeds libFuzzer's inputs to the reader that `READER` names.
#![no_main]

#[path = "../../tests/cli/fuzzed/readers.rs"]
mod readers;

use std::{env, fs, sync::LazyLock};

use readers::{READERS, Reader};

static READER: LazyLock<&Reader> = LazyLock::new(|| {
    let name = env::var("READER").unwrap();
    READERS.iter().find(|reader| reader.name == name).unwrap()
});

libfuzzer_sys::fuzz_target!(
    init: {
        let corpus = format!("target/corpus/{}", READER.name);
        for (at, seed) in (READER.seeds)().iter().enumerate() {
            fs::write(format!("{corpus}/seed-{at}"), seed).unwrap();
        }
    },
    |input: &[u8]| (READER.read)(input)
);
