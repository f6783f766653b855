//! The last stage: from rows to items.
//!
//! Values are evaluated beside the user's function, where a path such as `super::K` means what it
//! appears to. The tests, in a module named for the function, only call that code.

mod arguments;
mod call;
mod check;
mod derive;
mod derived;
mod editor;
mod exhaustive;
mod items;
mod matrix;
mod naming;
mod outline;
mod passed;
mod per_row;
mod run_time;
mod source;
mod tasks;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use crate::bind::Spec;
use crate::environment::files::File;
use crate::environment::{self, Requests};
use crate::error::{Errors, Reported};
use crate::lower::Translation;
use crate::rows::{Choice, Plan};
use call::Caller;
use check::Checker;
pub use derive::{derive, expect_derive, failed_derive};
pub use editor::for_editors;
use items::Items;

pub fn write(
    spec: &Spec,
    Translation { model, beliefs, .. }: &Translation,
    choice: &Choice,
    requests: &Requests,
    errors: &mut Errors,
) -> Result<TokenStream, Reported> {
    let module = spec.module();
    let support = format_ident!("__pairwise_{}", module, span = Span::call_site());
    let checker = Checker::new(spec, model, &beliefs.checks, &support);
    let caller = Caller::new(spec, &support, checker.as_ref());
    let mut items = Items::default();
    let plan = match choice {
        Choice::Rows(rows) => {
            per_row::add(
                &caller,
                &spec.outcomes(model),
                &rows.tests,
                &|_| TokenStream::new(),
                &mut items,
            );
            items.in_module.extend(tasks::tasks(rows, requests, &support, errors));
            items.in_module.extend(
                rows.described
                    .iter()
                    .map(|described| tasks::describe(&caller, described, &rows.tests)),
            );
            rows.plan.as_ref().and_then(|plan| match plan {
                Plan::Current(file) => Some(file),
                Plan::Updated { old, .. } => old.as_ref(),
            })
        }
        Choice::Template(template) => {
            run_time::add(&caller, template, requests, &mut items, errors);
            template.plan.as_ref().and_then(|plan| plan.file.as_ref())
        }
    };

    let Items { beside_function, in_module } = items;
    let checks = exhaustive::checks(spec, errors);
    let tracking = tracking(spec, plan);
    let (test_import, imports) = imports(spec, &support);
    let lints = spec.function.lint_levels();
    let checker = checker.as_ref().map(Checker::definition);
    let facade = &spec.facade;
    errors.check()?;
    Ok(quote! {
        use #facade::__private as #support;
        #test_import
        #checker
        #beside_function
        const _: () = { #tracking #checks };
        #lints
        mod #module { #imports #in_module }
    })
}

/// What goes beside the module, and what goes in it, so that the tests' attributes resolve.
fn imports(spec: &Spec, support: &Ident) -> (TokenStream, TokenStream) {
    let all = spec.test_attributes.iter().any(|attributes| attributes.needs_imports).then(|| {
        quote!(
            use super::*;
        )
    });
    if !spec.test_attributes.iter().any(|attributes| attributes.has("test")) {
        return (TokenStream::new(), quote!(#all));
    }
    // After `use test_log::test`, a glob would make `test` ambiguous with the prelude's.
    let alias = format_ident!("{support}_test");
    (quote!(use test as #alias;), quote!(#all use super::#alias as test;))
}

fn tracking(spec: &Spec, plan: Option<&File>) -> TokenStream {
    let model = spec.model_file.as_ref().map(|source| source.file.tracking());
    let (plan, variables) = (plan.map(File::tracking), environment::tracking());
    quote!(#model #plan #variables)
}
