//! A file's new contents, which wait beside it under another name until they are whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Contents, buffered};
use crate::signals;

/// Dropping it removes it.
pub struct Draft {
    pub file: NamedTempFile,
    /// The file that it is for.
    target: PathBuf,
}

/// Writes a draft, and gives it to `finish`. A signal ends the process only once the draft is gone.
/// A device or a pipe needs no draft, and is written as it is.
pub fn write(
    path: &Path,
    contents: Contents,
    finish: impl FnOnce(Draft) -> io::Result<()>,
) -> io::Result<()> {
    if is_special(path) {
        return buffered(File::create(path)?, contents);
    }
    signals::postpone(|| {
        let target = target(path);
        // Created in the ordinary way, it has the user's usual permissions and not a temporary file's.
        let file =
            tempfile::Builder::new().make_in(folder(&target), |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        buffered(UntilSignal(file.as_file()), contents)?;
        file.as_file().sync_all()?;
        finish(Draft { file, target })
    })
}

/// Fails if [`write`] would, and leaves no trace.
pub fn check(path: &Path) -> io::Result<()> {
    if is_special(path) {
        return Ok(());
    }
    check_replaceable(path)?;
    signals::postpone(|| tempfile::tempfile_in(folder(&target(path))).map(drop))
}

impl Draft {
    /// Renames it over its target.
    pub fn replace(&mut self) -> io::Result<()> {
        check_replaceable(&self.target)?;
        fs::rename(&self.file, &self.target)?;
        self.file.disable_cleanup(true);
        Ok(())
    }

    /// Keeps it under a free name, such as `rows.new.tsv`, which it returns.
    pub fn set_aside(self) -> io::Result<PathBuf> {
        let (mut file, mut number) = (self.file, 1);
        loop {
            let mark = if number == 1 { "new".to_owned() } else { format!("new{number}") };
            let mut path = self.target.with_extension(mark);
            path.add_extension(self.target.extension().unwrap_or_default());
            match file.persist_noclobber(&path) {
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => file = taken.file,
                outcome => return Ok(outcome.map(|_| path)?),
            }
            number += 1;
        }
    }
}

/// A rename asks only for the folder's permission, so the file's is asked for here.
fn check_replaceable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => File::options().write(true).open(path).map(drop),
        Err(_) => Ok(()),
    }
}

fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|old| !old.is_file() && !old.is_dir())
}

/// A link stays a link, and the file that it points to is replaced.
fn target(path: &Path) -> PathBuf {
    let resolved = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    resolved.unwrap_or_else(|| path.to_owned())
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.is_empty()).unwrap_or(Path::new("."))
}

/// Gives up a long write when a signal is waiting to end the process.
struct UntilSignal<'f>(&'f File);

impl Write for UntilSignal<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if signals::is_waiting() {
            return Err(io::Error::other("interrupted"));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
