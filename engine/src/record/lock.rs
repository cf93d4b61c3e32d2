use std::{
    fs::{self, File, TryLockError},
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
        let inside = path
            .ancestors()
            .take_while(|part| *part != root && !part.as_os_str().is_empty());
        if let Some(link) = inside
            .chain([ignore.as_path()])
            .find(|part| part.is_symlink())
        {
            let message = format!(
                "`{}` is a link, and gatec writes a record only in place",
                link.display()
            );
            return Err(Error::failed(message));
        }
        fs::create_dir_all(folder).could_not("create", folder)?;
        let file = File::options()
            .append(true)
            .create(true)
            .open(&path)
            .could_not("open", &path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                eprintln!(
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
