//! The one constraint tree, which every syntax is read into, and its plain meaning on a row.

use std::cmp::Ordering;
use std::ops::{Not, RangeInclusive};

use crate::{Choice, TruthTable, sort};

/// Something that is true or false of a row. It is evaluated left to right and stops early, as
/// Rust does, so an earlier part can guard a later division.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// The parameter has one of the values.
    In {
        /// The parameter's index.
        parameter: usize,
        /// The values' indices.
        values: Vec<usize>,
    },
    /// The row holds at least one of these values. It says what `Any` of several `In` would, in a
    /// quarter of the memory.
    Clause(Vec<Choice>),
    /// The condition is false.
    Not(Box<Condition>),
    /// Every condition is true, as it is when there are none.
    All(Vec<Condition>),
    /// Some condition is true.
    Any(Vec<Condition>),
    /// The second condition where the first holds, and the third elsewhere.
    If(Box<[Condition; 3]>),
    /// Two integers compare so.
    Compare(Box<Term>, Comparison, Box<Term>),
    /// The table allows the row's values. [`Condition::from`] makes one.
    Table(Box<TruthTable>),
}

/// An integer that depends on a row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// The same in every row.
    Constant(i128),
    /// The number that stands for a parameter's value.
    Lookup {
        /// The parameter's index.
        parameter: usize,
        /// One number for each of its values.
        numbers: Vec<i128>,
    },
    /// Operations applied from left to right. A long sum is one flat chain.
    Chain {
        /// The leftmost operand.
        first: Box<Term>,
        /// Each operation and its right operand.
        rest: Vec<(Operator, Term)>,
        /// The range of the integer type. A result outside it is an overflow.
        range: RangeInclusive<i128>,
    },
}

/// An integer operation. Division rounds towards zero, as in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%`
    Remainder,
}

/// How two things compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
}

/// Why arithmetic has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A result is outside its type's range.
    Overflow,
    /// A divisor is zero.
    DivisionByZero,
}

impl Comparison {
    /// Whether it is true of a left side that is ordered so against the right.
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }

    /// The same comparison with its sides exchanged.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }
}

impl Condition {
    /// A condition with the same truth in every row.
    pub fn constant(truth: bool) -> Self {
        if truth { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }

    /// The parameter has this value.
    pub fn is(parameter: usize, value: usize) -> Self {
        Self::In { parameter, values: vec![value] }
    }

    /// The parameter has a value for which `accepted`, which has an item for each, is true.
    pub fn matching(parameter: usize, accepted: impl IntoIterator<Item = bool>) -> Self {
        let values = accepted.into_iter().enumerate().filter(|&(_, is_accepted)| is_accepted);
        Self::In { parameter, values: values.map(|(value, _)| value).collect() }
    }

    /// Every condition is true.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::All(conditions.into_iter().collect())
    }

    /// Some condition is true.
    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::Any(conditions.into_iter().collect())
    }

    /// Both are true. A chain of calls stays flat.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let mut parts = if let Self::All(parts) = self { parts } else { vec![self] };
        parts.push(other);
        Self::All(parts)
    }

    /// Either is true. A chain of calls stays flat.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        let mut parts = if let Self::Any(parts) = self { parts } else { vec![self] };
        parts.push(other);
        Self::Any(parts)
    }

    /// Where this is true, so is `consequence`.
    #[must_use]
    pub fn implies(self, consequence: Self) -> Self {
        (!self).or(consequence)
    }

    /// Where this is true `then` must be, and elsewhere `otherwise`.
    #[must_use]
    pub fn then_else(self, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new([self, then, otherwise]))
    }

    /// Compares two integers.
    pub fn compare(left: Term, comparison: Comparison, right: Term) -> Self {
        Self::Compare(Box::new(left), comparison, Box::new(right))
    }

    /// Compares two parameters. Each comes with one key for each of its values, and `order` must
    /// be a total order on the keys.
    pub fn compare_parameters<K>(
        left: (usize, &[K]),
        comparison: Comparison,
        right: (usize, &[K]),
        order: impl Fn(&K, &K) -> Ordering,
    ) -> Self {
        let mut sorted: Vec<&K> = left.1.iter().chain(right.1).collect();
        sort::by(&mut sorted, &|a, b| order(a, b));
        let ranks = |(parameter, keys): (usize, &[K])| {
            let rank = |key| sorted.partition_point(|other| order(other, key).is_lt()) as i128;
            Term::Lookup { parameter, numbers: keys.iter().map(rank).collect() }
        };
        Self::compare(ranks(left), comparison, ranks(right))
    }

    /// Its truth in a row.
    ///
    /// # Errors
    ///
    /// When its arithmetic has no result in that row.
    ///
    /// # Panics
    ///
    /// When the row is not one of the model that the condition belongs to.
    pub fn evaluate(&self, row: &[usize]) -> Result<bool, Fault> {
        match self {
            Self::In { parameter, values } => Ok(match **values {
                [only] => only == row[*parameter],
                _ => values.contains(&row[*parameter]),
            }),
            Self::Clause(cells) => {
                // Indexed by hand: a model may have a million of these, and each meets every row.
                let (cells, mut at) = (cells.as_slice(), 0);
                while at < cells.len() && row[cells[at].0] != cells[at].1 {
                    at += 1;
                }
                Ok(at < cells.len())
            }
            Self::Not(inner) => Ok(!inner.evaluate(row)?),
            Self::All(parts) | Self::Any(parts) => {
                let decisive = matches!(self, Self::Any(_));
                for part in parts {
                    if part.evaluate(row)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Self::If(parts) => parts[if parts[0].evaluate(row)? { 1 } else { 2 }].evaluate(row),
            Self::Compare(left, comparison, right) => {
                Ok(comparison.holds(left.evaluate(row)?.cmp(&right.evaluate(row)?)))
            }
            Self::Table(table) => Ok(table.holds(row)),
        }
    }

    /// Whether it is true in a row. It is not where its arithmetic has no result.
    pub fn holds(&self, row: &[usize]) -> bool {
        matches!(self.evaluate(row), Ok(true))
    }

    /// The parameters that it mentions, in ascending order.
    pub fn parameters(&self) -> Vec<usize> {
        let mut found = Vec::new();
        let mut pending = vec![self];
        while let Some(condition) = pending.pop() {
            match condition {
                Self::In { parameter, .. } => found.push(*parameter),
                Self::Compare(left, _, right) => {
                    left.collect_parameters(&mut found);
                    right.collect_parameters(&mut found);
                }
                Self::Clause(cells) => found.extend(cells.iter().map(|&(parameter, _)| parameter)),
                Self::Table(table) => found.extend_from_slice(&table.parameters),
                _ => pending.extend(condition.parts()),
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Whether it has an [`Operator`] anywhere in it, without which [`evaluate`](Self::evaluate)
    /// cannot fail.
    pub fn has_arithmetic(&self) -> bool {
        match self {
            Self::Compare(left, _, right) => {
                matches!(**left, Term::Chain { .. }) || matches!(**right, Term::Chain { .. })
            }
            _ => self.parts().iter().any(Self::has_arithmetic),
        }
    }

    /// The conditions directly inside this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::In { .. } | Self::Clause(_) | Self::Compare(..) | Self::Table(_) => &[],
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) => parts,
            Self::If(parts) => &parts[..],
        }
    }

    /// The conditions directly inside this one, to change.
    pub fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::In { .. } | Self::Clause(_) | Self::Compare(..) | Self::Table(_) => &mut [],
            Self::Not(inner) => std::slice::from_mut(inner),
            Self::All(parts) | Self::Any(parts) => parts,
            Self::If(parts) => &mut parts[..],
        }
    }
}

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(Box::new(self)) }
    }
}

impl Term {
    /// Applies an operation whose result must lie in `range`. A chain of calls stays flat.
    #[must_use]
    pub fn apply(mut self, operator: Operator, right: Self, range: RangeInclusive<i128>) -> Self {
        match &mut self {
            Self::Chain { rest, range: chained, .. } if *chained == range => {
                rest.push((operator, right));
                self
            }
            _ => Self::Chain { first: Box::new(self), rest: vec![(operator, right)], range },
        }
    }

    /// Its value in a row.
    ///
    /// # Errors
    ///
    /// When its arithmetic has no result in that row.
    pub fn evaluate(&self, row: &[usize]) -> Result<i128, Fault> {
        match self {
            Self::Constant(number) => Ok(*number),
            Self::Lookup { parameter, numbers } => Ok(numbers[row[*parameter]]),
            Self::Chain { first, rest, range } => {
                let mut result = first.evaluate(row)?;
                for (operator, operand) in rest {
                    let exact = operator.apply(result, operand.evaluate(row)?)?;
                    result = exact.filter(|n| range.contains(n)).ok_or(Fault::Overflow)?;
                }
                Ok(result)
            }
        }
    }

    fn collect_parameters(&self, found: &mut Vec<usize>) {
        match self {
            Self::Constant(_) => {}
            Self::Lookup { parameter, .. } => found.push(*parameter),
            Self::Chain { first, rest, .. } => {
                first.collect_parameters(found);
                rest.iter().for_each(|(_, operand)| operand.collect_parameters(found));
            }
        }
    }
}

impl Operator {
    /// The result, or `None` when no `i128` holds it.
    fn apply(self, left: i128, right: i128) -> Result<Option<i128>, Fault> {
        Ok(match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return Err(Fault::DivisionByZero),
            Self::Divide => left.checked_div(right),
            Self::Remainder => Some(left.wrapping_rem(right)),
        })
    }
}
