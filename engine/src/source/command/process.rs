//! One cell's process, from its start to its measures.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, PipeReader, Read, Write},
    path::{self, Path},
    process::{Command, ExitStatus, Stdio},
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use super::{
    Plan, Settings,
    failure::Failure,
    job::Job,
    output::{Output, Row},
    tree::Tree,
};
use crate::{error::IoContext, limits};

const LONGEST_NAP: Duration = Duration::from_millis(50);

pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
    TooMuchOutput,
    Cancelled,
}

pub fn run(
    plan: &Plan,
    job: &Job,
    settings: &Settings,
    cancel: &AtomicBool,
) -> Result<Vec<Row>, Failure> {
    let logs = ["stdout", "stderr"].map(|stream| job.log(&settings.work, stream));
    let (stdout_log, stderr_log) = (fresh(&logs[0])?, fresh(&logs[1])?);
    let arguments: Vec<&String> = settings.launcher.iter().chain(&job.arguments).collect();
    let start = || {
        let (stdout, writer) = io::pipe()?;
        let mut command = command(&arguments, &settings.root)?;
        command
            .stdout(writer.try_clone()?)
            .stderr(stderr_log.try_clone()?);
        Ok((Tree::start(command)?, stdout, writer))
    };
    let (tree, stdout, mut writer) =
        start().map_err(|error| Failure::to_start(job, arguments[0], &error))?;

    // A process that outlives the cell may hold the pipe open, so we mark the end ourselves.
    let end = format!("{}\n", job.key);
    let mut output = Output::new(plan);
    let (ending, copied) = thread::scope(|scope| {
        let copier = scope.spawn(|| copy(stdout, &end, &mut output, stdout_log));
        let is_loud = || {
            stderr_log
                .metadata()
                .is_ok_and(|log| log.len() > limits::OUTPUT_BYTES)
        };
        let ending = watch(tree, plan.timeout, cancel, || {
            copier.is_finished() || is_loud()
        });
        // This fails only if the copier has already stopped.
        let _ = writer.write_all(end.as_bytes());
        (
            ending,
            copier
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    });
    let ending = match copied.could_not("write", &logs[0])? {
        true => ending.could_not("wait for", Path::new(arguments[0]))?,
        false => Ending::TooMuchOutput,
    };
    let failure = match (ending, output.fault.take()) {
        (Ending::Exited(status), Some(fault)) if status.success() => Failure::of_output(job, fault),
        (Ending::Exited(status), None) if status.success() => match output.finish() {
            Ok(rows) => return Ok(rows),
            Err(fault) => Failure::of_output(job, fault).droppable(true),
        },
        (ending, _) => Failure::of_ending(job, &ending),
    };
    Err(failure.explained(&arguments, &logs[1]))
}

/// A new file, which a process left from an earlier attempt cannot write to.
fn fresh(log: &Path) -> crate::error::Result<File> {
    let _ = fs::remove_file(log);
    let folder = log.parent().map_or(Ok(()), fs::create_dir_all);
    folder
        .and_then(|()| File::create(log))
        .could_not("create", log)
}

fn command(arguments: &[&String], root: &Path) -> io::Result<Command> {
    let root = path::absolute(Path::new(".").join(root))?;
    // Platforms differ on which folder a relative program is found from.
    let mut command = match arguments[0] {
        program if program.contains(path::is_separator) => Command::new(root.join(program)),
        program => Command::new(program),
    };
    command
        .args(&arguments[1..])
        .current_dir(root)
        .stdin(Stdio::null());
    Ok(command)
}

/// Waits for the program, and leaves none of its processes running.
fn watch(
    mut tree: Tree,
    timeout: Option<Duration>,
    cancel: &AtomicBool,
    is_too_loud: impl Fn() -> bool,
) -> io::Result<Ending> {
    let started = Instant::now();
    loop {
        let status = tree.status()?;
        let ending = match (status, timeout) {
            _ if is_too_loud() => Ending::TooMuchOutput,
            (Some(status), _) => return Ok(Ending::Exited(status)),
            (_, Some(timeout)) if started.elapsed() >= timeout => Ending::TimedOut(timeout),
            _ if cancel.load(Ordering::Relaxed) => Ending::Cancelled,
            _ => {
                thread::sleep(
                    (started.elapsed() / 20).clamp(Duration::from_micros(500), LONGEST_NAP),
                );
                continue;
            }
        };
        tree.stop();
        return Ok(ending);
    }
}

/// Sorts lines into measures and the log. Whether `end` came within the limit.
fn copy(stdout: PipeReader, end: &str, output: &mut Output, log: File) -> io::Result<bool> {
    let mut stdout = BufReader::new(stdout.take(limits::OUTPUT_BYTES + end.len() as u64));
    let (mut log, mut line) = (BufWriter::new(log), Vec::new());
    loop {
        line.clear();
        (&mut stdout)
            .take(limits::OUTPUT_LINE_BYTES)
            .read_until(b'\n', &mut line)?;
        let last = line.strip_suffix(end.as_bytes());
        let text = last.unwrap_or(&line);
        if !output.take(&String::from_utf8_lossy(text)) {
            log.write_all(text)?;
        }
        if last.is_some() || !line.ends_with(b"\n") {
            return log.flush().map(|()| last.is_some());
        }
        if stdout.buffer().is_empty() {
            log.flush()?;
        }
    }
}
