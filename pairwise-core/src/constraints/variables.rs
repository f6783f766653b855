//! The SAT variables that stand for columns' values.

use super::rules::Rules;
use super::sat::{Lit, Sat};
use crate::cell::Cell;

/// A SAT solver, and a literal for each value of each column that its clauses mention.
pub(super) struct Variables {
    pub(super) sat: Sat,
    /// For each column, its values' literals, or nothing yet. The values of a class share one.
    literals: Vec<Vec<Lit>>,
    /// The columns that have literals.
    columns: Vec<usize>,
}

impl Variables {
    pub(super) fn new() -> Self {
        Self { sat: Sat::new(), literals: Vec::new(), columns: Vec::new() }
    }

    /// Gives every value of every column a literal of its own, whatever its class.
    pub(super) fn distinct(sizes: &[usize]) -> Self {
        let mut variables = Self::new();
        for (column, &size) in sizes.iter().enumerate() {
            let mut literals = exactly_one(&mut variables.sat, size);
            literals.truncate(size);
            variables.literals.push(literals);
            variables.columns.push(column);
        }
        variables
    }

    /// A literal for each of a column's values, true when the column has that value's class.
    pub(super) fn values(&mut self, rules: &Rules, column: usize) -> &[Lit] {
        if self.literals.len() <= column {
            self.literals.resize(column + 1, Vec::new());
        }
        if self.literals[column].is_empty() {
            let first = rules.numbering.first[column];
            let classes = &rules.class[first..rules.numbering.first[column + 1]];
            let count = (0..classes.len()).filter(|&value| classes[value] == first + value).count();
            let mut choices = exactly_one(&mut self.sat, count).into_iter();
            let literals = &mut self.literals[column];
            for &class in classes {
                // A class is named by its first cell, so any later cell finds its literal made.
                let literal = literals.get(class - first).copied().or_else(|| choices.next());
                literals.extend(literal);
            }
            self.columns.push(column);
        }
        &self.literals[column]
    }

    pub(super) fn of_cells(&mut self, rules: &Rules, cells: &[Cell]) -> Vec<Lit> {
        cells.iter().map(|cell| self.values(rules, cell.column)[cell.value]).collect()
    }

    /// After a "yes": writes the row that was found, keeping each cell whose class fits.
    pub(super) fn read_row(&self, row: &mut [usize]) {
        for &column in &self.columns {
            let values = &self.literals[column];
            if !self.sat.is_true(values[row[column]]) {
                let chosen = values.iter().position(|&literal| self.sat.is_true(literal));
                row[column] = chosen.unwrap_or_default();
            }
        }
    }
}

/// Literals of which exactly one is true.
fn exactly_one(sat: &mut Sat, count: usize) -> Vec<Lit> {
    if count <= 2 {
        let first = if count == 1 { Lit::TRUE } else { sat.fresh() };
        return vec![first, !first];
    }
    let choices = Vec::from_fn(count, |_| sat.fresh());
    sat.add(&choices);
    // Every two of a run of six exclude each other. One more variable is true if any choice
    // of the earlier runs is, which keeps the number of clauses linear.
    let mut earlier = None;
    for run in choices.chunks(6) {
        let members: Vec<Lit> = run.iter().copied().chain(earlier).collect();
        let next = (run.last() != choices.last()).then(|| sat.fresh());
        for (at, &member) in members.iter().enumerate() {
            members[..at].iter().for_each(|&other| sat.add(&[!member, !other]));
            next.into_iter().for_each(|next| sat.add(&[!member, next]));
        }
        earlier = next;
    }
    choices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_takes_exactly_one_class() {
        for count in [3, 6, 7, 20] {
            let mut sat = Sat::new();
            let choices = exactly_one(&mut sat, count);
            let none: Vec<Lit> = choices.iter().map(|&choice| !choice).collect();
            assert!(!sat.solve(&none).unwrap());
            for (&first, &second) in
                choices.iter().flat_map(|a| choices.iter().map(move |b| (a, b)))
            {
                assert_eq!(sat.solve(&[first, second]).unwrap(), first == second);
            }
        }
    }
}
