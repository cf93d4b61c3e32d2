//! Runs the cells that are not saved yet, several at a time.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use super::{
    Plan, Saved, Settings, failure::Failure, job::Job, output::Row, process, progress::Progress,
    saved::Run,
};
use crate::{
    error::{Error, Result},
    source::intake::Reading,
    words::printable,
};

/// On success every job is saved. After a failure none starts, and those in flight finish.
pub fn run(plan: &Plan, jobs: &[Job], saved: &mut Saved, settings: &Settings) -> Result<()> {
    let waiting: Vec<&Job> = jobs.iter().filter(|job| saved.get(job).is_none()).collect();
    let dropped = dropped_runs(jobs, saved).count();
    within_policy(plan, jobs, saved, dropped)?;
    if waiting.is_empty() {
        return Ok(());
    }
    let workers = settings.jobs.get().min(waiting.len());
    let done = jobs.len() - waiting.len();
    let state = Mutex::new(State {
        jobs,
        waiting: waiting.into_iter(),
        saved,
        dropped,
        progress: Progress::new(plan.name, done, jobs.len()),
        error: None,
    });
    let cancel = AtomicBool::new(false);
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    // Once a pinned file has changed, nothing in flight can be trusted, even if it is changed back.
    let guard = || (settings.guard)().inspect_err(|_| cancel.store(true, Ordering::Relaxed));
    let next = || lock().next();
    let work = || {
        while let Some(job) = next() {
            let ran = guard().map(|()| process::run(plan, job, settings, &cancel));
            let ran = ran.and_then(|outcome| guard().map(|()| outcome));
            let mut state = lock();
            let settled = ran.and_then(|outcome| match cancel.load(Ordering::Relaxed) {
                true => Ok(()),
                false => state.settle(plan, job, outcome),
            });
            if let Err(error) = settled {
                state.fail(error, workers > 1 && !cancel.load(Ordering::Relaxed));
            }
            if cancel.load(Ordering::Relaxed) {
                break;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..workers {
            // With fewer threads than were asked for, the rest still do every job.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    lock().error.take().map_or(Ok(()), Err)
}

struct State<'a> {
    jobs: &'a [Job<'a>],
    waiting: std::vec::IntoIter<&'a Job<'a>>,
    saved: &'a mut Saved,
    dropped: usize,
    progress: Progress,
    error: Option<Error>,
}

impl<'a> State<'a> {
    fn next(&mut self) -> Option<&'a Job<'a>> {
        self.waiting.next().filter(|_| self.error.is_none())
    }

    fn settle(&mut self, plan: &Plan, job: &Job, outcome: Result<Vec<Row>, Failure>) -> Result<()> {
        let (rows, failure) = match outcome {
            Ok(rows) => (rows, None),
            Err(failure) if failure.is_droppable && plan.policy.is_some() => {
                let row = Row {
                    labels: Vec::new(),
                    readings: vec![Reading::Empty; plan.measures.len()],
                };
                (vec![row], Some(failure.error))
            }
            Err(Failure { error, .. }) if error.help.is_some() => return Err(error),
            Err(Failure { error, .. }) => {
                return Err(error.help("finished cells are saved, so a retry runs only the rest"));
            }
        };
        let run = Run {
            seal: self.saved.seal,
            key: job.key,
            command: plan.name.to_owned(),
            rows,
            failure: failure.as_ref().map(|error| error.message.clone()),
        };
        let is_dropped = run.lacks_a_value();
        self.saved.add(run)?;
        if let Some(error) = failure {
            let lines = [format!("dropped: {error}")]
                .into_iter()
                .chain(error.details);
            self.progress
                .note(&printable(&lines.collect::<Vec<_>>().join("\n  ")));
        }
        self.progress.advance();
        self.dropped += usize::from(is_dropped);
        within_policy(plan, self.jobs, self.saved, self.dropped)
    }

    /// Keeps the first error, unless a graver one follows.
    fn fail(&mut self, error: Error, others_may_finish: bool) {
        if self.error.is_none() && others_may_finish {
            self.progress
                .note("a cell failed, so the run stops once those in flight have finished");
        }
        if self
            .error
            .as_ref()
            .is_none_or(|first| error.cause > first.cause)
        {
            self.error = Some(error);
        }
    }
}

/// Only among these jobs: what other seeds or a diagnostic arm dropped is no burden on them.
fn dropped_runs<'a>(jobs: &[Job], saved: &'a Saved) -> impl Iterator<Item = &'a Run> {
    let runs = jobs.iter().filter_map(|job| saved.get(job));
    runs.filter(|run| run.lacks_a_value())
}

fn within_policy(plan: &Plan, jobs: &[Job], saved: &Saved, dropped: usize) -> Result<()> {
    let Some(policy) = plan.policy else {
        return Ok(());
    };
    let help = "a dropped cell is never run again, so the way on is to withdraw this gate and write a successor";
    let failures = dropped_runs(jobs, saved).filter_map(|run| run.failure.clone());
    policy
        .allow(&format!("`{}`", plan.name), dropped, plan.size())
        .map_err(|error| error.details(failures.take(10)).help(help))
}
