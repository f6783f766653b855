//! The file that `-o` names, which is written only if no one's work is lost by that.

use std::io;
use std::path::Path;

use super::seal::{Checksum, Seal, Subject, checksum};
use super::{Contents, additions, cannot_write, check_writable, draft};
use crate::formats::Format;
use crate::input::ModelFile;
use crate::message::{Failure, Message};

pub struct Destination<'p> {
    pub path: &'p Path,
    subject: Subject,
    /// That of the file when the command started.
    checksum: Option<Checksum>,
    /// Whether the new contents are the command's alone.
    is_sealed: bool,
}

impl<'p> Destination<'p> {
    /// A file whose contents are replaced. It fails now, before the work is done, if it would later.
    pub fn replacing(path: &'p Path, subject: Subject, model: &ModelFile) -> Result<Self, Failure> {
        let destination = Self { subject, is_sealed: true, ..Self::revising(path)? };
        let loss = match (destination.checksum, Seal::read(path)) {
            (None, _) => None,
            (Some(now), Some(seal)) if now == seal.checksum => {
                let is_lost = seal.has_verdicts && subject != Subject::Runs;
                is_lost.then(|| "the verdicts of a run".to_owned())
            }
            (_, seal) => additions::find(path, subject, model)
                .map_err(|error| cannot_write(path, &error))?
                .or(seal.map(|_| "what has changed in it since it was written".to_owned())),
        };
        let Some(loss) = loss else { return Ok(destination) };
        let name = path.display();
        let include = format!("update it in place with `--include {name}`, ");
        let is_readable =
            !matches!(Format::of_extension(path), Ok(Some(Format::Json | Format::Markdown)));
        let include = if subject == Subject::Rows && is_readable { &include } else { "" };
        let message = Message::new(format!("overwriting `{name}` would lose {loss}"));
        Err(message.help(format!("{include}name another file, or delete this one")).into())
    }

    /// A file whose new contents are made from its old ones. It must be read after this call.
    pub fn revising(path: &'p Path) -> Result<Self, Failure> {
        check_writable(path, &[])?;
        let checksum = checksum(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path, subject: Subject::Rows, checksum, is_sealed: is_generated(path, checksum) })
    }

    /// If the file has changed or cannot be replaced, the new contents get another name, as they may
    /// have taken hours to make.
    pub fn write(&self, contents: Contents) -> Result<(), Failure> {
        let finish = |mut draft: draft::Draft| {
            if self.is_sealed
                && let Some(checksum) = checksum(draft.file.path())?
            {
                Seal { has_verdicts: self.subject == Subject::Runs, checksum }
                    .write(draft.file.path());
            }
            self.check_unchanged().and_then(|()| draft.replace()).or_else(|error| {
                let kept = draft.set_aside()?;
                Err(io::Error::other(format!("{error}; the output is in `{}`", kept.display())))
            })
        };
        draft::write(self.path, contents, finish).map_err(|error| cannot_write(self.path, &error))
    }

    fn check_unchanged(&self) -> io::Result<()> {
        let now = checksum(self.path)?;
        if now.is_none() || now == self.checksum || self.is_sealed && is_generated(self.path, now) {
            return Ok(());
        }
        Err(io::Error::other("it was changed while this command ran"))
    }
}

/// Whether a file with this checksum is as `generate` or `convert` left it.
fn is_generated(path: &Path, checksum: Option<Checksum>) -> bool {
    Seal::read(path).is_some_and(|seal| Some(seal.checksum) == checksum && !seal.has_verdicts)
}
