//! Lowers the parts of a rule that are true or false.

use std::mem;
use std::rc::Rc;

use pairwise_core::{Comparison, Condition};
use quote::quote;

use super::lowerer::{Lowered, Lowerer};
use super::method::PREDICATES;
use crate::error::{Reported, abridged};
use crate::lower::variable::{Entry, Variable};
use crate::syntax::{Binary, Expr, Literal, Node};

impl<'s> Lowerer<'_, 's> {
    pub fn rule(&mut self, expr: &Expr) -> Lowered {
        if self.errors.is_full() {
            return Err(Reported);
        }
        let condition = self.condition(expr)?;
        let condition = self.where_present(expr, condition);
        if condition.parameters().is_empty() {
            return Err(self.fail(expr, "this names no parameter, so it is the same in every row"));
        }
        if self.is_guard() {
            return Ok(self.without_faults(condition));
        }
        self.check_overflow(&condition);
        Ok(condition)
    }

    pub fn condition(&mut self, expr: &Expr) -> Lowered {
        let outer = mem::replace(&mut self.comparison, expr.at.clone());
        let condition = match &expr.node {
            Node::Literal(Literal::Bool(truth)) => Ok(Condition::constant(*truth)),
            Node::Not(inner) => self.condition(inner).map(|inner| !inner),
            Node::Chain(..) => self.chain(expr),
            Node::Compare(left, comparison, right) => {
                self.comparison(expr, left, *comparison, right)
            }
            Node::If(condition, then, otherwise) => {
                self.branch(condition, then, otherwise.as_deref())
            }
            Node::Matches(subject, pattern, guard) => {
                self.matches(subject, pattern, guard.as_deref())
            }
            Node::Method(receiver, name, arguments) => self.method(expr, receiver, name, arguments),
            _ if self.is_invalid_call(expr) => self.is_invalid(expr, None),
            _ => self.flag(expr),
        };
        self.comparison = outer;
        condition
    }

    fn branch(&mut self, condition: &Expr, then: &Expr, otherwise: Option<&Expr>) -> Lowered {
        let (condition, then) = (self.condition(condition), self.condition(then));
        match otherwise.map(|otherwise| self.condition(otherwise)) {
            Some(otherwise) => Ok(condition?.then_else(then?, otherwise?)),
            None => Ok(condition?.implies(then?)),
        }
    }

    /// A `bool` parameter on its own.
    fn flag(&mut self, expr: &Expr) -> Lowered {
        let variable = self.expect_variable(expr, "a condition")?;
        if !matches!(variable.common_literal(), Some(Literal::Bool(_))) {
            let example = variable.present().next().map(|(entry, _)| entry.spelling());
            let (name, example) = (&variable.name, example.unwrap_or_default());
            let message =
                format!("`{name}` is not a bool; compare it, as in `{name} == {example}`");
            return Err(self.fail(expr, message));
        }
        let condition = variable.such_that(&|entry| entry.literal == Some(Literal::Bool(true)));
        if !variable.is_exact {
            self.check_against(&variable, Comparison::Equal, &quote!(true), &condition);
        }
        Ok(condition)
    }

    fn chain(&mut self, chain: &Expr) -> Lowered {
        let operator = chain.operator().expect("a chain has an operator");
        let operands = chain.children();
        let is_bitwise = matches!(operator, Binary::BitAnd | Binary::BitOr | Binary::BitXor);
        let is_number = |operand: &&Expr| operand.integer(None).is_ok();
        if is_bitwise && operands.iter().any(is_number)
            || operator.is_shift()
            || matches!(operator, Binary::Arithmetic(_))
        {
            return Err(
                self.fail(chain, "this is a number, not a condition; compare it with something")
            );
        }
        let mut parts = self.each(operands, Self::condition)?;
        Ok(match operator {
            Binary::And | Binary::BitAnd => Condition::All(parts),
            Binary::BitXor => self.parity(chain, parts)?,
            Binary::Implies => {
                // `a => b => c` is `a => (b => c)`.
                let last = parts.pop();
                Condition::any(parts.into_iter().map(|premise| !premise).chain(last))
            }
            _ => Condition::Any(parts),
        })
    }

    pub fn expect_variable(&mut self, expr: &Expr, expected: &str) -> Lowered<Rc<Variable<'s>>> {
        if let Some(variable) = self.variable(expr)? {
            return Ok(variable);
        }
        let found = self.source.excerpt(&expr.at);
        let message = match (&expr.node, expr.word()) {
            (_, Some("is_invalid")) => "write this as `is_invalid()`".to_owned(),
            (_, Some(name)) if self.bound(expr).is_none() => self.variables.unknown(name),
            (Node::Opaque(text), _) if text.starts_with("cfg!") => {
                "a rule cannot use `cfg!`; put `#[cfg(..)]` on the values".to_owned()
            }
            (Node::Call(path, _), _) if !path.is_empty() => {
                let near = pairwise_core::internal::did_you_mean(path.name(), ["is_invalid"]);
                return Err(
                    self.refuse(expr, format!("the macro cannot call `{}`{near}", path.name()))
                );
            }
            (Node::Field(..), _)
                if let Some(name) = expr.dotted_name()
                    && self.is_in_derived(&name) =>
            {
                self.variables.unknown(&name)
            }
            (Node::Field(..), _) => return Err(self.refuse(expr, "the macro cannot read a field")),
            (Node::List(_), _) => {
                format!("expected {expected}; write a parameter's name without brackets")
            }
            _ => format!("expected {expected}, found `{found}`"),
        };
        Err(self.fail(expr, message))
    }

    /// Whether a name has the form of a field of a derived type, and is not inside one that is listed.
    fn is_in_derived(&self, name: &str) -> bool {
        name.rsplit_once('.').is_some_and(|(owner, _)| self.compound(owner).is_some())
    }

    /// Whether it depends on the row.
    pub fn varies(&self, expr: &Expr) -> bool {
        self.bound(expr).is_some()
            || !matches!(self.variable(expr), Ok(None))
            || self.compound_named(expr).is_some()
            || self.is_invalid_call(expr)
            || !expr.dotted_name().is_some_and(|name| self.is_in_derived(&name))
                && expr.children().into_iter().any(|child| self.varies(child))
    }

    fn is_invalid_call(&self, expr: &Expr) -> bool {
        let Node::Call(path, arguments) = &expr.node else { return false };
        **path == ["is_invalid"] && arguments.is_empty() && !self.is_guard()
    }

    /// Whether its form alone shows that it is true or false.
    pub fn is_condition(&self, expr: &Expr) -> bool {
        match &expr.node {
            Node::Compare(..) | Node::Matches(..) | Node::Literal(Literal::Bool(_)) => true,
            Node::Chain(first, rest) => match rest[0].0 {
                Binary::And | Binary::Or | Binary::Implies => true,
                Binary::BitAnd | Binary::BitOr | Binary::BitXor => self.is_condition(first),
                _ => false,
            },
            Node::Method(_, name, _) => PREDICATES.contains(&name.as_str()),
            Node::Not(inner) | Node::If(_, inner, _) => self.is_condition(inner),
            _ => match self.variable(expr) {
                Ok(Some(variable)) => matches!(variable.common_literal(), Some(Literal::Bool(_))),
                _ => self.is_invalid_call(expr),
            },
        }
    }

    /// Fails unless every value of a variable is `kind`, as `is_kind` tells.
    pub fn require(
        &mut self,
        variable: &Variable,
        at: &Expr,
        kind: &str,
        is_kind: &dyn Fn(&Entry) -> bool,
    ) -> Lowered<()> {
        let Some((entry, expr)) = variable.present().find(|(entry, _)| !is_kind(entry)) else {
            return Ok(());
        };
        let (name, value) = (&variable.name, abridged(&entry.spelling(), 100));
        let unknown = format!("the macro cannot evaluate `{value}`, a value of `{name}`");
        Err(match (&entry.literal, expr.literal()) {
            // Rust has arithmetic on floats, and casts them and chars.
            (Some(Literal::Float(_) | Literal::Char(_)), _) if kind == "an integer" => self.refuse(
                at,
                format!("the macro calculates only with integers, and `{name}` is not one"),
            ),
            (Some(literal), _) => {
                self.fail(at, format!("`{name}` is {}, but {kind} is needed here", literal.kind()))
            }
            (None, Some(Literal::Text(_))) => self.refuse(
                at,
                format!("{unknown}, as it becomes a type that may not compare as text"),
            ),
            (None, _) => self.refuse(at, format!("{unknown}; compare it with `==` or `matches!`")),
        })
    }
}
