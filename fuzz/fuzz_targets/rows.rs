//! Files of rows. A model may come first, before a form feed.

#![no_main]

use pairwise_core::format::{ReadOptions, Table, read_model, read_rows};
use pairwise_core::{Model, Strength, check_not_internal, full_product, measure};
use pairwise_fuzz::{MODEL, check_diagnostics, check_range, options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (model, text) = text.split_once('\x0c').unwrap_or((MODEL, &text));
    let Ok(model) = read_model(model, &ReadOptions::default()) else { return };
    match read_rows(text, &model, &options(text)) {
        Ok(table) => check_table(text, &model, &table),
        Err(error) => check_diagnostics(text, error.diagnostics()),
    }
});

fn check_table(text: &str, model: &Model, table: &Table) {
    check_range(text, &table.header);
    check_diagnostics(text, table.extra_columns.iter().map(|column| &column.misfit));
    for row in &table.rows {
        check_range(text, &row.origin);
        check_diagnostics(text, &row.misfits);
        assert_eq!(row.extras.len(), table.extra_columns.len());
        assert!(row.cells.is_sorted_by(|a, b| a.0 < b.0));
        assert!(row.cells.iter().all(|&(p, v)| v < model.parameters[p].values.len()));
    }
    if let Some(row) = table.rows.last() {
        let above = text[..row.origin.start].replace("\r\n", "\n");
        assert_eq!(row.line, above.matches(['\n', '\r']).count() + 1);
    }
    match table.verdicts(None) {
        Ok(verdicts) => assert_eq!(verdicts.len(), table.rows.len()),
        Err(error) => check_diagnostics(text, error.diagnostics()),
    }
    match table.whole_rows(model) {
        Ok(rows) if full_product(model).is_some() => {
            measure(model, &rows, Strength::default()).err().iter().for_each(check_not_internal);
        }
        Ok(_) => {}
        Err(error) => check_diagnostics(text, error.diagnostics()),
    }
}
