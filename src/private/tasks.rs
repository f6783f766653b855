//! The tests `_show`, `_export`, `_update_plan` and `_describe`, and all that they say to the user.
//!
//! Whatever needs the engine has been worked out, by the macro or by `run_time`.

use std::io::{self, Write};
use std::path::Path;

use super::files::LockedFile;
use super::journal::Journal;
use super::{Failed, TestResult, without_crate};

/// What the first line of an exported model holds before the function that it came from.
const EXPORTED: &str = "# exported from ";

pub fn show(module: &str, table: &str) -> TestResult {
    tell(module, &format!("{}: {table}", without_crate(module)));
    Ok(())
}

pub fn describe(module: &str, message: &str) -> TestResult {
    Journal::open(module).inspect(|journal| journal.describe(message));
    Ok(())
}

/// Where a function is exported to, and what tells it from another whose module has the same path,
/// as in a library and a binary of one name.
pub struct Export {
    pub folder: &'static str,
    pub module: &'static str,
    pub package: Option<&'static str>,
    pub source_file: &'static str,
}

pub fn export(export: &Export, model: &str, rows: &str) -> TestResult {
    let Export { folder, module, package, source_file } = export;
    let (package, source_file) = (package.unwrap_or_default(), source_file.replace('\\', "/"));
    let origin = format!("{module} ({package}, {source_file})");
    let [model_path, rows_path] = ["pict", "tsv"].map(|extension| {
        Path::new(folder).join(format!("{}.{extension}", module.replace("::", ".")))
    });
    let cannot_write = |path: &Path, error| fail("write", path, &error);
    let open = |path| LockedFile::open(path).map_err(|error| cannot_write(path, error));

    let mut model_file = open(&model_path)?;
    let present = String::from_utf8_lossy(&model_file.contents);
    if let Some(other) = present.lines().next().and_then(|line| line.strip_prefix(EXPORTED))
        && other != origin
    {
        let reason = format!(
            "it holds {other}, and this is {origin}; export each to a folder of its own with `-p`, \
             `--lib` or `--bin`, or if the function has moved, delete the file"
        );
        return Err(cannot_write(&model_path, io::Error::other(reason)));
    }
    let mut rows_file = open(&rows_path)?;
    let model = format!("{EXPORTED}{origin}\n{model}");
    model_file.replace(&model).map_err(|error| cannot_write(&model_path, error))?;
    rows_file.replace(rows).map_err(|error| cannot_write(&rows_path, error))?;
    tell(module, &format!("wrote {}\nwrote {}\n", model_path.display(), rows_path.display()));
    Ok(())
}

/// A plan's new text, in the parts before and after the path of the function that it belongs to.
pub struct PlanUpdate<'t> {
    pub before: &'t str,
    /// The path that is there now, if any.
    pub owner: Option<&'t str>,
    pub after: &'t str,
    /// What it adds and drops, for the user.
    pub changes: &'t str,
}

/// `old` is the file as it was when the update was worked out. There is no update if it is current.
pub fn update_plan(path: &str, module: &str, old: &[u8], update: Option<PlanUpdate>) -> TestResult {
    let written = match &update {
        Some(update) => replace_plan(Path::new(path), module, old, update)
            .map_err(|error| fail("update", Path::new(path), &error))?,
        None => false,
    };
    match update.filter(|_| written) {
        Some(update) => tell(module, &format!("wrote {path}\n{}", update.changes)),
        None => tell(module, &format!("{path} is up to date\n")),
    }
    Ok(())
}

/// Returns whether there was anything left to write.
fn replace_plan(path: &Path, module: &str, old: &[u8], update: &PlanUpdate) -> io::Result<bool> {
    let PlanUpdate { before, owner, after, .. } = *update;
    let check_owner = |owner: Option<&str>| match owner {
        Some(owner) if owner != module => Err(io::Error::other(format!(
            "this plan was written for `{owner}`, so `{module}` may not change it; give each \
             function a file of its own, or after a rename delete the line `# written for ...`"
        ))),
        _ => Ok(()),
    };
    let mut file = LockedFile::open(path)?;
    if file.contents == old {
        check_owner(owner)?;
        return file.replace(&format!("{before}{module}{after}")).map(|()| true);
    }
    let present = String::from_utf8_lossy(&file.contents);
    if let Some(rest) = present.strip_prefix(before) {
        let is_in_path = |c: char| c.is_alphanumeric() || "_:#".contains(c);
        let (owner, rest) = rest.split_at(rest.find(|c| !is_in_path(c)).unwrap_or(rest.len()));
        // A function that is compiled into two test binaries makes the same update twice.
        if rest == after {
            return Ok(false);
        }
        check_owner(Some(owner))?;
    }
    Err(io::Error::other("it has changed since this test was built; run the command again"))
}

fn fail(verb: &str, path: &Path, error: &io::Error) -> Failed {
    eprintln!("cannot {verb} {}: {error}", path.display());
    Failed
}

/// Writes past the test harness, which captures only `print!`.
fn tell(module: &str, text: &str) {
    _ = write!(io::stdout().lock(), "\n{text}");
    Journal::open(module).inspect(|journal| journal.note(text));
}
