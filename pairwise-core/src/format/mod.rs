//! Models and rows as text: PICT, ACTS and DIMACS models, and tab- or comma-separated rows.
//!
//! Nothing here touches a file. Every error has a [`Place::Text`], a range of bytes in the text.

mod acts;
#[cfg(feature = "tools")]
mod dimacs;
pub(crate) mod export;
#[cfg(feature = "tools")]
mod lenient;
mod number;
#[cfg(feature = "tools")]
pub(crate) mod outline;
mod pict;
pub(crate) mod plan;
mod reader;
pub(crate) mod rows;
mod rules;
mod text;

use crate::{Diagnostic, Error, Kind, Model, Place, limits};
pub use export::write_pict;
#[cfg(feature = "tools")]
pub use lenient::read_as_pict;
use reader::Reader;
use rows::KeptRow;
#[cfg(feature = "tools")]
pub use rows::cells::spell_rows;
pub use rows::{ExtraColumn, Layout, Table, TableRow, read_rows, write_rows, write_table};

/// How to read a model, and rows against it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

impl ReadOptions {
    /// Sets [`case_sensitive`](Self::case_sensitive).
    #[must_use]
    pub fn with_case_sensitive(self, case_sensitive: bool) -> Self {
        Self { case_sensitive, ..self }
    }

    /// Sets [`allow_unknown_values`](Self::allow_unknown_values).
    #[must_use]
    pub fn with_allow_unknown_values(self, allow_unknown_values: bool) -> Self {
        Self { allow_unknown_values, ..self }
    }

    /// Sets [`allow_idle_patterns`](Self::allow_idle_patterns).
    #[must_use]
    pub fn with_allow_idle_patterns(self, allow_idle_patterns: bool) -> Self {
        Self { allow_idle_patterns, ..self }
    }

    /// Sets [`value_separator`](Self::value_separator).
    #[must_use]
    pub fn with_value_separator(self, value_separator: char) -> Self {
        Self { value_separator, ..self }
    }

    /// Sets [`alias_separator`](Self::alias_separator).
    #[must_use]
    pub fn with_alias_separator(self, alias_separator: char) -> Self {
        Self { alias_separator, ..self }
    }

    /// Sets [`invalid_prefix`](Self::invalid_prefix).
    #[must_use]
    pub fn with_invalid_prefix(self, invalid_prefix: char) -> Self {
        Self { invalid_prefix, ..self }
    }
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
