//! Lowers the parts of a rule that are true or false.

use std::fmt::Display;

use pairwise_core::Condition;

use super::column::{Column, Columns};
use super::method::PREDICATES;
use crate::error::{Errors, Reported};
use crate::syntax::{Binary, Expr, Literal, Node, Source};

pub type Lowered<T = Condition> = Result<T, Reported>;

pub struct Lowerer<'a, 's> {
    pub columns: &'a Columns<'s>,
    pub source: &'a Source,
    pub errors: &'a mut Errors,
}

impl<'a, 's> Lowerer<'a, 's> {
    pub fn rule(&mut self, expr: &Expr) -> Lowered {
        if self.errors.is_full() {
            return Err(Reported);
        }
        let condition = self.condition(expr)?;
        if condition.parameters().is_empty() {
            return Err(self.fail(expr, "this names no parameter, so it is the same in every row"));
        }
        Ok(condition)
    }

    pub fn condition(&mut self, expr: &Expr) -> Lowered {
        match &expr.node {
            Node::Literal(Literal::Bool(truth)) => Ok(Condition::constant(*truth)),
            Node::Not(inner) => Ok(!self.condition(inner)?),
            Node::Chain(first, rest) => self.chain(expr, first, rest),
            Node::Compare(left, comparison, right) => self.compare(left, *comparison, right),
            Node::If(condition, then, otherwise) => {
                let (condition, then) = (self.condition(condition), self.condition(then));
                match otherwise {
                    Some(otherwise) => {
                        let otherwise = self.condition(otherwise);
                        Ok(condition?.then_else(then?, otherwise?))
                    }
                    None => Ok(condition?.implies(then?)),
                }
            }
            Node::Matches(subject, pattern, guard) => {
                let matches = self.matches(subject, pattern);
                match guard {
                    Some(guard) => Ok(Condition::all([matches?, self.condition(guard)?])),
                    None => matches,
                }
            }
            Node::Method(receiver, name, arguments) => self.method(expr, receiver, name, arguments),
            Node::Call(path, none) if *path == ["is_invalid"] && none.is_empty() => {
                self.is_invalid(expr, None)
            }
            _ => self.flag(expr),
        }
    }

    /// A `bool` parameter on its own.
    fn flag(&mut self, expr: &Expr) -> Lowered {
        let column = self.expect_column(expr, "a condition")?;
        if column.literals.iter().any(|literal| !matches!(literal, Some(Literal::Bool(_)))) {
            let (name, example) = (column.name, &column.cells[0].spelling);
            let message =
                format!("`{name}` is not a bool; compare it, as in `{name} == {example}`");
            return Err(self.fail(expr, message));
        }
        Ok(column.matching(column.literals.iter().map(|l| *l == Some(Literal::Bool(true)))))
    }

    fn chain(&mut self, whole: &Expr, first: &Expr, rest: &[(Binary, Expr)]) -> Lowered {
        let operator = rest[0].0;
        if !matches!(operator, Binary::And | Binary::Or | Binary::Implies) {
            let message = if operator == Binary::Alternative {
                "`|` is for patterns; write `||`, or `matches!(parameter, A | B)`"
            } else {
                "this is a number, not a condition; compare it with something"
            };
            return Err(self.fail(whole, message));
        }
        let operands = [first].into_iter().chain(rest.iter().map(|(_, operand)| operand));
        let mut parts = self.each(operands, Self::condition)?;
        if operator == Binary::Implies {
            // `a => b => c` is `a => (b => c)`.
            let last = parts.pop();
            parts = parts.into_iter().map(|premise| !premise).chain(last).collect();
        }
        Ok(if operator == Binary::And { Condition::All(parts) } else { Condition::Any(parts) })
    }

    /// Lowers every item, so that all their errors are reported.
    pub fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut lower: impl FnMut(&mut Self, I) -> Lowered<T>,
    ) -> Lowered<Vec<T>> {
        let mut lowered = Vec::new();
        for item in items {
            lowered.push(if self.errors.is_full() { Err(Reported) } else { lower(self, item) });
        }
        lowered.into_iter().collect()
    }

    /// The column that this is the name of.
    pub fn column(&self, expr: &Expr) -> Lowered<Option<&'a Column<'s>>> {
        expr.word().and_then(|name| self.columns.get(name)).map(Column::usable).transpose()
    }

    pub fn expect_column(&mut self, expr: &Expr, expected: &str) -> Lowered<&'a Column<'s>> {
        if let Some(column) = self.column(expr)? {
            return Ok(column);
        }
        let found = self.source.excerpt(&expr.at);
        let message = match (&expr.node, expr.word()) {
            (_, Some("is_invalid")) => "write this as `is_invalid()`".to_owned(),
            (_, Some(name)) => self.columns.unknown(name),
            (Node::Opaque(text), _) if text.starts_with("cfg!") => {
                "a rule cannot use `cfg!`; put `#[cfg(..)]` on the values".to_owned()
            }
            (Node::Call(path, _), _) if let Some(name) = path.last() => {
                format!(
                    "the macro cannot call `{name}`{}",
                    pairwise_core::did_you_mean(name, ["is_invalid"])
                )
            }
            (Node::List(_), _) => {
                format!("expected {expected}; write a parameter's name without brackets")
            }
            _ => format!("expected {expected}, found `{found}`"),
        };
        Err(self.fail(expr, message))
    }

    /// Whether it depends on the row.
    pub fn varies(&self, expr: &Expr) -> bool {
        match &expr.node {
            Node::Path(_) => expr.word().is_some_and(|name| self.columns.get(name).is_some()),
            Node::Call(path, _) if *path == ["is_invalid"] => true,
            _ => expr.children().into_iter().any(|child| self.varies(child)),
        }
    }

    /// Whether its form alone shows that it is true or false.
    pub fn is_condition(&self, expr: &Expr) -> bool {
        match &expr.node {
            Node::Not(_)
            | Node::Compare(..)
            | Node::Matches(..)
            | Node::Literal(Literal::Bool(_)) => true,
            Node::Chain(_, rest) => matches!(rest[0].0, Binary::And | Binary::Or | Binary::Implies),
            Node::Method(_, name, _) => PREDICATES.contains(&name.as_str()),
            Node::Call(path, _) => *path == ["is_invalid"],
            Node::If(_, then, _) => self.is_condition(then),
            _ => {
                matches!(self.column(expr), Ok(Some(c)) if matches!(c.common_literal(), Some(Literal::Bool(_))))
            }
        }
    }

    /// Reports something that is neither a parameter nor made of literals.
    pub fn not_evaluated(&mut self, expr: &Expr) -> Reported {
        let message = match expr.word() {
            Some(name) if name.starts_with(char::is_lowercase) => self.columns.unknown(name),
            _ => format!(
                "the macro cannot evaluate `{}`; write a literal",
                self.source.excerpt(&expr.at)
            ),
        };
        self.fail(expr, message)
    }

    pub fn fail(&mut self, expr: &Expr, message: impl Display) -> Reported {
        self.errors.push(self.source.error(&expr.at, message))
    }
}
