use std::{
    io::{self, ErrorKind, Write},
    path::Path,
};

use serde::Serialize;

use super::Exit;
use crate::{
    error::{IoContext, Result},
    words::printable,
};

/// Results, for a person or for a program.
#[derive(Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

impl Output {
    pub(super) fn result(
        self,
        json: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<Exit> {
        match self.is_json {
            true => write(&format!("{:#}\n", serde_json::json!(json))),
            false => write(&printable(&text())),
        }
    }
}

/// A reader that has gone, as `head` does, is no failure.
pub(super) fn write(text: &str) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).could_not("write", Path::new("stdout"))
        }
        _ => Ok(Exit::default()),
    }
}
