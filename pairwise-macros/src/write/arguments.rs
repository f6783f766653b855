//! The code of each argument that a row supplies.

use pairwise_core::internal;
use proc_macro2::{Ident, Literal, Punct, Spacing, Span, TokenStream};
use quote::{ToTokens, TokenStreamExt, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericParam, Pat, PatType, Type};

use super::derived::Builder;
use super::naming::Naming;
use super::source::{RowSource, cells, chosen, list_name};
use crate::ast::attribute::{Cell, FormId};
use crate::ast::function::{bare, has_attribute, referent};
use crate::bind::{Column, Role, Spec};
use crate::syntax::trees;

pub struct Arguments<'a> {
    pub spec: &'a Spec,
    pub support: &'a Ident,
    pub naming: Naming,
    pub all: Vec<&'a PatType>,
    /// The columns whose strings go through `FromStr`.
    parsed: Vec<Column>,
}

impl<'a> Arguments<'a> {
    pub fn new(spec: &'a Spec, support: &'a Ident) -> Self {
        let parses =
            |column: &Column| spec.type_of(*column).is_some_and(|ty| spec.parses(*column, ty));
        let parsed: Vec<_> = spec.all_columns().into_iter().filter(parses).collect();
        Self {
            spec,
            support,
            naming: Naming::new(spec),
            all: spec.function.arguments().collect(),
            parsed,
        }
    }

    /// Whether one of them may turn out to have no value.
    pub fn can_fail(&self) -> bool {
        !self.parsed.is_empty() || !self.spec.derived.is_empty() || self.spec.is_run_time()
    }

    /// What goes before the code of an argument that borrows a value which the macro makes for it.
    pub fn borrow(&self, index: usize) -> Option<TokenStream> {
        let is_made = match self.spec.arguments[index] {
            Role::Value(column) => {
                self.parsed.contains(&column)
                    || self.spec.parameters[column.parameter].iterator.is_some()
            }
            role => role != Role::Passed,
        };
        match bare(&self.all[index].ty) {
            Type::Reference(reference) if is_made && !has_attribute(self.all[index], "by_ref") => {
                Some(if reference.mutability.is_some() { quote!(&mut) } else { quote!(&) })
            }
            _ => None,
        }
    }

    /// Writes an argument's code, less any [borrow](Self::borrow). `unwrap` takes a value out of a
    /// `Result`.
    pub fn write(
        &self,
        source: RowSource,
        index: usize,
        unwrap: &dyn Fn(TokenStream) -> TokenStream,
        code: &mut TokenStream,
    ) {
        match self.spec.arguments[index] {
            Role::Value(column) => self.column(source, column, index, unwrap, code),
            Role::Fields
                if let Some(derived) =
                    self.spec.derived.iter().find(|it| it.argument == Some(index)) =>
            {
                let value = |column| {
                    let mut value = TokenStream::new();
                    self.column(source, column, index, unwrap, &mut value);
                    value
                };
                let builder =
                    Builder { spec: self.spec, support: self.support, source, value: &value };
                code.extend(builder.argument(derived, unwrap));
            }
            Role::Fields => {
                let whole = Ident::new("__whole", Span::mixed_site());
                let ty = self.substitute(source, referent(&self.all[index].ty).to_token_stream());
                let mut fields = TokenStream::new();
                for column in self.spec.columns(index) {
                    let field = self.spec.parameters[column.parameter].keys[column.key].field();
                    fields.extend(quote!(#whole #field =));
                    self.column(source, column, index, unwrap, &mut fields);
                    fields.append(Punct::new(';', Spacing::Alone));
                }
                let default = quote!(<#ty as ::core::default::Default>::default());
                code.extend(quote!({ let mut #whole = #default; #fields #whole }));
            }
            Role::Row => code.extend(self.row(source, index)),
            Role::Passed => {}
        }
    }

    fn column(
        &self,
        source: RowSource,
        column: Column,
        index: usize,
        unwrap: &dyn Fn(TokenStream) -> TokenStream,
        code: &mut TokenStream,
    ) {
        let (parameter, support) = (&self.spec.parameters[column.parameter], self.support);
        let position = Literal::usize_unsuffixed(column.parameter);
        if parameter.iterator.is_some() {
            let key = Literal::usize_unsuffixed(column.key);
            let part = (parameter.keys.len() > 1).then(|| quote!(.#key));
            let (list, cells) = (list_name(column.parameter), cells());
            let is_dependent = self.spec.dependency(column.parameter).is_some();
            let item = match source {
                RowSource::Test { test, is_in_runner } => {
                    let label = parameter.form(test.cells[column.parameter]).spelling();
                    let list = if is_in_runner && !is_dependent {
                        quote!(#list())
                    } else {
                        self.list(column.parameter)
                    };
                    unwrap(quote!(#support::run_time::pick(#list, #label)))
                }
                RowSource::Running { .. } if is_dependent => {
                    let offered = self.list(column.parameter);
                    unwrap(quote!(#list.pick(#offered, #cells[#position])))
                }
                RowSource::Running { .. } => quote!(#list.values[#cells[#position]]),
            };
            let span = Span::call_site().located_at(parameter.site.0);
            return code.extend(quote_spanned!(span=> ::core::clone::Clone::clone(&#item #part)));
        }
        match (source.cell(column.parameter), source) {
            (Some(cell), _) => self.listed(self.cell(column, cell), column, index, unwrap, code),
            (None, RowSource::Running { forms, .. }) => {
                let mut arms = TokenStream::new();
                for (value, &cell) in forms[column.parameter].iter().enumerate() {
                    arms.extend(quote!(#value =>));
                    self.listed(self.cell(column, cell), column, index, unwrap, &mut arms);
                    arms.append(Punct::new(',', Spacing::Alone));
                }
                let cells = cells();
                code.extend(quote!(match #cells[#position] { #arms _ => #support::no_such_row() }));
            }
            (None, RowSource::Test { .. }) => {}
        }
    }

    fn cell(&self, column: Column, id: FormId) -> &'a Cell {
        &self.spec.parameters[column.parameter].form(id).cells[column.key]
    }

    fn listed(
        &self,
        cell: &Cell,
        column: Column,
        index: usize,
        unwrap: &dyn Fn(TokenStream) -> TokenStream,
        code: &mut TokenStream,
    ) {
        let (spec, support) = (self.spec, self.support);
        match self.parsed.contains(&column).then(|| spec.type_of(column)).flatten() {
            // This is the absent value of a variant's field, which is never set.
            _ if cell.spelling == "_" && spec.parameters[column.parameter].part.is_some() => {
                code.extend(quote!(#support::absent()));
            }
            Some(ty) if cell.is_string() => {
                let name = &spec.parameters[column.parameter].keys[column.key].name;
                let span = Span::call_site().located_at(cell.phrase.source.site.0);
                let (ty, text) = (referent(ty), &cell.code);
                code.extend(unwrap(
                    quote_spanned!(span=> #support::parser::<#ty>().parse(#(#text)*, #name)),
                ));
            }
            _ if spec.uses[index].is_empty() => trees::append(code, &cell.code),
            _ => code.extend(self.seeing(&spec.uses[index], trees::stream(&cell.code))),
        }
    }

    /// Code in which the names of some arguments mean the [variables](visible_name) that hold them.
    /// Code from a shared model could not see those by its own spelling.
    pub fn seeing(&self, arguments: &[usize], code: TokenStream) -> TokenStream {
        trees::replace_roots(code, &mut |root| {
            let named = self.spec.arguments_named(&[trees::name(root)]);
            let index = named.into_iter().find(|index| arguments.contains(index))?;
            let mut name = visible_name(self.all[index], index);
            name.set_span(name.span().located_at(root.span()));
            Some(name.into_token_stream())
        })
    }

    /// The `List` of the values after `in`. They take the argument's type where that is known.
    pub fn list(&self, parameter: usize) -> TokenStream {
        let (iterator, support) =
            (self.spec.parameters[parameter].iterator.as_deref().unwrap_or_default(), self.support);
        let span = Span::call_site().located_at(self.spec.parameters[parameter].site.0);
        let iterator = match self.spec.dependency(parameter) {
            Some(rule) => self.seeing(&rule.inputs, trees::stream(iterator)),
            None => trees::stream(iterator),
        };
        match self.owned_type(parameter) {
            Some(ty) => quote_spanned!(span=> #support::run_time::values::<#ty>(#iterator)),
            None => quote_spanned!(span=> #support::run_time::items(#iterator)),
        }
    }

    /// The type of a parameter's one argument, unless it is a reference or is generic.
    pub fn owned_type(&self, parameter: usize) -> Option<TokenStream> {
        let role = Role::Value(Column { parameter, key: 0 });
        let argument = self.all[self.spec.arguments.iter().position(|other| *other == role)?];
        let ty = argument.ty.to_token_stream();
        let is_owned =
            !matches!(bare(&argument.ty), Type::Reference(_)) && !has_attribute(argument, "future");
        (is_owned && self.spec.parameters[parameter].keys.len() == 1 && self.is_nameable(&ty))
            .then_some(ty)
    }

    /// Whether a type names nothing that only the user's function declares.
    pub fn is_nameable(&self, ty: &TokenStream) -> bool {
        let mut generics = self.spec.function.signature.generics.params.iter().map(generic_name);
        !trees::mentions(ty.clone(), "impl")
            && !generics.any(|name| trees::mentions(ty.clone(), &name))
    }

    /// Code with this row's choice for each listed generic parameter.
    pub fn substitute(&self, source: RowSource, code: TokenStream) -> TokenStream {
        trees::replace_roots(code, &mut |root| {
            let mut generics = self.spec.function.generics().zip(&self.spec.generics);
            let ((_, generic), column) = generics.find(|((name, _), _)| name == root)?;
            self.generic_argument(source, generic, (*column)?)
        })
    }

    pub fn generic_argument(
        &self,
        source: RowSource,
        generic: &GenericParam,
        column: Column,
    ) -> Option<TokenStream> {
        let code = trees::stream(&self.cell(column, source.cell(column.parameter)?).code);
        Some(if matches!(generic, GenericParam::Const(_)) { quote!({ #code }) } else { code })
    }

    fn row(&self, source: RowSource, index: usize) -> TokenStream {
        let span = Span::call_site().located_at(self.all[index].ty.span());
        let RowSource::Test { test, .. } = source else {
            let chosen = chosen();
            return quote_spanned!(span=> #chosen.row());
        };
        let (name, id) = (self.naming.name(test), self.naming.id(test));
        let is_invalid = test.marks.starts_with(internal::names::INVALID);
        let labels = self.spec.visible().iter().zip(&test.cells).zip(&self.naming.labels);
        let labels = labels.filter(|((parameter, id), _)| !parameter.values[id.value].is_absent);
        let labels = labels.map(|((parameter, &FormId { value, form }), labels)| {
            let (name, label) = (parameter.name(), &labels[value][form]);
            quote!((#name, #label))
        });
        let support = Ident::new(&self.support.to_string(), span);
        quote_spanned!(span=> #support::row(#name, #id, &[#(#labels),*], #is_invalid))
    }
}

/// What a runner calls an argument that its test hands on.
pub fn passed_name(index: usize) -> Ident {
    format_ident!("__passed_{index}")
}

/// An argument's own name, for other values and attributes to find it by. The context keeps lints
/// off this copy.
pub fn visible_name(argument: &PatType, index: usize) -> Ident {
    let Pat::Ident(pattern) = &*argument.pat else { return passed_name(index) };
    let mut name = pattern.ident.clone();
    name.set_span(name.span().resolved_at(Span::call_site()));
    name
}

pub fn mutability(argument: &PatType) -> Option<TokenStream> {
    let Pat::Ident(pattern) = &*argument.pat else { return None };
    pattern.mutability.map(|_| quote!(mut))
}

pub fn generic_name(generic: &GenericParam) -> String {
    match generic {
        GenericParam::Lifetime(lifetime) => lifetime.lifetime.ident.to_string(),
        GenericParam::Type(ty) => ty.ident.to_string(),
        GenericParam::Const(constant) => constant.ident.to_string(),
    }
}
