//! Models that many functions share.
//!
//! A macro cannot look a name up, so `model!` defines a `macro_rules!` of that name, which hands
//! the model's tokens to the second pass.

use std::vec;

use pairwise_core::internal::names;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Visibility};

use crate::syntax::{self, trees};

/// One of the comma-separated parts of an attribute.
pub struct Entry {
    pub tokens: Vec<TokenTree>,
    /// For `name = Type::*`, the path of the type and the tokens of its shape.
    pub derived: Option<(TokenStream, TokenStream)>,
    /// Whether it came from a shared model.
    pub is_shared: bool,
    /// For each `model = name(a, b)` that it came through, the parameters that are taken.
    pub selections: Vec<Group>,
}

/// Expands `model! { visibility name { entries } .. }`.
pub fn define(input: TokenStream) -> TokenStream {
    let definitions = |input: ParseStream| {
        let mut output = definition(input)?;
        while !input.is_empty() {
            output.extend(definition(input)?);
        }
        Ok(output)
    };
    let output = trees::check_nesting(input.clone()).and_then(|()| definitions.parse2(input));
    output.unwrap_or_else(Error::into_compile_error)
}

fn definition(input: ParseStream) -> syn::Result<TokenStream> {
    let malformed = |span| Error::new(span, "write a model as `name { parameter = [..], .. }`");
    let attributes = input.call(Attribute::parse_outer)?;
    let visibility: Visibility = input.parse()?;
    let name: Ident = input.parse().map_err(|error| malformed(error.span()))?;
    let body: Group = input.parse().map_err(|error| malformed(error.span()))?;
    if body.delimiter() != Delimiter::Brace {
        return Err(malformed(body.span()));
    }

    let is_exported = matches!(visibility, Visibility::Public(_));
    let mut errors = TokenStream::new();
    let entries = trees::replace_roots(body.stream(), &mut |root| {
        if root == "self" || root == "super" {
            let message = format!(
                "`{root}` would mean another module wherever the model is used; begin with `crate`"
            );
            errors.extend(Error::new(root.span(), message).into_compile_error());
            return Some(quote!(crate));
        }
        (is_exported && root == "crate").then(|| quote!($#root))
    });
    let definition = carrier(&attributes, &visibility, &name, &entries);
    Ok(quote!(#errors #definition))
}

/// Defines a macro that carries some tokens to wherever its name is imported. `name! { [next] input }`
/// becomes `next! { input model { tokens } }`.
pub fn carrier(
    attributes: &[Attribute],
    visibility: &Visibility,
    name: &Ident,
    tokens: &TokenStream,
) -> TokenStream {
    // Exported macros all live at the root of their crate, where two may not share a name.
    let place = format!("{:?}{tokens}", name.span());
    let hidden =
        format_ident!("__pairwise_{}_{:x}", name, names::hash(&place), span = Span::call_site());
    let is_exported = matches!(visibility, Visibility::Public(_));
    let export =
        is_exported.then(|| quote!(#[macro_export] #[doc(hidden)] #[allow(non_local_definitions)]));
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    quote! {
        #(#conditions)* #export
        macro_rules! #hidden {
            ([$($next:tt)*] $($state:tt)*) => { $($next)*! { $($state)* model { #tokens } } };
        }
        #(#attributes)* #visibility use #hidden as #name;
    }
}

/// A name whose macro must be called before the attribute can be read.
pub enum Needed {
    Model(TokenStream),
    Type(TokenStream),
}

/// The entries of an attribute, with those of each shared model in place of its name. Fails with
/// the first model or derived type whose contents are not in `known`.
pub fn splice(
    arguments: TokenStream,
    known: &mut vec::IntoIter<TokenStream>,
) -> Result<Vec<Entry>, Needed> {
    let tokens = trees::flat(arguments);
    let mut entries = Vec::new();
    for entry in syntax::split_entries(&tokens) {
        let Some((path, selection)) = named_model(entry) else {
            let derived = match named_type(entry) {
                Some(path) => Some((path.clone(), known.next().ok_or(Needed::Type(path))?)),
                None => None,
            };
            entries.push(Entry {
                derived,
                tokens: syntax::with_whole_key(entry),
                is_shared: false,
                selections: Vec::new(),
            });
            continue;
        };
        for mut entry in splice(known.next().ok_or(Needed::Model(path))?, known)? {
            entry.selections.extend(selection.clone());
            entries.push(Entry { is_shared: true, ..entry });
        }
    }
    Ok(entries)
}

/// The parts of `model = path` or `model = path(a, b)`.
fn named_model(entry: &[TokenTree]) -> Option<(TokenStream, Option<Group>)> {
    let (TokenTree::Ident(key), value) = syntax::assignment(entry)? else { return None };
    if key != "model" {
        return None;
    }
    let value = trees::unwrapped(value);
    let (path, selection) = match &*value {
        [path @ .., TokenTree::Group(list)] if list.delimiter() == Delimiter::Parenthesis => {
            (path, Some(list.clone()))
        }
        path => (path, None),
    };
    let path = trees::stream(&trees::unwrapped(path));
    syn::Path::parse_mod_style.parse2(path.clone()).is_ok().then_some((path, selection))
}

/// The path in `name = path::*`.
fn named_type(entry: &[TokenTree]) -> Option<TokenStream> {
    let (TokenTree::Ident(_), value) = syntax::assignment(entry)? else { return None };
    let [path @ .., colon, _, star] = value else { return None };
    let path = trees::stream(&trees::unwrapped(path));
    let is_glob = trees::is_punct(colon, ':') && trees::is_punct(star, '*');
    (is_glob && syn::Path::parse_mod_style.parse2(path.clone()).is_ok()).then_some(path)
}
