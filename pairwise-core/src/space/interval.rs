//! Bounds on what arithmetic can give, which size its circuit and rule out most faults.

use std::ops::RangeInclusive;

use crate::{Operator, Term};

#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub(super) low: i128,
    pub(super) high: i128,
}

impl Interval {
    pub(super) fn spanning(numbers: &[i128]) -> Self {
        let (low, high) = (numbers.iter().min(), numbers.iter().max());
        Self { low: low.copied().unwrap_or(0), high: high.copied().unwrap_or(0) }
    }

    /// Bounds on the results that lie in `range`, and whether some result may not.
    pub(super) fn apply(
        self,
        operator: Operator,
        right: Self,
        range: &RangeInclusive<i128>,
    ) -> (Self, bool) {
        let (start, end) = (*range.start(), *range.end());
        match self.exact(operator, right) {
            Some(Self { low, high }) if start <= low && high <= end => (Self { low, high }, false),
            Some(Self { low, high }) => {
                (Self::spanning(&[low.max(start).min(end), high.min(end).max(start)]), true)
            }
            None => (Self::spanning(&[start, end]), true),
        }
    }

    fn exact(self, operator: Operator, right: Self) -> Option<Self> {
        let corners = |apply: fn(i128, i128) -> Option<i128>| {
            Some(Self::spanning(&[
                apply(self.low, right.low)?,
                apply(self.low, right.high)?,
                apply(self.high, right.low)?,
                apply(self.high, right.high)?,
            ]))
        };
        match operator {
            Operator::Add => corners(i128::checked_add),
            Operator::Subtract => corners(i128::checked_sub),
            Operator::Multiply => corners(i128::checked_mul),
            // Neither is further from zero than the dividend, and only a quotient changes sign.
            Operator::Divide if right.low < 0 => {
                let (low, high) = (self.low, self.high);
                Some(Self::spanning(&[low, high, low.checked_neg()?, high.checked_neg()?]))
            }
            Operator::Divide | Operator::Remainder => {
                Some(Self::spanning(&[self.low, self.high, 0]))
            }
        }
    }

    /// How many bits hold every number in it, in two's complement.
    pub(super) fn width(self) -> usize {
        let width = |n: i128| 129 - (if n < 0 { !n } else { n }).leading_zeros() as usize;
        width(self.low).max(width(self.high))
    }
}

/// False when the term certainly has a result in every row.
pub(super) fn may_fault(term: &Term) -> bool {
    matches!(term, Term::Chain { .. }) && bounds(term).1
}

fn bounds(term: &Term) -> (Interval, bool) {
    match term {
        Term::Constant(number) => (Interval::spanning(&[*number]), false),
        Term::Lookup { numbers, .. } => (Interval::spanning(numbers), false),
        Term::Chain { first, rest, range } => {
            rest.iter().fold(bounds(first), |(left, may_fault), (operator, operand)| {
                let (right, operand_may_fault) = bounds(operand);
                let (result, may_overflow) = left.apply(*operator, right, range);
                let divides = matches!(operator, Operator::Divide | Operator::Remainder);
                let by_zero = divides && right.low <= 0 && 0 <= right.high;
                (result, may_fault || operand_may_fault || may_overflow || by_zero)
            })
        }
    }
}
