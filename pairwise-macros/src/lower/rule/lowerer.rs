//! The state of the walk over one rule: the names in scope, the checks so far, and the errors.

use std::fmt::Display;
use std::ops::Range;
use std::rc::Rc;

use pairwise_core::Condition;

use super::piecewise::Number;
use crate::ast::function::argument_name;
use crate::error::{Errors, Reported};
use crate::lower::beliefs::{Check, Purpose};
use crate::lower::variable::{Variable, Variables};
use crate::syntax::{Expr, Integer, Source};

/// The most rows that are tried to see whether a comparison is ever true, or a rule overflows.
pub const MOST_TRIED: usize = 10_000;

/// What a name in a pattern stands for in the pattern's guard.
pub enum Bound<'s> {
    Variable(Rc<Variable<'s>>),
    Number(Number, Option<Integer>),
}

pub type Lowered<T = Condition> = Result<T, Reported>;

/// Lowers one rule, to a condition whose values are [forms](crate::ast::attribute::Parameter::forms).
pub struct Lowerer<'a, 's> {
    pub variables: &'a Variables<'s>,
    pub source: &'a Source,
    pub errors: &'a mut Errors,
    pub checks: Vec<Check>,
    pub purpose: Purpose,
    /// Whether `==` with one form of a value is true of its aliases too.
    pub joins_aliases: bool,
    /// Whether a test that no value passes is false, rather than a mistake.
    pub allows_misses: bool,
    /// The names that patterns have bound, the innermost last.
    pub bindings: Vec<(String, Bound<'s>)>,
    /// The tokens of the comparison, pattern or method that is being lowered.
    pub comparison: Range<usize>,
    /// The variables that it has used as integers without knowing their type.
    pub untyped: Vec<Rc<Variable<'s>>>,
}

impl<'a, 's> Lowerer<'a, 's> {
    pub fn new(
        variables: &'a Variables<'s>,
        source: &'a Source,
        purpose: Purpose,
        errors: &'a mut Errors,
    ) -> Self {
        Self {
            variables,
            source,
            errors,
            checks: Vec::new(),
            purpose,
            joins_aliases: purpose != Purpose::Guard,
            allows_misses: purpose == Purpose::Guard,
            bindings: Vec::new(),
            comparison: 0..0,
            untyped: Vec::new(),
        }
    }

    pub fn is_guard(&self) -> bool {
        self.purpose == Purpose::Guard
    }

    /// Lowers every item, so that all their errors are reported.
    pub fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut lower: impl FnMut(&mut Self, I) -> Lowered<T>,
    ) -> Lowered<Vec<T>> {
        let (mut lowered, mut outcome) = (Vec::new(), Ok(()));
        for item in items {
            match if self.errors.is_full() { Err(Reported) } else { lower(self, item) } {
                Ok(item) => lowered.push(item),
                Err(reported) => outcome = Err(reported),
            }
        }
        outcome.map(|()| lowered)
    }

    /// What a pattern has bound this name to.
    pub fn bound(&self, expr: &Expr) -> Option<&Bound<'s>> {
        let word = expr.word()?;
        self.bindings.iter().rfind(|(name, _)| name == word).map(|(_, bound)| bound)
    }

    /// The variable that this is the name of.
    pub fn variable(&self, expr: &Expr) -> Lowered<Option<Rc<Variable<'s>>>> {
        let variable = match self.bound(expr) {
            Some(Bound::Variable(variable)) => Some(variable),
            Some(Bound::Number(..)) => None,
            None => expr.dotted_name().and_then(|name| {
                self.variables.get(&name).filter(|variable| {
                    !self.is_guard() || self.is_input(&name) && !variable.is_obscure()
                })
            }),
        };
        variable.map(|variable| variable.check_usable().map(|()| Rc::clone(variable))).transpose()
    }

    /// Whether the function's body knows a parameter by this name. It knows `os` only as `_os` if
    /// that is the argument's name, and `os` may then be an import.
    fn is_input(&self, name: &str) -> bool {
        let (function, root) = (&self.variables.spec.function, name.split('.').next());
        let is_plain = |argument: &&syn::PatType| matches!(*argument.pat, syn::Pat::Ident(_));
        function
            .arguments()
            .filter(is_plain)
            .any(|argument| Some(&*argument_name(argument)) == root)
            || function.generics().any(|(generic, _)| generic == name)
    }

    /// Reports something that is neither a parameter nor made of literals.
    pub fn not_evaluated(&mut self, expr: &Expr) -> Reported {
        match expr.word() {
            Some(name) if name.starts_with(char::is_lowercase) => {
                self.fail(expr, self.variables.unknown(name))
            }
            _ => {
                let found = self.source.excerpt(&expr.at);
                self.refuse(expr, format!("the macro cannot evaluate `{found}`; write a literal"))
            }
        }
    }

    /// Reports something that may be good Rust, but is beyond the macro.
    pub fn refuse(&mut self, expr: &Expr, message: impl Display) -> Reported {
        self.fail(expr, self.source.with_where_advice(message))
    }

    pub fn fail(&mut self, expr: &Expr, message: impl Display) -> Reported {
        self.errors.push(self.source.error(&expr.at, message))
    }
}
