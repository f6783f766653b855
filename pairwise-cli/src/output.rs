//! Writes to standard output, or to a file that is never left half written.

use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::message::Failure;
use crate::source::is_stdio;

/// Something that writes itself.
type Contents<'c> = &'c dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Writes to standard output.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    stream(None, &|out| out.write_all(bytes))
}

/// Gives a file these bytes, or leaves it as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    stream(Some(path), &|out| out.write_all(bytes))
}

/// Writes as it goes, to a file or else to standard output. A reader that has left, as `head` does,
/// is no error, so the command goes on to its report and its exit code.
pub fn stream(path: Option<&Path>, contents: Contents) -> Result<(), Failure> {
    if let Some(path) = path {
        return replace(path, contents).map_err(|error| cannot_write(path, &error));
    }
    match buffered(io::stdout().lock(), contents) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => Ok(outcome.map_err(|error| format!("cannot write the output: {error}"))?),
    }
}

fn buffered(out: impl Write, contents: Contents) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    contents(&mut out).and_then(|()| out.flush())
}

/// Fails now, before the work is done, if the file could not be written or is one of the inputs.
pub fn check_writable(path: &Path, inputs: &[&Path]) -> Result<(), Failure> {
    if inputs.iter().any(|input| is_same_file(path, input)) {
        return Err(cannot_write(path, &io::Error::other("it is also an input")));
    }
    draft(path).map(drop).map_err(|error| cannot_write(path, &error))
}

/// Whether an output is a regular file that an input names, or that standard input comes from.
pub fn is_same_file(output: &Path, input: &Path) -> bool {
    let is_same = || {
        let input = if is_stdio(input) { Handle::stdin() } else { Handle::from_path(input) };
        Ok::<_, io::Error>(Handle::from_path(output)? == input?)
    };
    // Opening a named pipe would wait for its writer.
    output.is_file() && (is_stdio(input) || input.is_file()) && is_same().unwrap_or(false)
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    format!("cannot write `{}`: {error}", path.display()).into()
}

fn replace(path: &Path, contents: Contents) -> io::Result<()> {
    // A link stays a link, and the file that it points to is replaced.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let Some(draft) = draft(&path)? else { return buffered(fs::File::create(path)?, contents) };
    buffered(draft.as_file(), contents)?;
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
