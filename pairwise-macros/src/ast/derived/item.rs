//! Reads the struct or enum under `#[derive(Values)]`.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Error, GenericArgument, GenericParam, PathArguments, Type,
};

use super::shape::{Field, Shape, Variant};
use crate::ast::attribute::{self, Key};
use crate::ast::function::bare;
use crate::error::{Errors, Reported};
use crate::syntax::{Primitive, trees};

pub struct Item {
    pub name: Ident,
    pub visibility: syn::Visibility,
    pub generics: syn::Generics,
    pub shape: Shape,
    /// The type of each of the shape's [parts](Shape::parts).
    pub types: Vec<Type>,
    /// The path of the `pairwise` crate.
    pub facade: TokenStream,
}

impl Item {
    pub fn read(tokens: TokenStream, errors: &mut Errors) -> Result<Self, Reported> {
        let input: DeriveInput = errors.keep(syn::parse2(tokens)).ok_or(Reported)?;
        let mut generics = input.generics.params.iter();
        if let Some(generic) = generics.find(|it| !matches!(it, GenericParam::Lifetime(_))) {
            let message = "a type with `Values` cannot be generic, as its values must be known here; \
                           derive it for a struct of the options alone, or list the values in the test";
            return Err(errors.push(Error::new_spanned(generic, message)));
        }
        let options = marker(&input.attrs, errors);
        if let Some((span, options)) = &options
            && !options.first().is_some_and(|key| trees::is_word(key, "crate"))
        {
            errors.add(*span, "on a type, this takes only `crate = path`; values go on its fields");
        }
        let facade = attribute::facade(options.map_or_default(|(_, it)| trees::stream(&it)));
        let mut reader = Reader { name: &input.ident, types: Vec::new(), errors };
        let shape = match &input.data {
            Data::Struct(data) => Shape::Struct(reader.fields(&data.fields)),
            Data::Enum(data) => Shape::Enum(input.ident.clone(), reader.variants(data)),
            Data::Union(data) => {
                return Err(
                    errors.add(data.union_token.span, "`Values` goes on a struct or an enum")
                );
            }
        };
        let (types, DeriveInput { ident: name, vis: visibility, generics, .. }) =
            (reader.types, input);
        errors.check().map(|()| Self { name, visibility, generics, shape, types, facade })
    }
}

struct Reader<'a> {
    name: &'a Ident,
    types: Vec<Type>,
    errors: &'a mut Errors,
}

impl Reader<'_> {
    fn variants(&mut self, data: &syn::DataEnum) -> Vec<Variant> {
        let mut variants = Vec::new();
        for variant in &data.variants {
            match marker(&variant.attrs, self.errors) {
                Some((_, tokens)) if is_skip(&tokens) => continue,
                Some((span, _)) => {
                    let message = "on a variant, write `#[values(skip)]`; values go on its fields";
                    self.errors.add(span, message);
                }
                None => {}
            }
            variants.push(Variant {
                name: variant.ident.clone(),
                fields: self.fields(&variant.fields),
            });
        }
        if variants.is_empty() {
            let message =
                format!("`{}` has no variants to test, so there would be no tests", self.name);
            self.errors.add(self.name.span(), message);
        }
        variants
    }

    fn fields(&mut self, fields: &syn::Fields) -> Vec<Field> {
        let mut read = Vec::new();
        for (field, member) in fields.iter().zip(fields.members()) {
            let name = member.to_token_stream().to_string();
            let shape = match marker(&field.attrs, self.errors) {
                Some((_, tokens)) if is_skip(&tokens) => Shape::Skipped,
                Some((span, tokens)) => {
                    Shape::list(Key { name, span }, &field.ty, &tokens, self.errors);
                    Shape::List(field.ty.clone().into(), tokens)
                }
                None => self.implied(&field.ty).unwrap_or_else(|| {
                    let message = format!(
                        "the field `{name}` has no values; write `#[values(a, b)]` above it, or \
                         `#[values(skip)]` to leave it its `Default`"
                    );
                    let place =
                        field.ident.as_ref().map_or(field.ty.to_token_stream(), |it| quote!(#it));
                    self.errors.push(Error::new_spanned(place, message));
                    Shape::Skipped
                }),
            };
            self.types.push(field.ty.clone());
            read.push(Field { member, shape });
        }
        read
    }

    /// The shape of a type that needs no list.
    fn implied(&self, ty: &Type) -> Option<Shape> {
        let path = match bare(ty) {
            Type::Tuple(tuple) => {
                return tuple
                    .elems
                    .iter()
                    .map(|it| self.implied(it))
                    .collect::<Option<_>>()
                    .map(Shape::Tuple);
            }
            Type::Path(syn::TypePath { qself: None, path, .. }) => path,
            _ => return None,
        };
        let last = path.segments.last()?;
        let mut arguments = Vec::new();
        if let PathArguments::AngleBracketed(list) = &last.arguments {
            arguments
                .extend(list.args.iter().filter(|it| !matches!(it, GenericArgument::Lifetime(_))));
        }
        let is_recursive = path.is_ident("Self") || path.is_ident(self.name);
        match (&*last.ident.to_string(), &*arguments) {
            ("bool", []) => Some(Shape::Bool),
            ("Option", [GenericArgument::Type(inner)]) => {
                Some(Shape::Option(self.implied(inner)?.into()))
            }
            ("Duration" | "PathBuf", []) => None,
            (name, []) if Primitive::named(name).is_none() && !is_recursive => {
                let (root, names) = (&path.leading_colon, path.segments.iter().map(|it| &it.ident));
                Some(Shape::Named(quote!(#root #(#names)::*)))
            }
            _ => None,
        }
    }
}

/// Where `#[values(..)]` is among some attributes, and what it holds.
fn marker(attributes: &[Attribute], errors: &mut Errors) -> Option<(Span, Vec<TokenTree>)> {
    let mut markers = attributes.iter().filter(|attribute| attribute.path().is_ident("values"));
    let first = markers.next()?;
    if let Some(second) = markers.next() {
        errors.add(second.path().span(), "`#[values]` is repeated; keep one");
    }
    let tokens = first.meta.require_list().map_or_default(|list| list.tokens.clone());
    let tokens = errors.keep(trees::check_nesting(tokens.clone())).map(|()| trees::flat(tokens))?;
    Some((first.path().span(), tokens))
}

fn is_skip(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [only] if trees::is_word(only, "skip"))
}

/// The predicate of the first `#[cfg(..)]` on a listed value, and the item with `answer` in its place.
/// A predicate means something only in the crate of the type, so it is settled there.
pub fn next_cfg(item: &[TokenTree], answer: bool) -> Option<(TokenStream, TokenStream)> {
    settle(item, answer, false)
}

fn settle(tokens: &[TokenTree], answer: bool, is_list: bool) -> Option<(TokenStream, TokenStream)> {
    tokens.iter().enumerate().find_map(|(at, token)| {
        let TokenTree::Group(group) = token else { return None };
        let (inside, before) = (trees::inside(group), at.checked_sub(1).map(|at| &tokens[at]));
        let (predicate, contents) = match &*inside {
            [name, TokenTree::Group(predicate)] if is_list && trees::is_word(name, "cfg") => {
                let predicate = predicate.stream();
                let is_open = predicate.to_string().parse::<bool>().is_err();
                is_open.then(|| (predicate, quote!(cfg(#answer))))?
            }
            _ if is_list => return None,
            _ => {
                settle(&inside, answer, before.is_some_and(|name| trees::is_word(name, "values")))?
            }
        };
        let mut settled = tokens.to_vec();
        settled[at] = trees::regrouped(group, contents).into();
        Some((predicate, trees::stream(&settled)))
    })
}
