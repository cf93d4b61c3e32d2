//! Independent tries that each take a fixed amount of a stream: made in parallel, judged in order.

use rayon::prelude::*;

use crate::sandbox::random::{Stream, Usage};

/// Tries made by one task.
const CHUNK: u64 = 64;
/// Waves double up to this many tasks, so a short search wastes little and a long one seldom waits.
const WIDEST_WAVE: u64 = 64;

pub trait Trawl: Sync {
    type Catch: Send;

    /// Makes `count` tries. It may leave out a try that [`Trawl::keep`] would be sure to refuse.
    fn cast(&self, stream: Stream, count: usize) -> Vec<Option<Self::Catch>>;

    fn keep(&mut self, catch: Self::Catch);

    fn is_full(&self) -> bool;

    /// Goes on from `tries` until full or at `max_tries`. Returns the tries used in all.
    fn trawl(&mut self, start: &Stream, each: Usage, mut tries: u64, max_tries: u64) -> u64 {
        let mut tasks = rayon::current_num_threads() as u64;
        while !self.is_full() && tries < max_tries {
            let end = tries.saturating_add(tasks * CHUNK).min(max_tries);
            let firsts: Vec<_> = (tries..end).step_by(CHUNK as usize).collect();
            let cast = |&first: &u64| {
                self.cast(
                    start.clone().after(each, first),
                    (end - first).min(CHUNK) as usize,
                )
            };
            let wave: Vec<_> = firsts.par_iter().map(cast).collect();
            for catch in wave.into_iter().flatten() {
                tries += 1;
                if let Some(catch) = catch {
                    self.keep(catch);
                    if self.is_full() {
                        break;
                    }
                }
            }
            tasks = tasks.max((2 * tasks).min(WIDEST_WAVE));
        }
        tries
    }
}
