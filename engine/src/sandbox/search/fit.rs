//! Fits weights to one goal by an evolution strategy with mirrored noise (Salimans and others, 2017).

use fearless_simd::dispatch;

use crate::sandbox::{
    FitParams, POLICY_DIM,
    end::End,
    kernel::Roller,
    policy::{Candidate, Policy, climb},
    random::{Stream, Usage},
};

/// A way to turn `N` weights into a rollout.
pub trait Learner<const N: usize> {
    /// What one noise vector takes from the stream, of which the first `N` normals are used.
    fn vector_usage(stream: &Stream) -> Usage;

    fn end(&mut self, weights: &[f32; N]) -> End;

    /// For each noise vector, the end of a step along it and then of a step against it.
    fn pair_ends(&mut self, weights: &[f32; N], noise: &[[f32; N]], sigma: f32) -> Vec<End>;
}

impl Learner<POLICY_DIM> for Roller {
    fn vector_usage(_: &Stream) -> Usage {
        Usage {
            draws: 0,
            normals: POLICY_DIM as u64,
        }
    }

    fn end(&mut self, weights: &Policy) -> End {
        self.roll(&[Candidate::plain(weights)])[0].end
    }

    fn pair_ends(&mut self, weights: &Policy, noise: &[Policy], sigma: f32) -> Vec<End> {
        self.roll_pairs(weights, noise, sigma)
            .iter()
            .map(|outcome| outcome.end)
            .collect()
    }
}

#[derive(Clone, Debug)]
pub struct Fitted<const N: usize> {
    pub weights: [f32; N],
    pub end: End,
    /// The normals that the fit took from its stream.
    pub draws: u64,
}

/// Fits each start as if it had `stream` to itself. They must agree on `pairs`, and so can share their noise.
pub fn fit<const N: usize, L: Learner<N>>(
    learner: &mut L,
    goal: &End,
    starts: &[([f32; N], FitParams)],
    stream: &Stream,
) -> Vec<Fitted<N>> {
    let begin = |&(weights, _): &(_, _)| Fitted {
        weights,
        end: End::default(),
        draws: 0,
    };
    let mut fits: Vec<_> = starts.iter().map(begin).collect();
    let longest = starts
        .iter()
        .map(|(_, params)| params)
        .max_by_key(|params| params.iterations);
    let (pairs, iterations) = longest.map_or((0, 0), |params| (params.pairs, params.iterations));
    let unused = Usage {
        draws: 0,
        normals: L::vector_usage(stream).normals - N as u64,
    };
    let (mut noise, mut gains) = (vec![[0.0; N]; pairs], vec![0.0; pairs]);
    let mut rest = stream.clone();

    for iteration in 0..iterations {
        if unused.normals == 0 {
            rest.normals(noise.as_flattened_mut());
        } else {
            for vector in &mut noise {
                rest.normals(vector);
                rest.skip(unused, 1);
            }
        }
        let running = fits.iter_mut().zip(starts);
        for (fit, (_, params)) in running.filter(|(_, (_, params))| iteration < params.iterations) {
            let elapsed = iteration as f64 / params.iterations as f64;
            let [alpha, sigma] = [params.alpha, params.sigma].map(|rates| anneal(rates, elapsed));
            let ends = learner.pair_ends(&fit.weights, &noise, sigma);
            dispatch!(rest.isa().level(), _ => for (gain, [plus, minus]) in gains.iter_mut().zip(ends.as_chunks().0) {
                *gain = minus.score(goal) - plus.score(goal);
            });
            climb(
                rest.isa(),
                &mut fit.weights,
                &noise,
                &gains,
                alpha / (2.0 * pairs as f32 * sigma),
            );
            fit.draws = rest.normals_since(stream);
        }
    }
    for fit in &mut fits {
        fit.end = learner.end(&fit.weights);
    }
    fits
}

fn anneal([first, last]: [f64; 2], elapsed: f64) -> f32 {
    (first * libm::pow(last / first, elapsed)) as f32
}
