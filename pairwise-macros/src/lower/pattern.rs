//! Lowers `matches!`. Every alternative must fit some value, or a typo would pass unnoticed.

use std::mem;
use std::rc::Rc;

use pairwise_core::{Comparison, Condition};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Member;

use super::access;
use super::cases::Number;
use super::condition::{Lowered, Lowerer};
use super::naming::{Named, Naming};
use super::variable::Variable;
use crate::syntax::{Binary, Expr, Integer, Node, Path};

/// What a name in a pattern stands for in the pattern's guard.
pub enum Bound<'s> {
    Variable(Rc<Variable<'s>>),
    Number(Number, Option<Integer>),
}

/// One pattern while it is lowered. The names that it binds take effect only in its guard.
struct Matching<'e, 's> {
    guard: Option<&'e Expr>,
    bindings: Vec<(String, Bound<'s>)>,
}

impl<'s> Lowerer<'_, 's> {
    pub fn matches(&mut self, subject: &Expr, pattern: &Expr, guard: Option<&Expr>) -> Lowered {
        self.expect_parameters(subject)?;
        let alternatives = alternatives(pattern).unwrap_or_else(|| vec![pattern]);
        let arms = self.each(alternatives, |this, pattern| {
            let mut matching = Matching { guard, bindings: Vec::new() };
            Ok((this.match_expr(subject, pattern, &mut matching)?, matching.bindings))
        })?;
        let Some(guard) = guard.filter(|_| arms.iter().any(|(_, bound)| !bound.is_empty())) else {
            let matches = Condition::any(arms.into_iter().map(|(matches, _)| matches));
            return Ok(match guard {
                Some(guard) => matches.and(self.condition(guard)?),
                None => matches,
            });
        };
        // Each alternative binds values of its own, and the guard need not fit every one.
        let allows_misses = self.allows_misses || arms.len() > 1;
        let allowed = mem::replace(&mut self.allows_misses, allows_misses);
        let arms = self.each(arms, |this, (matches, bindings)| {
            let outer = this.bindings.len();
            this.bindings.extend(bindings);
            let guard = this.condition(guard);
            this.bindings.truncate(outer);
            Ok(matches.and(guard?))
        });
        self.allows_misses = allowed;
        self.met(Condition::Any(arms?), guard)
    }

    /// Reports a misspelt subject once, rather than for each alternative.
    fn expect_parameters(&mut self, subject: &Expr) -> Lowered<()> {
        match subject.tuple() {
            Some(items) => self.each(items, Self::expect_parameters).map(drop),
            None if self.varies(subject) => Ok(()),
            None => self.expect_variable(subject, "a parameter").map(drop),
        }
    }

    fn match_expr(
        &mut self,
        subject: &Expr,
        pattern: &Expr,
        matching: &mut Matching<'_, 's>,
    ) -> Lowered {
        if let Some(variable) = self.compared(subject)? {
            return self.match_variable(&variable, pattern, matching);
        }
        if is_wildcard(pattern) {
            return Ok(Condition::constant(true));
        }
        if let Some(alternatives) = alternatives(pattern) {
            return self.any(alternatives, matching, &mut |this, one, inner| {
                this.match_expr(subject, one, inner)
            });
        }
        if let Some(subjects) = subject.tuple() {
            let pairs = pattern.tuple().and_then(|patterns| align(patterns, subjects.len()));
            let message = format!("expected a pattern for a tuple of {}", subjects.len());
            let pairs = pairs.ok_or_else(|| self.fail(pattern, message))?;
            let matches = |this: &mut Self, (index, pattern)| {
                this.match_expr(&subjects[index], pattern, matching)
            };
            return self.each(pairs, matches).map(Condition::All);
        }
        if let Some((name, inner)) = self.binding(None, pattern, matching)? {
            let ty = self.type_of(subject);
            matching.bindings.push((name, Bound::Number(self.number(subject, ty)?, ty)));
            return inner.map_or(Ok(Condition::constant(true)), |inner| {
                self.match_expr(subject, inner, matching)
            });
        }
        match pattern.node {
            Node::Range(..) => self.within(subject, pattern),
            _ => self.comparison(pattern, subject, Comparison::Equal, pattern),
        }
    }

    fn match_variable(
        &mut self,
        variable: &Rc<Variable<'s>>,
        pattern: &Expr,
        matching: &mut Matching<'_, 's>,
    ) -> Lowered {
        if is_wildcard(pattern) {
            return Ok(Condition::constant(true));
        }
        if let Some(alternatives) = alternatives(pattern) {
            return self.any(alternatives, matching, &mut |this, one, inner| {
                this.match_variable(variable, one, inner)
            });
        }
        if let Some((name, inner)) = self.binding(Some(variable), pattern, matching)? {
            matching.bindings.push((name, Bound::Variable(Rc::clone(variable))));
            return inner.map_or(Ok(Condition::constant(true)), |inner| {
                self.match_variable(variable, inner, matching)
            });
        }
        match &pattern.node {
            Node::Range(..) => self.between(pattern, &mut |this, comparison, end| {
                this.order(variable, pattern, comparison, end)
            }),
            Node::Call(path, _) | Node::Struct(path, _)
                if !path.name().starts_with(char::is_lowercase) =>
            {
                self.match_fields(variable, pattern, path, matching)
            }
            Node::Path(path) if self.can_match(variable, path) => {
                let named = self.named(variable, pattern)?;
                if !self.check_unit_variant(variable, pattern, &named) {
                    return self.equal(variable, pattern);
                }
                Ok(self.any_of(variable, named.entries))
            }
            _ => self.equal(variable, pattern),
        }
    }

    /// Whether a check can surely use a path as a pattern. `Protocol::TCP` may be a variant or a
    /// constant that no pattern can be, unless it is in a guard, which rustc has accepted.
    fn can_match(&self, variable: &Variable, path: &Path) -> bool {
        let Some(access) = variable.access.as_ref().filter(|own| own.has_shape) else {
            return false;
        };
        let is_in_type =
            matches!(&**path, [.., owner, _] if Some(owner) == access.type_name.as_ref());
        path.is_variant() || self.is_guard() && is_in_type && variable.primitive.is_none()
    }

    /// Alternatives inside a pattern.
    fn any(
        &mut self,
        alternatives: Vec<&Expr>,
        matching: &mut Matching<'_, 's>,
        lower: &mut dyn FnMut(&mut Self, &Expr, &mut Matching<'_, 's>) -> Lowered,
    ) -> Lowered {
        let (first, mut inner) = (alternatives[0], Matching { bindings: Vec::new(), ..*matching });
        let parts = self.each(alternatives, |this, one| lower(this, one, &mut inner))?;
        if matching.guard.is_some() && !inner.bindings.is_empty() {
            return Err(self.refuse(first, "the macro cannot follow a name through an inner `|`"));
        }
        Ok(Condition::Any(parts))
    }

    /// The name that a pattern binds, and the pattern after its `@`. In a rule, a word that the
    /// guard does not use would match everything for no reason, so it must name a value.
    fn binding<'e>(
        &mut self,
        variable: Option<&Variable>,
        pattern: &'e Expr,
        matching: &Matching,
    ) -> Lowered<Option<(String, Option<&'e Expr>)>> {
        if let Node::Binding(name, inner) = &pattern.node {
            return Ok(Some((name.clone(), Some(inner))));
        }
        let Some(word) = pattern.word().filter(|word| !word.starts_with(char::is_uppercase)) else {
            return Ok(None);
        };
        let tokens = matching.guard.map_or(&[][..], |guard| &self.source.tokens[guard.at.clone()]);
        if self.is_guard() || word.starts_with('_') || tokens.iter().any(|token| token.text == word)
        {
            return Ok(Some((word.to_owned(), None)));
        }
        let names_value =
            variable.is_some_and(|own| !own.search(pattern, word, true).entries.is_empty());
        if self.varies(pattern) && !names_value {
            let message =
                format!("in a pattern, `{word}` is a new name that matches anything; use `==`");
            return Err(self.fail(pattern, message));
        }
        Ok(None)
    }

    /// A subject is in a range.
    pub fn within(&mut self, subject: &Expr, range: &Expr) -> Lowered {
        self.expect_parameters(subject)?;
        self.between(range, &mut |this, comparison, end| this.compare(subject, comparison, end))
    }

    fn between(
        &mut self,
        range: &Expr,
        compare: &mut dyn FnMut(&mut Self, Comparison, &Expr) -> Lowered,
    ) -> Lowered {
        let Node::Range(start, end_rule, end) = &range.node else { unreachable!("it is a range") };
        let mut bounds = Vec::new();
        for (end, comparison) in [(start, Comparison::GreaterOrEqual), (end, *end_rule)] {
            if let Some(end) = end {
                bounds.push(compare(self, comparison, end)?);
            }
        }
        self.met(Condition::All(bounds), range)
    }

    /// A pattern for a tuple, a struct or a variant with fields.
    fn match_fields(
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
        let is_variant = |own: &&Expr| own.path().is_some_and(|own| own.agrees(path));
        let holders: Vec<Option<&Expr>> =
            variable.entries.iter().map(|entry| entry.expr.filter(is_variant)).collect();
        let holds = Condition::matching(variable.parameter, holders.iter().map(Option::is_some));
        let mut listed =
            variable.entries.iter().zip(&holders).filter_map(|(own, expr)| Some((own, (*expr)?)));
        let Some((_, example)) = listed.clone().next() else {
            if !variable.is_spelt_out() && self.allows_misses {
                return Err(self.not_evaluated(pattern));
            }
            return self.met(holds, pattern);
        };
        let code = listed
            .find(|(entry, _)| variable.is_enabled(entry))
            .and_then(|(entry, own)| Some(self.path(&entry.cell.phrase.source, own.path()?, path)));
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
        // A constant may be this variant and still not match, which the check of a field can tell.
        if let Some(code) =
            code.filter(|code| !(code.is_empty() || is_refutable && self.checks.len() > checks))
        {
            let values =
                (0..holders.len()).filter(|&entry| holders[entry].is_some()).collect::<Vec<_>>();
            self.check_pattern(variable, path, quote!(#code { .. }), &values);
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

    /// A field of the variant at `path`. `holders` has the entries that are written as that variant.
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
                let name = crate::trees::name(name);
                fields.iter().find(|(own, _)| *own == name).map(|(_, part)| part)
            }
            _ => None,
        };
        let parts: Vec<Option<&Expr>> = holders.iter().map(|holder| part((*holder)?)).collect();
        let mut entries = 0..parts.len();
        if let Some(entry) = entries.find(|&own| holders[own].is_some() && parts[own].is_none()) {
            let value = crate::error::abridged(&variable.entries[entry].spelling(), 100);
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
        if matches!(named.by, Naming::Label | Naming::BareWord) {
            return false;
        }
        let mut entries = named.entries.iter().map(|&entry| &variable.entries[entry]);
        let code = match entries.find(|entry| variable.is_enabled(entry)) {
            Some(entry) => entry
                .expr
                .and_then(Expr::path)
                .map(|own| self.path(&entry.cell.phrase.source, own, path)),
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
        let Some(access) = variable.access.as_ref().filter(|own| own.has_shape) else { return };
        let is_wrapper = |(_, expr): (_, &Expr)| expr.path().is_some_and(Path::is_wrapper);
        if !(path.is_wrapper() && variable.present().all(is_wrapper) && variable.labels.is_some()) {
            // A constant in a pattern does not look through a reference as a variant does.
            let value = access.referent(&access.value);
            let test = access::holds(quote!(match *#value { #pattern => true, _ => false }));
            self.check_equal(variable, test, entries, true);
        }
    }
}

fn alternatives(pattern: &Expr) -> Option<Vec<&Expr>> {
    (pattern.operator() == Some(Binary::Alternative)).then(|| pattern.children())
}

fn is_wildcard(pattern: &Expr) -> bool {
    pattern.word() == Some("_")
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

/// Each pattern with the index of the field that it is for, where a `..` skips some.
fn align(patterns: &[Expr], fields: usize) -> Option<Vec<(usize, &Expr)>> {
    let Some(rest) = patterns.iter().position(Expr::is_rest) else {
        return (patterns.len() == fields).then(|| patterns.iter().enumerate().collect());
    };
    let skipped = (fields + 1).checked_sub(patterns.len())?;
    let after = (rest + skipped..).zip(&patterns[rest + 1..]);
    Some(patterns[..rest].iter().enumerate().chain(after).collect())
}
