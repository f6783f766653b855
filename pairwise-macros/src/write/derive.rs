//! What `#[derive(Values)]` writes: code that builds a value from indices, and the type's macro.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Type;

use crate::ast::attribute::{Key, Parameter};
use crate::ast::derived::{Field, Item, Shape};
use crate::ast::function::type_name;
use crate::ast::shared_model;
use crate::error::Errors;
use crate::syntax::trees;

/// `shape` is the item's, with the shape of each type that it names in place of that name.
pub fn derive(item: &Item, shape: &Shape) -> TokenStream {
    let Item { name, visibility, generics, facade, .. } = item;
    let (parameters, arguments, where_clause) = generics.split_for_impl();
    let (mut routes, choice) = (TokenStream::new(), quote!(__choice));
    let value = build(&item.shape, &choice, &name.to_string());
    distinctness(&item.shape, &TokenStream::new(), &mut routes);
    let accessors = accessors(item);
    let carrier = carrier(visibility, name, &shape.to_token_stream());
    quote! {
        #carrier
        #[allow(deprecated, unreachable_patterns, unused_qualifications)]
        const _: () = {
            use #facade::__private as __support;

            #[automatically_derived]
            impl #parameters __support::Values for #name #arguments #where_clause {
                fn build(__choice: &__support::Choice<'_>) -> ::core::result::Result<Self, __support::Failed> {
                    ::core::result::Result::Ok(#value)
                }

                fn are_distinct(__route: &[usize]) -> ::core::option::Option<bool> {
                    match __route { #routes _ => ::core::option::Option::None }
                }
            }

            #[automatically_derived]
            impl #parameters #name #arguments #where_clause { #accessors }
        };
    }
}

/// The macro of a type whose derive has had an error. It has no shape, and its users then write nothing
/// rather than more errors.
pub fn failed_derive(item: &TokenStream) -> TokenStream {
    let item = syn::parse2::<syn::DeriveInput>(item.clone());
    item.map_or_default(|item| carrier(&item.vis, &item.ident, &TokenStream::new()))
}

fn carrier(visibility: &syn::Visibility, name: &Ident, shape: &TokenStream) -> TokenStream {
    let quiet = [syn::parse_quote!(#[doc(hidden)]), syn::parse_quote!(#[allow(unused_imports)])];
    shared_model::carrier(&quiet, visibility, name, shape)
}

/// An error that says what to do, unless the type at `path` has its macro. rustc's own says only that it
/// cannot find one. The macro, if it is found, gives `Probe` a constant that hides the trait's.
pub fn expect_derive(path: &TokenStream) -> TokenStream {
    let name = trees::flat(path.clone()).pop();
    let place = name.as_ref().map_or_else(Span::call_site, |name| name.span());
    let message = format!(
        "`{}` needs `#[derive(pairwise::Values)]`, and cannot be a type alias; \
         or list the values, with `#[values(..)]` on a field or `name = [..]` in the attribute",
        quote!(#name)
    );
    let error = quote_spanned!(Span::call_site().located_at(place)=> ::core::panic!(#message));
    quote! {
        #[allow(dead_code)]
        const _: () = {
            struct Probe;
            trait Missing { const IS_FOUND: bool = false; }
            impl Missing for Probe {}
            macro_rules! found { ($($shape:tt)*) => { impl Probe { const IS_FOUND: bool = true; } }; }
            #path! { [found] }
            const _: () = if !Probe::IS_FOUND { #error };
        };
    }
}

/// The expression for a part, given that of its `Choice`. `name` is for messages.
fn build(shape: &Shape, choice: &TokenStream, name: &str) -> TokenStream {
    let part = |position: usize| {
        let position = Literal::usize_unsuffixed(position);
        quote!(#choice.part(#position))
    };
    let with_fields = |fields: &[Field], first: usize| {
        let fields = fields.iter().zip(first..).map(|(Field { member, shape }, position)| {
            let value = build(shape, &part(position), &member.to_token_stream().to_string());
            quote!(#member: #value)
        });
        quote!({ #(#fields),* })
    };
    match shape {
        Shape::Bool => quote!(#choice.0 == 1),
        Shape::List(ty, tokens) => listed(ty, &list(name, ty, tokens), &quote!(#choice.0)),
        Shape::Skipped => quote!(::core::default::Default::default()),
        Shape::Named(_) => quote!(__support::Values::build(#choice)?),
        Shape::Option(inner) => {
            let inner = build(inner, &part(0), name);
            quote!(if #choice.0 == 0 { ::core::option::Option::None } else { ::core::option::Option::Some(#inner) })
        }
        Shape::Tuple(items) => {
            let items = items.iter().enumerate().map(|(at, item)| build(item, &part(at), name));
            quote!((#(#items,)*))
        }
        Shape::Struct(fields) => {
            let fields = with_fields(fields, 0);
            quote!(Self #fields)
        }
        Shape::Enum(_, variants) => {
            let (mut arms, mut first) = (TokenStream::new(), 0);
            for (index, variant) in variants.iter().enumerate() {
                let (name, fields) = (&variant.name, with_fields(&variant.fields, first));
                arms.extend(quote!(#index => Self::#name #fields,));
                first += variant.fields.len();
            }
            quote!(match #choice.0 { #arms _ => __support::no_such_row() })
        }
    }
}

/// The derive has reported this list's errors already.
fn list(name: &str, ty: &Type, tokens: &[proc_macro2::TokenTree]) -> Parameter {
    Shape::list(
        Key { name: name.to_owned(), span: Span::call_site() },
        ty,
        tokens,
        &mut Errors::default(),
    )
}

/// The value of a list at an index, which counts each alias. A string is parsed, as in `#[values]` on an
/// argument.
fn listed(ty: &Type, list: &Parameter, index: &TokenStream) -> TokenStream {
    let (mut arms, mut position) = (TokenStream::new(), 0usize);
    for value in &list.values {
        for form in &value.forms {
            let (cell, cfgs, name) = (&form.cells[0], &value.cfgs, list.name());
            let mut code = trees::stream(&cell.code);
            if cell.is_string() && type_name(ty).is_some() {
                let span = Span::call_site().located_at(form.site.0);
                code = quote_spanned!(span=> __support::parser::<#ty>().parse(#code, #name)?);
            }
            arms.extend(quote!(#(#[cfg(#cfgs)])* #position => #code,));
            position += 1;
        }
    }
    quote!(match #index { #arms _ => __support::no_such_row() })
}

/// Adds the arms of `are_distinct` for the lists in a shape whose values might be equal.
fn distinctness(shape: &Shape, route: &TokenStream, arms: &mut TokenStream) {
    match shape {
        Shape::Named(path) => {
            arms.extend(
                quote!([#route __rest @ ..] => <#path as __support::Values>::are_distinct(__rest),),
            );
        }
        Shape::List(ty, tokens) => {
            let list = list("", ty, tokens);
            if list.written_forms().iter().all(|form| form.cells[0].phrase.expr.is_spelt_out()) {
                return;
            }
            let (mut indices, mut next) = (Vec::new(), 0);
            for value in &list.values {
                indices
                    .extend(value.cfgs.iter().all(|cfg| cfg.to_string() == "true").then_some(next));
                next += value.forms.len();
            }
            let value = listed(ty, &list, &quote!(__index));
            arms.extend(quote! {
                [#route] => __support::are_distinct::<#ty>(
                    &[#(#indices),*],
                    &|__index| ::core::result::Result::Ok(#value),
                    &|__a, __b| __support::check::Operands(__a, __b).are_equal(),
                ),
            });
        }
        _ => {
            for (position, part) in shape.parts().into_iter().enumerate() {
                distinctness(part, &quote!(#route #position,), arms);
            }
        }
    }
}

/// The name of the method by which a test replaces a field, which may be private or in a variant.
pub fn accessor(position: usize) -> Ident {
    format_ident!("__pairwise_field_{position}")
}

fn accessors(item: &Item) -> TokenStream {
    let mut patterns = Vec::new();
    match &item.shape {
        Shape::Struct(fields) => patterns.extend(fields.iter().map(|field| (quote!(Self), field))),
        Shape::Enum(_, variants) => {
            for variant in variants {
                let name = &variant.name;
                patterns.extend(variant.fields.iter().map(|field| (quote!(Self::#name), field)));
            }
        }
        _ => {}
    }
    let methods =
        patterns.into_iter().zip(&item.types).enumerate().map(|(position, ((path, field), ty))| {
            let (name, member) = (accessor(position), &field.member);
            quote! {
                #[doc(hidden)]
                #[inline]
                #[allow(private_interfaces)]
                pub fn #name(&mut self) -> ::core::option::Option<&mut #ty> {
                    match self {
                        #path { #member: __field, .. } => ::core::option::Option::Some(__field),
                        _ => ::core::option::Option::None,
                    }
                }
            }
        });
    methods.collect()
}
