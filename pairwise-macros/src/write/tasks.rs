//! The extra tests that a variable asks for. A macro must not write files, but a test may.

use pairwise_core::format::{Layout, write_pict, write_rows};
use pairwise_core::internal::format::plan::Update;
use pairwise_core::internal::{description, table};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::call::Caller;
use crate::ast::attribute::names;
use crate::environment::Requests;
use crate::error::Errors;
use crate::rows::{Described, Plan, Rows, Test};

/// Their names begin with `_`, which no row's does.
pub fn tasks(
    rows: &Rows,
    requests: &Requests,
    support: &Ident,
    errors: &mut Errors,
) -> TokenStream {
    let mut tasks = TokenStream::new();
    let mut add = |name: &str, call: TokenStream| {
        tasks.extend(task(
            name,
            support,
            &quote!(super::#support::#call; ::core::result::Result::Ok(())),
        ));
    };
    if requests.shows {
        let text = table(&rows.model, &rows.suite);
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
    tasks.extend(rows.refusal.as_ref().map(|message| refusal(message, support)));
    tasks
}

/// The test that tells `cargo pairwise` of a function that has a test for each row.
pub fn describe(caller: &Caller, described: &Described, tests: &[Test]) -> TokenStream {
    let (mut values, mut lines) = (String::new(), String::new());
    for (index, parameter) in caller.spec.visible().iter().enumerate() {
        for id in parameter.forms() {
            for (key, text) in names::as_included(parameter, id) {
                values += &description::value_line(index, (id.value, id.form), key, text);
            }
        }
    }
    for test in tests {
        lines += &description::row_line(
            &caller.arguments.naming.name(test),
            &Vec::from_iter(test.row().into_iter().zip(test.forms())),
        );
    }
    let (support, Described { key, model }) = (caller.support, described);
    let body =
        quote!(super::#support::describe([::core::module_path!(), #key, #model, #values, #lines]));
    task("_describe", support, &body)
}

/// A test whose body gives a verdict.
pub fn task(name: &str, support: &Ident, body: &TokenStream) -> TokenStream {
    let name = Ident::new(name, Span::call_site());
    quote!(#[::core::prelude::v1::test] fn #name() -> super::#support::TestResult { #body })
}

/// The test that fails in place of the rows that a raised strength asks for and cannot have. A
/// compile error would take every other function in the crate with it.
pub fn refusal(message: &str, support: &Ident) -> TokenStream {
    task("_strength", support, &quote!(super::#support::fail(#message)))
}
