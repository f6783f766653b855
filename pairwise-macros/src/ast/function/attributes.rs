//! Sorts attributes by their spelling, which is all that a macro sees of them.

use syn::Attribute;

/// Whether an attribute's path ends in `name`.
pub fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|segment| segment.ident == name)
}

pub fn starts_with_any(attribute: &Attribute, names: &[&str]) -> bool {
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
