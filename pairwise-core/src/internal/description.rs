//! How `cargo pairwise` learns a function's model and rows, and asks for more rows.
//!
//! While [`DESCRIBE`] is set, each function has a test `_describe` that prints what the macro knows.

use std::fmt::Write;

/// The variable that the macro reads. A [`row_line`] in it that is named by a function's key adds a
/// test for that row.
pub const DESCRIBE: &str = "PAIRWISE_DESCRIBE";
/// The variable that narrows the rows of functions with `in` or `where`, as [`is_wanted`] reads it.
pub const ONLY: &str = "PAIRWISE_ONLY";

/// A description is this, the version and a NUL, and then each field as its length, a space and itself.
const START: &str = "\0pairwise description\0";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The text that `_describe` prints. The fields are those of a `Description` in order, ending in the
/// name and the value of each variable.
pub fn write(fields: &[String]) -> String {
    let mut text = format!("{START}{VERSION}\0");
    for field in fields {
        _ = write!(text, "{} {field}", field.len());
    }
    text + "\n"
}

/// A name, a space, and then pairs of numbers. For a row, those are each parameter's value and form.
pub fn row_line(name: &str, cells: &[(usize, usize)]) -> String {
    let mut text = format!("{name} ");
    cells.iter().for_each(|(value, form)| _ = write!(text, "{value}.{form},"));
    text + "\n"
}

/// The pairs of a [`row_line`], from what follows its name.
pub fn read_cells(text: &str) -> Option<Vec<(usize, usize)>> {
    let mut cells = Vec::new();
    for cell in text.strip_prefix(' ')?.split_terminator(',') {
        let (value, form) = cell.split_once('.')?;
        cells.push((value.parse().ok()?, form.parse().ok()?));
    }
    Some(cells)
}

/// What one form of a value gives one of its parameter's keys.
pub fn value_line(
    parameter: usize,
    (value, form): (usize, usize),
    key: &str,
    text: &str,
) -> String {
    format!("{parameter}\t{value}\t{form}\t{key}\t{}\n", text.replace('\n', " "))
}

/// Whether a row holds one of the cells of each [`row_line`] that is named by this module. There the
/// pairs are a parameter and a value.
pub fn is_wanted(request: &str, module: &str, row: &[usize]) -> bool {
    let mut lines = request.lines().filter_map(|line| read_cells(line.strip_prefix(module)?));
    lines.all(|cells| cells.iter().any(|&(parameter, value)| row.get(parameter) == Some(&value)))
}

/// A function, as its test `_describe` gives it.
#[cfg(feature = "tools")]
pub struct Description {
    /// The path of its module of tests, from the crate's name on.
    pub module: String,
    /// What the macro knows it by. It changes with the model.
    pub key: String,
    /// The [encoded](super::encoding) model. It and the key are empty for a function with `in` or `where`.
    pub model: String,
    /// A [`value_line`] for each value, as the attribute writes it.
    pub values: String,
    /// A [`row_line`] for each test that is one row.
    pub tests: String,
    /// The binary that holds the tests.
    pub binary: Binary,
}

/// A test binary, and how cargo ran it.
#[cfg(feature = "tools")]
pub struct Binary {
    /// Its path.
    pub executable: String,
    /// Its working folder.
    pub folder: String,
    /// Its environment.
    pub variables: Vec<(String, String)>,
}

/// The descriptions in some output, or `None` if another version wrote any.
#[cfg(feature = "tools")]
pub fn read(output: &str) -> Option<Vec<Description>> {
    let read_one = |text: &str| {
        let mut rest = text.strip_prefix(VERSION)?.strip_prefix('\0')?;
        let mut next = || {
            let (length, after) = rest.split_once(' ')?;
            let field;
            (field, rest) = after.split_at_checked(length.parse().ok()?)?;
            Some(field.to_owned())
        };
        let [module, key, model, values, tests] = [next()?, next()?, next()?, next()?, next()?];
        let (executable, folder) = (next()?, next()?);
        let variables = std::iter::from_fn(|| Some((next()?, next()?))).collect();
        let binary = Binary { executable, folder, variables };
        Some(Description { module, key, model, values, tests, binary })
    };
    output.split(START).skip(1).map(read_one).collect()
}
