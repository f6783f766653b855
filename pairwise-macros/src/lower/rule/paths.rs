//! Writes the paths of a rule as code that rustc can resolve, although a rule may give only a tail.

use std::ops::Range;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::lowerer::Lowerer;
use crate::lower::variable::Entry;
use crate::syntax::{Expr, Node, Path, Source};

impl Lowerer<'_, '_> {
    /// The code of a listed value with its paths as the rule means them, and whether that is surely
    /// the listed value.
    pub fn as_written(&self, entry: &Entry, listed: &Expr, written: &Expr) -> (TokenStream, bool) {
        let (mut edits, mut is_as_listed) = (Vec::new(), true);
        let mut pending = vec![(listed, written)];
        while let Some((listed, written)) = pending.pop() {
            match (listed.path(), written.path()) {
                (Some(listed_path), Some(path))
                    if listed_path.agrees(path) && !listed_path.is_empty() =>
                {
                    let code = self.path(&entry.cell.phrase.source, listed_path, path);
                    let may_be_in_scope =
                        path.len() < listed_path.len() && path.is_constant() && !self.is_guard();
                    let code = match written.node {
                        Node::Path(_) if may_be_in_scope && !path.concat().contains('<') => {
                            in_scope_or(&self.source.code(&path.at, &[]), code)
                        }
                        _ => code,
                    };
                    is_as_listed &= path.len() == listed_path.len() || path.is_variant();
                    edits.push((listed_path.at.clone(), code));
                }
                // Equal literals may differ in shape, as `1 << 4` and `16` do.
                _ if listed.literal().is_some() => continue,
                _ => {}
            }
            pending.extend(listed.children().into_iter().zip(written.children()));
        }
        (entry.code(&edits), is_as_listed)
    }

    /// A path of the rule that agrees with a listed one, and gets from it any start that it lacks.
    /// It keeps the rule's own tokens, so that rustc resolves them and an editor renames them.
    pub fn path(&self, listed_source: &Source, listed: &Path, written: &Path) -> TokenStream {
        let in_rule = self.source.code(&written.at, &[]);
        let is_generic = |path: &Path| path.iter().any(|segment| segment.contains('<'));
        let is_absolute = self.source.tokens[written.at.start].text == "::";
        if is_generic(written) && written.len() <= listed.len() {
            // A rule may leave out the `::` of a turbofish.
            return listed_source.code(&listed.at, &[]);
        }
        if self.is_guard() || is_absolute || written.len() > listed.len() {
            return in_rule;
        }
        let Range { start, end } = listed.at;
        let tail = end.saturating_sub(written.at.len()).max(start)..end;
        match listed_source.spelling(&tail) == self.source.spelling(&written.at) {
            true => listed_source.code(&listed.at, &[(tail, in_rule)]),
            false => listed_source.code(&listed.at, &[]),
        }
    }
}

/// The constant at `path` if the module has one of the same type as `fallback`, or else `fallback`.
/// A glob import hides an item of the block around it, and that item stands in for a missing name.
pub fn in_scope_or(path: &TokenStream, fallback: TokenStream) -> TokenStream {
    let names = path.clone().into_iter().filter_map(|token| match token {
        TokenTree::Ident(name) => Some(name),
        _ => None,
    });
    let mut names: Vec<Ident> = names.collect();
    // An editor should not take the stand-in for the definition.
    names.iter_mut().for_each(|name| name.set_span(Span::call_site()));
    let last = names.pop();
    let stand_in = quote!(pub const #last: () = (););
    let stand_in =
        names.iter().rev().fold(stand_in, |inner, name| quote!(pub mod #name { #inner }));
    quote!({
        use __check::Otherwise as _;
        __check::Either({ #stand_in { use self::*; &#path } }, #fallback).into_choice()
    })
}
