//! Operators between operands, by Dijkstra's shunting-yard method. In `a + b * c`, the `+` and its
//! left side wait in a list until `b * c` is read. Recursion would need a call for each level of
//! precedence, and an unoptimised build would run out of stack within the limit on nesting.

use super::lexer::Symbol;
use super::meaning::{ANY_INTEGER, Meaning, Operand};
use super::{Dialect, Parsed, Parser};
use crate::{Comparison, Condition, Operator, Term};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Implication,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Operand,
}

/// An operator with its left side.
struct Waiting<'t> {
    left: Left<'t>,
    level: Level,
    start: usize,
}

enum Left<'t> {
    /// The parts so far of a chain of `AND`, of `OR` or of `=>`.
    Logic(Vec<Condition>),
    Comparison(Operand<'t>, Comparison),
    Arithmetic(Term, Operator),
}

impl<'t> Parser<'_, 't> {
    /// Reads operands for as long as the operators between them are no looser than `loosest`.
    pub(super) fn expression(&mut self, loosest: Level) -> Parsed<Operand<'t>> {
        let mut waiting = Vec::new();
        loop {
            let start = self.next.piece.start;
            let operand = Operand { meaning: self.operand()?, origin: self.since(start) };
            if let Some(whole) = self.after_operand(operand, &mut waiting, loosest)? {
                return Ok(whole);
            }
        }
    }

    /// Applies the operators that the operand completes, and takes the next one. If there is none,
    /// it returns the whole expression.
    fn after_operand(
        &mut self,
        mut operand: Operand<'t>,
        waiting: &mut Vec<Waiting<'t>>,
        loosest: Level,
    ) -> Parsed<Option<Operand<'t>>> {
        loop {
            let level = self.level().filter(|&level| level >= loosest);
            let is_complete = |last: &mut Waiting| {
                Some(last.level) > level || Some(last.level) == level && last.level > Level::And
            };
            while let Some(last) = waiting.pop_if(is_complete) {
                let origin = self.since(last.start);
                operand = Operand { meaning: self.apply(last, operand)?, origin };
            }
            let Some(level) = level else { return Ok(Some(operand)) };
            if !matches!(self.next.symbol, Symbol::Not | Symbol::Word) {
                return self.wait(operand, level, waiting).map(|()| None);
            }
            let meaning = Meaning::Condition(self.membership(&operand)?);
            operand = Operand { meaning, origin: self.since(operand.origin.start) };
        }
    }

    /// The level of the next token, if it is an operator that follows an operand.
    fn level(&self) -> Option<Level> {
        Some(match self.next.symbol {
            Symbol::Implies => Level::Implication,
            Symbol::Or => Level::Or,
            Symbol::And => Level::And,
            Symbol::Compare(_) => Level::Comparison,
            Symbol::Not if self.dialect == Dialect::Pict => Level::Comparison,
            Symbol::Word if self.is_at("IN") || self.is_at("LIKE") => Level::Comparison,
            Symbol::Arithmetic(Operator::Add | Operator::Subtract) => Level::Sum,
            Symbol::Arithmetic(_) => Level::Product,
            _ => return None,
        })
    }

    /// Takes the operator after `operand`, and leaves it to wait for its right side.
    fn wait(
        &mut self,
        operand: Operand<'t>,
        level: Level,
        waiting: &mut Vec<Waiting<'t>>,
    ) -> Parsed<()> {
        let mut start = operand.origin.start;
        let left = match self.next.symbol {
            Symbol::Compare(comparison) => Left::Comparison(operand, comparison),
            Symbol::Arithmetic(operator) => Left::Arithmetic(self.term(operand)?, operator),
            _ => {
                let mut parts = Vec::new();
                if let Some(Waiting { left: Left::Logic(earlier), start: first, .. }) =
                    waiting.pop_if(|last| last.level == level)
                {
                    (parts, start) = (earlier, first);
                }
                let part = self.truth(operand)?;
                parts.push(part);
                if level == Level::Implication {
                    parts = vec![self.negated_premise(parts)?];
                }
                Left::Logic(parts)
            }
        };
        waiting.push(Waiting { left, level, start });
        self.take();
        Ok(())
    }

    /// The first half of `a => b`, which is `!a || b`. ACTS's grammar groups a chain to the left, so
    /// the premise may be the two halves of an earlier `=>`.
    fn negated_premise(&mut self, mut parts: Vec<Condition>) -> Parsed<Condition> {
        if parts.len() == 1 {
            return Ok(!parts.remove(0));
        }
        self.check_depth(self.next.piece)?;
        self.implied_depth += 1;
        Ok(!Condition::Any(parts))
    }

    fn apply(&mut self, waiting: Waiting<'t>, right: Operand<'t>) -> Parsed<Meaning<'t>> {
        Ok(match waiting.left {
            Left::Logic(mut parts) => {
                parts.push(self.truth(right)?);
                let chain =
                    if waiting.level == Level::And { Condition::All } else { Condition::Any };
                Meaning::Condition(chain(parts))
            }
            Left::Comparison(left, comparison) => {
                Meaning::Condition(self.compare(left, comparison, right)?)
            }
            Left::Arithmetic(left, operator) => {
                Meaning::Term(Box::new(left.apply(operator, self.term(right)?, ANY_INTEGER)))
            }
        })
    }
}
