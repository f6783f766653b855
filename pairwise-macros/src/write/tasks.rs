//! The extra tests that a variable asks for. A macro must not write files, but a test may.

use pairwise_core::format::{Layout, write_pict, write_rows};
use pairwise_core::internal::exchange::{
    DESCRIBE, Description, EXPORT, ExtraRows, Message, RowTest, SHOW, UPDATE, Wire, WrittenValue,
};
use pairwise_core::internal::format::plan::{Signature, Update};
use pairwise_core::internal::table;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::call::Caller;
use super::items::optional;
use crate::ast::attribute::names;
use crate::environment::Requests;
use crate::error::Errors;
use crate::rows::{Described, Plan, Rows, Test};

/// Those of a function whose rows the macro knows. They need no engine when they run.
pub fn tasks(
    rows: &Rows,
    requests: &Requests,
    support: &Ident,
    errors: &mut Errors,
) -> TokenStream {
    let mut tasks = TokenStream::new();
    let mut add = |name: &str, call: TokenStream| {
        tasks.extend(task(name, support, &quote!(super::#support::tasks::#call)));
    };
    if requests.shows {
        let text = table(&rows.model, &rows.suite);
        add(SHOW.test, quote!(show(::core::module_path!(), #text)));
    }
    if let Some(folder) = &requests.export_folder {
        match write_pict(&rows.model) {
            Ok(model) => {
                let rows = write_rows(&rows.model, &rows.suite, Layout::Tsv);
                let export = export(folder, support);
                add(EXPORT.test, quote!(export(#export, #model, #rows)));
            }
            Err(error) => {
                _ = errors.add(Span::call_site(), format!("cannot export this model: {error}"))
            }
        }
    }
    if let Some(Plan::Updated { path, update, old }) = &rows.plan {
        let path = path.to_string_lossy();
        let old = old.as_ref().map_or(quote!(b""), |_| quote!(::core::include_bytes!(#path)));
        let update = optional(update.as_ref().map(|update| plan_update(update, support)));
        add(UPDATE.test, quote!(update_plan(#path, ::core::module_path!(), #old, #update)));
    }
    tasks.extend(rows.refusal.as_ref().map(|message| refusal(message, support)));
    tasks
}

/// Where the test `_export` writes, and for which function.
pub fn export(folder: &str, support: &Ident) -> TokenStream {
    quote! {
        &super::#support::tasks::Export {
            folder: #folder,
            module: ::core::module_path!(),
            package: ::core::option_env!("CARGO_PKG_NAME"),
            source_file: ::core::file!(),
        }
    }
}

fn plan_update(Update { text, changes, .. }: &Update, support: &Ident) -> TokenStream {
    let Signature { before, owner, after } = Signature::of(text);
    let owner = optional(owner);
    quote! {
        super::#support::tasks::PlanUpdate { before: #before, owner: #owner, after: #after, changes: #changes }
    }
}

/// The test that tells `cargo pairwise` of such a function.
pub fn describe(caller: &Caller, described: &Described, tests: &[Test]) -> TokenStream {
    let mut values = Vec::new();
    for (index, parameter) in caller.spec.visible().iter().enumerate() {
        for id in parameter.forms() {
            for (key, text) in names::as_included(parameter, id) {
                let (key, text) = (key.to_owned(), text.replace('\n', " "));
                values.push(WrittenValue { parameter: index, id, key, text, whole: None });
            }
        }
    }
    let tests = tests
        .iter()
        .map(|test| RowTest { name: caller.arguments.naming.name(test), row: test.cells.clone() });
    let description = Description {
        model: described.model.clone(),
        values,
        tests: tests.collect(),
        extra_rows: ExtraRows::Built { key: described.key },
    };
    let (support, message) = (caller.support, Message::Described { description }.encode());
    let body = quote!(super::#support::tasks::describe(::core::module_path!(), #message));
    task(DESCRIBE.test, support, &body)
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
