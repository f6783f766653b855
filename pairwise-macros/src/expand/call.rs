//! The call of the user's function for one row.

use std::collections::HashMap;

use pairwise_core::harness;
use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream};
use quote::{ToTokens, TokenStreamExt, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericParam, Pat, PatType, Type};

use super::check::Checker;
use crate::attribute::{Form, Origin};
use crate::function::{bare, has_attribute, referent, type_name};
use crate::names::{self, ByForm};
use crate::rows::Test;
use crate::spec::{Column, Role, Spec};
use crate::syntax::{Literal, Node};
use crate::trees;

pub struct Caller<'a> {
    pub spec: &'a Spec,
    pub support: &'a Ident,
    checker: Option<&'a Checker<'a>>,
    /// The columns whose strings go through `FromStr`, with their arguments' types.
    parsed: HashMap<Column, &'a Type>,
    /// The arguments that each test has, and hands on to its runner.
    pub passed: Vec<usize>,
    /// For each parameter, value and form, the line that a test prints for it.
    lines: Vec<ByForm>,
    /// The same for the segments of its name.
    segments: Vec<ByForm>,
    /// The same for labels, if an argument is a `#[row]`.
    labels: Vec<ByForm>,
}

impl<'a> Caller<'a> {
    pub fn new(spec: &'a Spec, support: &'a Ident, checker: Option<&'a Checker<'a>>) -> Self {
        let mut parsed = spec.types();
        parsed.retain(|&column, ty| is_parsed(spec, column, ty));
        let for_rstest = spec.arguments_for_rstest();
        let is_passed =
            |&index: &usize| index < for_rstest || spec.arguments[index] == Role::Passed;
        let passed = (0..spec.arguments.len()).filter(is_passed).collect();
        let with_labels = spec.parameters.iter().filter(|_| spec.arguments.contains(&Role::Row));
        let labels = with_labels.map(names::labels).collect();
        let segments = spec.parameters.iter().map(names::segments).collect();
        Self {
            spec,
            support,
            checker,
            parsed,
            passed,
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
        self.passed.is_empty() && values.flat_map(|v| &v.forms).all(Form::is_plain)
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
        let is_sequential = spec.uses.iter().any(|uses| !uses.is_empty());
        let (mut bindings, mut arguments) = (TokenStream::new(), TokenStream::new());
        for (index, argument) in spec.function.arguments().enumerate() {
            let is_own = !self.passed.contains(&index);
            if is_own && has_attribute(argument, "by_ref") {
                arguments.append(Punct::new('&', Spacing::Alone));
            }
            let mut value = TokenStream::new();
            let is_bare = !is_sequential
                && (!is_own
                    || !has_attribute(argument, "by_ref") && !spec.function.awaits(argument));
            let code = if is_bare { &mut arguments } else { &mut value };
            if !is_own {
                code.append(passed_name(index));
            } else if self.argument(test, name, index, code) {
                code.append(Punct::new('?', Spacing::Alone));
            }
            if !is_bare {
                let wait = (is_own && spec.function.awaits(argument)).then(|| quote!(.await));
                let value = quote!((#value) #wait);
                arguments.extend(if is_sequential {
                    self.bind(test, index, argument, value, &mut bindings)
                } else {
                    value
                });
            }
            arguments.append(Punct::new(',', Spacing::Alone));
        }
        let function = self.checker.map_or(&signature.ident, |checker| &checker.name);
        let beliefs = self.checker.iter().map(|checker| checker.argument(&test.cells));
        let generics = self.turbofish(test);
        let wait = signature.asyncness.map(|_| quote!(.await));
        let call = quote!(#function #generics(#(#beliefs,)* #arguments) #wait);
        let call = if self.is_fallible() { quote!(#support::verdict(#call)) } else { call };
        if is_sequential { quote!({ #bindings #call }) } else { call }
    }

    /// Puts an argument's value in a variable, where later values can see it, and returns its name.
    fn bind(
        &self,
        test: &Test,
        index: usize,
        argument: &PatType,
        value: TokenStream,
        bindings: &mut TokenStream,
    ) -> TokenStream {
        let is_used = self.spec.uses.iter().any(|uses| uses.contains(&index));
        let name =
            if is_used { visible_name(argument, index) } else { format_ident!("__value_{index}") };
        let mutability = mutability(argument);
        // A later value may call a method on it, before the call has settled its type.
        let ty = self.substitute(test, argument.ty.to_token_stream());
        let is_plain = !has_attribute(argument, "future") && !has_attribute(argument, "by_ref");
        let ty = (is_plain && self.is_nameable(&ty)).then(|| quote!(: #ty));
        bindings.extend(quote!(let #mutability #name #ty = #value;));
        name.into_token_stream()
    }

    /// Whether a type names nothing that only the user's function declares.
    fn is_nameable(&self, ty: &TokenStream) -> bool {
        let mut generics = self.spec.function.signature.generics.params.iter().map(generic_name);
        !trees::mentions(ty.clone(), "impl")
            && !generics.any(|name| trees::mentions(ty.clone(), &name))
    }

    /// Writes the code of an argument that comes from the row. Returns whether it gives a `Result`
    /// of the argument.
    pub fn argument(&self, test: &Test, name: &str, index: usize, code: &mut TokenStream) -> bool {
        match self.spec.arguments[index] {
            Role::Value(column) => return self.value(test, column, index, code),
            Role::Row => code.extend(self.row(test, name, index)),
            Role::Passed => {}
        }
        false
    }

    fn form(&self, test: &Test, parameter: usize) -> &'a Form {
        let (value, form) = test.cells[parameter];
        &self.spec.parameters[parameter].values[value].forms[form]
    }

    fn value(&self, test: &Test, column: Column, index: usize, code: &mut TokenStream) -> bool {
        let (spec, support) = (self.spec, self.support);
        let cell = &self.form(test, column.parameter).cells[column.key];
        match self.parsed.get(&column) {
            Some(ty) if is_string(&cell.phrase.expr.node) => {
                let name = &spec.parameters[column.parameter].keys[column.key].name;
                let span = Span::call_site().located_at(cell.phrase.source.site.0);
                let borrow = matches!(bare(ty), Type::Reference(_)).then(|| quote!(&));
                let (ty, text) = (referent(ty), &cell.code);
                code.extend(quote_spanned!(span=> #borrow #support::parser::<#ty>().parse(#(#text)*, #name)));
                return true;
            }
            _ if spec.uses[index].is_empty() => {
                cell.code.iter().for_each(|token| code.append(token.clone()))
            }
            // A value from a shared model could not see the variable by its own spelling.
            _ => code.extend(trees::replace_roots(trees::stream(&cell.code), &mut |root| {
                let used = *spec
                    .arguments_named(&[trees::name(root)])
                    .iter()
                    .find(|used| spec.uses[index].contains(used))?;
                let mut name = visible_name(spec.function.arguments().nth(used)?, used);
                name.set_span(name.span().located_at(root.span()));
                Some(name.into_token_stream())
            })),
        }
        false
    }

    /// A type with this row's choice for each listed generic parameter.
    pub fn substitute(&self, test: &Test, ty: TokenStream) -> TokenStream {
        trees::replace_roots(ty, &mut |root| {
            let mut generics = self.spec.function.generics().zip(&self.spec.generics);
            let ((_, generic), column) = generics.find(|((name, _), _)| *name == root)?;
            Some(self.generic_argument(test, generic, (*column)?))
        })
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
}

/// What a runner calls an argument that its test hands on.
pub fn passed_name(index: usize) -> Ident {
    format_ident!("__passed_{index}")
}

/// An argument's own name, for other values and attributes to find it by. The context keeps lints
/// off this copy.
pub fn visible_name(argument: &PatType, index: usize) -> Ident {
    let Pat::Ident(own) = &*argument.pat else { return passed_name(index) };
    let mut name = own.ident.clone();
    name.set_span(name.span().resolved_at(Span::call_site()));
    name
}

pub fn mutability(argument: &PatType) -> Option<TokenStream> {
    let Pat::Ident(own) = &*argument.pat else { return None };
    own.mutability.map(|_| quote!(mut))
}

pub fn generic_name(generic: &GenericParam) -> String {
    match generic {
        GenericParam::Lifetime(lifetime) => lifetime.lifetime.ident.to_string(),
        GenericParam::Type(ty) => ty.ident.to_string(),
        GenericParam::Const(constant) => constant.ident.to_string(),
    }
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
