//! Sealed verdicts rest on these numbers. A failure here is a broken promise: never update the figures.

use std::f64::consts::TAU;

use gatec::sandbox::{
    Generator, Isa,
    random::{Label, Stream, Usage},
};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use sha2::{Digest, Sha256};

use crate::{designs::everything, independence::all_numbers};

fn stream(isa: Isa) -> Stream {
    Stream::chacha(isa, Label::new("goals").number(7).text("room"))
}

fn normals(mut stream: Stream, count: usize) -> Vec<f32> {
    let mut normals = vec![0.0; count];
    normals
        .chunks_mut(1234)
        .for_each(|part| stream.normals(part));
    normals
}

#[test]
fn a_stream_is_chacha8_keyed_by_its_label() {
    let label = [
        &5u64.to_le_bytes()[..],
        b"goals",
        &7u64.to_le_bytes(),
        &4u64.to_le_bytes(),
        b"room",
    ];
    let mut rng = ChaCha8Rng::from_seed(Sha256::digest(label.concat()).into());
    for [cosine, sine] in normals(stream(Isa::best()), 100_000).as_chunks().0 {
        let word = rng.next_u32();
        let radius = (-2.0 * libm::log((f64::from(word >> 12) + 0.5) / 1_048_576.0)).sqrt();
        let angle = TAU * (f64::from(word % 4096) + 0.5) / 4096.0;
        assert!((f64::from(*cosine) - radius * libm::cos(angle)).abs() < 2e-6);
        assert!((f64::from(*sine) - radius * libm::sin(angle)).abs() < 2e-6);
    }
    let mut draw = [0];
    stream(Isa::best())
        .after(
            Usage {
                draws: 0,
                normals: 1000,
            },
            100,
        )
        .draws(&mut draw);
    assert_eq!(
        draw[0],
        u64::from(rng.next_u32()) << 32 | u64::from(rng.next_u32())
    );
}

#[test]
fn normals_have_the_moments_of_a_normal() {
    let normals = normals(stream(Isa::best()), 1_000_000);
    for (power, expected, slack) in [
        (1.0, 0.0, 0.004),
        (2.0, 1.0, 0.006),
        (3.0, 0.0, 0.016),
        (4.0, 3.0, 0.04),
    ] {
        let sum: f64 = normals.iter().map(|&x| libm::pow(x.into(), power)).sum();
        assert!((sum / 1e6 - expected).abs() < slack, "moment {power}");
    }
}

#[test]
fn the_normals_are_permanent() {
    for isa in Isa::available() {
        let bytes: Vec<_> = normals(stream(isa), 100_000)
            .iter()
            .flat_map(|x| x.to_le_bytes())
            .collect();
        assert_eq!(
            hex::encode(Sha256::digest(bytes)),
            "b9577e1b6008bb3047374643965c5419cd0b3189dbef9fbbc95c0f7ada0b5628",
            "{isa:?}"
        );
    }
}

#[test]
fn the_results_are_permanent() {
    let digest = |generator| {
        let numbers = all_numbers(everything(generator), Isa::best());
        hex::encode(Sha256::digest(String::from_iter(numbers.into_values())))
    };
    assert_eq!(
        [Generator::ChaCha, Generator::Philox].map(digest),
        [
            "6f640b9209920ae200eccab806bc254e8bcf125865b1326bb5eb8d308884d68f",
            "46536431c2c8bb794108cc42e01239d9c7d150fd07a4071379d8e5e0d8b8c593"
        ]
    );
}
