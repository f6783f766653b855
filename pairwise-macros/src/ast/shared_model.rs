//! Models that many functions share.
//!
//! A macro cannot look a name up, so `model!` defines a `macro_rules!` of that name, which hands
//! the model's tokens to the second stage.

use std::vec;

use pairwise_core::internal::names;
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Visibility};

use crate::syntax::{self, trees};

/// One of the comma-separated parts of an attribute.
pub struct Entry {
    pub tokens: Vec<TokenTree>,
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
    // Exported macros all live at the root of their crate, where two models may not share a name.
    let place = format!("{:?}{entries}", name.span());
    let hidden = format_ident!("__pairwise_{name}_{:x}", names::hash(&place));
    let export = is_exported.then(|| quote!(#[macro_export] #[doc(hidden)]));
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    Ok(quote! {
        #errors
        #(#conditions)* #export
        macro_rules! #hidden {
            ([$($next:tt)*] $($state:tt)*) => { $($next)*! { $($state)* model { #entries } } };
        }
        #(#attributes)* #visibility use #hidden as #name;
    })
}

/// The entries of an attribute, with those of each shared model in place of its name. Fails with
/// the path of the first model whose contents are not in `known`.
pub fn splice(
    arguments: TokenStream,
    known: &mut vec::IntoIter<TokenStream>,
) -> Result<Vec<Entry>, TokenStream> {
    let tokens = trees::flat(arguments);
    let mut entries = Vec::new();
    for entry in syntax::split_entries(&tokens) {
        let Some((path, selection)) = named_model(entry) else {
            entries.push(Entry {
                tokens: syntax::with_whole_key(entry),
                is_shared: false,
                selections: Vec::new(),
            });
            continue;
        };
        for mut entry in splice(known.next().ok_or(path)?, known)? {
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
