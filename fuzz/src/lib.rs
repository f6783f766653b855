//! What must hold of any model or rows, whatever text they came from.

use std::ops::Range;

use pairwise_cli::fuzzing;
use pairwise_core::format::{Layout, ReadOptions, read_model, read_rows, write_pict, write_rows};
use pairwise_core::{
    Diagnostic, Model, Options, Outcome, Place, Row, Suite, Value, full_product, generate,
};

/// The model for rows that bring none of their own.
pub const MODEL: &str = "File system: FAT | FAT16, NTFS, ~none\nSize: 1.50, 10, 1000\n\
                     名前: \"é\", =1, \n$Result: ok, error\nIF [Size] = 10 THEN [$Result] = \"ok\";";

/// Options chosen by the text's length, so that a plain file is a seed.
pub fn options(text: &str) -> ReadOptions {
    let default = ReadOptions::default();
    match text.len() % 8 {
        0 => default.with_case_sensitive(true),
        1 => default.with_allow_unknown_values(true),
        2 => default.with_value_separator('、').with_alias_separator(' '),
        3 => default.with_invalid_prefix('¬'),
        _ => default,
    }
}

/// Reads a model, and checks it or its errors.
pub fn check_model(text: &str) {
    let model = match read_model(text, &options(text)) {
        Ok(model) => model,
        Err(error) => return check_diagnostics(text, error.diagnostics()),
    };
    model.origins.values().for_each(|range| check_range(text, range));
    let Some(rows) = full_product(&model) else { return };
    check_export(&model, &rows);
    // A workbook is slow to write, so only some inputs are tried.
    if text.len() % 16 == 15 {
        check_workbook(&model);
    }
    if let Ok(suite) = generate(&model, &Options::default()) {
        check_written_rows(&model, &suite);
    }
}

/// Each diagnostic points into the text.
pub fn check_diagnostics<'d>(text: &str, diagnostics: impl IntoIterator<Item = &'d Diagnostic>) {
    for diagnostic in diagnostics {
        assert!(!diagnostic.places.is_empty(), "{diagnostic:?}");
        for place in &diagnostic.places {
            let Place::Text(range) = place else { panic!("{diagnostic:?} is not in the text") };
            check_range(text, range);
        }
    }
}

/// The range lies inside the text, on character boundaries.
pub fn check_range(text: &str, range: &Range<usize>) {
    assert!(text.get(range.clone()).is_some(), "{range:?} is not a piece of the text");
}

/// The model's workbook reads back with the same parameters and valid rows.
pub fn check_workbook(model: &Model) {
    let (Some(rows), Some(bytes)) = (full_product(model), fuzzing::write_workbook(model)) else {
        return;
    };
    let copy = fuzzing::read_model(&bytes).expect("the workbook reads back");
    assert_eq!(copy.parameters, model.parameters);
    let is_valid = |model: &Model, row: &Row| model.constraints.iter().all(|rule| rule.holds(row));
    rows.iter().for_each(|row| assert_eq!(is_valid(&copy, row), is_valid(model, row)));
}

/// A file of rows that was rewritten needs no more rewriting.
pub fn check_rewrite(model: &str, rows: &[u8]) {
    let rewrite = |rows: &[u8]| {
        fuzzing::rewrite(model, rows, |model| generate(model, &Options::default()).ok())
    };
    if let Some(once) = rewrite(rows) {
        assert!(
            rewrite(&once).is_none_or(|twice| twice == once),
            "{}",
            String::from_utf8_lossy(&once)
        );
    }
}

fn check_export(model: &Model, rows: &[Row]) {
    let text = match write_pict(model) {
        Ok(text) => text,
        Err(error) => {
            let documented = ["two values named", "limit", "levels", "mixes `i128`"];
            return assert!(documented.iter().any(|s| error.to_string().contains(s)), "{error}");
        }
    };
    let copy = read_model(&text, &ReadOptions::default()).unwrap();
    let required = |model: &Model| {
        let mut rows = model.required.clone();
        rows.retain(|row| !row.cells.is_empty());
        rows
    };
    assert_eq!(copy.parameters, model.parameters, "{text}");
    assert_eq!((&copy.groups, &copy.submodels), (&model.groups, &model.submodels), "{text}");
    assert_eq!(required(&copy), required(model), "{text}");
    for row in rows {
        assert_eq!(truths(&copy, row), truths(model, row), "{row:?}\n{text}");
    }
}

fn truths(model: &Model, row: &Row) -> Vec<(Option<Outcome>, Option<bool>)> {
    let outcomes = model.outcomes.iter().map(|rule| (Some(rule.outcome), &rule.condition));
    let rules = model.constraints.iter().map(|rule| (None, rule)).chain(outcomes);
    rules.map(|(outcome, rule)| (outcome, rule.evaluate(row).ok())).collect()
}

fn check_written_rows(model: &Model, suite: &Suite) {
    if model.parameters.iter().any(|parameter| has_shared_spelling(&parameter.values)) {
        return;
    }
    // A result that the rules leave open is written as `?`.
    let inputs = |rows: &[Row]| -> Vec<Row> {
        let columns = || (0..model.parameters.len()).filter(|&p| !model.parameters[p].is_result);
        rows.iter().map(|row| columns().map(|p| row[p]).collect()).collect()
    };
    for layout in [Layout::Plain, Layout::Tsv, Layout::Csv] {
        let text = write_rows(model, suite, layout);
        let table = read_rows(&text, model, &ReadOptions::default());
        let rows = table.and_then(|table| table.whole_rows(model));
        assert_eq!(rows.map(|rows| inputs(&rows)), Ok(inputs(&suite.rows)), "{layout:?} {text:?}");
    }
}

/// Whether two of the values are written alike, so that no reader could tell them apart.
fn has_shared_spelling(values: &[Value]) -> bool {
    let mut owners = std::collections::HashMap::new();
    values.iter().enumerate().any(|(index, value)| {
        let mark = if value.is_invalid { "~" } else { "" };
        let mut names = value.aliases.iter().chain([&value.name]);
        names.any(|name| *owners.entry(format!("{mark}{name}")).or_insert(index) != index)
    })
}
