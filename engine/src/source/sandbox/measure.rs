//! The sandbox's axes, measures and constants, as a gate sees them.

use crate::{
    data::{Axes, Axis, Domain, Extent, Kind, Labels, Measure, Origin},
    sandbox::{self, BuildParams, FitParams},
    spec::{DescriptorKind, Sandbox, Spec},
};

pub(super) const BC: &str = "bc";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SandboxMeasure {
    Pick,
    ReplayKey,
    DStart,
    D,
    Hit,
    Draws,
    Gap,
    Elites,
    ReplayMismatches,
    Goals,
    Leaks,
    Active,
    Pairs,
}

const PER_ARM: &[&str] = &["seed", "target", "goal", "arm"];

impl SandboxMeasure {
    pub const ALL: [Self; 13] = [
        Self::Pick,
        Self::ReplayKey,
        Self::DStart,
        Self::D,
        Self::Hit,
        Self::Draws,
        Self::Gap,
        Self::Elites,
        Self::ReplayMismatches,
        Self::Goals,
        Self::Leaks,
        Self::Active,
        Self::Pairs,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|measure| measure.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.signature().0
    }

    fn signature(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Pick => ("pick", PER_ARM),
            Self::ReplayKey => ("replay_key", PER_ARM),
            Self::DStart => ("d_start", PER_ARM),
            Self::D => ("d", PER_ARM),
            Self::Hit => ("hit", PER_ARM),
            Self::Draws => ("draws", PER_ARM),
            Self::Gap => ("gap", &["seed", "target", "goal", "arm", "descriptor"]),
            Self::Elites => ("elites", &["seed", "repertoire"]),
            Self::ReplayMismatches => ("replay_mismatches", &["seed", "repertoire"]),
            Self::Goals => ("goals", &["seed", "target"]),
            Self::Leaks => ("leaks", &["seed", "target"]),
            Self::Active => ("active", &["seed", "repertoire", "descriptor"]),
            Self::Pairs => ("pairs", &["seed", "descriptor", "hop"]),
        }
    }

    pub fn needs_fits(self) -> bool {
        matches!(self, Self::D | Self::Hit | Self::Draws)
    }

    /// Whether escalation changes its values, and does not just add to them.
    pub fn counts_goals(self) -> bool {
        matches!(self, Self::Goals | Self::Leaks)
    }

    /// `None` if the gate has no cell for it.
    fn declare(self, spec: &Spec, sandbox: &Sandbox, axes: &Axes) -> Option<Measure> {
        let (name, own_axes) = self.signature();
        let set = own_axes.iter().map(|name| axes.find(name));
        let mut domain = Domain::full(axes, set.collect::<Option<_>>()?);
        let (axis, kept): (_, Vec<bool>) = match self {
            _ if own_axes.contains(&"goal") => {
                let targets = sandbox.targets.values();
                ("target", targets.map(|t| t.is_fitted()).collect())
            }
            Self::Active => {
                let is_picked = |name| spec.arms.values().any(|a| a.from.as_ref() == Some(name));
                let names = sandbox.repertoires.keys();
                ("repertoire", names.map(is_picked).collect())
            }
            Self::Pairs => {
                let kinds = sandbox.descriptors.values().map(|d| d.kind);
                let adjacent = kinds.map(|kind| kind == DescriptorKind::Adjacency);
                ("descriptor", [false].into_iter().chain(adjacent).collect())
            }
            _ => ("seed", vec![true; spec.seeds().len()]),
        };
        let labels: Vec<u32> = (0..).zip(kept).filter(|l| l.1).map(|l| l.0).collect();
        if labels.is_empty() {
            return None;
        }
        domain = domain.with(axes.find(axis)?, labels);
        Some(Measure {
            name: name.to_owned(),
            kind: match self {
                Self::Hit => Kind::Boolean,
                _ => Kind::Number,
            },
            domain,
            blind: !self.needs_fits() && self != Self::DStart,
            origin: Origin::Sandbox,
        })
    }
}

/// Those that have labels.
pub fn axes(spec: &Spec, sandbox: &Sandbox) -> Vec<Axis> {
    fn labels(items: impl IntoIterator<Item = impl ToString>) -> Labels {
        items.into_iter().map(|item| item.to_string()).collect()
    }
    let escalated = spec.escalate.as_ref().map(|escalate| escalate.goals);
    let goals = sandbox.goals.count().max(escalated.unwrap_or(0));
    let hops = (sandbox.descriptors.values())
        .filter(|descriptor| descriptor.kind == DescriptorKind::Adjacency)
        .map(|descriptor| descriptor.hops());
    let ragged_if = |ragged| match ragged {
        true => Extent::Ragged,
        false => Extent::Closed,
    };
    let (fewest, most) = (hops.clone().min(), hops.max());
    let descriptors = sandbox.descriptors.keys().map(String::as_str);
    let all = [
        ("seed", Extent::Closed, labels(spec.seeds())),
        ("target", Extent::Closed, labels(sandbox.targets.keys())),
        ("goal", ragged_if(escalated.is_some()), labels(0..goals)),
        ("arm", Extent::Closed, labels(spec.arms.keys())),
        (
            "repertoire",
            Extent::Closed,
            labels(sandbox.repertoires.keys()),
        ),
        (
            "descriptor",
            Extent::Closed,
            labels([BC].into_iter().chain(descriptors)),
        ),
        (
            "hop",
            ragged_if(fewest != most),
            labels(1..=most.unwrap_or(0)),
        ),
    ];
    all.into_iter()
        .filter(|(.., labels)| !labels.is_empty())
        .map(|(name, extent, labels)| Axis::new(name, extent, labels))
        .collect()
}

pub fn measures(spec: &Spec, sandbox: &Sandbox, axes: &Axes) -> Vec<Measure> {
    let all = SandboxMeasure::ALL.into_iter();
    all.filter_map(|measure| measure.declare(spec, sandbox, axes))
        .collect()
}

/// Read as `sandbox.NAME`.
pub fn constants(sandbox: &Sandbox) -> [(&'static str, u64); 12] {
    let (build, fit) = (
        BuildParams::from(&sandbox.build),
        FitParams::from(&sandbox.fit),
    );
    [
        ("cells", sandbox::CELLS as u64),
        ("ticks", sandbox::TICKS as u64),
        ("actions", sandbox::ACTIONS as u64),
        ("policy_dim", sandbox::POLICY_DIM as u64),
        ("bc_dim", sandbox::BC_DIM as u64),
        ("bc_tiles", sandbox::BC_TILES as u64),
        ("pool", sandbox::POOL as u64),
        ("build_budget", build.budget),
        ("build_pairs", build.pairs as u64),
        ("fit_iterations", fit.iterations),
        ("fit_pairs", fit.pairs as u64),
        ("goals", sandbox.goals.count().into()),
    ]
}
