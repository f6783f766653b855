//! Where each part of a type gets its values, and the tokens that carry that to another module.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Member, Type};

use crate::ast::attribute::{Key, Origin, Parameter};
use crate::ast::function::type_name;
use crate::error::Errors;
use crate::syntax::{Integer, Node, Phrase, trees};

#[derive(Clone)]
pub enum Shape {
    Bool,
    /// The contents of `#[values(..)]`, and the type that they are for.
    List(Box<Type>, Vec<TokenTree>),
    /// `#[values(skip)]`, which leaves a field its `Default`.
    Skipped,
    Option(Box<Shape>),
    Tuple(Vec<Shape>),
    Struct(Vec<Field>),
    Enum(Ident, Vec<Variant>),
    /// The path of a type with its own derive. Only the derive sees this: it puts that type's shape
    /// here, so a test needs no path to it.
    Named(TokenStream),
}

#[derive(Clone)]
pub struct Variant {
    pub name: Ident,
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub member: Member,
    pub shape: Shape,
}

impl Shape {
    /// The parts of a value. Those of all of an enum's variants are numbered as one list.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Option(inner) => vec![inner],
            Self::Tuple(items) => items.iter().collect(),
            Self::Struct(fields) => fields.iter().map(|field| &field.shape).collect(),
            Self::Enum(_, variants) => variants
                .iter()
                .flat_map(|variant| &variant.fields)
                .map(|field| &field.shape)
                .collect(),
            Self::Bool | Self::List(..) | Self::Skipped | Self::Named(_) => Vec::new(),
        }
    }

    /// The shape with those that are `known` in place of its named types, in the order in which they
    /// first appear. If none are known yet, it fails with the paths of those types.
    pub fn resolved(&self, known: &[TokenStream]) -> Result<Self, Vec<TokenStream>> {
        let (mut shape, mut paths) = (self.clone(), Vec::<TokenStream>::new());
        shape.visit_named(&mut |part| {
            let Self::Named(path) = part else { return };
            let position = paths.iter().position(|other| other.to_string() == path.to_string());
            let tokens = known.get(position.unwrap_or(paths.len()));
            paths.extend(position.is_none().then(|| path.clone()));
            if let Some(inner) =
                tokens.and_then(|it| Self::from_tokens(it.clone(), Span::call_site()))
            {
                *part = inner;
            }
        });
        if known.is_empty() && !paths.is_empty() { Err(paths) } else { Ok(shape) }
    }

    fn visit_named(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        let mut in_fields = |fields: &mut [Field]| {
            fields.iter_mut().for_each(|field| field.shape.visit_named(visit));
        };
        match self {
            Self::Struct(fields) => in_fields(fields),
            Self::Enum(_, variants) => variants.iter_mut().for_each(|it| in_fields(&mut it.fields)),
            Self::Option(inner) => inner.visit_named(visit),
            Self::Tuple(items) => items.iter_mut().for_each(|item| item.visit_named(visit)),
            Self::Named(_) => visit(self),
            Self::Bool | Self::List(..) | Self::Skipped => {}
        }
    }

    /// The values of a [`List`](Self::List). For an integer, a lone range stands for its numbers.
    pub fn list(key: Key, ty: &Type, tokens: &[TokenTree], errors: &mut Errors) -> Parameter {
        let (span, mut parameter) = (key.span, Parameter::new(key, Vec::new(), Origin::Derived));
        let is_integer = type_name(ty).is_some_and(|name| Integer::named(&name).is_some());
        if is_integer && matches!(Phrase::value(tokens).expr.node, Node::Range(..)) {
            parameter.fill_range(tokens, errors);
        } else {
            parameter.fill(tokens, span, &|_| false, errors);
        }
        parameter
    }

    /// Reads back what [`to_tokens`](ToTokens::to_tokens) wrote, with every token at `span`.
    pub fn from_tokens(tokens: TokenStream, span: Span) -> Option<Self> {
        let [only] = &*trees::flat(trees::respanned(tokens, span)) else { return None };
        Self::read(only)
    }

    fn read(token: &TokenTree) -> Option<Self> {
        let inside = |token: &TokenTree| {
            trees::delimited(std::slice::from_ref(token), Delimiter::Parenthesis).map(trees::inside)
        };
        let fields = |tokens: &[TokenTree]| -> Option<Vec<Field>> {
            let field = |[member, shape]: &[TokenTree; 2]| {
                Some(Field {
                    member: syn::parse2(member.clone().into()).ok()?,
                    shape: Self::read(shape)?,
                })
            };
            tokens.as_chunks().0.iter().map(field).collect()
        };
        let tokens = inside(token)?;
        let (kind, rest) = tokens.split_first()?;
        Some(match (&*kind.to_string(), rest) {
            ("bool", []) => Self::Bool,
            ("list", [ty, values]) => {
                Self::List(syn::parse2(trees::stream(&inside(ty)?)).ok()?, inside(values)?)
            }
            ("skipped", []) => Self::Skipped,
            ("option", [inner]) => Self::Option(Self::read(inner)?.into()),
            ("tuple", items) => Self::Tuple(items.iter().map(Self::read).collect::<Option<_>>()?),
            ("struct", members) => Self::Struct(fields(members)?),
            ("enum", [TokenTree::Ident(name), variants @ ..]) => {
                let variant = |pair: &[TokenTree; 2]| {
                    let [TokenTree::Ident(name), members] = pair else { return None };
                    Some(Variant { name: name.clone(), fields: fields(&inside(members)?)? })
                };
                Self::Enum(
                    name.clone(),
                    variants.as_chunks().0.iter().map(variant).collect::<Option<_>>()?,
                )
            }
            _ => return None,
        })
    }
}

impl ToTokens for Shape {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Bool => quote!((bool)),
            Self::List(ty, values) => quote!((list (#ty) (#(#values)*))),
            Self::Skipped | Self::Named(_) => quote!((skipped)),
            Self::Option(inner) => quote!((option #inner)),
            Self::Tuple(items) => quote!((tuple #(#items)*)),
            Self::Struct(fields) => quote!((struct #(#fields)*)),
            Self::Enum(name, variants) => {
                let variants =
                    variants.iter().map(|Variant { name, fields }| quote!(#name (#(#fields)*)));
                quote!((enum #name #(#variants)*))
            }
        });
    }
}

impl ToTokens for Field {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.member.to_tokens(tokens);
        self.shape.to_tokens(tokens);
    }
}
