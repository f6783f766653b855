//! Writes to standard output, or to a file that is never left half written.

mod additions;
mod destination;
mod draft;
mod seal;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use same_file::Handle;

use crate::message::Failure;
use crate::source::is_stdio;
pub use destination::Destination;
pub use seal::Subject;

/// Something that writes itself.
type Contents<'c> = &'c dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Writes to standard output.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    stream(None, &|out| out.write_all(bytes))
}

/// Gives a file these bytes, or leaves it as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    draft::write(path, &|out| out.write_all(bytes), |mut draft| draft.replace())
        .map_err(|error| cannot_write(path, &error))
}

/// Writes as it goes, to a file or else to standard output. A reader that has left, as `head` does,
/// is no error, so the command goes on to its report and its exit code.
pub fn stream(destination: Option<&Destination>, contents: Contents) -> Result<(), Failure> {
    if let Some(destination) = destination {
        return destination.write(contents);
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
    draft::check(path).map_err(|error| cannot_write(path, &error))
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
