//! The function that checks a row's real values against the macro's beliefs, and then calls the
//! user's function. It has that function's generics and arguments, after one for the beliefs.

use pairwise_core::internal::renumber;
use pairwise_core::{Condition, Model, Outcome};
use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use crate::ast::attribute::FormId;
use crate::ast::function::{is_lint_level, is_named};
use crate::bind::Spec;
use crate::lower::{self, Check, Purpose};
use crate::syntax::generated;

pub struct Checker<'a> {
    spec: &'a Spec,
    checks: &'a [Check],
    support: &'a Ident,
    pub name: Ident,
    /// What a row tells the function: whether it must panic, and then the beliefs of each check.
    /// Their values are [forms](crate::ast::attribute::Parameter::forms), which differ only for aliases.
    pub beliefs: Vec<Condition>,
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
        let mut beliefs = vec![panics];
        for check in checks {
            beliefs.extend_from_slice(&check.beliefs);
        }
        let name = format_ident!("{support}_checked");
        Some(Self { spec, checks, support, name, beliefs })
    }

    /// The first argument for a row, whose cells are each a value and a form: a `0` or `1` for each
    /// belief, and then a line `key = value` for each parameter that a failure may name.
    pub fn argument(&self, cells: &[FormId]) -> Literal {
        let cells = self.spec.parameters.iter().zip(cells);
        let row: Vec<usize> =
            cells.clone().map(|(parameter, &cell)| parameter.form_index(cell)).collect();
        let digit = |belief: &Condition| if belief.holds(&row) { '1' } else { '0' };
        let mut text: String = self.beliefs.iter().map(digit).collect();
        for (index, (parameter, &id)) in cells.enumerate() {
            if self.checks.iter().any(|check| check.parameters.contains(&index)) {
                let spelling = parameter.form(id).spelling();
                text +=
                    &format!("\n{} = {}", parameter.name(), crate::error::abridged(&spelling, 100));
            }
        }
        Literal::string(&text)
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
        // One call and one string are quicker to compile than one for each check.
        let tests = self.checks.iter().enumerate().map(|(index, check)| self.test(index, check));
        let about: Vec<String> = self.checks.iter().map(|check| self.about(check)).collect();
        let about = about.join("\n\n");
        let levels = lint_levels(&function.attributes);
        let tracks_caller =
            function.attributes.iter().filter(|attribute| is_named(attribute, "track_caller"));
        quote! {
            #[allow(unused_qualifications)]
            #levels #(#tracks_caller)*
            #asyncness fn #name #generics(__beliefs: &str, #(#arguments)*) #output #where_clause {
                use #support::check as __check;
                if __check::fails(__beliefs, &[#(#tests),*], #about) {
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
            let has_belief = quote!(__check::has_belief(__beliefs, #index));
            test = quote!(if #has_belief { #test } else { __check::UNKNOWN });
        }
        test
    }

    /// The lines that a failure makes its message from.
    fn about(&self, check: &Check) -> String {
        let kind = match check.purpose {
            Purpose::Guard => "guard",
            Purpose::Cell => "cell",
            Purpose::Overflow => "overflow",
            Purpose::Constraint => "rule",
            Purpose::Rejection | Purpose::Ignore | Purpose::Outcome => "when",
        };
        let keys = check.parameters.iter().map(|&parameter| self.spec.parameters[parameter].name());
        let keys: Vec<String> = keys.map(|key| check.cell.clone().unwrap_or(key)).collect();
        let advice = pairwise_core::internal::where_advice(&check.rule, kind == "when");
        format!("{kind}\n{}\n{}\n{advice}\n{}", check.rule, check.comparison, keys.join("\n"))
    }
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
