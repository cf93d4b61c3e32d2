use std::{
    fmt,
    io::Read,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use wait4::Wait4;

use crate::project::Project;

const ROUNDS: std::ops::RangeInclusive<usize> = 5..=41;
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Cost {
    pub seconds: f64,
    pub mebibytes: f64,
    pub stdout: String,
}

impl Cost {
    pub fn once(command: &mut Command) -> Self {
        let (started, mut stdout) = (Instant::now(), String::new());
        #[allow(clippy::zombie_processes, reason = "wait4 reaps it")]
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_to_string(&mut stdout)
            .unwrap();
        let used = child.wait4().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert!(used.status.success(), "{command:?} failed");
        Self {
            seconds,
            mebibytes: used.rusage.maxrss as f64 / f64::from(1 << 20),
            stdout,
        }
    }

    /// The median run of each job. They take turns, so that a busy spell slows them all alike.
    pub fn each<const N: usize>(jobs: [&dyn Fn() -> Self; N]) -> [Self; N] {
        let (started, mut costs) = (Instant::now(), jobs.map(|_| Vec::new()));
        for round in 1..=*ROUNDS.end() {
            (costs.iter_mut().zip(jobs)).for_each(|(costs, job)| costs.push(job()));
            if round >= *ROUNDS.start() && started.elapsed() > PATIENCE * (N * N) as u32 {
                break;
            }
        }
        costs.map(|mut costs| {
            costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            costs.swap_remove(costs.len() / 2)
        })
    }

    pub fn median(job: impl Fn() -> Self) -> Self {
        let [cost] = Self::each([&job]);
        cost
    }

    pub fn of(project: &Project, arguments: &str) -> Self {
        Self::once(&mut project.command(arguments))
    }

    /// Of the first run of a gate, with its record written.
    pub fn first_run(spec: &str, flags: &str) -> Self {
        let project = Project::with_gate(spec);
        project.gatec("freeze g").ok();
        Self::of(&project, &format!("run g --json {flags}"))
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let milliseconds = self.seconds * 1e3;
        let decimals = usize::from(milliseconds < 20.0);
        write!(f, "{milliseconds:.decimals$} ms, {:.0} MiB", self.mebibytes)
    }
}
