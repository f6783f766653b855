//! Lowers the methods that a rule may call.

use pairwise_core::{Comparison, Condition};

use super::column::Column;
use super::condition::{Lowered, Lowerer};
use crate::error::Reported;
use crate::syntax::{Expr, Literal, Node};

/// The methods whose result is a `bool`.
pub const PREDICATES: [&str; 9] = [
    "contains",
    "ends_with",
    "is_empty",
    "is_err",
    "is_invalid",
    "is_none",
    "is_ok",
    "is_some",
    "starts_with",
];

impl Lowerer<'_, '_> {
    pub fn method(
        &mut self,
        whole: &Expr,
        receiver: &Expr,
        name: &str,
        arguments: &[Expr],
    ) -> Lowered {
        match (name, arguments) {
            ("contains", [needle]) if let Node::List(items) = &receiver.node => {
                let equal = |this: &mut Self, item| this.compare(needle, Comparison::Equal, item);
                // One error for a misspelt parameter, not one for each item.
                if !items.iter().any(|item| self.varies(item))
                    && needle.tuple().is_none()
                    && !self.varies(needle)
                {
                    self.expect_column(needle, "a parameter")?;
                }
                self.each(items, equal).map(Condition::Any)
            }
            ("contains", [needle]) if matches!(receiver.node, Node::Range(..)) => {
                self.matches(needle, receiver)
            }
            ("contains" | "starts_with" | "ends_with", [part]) => {
                let part = match part.literal() {
                    Some(Literal::Text(text)) => text,
                    Some(Literal::Char(character)) => character.to_string(),
                    _ => return Err(self.fail(part, "expected a string literal or a char")),
                };
                self.text_predicate(whole, receiver, |text| match name {
                    "contains" => text.contains(&part),
                    "starts_with" => text.starts_with(&part),
                    _ => text.ends_with(&part),
                })
            }
            ("is_empty", []) => self.text_predicate(whole, receiver, str::is_empty),
            ("is_some", []) => self.variant_predicate(whole, receiver, "Some", "None"),
            ("is_none", []) => self.variant_predicate(whole, receiver, "None", "Some"),
            ("is_ok", []) => self.variant_predicate(whole, receiver, "Ok", "Err"),
            ("is_err", []) => self.variant_predicate(whole, receiver, "Err", "Ok"),
            ("is_invalid", []) => {
                let parameter = self.expect_column(receiver, "a parameter")?.parameter;
                self.is_invalid(whole, Some(parameter))
            }
            _ if PREDICATES.contains(&name) => {
                let count = if name.starts_with("is_") { "no arguments" } else { "one argument" };
                Err(self.fail(whole, format!("`{name}` takes {count}")))
            }
            ("len", []) => {
                Err(self
                    .fail(whole, "this is a number, not a condition; compare it with something"))
            }
            _ => {
                let near = pairwise_core::did_you_mean(name, PREDICATES);
                let advice = if near.is_empty() {
                    "; compare values with `==` or `matches!`"
                } else {
                    &near
                };
                Err(self.fail(whole, format!("the macro cannot call `{name}`{advice}")))
            }
        }
    }

    fn text_predicate(
        &mut self,
        whole: &Expr,
        receiver: &Expr,
        holds: impl Fn(&str) -> bool,
    ) -> Lowered {
        let column = self.expect_column(receiver, "a parameter")?;
        let texts = self.texts(column, receiver)?;
        self.some_of(column, whole, texts.into_iter().map(holds).collect())
    }

    pub fn texts<'c>(&mut self, column: &'c Column, at: &Expr) -> Lowered<Vec<&'c str>> {
        let text = |literal: &'c Literal| {
            if let Literal::Text(text) = literal { Some(&**text) } else { None }
        };
        column.evaluated("a string", text).map_err(|why| self.fail(at, why))
    }

    fn variant_predicate(
        &mut self,
        whole: &Expr,
        receiver: &Expr,
        variant: &str,
        other: &str,
    ) -> Lowered {
        let column = self.expect_column(receiver, "a parameter")?;
        let values: Vec<_> = column.cells.iter().map(|cell| Some(&cell.phrase.expr)).collect();
        self.expect_variants(column, receiver, &values, [variant, other])?;
        let is_variant = |cell: &&crate::attribute::Cell| cell.phrase.expr.head() == Some(variant);
        self.some_of(column, whole, column.cells.iter().map(is_variant).collect())
    }

    /// The condition that a column has an accepted value. A test that no value passes is a typo.
    pub fn some_of(&mut self, column: &Column, test: &Expr, accepted: Vec<bool>) -> Lowered {
        if !accepted.contains(&true) {
            let message =
                format!("no value of `{}` fits `{}`", column.name, self.source.excerpt(&test.at));
            return Err(self.fail(test, message));
        }
        Ok(column.matching(accepted))
    }

    pub fn is_invalid(&mut self, call: &Expr, only: Option<usize>) -> Lowered {
        let mut parts = if only.is_none() { self.columns.rejections.clone() } else { Vec::new() };
        for index in only.map_or(0..self.columns.parameters.len(), |only| only..only + 1) {
            let parameter = &self.columns.parameters[index];
            if parameter.is_broken {
                return Err(Reported);
            }
            if parameter.values.iter().any(|value| value.is_invalid) {
                parts.push(Condition::matching(
                    index,
                    parameter.values.iter().map(|v| v.is_invalid),
                ));
            }
        }
        if parts.is_empty() {
            return Err(
                self.fail(call, "this is never true, as no value here is marked `#[invalid]`")
            );
        }
        Ok(Condition::Any(parts))
    }
}
