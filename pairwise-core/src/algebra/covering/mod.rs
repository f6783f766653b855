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

use super::field::is_prime_power;
use super::{Array, FREE, gather, hadamard, linear, tabulate};
use crate::limits;
use hash_families::HashFamily;
use starters::Starter;

/// The most columns that get further symbols. Each needs a recipe, which may need as many again.
const MOST_AUGMENTED: usize = 12;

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
    /// Every column is built with fewer symbols than the first has. There is a recipe of one
    /// strength less for each column that has more, and each further symbol of that column stands
    /// beside a copy of it. See [`Recipe::augment_if_smaller`].
    Augmented(Plan, Vec<Recipe>),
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
    NordstromRobinson,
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
    let mut best = best_recipe(sizes, strength, false);
    // At high strengths the next field is far larger, so the one below may be the better start. It
    // must win clearly, as local search takes about an eighth off an array from a larger field.
    if strength > 3 {
        let rival = best_recipe(sizes, strength, true);
        if rival.rows < best.rows - best.rows / 8 {
            best = rival;
        }
    }
    if best.rows <= limits::ROWS as u64 { Some(best) } else { None }
}

/// With `tries_smaller_field`, the recipe and its parts may start from the prime power below the
/// second size.
fn best_recipe(sizes: &[usize], strength: usize, tries_smaller_field: bool) -> Recipe {
    let recipe = |rows, form| Recipe { sizes: sizes.to_vec(), strength, rows, form };
    let mut best = if strength == 1 || sizes.len() <= strength + 1 {
        recipe(sizes[..strength].iter().fold(1, |rows, &size| times(rows, size)), Form::ZeroSum)
    } else {
        let plan = plan::best(Shape { strength, columns: sizes.len(), symbols: sizes[0] });
        recipe(plan.rows, Form::Uniform(plan))
    };
    if matches!(best.form, Form::Uniform(_)) {
        if sizes[1] < sizes[0] {
            best.augment_if_smaller(sizes[1], tries_smaller_field);
        }
        if tries_smaller_field && strength > 2 && !is_prime_power(sizes[1]) {
            let mut order = sizes[1];
            while !is_prime_power(order) {
                order -= 1;
            }
            best.augment_if_smaller(order, true);
        }
    }
    best
}

fn times(rows: u64, factor: usize) -> u64 {
    rows.saturating_mul(factor as u64)
}

impl Recipe {
    pub(crate) fn rows(&self) -> usize {
        self.rows as usize
    }

    /// Starts from an array with only `symbols` in each column, if that takes fewer rows.
    ///
    /// A combination that the array lacks has a last column with a further symbol, and is in that
    /// column's recipe. So each recipe needs the further symbols of the earlier columns only. From
    /// 5 symbols, sizes 6, 6, 6, 5 take recipes for 5, 5, 5, then 6, 5, 5, and then 6, 6, 5.
    fn augment_if_smaller(&mut self, symbols: usize, tries_smaller_field: bool) {
        let (sizes, strength) = (&self.sizes, self.strength);
        let larger = sizes.partition_point(|&size| size > symbols);
        if larger > MOST_AUGMENTED {
            return;
        }
        let plan = plan::best(Shape { strength, columns: sizes.len(), symbols });
        let (mut rows, mut others, mut recipes) = (plan.rows, sizes[1..].to_vec(), Vec::new());
        others[..larger - 1].fill(symbols);
        for column in 0..larger {
            if column > 0 {
                others[column - 1] = sizes[column - 1];
            }
            let recipe = best_recipe(&others, strength - 1, tries_smaller_field);
            rows = rows.saturating_add(times(recipe.rows, sizes[column] - symbols));
            if rows >= self.rows || rows > limits::ROWS as u64 {
                return;
            }
            recipes.push(recipe);
        }
        (self.rows, self.form) = (rows, Form::Augmented(plan, recipes));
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
            Form::Uniform(plan) | Form::Augmented(plan, _) => plan.build(),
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
        if let Form::Augmented(plan, recipes) = &self.form {
            for (column, recipe) in recipes.iter().enumerate() {
                let others = recipe.build();
                for symbol in plan.shape.symbols..sizes[column] {
                    for row in &others {
                        rows.push([&row[..column], &[symbol as u16], &row[column..]].concat());
                    }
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
            Method::NordstromRobinson => binary::nordstrom_robinson(strength),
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
