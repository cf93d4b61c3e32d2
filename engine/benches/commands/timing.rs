use std::{
    fmt,
    io::Read,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use wait4::Wait4;

use crate::project::Project;

const RUNS: std::ops::RangeInclusive<usize> = 3..=30;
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

    /// The fastest of several runs.
    pub fn best(mut run: impl FnMut() -> Self) -> Self {
        let (started, mut costs) = (Instant::now(), Vec::new());
        while costs.len() < *RUNS.start()
            || (costs.len() < *RUNS.end() && started.elapsed() < PATIENCE)
        {
            costs.push(run());
        }
        costs
            .into_iter()
            .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
            .unwrap()
    }

    /// Of a command that changes nothing.
    pub fn of(project: &Project, arguments: &str) -> Self {
        Self::best(|| Self::once(&mut project.command(arguments)))
    }

    /// Of a command that needs a fresh project each time.
    pub fn fresh(make: impl Fn() -> Project, arguments: &str) -> Self {
        Self::best(|| Self::once(&mut make().command(arguments)))
    }

    /// Of the first run of a gate, with its record written.
    pub fn first_run(spec: &str, flags: &str) -> Self {
        let frozen = || {
            let project = Project::with_gate(spec);
            project.gatec("freeze g").ok();
            project
        };
        Self::fresh(frozen, &format!("run g --json {flags}"))
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let milliseconds = self.seconds * 1e3;
        let decimals = usize::from(milliseconds < 20.0);
        write!(f, "{milliseconds:.decimals$} ms, {:.0} MiB", self.mebibytes)
    }
}
