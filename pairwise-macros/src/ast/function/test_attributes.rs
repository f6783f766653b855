//! The attributes that make each row a test, and what they do to it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Attribute, Meta};

use super::Function;
use super::attributes::{is_for_body, is_named, starts_with_any};
use crate::error::Errors;
use crate::syntax::trees;

/// Attributes that make a test although their path does not end in `test`.
const TEST_MAKERS: [&str; 7] =
    ["gtest", "property_test", "proptest", "quickcheck", "rstest", "test_case", "test_matrix"];

/// The first or last segments of attributes that are known to give a test no arguments.
const WITHOUT_ARGUMENTS: [&str; 17] = [
    "actix_rt",
    "actix_web",
    "async_std",
    "cfg_attr",
    "core",
    "file_parallel",
    "file_serial",
    "gtest",
    "ignore",
    "parallel",
    "serial",
    "should_panic",
    "std",
    "test_log",
    "tokio",
    "traced_test",
    "wasm_bindgen_test",
];

/// The attributes that run each row.
pub struct TestAttributes {
    /// The user's attributes in order, and one that makes a test if none of them does.
    pub list: Vec<Attribute>,
    /// Whether one of them may supply the arguments that have no values.
    pub may_supply_arguments: bool,
    /// Whether any argument without values is a fixture, even a `bool`.
    pub has_fixtures: bool,
    /// Whether one of them may have been imported by name.
    pub needs_imports: bool,
}

impl TestAttributes {
    /// `of_case` are the attributes of one case, and `explicit` is the contents of `test_attr(..)`.
    pub fn of(
        function: &Function,
        of_case: &[Attribute],
        mut explicit: Option<Meta>,
        errors: &mut Errors,
    ) -> Self {
        let all = function.attributes.iter().chain(of_case);
        let mut attributes: Vec<Attribute> = all.filter(|a| !is_for_body(a)).cloned().collect();
        let has_fixtures = attributes.iter().any(|attribute| is_named(attribute, "rstest"));
        if !has_fixtures {
            // Only rstest knows these, and where it has been replaced their work is done here.
            let named = attributes.iter().find(|attribute| is_named(attribute, "test_attr"));
            explicit = explicit.or_else(|| named?.parse_args().ok());
            attributes.retain(|a| !starts_with_any(a, &["awt", "test_attr", "trace"]));
        }
        let is_explicit = explicit.is_some();
        if let Some(meta) = explicit {
            let spelling = |path: &syn::Path| path.to_token_stream().to_string();
            if !attributes.iter().any(|other| spelling(other.path()) == spelling(meta.path())) {
                attributes.push(outer(meta));
            }
        }
        if let Some(keyword) = function.signature.asyncness
            && !is_explicit
            && !attributes.iter().any(may_run_futures)
        {
            let message = "an async test needs a runtime; add an attribute such as \
                           `#[tokio::test]`, or name yours with `test_attr(..)`";
            errors.add(keyword.span(), message);
        }
        if attributes
            .iter()
            .any(|a| is_named(a, "test") && may_run_futures(a) && a.path().segments.len() > 1)
        {
            // A runtime refuses the `#[test]` that `test_log::test` adds, unless it adds its own first.
            attributes.retain(|attribute| !starts_with_any(attribute, &["core", "std"]));
            let is_wrapper =
                |a: &Attribute| starts_with_any(a, &["test_log"]) && !may_run_futures(a);
            if let Some(index) = attributes.iter().position(is_wrapper) {
                let wrapper = attributes.remove(index);
                attributes.push(wrapper);
            }
        }
        let is_built_in = |a: &Attribute| starts_with_any(a, &["ignore", "should_panic"]);
        let needs_imports = !attributes.iter().all(is_built_in);
        let may_supply_arguments = !attributes.iter().all(takes_no_arguments);
        let is_async = function.signature.asyncness.is_some();
        if !is_explicit && !attributes.iter().any(|a| makes_test(a, is_async)) {
            attributes.push(syn::parse_quote!(#[::core::prelude::v1::test]));
        }
        Self { list: attributes, may_supply_arguments, has_fixtures, needs_imports }
    }

    pub fn has(&self, name: &str) -> bool {
        self.list.iter().any(|attribute| attribute.path().is_ident(name))
    }

    pub fn tokens(&self) -> TokenStream {
        let attributes = &self.list;
        quote!(#(#attributes)*)
    }
}

fn outer(meta: Meta) -> Attribute {
    let (pound_token, bracket_token) = Default::default();
    Attribute { pound_token, style: syn::AttrStyle::Outer, bracket_token, meta }
}

fn makes_test(attribute: &Attribute, is_async: bool) -> bool {
    if is_named(attribute, "wasm_bindgen_test") {
        // Off the web it makes a test only if told how, and `#[test]` cannot stand in for a runtime.
        return is_async || trees::mentions(attribute.to_token_stream(), "unsupported");
    }
    is_named(attribute, "test") || TEST_MAKERS.iter().any(|name| is_named(attribute, name))
}

fn may_run_futures(attribute: &Attribute) -> bool {
    let is_wrapper = starts_with_any(attribute, &["core", "std", "test_log"]);
    is_named(attribute, "test") && !(is_wrapper && matches!(attribute.meta, Meta::Path(_)))
        || ["test_attr", "wasm_bindgen_test"].iter().any(|name| is_named(attribute, name))
        || is_named(attribute, "proptest") && trees::mentions(attribute.to_token_stream(), "async")
}

fn takes_no_arguments(attribute: &Attribute) -> bool {
    if let Meta::List(list) = &attribute.meta
        && starts_with_any(attribute, &["test_log"])
        && let Ok(wrapped) = list.parse_args()
    {
        return takes_no_arguments(&outer(wrapped));
    }
    attribute.path().is_ident("test")
        || starts_with_any(attribute, &WITHOUT_ARGUMENTS)
        || WITHOUT_ARGUMENTS.iter().any(|name| is_named(attribute, name))
}
