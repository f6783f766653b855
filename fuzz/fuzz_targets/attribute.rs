//! The attribute and its constraints. Form feeds separate the attribute's arguments, the function,
//! the text of any file that is named, and the contents of any shared model.

#![no_main]

use std::sync::LazyLock;

use pairwise_macros::{Environment, define, first, second};
use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use tempfile::NamedTempFile;

static SCRATCH: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

/// Puts the scratch file in place of the path after `model =` and `plan =`, so that no input can name
/// another file.
fn confined(tokens: TokenStream, mut is_path: bool) -> TokenStream {
    let confine = |token: TokenTree| match token {
        TokenTree::Literal(_) if is_path => {
            Literal::string(SCRATCH.path().to_str().unwrap()).into()
        }
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), confined(group.stream(), is_path)).into()
        }
        other => {
            let text = other.to_string();
            is_path = text != "," && (is_path || text.ends_with("model") || text.ends_with("plan"));
            other
        }
    };
    tokens.into_iter().map(confine).collect()
}

fn every_request(name: &str) -> Option<String> {
    match name {
        "PAIRWISE_STRENGTH" => Some("3".to_owned()),
        "PAIRWISE_SHOW" | "PAIRWISE_EXPORT" | "PAIRWISE_UPDATE" => Some("1".to_owned()),
        _ => None,
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // proc-macro2 reads `k#name` as one word, and the compiler refuses it.
    if text.contains("k#") {
        return;
    }
    let mut parts = text.split('\x0c');
    let [arguments, item, file, shared] = [(); 4].map(|()| parts.next().unwrap_or_default());
    // The compiler hands an attribute only whole tokens, and an item that parses.
    let tokens = |text: &str| text.parse::<TokenStream>();
    let (Ok(arguments), Ok(item), Ok(shared)) = (tokens(arguments), tokens(item), tokens(shared))
    else {
        return;
    };
    if syn::parse2::<syn::Item>(item.clone()).is_ok() {
        std::fs::write(&*SCRATCH, file).unwrap();
        let environment = Environment(if bytes.len() % 4 == 1 { every_request } else { |_| None });
        let [arguments, item, shared] =
            [arguments, item, shared].map(|tokens| confined(tokens, false));
        check_expansion(arguments, item, shared, &environment);
    }
});

fn check_expansion(
    arguments: TokenStream,
    item: TokenStream,
    shared: TokenStream,
    environment: &Environment,
) {
    check_is_rust(&define(quote!(pub name { #shared })));
    // The macro leaves the syntax of a value to the compiler. On a long one, syn itself overflows.
    let is_rust = [&arguments, &shared].into_iter().all(|entries| {
        entries.to_string().len() < 10_000
            && Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated
                .parse2(entries.clone())
                .is_ok()
    });
    let first = first(arguments, item);
    if is_rust {
        check_is_rust(&first);
    }
    let Some(TokenTree::Group(call)) = first.into_iter().last() else { return };
    if call.delimiter() != Delimiter::Brace {
        return;
    }
    let call = call.stream();
    let answers = quote!(model { #shared } enabled {} disabled {} enabled {} disabled {});
    let second = second(quote!(#call #answers), environment);
    assert!(!second.is_empty(), "neither tests nor an error");
    if is_rust {
        check_is_rust(&second);
    }
}

fn check_is_rust(output: &TokenStream) {
    if let Err(error) = syn::parse2::<syn::File>(output.clone()) {
        panic!("{error} in\n{output}");
    }
}
