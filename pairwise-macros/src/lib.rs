//! The procedural macros of the `pairwise` crate. Depend on that crate, not on this one.
//!
//! The folders are the stages, and each imports only from those before it: `ast` reads what the user
//! wrote, `bind` matches values to arguments, `lower` makes the engine's model, `rows` chooses the
//! rows, and `write` emits the tests. `expand` calls them in turn. `syntax`, `environment` and
//! `error` serve them all.

mod ast;
mod bind;
mod environment;
mod error;
mod expand;
mod lower;
mod rows;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

#[cfg(not(feature = "as-library"))]
use proc_macro::TokenStream;

// Only the fuzzer's own manifest for this source has the feature.
#[cfg(feature = "as-library")]
pub use {
    ast::shared_model::define, environment::Environment, expand::derive, expand::first,
    expand::second,
};

#[expect(missing_docs, reason = "the `pairwise` crate documents it")]
#[cfg(not(feature = "as-library"))]
#[proc_macro_attribute]
pub fn pairwise(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::first(arguments.into(), item.into()).into()
}

#[expect(missing_docs, reason = "the `pairwise` crate documents it")]
#[cfg(not(feature = "as-library"))]
#[proc_macro]
pub fn model(input: TokenStream) -> TokenStream {
    ast::shared_model::define(input.into()).into()
}

#[doc(hidden)]
#[cfg(not(feature = "as-library"))]
#[proc_macro]
pub fn tests(input: TokenStream) -> TokenStream {
    expand::second(input.into(), &environment::Environment::of_process()).into()
}

#[expect(missing_docs, reason = "the `pairwise` crate documents it")]
#[cfg(not(feature = "as-library"))]
#[proc_macro_derive(Values, attributes(values))]
pub fn values(item: TokenStream) -> TokenStream {
    let item = proc_macro2::TokenStream::from(item);
    expand::derive(quote::quote!({ #item })).into()
}

#[doc(hidden)]
#[cfg(not(feature = "as-library"))]
#[proc_macro]
pub fn derive_again(input: TokenStream) -> TokenStream {
    expand::derive(input.into()).into()
}
