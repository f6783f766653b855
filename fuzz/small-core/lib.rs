//! The core with a quick [`generate`], so that no input can be slow just by asking for a large suite.

pub use pairwise_core::*;

/// The largest full product that is generated for, and compared row by row.
const SMALL: usize = 300;

/// Every row, if the model is small.
pub fn full_product(model: &Model) -> Option<Vec<Row>> {
    let mut sizes = model.parameters.iter().map(|parameter| parameter.values.len());
    sizes.try_fold(vec![Row::new()], |rows, size| {
        let extend = |row: Row| (0..size).map(move |value| [&row[..], &[value]].concat());
        (rows.len() * size <= SMALL).then(|| rows.into_iter().flat_map(extend).collect())
    })
}

/// Refuses a large model, and does not search for fewer rows.
pub fn generate(model: &Model, options: &Options) -> Result<Suite, Error> {
    full_product(model).ok_or_else(|| Diagnostic::new(Kind::Limit, "too large to fuzz"))?;
    let options = options.clone().with_effort(Effort::Fast).with_max_rows(40);
    let suite = pairwise_core::generate(model, &options).inspect_err(check_not_internal)?;
    assert!(!suite.rows.is_empty());
    assert!(suite.rows.iter().all(|row| model.constraints.iter().all(|rule| rule.holds(row))));
    Ok(suite)
}

/// The error is the input's fault, not the engine's.
pub fn check_not_internal(error: &Error) {
    assert!(error.diagnostics().iter().all(|d| d.kind != Kind::Internal), "{error}");
}
