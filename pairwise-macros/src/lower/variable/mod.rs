//! The *variables*: the names that a rule can use, and what is known of the values behind each.

pub mod access;
mod lookup;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use pairwise_core::internal::UnknownName;
use pairwise_core::{Condition, Term};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{GenericArgument, PathArguments, Type};

use crate::ast::attribute::names::ByForm;
use crate::ast::attribute::{Cell, FormId, Key, Parameter};
use crate::ast::function::referent;
use crate::bind::{Column, Spec};
use crate::error::{Errors, Reported, abridged, suggest};
use crate::syntax::{Expr, Literal, NoValue, Node, Path, Primitive, trees};
use access::Access;
pub use lookup::{Named, NamedBy};

pub struct Variables<'s> {
    variables: Vec<Rc<Variable<'s>>>,
    by_name: HashMap<String, usize>,
    pub spec: &'s Spec,
    /// The number of forms of each parameter.
    pub sizes: Vec<usize>,
    /// The conditions of the `invalid(when = ..)` rules that have been read.
    pub rejections: Vec<Condition>,
}

/// A column, or a field that a pattern takes out of one.
pub struct Variable<'s> {
    pub name: String,
    pub parameter: usize,
    /// One for each form of the parameter, in the order of [`Parameter::forms`].
    pub entries: Vec<Entry<'s>>,
    /// Its type, if the signature shows one whose values the macro can work out.
    pub primitive: Option<Primitive>,
    /// How generated code reaches its real value, if it can.
    pub access: Option<Access>,
    /// Whether every entry [is exact](Entry::is_exact).
    pub is_exact: bool,
    pub listed: &'s Parameter,
    /// The short names of the parameter's forms, unless this is a field.
    pub labels: Option<&'s ByForm>,
    /// Its entries by spelling and by [`Literal::key`], so that a long rule stays linear.
    pub(super) index: OnceCell<HashMap<String, Vec<usize>>>,
}

/// What a variable is for one form of its parameter.
pub struct Entry<'s> {
    /// The index of the value that it is a form of.
    pub value: usize,
    pub cell: &'s Cell,
    /// Its part of the cell. A field has none in a cell that is written as another variant.
    pub expr: Option<&'s Expr>,
    /// Its value, if the macro can work it out.
    pub literal: Option<Literal>,
    /// Whether its spelling leaves no doubt of its value, so that it needs no check.
    pub is_exact: bool,
    /// Whether it is a string that goes through `FromStr`.
    pub is_parsed: bool,
}

impl<'s> Variables<'s> {
    /// Reports the values that do not fit their types.
    pub fn new(spec: &'s Spec, labels: &'s [ByForm], errors: &mut Errors) -> Self {
        let mut variables = Vec::new();
        for column in spec.all_columns() {
            variables.push(Rc::new(Variable::new(spec, column, labels, errors)));
        }
        let by_name = variables.iter().map(|variable| variable.name.clone()).zip(0..).collect();
        let sizes: Vec<_> =
            spec.parameters.iter().map(|parameter| parameter.forms().len()).collect();
        Self { variables, by_name, spec, sizes, rejections: Vec::new() }
    }

    /// The variable of this name. `_os` also finds `os`, as the argument may be called that.
    pub fn get(&self, name: &str) -> Option<&Rc<Variable<'s>>> {
        let index = self.by_name.get(name).or_else(|| self.by_name.get(name.strip_prefix('_')?))?;
        Some(&self.variables[*index])
    }

    pub fn named(
        &self,
        Key { name, span }: &Key,
        errors: &mut Errors,
    ) -> Result<&Variable<'s>, Reported> {
        let found = self.get(name).ok_or_else(|| errors.add(*span, self.unknown(name)))?;
        found.check_usable().map(|()| &**found)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.variables.iter().map(|variable| &*variable.name)
    }

    pub fn unknown(&self, name: &str) -> String {
        let near = suggest(name, self.names());
        format!("{}{near}", UnknownName::parameter(name, []))
    }
}

impl<'s> Variable<'s> {
    fn new(spec: &'s Spec, column: Column, labels: &'s [ByForm], errors: &mut Errors) -> Self {
        let (listed, ty) = (&spec.parameters[column.parameter], spec.type_of(column));
        let name = listed.keys[column.key].name.clone();
        let primitive = ty.and_then(|ty| primitive(referent(ty)));
        let parses = ty.is_some_and(|ty| spec.parses(column, ty));
        let mut entries = Vec::new();
        let mut is_reported = allows_overflow(spec);
        for id @ FormId { value, .. } in listed.forms() {
            let cell = &listed.form(id).cells[column.key];
            if listed.values[value].is_absent {
                entries.push(Entry {
                    value,
                    cell,
                    expr: None,
                    literal: None,
                    is_exact: true,
                    is_parsed: false,
                });
                continue;
            }
            let (entry, fault) = Entry::new(value, cell, &cell.phrase.expr, primitive, parses);
            // A range would otherwise get an error for each value.
            if let (Some(NoValue::Misfit(ty)), false) = (fault, is_reported)
                && listed.values[value].is_enabled
            {
                let message = format!("{}, the type of `{name}`", misfit(&cell.spelling, ty));
                let message =
                    if primitive == Some(ty) { message } else { misfit(&cell.spelling, ty) };
                errors.add(cell.phrase.source.site, message);
                is_reported = true;
            }
            entries.push(entry);
        }
        let (access, labels) = (Access::of(spec, column, ty), Some(&labels[column.parameter]));
        let (parameter, is_exact, index) = (column.parameter, false, OnceCell::new());
        Self { name, parameter, entries, primitive, access, is_exact, listed, labels, index }
            .finish()
    }

    /// A field of this variable. `parts` has what it is written as, for each entry.
    pub fn field(
        &self,
        name: String,
        parts: Vec<Option<&'s Expr>>,
        access: Option<Access>,
    ) -> Self {
        let entry = |(whole, part): (&Entry<'s>, Option<&'s Expr>)| match part {
            Some(part) => Entry::new(whole.value, whole.cell, part, None, false).0,
            None => Entry { expr: None, literal: None, is_parsed: false, ..*whole },
        };
        let entries: Vec<_> = self.entries.iter().zip(parts).map(entry).collect();
        let (primitive, labels, index) = (None, None, OnceCell::new());
        Self { name, entries, primitive, access, labels, index, ..*self }.finish()
    }

    fn finish(mut self) -> Self {
        // An alias is meant to be like its value, so that is the best guess, and a check follows.
        for alias in self.listed.values.len()..self.entries.len() {
            if self.entries[alias].expr.is_some_and(|expr| expr.literal().is_none()) {
                self.entries[alias].literal =
                    self.entries[self.entries[alias].value].literal.clone();
            }
        }
        self.is_exact = self.entries.iter().all(|entry| entry.is_exact);
        self
    }

    /// Fails without a word if the variable's own list had an error.
    pub fn check_usable(&self) -> Result<(), Reported> {
        if self.listed.is_broken { Err(Reported) } else { Ok(()) }
    }

    /// The condition that it has an entry that passes a test.
    pub fn such_that(&self, test: &dyn Fn(&Entry<'s>) -> bool) -> Condition {
        Condition::matching(self.parameter, self.entries.iter().map(test))
    }

    /// The integer that is `number` of its entry.
    pub fn lookup(&self, number: &dyn Fn(&Entry<'s>) -> i128) -> Term {
        Term::Lookup {
            parameter: self.parameter,
            numbers: self.entries.iter().map(number).collect(),
        }
    }

    /// The entries that it has a part in, with that part.
    pub fn present(&self) -> impl Iterator<Item = (&Entry<'s>, &'s Expr)> + Clone {
        self.entries.iter().filter_map(|entry| Some((entry, entry.expr?)))
    }

    /// Whether `#[cfg]` leaves an entry in this build.
    pub fn is_enabled(&self, entry: &Entry) -> bool {
        self.listed.values[entry.value].is_enabled
    }

    /// The condition that it has any form of the values that these entries are forms of.
    pub fn any_form_of(&self, entries: &[usize]) -> Condition {
        let mut values: Vec<usize> =
            entries.iter().map(|&entry| self.entries[entry].value).collect();
        values.sort_unstable();
        values.dedup();
        let aliases = self.listed.values.len()..self.entries.len();
        let aliases: Vec<usize> = aliases
            .filter(|&alias| values.binary_search(&self.entries[alias].value).is_ok())
            .collect();
        values.extend(aliases);
        Condition::In { parameter: self.parameter, values }
    }

    /// Whether every value is written as variants and literals.
    pub fn is_spelt_out(&self) -> bool {
        self.present().all(|(entry, expr)| {
            expr.is_spelt_out() && (entry.literal.is_some() || expr.literal().is_none())
        })
    }

    /// Whether it is part of a derived type, and has a value that may equal one that is spelt otherwise.
    /// No check can compare such a value with a rule's, as it is private to where the type is defined.
    pub fn is_obscure(&self) -> bool {
        self.listed.part.as_ref().is_some_and(|part| part.is_listed) && !self.is_spelt_out()
    }

    /// The first value, if all of them are literals of one kind.
    pub fn common_literal(&self) -> Option<&Literal> {
        let first = self.present().next()?.0.literal.as_ref()?;
        let is_alike = |other: &Literal| other.kind() == first.kind();
        self.present()
            .all(|(entry, _)| entry.literal.as_ref().is_some_and(is_alike))
            .then_some(first)
    }
}

impl<'s> Entry<'s> {
    /// `parses` says whether a string literal goes through `FromStr`.
    fn new(
        value: usize,
        cell: &'s Cell,
        expr: &'s Expr,
        ty: Option<Primitive>,
        parses: bool,
    ) -> (Self, Option<NoValue>) {
        let is_parsed = parses && matches!(expr.node, Node::Literal(Literal::Text(_)));
        let is_converted =
            is_parsed || matches!(&expr.node, Node::Method(_, name, _) if name == "into");
        let literal = match expr.evaluate(ty) {
            Ok(Literal::Text(text)) if is_converted => {
                ty.and_then(|ty| ty.parse(&text)).ok_or(NoValue::Unknown)
            }
            other => other,
        };
        let is_exact = match literal {
            Ok(_) if ty.is_some() => true,
            _ => !is_converted && is_exact_in_any_type(expr),
        };
        let (fault, literal) = (literal.as_ref().err().copied(), literal.ok());
        (Self { value, cell, expr: Some(expr), literal, is_exact, is_parsed }, fault)
    }

    pub fn code(&self, edits: &[(Range<usize>, TokenStream)]) -> TokenStream {
        self.expr.map(|expr| self.cell.phrase.source.code(&expr.at, edits)).unwrap_or_default()
    }

    pub fn is_inert(&self) -> bool {
        !self.is_parsed && self.expr.is_some_and(Expr::is_inert)
    }

    pub fn spelling(&self) -> String {
        match self.expr {
            Some(part) if part.at != self.cell.phrase.expr.at => {
                self.cell.phrase.source.spelling(&part.at)
            }
            _ => self.cell.spelling.clone(),
        }
    }
}

/// The words for a number that is outside the range of its type.
pub fn misfit(spelling: &str, ty: Primitive) -> String {
    format!("`{}` does not fit in `{ty}`", abridged(spelling, 100))
}

/// Whether the spelling shows a value whatever its type is. That of `1 << 31` or `0.1` does not.
pub fn is_exact_in_any_type(expr: &Expr) -> bool {
    fn is_exact_literal(expr: &Expr) -> bool {
        match &expr.node {
            Node::Literal(Literal::Float(number)) => f64::from(*number as f32) == *number,
            Node::Method(_, name, _) if name == "into" => false,
            Node::Chain(..) if expr.operator().is_some_and(|operator| operator.is_shift()) => {
                expr.integer_type(&|_| None).is_some() && expr.literal().is_some()
            }
            Node::Chain(..) | Node::Negate(_) => {
                expr.literal().is_some() && expr.children().into_iter().all(is_exact_literal)
            }
            _ => expr.literal().is_some_and(|literal| !literal.is_nan()),
        }
    }
    expr.is_made_of(&is_exact_literal, Path::is_wrapper)
}

fn allows_overflow(spec: &Spec) -> bool {
    let mut levels = spec.function.attributes.iter().filter(|level| level.path().is_ident("allow"));
    levels.any(|level| trees::mentions(level.to_token_stream(), "overflowing_literals"))
}

fn primitive(ty: &Type) -> Option<Primitive> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return Primitive::named(&last.ident.to_string());
    };
    let Some(GenericArgument::Type(inner)) = arguments.args.last() else { return None };
    let is_pointer = ["Arc", "Box", "Cow", "Rc"].iter().any(|name| last.ident == name);
    (is_pointer && inner.to_token_stream().to_string() == "str").then_some(Primitive::Text)
}

/// Whether something in a rule can have only the value that the macro gives it.
pub fn is_exact_in(variable: &Variable, expr: &Expr) -> bool {
    is_exact_in_any_type(expr)
        || variable.primitive.is_some() && expr.evaluate(variable.primitive).is_ok()
}
