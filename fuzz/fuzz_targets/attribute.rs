//! The attribute and its constraints. Form feeds separate the attribute's arguments, the function,
//! the text of any file that is named, and the contents of any shared model.

#![no_main]
#![allow(dead_code, reason = "only part of each included module is called")]

// The macro's modules get the engine through this crate, whose `generate` keeps to small models.
extern crate pairwise_core as engine;
extern crate self as pairwise_core;

#[path = "../../pairwise-macros/src/attribute/mod.rs"]
mod attribute;
#[path = "../../pairwise-macros/src/error.rs"]
mod error;
#[path = "../../pairwise-macros/src/expand/mod.rs"]
mod expand;
#[path = "../../pairwise-macros/src/files.rs"]
mod files;
#[path = "../../pairwise-macros/src/function/mod.rs"]
mod function;
#[path = "../../pairwise-macros/src/lower/mod.rs"]
mod lower;
#[path = "../../pairwise-macros/src/names.rs"]
mod names;
#[path = "../../pairwise-macros/src/environment.rs"]
mod real_environment;
#[path = "../../pairwise-macros/src/rows/mod.rs"]
mod rows;
#[path = "../../pairwise-macros/src/shared.rs"]
mod shared;
#[path = "../../pairwise-macros/src/spec/mod.rs"]
mod spec;
#[path = "../../pairwise-macros/src/stages.rs"]
mod stages;
#[path = "../../pairwise-macros/src/syntax/mod.rs"]
mod syntax;
#[path = "../../pairwise-macros/src/trees.rs"]
mod trees;

use engine::*;
use environment::Environment;
use pairwise_fuzz::generate_small as generate;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;

/// The macro's own module, but every path names one scratch file, so no input can reach another.
mod environment {
    use std::ops::Deref;
    use std::path::PathBuf;

    use tempfile::NamedTempFile;

    use crate::real_environment as real;
    pub use crate::real_environment::*;

    pub struct Environment {
        variables: real::Environment,
        file: NamedTempFile,
    }

    impl Environment {
        pub fn new(text: &str, has_variables: bool) -> Self {
            let file = NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            let set = |name: &str| match name {
                STRENGTH => Some("3".to_owned()),
                SHOW | EXPORT | UPDATE => Some("1".to_owned()),
                _ => None,
            };
            Self { variables: real::Environment(if has_variables { set } else { |_| None }), file }
        }

        pub fn resolve(&self, _: &str) -> PathBuf {
            self.file.path().to_owned()
        }
    }

    impl Deref for Environment {
        type Target = real::Environment;

        fn deref(&self) -> &Self::Target {
            &self.variables
        }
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
        check_expansion(
            arguments,
            item,
            shared,
            &Environment::new(file, bytes.len().is_multiple_of(4)),
        );
    }
});

fn check_expansion(
    arguments: TokenStream,
    item: TokenStream,
    shared: TokenStream,
    environment: &Environment,
) {
    check_is_rust(&shared::define(quote!(pub name { #shared })));
    // The macro leaves the syntax of a value to the compiler. On a long one, syn itself overflows.
    let is_rust = [&arguments, &shared].into_iter().all(|entries| {
        entries.to_string().len() < 10_000
            && Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated
                .parse2(entries.clone())
                .is_ok()
    });
    let first = stages::first(arguments, item);
    if is_rust {
        check_is_rust(&first);
    }
    let Some(TokenTree::Group(call)) = first.into_iter().last() else { return };
    if call.delimiter() != Delimiter::Brace {
        return;
    }
    let call = call.stream();
    let answers = quote!(model { #shared } enabled {} disabled {} enabled {} disabled {});
    let second = stages::second(quote!(#call #answers), environment);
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
