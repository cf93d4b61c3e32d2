use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::Path,
};

use crate::error::{Error, IoContext, Result};

/// Held until it is dropped or the process ends.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Makes `folder`, has git ignore it, and waits for whoever holds it. No link is followed from
    /// `root` down, so a stranger's repository cannot send a write elsewhere.
    pub fn acquire(root: &Path, folder: &Path) -> Result<Self> {
        let (path, ignore) = (folder.join("lock"), folder.join(".gitignore"));
        require_no_link(root, folder)?;
        let mut inside = fs::read_dir(folder).into_iter().flatten().flatten();
        inside.try_for_each(|entry| require_no_link(folder, &entry.path()))?;
        fs::create_dir_all(folder).could_not("create", folder)?;
        let file = File::options()
            .append(true)
            .create(true)
            .open(&path)
            .could_not("open", &path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                // Unlike `eprintln!`, this survives a stderr on a full disk.
                let _ = writeln!(
                    io::stderr(),
                    "waiting for another gatec, which holds `{}`",
                    path.display()
                );
                file.lock().could_not("lock", &path)?;
            }
            locked => locked.could_not("lock", &path)?,
        }
        if !ignore.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            fs::write(&ignore, "*\n").could_not("write", &ignore)?;
        }
        Ok(Self { _file: file })
    }
}

/// Fails if `path`, or a folder between it and `root`, is a link.
pub(super) fn require_no_link(root: &Path, path: &Path) -> Result<()> {
    let mut parts = path
        .ancestors()
        .take_while(|part| *part != root && !part.as_os_str().is_empty());
    parts.find(|part| part.is_symlink()).map_or(Ok(()), |link| {
        Err(Error::failed(format!(
            "`{}` is a link, and gatec writes a record only in place",
            link.display()
        )))
    })
}
