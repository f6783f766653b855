//! Reads a model as PICT itself would.

use super::reader::Reader;
use super::{ReadOptions, read};
use crate::{Diagnostic, Error, Model};

/// Like [`read_model`](super::read_model), but where PICT would give a likely mistake a meaning, this does too and
/// returns a warning.
///
/// # Errors
///
/// As for [`read_model`](super::read_model).
pub fn read_as_pict(text: &str, options: &ReadOptions) -> Result<(Model, Vec<Diagnostic>), Error> {
    let mut reader = Reader::new(text, options);
    reader.warnings = Some(Vec::new());
    let outcome = read(text, &mut reader);
    let warnings = reader.warnings.take().unwrap_or_default();
    Ok((reader.finish(outcome)?, warnings))
}
