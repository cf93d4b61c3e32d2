use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
};

use super::Context;
use crate::{
    error::{Cause, Error, Result},
    flow::Options,
};

/// The flags of the commands that measure. None is sealed, and each is logged.
#[derive(clap::Args)]
pub struct Measuring {
    /// Read this file in place of the spec's table; TABLE=FILE where there are several
    #[arg(long, value_name = "FILE")]
    data: Vec<String>,
    /// Cells of a command to run side by side
    #[arg(short, long, default_value = "1", value_name = "N")]
    jobs: NonZeroUsize,
    /// Put this in front of each cell's command, as in "srun --gpus=1"
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    launcher: Option<String>,
}

impl Measuring {
    pub(super) fn options(self, context: &Context) -> Result<Options> {
        let launcher = shlex::split(self.launcher.as_deref().unwrap_or_default());
        Ok(Options {
            isa: context.isa,
            show_progress: io::stderr().is_terminal(),
            jobs: self.jobs,
            launcher: launcher.ok_or_else(|| {
                Error::new(Cause::Usage, "`--launcher` has a quote that is not closed")
            })?,
            data: self.data,
        })
    }
}
