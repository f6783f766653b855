//! The call of the user's function for one row.

use std::collections::HashMap;

use pairwise_core::harness;
use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream};
use quote::{ToTokens, TokenStreamExt, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericParam, Pat, Type};

use super::one_level_down;
use crate::attribute::{Form, Origin};
use crate::function::{bare, referent, type_name};
use crate::names::{self, ByForm};
use crate::rows::Test;
use crate::spec::{Column, Role, Spec};
use crate::syntax::{Literal, Node};
use crate::trees;

pub struct Caller<'a> {
    spec: &'a Spec,
    support: &'a Ident,
    /// The columns whose strings go through `FromStr`, and whether the result is borrowed.
    parsed: HashMap<Column, bool>,
    /// For each parameter, value and form, the line that a test prints for it.
    lines: Vec<ByForm>,
    /// The same for the segments of its name.
    segments: Vec<ByForm>,
    /// The same for labels, if an argument is a `#[row]`.
    labels: Vec<ByForm>,
}

/// The arguments that another attribute supplies, which each test hands on to its runner.
#[derive(Default)]
pub struct Passed {
    pub generics: TokenStream,
    pub where_clause: TokenStream,
    pub for_test: TokenStream,
    pub for_runner: TokenStream,
    /// Each after a comma.
    pub names: TokenStream,
}

impl<'a> Caller<'a> {
    pub fn new(spec: &'a Spec, support: &'a Ident) -> Self {
        let parsed = spec.types().into_iter().filter(|&(column, ty)| is_parsed(spec, column, ty));
        let parsed =
            parsed.map(|(column, ty)| (column, matches!(bare(ty), Type::Reference(_)))).collect();
        let with_labels = spec.parameters.iter().filter(|_| spec.arguments.contains(&Role::Row));
        let labels = with_labels.map(names::labels).collect();
        let segments = spec.parameters.iter().map(names::segments).collect();
        Self {
            spec,
            support,
            parsed,
            segments,
            lines: spec.parameters.iter().map(lines).collect(),
            labels,
        }
    }

    /// Whether a row can fail without a panic.
    pub fn is_fallible(&self) -> bool {
        !self.spec.function.returns_unit() || !self.parsed.is_empty()
    }

    pub fn may_share_runners(&self) -> bool {
        let values = self.spec.parameters.iter().flat_map(|parameter| &parameter.values);
        !self.spec.arguments.contains(&Role::Passed)
            && values.flat_map(|v| &v.forms).all(Form::is_plain)
    }

    pub fn name(&self, test: &Test) -> String {
        harness::names::test_name(&self.segments(test), &test.marks)
    }

    fn segments(&self, test: &Test) -> Vec<&str> {
        test.cells
            .iter()
            .zip(&self.segments)
            .map(|(&(value, form), own)| &*own[value][form])
            .collect()
    }

    /// What a test prints first. `docs/attribute.md` promises this form.
    pub fn announcement(&self, test: &Test, name: &str) -> String {
        let mut text = format!("pairwise row {}::{name}\n", self.spec.module());
        for (&(value, form), lines) in test.cells.iter().zip(&self.lines) {
            text.push_str(&lines[value][form]);
        }
        text
    }

    pub fn call(&self, test: &Test, name: &str) -> TokenStream {
        let Self { spec, support, .. } = self;
        let signature = &spec.function.signature;
        let mut arguments = TokenStream::new();
        for (index, role) in spec.arguments.iter().enumerate() {
            match *role {
                Role::Value(column) => self.value(test, column, &mut arguments),
                Role::Row => arguments.extend(self.row(test, name, index)),
                Role::Passed => arguments.append(passed_name(index)),
            }
            arguments.append(Punct::new(',', Spacing::Alone));
        }
        let (function, generics) = (&signature.ident, self.turbofish(test));
        let wait = signature.asyncness.map(|_| quote!(.await));
        let call = quote!(#function #generics(#arguments) #wait);
        if self.is_fallible() { quote!(#support::verdict(#call)) } else { call }
    }

    fn form(&self, test: &Test, parameter: usize) -> &'a Form {
        let (value, form) = test.cells[parameter];
        &self.spec.parameters[parameter].values[value].forms[form]
    }

    fn value(&self, test: &Test, column: Column, arguments: &mut TokenStream) {
        let cell = &self.form(test, column.parameter).cells[column.key];
        let (code, support) = (&cell.code, self.support);
        match self.parsed.get(&column) {
            Some(is_borrowed) if is_string(&cell.phrase.expr.node) => {
                let name = &self.spec.parameters[column.parameter].keys[column.key].name;
                let span = Span::call_site().located_at(cell.phrase.source.site.0);
                let borrow = is_borrowed.then(|| quote!(&));
                arguments.extend(quote_spanned!(span=> #borrow #support::parse(#(#code)*, #name)?));
            }
            _ => code.iter().for_each(|token| arguments.append(token.clone())),
        }
    }

    fn turbofish(&self, test: &Test) -> Option<TokenStream> {
        let generics = self.spec.function.generics().zip(&self.spec.generics);
        let arguments = generics.map(|((_, generic), column)| match column {
            Some(column) => self.generic_argument(test, generic, *column),
            None => quote!(_),
        });
        self.spec.generics.iter().any(Option::is_some).then(|| quote!(::<#(#arguments),*>))
    }

    fn generic_argument(&self, test: &Test, generic: &GenericParam, column: Column) -> TokenStream {
        let code = trees::stream(&self.form(test, column.parameter).cells[column.key].code);
        if matches!(generic, GenericParam::Const(_)) { quote!({ #code }) } else { code }
    }

    fn row(&self, test: &Test, name: &str, index: usize) -> TokenStream {
        let argument =
            self.spec.function.arguments().nth(index).expect("each role has an argument");
        let cells = self.spec.parameters.iter().zip(&test.cells);
        let is_invalid = test.marks.starts_with(harness::names::INVALID);
        let id = harness::names::row_id(&self.segments(test));
        let labels = cells.zip(&self.labels).map(|((parameter, &(value, form)), labels)| {
            let (name, label) = (parameter.name(), &labels[value][form]);
            quote!((#name, #label))
        });
        let borrow = matches!(bare(&argument.ty), Type::Reference(_)).then(|| quote!(&));
        let (support, span) = (self.support, Span::call_site().located_at(argument.ty.span()));
        let support = Ident::new(&support.to_string(), span);
        quote_spanned!(span=> #borrow #support::row(#name, #id, &[#(#labels),*], #is_invalid))
    }

    /// `test` gives the types for any listed generic parameters that the arguments mention.
    pub fn passed(&self, test: &Test) -> Passed {
        let function = &self.spec.function;
        let mut passed = Passed::default();
        let mut types = TokenStream::new();
        let arguments = function.arguments().zip(&self.spec.arguments).enumerate();
        for (index, (argument, _)) in arguments.filter(|(_, (_, role))| **role == Role::Passed) {
            let (attributes, inner) = (&argument.attrs, passed_name(index));
            let attributes = attributes.iter().filter(|a| !a.path().is_ident("expect"));
            // The other attribute finds an argument by name. The context keeps lints off this copy.
            let name = match &*argument.pat {
                Pat::Ident(own) => {
                    let mut name = own.ident.clone();
                    name.set_span(name.span().resolved_at(Span::call_site()));
                    name
                }
                _ => inner.clone(),
            };
            let declared = self.substitute(test, argument.ty.to_token_stream());
            let received =
                self.substitute(test, function.received_type(argument).into_token_stream());
            passed.for_test.extend(one_level_down(quote!(#(#attributes)* #name: #declared,)));
            passed.for_runner.extend(quote!(#inner: #received,));
            passed.names.extend(quote!(, #name));
            types.extend(declared);
        }
        if !types.is_empty() {
            (passed.generics, passed.where_clause) = self.remaining_generics(&types);
        }
        passed
    }

    fn substitute(&self, test: &Test, ty: TokenStream) -> TokenStream {
        trees::replace_roots(ty, &mut |root| {
            let mut generics = self.spec.function.generics().zip(&self.spec.generics);
            let ((_, generic), column) = generics.find(|((name, _), _)| *name == root)?;
            Some(self.generic_argument(test, generic, (*column)?))
        })
    }

    /// The declarations and bounds of the generic parameters that `types` still mention.
    fn remaining_generics(&self, types: &TokenStream) -> (TokenStream, TokenStream) {
        let name = |generic: &GenericParam| match generic {
            GenericParam::Lifetime(lifetime) => lifetime.lifetime.ident.to_string(),
            GenericParam::Type(ty) => ty.ident.to_string(),
            GenericParam::Const(constant) => constant.ident.to_string(),
        };
        let generics = &self.spec.function.signature.generics;
        let (kept, dropped): (Vec<_>, Vec<_>) = generics
            .params
            .iter()
            .partition(|generic| trees::mentions(types.clone(), &name(generic)));
        if kept.is_empty() {
            return Default::default();
        }
        let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let predicates = predicates.filter(|predicate| {
            !dropped
                .iter()
                .any(|generic| trees::mentions(predicate.to_token_stream(), &name(generic)))
        });
        (quote!(<#(#kept),*>), quote!(where #(#predicates),*))
    }
}

fn passed_name(index: usize) -> Ident {
    format_ident!("__passed_{index}")
}

fn is_string(node: &Node) -> bool {
    matches!(node, Node::Literal(Literal::Text(_)))
}

/// Text from a model file goes through `FromStr`, and so does a string in rstest's `#[values]`.
fn is_parsed(spec: &Spec, column: Column, ty: &Type) -> bool {
    let parameter = &spec.parameters[column.parameter];
    let target = match parameter.origin {
        Origin::Attribute => return false,
        Origin::Argument => bare(ty),
        Origin::File => referent(ty),
    };
    let mut forms = parameter.values.iter().flat_map(|value| &value.forms);
    type_name(target).is_some_and(|name| name != "str")
        && !spec.function.is_generic(target)
        && forms.any(|form| is_string(&form.cells[column.key].phrase.expr.node))
}

fn lines(parameter: &crate::attribute::Parameter) -> ByForm {
    let name = parameter.name();
    let by_form = |value: &crate::attribute::Value| {
        let label =
            value.label.as_ref().map(|label| format!("{} = ", label.name)).unwrap_or_default();
        let line =
            |form: &Form| format!("  {name} = {label}{}\n", form.spelling().replace('\n', "\\n"));
        value.forms.iter().map(line).collect()
    };
    parameter.values.iter().map(by_form).collect()
}
