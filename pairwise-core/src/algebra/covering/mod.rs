//! Covering arrays. Planning compares the constructions by arithmetic alone, and only the winner is
//! built.

mod binary;
mod compose;
mod fields;
pub(super) mod hash_families;
mod plan;
pub(super) mod starters;
#[cfg(test)]
mod tests;

use super::{Array, FREE, gather, hadamard, join, linear, tabulate};
use crate::limits;
use hash_families::HashFamily;
use starters::Starter;

/// How to build a covering array whose columns may differ in size.
pub(crate) struct Recipe {
    sizes: Vec<usize>,
    strength: usize,
    rows: u64,
    form: Form,
}

enum Form {
    /// The full product of the first `strength` columns, with their sum in the rest.
    ZeroSum,
    /// Every column is built with as many symbols as the first. Those past its size become free.
    Uniform(Plan),
    /// Every column is built with as many symbols as the second. Each further symbol of the first
    /// then stands beside a copy of an array of one strength less for the other columns.
    LargerFirst(Plan, Box<Recipe>),
}

/// How to build an array whose columns all have the same number of symbols.
struct Plan {
    shape: Shape,
    /// Saturates, and is wide so that the choice of plan is the same on every platform.
    rows: u64,
    method: Method,
}

#[derive(Clone, Copy)]
struct Shape {
    strength: usize,
    columns: usize,
    symbols: usize,
}

/// Each variant is described at the function that [`Plan::build`] calls for it.
enum Method {
    Bush,
    BosePower { blocks: usize },
    Projection { order: usize },
    ShiftRegister,
    HashFamily(&'static HashFamily),
    KleitmanSpencer,
    Hadamard,
    FoldedHadamard { order: usize },
    Residues { order: usize },
    Starter(&'static Starter),
    Fusion(Box<Plan>),
    Product(Box<Plan>, Box<Plan>),
    BoseProduct { left: Box<Plan>, order: usize },
    Roux { triples: Box<Plan>, pairs: Box<Plan> },
    Squared(Box<Plan>),
}

/// The smallest known recipe for a covering array of this strength whose column i has `sizes[i]`
/// symbols, unless it is past [`limits::ROWS`]. `sizes` is in descending order, each at least 2,
/// and at least as long as `strength`. Nothing is built.
pub(crate) fn plan_covering(sizes: &[usize], strength: usize) -> Option<Recipe> {
    let (mut rows, mut form) = (1, Form::ZeroSum);
    if strength == 1 || sizes.len() <= strength + 1 {
        for &size in &sizes[..strength] {
            rows = times(rows, size);
        }
    } else {
        let uniform = |symbols| plan::best(Shape { strength, columns: sizes.len(), symbols });
        let plan = uniform(sizes[0]);
        (rows, form) = (plan.rows, Form::Uniform(plan));
        if sizes[0] > sizes[1]
            && let Some(rest) = plan_covering(&sizes[1..], strength - 1)
        {
            let plan = uniform(sizes[1]);
            let total = plan.rows.saturating_add(times(rest.rows, sizes[0] - sizes[1]));
            if total < rows {
                (rows, form) = (total, Form::LargerFirst(plan, Box::new(rest)));
            }
        }
    }
    if rows > limits::ROWS as u64 {
        return None;
    }
    Some(Recipe { sizes: sizes.to_vec(), strength, rows, form })
}

fn times(rows: u64, factor: usize) -> u64 {
    rows.saturating_mul(factor as u64)
}

impl Recipe {
    pub(crate) fn rows(&self) -> usize {
        self.rows as usize
    }

    /// The array. A cell is below its column's size, or [`FREE`].
    pub(crate) fn build(&self) -> Array {
        let (sizes, strength) = (&self.sizes[..], self.strength);
        let mut rows = match &self.form {
            Form::ZeroSum => {
                let mut rows = linear::zero_sum(&sizes[..strength], sizes[strength - 1]);
                let sources = tabulate(sizes.len(), &|column| column.min(strength) as u16);
                for row in &mut rows {
                    *row = gather(row, &sources);
                }
                rows
            }
            Form::Uniform(plan) | Form::LargerFirst(plan, _) => plan.build(),
        };
        for (column, &size) in sizes.iter().enumerate() {
            if size < sizes[0] {
                for row in &mut rows {
                    if usize::from(row[column]) >= size {
                        row[column] = FREE;
                    }
                }
            }
        }
        if let Form::LargerFirst(_, rest) = &self.form {
            let rest = rest.build();
            for symbol in sizes[1]..sizes[0] {
                for row in &rest {
                    rows.push(join(&[symbol as u16], row));
                }
            }
        }
        rows
    }
}

impl Plan {
    fn build(&self) -> Array {
        let Shape { strength, columns, symbols } = self.shape;
        let mut rows = match &self.method {
            Method::Bush => linear::bush(strength, columns, symbols),
            Method::BosePower { blocks } => fields::bose_power(symbols, *blocks, columns),
            Method::Projection { order } => fields::projection(*order, symbols),
            Method::ShiftRegister => fields::shift_register(symbols, columns),
            Method::HashFamily(entry) => entry.develop(columns),
            Method::KleitmanSpencer => binary::kleitman_spencer(columns),
            Method::Hadamard => binary::hadamard_12(),
            Method::FoldedHadamard { order } => hadamard::fold_over(hadamard::paley(*order)),
            Method::Residues { order } => hadamard::residues(*order),
            Method::Starter(entry) => entry.develop(columns),
            Method::Fusion(larger) => compose::fusion(larger, symbols),
            Method::Product(left, right) => compose::product(left, right),
            Method::BoseProduct { left, order } => compose::bose_product(left, *order),
            Method::Roux { triples, pairs } => compose::roux(triples, pairs),
            Method::Squared(base) => binary::squared(base, columns),
        };
        for row in &mut rows {
            row.truncate(columns);
        }
        rows
    }
}
