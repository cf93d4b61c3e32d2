//! The ways in which a valid design can fail to be measured.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SandboxError {
    #[error("target `{target}` has only {found} of its {wanted} goals after {tries} tries")]
    GoalsNotFound {
        target: String,
        found: usize,
        wanted: usize,
        tries: u64,
    },
    #[error(
        "repertoire `{repertoire}` has only {found} of its {wanted} elites after {tries} tries"
    )]
    FillersNotFound {
        repertoire: String,
        found: usize,
        wanted: usize,
        tries: u64,
    },
    #[error("arm `{arm}` needs {wanted} elites, but repertoire `{repertoire}` has {found}")]
    TooFewElites {
        arm: String,
        repertoire: String,
        found: usize,
        wanted: usize,
    },
    #[error("target `{target}` cannot gain goals under `philox`, where that would move every fit")]
    FixedGoals { target: String },
    #[error("target `{target}` has no fit stream for goal {goal}")]
    NoFitStream { target: String, goal: usize },
}
