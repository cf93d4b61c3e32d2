//! A program and every process that it starts, as one job object.

use std::{
    io,
    process::{Command, ExitStatus},
};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};

const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;

/// Windows ends the job when its handle closes, as it does on a drop and however gatec dies.
pub struct Tree(Box<dyn ChildWrapper>);

impl Tree {
    pub fn start(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        command.wrap(JobObject).wrap(KillOnDrop).spawn().map(Self)
    }

    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }

    pub fn stop(mut self) {
        // A job that has already ended is no error.
        let _ = self.0.kill();
    }
}

/// Whether someone asked the program to stop.
pub fn is_interrupt(status: ExitStatus) -> bool {
    status.code() == Some(STATUS_CONTROL_C_EXIT as i32)
}
