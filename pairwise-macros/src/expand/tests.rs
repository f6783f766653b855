//! One `#[test]` for each row. Each only calls a *runner*, beside the user's function, with the
//! number of its row.

use pairwise_core::Outcome;
use pairwise_core::gather::IntoVec;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::LitStr;

use super::arguments::Source;
use super::call::Caller;
use super::passed::Passed;
use super::{Items, lints, one_level_down};
use crate::rows::Test;

/// Rows share a runner because each function costs compile time. An unoptimised function keeps the
/// temporaries of all its arms on the stack at once, so only rows that have none may share.
const ROWS_PER_RUNNER: usize = 64;

/// A runner's argument, which is the number of the row among its own.
pub fn row_number() -> Ident {
    Ident::new("__row", Span::mixed_site())
}

/// `outcomes` says what each outcome rule does to a row. `prelude` gives the statements that come
/// first in the runner of the tests at some indices.
pub(super) fn add(
    caller: &Caller,
    outcomes: &[(Outcome, Option<LitStr>)],
    tests: &[Test],
    prelude: &dyn Fn(std::ops::Range<usize>) -> TokenStream,
    items: &mut Items,
) {
    let attributes =
        caller.spec.runners.iter().map(|runner| one_level_down(runner.tokens())).into_vec();
    let writer = Writer { caller, outcomes, attributes, lints: lints(caller.spec) };
    let size = if caller.may_share_runners() { ROWS_PER_RUNNER } else { 1 };
    for (index, tests) in tests.chunks(size).enumerate() {
        let runner = format_ident!("{}_{index}", caller.support);
        writer.add_runner(
            &runner,
            tests,
            &prelude(index * size..index * size + tests.len()),
            items,
        );
    }
}

struct Writer<'a> {
    caller: &'a Caller<'a>,
    outcomes: &'a [(Outcome, Option<LitStr>)],
    /// The attributes of the tests, for each of the spec's runners.
    attributes: Vec<TokenStream>,
    lints: TokenStream,
}

impl Writer<'_> {
    fn add_runner(&self, runner: &Ident, tests: &[Test], prelude: &TokenStream, items: &mut Items) {
        let Self { caller, lints, .. } = self;
        let (support, naming) = (caller.support, &caller.arguments.naming);
        let asyncness = caller.spec.function.signature.asyncness.map(|_| quote!(async));
        let failure = (!self.should_panic(&tests[0]))
            .then(|| quote!(::core::result::Result::Err(#support::Failed)));
        let passed = Passed::of(caller, &tests[0], &quote!(#failure));
        let Passed { generics, where_clause, for_runner, .. } = &passed;
        let output = caller.is_fallible().then(|| quote!(-> #support::TestResult));
        let row = row_number();
        let names: Vec<String> = tests.iter().map(|test| naming.name(test)).into_vec();
        let texts = tests.iter().zip(&names).map(|(test, name)| naming.announcement(test, name));
        // One string is quicker to compile than one for each row.
        let texts = texts.into_vec().join("\n");
        let arms = tests.iter().enumerate().map(|(index, test)| {
            let call = caller.call(Source::Test { test, is_in_runner: true });
            let index = Literal::usize_unsuffixed(index);
            quote!(#index => #call,)
        });
        items.beside_function.extend(quote! {
            #lints
            #asyncness fn #runner #generics(#row: usize, #for_runner) #output #where_clause {
                #support::announce(#texts, #row);
                #prelude
                match #row { #(#arms)* _ => #support::no_such_row() }
            }
        });
        for (index, (test, name)) in tests.iter().zip(&names).enumerate() {
            items.in_module.extend(self.test(runner, index, test, name, &passed));
        }
    }

    /// The index of a test's runner among the spec's.
    fn case(&self, test: &Test) -> usize {
        self.caller.spec.cases.map_or(0, |parameter| test.cells[parameter].0)
    }

    fn should_panic(&self, test: &Test) -> bool {
        self.caller.spec.runners[self.case(test)].has("should_panic")
            || test.outcomes.iter().any(|&rule| self.outcomes[rule].0 == Outcome::Panics)
    }

    fn test(
        &self,
        runner: &Ident,
        index: usize,
        test: &Test,
        name: &str,
        passed: &Passed,
    ) -> TokenStream {
        let (Caller { spec, support, .. }, attributes) =
            (self.caller, &self.attributes[self.case(test)]);
        let Passed { generics, where_clause, for_test, names, .. } = passed;
        let [panics, ignored] = [Outcome::Panics, Outcome::Ignored].map(|outcome| {
            let rule = test.outcomes.iter().find(|&&rule| self.outcomes[rule].0 == outcome)?;
            Some(match (outcome, &self.outcomes[*rule].1) {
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
            true => (Some(quote!(-> super::#support::TestResult)), None),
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
