//! The arguments that another attribute supplies, which each test hands on to its runner.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Attribute;

use super::arguments::{generic_name, mutability, passed_name, visible_name};
use super::call::Caller;
use super::items::one_level_down;
use super::source::RowSource;
use crate::ast::function::{self, Function, has_attribute, is_named};
use crate::bind::Role;
use crate::rows::Test;
use crate::syntax::trees;

#[derive(Default)]
pub struct Passed {
    pub generics: TokenStream,
    pub where_clause: TokenStream,
    pub for_test: TokenStream,
    pub for_runner: TokenStream,
    /// What the test gives the runner, each after a comma.
    pub names: TokenStream,
}

impl Passed {
    /// The arguments for one test. `failure` is what it returns to fail.
    pub fn of(caller: &Caller, test: &Test, failure: &TokenStream) -> Self {
        let (function, support) = (&caller.spec.function, caller.support);
        let (arguments, source) =
            (&caller.arguments, RowSource::Test { test, is_in_runner: false });
        let mut passed = Self::default();
        let mut types = TokenStream::new();
        for (index, argument) in
            function.arguments().enumerate().filter(|(i, _)| caller.passed.contains(i))
        {
            let (outer, inner) = (visible_name(argument, index), passed_name(index));
            let received =
                arguments.substitute(source, function.received_type(argument).into_token_stream());
            passed.for_runner.extend(quote!(#inner: #received,));
            if has_attribute(argument, function::LOG_HELPER) {
                let helper = Ident::new(&outer.to_string(), Span::call_site());
                passed.names.extend(quote!(, |argument| #helper(argument)));
                continue;
            }
            let is_ours = |a: &&Attribute| {
                ["case", "exhaustive", "row", "values"].iter().any(|n| is_named(a, n))
            };
            let is_from_row = caller.spec.arguments[index] != Role::Passed;
            let attributes = argument
                .attrs
                .iter()
                .filter(|a| !(is_named(a, "expect") || is_from_row && is_ours(a)));
            // To rstest this is a fixture that returns what it is given, so later fixtures can see it.
            let fixture = is_from_row.then(|| {
                let unwrap = |result| {
                    let is_ok = quote!(::core::result::Result::Ok(value));
                    quote!((match #result { #is_ok => value, _ => return #failure }))
                };
                let (mut value, by_ref) =
                    (TokenStream::new(), arguments.borrow(index).map(|_| quote!(#[by_ref])));
                arguments.write(source, index, &unwrap, &mut value);
                quote!(#[from(#support::Given)] #[with(#value)] #by_ref)
            });
            let mutability = mutability(argument);
            let declared = arguments.substitute(source, argument.ty.to_token_stream());
            passed.for_test.extend(one_level_down(
                quote!(#fixture #(#attributes)* #mutability #outer: #declared,),
            ));
            passed.names.extend(
                match caller.spec.cases.filter(|_| has_attribute(argument, "context")) {
                    Some(cases) => with_case(function, &outer, test.cells[cases].value),
                    None => quote!(, #outer),
                },
            );
            types.extend(declared);
        }
        if !types.is_empty() {
            passed.declare_generics(function, &types);
        }
        passed
    }

    /// Takes the declarations and bounds of the generic parameters that `types` still mention.
    fn declare_generics(&mut self, function: &Function, types: &TokenStream) {
        let generics = &function.signature.generics;
        let (kept, dropped): (Vec<_>, Vec<_>) = generics
            .params
            .iter()
            .partition(|generic| trees::mentions(types.clone(), &generic_name(generic)));
        let predicates = function.predicates().into_iter();
        let predicates = predicates.filter(|predicate| {
            !dropped
                .iter()
                .any(|generic| trees::mentions(predicate.to_token_stream(), &generic_name(generic)))
        });
        if !kept.is_empty() {
            (self.generics, self.where_clause) =
                (quote!(<#(#kept),*>), quote!(where #(#predicates),*));
        }
    }
}

/// rstest's `Context`, with what it would know of the case if it had made the test.
fn with_case(function: &Function, context: &Ident, case: usize) -> TokenStream {
    let name = function.signature.ident.to_string();
    let description = function.cases.list[case].name.iter().map(|name| name.to_string());
    quote!(, {
        let mut context = #context;
        (context.name, context.case) = (#name, ::core::option::Option::Some(#case));
        #(context.description = ::core::option::Option::Some(#description);)*
        context
    })
}
