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

use super::{Array, FREE, hadamard, linear};
use crate::limits;
use hash_families::HashFamily;
use starters::Starter;

/// How to build one covering array.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    sizes: Vec<usize>,
    strength: usize,
    rows: usize,
    form: Form,
}

#[derive(Clone, Debug)]
enum Form {
    /// The full product of the first columns, with their sum in the rest.
    ZeroSum,
    /// Every column is built with as many symbols as the first.
    Uniform(Plan),
    /// Every column is built with as many symbols as the second. Each further symbol of the first
    /// then gets a copy of an array of one strength less.
    Widened(Plan, Box<Recipe>),
}

/// How to build an array whose columns all have the same number of symbols.
#[derive(Clone, Debug)]
struct Plan {
    shape: Shape,
    /// Saturates, and is wide so that the choice of plan is the same on every platform.
    rows: u64,
    method: Method,
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    strength: usize,
    columns: usize,
    symbols: usize,
}

/// Each variant is described at the function that [`Plan::build`] calls for it.
#[derive(Clone, Debug)]
enum Method {
    Bush,
    BosePower { blocks: u32 },
    Projection { order: usize },
    ShiftRegister,
    HashFamily(&'static HashFamily),
    KleitmanSpencer,
    Hadamard,
    FoldedHadamard { order: usize },
    Residues { order: usize },
    Starter(&'static Starter),
    Fusion(Box<Plan>),
    Product(Box<[Plan; 2]>),
    BoseProduct { left: Box<Plan>, order: usize },
    Roux(Box<[Plan; 2]>),
    Hashed(Box<Plan>),
}

/// The smallest known recipe for a covering array of this strength whose column i has `sizes[i]`
/// symbols, unless it is past [`limits::ROWS`]. `sizes` is in descending order, each at least 2,
/// and at least as long as `strength`. Nothing is built.
pub(crate) fn plan_covering(sizes: &[usize], strength: usize) -> Option<Recipe> {
    let (rows, form) = if strength == 1 || sizes.len() <= strength + 1 {
        let product = sizes[..strength].iter().fold(1, |rows, &size| times(rows, size));
        (product, Form::ZeroSum)
    } else {
        let plan = plan::best(Shape { strength, columns: sizes.len(), symbols: sizes[0] });
        let uniform = (plan.rows, Form::Uniform(plan));
        widened(sizes, strength).filter(|(rows, _)| *rows < uniform.0).unwrap_or(uniform)
    };
    let rows = usize::try_from(rows).ok().filter(|&rows| rows <= limits::ROWS)?;
    Some(Recipe { sizes: sizes.to_vec(), strength, rows, form })
}

fn widened(sizes: &[usize], strength: usize) -> Option<(u64, Form)> {
    if sizes[0] == sizes[1] {
        return None;
    }
    let plan = plan::best(Shape { strength, columns: sizes.len(), symbols: sizes[1] });
    let rest = plan_covering(&sizes[1..], strength - 1)?;
    let rows = plan.rows.saturating_add(times(rest.rows as u64, sizes[0] - sizes[1]));
    Some((rows, Form::Widened(plan, Box::new(rest))))
}

fn times(rows: u64, factor: usize) -> u64 {
    rows.saturating_mul(factor as u64)
}

impl Recipe {
    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    /// The array. A cell is below its column's size, or [`FREE`].
    pub(crate) fn build(&self) -> Array {
        match &self.form {
            Form::ZeroSum => {
                let (counted, modulus) =
                    (&self.sizes[..self.strength], self.sizes[self.strength - 1]);
                let sum = |row: Vec<u16>| {
                    (0..self.sizes.len()).map(|column| row[column.min(self.strength)]).collect()
                };
                self.without_surplus(
                    linear::zero_sum(counted, modulus).into_iter().map(sum).collect(),
                )
            }
            Form::Uniform(plan) => self.without_surplus(plan.build()),
            Form::Widened(plan, rest) => {
                let mut rows = self.without_surplus(plan.build());
                let rest = rest.build();
                for symbol in self.sizes[1]..self.sizes[0] {
                    rows.extend(rest.iter().map(|row| [&[symbol as u16], &row[..]].concat()));
                }
                rows
            }
        }
    }

    fn without_surplus(&self, mut rows: Array) -> Array {
        let full = self.sizes.partition_point(|&size| size == self.sizes[0]);
        for row in &mut rows {
            for (cell, &size) in row[full..].iter_mut().zip(&self.sizes[full..]) {
                if usize::from(*cell) >= size {
                    *cell = FREE;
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
            Method::HashFamily(hash_family) => hash_family.develop(columns),
            Method::KleitmanSpencer => binary::kleitman_spencer(columns),
            Method::Hadamard => binary::hadamard_12(),
            Method::FoldedHadamard { order } => hadamard::fold_over(hadamard::paley(*order)),
            Method::Residues { order } => hadamard::residues(*order),
            Method::Starter(starter) => starter.develop(columns),
            Method::Fusion(wider) => compose::fusion(wider, symbols),
            Method::Product(factors) => compose::product(&factors[0], &factors[1]),
            Method::BoseProduct { left, order } => compose::bose_product(left, *order),
            Method::Roux(halves) => compose::roux(&halves[0], &halves[1]),
            Method::Hashed(base) => binary::hashed(base, columns),
        };
        rows.iter_mut().for_each(|row| row.truncate(columns));
        rows
    }
}
