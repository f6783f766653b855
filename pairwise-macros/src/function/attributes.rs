//! What the function's other attributes are for. A macro sees only their spelling.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Attribute, Meta};

use super::Function;
use crate::error::Errors;

/// Attributes that make a test although their path does not end in `test`.
const TEST_MAKERS: [&str; 3] = ["rstest", "test_case", "test_matrix"];

/// The first or last segments of attributes that are known to give a test no arguments.
const WITHOUT_ARGUMENTS: [&str; 16] = [
    "actix_rt",
    "actix_web",
    "async_std",
    "cfg_attr",
    "core",
    "file_parallel",
    "file_serial",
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

/// Whether an attribute's path ends in `name`.
pub fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|segment| segment.ident == name)
}

fn starts_with_any(attribute: &Attribute, names: &[&str]) -> bool {
    attribute.path().segments.first().is_some_and(|first| names.iter().any(|n| first.ident == n))
}

pub fn is_lint_level(attribute: &Attribute) -> bool {
    starts_with_any(attribute, &["allow", "warn", "deny", "forbid"])
}

/// Whether an attribute stays on the user's function, rather than going on each test.
pub fn is_for_body(attribute: &Attribute) -> bool {
    let names = ["cfg", "clippy", "cold", "doc", "expect", "inline", "rustfmt", "track_caller"];
    is_lint_level(attribute) || starts_with_any(attribute, &names)
}

/// The attributes that run each row.
pub struct Runner {
    /// The user's attributes in order, and one that makes a test if none of them does.
    pub attributes: Vec<Attribute>,
    /// Whether one of them may supply the arguments that have no values.
    pub may_supply_arguments: bool,
    /// Whether any argument without values is a fixture, even a `bool`.
    pub has_fixtures: bool,
    /// Whether one of them may have been imported by name.
    pub needs_imports: bool,
}

impl Runner {
    /// `explicit` is the contents of `test_attr(..)`.
    pub fn of(function: &Function, explicit: Option<Meta>, errors: &mut Errors) -> Self {
        let mut attributes: Vec<Attribute> =
            function.attributes.iter().filter(|a| !is_for_body(a)).cloned().collect();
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
        if attributes.iter().any(|a| may_run_futures(a) && a.path().segments.len() > 1) {
            // A runtime refuses the `#[test]` that `test_log::test` adds, unless it adds its own first.
            attributes.retain(|attribute| !starts_with_any(attribute, &["core", "std"]));
            attributes.sort_by_key(|a| starts_with_any(a, &["test_log"]) && !may_run_futures(a));
        }
        let is_built_in = |a: &Attribute| starts_with_any(a, &["ignore", "should_panic"]);
        let needs_imports = !attributes.iter().all(is_built_in);
        let may_supply_arguments = !attributes.iter().all(takes_no_arguments);
        let has_fixtures = attributes.iter().any(|attribute| is_named(attribute, "rstest"));
        if !is_explicit && !attributes.iter().any(makes_test) {
            attributes.push(syn::parse_quote!(#[::core::prelude::v1::test]));
        }
        Self { attributes, may_supply_arguments, has_fixtures, needs_imports }
    }

    pub fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.path().is_ident(name))
    }

    pub fn tokens(&self) -> TokenStream {
        let attributes = &self.attributes;
        quote!(#(#attributes)*)
    }
}

fn outer(meta: Meta) -> Attribute {
    let (pound_token, bracket_token) = Default::default();
    Attribute { pound_token, style: syn::AttrStyle::Outer, bracket_token, meta }
}

fn makes_test(attribute: &Attribute) -> bool {
    is_named(attribute, "test") || TEST_MAKERS.iter().any(|name| is_named(attribute, name))
}

fn may_run_futures(attribute: &Attribute) -> bool {
    let is_wrapper = starts_with_any(attribute, &["core", "std", "test_log"]);
    is_named(attribute, "test") && !(is_wrapper && matches!(attribute.meta, Meta::Path(_)))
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
