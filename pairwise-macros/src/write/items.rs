//! The two places where generated code goes: beside the user's function, and in its module of tests.

use proc_macro2::TokenStream;
use quote::quote;

use crate::bind::Spec;
use crate::syntax::trees;

/// The generated items.
#[derive(Default)]
pub struct Items {
    pub beside_function: TokenStream,
    pub in_module: TokenStream,
}

/// The attributes of each generated function beside the user's.
pub fn lints(spec: &Spec) -> TokenStream {
    let lints = spec.function.lint_levels();
    let may_be_unused = cfg!(feature = "outside-tests").then(|| quote!(#[allow(dead_code)]));
    quote!(#may_be_unused #lints)
}

/// Tokens that mean in the module of tests what they meant beside the function.
pub fn one_level_down(tokens: TokenStream) -> TokenStream {
    trees::replace_roots(tokens, &mut |root| match root.to_string().as_str() {
        "super" => Some(quote!(#root::#root)),
        "self" => Some(quote::quote_spanned!(root.span()=> super)),
        _ => None,
    })
}

/// The expression of an `Option`.
pub fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or(
        quote!(::core::option::Option::None),
        |value| quote!(::core::option::Option::Some(#value)),
    )
}
