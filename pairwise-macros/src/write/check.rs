//! The function that checks a row's real values against the macro's beliefs, and then calls the
//! user's function. It has that function's generics and arguments, after one for the beliefs.

use pairwise_core::internal::renumber;
use std::cell::RefCell;

use pairwise_core::internal::where_advice;
use pairwise_core::{Condition, Model, Outcome};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use crate::ast::attribute::FormId;
use crate::ast::function::{is_lint_level, is_named};
use crate::bind::Spec;
use crate::error::abridged;
use crate::lower::{self, Check, Purpose};
use crate::syntax::generated;

pub struct Checker<'a> {
    spec: &'a Spec,
    pub checks: &'a [Check],
    support: &'a Ident,
    pub name: Ident,
    /// The rows that must panic, over [forms](crate::ast::attribute::Parameter::forms).
    pub panics: Condition,
    /// The static that holds the different beliefs of the rows, and those so far. Most rows share theirs.
    table: Ident,
    beliefs: RefCell<Vec<RowBeliefs>>,
}

/// Becomes the `Beliefs` that a test is given.
#[derive(PartialEq)]
struct RowBeliefs {
    must_panic: bool,
    results: Vec<Option<bool>>,
    values: String,
}

impl<'a> Checker<'a> {
    /// `None` when nothing rests on spelling.
    pub fn new(
        spec: &'a Spec,
        model: &Model,
        checks: &'a [Check],
        support: &'a Ident,
    ) -> Option<Self> {
        if checks.is_empty() {
            return None;
        }
        let rules = model.outcomes.iter().filter(|rule| rule.outcome == Outcome::Panics);
        let always = Condition::constant(
            spec.test_attributes.iter().all(|attributes| attributes.has("should_panic")),
        );
        let mut panics = Condition::any(rules.map(|rule| rule.condition.clone())).or(always);
        let values =
            spec.parameters.iter().map(|parameter| parameter.forms().map(|id| id.value).collect());
        renumber(&mut panics, &values.collect::<Vec<_>>());
        let (name, table) =
            (format_ident!("{support}_checked"), format_ident!("{support}_beliefs"));
        Some(Self { spec, checks, support, name, panics, table, beliefs: RefCell::default() })
    }

    /// The first argument for a row.
    pub fn argument(&self, cells: &[FormId]) -> TokenStream {
        let cells = self.spec.parameters.iter().zip(cells);
        let row: Vec<usize> = cells.clone().map(|(listed, &id)| listed.form_index(id)).collect();
        let mut values = String::new();
        for (index, (parameter, &id)) in cells.enumerate() {
            if self.checks.iter().any(|check| check.parameters.contains(&index)) {
                let spelling = abridged(&parameter.form(id).spelling(), 100);
                values += &format!("{} = {spelling}", parameter.name());
            }
            values.push('\n');
        }
        let results = self.checks.iter().map(|check| check.belief.in_row(&row)).collect();
        let beliefs = RowBeliefs { must_panic: self.panics.holds(&row), results, values };
        let (mut known, table) = (self.beliefs.borrow_mut(), &self.table);
        let index = known.iter().position(|other| *other == beliefs).unwrap_or_else(|| {
            known.push(beliefs);
            known.len() - 1
        });
        quote!(&#table[#index])
    }

    /// The beliefs that [`argument`](Self::argument) has referred to.
    fn table(&self) -> Option<TokenStream> {
        let (Self { support, table, .. }, beliefs) = (self, self.beliefs.borrow());
        let rows = beliefs.iter().map(|RowBeliefs { must_panic, results, values }| {
            let results = results.iter().map(|result| match result {
                Some(truth) => quote!(Some(#truth)),
                None => quote!(None),
            });
            quote!(Beliefs { must_panic: #must_panic, results: &[#(#results),*], values: #values })
        });
        let count = beliefs.len();
        (count > 0).then(|| {
            quote! {
                static #table: [#support::check::Beliefs<'static>; #count] = {
                    use {::core::option::Option::*, #support::check::Beliefs};
                    [#(#rows),*]
                };
            }
        })
    }

    /// Where the user's function returns `()` this does too, and otherwise an `ExitCode`.
    pub fn definition(&self) -> TokenStream {
        let Self { spec, support, name, .. } = self;
        let (function, signature) = (&spec.function, &spec.function.signature);
        let names: Vec<Ident> = (0..spec.arguments.len()).map(lower::argument).collect();
        let arguments = function.arguments().zip(&names).map(|(argument, name)| {
            let (levels, ty) = (lint_levels(&argument.attrs), function.received_type(argument));
            generated(quote!(#levels #name: #ty,))
        });
        let generics = generated(signature.generics.to_token_stream());
        let where_clause = generated(signature.generics.where_clause.to_token_stream());

        let (callee, passed) = (&signature.ident, function.generics().map(|(name, _)| name));
        let asyncness = signature.asyncness.map(|_| quote!(async));
        let wait = asyncness.as_ref().map(|_| quote!(.await));
        let call = generated(quote!(#callee::<#(#passed),*>(#(#names),*) #wait));
        let output = (!function.returns_unit()).then(|| quote!(-> #support::check::ExitCode));
        let failure = output.as_ref().map(|_| quote!(__check::ExitCode::FAILURE));
        let call =
            if output.is_some() { quote!(__check::Termination::report(#call)) } else { call };
        let tests = self.checks.iter().enumerate().map(|(index, check)| self.test(index, check));
        let (messages, table) = (self.checks.iter().map(message), self.table());
        let levels = lint_levels(&function.attributes);
        let tracks_caller =
            function.attributes.iter().filter(|attribute| is_named(attribute, "track_caller"));
        quote! {
            #table
            #[allow(unused_qualifications)]
            #levels #(#tracks_caller)*
            #asyncness fn #name #generics(__beliefs: &#support::check::Beliefs<'_>, #(#arguments)*) #output #where_clause {
                use #support::check as __check;
                if __beliefs.are_wrong(&[#(#tests),*], &[#(#messages),*]) {
                    return #failure;
                }
                #call
            }
        }
    }

    fn test(&self, index: usize, check: &Check) -> TokenStream {
        let (mut test, imports) = (check.test.clone(), &self.spec.body.imports);
        if check.purpose == Purpose::Guard && !imports.is_empty() {
            let imports = unlinted(imports.clone());
            test = quote!({ #imports #test });
        }
        if check.runs_code {
            test =
                quote!(if __beliefs.results[#index].is_some() { #test } else { __check::UNKNOWN });
        }
        test
    }
}

/// What a test says when a check goes against its belief.
fn message(Check { purpose, rule, comparison, cell, parameters, .. }: &Check) -> TokenStream {
    let misread = |kind: &str, remedy: &str| {
        let before = format!("the macro misread the {kind} `{rule}` for ");
        let after = format!(
            ", so the rows may be wrong\n\
             it knows a value only by its spelling, and Rust disagrees about `{comparison}`\n\
             spell each value one way, in the list and in the {kind}, or {remedy}"
        );
        (before, after)
    };
    let (mut before, after) = match purpose {
        Purpose::Overflow => {
            (format!("the rule `{rule}` overflows `{comparison}` for "), String::new())
        }
        Purpose::Guard => {
            misread("guard", "name the parameters that decide the guard with `early_return(..)`")
        }
        Purpose::Cell => misread("cell", "use a label"),
        _ => misread("rule", &where_advice(rule, *purpose != Purpose::Constraint)),
    };
    before.extend(cell.as_deref());
    let parameters = if cell.is_some() { &[] } else { &**parameters };
    quote!(__check::Message { before: #before, parameters: &[#(#parameters),*], after: #after })
}

/// The lint levels for a copy of what has these attributes. The copy need not meet an `#[expect]`.
fn lint_levels(attributes: &[syn::Attribute]) -> TokenStream {
    let level = |attribute: &syn::Attribute| match attribute.meta.require_list() {
        Ok(list) if list.path.is_ident("expect") => {
            let lints = &list.tokens;
            Some(quote!(#[allow(#lints)]))
        }
        _ => is_lint_level(attribute).then(|| attribute.to_token_stream()),
    };
    attributes.iter().filter_map(level).collect()
}

/// The same tokens as if the macro had written them, so that an unused import is no warning.
fn unlinted(tokens: TokenStream) -> TokenStream {
    let copy = |token| match token {
        TokenTree::Group(group) => Group::new(group.delimiter(), unlinted(group.stream())).into(),
        // Its span says which crate it is.
        TokenTree::Ident(name) if name == "$crate" => name.into(),
        mut other => {
            other.set_span(Span::call_site());
            other
        }
    };
    tokens.into_iter().map(copy).collect()
}
