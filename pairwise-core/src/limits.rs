//! The sizes past which a model is refused, so that nothing hangs or exhausts memory.

use crate::{Diagnostic, Error, Kind};

/// Parameters in a model.
pub const PARAMETERS: usize = 20_000;
/// Values of one parameter.
pub const VALUES: usize = 10_000;
/// Constraints in a model.
pub const CONSTRAINTS: usize = 1_000_000;
/// Levels of nesting in one constraint, as written.
pub const NESTING: usize = 256;
/// The highest strength short of [`Strength::All`](crate::Strength::All).
pub const STRENGTH: usize = 6;
/// Combinations to cover, counted before constraints.
pub const COMBINATIONS: u64 = 1_000_000_000;
/// Rows in a suite.
pub const ROWS: usize = 2_000_000;
/// Rows in an orthogonal array.
pub const ORTHOGONAL_ROWS: usize = 20_000;
/// Rows times parameters in a suite.
pub const CELLS: usize = 30_000_000;
/// The same for pairs under tight constraints, whose rows are bits until the search ends.
pub const PACKED_CELLS: usize = 500_000_000;
/// Bytes in a model file or a rows file.
pub const FILE_BYTES: u64 = 64 << 20;

/// Fails if a suite that needs at least this many rows is past a limit, or past the caller's cap.
pub(crate) fn check_rows(rows: usize, columns: usize, cap: Option<usize>) -> Result<(), Error> {
    match cap {
        Some(cap) if rows > cap => Err(past_cap("at least ", rows, cap)),
        _ => check_cells(rows, columns, CELLS),
    }
}

/// Fails if this many rows are too many, or have more than so many cells.
pub(crate) fn check_cells(rows: usize, columns: usize, cells: usize) -> Result<(), Error> {
    let most = ROWS.min(cells / columns);
    if rows <= most {
        return Ok(());
    }
    let message = format!(
        "the suite needs at least {rows} rows, and the limit for {columns} parameters is {most}; \
         lower `strength`, or use fewer values"
    );
    Err(Diagnostic::new(Kind::Limit, message).into())
}

/// Fails if a finished suite is past the caller's cap.
pub(crate) fn check_cap(rows: usize, cap: Option<usize>) -> Result<(), Error> {
    cap.filter(|&cap| rows > cap).map_or(Ok(()), |cap| Err(past_cap("", rows, cap)))
}

pub(crate) fn past_cap(qualifier: &str, rows: usize, cap: usize) -> Error {
    let message = format!("the suite needs {qualifier}{rows} rows, and the limit is {cap}");
    Diagnostic::new(Kind::TooManyRows, message).into()
}
