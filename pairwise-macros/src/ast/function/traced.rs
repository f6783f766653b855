//! Lets the body call the helpers of tracing-test's `#[traced_test]`.
//!
//! That attribute defines them inside each test, for that test's own logs, but the body is a
//! function apart. So the body gets them as arguments.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use crate::syntax::trees;

/// The attribute that marks such an argument.
pub const LOG_HELPER: &str = "log_helper";

/// Adds an argument to the header for each helper that the body names.
pub fn add_log_helpers(header: &mut [TokenTree], body: &mut TokenTree) {
    if !trees::mentions(trees::stream(header), "traced_test") {
        return;
    }
    let keyword = header.iter().position(|token| trees::is_word(token, "fn")).unwrap_or(0);
    let mut depth = 0;
    let Some(TokenTree::Group(inputs)) = header[keyword..].iter_mut().find(|token| {
        depth += i32::from(trees::is_punct(token, '<')) - i32::from(trees::is_punct(token, '>'));
        depth <= 0
            && trees::delimited(std::slice::from_ref(token), Delimiter::Parenthesis).is_some()
    }) else {
        return;
    };
    let check = quote!(&dyn Fn(&[&str]) -> ::core::result::Result<(), ::std::string::String>);
    let mut helpers = TokenStream::new();
    for (name, ty) in
        [("logs_contain", quote!(fn(&str) -> bool)), ("logs_assert", quote!(fn(#check)))]
    {
        if trees::mentions(body.clone().into(), name) {
            let [marker, name] = [LOG_HELPER, name].map(|word| Ident::new(word, Span::call_site()));
            helpers.extend(quote!(#[#marker] #name: #ty,));
        }
    }
    helpers.extend(inputs.stream());
    *inputs = trees::regrouped(inputs, helpers);
    lend_checks(body);
}

/// Turns `logs_assert(check)` into `logs_assert(&check)`, as an argument cannot be generic.
fn lend_checks(token: &mut TokenTree) {
    let TokenTree::Group(group) = token else { return };
    let mut tokens = trees::inside(group);
    for at in 0..tokens.len() {
        lend_checks(&mut tokens[at]);
        if let [.., name, TokenTree::Group(check)] = &mut tokens[..=at]
            && trees::is_word(name, "logs_assert")
        {
            let inside = check.stream();
            *check = trees::regrouped(check, quote!(&#inside));
        }
    }
    *group = trees::regrouped(group, trees::stream(&tokens));
}
