//! Integers that are made of several of the engine's terms, with a condition to choose among them.

use std::ops::Range;

use pairwise_core::{Condition, Operator, Term};

use crate::syntax::{Integer, NoValue};

/// A [`Term`] has no `if`, so each is lifted out until it is around the whole comparison.
#[derive(Clone)]
pub enum Number {
    Term(Term),
    If(Box<(Condition, Number, Number)>),
}

impl Number {
    pub fn cases(&self) -> usize {
        match self {
            Self::Term(_) => 1,
            Self::If(parts) => parts.1.cases() + parts.2.cases(),
        }
    }

    /// Replaces each term, and then joins the results from the innermost `if` outwards.
    fn fold<T>(self, term: &mut dyn FnMut(Term) -> T, join: fn(Condition, T, T) -> T) -> T {
        match self {
            Self::Term(only) => term(only),
            Self::If(parts) => {
                let (condition, then, otherwise) = *parts;
                join(condition, then.fold(term, join), otherwise.fold(term, join))
            }
        }
    }

    /// Combines each case of this with each case of `right`.
    pub fn combine<T>(
        self,
        right: Self,
        pair: &dyn Fn(Term, Term) -> T,
        join: fn(Condition, T, T) -> T,
    ) -> T {
        match (self, right) {
            // The usual case copies nothing, which keeps a long sum linear.
            (Self::Term(left), Self::Term(right)) => pair(left, right),
            (left, right) => {
                left.fold(&mut |a| right.clone().fold(&mut |b| pair(a.clone(), b), join), join)
            }
        }
    }

    pub fn branch(condition: Condition, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new((condition, then, otherwise)))
    }

    pub fn constant(number: i128) -> Self {
        Self::Term(Term::Constant(number))
    }

    pub fn apply(self, operator: Operator, right: Self, ty: Option<Integer>) -> Self {
        let range = ty.unwrap_or(Integer::UNKNOWN).range();
        self.combine(right, &|a, b| Self::Term(a.apply(operator, b, range.clone())), Self::branch)
    }
}

/// Builds the [`Number`] that has `value` in each row.
pub struct Table<'a> {
    pub sizes: &'a [usize],
    pub row: Vec<usize>,
    pub value: &'a dyn Fn(&[usize]) -> Result<i128, NoValue>,
}

impl Table<'_> {
    /// The number over `parameters`, with the others as they are in the row. `None` if unknown.
    pub fn number(&mut self, parameters: &[usize]) -> Option<Number> {
        match *parameters {
            [] => (self.value)(&self.row)
                .map_or_else(failing, |number| Some(Number::constant(number))),
            [last] => self.lookup(last),
            [first, ref rest @ ..] => self.split(first, 0..self.sizes[first], rest),
        }
    }

    /// Halves the values each time, to keep the nesting shallow.
    fn split(&mut self, parameter: usize, values: Range<usize>, rest: &[usize]) -> Option<Number> {
        if values.len() == 1 {
            self.row[parameter] = values.start;
            return self.number(rest);
        }
        let middle = values.start + values.len() / 2;
        let low = self.split(parameter, values.start..middle, rest)?;
        let high = self.split(parameter, middle..values.end, rest)?;
        Some(Number::branch(
            Condition::In { parameter, values: (values.start..middle).collect() },
            low,
            high,
        ))
    }

    fn lookup(&mut self, parameter: usize) -> Option<Number> {
        let (mut numbers, mut faults) = (Vec::new(), Vec::<(NoValue, Vec<usize>)>::new());
        for value in 0..self.sizes[parameter] {
            self.row[parameter] = value;
            let result = (self.value)(&self.row);
            numbers.push(result.unwrap_or(0));
            match (result, faults.iter_mut().find(|(seen, _)| Err(*seen) == result)) {
                (_, Some((_, values))) => values.push(value),
                (Err(fault), None) => faults.push((fault, vec![value])),
                (Ok(_), None) => {}
            }
        }
        let mut number = Number::Term(Term::Lookup { parameter, numbers });
        for (fault, values) in faults {
            number = Number::branch(Condition::In { parameter, values }, failing(fault)?, number);
        }
        Some(number)
    }
}

/// A number that has a fault wherever it is evaluated. An earlier `&&` may see that it never is.
fn failing(fault: NoValue) -> Option<Number> {
    let operator = match fault {
        NoValue::Unknown => return None,
        NoValue::Misfit(_) => Operator::Add,
        NoValue::DivisionByZero => Operator::Divide,
    };
    Some(Number::Term(Term::Constant(1).apply(operator, Term::Constant(0), 0..=0)))
}
