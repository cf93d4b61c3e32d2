//! Made-up inputs. Tables are streamed to disk, since a child's peak memory starts at its parent's.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

pub const TABLE: &str = include_str!("../rivals/table.toml");

fn write_rows(path: &Path, header: &str, rows: u64, row: impl Fn(u64, [f64; 3]) -> String) {
    let (mut file, mut rng) = (
        BufWriter::new(File::create(path).unwrap()),
        Xoshiro256PlusPlus::seed_from_u64(1),
    );
    writeln!(file, "{header}").unwrap();
    for at in 0..rows {
        let uniforms = [(); 3].map(|()| f64::from(rng.next_u32()) / f64::from(u32::MAX));
        writeln!(file, "{}", row(at, uniforms)).unwrap();
    }
    file.into_inner().unwrap().sync_all().unwrap();
}

/// An A/B test's export for [`TABLE`], in no order.
pub fn write_users(path: &Path, rows: u64) {
    write_rows(
        path,
        "user,arm,country,converted,revenue",
        rows,
        |at, [arm, luck, spend]| {
            // A multiplier prime to the modulus scatters the ids and repeats none.
            let user = at * 738_219_461 % 1_000_000_000;
            let (arm, rate) = if arm < 0.5 {
                ("control", 0.2)
            } else {
                ("variant", 0.205)
            };
            let country = ["de", "fr", "in", "us"][user as usize % 4];
            format!(
                "u{user:09},{arm},{country},{},{:.2}",
                u8::from(luck < rate),
                60.0 * spend * spend
            )
        },
    );
}

pub fn write_values(path: &Path, rows: u64) {
    write_rows(path, "item,x", rows, |at, uniforms| {
        format!("{at},{:.6}", uniforms.iter().sum::<f64>() - 1.4)
    });
}

/// A gate whose cells cost next to nothing, so that gatec's own share shows.
pub fn command_gate(cells: u64) -> String {
    format!(
        r#"format = 1
title = "t"
hypothesis = "h"
seeds = {:?}
commands.echo = {{ run = ["echo", '{{{{"x": {{seed}}}}}}'], measures = ["x"] }}
ladder = [{{ verdict = "GO", all.x = "mean(x over seed) > 1" }}, {{ verdict = "STOP", otherwise = true }}]
"#,
        Vec::from_iter(0..cells)
    )
}
