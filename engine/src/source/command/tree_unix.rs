//! A program and every process that it starts, as one process group.

use std::{
    io,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Leads the group and ends it when its stdin closes, as it does however gatec dies. No signal
/// handler could do that after a SIGKILL or a crash. It never sees any of the user's text.
const KEEPER: &str =
    "trap '' HUP INT TERM TTIN TTOU; read _; kill -s TERM 0; sleep 2; kill -s KILL 0";
/// From SIGTERM to SIGKILL, in which a launcher can cancel its job.
const GRACE: Duration = Duration::from_secs(2);

/// Dropping it kills the group.
pub struct Tree {
    keeper: Child,
    program: Option<Child>,
}

impl Tree {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let keeper = Command::new("/bin/sh")
            .args(["-c", KEEPER])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut tree = Self {
            keeper,
            program: None,
        };
        tree.program = Some(command.process_group(tree.keeper.id() as i32).spawn()?);
        Ok(tree)
    }

    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.program.as_mut().map_or(Ok(None), Child::try_wait)
    }

    /// Ends a running program, with those of its descendants that have left the group.
    pub fn stop(mut self) {
        let running = matches!(self.status(), Ok(None));
        let program = self.program.as_ref().filter(|_| running);
        let strays = program.map_or_else(Vec::new, |program| family(program.id()));
        // A process that has already gone is no error.
        let _ = kill_process_group(Pid::from_child(&self.keeper), Signal::TERM);
        let asked = Instant::now();
        while matches!(self.status(), Ok(None)) && asked.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(10));
        }
        for stray in strays {
            let _ = kill_process(stray, Signal::KILL);
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.keeper), Signal::KILL);
        for child in self.program.iter_mut().chain([&mut self.keeper]) {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// Whether someone asked the program to stop. A shell reports a signal as 128 plus its number.
pub fn is_interrupt(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    [Signal::HUP, Signal::INT, Signal::TERM]
        .iter()
        .any(|asked| signal == Some(asked.as_raw()))
}

/// A process's descendants.
fn family(ancestor: u32) -> Vec<Pid> {
    let Ok(mut system) = System::new() else {
        return Vec::new();
    };
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, nothing);
    let mut family = vec![sysinfo::Pid::from_u32(ancestor)];
    let mut next = 0;
    while let Some(&parent) = family.get(next) {
        let children = system
            .processes()
            .values()
            .filter(|p| p.parent() == Some(parent));
        family.extend(children.map(|child| child.pid()));
        next += 1;
    }
    let descendants = family[1..].iter();
    descendants
        .filter_map(|pid| Pid::from_raw(pid.as_u32() as i32))
        .collect()
}
