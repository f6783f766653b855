//! Lowers the methods that a rule may call.

use pairwise_core::{Comparison, Condition, Term};
use proc_macro2::{Ident, Span};
use quote::quote;

use super::lowerer::{Lowered, Lowerer};
use crate::error::Reported;
use crate::lower::variable::access;
use crate::lower::variable::{Entry, Variable};
use crate::syntax::{Expr, Literal, Node};

/// The methods whose result is a `bool`.
pub const PREDICATES: [&str; 12] = [
    "contains",
    "ends_with",
    "is_empty",
    "is_err",
    "is_finite",
    "is_infinite",
    "is_invalid",
    "is_nan",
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
        let condition = match (name, &receiver.node, arguments) {
            ("contains", Node::List(items), [needle]) => return self.is_among(needle, items),
            ("contains", Node::Range(..), [needle]) => return self.within(needle, receiver),
            ("contains" | "starts_with" | "ends_with", _, [part]) => {
                self.has_part(receiver, name, part)?
            }
            ("is_empty", _, []) => {
                let variable = self.expect_variable(receiver, "a parameter")?;
                self.lengths(&variable, receiver)?;
                variable.such_that(&|entry| entry.length() == Some(0))
            }
            ("is_some", _, []) => self.is_variant(whole, receiver, ["Some", "None"])?,
            ("is_none", _, []) => self.is_variant(whole, receiver, ["None", "Some"])?,
            ("is_ok", _, []) => self.is_variant(whole, receiver, ["Ok", "Err"])?,
            ("is_err", _, []) => self.is_variant(whole, receiver, ["Err", "Ok"])?,
            ("is_nan", _, []) => self.is_float(receiver, name, f64::is_nan)?,
            ("is_finite", _, []) => self.is_float(receiver, name, f64::is_finite)?,
            ("is_infinite", _, []) => self.is_float(receiver, name, f64::is_infinite)?,
            ("is_invalid", _, []) if !self.is_guard() => {
                let parameter = self.expect_variable(receiver, "a parameter")?.parameter;
                self.is_invalid(whole, Some(parameter))?
            }
            _ => return Err(self.cannot_call(whole, name)),
        };
        self.met(condition, whole)
    }

    fn cannot_call(&mut self, call: &Expr, name: &str) -> Reported {
        let near = pairwise_core::internal::did_you_mean(name, PREDICATES);
        let message = match name {
            "len" => "this is a number, not a condition; compare it with something".to_owned(),
            _ if PREDICATES.contains(&name) => {
                let count = if name.starts_with("is_") { "no arguments" } else { "one argument" };
                format!("`{name}` takes {count}")
            }
            _ => return self.refuse(call, format!("the macro cannot call `{name}`{near}")),
        };
        self.fail(call, message)
    }

    fn is_among(&mut self, needle: &Expr, items: &[Expr]) -> Lowered {
        // One error for a misspelt parameter, not one for each item.
        if !items.iter().any(|item| self.varies(item))
            && needle.tuple().is_none()
            && !self.varies(needle)
        {
            self.expect_variable(needle, "a parameter")?;
        }
        let equal = |this: &mut Self, item| this.compare(needle, Comparison::Equal, item);
        self.each(items, equal).map(Condition::Any)
    }

    fn has_part(&mut self, receiver: &Expr, method: &str, part: &Expr) -> Lowered {
        let text = match part.literal() {
            Some(Literal::Text(text)) => text,
            Some(Literal::Char(character)) => character.to_string(),
            _ => {
                let message =
                    format!("the macro knows `{method}` only with a literal string or char");
                return Err(self.refuse(part, message));
            }
        };
        let variable = self.compared(receiver)?;
        let variable =
            variable.map_or_else(|| self.expect_variable(receiver, "a parameter"), Ok)?;
        self.require(&variable, receiver, "a string", &|entry| entry.text().is_some())?;
        let condition = variable.such_that(&|entry| {
            entry.text().is_some_and(|listed| match method {
                "contains" => listed.contains(&text),
                "starts_with" => listed.starts_with(&text),
                _ => listed.ends_with(&text),
            })
        });
        self.require_clear(&variable, receiver)?;
        // A `PathBuf` has these methods too, and they go by its components.
        self.check_method(&variable, method, self.source.code(&part.at, &[]), &condition);
        Ok(condition)
    }

    fn is_float(&mut self, receiver: &Expr, method: &str, test: fn(f64) -> bool) -> Lowered {
        let variable = self.expect_variable(receiver, "a parameter")?;
        let number = |entry: &Entry| match entry.literal {
            Some(Literal::Float(number)) => Some(number),
            _ => None,
        };
        self.require(&variable, receiver, "a float", &|entry| number(entry).is_some())?;
        let condition = variable.such_that(&|entry| number(entry).is_some_and(test));
        self.check_method(&variable, method, quote!(), &condition);
        Ok(condition)
    }

    fn check_method(
        &mut self,
        variable: &Variable,
        method: &str,
        argument: proc_macro2::TokenStream,
        condition: &Condition,
    ) {
        let Some(access) = &variable.access else { return };
        if access.is_concrete && !variable.is_exact {
            let span =
                self.source.tokens[self.comparison.start].span.resolved_at(Span::call_site());
            let (value, method) = (&access.value, Ident::new(method, span));
            self.check_is(
                &[variable],
                access::holds(quote!((#value).#method(#argument))),
                condition,
            );
        }
    }

    /// What `len` gives for a variable.
    pub fn lengths(&mut self, variable: &Variable, at: &Expr) -> Lowered<Term> {
        self.require(variable, at, "a string", &|entry| entry.length().is_some())?;
        let call = |access: &access::Access| {
            let value = &access.value;
            quote!(&(#value).len())
        };
        // Only an alias can have a length that is not written out.
        self.check_numbers(variable, call, |entry| {
            entry.length().filter(|_| entry.expr.and_then(Expr::length).is_none())
        });
        Ok(variable.lookup(&|entry| entry.length().unwrap_or(0)))
    }

    /// Whether a variable is the first of two variants.
    fn is_variant(&mut self, whole: &Expr, receiver: &Expr, variants: [&str; 2]) -> Lowered {
        let variable = self.expect_variable(receiver, "a parameter")?;
        self.expect_variants(&variable, whole, variants)?;
        Ok(variable.such_that(&|entry| entry.variant() == Some(variants[0])))
    }

    /// Fails if a value is written as neither variant, and so might be either.
    pub fn expect_variants(
        &mut self,
        variable: &Variable,
        test: &Expr,
        [a, b]: [&str; 2],
    ) -> Lowered<()> {
        let mut entries = variable.present().map(|(entry, _)| entry);
        let Some(entry) = entries
            .find(|entry| !entry.variant().is_some_and(|variant| variant == a || variant == b))
        else {
            return Ok(());
        };
        let (name, value) = (&variable.name, crate::error::abridged(&entry.spelling(), 100));
        let message = format!(
            "the macro cannot tell whether `{value}`, a value of `{name}`, is `{a}` or `{b}`"
        );
        Err(if entry.literal.is_some() {
            self.fail(test, message)
        } else {
            self.refuse(test, message)
        })
    }

    /// One parameter has an invalid value, or with `None` the row is invalid in any way.
    pub fn is_invalid(&mut self, call: &Expr, only: Option<usize>) -> Lowered {
        let mut parts = if only.is_none() { self.variables.rejections.clone() } else { Vec::new() };
        for index in only.map_or(0..self.variables.sizes.len(), |only| only..only + 1) {
            let parameter = &self.variables.spec.parameters[index];
            if parameter.is_broken {
                return Err(Reported);
            }
            if parameter.values.iter().any(|value| value.is_invalid) {
                let forms = parameter.forms().map(|id| parameter.values[id.value].is_invalid);
                parts.push(Condition::matching(index, forms));
            }
        }
        if parts.is_empty() {
            let message = "this is never true, as no value here is marked `#[invalid]`";
            return Err(self.fail(call, message));
        }
        Ok(Condition::Any(parts))
    }
}

impl Entry<'_> {
    /// Its text, even where that is converted to another type.
    fn text(&self) -> Option<String> {
        match self.literal.clone().or_else(|| self.expr?.literal())? {
            Literal::Text(text) => Some(text),
            _ => None,
        }
    }

    fn length(&self) -> Option<i128> {
        let length = match &self.literal {
            Some(Literal::Text(text)) => text.len(),
            _ => self.expr.filter(|expr| expr.literal().is_none())?.length()?,
        };
        length.try_into().ok()
    }

    fn variant(&self) -> Option<&str> {
        Some(self.expr?.path()?.name())
    }
}
