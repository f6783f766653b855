//! The extra tests that a variable asks for. A macro must not write files, but a test may.

use std::fmt::Write;

use pairwise_core::format::plan::Update;
use pairwise_core::format::{Layout, spell_rows, write_pict, write_rows};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::environment::Requests;
use crate::error::{Errors, width};
use crate::rows::{Plan, Rows};

/// Their names begin with `_`, which no row's does.
pub fn tasks(
    rows: &Rows,
    requests: &Requests,
    support: &Ident,
    errors: &mut Errors,
) -> TokenStream {
    let mut tasks = TokenStream::new();
    let mut add = |name: &str, call: TokenStream| {
        let name = Ident::new(name, Span::call_site());
        tasks.extend(quote!(#[::core::prelude::v1::test] fn #name() { super::#support::#call; }));
    };
    if requests.shows {
        let text = table(rows);
        add("_show", quote!(show(::core::module_path!(), #text)));
    }
    if let Some(folder) = &requests.export_folder {
        match write_pict(&rows.model) {
            Ok(model) => {
                let rows = write_rows(&rows.model, &rows.suite, Layout::Tsv);
                add("_export", quote!(export(#folder, ::core::module_path!(), #model, #rows)));
            }
            Err(error) => {
                _ = errors.add(Span::call_site(), format!("cannot export this model: {error}"))
            }
        }
    }
    if let Some(Plan::Updated { path, update, old }) = &rows.plan {
        let path = path.to_string_lossy();
        let old = old.as_ref().map_or(quote!(b""), |_| quote!(::core::include_bytes!(#path)));
        let update = match update {
            Some(Update { text, changes, .. }) => {
                quote!(::core::option::Option::Some((#text, #changes)))
            }
            None => quote!(::core::option::Option::None),
        };
        add("_update_plan", quote!(update_plan(#path, ::core::module_path!(), #old, #update)));
    }
    tasks
}

/// The summary, the rows in aligned columns, and the engine's notices.
fn table(rows: &Rows) -> String {
    let Rows { model, suite, .. } = rows;
    let cells = spell_rows(model, suite, Some('~'));
    let widest = |column: usize| cells.iter().map(|row| width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..model.parameters.len()).map(widest).collect();
    let mut text = format!("{}\n", suite.summary(model));
    for (index, row) in cells.iter().enumerate() {
        let mut line = String::new();
        for (cell, room) in row.iter().zip(&widths) {
            _ = write!(line, "  {cell}{}", " ".repeat(room - width(cell)));
        }
        line.push_str(match index.checked_sub(1).and_then(|row| model.outcome(&suite.rows[row])) {
            Some(pairwise_core::Outcome::Rejected) => "  (invalid)",
            Some(pairwise_core::Outcome::Panics) => "  (should panic)",
            Some(pairwise_core::Outcome::Returns) => "  (returns early)",
            Some(pairwise_core::Outcome::Ignored) => "  (ignored)",
            _ => "",
        });
        _ = writeln!(text, "{}", line.trim_end());
    }
    suite.notices.iter().for_each(|notice| _ = writeln!(text, "note: {notice}"));
    text
}
