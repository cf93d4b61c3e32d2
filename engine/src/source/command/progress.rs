use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

/// How often a stderr that is no terminal gets a line.
const LINE_EVERY: Duration = Duration::from_secs(10);

/// Cells done and time left, on stderr. It is never given a value.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    /// The cells that were saved before this attempt.
    resumed: u64,
    /// When the last line was printed, if there are lines in place of the bar.
    last_line: Option<Instant>,
}

impl Progress {
    pub fn new(command: &str, saved: usize, cells: usize) -> Self {
        let style = ProgressStyle::with_template(
            "{prefix} {bar:30} {pos}/{len} cells{msg} ({elapsed} so far)",
        );
        let bar = ProgressBar::new(cells as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_prefix(command.to_owned())
            .with_position(saved as u64);
        bar.enable_steady_tick(Duration::from_millis(500));
        let mut progress = Self {
            last_line: bar.is_hidden().then(Instant::now),
            bar,
            started: Instant::now(),
            resumed: saved as u64,
        };
        progress.print_line(true);
        progress
    }

    pub fn advance(&mut self) {
        self.bar.inc(1);
        let done = self.bar.position();
        let left = self.bar.length().unwrap_or(done) - done;
        // The mean of this attempt, since cells that run side by side end in bursts.
        let time = self
            .started
            .elapsed()
            .mul_f64(left as f64 / (done - self.resumed) as f64);
        self.bar.set_message(match left {
            0 => String::new(),
            _ => format!(", about {} left", HumanDuration(time)),
        });
        self.print_line(left == 0);
    }

    /// Says something above the bar.
    pub fn note(&self, text: &str) {
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{text}"));
    }

    fn print_line(&mut self, always: bool) {
        if self
            .last_line
            .is_some_and(|last| always || last.elapsed() >= LINE_EVERY)
        {
            let bar = &self.bar;
            let (done, cells) = (bar.position(), bar.length().unwrap_or_default());
            self.note(&format!(
                "{}: {done}/{cells} cells{}",
                bar.prefix(),
                bar.message()
            ));
            self.last_line = Some(Instant::now());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
