//! The files that `_export` and `_update_plan` write. A macro must not write files, but a test may.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use pairwise_core::internal::format::plan;

use super::tell;

pub fn export(folder: &str, module: &str, model: &str, rows: &str) {
    for (extension, text) in [("pict", model), ("tsv", rows)] {
        let path = Path::new(folder).join(format!("{}.{extension}", module.replace("::", ".")));
        match Draft::begin(&path).and_then(|draft| draft.finish(text)) {
            Ok(()) => tell(&format!("wrote {}\n", path.display())),
            Err(error) => panic!("cannot write {}: {error}", path.display()),
        }
    }
}

/// Gives a plan the new text of `update` and prints its changes, unless the plan is another
/// function's or no longer holds `old`, the bytes that the update was worked out from.
pub fn update_plan(path: &str, function: &str, old: &[u8], update: Option<(&str, &str)>) {
    let Some((text, changes)) = update else { return tell(&format!("{path} is up to date\n")) };
    match replace_plan(Path::new(path), function, old, text) {
        Ok(true) => tell(&format!("wrote {path}\n{changes}")),
        Ok(false) => tell(&format!("{path} is up to date\n")),
        Err(error) => panic!("cannot update {path}: {error}"),
    }
}

/// Returns whether there was anything left to write.
fn replace_plan(path: &Path, function: &str, old: &[u8], text: &str) -> io::Result<bool> {
    // Tests of one binary wait their turn, so that the second learns whose plan it is.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let draft = Draft::begin(path)?;
    let present = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        bytes => bytes?,
    };
    if present == old {
        draft.finish(&plan::sign(text, function).map_err(io::Error::other)?)?;
        return Ok(true);
    }
    // A function that is compiled into two test binaries makes the same update twice.
    let present = String::from_utf8_lossy(&present);
    if plan::sign(text, plan::owner(&present).unwrap_or(function)).is_ok_and(|new| new == present) {
        return Ok(false);
    }
    plan::sign(&present, function).map_err(io::Error::other)?;
    Err(io::Error::other("it has changed since this test was built; run the command again"))
}

/// The next contents of a file, which replace the old whole or not at all. Only one draft of a file
/// can exist, so it also keeps other processes out.
struct Draft {
    /// `None` once it has been renamed.
    own: Option<PathBuf>,
    target: PathBuf,
    file: File,
}

impl Draft {
    fn begin(path: &Path) -> io::Result<Self> {
        // A link stays a link, and the file that it points to is replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        fs::create_dir_all(target.parent().unwrap_or(&target))?;
        let mut own = target.clone();
        own.as_mut_os_string().push(".draft");
        let file = File::create_new(&own).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => io::Error::other(format!(
                "another test is writing it, so two functions may share it; if none is, delete {}",
                own.display()
            )),
            _ => error,
        })?;
        Ok(Self { own: Some(own), target, file })
    }

    fn finish(mut self, text: &str) -> io::Result<()> {
        self.file.write_all(text.as_bytes())?;
        self.own.iter().try_for_each(|own| fs::rename(own, &self.target))?;
        self.own = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        _ = self.own.as_ref().map(fs::remove_file);
    }
}
