//! `#[exhaustive]`: a `match` on the listed values, so that rustc names any variant that is left out.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use crate::ast::attribute::Parameter;
use crate::ast::function::referent;
use crate::bind::{Column, Spec};
use crate::error::{Errors, Site};
use crate::syntax::trees;

const ONLY_ON_NIGHTLY: &str = "only nightly Rust can list the variants of another crate's \
    `#[non_exhaustive]` enum; on stable, remove `#[exhaustive]` or move the test into that crate";

pub fn checks(spec: &Spec, errors: &mut Errors) -> TokenStream {
    let mut checks = TokenStream::new();
    for (index, parameter) in spec.parameters.iter().enumerate() {
        let Some(site) = parameter.exhaustive else {
            let message = "`_` is not a value; it may end the list of an `#[exhaustive]` parameter";
            parameter.wildcard.map(|wildcard| errors.add(wildcard, message));
            continue;
        };
        let ty = spec.type_of(Column { parameter: index, key: 0 }).map(referent);
        let ty = ty.filter(|ty| {
            parameter.keys.len() == 1 && parameter.part.is_none() && !spec.function.is_generic(ty)
        });
        let message = "`#[exhaustive]` needs one argument whose type is an enum and is not generic";
        let check = ty.ok_or_else(|| site.error(message)).and_then(|ty| check(spec, parameter, ty));
        checks.extend(errors.keep(check));
    }
    checks
}

fn check(spec: &Spec, parameter: &Parameter, ty: &syn::Type) -> syn::Result<TokenStream> {
    let (mut arms, mut fallbacks, mut globs) = (Vec::new(), TokenStream::new(), TokenStream::new());
    let mut forms: Vec<(bool, &[TokenTree])> = Vec::new();
    for value in &parameter.values {
        forms.extend(value.forms.iter().map(|form| (value.is_enabled, &*form.cells[0].code)));
    }
    let present = forms
        .iter()
        .find(|(is_enabled, _)| *is_enabled)
        .and_then(|(_, tokens)| Variant::of(tokens));
    for (is_enabled, tokens) in &forms {
        let message = "`#[exhaustive]` needs each value to be written as a variant";
        let pattern = pattern(tokens).ok_or_else(|| Site::of(tokens).error(message))?;
        match (&Variant::of(tokens), &present) {
            // The variant itself may be under the same `#[cfg]`. If it exists the glob finds it,
            // and if not, its name stands for one that does.
            (Some(Variant { path, .. }), Some(present)) if !is_enabled && path.len() >= 3 => {
                let (owner, name) = (trees::stream(&path[..path.len() - 3]), &path[path.len() - 1]);
                let present = trees::stream(&present.path);
                if !trees::mentions(fallbacks.clone(), &name.to_string()) {
                    fallbacks.extend(quote!(use #present as #name;));
                }
                globs.extend(quote!(use #owner::*;));
                arms.push(quote!(#name { .. }));
            }
            _ => arms.push(pattern),
        }
    }
    // rustc reports on the subject of the `match`, so that is put at the parameter's name.
    // A lint reports there only if it takes it for the user's own code.
    let owner =
        parameter.wildcard.map_or_else(Span::call_site, |_| spec.function.signature.ident.span());
    let value = format_ident!("__value", span = owner.located_at(parameter.site.0));
    let first = arms.first();
    let (levels, last) = match parameter.wildcard {
        // The lint is unknown without its feature, and rustc then prints the reason.
        Some(span) => (
            quote_spanned! {span=>
                #[deny(unknown_lints, reason = #ONLY_ON_NIGHTLY)]
                #[deny(non_exhaustive_omitted_patterns)]
            },
            quote!(_ => {}),
        ),
        // Unless the last two arms are from different places, rustc draws a new one into the source.
        None => (quote!(), quote_spanned!(Span::mixed_site()=> (#first) => {})),
    };
    Ok(quote! {
        #[allow(unreachable_patterns, unused_imports, unused_qualifications)]
        #levels
        let _ = |#value: #ty| { #fallbacks { #globs match #value { #((#arms) => {})* #last } } };
    })
}

/// A path that ends in a capitalised name, and the fields after it.
struct Variant {
    path: Vec<TokenTree>,
    fields: Option<Group>,
}

impl Variant {
    fn of(tokens: &[TokenTree]) -> Option<Self> {
        let mut path = trees::unwrapped(tokens);
        path.retain(|token| !trees::is_punct(token, '&'));
        let fields = match path.pop_if(|last| matches!(last, TokenTree::Group(_))) {
            Some(TokenTree::Group(group)) => Some(group),
            _ => None,
        };
        let is_capitalised = path.last()?.to_string().starts_with(char::is_uppercase);
        let is_path = || syn::parse2::<syn::ExprPath>(trees::stream(&path)).is_ok();
        (is_capitalised && is_path()).then_some(Self { path, fields })
    }
}

/// The pattern for a value's variant. It looks inside `Some`, `Ok` and `Err`, and no other fields.
fn pattern(tokens: &[TokenTree]) -> Option<TokenStream> {
    if let [TokenTree::Ident(word)] = tokens
        && (word == "true" || word == "false")
    {
        return Some(quote!(#word));
    }
    let Variant { path, fields } = Variant::of(tokens)?;
    let is_wrapper = matches!(&*path.last()?.to_string(), "Some" | "Ok" | "Err");
    let path = trees::stream(&path);
    Some(match fields {
        Some(fields) if is_wrapper && fields.delimiter() == Delimiter::Parenthesis => {
            let inner = pattern(&trees::inside(&fields)).unwrap_or_else(|| quote!(_));
            quote!(#path(#inner))
        }
        Some(_) => quote!(#path { .. }),
        None => path,
    })
}
