//! Changes a file that other tests, in this process or another, may want to change too.
//!
//! The file is written in place. A temporary one would stay behind after a signal, which a test
//! cannot catch.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;

/// A file that no other test can change until this is dropped.
pub(super) struct LockedFile {
    file: File,
    pub contents: Vec<u8>,
}

impl LockedFile {
    /// Waits for its turn. A file that is missing is created, with its folder.
    pub fn open(path: &Path) -> io::Result<Self> {
        // The superuser could open it all the same.
        if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        lock(&file)?;
        let mut contents = Vec::new();
        file.read_to_end(&mut contents)?;
        Ok(Self { file, contents })
    }

    /// Between any two steps the file holds the old text or the new, and at most some blank lines.
    pub fn replace(&mut self, text: &str) -> io::Result<()> {
        let Self { file, contents } = self;
        let length = text.len().max(contents.len());
        // It grows first, so that a full disk stops the change before any old text is lost.
        if let Err(error) = file.write_all(&b"\n".repeat(length - contents.len())) {
            file.set_len(contents.len() as u64)?;
            return Err(error);
        }
        let mut padded = Vec::from(text);
        padded.resize(length, b'\n');
        file.rewind()?;
        file.write_all(&padded)?;
        file.set_len(text.len() as u64)?;
        file.sync_all()
    }
}

/// WASI and some network drives have no locks.
pub(super) fn lock(file: &File) -> io::Result<()> {
    match file.lock() {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(()),
        result => result,
    }
}
