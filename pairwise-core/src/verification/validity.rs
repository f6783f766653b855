//! Finds the rows that break a constraint, 64 rows at a time.

use crate::bits::ones;
use crate::cell::Numbering;
use crate::{Condition, Model, Row, Violation, sort};

/// The indices of the valid rows, and what is wrong with the others.
pub(super) fn valid_rows(model: &Model, rows: &[Row]) -> (Vec<usize>, Vec<Violation>) {
    let numbering = Numbering::new(&model.sizes());
    let invalid: Vec<_> = model.invalid_values().collect();
    let (mut valid, mut violations) = (Vec::new(), Vec::new());
    for (index, rows) in rows.chunks(64).enumerate() {
        let (mut block, mut faulty) = (Block::new(&numbering, rows), 0);
        let all = u64::MAX >> (64 - rows.len());
        let mut note = |constraint, breaking: u64| {
            faulty |= breaking;
            for row in ones(&[breaking]) {
                violations.push(Violation { row: 64 * index + row, constraint });
            }
        };
        for (index, constraint) in model.constraints.iter().enumerate() {
            let holding = block.holding(constraint).unwrap_or_else(|| block.one_by_one(constraint));
            if all & !holding != 0 {
                note(Some(index), all & !holding);
            }
        }
        let (mut once, mut twice) = (0, 0);
        for &(parameter, value) in &invalid {
            twice |= once & block.holders(parameter, value);
            once |= block.holders(parameter, value);
        }
        note(None, twice);
        for row in ones(&[all & !faulty]) {
            valid.push(64 * index + row);
        }
    }
    sort::by_key(&mut violations, |violation| violation.row);
    (valid, violations)
}

/// Up to 64 rows. A set of them is a word, with a bit for each.
struct Block<'b> {
    rows: &'b [Row],
    numbering: &'b Numbering,
    /// For each cell's number, the rows that hold it. It is empty until first needed.
    holders: Box<[u64]>,
}

impl<'b> Block<'b> {
    fn new(numbering: &'b Numbering, rows: &'b [Row]) -> Self {
        Self { rows, numbering, holders: Box::default() }
    }

    #[inline(always)]
    fn holders(&mut self, column: usize, value: usize) -> u64 {
        if self.holders.is_empty() {
            self.find_holders();
        }
        self.holders[self.numbering.of(column, value)]
    }

    fn find_holders(&mut self) {
        self.holders = vec![0; self.numbering.cells.len()].into();
        for (bit, row) in self.rows.iter().enumerate() {
            let (row, first, mut column) = (row.as_slice(), &*self.numbering.first, 0);
            while column < row.len() {
                self.holders[first[column] + row[column]] |= 1 << bit;
                column += 1;
            }
        }
    }

    /// The rows in which a condition holds, if it is plain logic. Arithmetic can have no result,
    /// and then the order of evaluation matters.
    fn holding(&mut self, condition: &Condition) -> Option<u64> {
        let mut rows = 0;
        match condition {
            Condition::In { parameter, values } => {
                values.iter().for_each(|&value| rows |= self.holders(*parameter, value));
            }
            Condition::Clause(cells) => {
                cells.iter().for_each(|cell| rows |= self.holders(cell.0, cell.1));
            }
            Condition::Not(inner) => rows = !self.holding(inner)?,
            Condition::Any(parts) => {
                for part in parts {
                    rows |= self.holding(part)?;
                }
            }
            Condition::All(parts) => {
                rows = u64::MAX;
                for part in parts {
                    rows &= self.holding(part)?;
                }
            }
            Condition::If(_) | Condition::Compare(..) | Condition::Table(_) => return None,
        }
        Some(rows)
    }

    fn one_by_one(&self, condition: &Condition) -> u64 {
        let mut rows = 0;
        for (bit, row) in self.rows.iter().enumerate() {
            rows |= u64::from(condition.holds(row)) << bit;
        }
        rows
    }
}
