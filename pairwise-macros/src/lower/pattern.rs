//! Lowers `matches!`. Every alternative must fit some value, or a typo would pass unnoticed.

use pairwise_core::{Comparison, Condition};

use super::column::Column;
use super::condition::{Lowered, Lowerer};
use crate::error::abridged;
use crate::syntax::{Binary, Expr, Node};

/// For each value of a column, the part of it that a pattern is about, if it has that part.
type Parts<'e> = [Option<&'e Expr>];

impl Lowerer<'_, '_> {
    pub fn matches(&mut self, subject: &Expr, pattern: &Expr) -> Lowered {
        if pattern.word() == Some("_") {
            return self.expect_parameters(subject).map(|()| Condition::constant(true));
        }
        if let Some(alternatives) = alternatives(pattern) {
            self.expect_parameters(subject)?;
            let matches = |this: &mut Self, alternative| this.matches(subject, alternative);
            return self.each(alternatives, matches).map(Condition::Any);
        }
        if let Some(subjects) = subject.tuple() {
            let pairs = pattern.tuple().and_then(|patterns| align(patterns, subjects.len()));
            let message = format!("expected a pattern for a tuple of {}", subjects.len());
            let pairs = pairs.ok_or_else(|| self.fail(pattern, message))?;
            let matches =
                |this: &mut Self, (index, pattern)| this.matches(&subjects[index], pattern);
            return self.each(pairs, matches).map(Condition::All);
        }
        if let Node::Range(start, end_rule, end) = &pattern.node {
            return self.within(subject, pattern, [start, end].map(Option::as_deref), *end_rule);
        }
        match self.column(subject)? {
            Some(column) if is_open(pattern) => {
                let values: Vec<_> =
                    column.cells.iter().map(|cell| Some(&cell.phrase.expr)).collect();
                Ok(column.matching(self.select(column, &values, pattern)?))
            }
            Some(column) => Ok(column.is(column.find(pattern, self.source, self.errors)?)),
            None => self.compare(subject, Comparison::Equal, pattern),
        }
    }

    /// Reports a misspelt subject once, rather than for each alternative.
    fn expect_parameters(&mut self, subject: &Expr) -> Lowered<()> {
        match subject.tuple() {
            Some(items) => self.each(items, Self::expect_parameters).map(drop),
            None if self.varies(subject) => Ok(()),
            None => self.expect_column(subject, "a parameter").map(drop),
        }
    }

    fn within(
        &mut self,
        subject: &Expr,
        range: &Expr,
        ends: [Option<&Expr>; 2],
        end_rule: Comparison,
    ) -> Lowered {
        self.expect_parameters(subject)?;
        let mut bounds = Vec::new();
        for (end, comparison) in ends.into_iter().zip([Comparison::GreaterOrEqual, end_rule]) {
            bounds.extend(end.map(|end| self.compare(subject, comparison, end)).transpose()?);
        }
        let condition = Condition::All(bounds);
        match self.column(subject)? {
            Some(column) if let Some(accepted) = self.truth_table(&condition, column.parameter) => {
                self.some_of(column, range, accepted)
            }
            _ => Ok(condition),
        }
    }

    /// Which of the parts fit a pattern.
    fn select(&mut self, column: &Column, parts: &Parts, pattern: &Expr) -> Lowered<Vec<bool>> {
        let fits = |test: &dyn Fn(&Expr) -> bool| {
            parts.iter().map(|part| part.is_some_and(test)).collect()
        };
        let accepted: Vec<bool> = match &pattern.node {
            _ if pattern.word() == Some("_") => fits(&|_| true),
            _ if let Some(alternatives) = alternatives(pattern) => {
                let each = self.each(alternatives, |this, one| this.select(column, parts, one))?;
                (0..parts.len()).map(|value| each.iter().any(|accepted| accepted[value])).collect()
            }
            Node::Range(start, end_rule, end) => {
                let mut accepted: Vec<bool> = fits(&|_| true);
                for (end, comparison) in [(start, Comparison::GreaterOrEqual), (end, *end_rule)] {
                    let Some(end) = end else { continue };
                    let limit = end.literal().ok_or_else(|| self.not_evaluated(end))?;
                    for (value, part) in
                        parts.iter().enumerate().filter_map(|(v, p)| Some((v, (*p)?)))
                    {
                        let order = part.literal().and_then(|own| own.order(&limit));
                        let order = order.ok_or_else(|| self.undecided(column, value, pattern))?;
                        accepted[value] &= comparison.holds(order);
                    }
                }
                accepted
            }
            Node::Call(_, fields) => self.select_fields(column, parts, pattern, fields)?,
            Node::Struct(_, fields) if fields == "{ .. }" => {
                fits(&|part| part.has_path_of(pattern))
            }
            _ => fits(&|part| part.agrees(pattern)),
        };
        self.some_of(column, pattern, accepted.clone()).map(|_| accepted)
    }

    fn select_fields(
        &mut self,
        column: &Column,
        parts: &Parts,
        pattern: &Expr,
        fields: &[Expr],
    ) -> Lowered<Vec<bool>> {
        for variants in [["Some", "None"], ["Ok", "Err"]] {
            if pattern.head().is_some_and(|head| variants.contains(&head)) {
                self.expect_variants(column, pattern, parts, variants)?;
            }
        }
        let own_fields =
            parts.iter().map(|part| match &(*part).filter(|p| p.has_path_of(pattern))?.node {
                Node::Call(_, own) => Some(&**own),
                _ => None,
            });
        let own_fields: Vec<Option<&[Expr]>> = own_fields.collect();
        let count = own_fields.iter().flatten().next().map_or(0, |own| own.len());
        let pairs = align(fields, count);
        let mut accepted: Vec<bool> =
            own_fields.iter().map(|own| own.is_some() && pairs.is_some()).collect();
        for (index, field) in pairs.into_iter().flatten() {
            let inner: Vec<_> = own_fields.iter().map(|own| (*own)?.get(index)).collect();
            let fits = self.select(column, &inner, field)?;
            accepted.iter_mut().zip(fits).for_each(|(accepted, fits)| *accepted &= fits);
        }
        Ok(accepted)
    }

    /// Fails if a part is written as neither variant, and so might be either.
    pub fn expect_variants(
        &mut self,
        column: &Column,
        test: &Expr,
        parts: &Parts,
        variants: [&str; 2],
    ) -> Lowered<()> {
        let is_known = |part: &Expr| part.head().is_some_and(|head| variants.contains(&head));
        match parts.iter().position(|part| part.is_some_and(|part| !is_known(part))) {
            Some(value) => {
                let ([a, b], name) = (variants, column.name);
                let value = abridged(&column.cells[value].spelling, 100);
                let message = format!(
                    "the macro cannot tell whether `{value}`, a value of `{name}`, is `{a}` or `{b}`"
                );
                Err(self.fail(test, message))
            }
            None => Ok(()),
        }
    }

    fn undecided(
        &mut self,
        column: &Column,
        value: usize,
        pattern: &Expr,
    ) -> crate::error::Reported {
        let value = abridged(&column.cells[value].spelling, 100);
        self.fail(pattern, format!("the macro cannot tell whether `{value}` is in this range"))
    }
}

fn alternatives(pattern: &Expr) -> Option<Vec<&Expr>> {
    matches!(&pattern.node, Node::Chain(_, rest) if rest[0].0 == Binary::Alternative)
        .then(|| pattern.children())
}

/// Whether a pattern can fit more than one value.
fn is_open(pattern: &Expr) -> bool {
    match &pattern.node {
        Node::Range(..) => true,
        Node::Struct(_, fields) => fields == "{ .. }",
        Node::Call(_, fields) => fields.iter().any(is_open),
        _ => pattern.word() == Some("_") || alternatives(pattern).is_some(),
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
