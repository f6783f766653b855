//! From rows to items.
//!
//! Values are evaluated beside the user's function, where a path such as `super::K` means what it
//! appears to. The tests, in a module named for the function, only call that code.

mod arguments;
mod call;
mod check;
mod exhaustive;
mod matrix;
mod naming;
mod outline;
mod passed;
mod run_time;
mod tasks;
mod tests;

use pairwise_core::Model;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use crate::environment::{self, Requests};
use crate::error::{Errors, Reported};
use crate::files::File;
use crate::lower::Beliefs;
use crate::rows::{Choice, Plan};
use crate::spec::Spec;
use crate::trees;
use call::Caller;
use check::Checker;

/// The generated items.
#[derive(Default)]
struct Items {
    beside_function: TokenStream,
    in_module: TokenStream,
}

pub fn expand(
    spec: &Spec,
    model: &Model,
    beliefs: &Beliefs,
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
            tests::add(
                &caller,
                &spec.outcomes(model),
                &rows.tests,
                &|_| TokenStream::new(),
                &mut items,
            );
            items.in_module.extend(tasks::tasks(rows, requests, &support, errors));
            items.in_module.extend(
                rows.described.iter().map(|own| tasks::describe(&caller, own, &rows.tests)),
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

/// The attributes of each generated function beside the user's.
fn lints(spec: &Spec) -> TokenStream {
    let lints = spec.function.lint_levels();
    let may_be_unused = cfg!(feature = "outside-tests").then(|| quote!(#[allow(dead_code)]));
    quote!(#may_be_unused #lints)
}

/// What goes beside the module, and what goes in it, so that the tests' attributes resolve.
fn imports(spec: &Spec, support: &Ident) -> (TokenStream, TokenStream) {
    let all = spec.runners.iter().any(|runner| runner.needs_imports).then(|| {
        quote!(
            use super::*;
        )
    });
    if !spec.runners.iter().any(|runner| runner.has("test")) {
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

/// Tokens that mean in the module of tests what they meant beside the function.
fn one_level_down(tokens: TokenStream) -> TokenStream {
    trees::replace_roots(tokens, &mut |root| match root.to_string().as_str() {
        "super" => Some(quote!(#root::#root)),
        "self" => Some(quote::quote_spanned!(root.span()=> super)),
        _ => None,
    })
}
