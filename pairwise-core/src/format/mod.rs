//! Models and rows as text: PICT, ACTS and DIMACS models, and tab- or comma-separated rows.
//!
//! Nothing here touches a file. Every error has a [`Place::Text`], a range of bytes in the text.

mod acts;
#[cfg(feature = "tools")]
mod dimacs;
mod export;
mod number;
mod pict;
#[doc(hidden)]
pub mod plan;
mod reader;
mod rows;
mod rules;
mod text;

use crate::{Diagnostic, Error, Kind, Model, Place, limits};
pub use export::write_pict;
#[doc(hidden)]
#[cfg(feature = "tools")]
pub use export::{PictParts, enclosed, include_statement};
use reader::Reader;
#[cfg(feature = "tools")]
pub use rows::spell_rows;
#[doc(hidden)]
pub use rows::{Edit, Encoder, KeptRow, Lookup, Revision, Spelling};
pub use rows::{ExtraColumn, Layout, Table, TableRow, read_rows, write_rows, write_table};

/// How to read a model, and rows against it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadOptions {
    /// Whether names that differ only in letter case are different names.
    pub case_sensitive: bool,
    /// Whether a constraint may name a value that does not exist, which then matches nothing.
    pub allow_unknown_values: bool,
    /// Whether a `LIKE` pattern with a wildcard may match no value, even if unknown values are refused.
    pub allow_idle_patterns: bool,
    /// What separates the values in a PICT model. The default is `,`.
    pub value_separator: char,
    /// What separates a value's names in a PICT model. The default is `|`.
    pub alias_separator: char,
    /// What marks an invalid value in a PICT model or in rows. The default is `~`.
    pub invalid_prefix: char,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            case_sensitive: false,
            allow_unknown_values: false,
            allow_idle_patterns: false,
            value_separator: ',',
            alias_separator: '|',
            invalid_prefix: '~',
        }
    }
}

/// Reads an ACTS model if the text has a `[Parameter]` section, a DIMACS model if it starts with
/// `p cnf` after any comments, and otherwise a PICT model. DIMACS needs the feature `tools`.
///
/// ```
/// use pairwise_core::format::{ReadOptions, read_model};
///
/// let text = r#"
///     Browser: Chrome, Safari
///     OS: Linux, macOS
///     IF [Browser] = "Safari" THEN [OS] = "macOS";
/// "#;
/// let model = read_model(text, &ReadOptions::default())?;
/// assert!(!model.constraints[0].holds(&[1, 0]));
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
///
/// When the text breaks the syntax, names something that does not exist, or is past one of the
/// [`limits`].
pub fn read_model(text: &str, options: &ReadOptions) -> Result<Model, Error> {
    let mut reader = Reader::new(text, options);
    let outcome = read(text, &mut reader);
    reader.finish(outcome)
}

/// Like [`read_model`], but where PICT would give a likely mistake a meaning, this does too and
/// returns a warning.
///
/// # Errors
///
/// As for [`read_model`].
#[doc(hidden)]
#[cfg(feature = "tools")]
pub fn read_as_pict(text: &str, options: &ReadOptions) -> Result<(Model, Vec<Diagnostic>), Error> {
    let mut reader = Reader::new(text, options);
    reader.warnings = Some(Vec::new());
    let outcome = read(text, &mut reader);
    let warnings = reader.warnings.take().unwrap_or_default();
    Ok((reader.finish(outcome)?, warnings))
}

fn read(text: &str, reader: &mut Reader) -> Result<(), Diagnostic> {
    check_size(text)?;
    #[cfg(feature = "tools")]
    if dimacs::is_dimacs(reader.source) {
        return dimacs::read(reader.source, &mut reader.model);
    }
    if acts::is_acts(text) { acts::read(reader) } else { pict::read(reader) }
}

fn check_size(text: &str) -> Result<(), Diagnostic> {
    if text.len() as u64 <= limits::FILE_BYTES {
        return Ok(());
    }
    let message = format!("the text is over the limit of {} MiB", limits::FILE_BYTES >> 20);
    Err(Diagnostic::new(Kind::Limit, message).at(Place::Text(0..0)))
}
