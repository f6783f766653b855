//! How the code of a check reaches a variable's real value, and compares it.
//!
//! A *test* is an expression of type `Option<bool>`. It is `None` where it cannot tell, as when the
//! type has no `==`. It runs in the function that [`crate::write`] writes for the checks.

use pairwise_core::Comparison;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Member, Type};

use crate::ast::function::{bare, has_attribute, type_name};
use crate::bind::{Column, Role, Spec};
use crate::syntax::trees;

#[derive(Clone)]
pub struct Access {
    /// A reference to the value, or the name of a type parameter.
    pub value: TokenStream,
    /// The argument that it is or is a field of, if that is given a listed value as it stands.
    pub argument: Option<Ident>,
    pub is_type: bool,
    /// Whether the type is the same in every row, so that each listed value is one of it.
    pub is_concrete: bool,
    /// Whether a pattern can be tried on it, as on `Option<T>` but not on `T`.
    pub has_shape: bool,
    /// The last segment of its type, if that is declared.
    pub type_name: Option<String>,
    /// How many `&` its type is written with.
    references: usize,
    /// For a field, the values that hold it and the pattern that takes it out of each.
    path: Vec<(TokenStream, TokenStream)>,
}

/// What the function of checks calls an argument.
pub fn argument(index: usize) -> Ident {
    format_ident!("__argument_{index}")
}

impl Access {
    /// `None` for a column that the function is not given, and for a part of a derived type.
    pub fn of(spec: &Spec, column: Column, ty: Option<&Type>) -> Option<Self> {
        if spec.parameters[column.parameter].part.is_some() {
            return None;
        }
        let function = &spec.function;
        let is_concrete =
            |ty: &Type| !function.is_generic(ty) && !trees::mentions(ty.to_token_stream(), "dyn");
        if let Some(&(index, _)) = spec.fields.iter().find(|field| field.1 == column) {
            let (name, field) =
                (argument(index), spec.parameters[column.parameter].keys[column.key].field());
            let is_concrete = is_concrete(&function.arguments().nth(index)?.ty);
            let (value, path) = (quote!(&#name #field), Vec::new());
            return Some(Self {
                value,
                argument: None,
                is_type: false,
                is_concrete,
                has_shape: is_concrete,
                type_name: None,
                references: 0,
                path,
            });
        }
        let generic =
            function.generics().zip(&spec.generics).find(|(_, source)| **source == Some(column));
        let mut whole = None;
        let (value, ty) = match (generic, ty) {
            (Some(((name, _), _)), None) => (quote!(#name), ty),
            (Some(((name, _), _)), Some(_)) => (quote!(&#name), ty),
            (None, _) => {
                let index = spec.arguments.iter().position(|role| *role == Role::Value(column))?;
                let (name, declared) = (argument(index), function.arguments().nth(index)?);
                match bare(&declared.ty) {
                    // What is listed is a future, and not the value that it gives.
                    _ if has_attribute(declared, "future") => return None,
                    Type::Reference(reference) if has_attribute(declared, "by_ref") => {
                        (quote!(&*#name), Some(&*reference.elem))
                    }
                    _ => {
                        whole = Some(name.clone());
                        (quote!(&#name), ty)
                    }
                }
            }
        };
        let (mut references, mut referent) = (0, ty.map(bare));
        while let Some(Type::Reference(reference)) = referent {
            (references, referent) = (references + 1, Some(bare(&reference.elem)));
        }
        let has_shape = referent.is_some_and(|ty| match type_name(ty) {
            Some(name) => matches!(&*name, "Option" | "Result") || is_concrete(ty),
            None => matches!(ty, Type::Tuple(_)),
        });
        let (is_type, is_concrete) = (ty.is_none(), ty.is_some_and(is_concrete));
        Some(Self {
            value,
            argument: whole,
            type_name: referent.and_then(type_name),
            is_type,
            is_concrete,
            has_shape,
            references,
            path: Vec::new(),
        })
    }

    /// A field of the variant or struct at `path`, or of a tuple. `id` tells fields apart.
    pub fn field(&self, path: &TokenStream, member: &Member, id: usize) -> Option<Self> {
        let name = format_ident!("__field_{id}");
        let pattern = match member {
            Member::Unnamed(position) if path.is_empty() => {
                let skipped = (0..position.index).map(|_| quote!(_));
                quote!((#(#skipped,)* #name, ..))
            }
            _ => quote!(#path { #member: #name, .. }),
        };
        let path: Vec<_> =
            self.path.iter().cloned().chain([(self.value.clone(), pattern)]).collect();
        let (value, has_shape) = (quote!(#name), self.is_concrete);
        self.has_shape.then_some(Self {
            value,
            has_shape,
            type_name: None,
            references: 0,
            path,
            ..self.clone()
        })
    }

    /// A test that uses [`value`](Self::value), inside whatever binds that.
    pub fn within(&self, mut test: TokenStream) -> TokenStream {
        for (holder, pattern) in self.path.iter().rev() {
            test = quote!(match #holder { #pattern => #test, _ => __check::UNKNOWN });
        }
        test
    }

    /// A reference to what is behind the references of the type, given one to a value of the type.
    pub fn referent(&self, value: &TokenStream) -> TokenStream {
        let stars = (0..self.references).map(|_| quote!(*));
        quote!(&#(#stars)* *#value)
    }

    /// A reference to a listed value, which is coerced as it is when the function is called.
    pub fn listed(&self, code: &TokenStream) -> TokenStream {
        let value = &self.value;
        quote!(&__check::like(#value, #code))
    }

    /// The same test, which is not evaluated unless the type has `==`.
    pub fn if_comparable(&self, test: &TokenStream) -> TokenStream {
        let value = &self.value;
        let has_equality = quote!(__check::Operands(#value, #value).have_equality());
        quote!(if #has_equality { #test } else { __check::UNKNOWN })
    }
}

/// The test that what two references point to compare so. `!=` is taken for `==`.
pub fn compare(left: &TokenStream, comparison: Comparison, right: &TokenStream) -> TokenStream {
    let method = match comparison {
        Comparison::Equal | Comparison::NotEqual => "are_equal",
        Comparison::Less => "are_less",
        Comparison::LessOrEqual => "are_less_or_equal",
        Comparison::Greater | Comparison::GreaterOrEqual => {
            return compare(right, comparison.mirrored(), left);
        }
    };
    let method = Ident::new(method, Span::call_site());
    quote!(__check::Operands(#left, #right).#method())
}

/// The test that an expression of type `bool` is true.
pub fn holds(condition: TokenStream) -> TokenStream {
    quote!(::core::option::Option::Some(#condition))
}
