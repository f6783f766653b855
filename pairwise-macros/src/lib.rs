//! The procedural macros of the `pairwise` crate. Depend on that crate, not on this one.

mod attribute;
mod body;
mod early_returns;
mod environment;
mod error;
mod expand;
mod files;
mod free_names;
mod function;
mod lower;
mod mentions;
mod names;
mod rows;
mod shared;
mod spec;
mod stages;
mod syntax;
#[cfg(test)]
mod tests;
mod trees;

#[cfg(not(feature = "as-library"))]
use proc_macro::TokenStream;

// Only the fuzzer's own manifest for this source has the feature.
#[cfg(feature = "as-library")]
pub use {environment::Environment, shared::define, stages::first, stages::second};

#[expect(missing_docs, reason = "the `pairwise` crate documents it")]
#[cfg(not(feature = "as-library"))]
#[proc_macro_attribute]
pub fn pairwise(arguments: TokenStream, item: TokenStream) -> TokenStream {
    stages::first(arguments.into(), item.into()).into()
}

#[expect(missing_docs, reason = "the `pairwise` crate documents it")]
#[cfg(not(feature = "as-library"))]
#[proc_macro]
pub fn model(input: TokenStream) -> TokenStream {
    shared::define(input.into()).into()
}

#[doc(hidden)]
#[cfg(not(feature = "as-library"))]
#[proc_macro]
pub fn tests(input: TokenStream) -> TokenStream {
    stages::second(input.into(), &environment::Environment::of_process()).into()
}
