//! Lowers `==`, `<` and the other comparisons, by what stands on each side.

use pairwise_core::{Comparison, Condition, Term, did_you_mean};

use super::column::Column;
use super::condition::{Lowered, Lowerer};
use crate::error::Reported;
use crate::syntax::{Expr, Literal, Node};

impl Lowerer<'_, '_> {
    pub fn compare(&mut self, left: &Expr, comparison: Comparison, right: &Expr) -> Lowered {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let oriented =
            |equal: Condition| if comparison == Comparison::Equal { equal } else { !equal };
        match (self.column(left)?, self.column(right)?) {
            (Some(a), Some(b)) if is_equality => {
                self.equal_columns(a, b, left, right).map(oriented)
            }
            (Some(a), Some(b)) => self.order_columns(a, comparison, b, left, right),
            (Some(column), None) if !self.varies(right) && is_equality => {
                Ok(oriented(column.is(column.find(right, self.source, self.errors)?)))
            }
            (Some(column), None) if !self.varies(right) => {
                self.order(column, left, comparison, right)
            }
            (None, Some(_)) if !self.varies(left) => {
                self.compare(right, comparison.mirrored(), left)
            }
            _ if !self.varies(left) && !self.varies(right) => Err(self.no_parameter(left, right)),
            _ if is_equality && (self.is_condition(left) || self.is_condition(right)) => {
                // The second is copied, so it must be the shorter, or nesting would double the size.
                let (long, short) =
                    if left.at.len() < right.at.len() { (right, left) } else { (left, right) };
                let (long, short) = (self.condition(long), self.condition(short)?);
                Ok(oriented(long?.then_else(short.clone(), !short)))
            }
            (Some(column), None)
                if column.literals.iter().any(|l| !matches!(l, Some(Literal::Integer(..))))
                    && let Node::If(condition, then, Some(otherwise)) = &right.node =>
            {
                let condition = self.condition(condition);
                let (then, otherwise) = (
                    self.compare(left, comparison, then),
                    self.compare(left, comparison, otherwise),
                );
                Ok(condition?.then_else(then?, otherwise?))
            }
            _ => match (left.tuple(), right.tuple()) {
                (Some(a), Some(b)) if is_equality && a.len() == b.len() => {
                    let equal = |this: &mut Self, (a, b)| this.compare(a, Comparison::Equal, b);
                    self.each(a.iter().zip(b), equal).map(Condition::All).map(oriented)
                }
                _ => self.compare_numbers(left, comparison, right),
            },
        }
    }

    fn equal_columns(&mut self, a: &Column, b: &Column, left: &Expr, right: &Expr) -> Lowered {
        let whole = left.at.start..right.at.end;
        if let (Some(x), Some(y)) = (a.common_literal(), b.common_literal())
            && x.order(y).is_none()
        {
            return Err(self.errors.push(self.source.error(&whole, a.mismatch(x, b.name, y))));
        }
        // Equal values get one number: the index of the first of them in `a`.
        let mut numbers: Vec<i128> = (0..).take(a.cells.len()).collect();
        let mut others = Vec::new();
        for cell in &b.cells {
            let mut equal = a.search(&cell.phrase.expr, &cell.spelling).0;
            equal.retain(|&value| {
                let own = a.cells[value];
                own.spelling == cell.spelling || own.phrase.expr.agrees(&cell.phrase.expr)
            });
            let number = equal.first().map_or(-1, |&first| numbers[first]);
            equal.into_iter().for_each(|value| numbers[value] = number);
            others.push(number);
        }
        if others.iter().all(|&number| number < 0) {
            let message =
                format!("`{}` and `{}` share no value, so they are never equal", a.name, b.name);
            return Err(self.errors.push(self.source.error(&whole, message)));
        }
        let a = Term::Lookup { parameter: a.parameter, numbers };
        let b = Term::Lookup { parameter: b.parameter, numbers: others };
        Ok(Condition::compare(a, Comparison::Equal, b))
    }

    fn order_columns(
        &mut self,
        a: &Column,
        comparison: Comparison,
        b: &Column,
        left: &Expr,
        right: &Expr,
    ) -> Lowered {
        let own = a.evaluated("a literal", Some).map_err(|why| self.fail(left, why))?;
        let (own, others) =
            (self.ordered_like(a, left, own[0])?, self.ordered_like(b, right, own[0])?);
        let order = |x: &&Literal, y: &&Literal| x.order(y).unwrap_or(std::cmp::Ordering::Equal);
        Ok(Condition::compare_parameters(
            (a.parameter, &own),
            comparison,
            (b.parameter, &others),
            order,
        ))
    }

    /// Orders a column against a literal, or against one of its own values by name.
    fn order(
        &mut self,
        column: &Column,
        subject: &Expr,
        comparison: Comparison,
        bound: &Expr,
    ) -> Lowered {
        let own = column.evaluated("a literal", Some).map_err(|why| self.fail(subject, why))?;
        let spelling = self.source.excerpt(&bound.at);
        let named = || column.search(bound, &spelling).0.first().map(|&value| own[value].clone());
        let limit = bound.literal().or_else(named).ok_or_else(|| self.not_evaluated(bound))?;
        if let Some(misfit) = own.iter().find(|literal| literal.order(&limit).is_none()) {
            return Err(self.fail(bound, column.mismatch(misfit, &spelling, &limit)));
        }
        Ok(column
            .matching(own.iter().map(|own| own.order(&limit).is_some_and(|o| comparison.holds(o)))))
    }

    fn ordered_like<'c>(
        &mut self,
        column: &'c Column,
        at: &Expr,
        like: &Literal,
    ) -> Lowered<Vec<&'c Literal>> {
        let alike = |literal: &'c Literal| literal.order(like).map(|_| literal);
        column.evaluated(like.kind(), alike).map_err(|why| self.fail(at, why))
    }

    /// Blames the side of a comparison that was most likely meant as a parameter.
    fn no_parameter(&mut self, left: &Expr, right: &Expr) -> Reported {
        let is_near = |name: &str| !did_you_mean(name, self.columns.names()).is_empty();
        let mut words = Vec::new();
        let mut pending = vec![right, left];
        while let Some(expr) = pending.pop() {
            words.extend(expr.word().map(|word| (expr, word)));
            pending.extend(expr.children().into_iter().rev());
        }
        match words.iter().take(10).find(|(_, word)| is_near(word)).or(words.first()) {
            Some((expr, word)) => self.fail(expr, self.columns.unknown(word)),
            None => {
                let message = "this comparison names no parameter, so it is the same in every row";
                self.errors.push(self.source.error(&(left.at.start..right.at.end), message))
            }
        }
    }
}
