//! From rows to items.
//!
//! Values are evaluated in *runners* beside the user's function, where a path such as `super::K`
//! means what it appears to. Each test, in the module, only calls a runner with a row's number.

mod call;
mod check;
mod exhaustive;
mod passed;
mod tasks;

use pairwise_core::{Model, Outcome};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};

use crate::environment::{self, Requests};
use crate::error::{Errors, Reported};
use crate::function::is_lint_level;
use crate::lower::Beliefs;
use crate::rows::{Plan, Rows, Test};
use crate::spec::Spec;
use crate::trees;
use call::Caller;
use check::Checker;
use passed::Passed;

/// Rows share a runner because each function costs compile time. An unoptimised function keeps the
/// temporaries of all its arms on the stack at once, so only rows that have none may share.
const ROWS_PER_RUNNER: usize = 64;

pub fn expand(
    spec: &Spec,
    model: &Model,
    beliefs: &Beliefs,
    rows: &Rows,
    requests: &Requests,
    errors: &mut Errors,
) -> Result<TokenStream, Reported> {
    let module = spec.module();
    let support = format_ident!("__pairwise_{}", module, span = Span::call_site());
    let checker = Checker::new(spec, model, &beliefs.checks, &support);
    let caller = Caller::new(spec, &support, checker.as_ref());
    let names: Vec<String> = rows.tests.iter().map(|test| caller.name(test)).collect();
    let mut items = Items::new(spec, &rows.outcomes, &caller, &support);
    let size = if caller.may_share_runners() { ROWS_PER_RUNNER } else { 1 };
    for (index, (tests, names)) in rows.tests.chunks(size).zip(names.chunks(size)).enumerate() {
        items.add(&format_ident!("{support}_{index}"), tests, names);
    }

    let Items { runners, tests, .. } = items;
    let tasks = tasks::tasks(rows, requests, &support, errors);
    let checks = exhaustive::checks(spec, errors);
    let tracking = tracking(spec, rows);
    let (test_import, imports) = imports(spec, &support);
    let lints = spec.function.attributes.iter().filter(|attribute| is_lint_level(attribute));
    let checker = checker.as_ref().map(Checker::definition);
    let facade = &spec.facade;
    errors.check()?;
    Ok(quote! {
        use #facade::__private as #support;
        #test_import
        #checker
        #runners
        const _: () = { #tracking #checks };
        #(#lints)*
        mod #module { #imports #tests #tasks }
    })
}

struct Items<'a> {
    spec: &'a Spec,
    outcomes: &'a [Outcome],
    caller: &'a Caller<'a>,
    support: &'a Ident,
    /// The attributes of the tests, for each of the spec's runners.
    attributes: Vec<TokenStream>,
    /// The attributes that every runner has.
    lints: TokenStream,
    runners: TokenStream,
    tests: TokenStream,
}

impl<'a> Items<'a> {
    fn new(
        spec: &'a Spec,
        outcomes: &'a [Outcome],
        caller: &'a Caller<'a>,
        support: &'a Ident,
    ) -> Self {
        let lints = spec.function.attributes.iter().filter(|attribute| is_lint_level(attribute));
        let may_be_unused = cfg!(feature = "outside-tests").then(|| quote!(#[allow(dead_code)]));
        let attributes =
            spec.runners.iter().map(|runner| one_level_down(runner.tokens())).collect();
        let lints = quote!(#may_be_unused #(#lints)*);
        let (runners, tests) = Default::default();
        Self { spec, outcomes, caller, support, attributes, lints, runners, tests }
    }

    /// Adds one runner and its tests.
    fn add(&mut self, runner: &Ident, tests: &[Test], names: &[String]) {
        let Self { caller, support, lints, .. } = &*self;
        let asyncness = self.spec.function.signature.asyncness.map(|_| quote!(async));
        let failure = (!self.should_panic(&tests[0]))
            .then(|| quote!(::core::result::Result::Err(#support::Failed)));
        let passed = Passed::of(caller, &tests[0], &names[0], &quote!(#failure));
        let Passed { generics, where_clause, for_runner, .. } = &passed;
        let output = caller.is_fallible().then(|| quote!(-> #support::Verdict));
        let row = Ident::new("__row", Span::mixed_site());
        let texts = tests.iter().zip(names).map(|(test, name)| caller.announcement(test, name));
        let arms = tests.iter().zip(names).enumerate().map(|(index, (test, name))| {
            let call = caller.call(test, name);
            let index = Literal::usize_unsuffixed(index);
            quote!(#index => #call,)
        });
        let definition = quote! {
            #lints
            #asyncness fn #runner #generics(#row: usize, #for_runner) #output #where_clause {
                #support::announce(&[#(#texts),*], #row);
                match #row { #(#arms)* _ => #support::no_such_row() }
            }
        };
        self.runners.extend(definition);
        for (index, (test, name)) in tests.iter().zip(names).enumerate() {
            let definition = self.test(runner, index, test, name, &passed);
            self.tests.extend(definition);
        }
    }

    /// The index of a test's runner among the spec's.
    fn case(&self, test: &Test) -> usize {
        self.spec.cases.map_or(0, |parameter| test.cells[parameter].0)
    }

    fn should_panic(&self, test: &Test) -> bool {
        self.spec.runners[self.case(test)].has("should_panic")
            || test.outcomes.iter().any(|&rule| self.outcomes[rule] == Outcome::Panics)
    }

    fn test(
        &self,
        runner: &Ident,
        index: usize,
        test: &Test,
        name: &str,
        passed: &Passed,
    ) -> TokenStream {
        let (Self { spec, support, .. }, attributes) = (self, &self.attributes[self.case(test)]);
        let Passed { generics, where_clause, for_test, names, .. } = passed;
        let [panics, ignored] = [Outcome::Panics, Outcome::Ignored].map(|outcome| {
            let rule = test.outcomes.iter().find(|&&rule| self.outcomes[rule] == outcome)?;
            Some(match (outcome, spec.outcome_text(*rule)) {
                (Outcome::Ignored, None) => quote!(#[ignore = "`ignore(when = ..)` holds"]),
                (Outcome::Ignored, Some(text)) => quote!(#[ignore = #text]),
                // Every message contains the empty one, and clippy asks for a message.
                (_, None) => quote!(#[should_panic(expected = "")]),
                (_, Some(text)) => quote!(#[should_panic(expected = #text)]),
            })
        });
        let (name, index) = (Ident::new(name, Span::call_site()), Literal::usize_unsuffixed(index));
        let asyncness = spec.function.signature.asyncness.map(|_| quote!(async));
        let wait = asyncness.as_ref().map(|_| quote!(.await));
        // A test that should panic must return `()`. If it returns at all, it has failed.
        let (output, discard) = match self.caller.is_fallible() {
            true if self.should_panic(test) => (None, Some(quote!(_ =))),
            true => (Some(quote!(-> super::#support::Verdict)), None),
            false => (None, None),
        };
        quote! {
            #attributes #panics #ignored
            #asyncness fn #name #generics(#for_test) #output #where_clause {
                #discard super::#runner(#index #names) #wait
            }
        }
    }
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

fn tracking(spec: &Spec, rows: &Rows) -> TokenStream {
    let plan = rows.plan.as_ref().and_then(|plan| match plan {
        Plan::Current(file) => Some(file),
        Plan::Updated { old, .. } => old.as_ref(),
    });
    let files = spec.model_file.iter().map(|source| &source.file).chain(plan);
    files.map(|file| file.tracking()).chain([environment::tracking()]).collect()
}

/// Tokens that mean in the module of tests what they meant beside the function.
fn one_level_down(tokens: TokenStream) -> TokenStream {
    trees::replace_roots(tokens, &mut |root| match root.to_string().as_str() {
        "super" => Some(quote!(#root::#root)),
        "self" => Some(quote::quote_spanned!(root.span()=> super)),
        _ => None,
    })
}
