//! Lowers `matches!`. Every alternative must fit some value, or a typo would pass unnoticed.

use std::mem;
use std::rc::Rc;

use pairwise_core::{Comparison, Condition};

use super::lowerer::{Bound, Lowered, Lowerer};
use crate::lower::variable::Variable;
use crate::syntax::{Binary, Expr, Node, Path};

/// One pattern while it is lowered. The names that it binds take effect only in its guard.
#[derive(Default)]
pub struct Matching<'e, 's> {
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
        if let Some(node) = self.compound_named(subject) {
            return self.match_part(node, pattern, matching);
        }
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

    pub fn match_variable(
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
                match self.compound(&variable.name) {
                    Some(node) => self.match_part(node, pattern, matching),
                    None => self.match_fields(variable, pattern, path, matching),
                }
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
        let Some(access) = variable.access.as_ref().filter(|access| access.has_shape) else {
            return false;
        };
        let is_in_type =
            matches!(&**path, [.., owner, _] if Some(owner) == access.type_name.as_ref());
        path.is_variant() || self.is_guard() && is_in_type && variable.primitive.is_none()
    }

    /// Alternatives inside a pattern.
    pub fn any(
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
        let names_value = variable
            .is_some_and(|variable| !variable.search(pattern, word, true).entries.is_empty());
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
}

pub fn alternatives(pattern: &Expr) -> Option<Vec<&Expr>> {
    (pattern.operator() == Some(Binary::Alternative)).then(|| pattern.children())
}

pub fn is_wildcard(pattern: &Expr) -> bool {
    pattern.word() == Some("_")
}

/// Each pattern with the index of the field that it is for, where a `..` skips some.
pub fn align(patterns: &[Expr], fields: usize) -> Option<Vec<(usize, &Expr)>> {
    let Some(rest) = patterns.iter().position(Expr::is_rest) else {
        return (patterns.len() == fields).then(|| patterns.iter().enumerate().collect());
    };
    let skipped = (fields + 1).checked_sub(patterns.len())?;
    let after = (rest + skipped..).zip(&patterns[rest + 1..]);
    Some(patterns[..rest].iter().enumerate().chain(after).collect())
}
