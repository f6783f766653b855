//! Lowers the rules that reach into an argument that is written as `Type::*`.

use std::rc::Rc;

use pairwise_core::Condition;
use pairwise_core::internal::UnknownName;
use pairwise_core::internal::exchange::Belief;
use quote::quote;

use super::lowerer::{Lowered, Lowerer};
use super::pattern::{Matching, align, alternatives, is_wildcard};
use crate::ast::attribute::Origin;
use crate::bind::{self, Source};
use crate::error::suggest;
use crate::lower::beliefs::Purpose;
use crate::lower::variable::Variable;
use crate::syntax::{Expr, Node};

impl<'s> Lowerer<'_, 's> {
    /// The part of a derived type with this name, if it has parts of its own.
    pub fn compound(&self, name: &str) -> Option<&'s bind::Node> {
        let name = [Some(name), name.strip_prefix('_')];
        let find =
            |derived: &'s bind::Derived| name.iter().find_map(|name| derived.root.find((*name)?));
        self.variables.spec.derived.iter().find_map(find).filter(|node| !node.parts.is_empty())
    }

    /// The same for an expression that no pattern has given another meaning.
    pub fn compound_named(&self, expr: &Expr) -> Option<&'s bind::Node> {
        self.compound(&expr.dotted_name().filter(|_| self.bound(expr).is_none())?)
    }

    /// `part == value`, where the value is written with its fields. It is then read as a pattern.
    pub fn equal_compound(&mut self, part: &Expr, value: &Expr) -> Option<Lowered> {
        let has_fields = matches!(value.node, Node::Call(..) | Node::Struct(..));
        let node = self.compound_named(part).filter(|_| has_fields && !self.varies(value))?;
        Some(self.match_part(node, value, &mut Matching::default()))
    }

    pub fn match_part(
        &mut self,
        node: &'s bind::Node,
        pattern: &Expr,
        matching: &mut Matching<'_, 's>,
    ) -> Lowered {
        let variable = match node.source {
            Source::Parts => None,
            _ => self.variables.get(&node.name).map(Rc::clone),
        };
        if let Some(alternatives) = alternatives(pattern) {
            return self.any(alternatives, matching, &mut |this, one, inner| {
                this.match_part(node, one, inner)
            });
        }
        let has_fields =
            matches!(pattern.node, Node::Call(..) | Node::Struct(..)) && !node.parts.is_empty();
        let (value, mut parts) = match &variable {
            Some(variable) if !has_fields => {
                return self.match_variable(variable, pattern, matching);
            }
            Some(variable) => {
                let value = self.variant(variable, pattern)?;
                (Some(value), vec![Condition::is(variable.parameter, value)])
            }
            None if has_fields => (None, Vec::new()),
            None if is_wildcard(pattern) => return Ok(Condition::constant(true)),
            None => {
                return Err(self.refuse(
                    pattern,
                    format!("the macro knows `{}` only by its fields", node.name),
                ));
            }
        };
        let fields: Vec<&bind::Node> =
            node.parts.iter().filter(|part| part.variant == value).collect();
        for (member, inner) in self.members(pattern, fields.len())? {
            let Some(field) = fields.iter().find(|field| field.member == member) else {
                let near = suggest(&member, fields.iter().map(|field| &*field.member));
                return Err(self.fail(inner, format!("there is no field `{member}`{near}")));
            };
            parts.push(self.match_part(field, inner, matching)?);
        }
        Ok(Condition::All(parts))
    }

    /// The value of an enum or an `Option` that a pattern names.
    fn variant(&mut self, variable: &Variable, pattern: &Expr) -> Lowered<usize> {
        let path = pattern.path().expect("it has fields");
        let mut values = variable.present();
        let found =
            values.find(|(_, listed)| listed.path().is_some_and(|listed| listed.agrees(path)));
        found.map(|(entry, _)| entry.value).ok_or_else(|| {
            let known = variable.present().filter_map(|(_, listed)| Some(listed.path()?.name()));
            let unknown = UnknownName::value(&variable.name, path.name(), []);
            self.fail(pattern, format!("{unknown}{}", suggest(path.name(), known)))
        })
    }

    /// The pattern for each field that one is given for, out of `count` fields.
    fn members<'e>(&mut self, pattern: &'e Expr, count: usize) -> Lowered<Vec<(String, &'e Expr)>> {
        Ok(match &pattern.node {
            Node::Struct(_, fields) => {
                let named = fields.iter().filter(|(_, inner)| !inner.is_rest());
                named.map(|(name, inner)| (name.clone(), inner)).collect()
            }
            Node::Call(_, items) => {
                let pairs = align(items, count);
                let pairs = pairs
                    .ok_or_else(|| self.fail(pattern, "this has the wrong number of fields"))?;
                pairs.into_iter().map(|(position, inner)| (position.to_string(), inner)).collect()
            }
            _ => Vec::new(),
        })
    }

    /// A rule that names a variant's field outright, as `config.codec.level < 9` does, is about the rows
    /// with that variant. A constraint lets the others be, and any other rule does not apply to them.
    pub fn where_present(&self, rule: &Expr, condition: Condition) -> Condition {
        let (mut pending, mut present) = (vec![rule], Vec::new());
        while let Some(expr) = pending.pop() {
            match self.variable(expr) {
                Ok(Some(variable)) if variable.entries.iter().any(|entry| entry.expr.is_none()) => {
                    present.push(variable.such_that(&|entry| entry.expr.is_some()));
                }
                Ok(Some(_)) => {}
                _ => pending.extend(expr.children()),
            }
        }
        match self.purpose {
            _ if present.is_empty() => condition,
            Purpose::Constraint => Condition::All(present).implies(condition),
            _ => Condition::All(present).and(condition),
        }
    }

    /// Naming one of an [obscure](Variable::is_obscure) list's values is sound if they all differ, which
    /// the derive can check.
    pub fn check_distinct(&mut self, variable: &Variable, at: &Expr) -> Lowered<()> {
        let part = variable.listed.part.as_ref().filter(|_| variable.is_obscure());
        let Some(part) = part.filter(|_| self.purpose != Purpose::Cell) else { return Ok(()) };
        if variable.listed.origin != Origin::Derived || variable.labels.is_none() {
            return self.require_clear(variable, at);
        }
        let (owner, route) = (&part.owner, &part.route);
        let test = quote!(<#owner as __check::Values>::are_distinct(&[#(#route),*]));
        self.check(&[variable], test, Belief::exactly(&Condition::constant(true)));
        Ok(())
    }

    /// Fails if a variable is [obscure](Variable::is_obscure).
    pub fn require_clear(&mut self, variable: &Variable, at: &Expr) -> Lowered<()> {
        if !variable.is_obscure() {
            return Ok(());
        }
        let name = &variable.name;
        Err(self.refuse(
            at,
            format!(
                "the macro knows the values of `{name}` only by their spelling or their labels"
            ),
        ))
    }
}
