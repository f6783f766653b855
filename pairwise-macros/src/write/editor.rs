//! Lets rust-analyzer follow and rename an argument where the attribute names it.
//!
//! It gets a copy of the function that also uses those very tokens. rustc never compiles the copy.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote;
use syn::{GenericParam, Pat};

use crate::ast::function::Function;
use crate::syntax::trees;

pub fn for_editors(
    arguments: TokenStream,
    function: &Function,
    definition: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let mut words = Vec::new();
    collect(arguments, true, &mut words);
    // Comparing two identifiers spells both out, so each is spelt once here.
    let mut names = Vec::new();
    for (name, generic) in function.generics() {
        names.push((name.to_string(), matches!(generic, GenericParam::Type(_))));
    }
    for argument in function.arguments() {
        if let Pat::Ident(pattern) = &*argument.pat {
            names.push((pattern.ident.to_string(), false));
        }
    }
    let mentions = words.iter().filter_map(|word| {
        let text = word.to_string();
        let &(_, is_type) = names.iter().find(|(name, _)| *name == text)?;
        Some(if is_type { quote!(let _: #word;) } else { quote!(let _ = #word;) })
    });
    // rustc warns of `rust_analyzer`, and a crate may forbid allowing that. So it is behind `miri`,
    // which rustc knows and rust-analyzer sets by default.
    quote! {
        #[cfg(miri)]
        #[allow(unexpected_cfgs)]
        const _: () = { #[cfg(rust_analyzer)] #definition { #(#mentions)* #body } };
    }
}

/// The words that stand alone, outside the lists of values.
fn collect(tokens: TokenStream, is_outermost: bool, words: &mut Vec<Ident>) {
    let tokens = trees::flat(tokens);
    let is = |index: usize, symbol| {
        tokens.get(index).is_some_and(|token| trees::is_punct(token, symbol))
    };
    for (index, token) in tokens.iter().enumerate() {
        let before = index.wrapping_sub(1);
        match token {
            TokenTree::Group(list) if list.delimiter() == Delimiter::Bracket => {
                let is_values = is_outermost && is(before, '=') && !is(index + 1, '.');
                if !is_values {
                    collect(list.stream(), false, words);
                }
            }
            TokenTree::Group(group) => collect(group.stream(), false, words),
            TokenTree::Ident(word) => {
                let is_member = is(before, '.') && !is(before.wrapping_sub(1), '.');
                let is_called = trees::delimited(
                    tokens.get(index + 1..=index + 1).unwrap_or_default(),
                    Delimiter::Parenthesis,
                );
                if !(is_member || is(before, ':') || is(index + 1, ':') || is_called.is_some()) {
                    words.push(word.clone());
                }
            }
            _ => {}
        }
    }
}
