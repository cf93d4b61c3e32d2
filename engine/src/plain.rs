//! Plain files only. A pipe or a device might never end, and cannot be read a second time.

use std::{
    fs::File,
    io::{self, Read, Take},
    path::Path,
    time::SystemTime,
};

/// No further than its stated length, since some of the kernel's files only look plain.
pub fn open(path: &Path) -> io::Result<Take<File>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok(file.take(length))
}

/// A file's length and time, one of which any write changes.
pub type Stamp = Option<(u64, SystemTime)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
