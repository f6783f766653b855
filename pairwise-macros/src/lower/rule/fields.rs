//! Lowers a pattern that names a variant or a struct, or is a tuple, and looks into its fields.

use std::rc::Rc;

use pairwise_core::Condition;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Member;

use super::lowerer::{Lowered, Lowerer};
use super::pattern::{Matching, align, is_wildcard};
use crate::error::abridged;
use crate::lower::variable::Variable;
use crate::lower::variable::access;
use crate::lower::variable::{Named, NamedBy};
use crate::syntax::{Expr, Node, Path, trees};

impl<'s> Lowerer<'_, 's> {
    /// A pattern for a tuple, a struct or a variant with fields.
    pub fn match_fields(
        &mut self,
        variable: &Variable<'s>,
        pattern: &Expr,
        path: &Path,
        matching: &mut Matching<'_, 's>,
    ) -> Lowered {
        let whole = variable.search(pattern, &self.source.spelling(&pattern.at), false).entries;
        if whole.is_empty() {
            for variants in [["Some", "None"], ["Ok", "Err"]] {
                if variants.contains(&path.name()) {
                    self.expect_variants(variable, pattern, variants)?;
                }
            }
        }
        if variable
            .present()
            .any(|(_, listed)| !listed.path().is_some_and(|it| it.is_empty() || it.is_variant()))
        {
            self.require_clear(variable, pattern)?;
        }
        let is_variant = |listed: &&Expr| listed.path().is_some_and(|listed| listed.agrees(path));
        let holders: Vec<Option<&Expr>> =
            variable.entries.iter().map(|entry| entry.expr.filter(is_variant)).collect();
        let holds = Condition::matching(variable.parameter, holders.iter().map(Option::is_some));
        let mut listed = variable
            .entries
            .iter()
            .zip(&holders)
            .filter_map(|(entry, expr)| Some((entry, (*expr)?)));
        let Some((_, example)) = listed.clone().next() else {
            if !variable.is_spelt_out() && self.allows_misses {
                return Err(self.not_evaluated(pattern));
            }
            return self.met(holds, pattern);
        };
        let code =
            listed.find(|(entry, _)| variable.is_enabled(entry)).and_then(|(entry, holder)| {
                Some(self.path(&entry.cell.phrase.source, holder.path()?, path))
            });
        let fields = fields(pattern, example)
            .ok_or_else(|| self.fail(pattern, "this has the wrong number of fields"))?;
        let (mut parts, checks) = (vec![holds], self.checks.len());
        let mut is_refutable = false;
        for (member, inner) in fields.into_iter().filter(|(_, inner)| !is_wildcard(inner)) {
            let field = self.field(variable, &holders, code.as_ref(), &member, inner)?;
            let part = self.match_variable(&Rc::new(field), inner, matching)?;
            is_refutable |= part != Condition::constant(true);
            parts.push(part);
        }
        // A listed constant may be this variant too, so the variant is checked, unless the check of a
        // field does that already.
        let is_settled = is_refutable && self.checks.len() > checks;
        if let Some(code) = code.filter(|_| !is_settled) {
            let entries: Vec<usize> =
                (0..holders.len()).filter(|&entry| holders[entry].is_some()).collect();
            let shape = if path.is_empty() { quote!((..)) } else { quote!(#code { .. }) };
            self.check_pattern(variable, path, shape, &entries);
        }
        let mut condition = self.met(Condition::All(parts), pattern)?;
        if self.joins_aliases
            && !whole.is_empty()
            && variable.entries.len() > variable.listed.values.len()
        {
            condition = condition.or(variable.any_form_of(&whole));
        }
        Ok(condition)
    }

    /// A field of the variant at `path`. `holders` has the entries written as that variant.
    fn field(
        &mut self,
        variable: &Variable<'s>,
        holders: &[Option<&'s Expr>],
        path: Option<&TokenStream>,
        member: &Member,
        pattern: &Expr,
    ) -> Lowered<Variable<'s>> {
        let part = |holder: &'s Expr| match (&holder.node, member) {
            (Node::Call(_, items), Member::Unnamed(position)) => items.get(position.index as usize),
            (Node::Struct(_, fields), Member::Named(name)) => {
                let name = trees::name(name);
                fields.iter().find(|(field, _)| *field == name).map(|(_, part)| part)
            }
            _ => None,
        };
        let parts: Vec<Option<&Expr>> = holders.iter().map(|holder| part((*holder)?)).collect();
        let mut entries = 0..parts.len();
        if let Some(entry) =
            entries.find(|&entry| holders[entry].is_some() && parts[entry].is_none())
        {
            let value = abridged(&variable.entries[entry].spelling(), 100);
            return Err(
                self.refuse(pattern, format!("the macro cannot see this field of `{value}`"))
            );
        }
        let access = variable.access.as_ref().zip(path);
        let access = access.and_then(|(access, path)| access.field(path, member, pattern.at.start));
        let name = match member {
            Member::Named(name) => format!("{}.{name}", variable.name),
            Member::Unnamed(position) => format!("{}.{}", variable.name, position.index),
        };
        Ok(variable.field(name, parts, access))
    }

    /// Checks a path that can be a pattern by matching it. Returns whether `wanted` is a path.
    pub fn check_unit_variant(
        &mut self,
        variable: &Variable,
        wanted: &Expr,
        named: &Named,
    ) -> bool {
        let Node::Path(path) = &wanted.node else { return false };
        if matches!(named.by, NamedBy::Label | NamedBy::BareWord) {
            return false;
        }
        let mut entries = named.entries.iter().map(|&entry| &variable.entries[entry]);
        let code = match entries.find(|entry| variable.is_enabled(entry)) {
            Some(entry) => entry
                .expr
                .and_then(Expr::path)
                .map(|listed| self.path(&entry.cell.phrase.source, listed, path)),
            None => self.is_guard().then(|| self.source.code(&path.at, &[])),
        };
        if let Some(code) = code {
            self.check_pattern(variable, path, code, &named.entries);
        }
        true
    }

    fn check_pattern(
        &mut self,
        variable: &Variable,
        path: &Path,
        pattern: TokenStream,
        entries: &[usize],
    ) {
        let Some(access) = variable.access.as_ref().filter(|access| access.has_shape) else {
            return;
        };
        let is_wrapper = |(_, expr): (_, &Expr)| expr.path().is_some_and(Path::is_wrapper);
        if !(path.is_wrapper() && variable.present().all(is_wrapper) && variable.labels.is_some()) {
            // A constant in a pattern does not look through a reference as a variant does.
            let value = access.referent(&access.value);
            let test = access::holds(quote!(match *#value { #pattern => true, _ => false }));
            self.check_equal(variable, test, entries, true);
        }
    }
}

/// The patterns for the fields of a variant, of which `example` is a listed value.
fn fields<'e>(pattern: &'e Expr, example: &Expr) -> Option<Vec<(Member, &'e Expr)>> {
    match &pattern.node {
        Node::Struct(_, fields) => {
            let named = fields.iter().filter(|(_, inner)| !inner.is_rest());
            let member = |(name, inner): &'e (String, Expr)| {
                let raw = format!("r#{name}");
                let member: Member = syn::parse_str(name).or_else(|_| syn::parse_str(&raw)).ok()?;
                Some((member, inner))
            };
            named.map(member).collect()
        }
        _ => {
            let Node::Call(_, patterns) = &pattern.node else { return None };
            let member = |index: usize| {
                Member::Unnamed(syn::Index { index: index as u32, span: Span::call_site() })
            };
            let pairs = align(patterns, example.children().len())?;
            Some(pairs.into_iter().map(|(index, inner)| (member(index), inner)).collect())
        }
    }
}
