//! The sandbox as a library, against reference figures and plain scalar versions.

mod builds;
mod chacha;
mod descriptors;
mod designs;
mod fits;
mod independence;
mod kernel;
mod nearest;
mod philox;
mod published;
mod recipes;
mod refusals;
mod scalar;
mod vectors;
mod worlds;
