//! The code that builds an argument that is written as `Type::*`.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::derive::accessor;
use super::source::{RowSource, cells};
use crate::ast::attribute::FormId;
use crate::bind::{Column, Derived, Node, Source, Spec, Step};

pub struct Builder<'a> {
    pub spec: &'a Spec,
    pub support: &'a Ident,
    pub source: RowSource<'a>,
    /// The code of the row's value in a column.
    pub value: &'a dyn Fn(Column) -> TokenStream,
}

impl Builder<'_> {
    /// `unwrap` takes a value out of a `Result`.
    pub fn argument(
        &self,
        derived: &Derived,
        unwrap: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (path, support, choice) = (&derived.path, self.support, self.choice(&derived.root));
        let span = Span::call_site().located_at(derived.key.span);
        let built = unwrap(quote_spanned!(span=> <#path as #support::Values>::build(&#choice)));
        let (whole, mut changes) = (Ident::new("__whole", Span::mixed_site()), TokenStream::new());
        self.replace(
            &derived.root,
            &quote!(::core::option::Option::Some(&mut #whole)),
            &mut changes,
        );
        if changes.is_empty() {
            built
        } else {
            quote!({ let mut #whole = #built; #changes #whole })
        }
    }

    /// The `Choice` that says which value a part has.
    fn choice(&self, node: &Node) -> TokenStream {
        let support = self.support;
        let parts = node.parts.iter().map(|part| self.choice(part));
        let parts = quote!(&[#(#parts),*]);
        let (Source::Indices(indices), Some(column)) = (&node.source, self.spec.column(&node.name))
        else {
            return match node.source {
                Source::Replaced => quote!(#support::Choice::FIRST),
                _ => quote!(#support::Choice(0, #parts)),
            };
        };
        let levels = indices.iter().map(Vec::len).max().unwrap_or(1);
        let mut choice = TokenStream::new();
        for level in (0..levels).rev() {
            // An absent value is not built, so any index will do.
            let index = |id: FormId| {
                let first = indices.get(id.value).and_then(|indices| indices.get(level));
                Literal::usize_unsuffixed(first.map_or(0, |first| first + id.form))
            };
            let index = match (self.source.cell(column.parameter), self.source) {
                (None, RowSource::Running { forms, .. }) => {
                    let (all, cells) =
                        (forms[column.parameter].iter().copied().map(index), cells());
                    let parameter = column.parameter;
                    quote!([#(#all),*][#cells[#parameter]])
                }
                (id, _) => quote::ToTokens::into_token_stream(index(id.unwrap_or_default())),
            };
            let inside = if choice.is_empty() { parts.clone() } else { quote!(&[#choice]) };
            choice = quote!(#support::Choice(#index, #inside));
        }
        choice
    }

    /// Adds the statements that set the parts that the attribute has other values for. `holder` is an
    /// `Option` of a reference to the node, which a row without its variant does not have.
    fn replace(&self, node: &Node, holder: &TokenStream, changes: &mut TokenStream) {
        let field = Ident::new("__field", Span::mixed_site());
        if let (Source::Replaced, Some(column)) = (&node.source, self.spec.column(&node.name)) {
            let value = (self.value)(column);
            changes.extend(
                quote!(if let ::core::option::Option::Some(#field) = #holder { *#field = #value; }),
            );
        }
        for (position, part) in node.parts.iter().enumerate().filter(|(_, part)| is_changed(part)) {
            let (method, item) = (accessor(position), Literal::usize_unsuffixed(position));
            let step = match part.step {
                Step::Field => quote!(and_then(|#field| #field.#method())),
                Step::Item => quote!(map(|#field| &mut #field.#item)),
                Step::Some => quote!(and_then(|#field| #field.as_mut())),
            };
            self.replace(part, &quote!(#holder.#step), changes);
        }
    }
}

fn is_changed(node: &Node) -> bool {
    matches!(node.source, Source::Replaced) || node.parts.iter().any(is_changed)
}
