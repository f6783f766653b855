//! Writes to standard output, or to a file that is never left half written.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::message::Failure;

/// Writes to standard output. A reader that has left, as `head` does, ends the process quietly.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    print_or_exit(bytes, 0)
}

/// Like [`print`], for a command whose exit code must outlive a reader that has left.
pub fn print_or_exit(bytes: &[u8], code: u8) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(code.into()),
        outcome => Ok(outcome.map_err(|error| format!("cannot write the output: {error}"))?),
    }
}

/// Gives a file these bytes, or leaves it as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    replace(path, bytes).map_err(|error| cannot_write(path, &error))
}

/// Fails now, before the work is done, if the file could not be written or is one of the inputs.
pub fn check_writable(path: &Path, inputs: &[&Path]) -> Result<(), Failure> {
    if inputs.iter().any(|input| is_same_file(path, input)) {
        return Err(cannot_write(path, &io::Error::other("it is also an input")));
    }
    draft(path).map(drop).map_err(|error| cannot_write(path, &error))
}

pub fn is_same_file(first: &Path, second: &Path) -> bool {
    first.is_file()
        && matches!((first.canonicalize(), second.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    format!("cannot write `{}`: {error}", path.display()).into()
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link, and the file that it points to is replaced.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let Some(mut draft) = draft(&path)? else { return fs::write(path, bytes) };
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// An empty file to rename over `path`, or `None` for a device or a pipe, which is written as it is.
fn draft(path: &Path) -> io::Result<Option<NamedTempFile>> {
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Some(old) if !old.is_file() => return Ok(None),
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let folder = path.parent().unwrap_or(path);
    // Created in the ordinary way, it has the user's usual permissions and not a temporary file's.
    let draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(Some(draft))
}
