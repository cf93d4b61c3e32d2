//! Random streams that should be independent and start at the same place of the same generator.

use foldhash::HashMap;
use indexmap::IndexMap;

use crate::{
    sandbox::{DescriptorKind, Design, Generator},
    spec::{Problem, SpecPath},
    words::counted,
};

pub fn collisions(designs: &[Design]) -> Vec<Problem> {
    let mut found = descriptors(designs);
    found.extend(fits(designs));
    found
}

#[derive(Clone, Copy)]
enum User<'a> {
    /// Under Philox, the stream that builds a seed's repertoires and draws its goals.
    Seed(u64),
    Fit(u64, &'a str, usize),
}

impl User<'_> {
    fn describe(self) -> String {
        match self {
            Self::Seed(seed) => format!("the repertoires and goals of seed {seed}"),
            Self::Fit(seed, target, goal) => {
                format!("the fits of seed {seed}, target {target}, goal {goal}")
            }
        }
    }
}

fn fits(designs: &[Design]) -> Option<Problem> {
    let on_seed_streams = designs.iter().filter(|design| {
        design.generator == Generator::Philox && design.arms.iter().any(|arm| arm.replicate == 0)
    });
    let mut users: HashMap<u64, User> = on_seed_streams
        .map(|design| (design.seed, User::Seed(design.seed)))
        .collect();
    let (mut first, mut repeats) = (None, 0_usize);
    for design in designs {
        for target in design.targets.iter().filter(|target| target.fit) {
            for (goal, &key) in target.fit_streams.iter().flatten().enumerate() {
                let user = User::Fit(design.seed, &target.name, goal);
                if let Some(other) = users.insert(key, user) {
                    first.get_or_insert((other, user, key));
                    repeats += 1;
                }
            }
        }
    }
    let (one, other, key) = first?;
    let message = format!(
        "{} and {} share the random stream {key}",
        one.describe(),
        other.describe()
    );
    let help = format!(
        "the formula gives {} a stream that is already taken; let it differ with `seed`, `index(target)` and `goal`",
        counted(repeats, "goal")
    );
    let path = SpecPath::of("sandbox").at("fit").at("stream");
    Some(Problem::new(path, message).help(help))
}

/// One problem for each descriptor that repeats an earlier stream.
fn descriptors(designs: &[Design]) -> Vec<Problem> {
    let (mut users, mut found) = (HashMap::default(), IndexMap::new());
    for design in designs {
        for descriptor in &design.descriptors {
            let (key, (start, is_hashed)) = match descriptor.kind {
                DescriptorKind::Adjacency {
                    rewire: Some(rewire),
                    ..
                } => ("rewire", (rewire.lcg, false)),
                DescriptorKind::Projection { lcg, .. } => ("lcg", (lcg, false)),
                // Noise hashes its number first, so it meets only other noise.
                DescriptorKind::Noise { lcg, .. } => ("lcg", (lcg, true)),
                DescriptorKind::Bc | DescriptorKind::Adjacency { .. } => continue,
            };
            let (name, seed) = (&descriptor.name, design.seed);
            let Some((other, other_seed)) = users.insert((start, is_hashed), (name, seed)) else {
                continue;
            };
            found.entry(name).or_insert_with(|| {
                let message = format!(
                    "`{other}` at seed {other_seed} and `{name}` at seed {seed} share the random stream {start}"
                );
                let path = SpecPath::of("sandbox").at("descriptors").at(name).at(key);
                let help = "give each descriptor a base of its own, and add a large multiple of `seed`";
                Problem::new(path, message).help(help)
            });
        }
    }
    found.into_values().collect()
}
