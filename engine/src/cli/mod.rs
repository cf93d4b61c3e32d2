//! The command line: a file for each subcommand.

mod check;
mod diagnostics;
mod eval;
mod freeze;
mod measuring;
mod new;
mod note;
mod output;
mod rehearse;
mod replicate;
mod report;
mod run;
mod status;
mod verify;

use std::{num::NonZeroUsize, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
pub use diagnostics::rendered;
use output::Output;

use crate::{
    error::{Cause, Error, Result},
    sandbox::Isa,
    spec::schema,
};

/// Seal an experiment's decision rule before any number exists, then run it and get the verdict.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

const EXIT_CODES: &str = "A SPEC is a gate's file, or just its name.
Exit codes: 0 done, whatever the verdict; 1 a bad spec, bad data or a failed run; 2 usage;
3 a broken seal, a changed pinned file or a record that does not reproduce.";

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
struct Global {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Threads to compute on, which never changes a result [default: every core]
    #[arg(long, global = true, env = "GATEC_THREADS", value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The sandbox's instruction set, which never changes a result [default: the fastest here]
    #[arg(long, global = true, env = "GATEC_ISA")]
    isa: Option<Isa>,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Check(check::Check),
    Rehearse(rehearse::Rehearse),
    Freeze(freeze::Freeze),
    Run(run::Run),
    Verify(verify::Verify),
    Report(report::Report),
    Status(status::Status),
    Note(note::Note),
    Eval(eval::Eval),
    Replicate(replicate::Replicate),
    /// Print the JSON Schema of a spec, for editors
    Schema,
    /// Print a shell's completion script
    Completions {
        shell: clap_complete::Shell,
    },
}

/// What a subcommand is given beside its own arguments.
struct Context {
    out: Output,
    isa: Isa,
}

/// A process's exit code, where the command has already said why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Exit(u8);

impl From<Cause> for Exit {
    fn from(cause: Cause) -> Self {
        Self(cause as u8)
    }
}

pub fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let out = Output {
        is_json: global.json,
    };
    let exit = global
        .apply(out)
        .and_then(|context| command.execute(&context))
        .unwrap_or_else(|error| {
            diagnostics::show_error(&error);
            out.result(&serde_json::json!({ "error": error }), String::new)
                .ok();
            error.cause.into()
        });
    ExitCode::from(exit.0)
}

impl Global {
    fn apply(self, out: Output) -> Result<Context> {
        if let Some(threads) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads.get())
                .build_global();
            pool.map_err(|error| {
                Error::failed(format!("could not start {threads} threads: {error}"))
            })?;
        }
        match self.isa {
            Some(isa) if !Isa::available().contains(&isa) => Err(Error::new(
                Cause::Usage,
                "this CPU lacks that instruction set",
            )),
            isa => Ok(Context {
                out,
                isa: isa.unwrap_or_else(Isa::best),
            }),
        }
    }
}

impl Command {
    fn execute(self, context: &Context) -> Result<Exit> {
        match self {
            Self::New(command) => command.execute(context),
            Self::Check(command) => command.execute(context),
            Self::Rehearse(command) => command.execute(context),
            Self::Freeze(command) => command.execute(context),
            Self::Run(command) => command.execute(context),
            Self::Verify(command) => command.execute(context),
            Self::Report(command) => command.execute(context),
            Self::Status(command) => command.execute(context),
            Self::Note(command) => command.execute(context),
            Self::Eval(command) => command.execute(context),
            Self::Replicate(command) => command.execute(context),
            Self::Schema => output::write(&schema::text()),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "gatec", &mut script);
                output::write(&String::from_utf8_lossy(&script))
            }
        }
    }
}
