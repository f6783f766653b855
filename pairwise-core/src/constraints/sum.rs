//! Comparisons of sums, such as "at most three of these", which are the commonest arithmetic.
//!
//! They are quick to calculate. And after the first few columns only the total so far matters, so
//! a decision diagram needs just one node for each column and total.

use std::cmp::Ordering;

use crate::{Operator, Term, sort};

/// Past either size, a SAT solver does worse with a diagram than repairs do with intervals.
const MOST_EDGES: usize = 1 << 15;
const MOST_VALUES: usize = 8;

/// A comparison's left side less its right.
pub(super) struct Sum {
    constant: i64,
    /// Each column, in ascending order, with what each of its values adds.
    parts: Box<[(usize, Box<[i64]>)]>,
}

impl Sum {
    /// `None` unless both sides only add, subtract, and multiply by constants, all of modest size.
    /// They must have a result in every row.
    pub(super) fn new(sides: [&Term; 2], columns: &[usize], sizes: &[usize]) -> Option<Self> {
        let parts = columns.iter().map(|&column| (column, vec![0; sizes[column]].into())).collect();
        let mut sum = Self { constant: 0, parts };
        sum.add(sides[0], 1)?;
        sum.add(sides[1], -1)?;
        Some(sum)
    }

    /// How the left side compares with the right in a row.
    #[inline(always)]
    pub(super) fn ordering(&self, row: &[usize]) -> Ordering {
        let (mut total, mut at) = (self.constant, 0);
        while at < self.parts.len() {
            total += self.parts[at].1[row[self.parts[at].0]];
            at += 1;
        }
        total.cmp(&0)
    }

    fn add(&mut self, term: &Term, mut factor: i128) -> Option<()> {
        // Within 40 bits each, no total of them overflows.
        let add = |total: &mut i64, number: i128| {
            let new = number.checked_mul(factor)?.checked_add(*total as i128)?;
            *total = new as i64;
            (new.unsigned_abs() < 1 << 40).then_some(())
        };
        match term {
            Term::Constant(number) => add(&mut self.constant, *number),
            Term::Lookup { parameter, numbers } => {
                let place = self.parts.partition_point(|part| part.0 < *parameter);
                for (value, &number) in numbers.iter().enumerate() {
                    add(&mut self.parts[place].1[value], number)?;
                }
                Some(())
            }
            Term::Chain { first, rest, .. } => {
                for at in (0..rest.len()).rev() {
                    match (&rest[at], &**first) {
                        ((Operator::Add, operand), _) => self.add(operand, factor)?,
                        ((Operator::Subtract, operand), _) => {
                            self.add(operand, factor.checked_neg()?)?;
                        }
                        ((Operator::Multiply, Term::Constant(by)), _) => {
                            factor = factor.checked_mul(*by)?;
                        }
                        ((Operator::Multiply, operand), Term::Constant(by)) if at == 0 => {
                            return self.add(operand, factor.checked_mul(*by)?);
                        }
                        _ => return None,
                    }
                }
                self.add(first, factor)
            }
        }
    }

    /// Builds the diagram and gives its root, unless it is too large. `exit_when` says where each
    /// result leads, and `test` makes a node from a column and its edges.
    pub(super) fn diagram(
        &self,
        exit_when: &dyn Fn(Ordering) -> usize,
        test: &mut dyn FnMut(usize, &mut [u32]) -> usize,
    ) -> Option<usize> {
        // For each place among the columns, the least and the most that the rest can add.
        let mut reach = vec![(0, 0); self.parts.len() + 1];
        for (place, (_, numbers)) in self.parts.iter().enumerate().rev() {
            let (least, most) = reach[place + 1];
            reach[place] = (least + numbers.iter().min()?, most + numbers.iter().max()?);
        }
        let exit = |place: usize, total: i64| {
            let (least, most) = (total + reach[place].0, total + reach[place].1);
            let at = |total: i64| exit_when(total.cmp(&0));
            let exit = at(least);
            if exit == at(most) && exit == at(0.clamp(least, most)) { Some(exit) } else { None }
        };
        if let Some(exit) = exit(0, self.constant) {
            return Some(exit);
        }
        // For each place, the totals so far that leave the result open, in ascending order.
        let (mut open, mut edges) = (vec![vec![self.constant]], 0);
        for (place, (_, numbers)) in self.parts.iter().enumerate() {
            edges += open[place].len() * numbers.len();
            if edges > MOST_EDGES || numbers.len() > MOST_VALUES {
                return None;
            }
            let mut next = Vec::new();
            for &total in &open[place] {
                for &number in numbers {
                    if exit(place + 1, total + number).is_none() {
                        next.push(total + number);
                    }
                }
            }
            sort::by(&mut next, &Ord::cmp);
            next.dedup();
            open.push(next);
        }
        let mut later: Vec<usize> = Vec::new();
        for (place, (column, numbers)) in self.parts.iter().enumerate().rev() {
            let (mut nodes, mut edges) = (Vec::new(), vec![0; numbers.len()]);
            for &total in &open[place] {
                for (edge, &number) in edges.iter_mut().zip(numbers) {
                    let node = || later[open[place + 1].partition_point(|&t| t < total + number)];
                    *edge = exit(place + 1, total + number).unwrap_or_else(node) as u32;
                }
                nodes.push(test(*column, &mut edges));
            }
            later = nodes;
        }
        Some(later[0])
    }
}
