//! Arms: where each starts, and under which key.

use super::{BC, Resolver};
use crate::{
    sandbox::{ArmDesign, FitParams, KeyBlock, Retrieval, Start},
    spec::{Arm, Problem, SpecPath, Spot, StartKind},
};

const ANY_ARM: [&str; 4] = ["role", "about", "iterations", "replicate"];

impl Resolver<'_> {
    pub(super) fn arms(&mut self) -> Vec<ArmDesign> {
        let fit = FitParams::from(&self.sandbox.fit);
        let all = self.spec.arms.iter();
        all.map(|(name, arm)| ArmDesign {
            name: name.clone(),
            start: self.start(&SpecPath::of("arms").at(name), arm),
            fit: FitParams {
                iterations: arm.iterations.map_or(fit.iterations, u64::from),
                ..fit
            },
            replicate: arm.replicate.unwrap_or(0),
        })
        .collect()
    }

    fn start(&mut self, path: &SpecPath, arm: &Arm) -> Start {
        let Some(start) = arm.start else {
            let problem = Problem::new(Spot::Key(path.clone()), "missing key `start`");
            let help = "a sandbox arm says where its fit starts, such as `zero` or `nearest`";
            self.problems.push(problem.help(help));
            return Start::Zero;
        };
        let (required, optional): (&[_], &[_]) = match start {
            StartKind::Zero => (&[], &[]),
            StartKind::Random => (&["from"], &[]),
            _ => (&["from"], &["key"]),
        };
        // Keys that no arm has are reported with their near miss elsewhere.
        let unknown = arm.parameters.keys().map(String::as_str);
        let optional: Vec<_> = optional
            .iter()
            .copied()
            .chain(ANY_ARM)
            .chain(unknown)
            .collect();
        self.keys(path, "start", required, &optional);

        let all = self.sandbox.repertoires.len();
        let from =
            (arm.from.as_ref()).map_or(0, |name| self.repertoire(path.at("from"), name, all));
        let default = [BC.to_owned()];
        let blocks = arm.key.as_deref().unwrap_or(&default).iter().enumerate();
        let key = blocks.map(|(at, block)| self.block(path.at("key").at(at), block));
        let retrieval = Retrieval {
            from,
            key: key.collect(),
        };
        match start {
            StartKind::Zero => Start::Zero,
            StartKind::Random => Start::Random { from },
            StartKind::Nearest => Start::Nearest(retrieval),
            StartKind::Trial => Start::Trial(retrieval),
            StartKind::PoolRandom => Start::PoolRandom(retrieval),
            StartKind::Compose => Start::Compose(retrieval),
        }
    }

    /// `rel` or `z(rel)`.
    fn block(&mut self, path: SpecPath, written: &str) -> KeyBlock {
        let scaled = written
            .trim()
            .strip_prefix("z(")
            .and_then(|rest| rest.strip_suffix(')'));
        let name = scaled.unwrap_or(written).trim();
        let declared = self.sandbox.descriptors.keys().map(String::as_str);
        let known = [BC].into_iter().chain(declared);
        let descriptor = known.clone().position(|known| known == name);
        if descriptor.is_none() {
            let start = written.rfind(name).unwrap_or(0);
            let spot = Spot::Within(path, start..start + name.len());
            self.problems
                .push(Problem::unknown(spot, "descriptor", name, known));
        }
        KeyBlock {
            descriptor: descriptor.unwrap_or(0),
            z_scaled: scaled.is_some(),
        }
    }
}
