//! Interval arithmetic: bounds on the results of a term. They give its circuit a width, show that
//! most terms cannot overflow, and end a hopeless repair early.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use crate::{Operator, Term};

#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub(super) low: i128,
    pub(super) high: i128,
}

impl Interval {
    pub(super) fn point(number: i128) -> Self {
        Self { low: number, high: number }
    }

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
        match operator {
            Operator::Add => Some(Self {
                low: self.low.checked_add(right.low)?,
                high: self.high.checked_add(right.high)?,
            }),
            Operator::Subtract => Some(Self {
                low: self.low.checked_sub(right.high)?,
                high: self.high.checked_sub(right.low)?,
            }),
            Operator::Multiply => Some(Self::spanning(&[
                self.low.checked_mul(right.low)?,
                self.low.checked_mul(right.high)?,
                self.high.checked_mul(right.low)?,
                self.high.checked_mul(right.high)?,
            ])),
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
        let width = |n: i128| 1 + (if n < 0 { !n } else { n }).cast_unsigned().bit_width() as usize;
        width(self.low).max(width(self.high))
    }
}

/// Bounds a comparison's two sides.
pub(super) struct Sides {
    /// The span of each lookup, from left to right.
    spans: Vec<Interval>,
    /// False when both sides certainly have a result in every row.
    pub(super) may_fault: bool,
}

impl Sides {
    pub(super) fn new(left: &Term, right: &Term) -> Self {
        let mut spans = Vec::new();
        let mut span = |_, numbers: &[i128]| {
            spans.push(Interval::spanning(numbers));
            spans[spans.len() - 1]
        };
        let may_fault = bounds(left, &mut span).1 | bounds(right, &mut span).1;
        Self { spans, may_fault }
    }

    /// The ways in which the left side may compare with the right, given some columns' values.
    pub(super) fn orderings(
        &self,
        left: &Term,
        right: &Term,
        known: &dyn Fn(usize) -> Option<usize>,
    ) -> impl Iterator<Item = Ordering> {
        let mut met = 0;
        let mut span = |column, numbers: &[i128]| {
            met += 1;
            known(column).map_or(self.spans[met - 1], |value| Interval::point(numbers[value]))
        };
        let (left, right) = (bounds(left, &mut span).0, bounds(right, &mut span).0);
        let (least, most) = (left.low.cmp(&right.high), left.high.cmp(&right.low));
        [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .into_iter()
            .filter(move |o| (least..=most).contains(o))
    }
}

/// Bounds on a term's results, and whether it may have none.
fn bounds(term: &Term, span: &mut dyn FnMut(usize, &[i128]) -> Interval) -> (Interval, bool) {
    match term {
        Term::Constant(number) => (Interval::point(*number), false),
        Term::Lookup { parameter, numbers } => (span(*parameter, numbers), false),
        Term::Chain { first, rest, range } => {
            rest.iter().fold(bounds(first, span), |(left, may_fault), (operator, operand)| {
                let (right, operand_may_fault) = bounds(operand, span);
                let (result, may_overflow) = left.apply(*operator, right, range);
                let divides = matches!(operator, Operator::Divide | Operator::Remainder);
                let by_zero = divides && right.low <= 0 && 0 <= right.high;
                (result, may_fault || operand_may_fault || may_overflow || by_zero)
            })
        }
    }
}
