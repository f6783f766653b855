//! What the spelling of an argument tells: its name, its type and its attributes.

use pairwise_core::internal::names::snake_case;
use quote::ToTokens;
use syn::{Pat, PatType, Type};

use super::attributes::is_named;
use crate::syntax::trees;

pub fn has_attribute(argument: &PatType, name: &str) -> bool {
    argument.attrs.iter().any(|attribute| is_named(attribute, name))
}

/// The name that an argument is known by: that of its pattern, or its identifiers joined by `_`.
pub fn argument_name(argument: &PatType) -> String {
    match &*argument.pat {
        Pat::Ident(pattern) => trees::name(&pattern.ident),
        Pat::Wild(_) => "_".to_owned(),
        pattern => snake_case(&pattern.to_token_stream().to_string()),
    }
}

/// A type without its parentheses, or the invisible group of a `macro_rules!` fragment.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(parenthesized) => bare(&parenthesized.elem),
        _ => ty,
    }
}

/// The type behind any references.
pub fn referent(ty: &Type) -> &Type {
    match bare(ty) {
        Type::Reference(reference) => referent(&reference.elem),
        ty => ty,
    }
}

/// The last segment of a type's path, such as `u8`.
pub fn type_name(ty: &Type) -> Option<String> {
    let Type::Path(ty) = bare(ty) else { return None };
    Some(ty.path.segments.last()?.ident.to_string())
}
