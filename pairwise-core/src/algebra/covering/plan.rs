//! Which constructions fit a uniform shape, and how many rows each takes. An `order` is that of a
//! finite field, and so a prime power.

use super::hash_families::HASH_FAMILIES;
use super::starters::Starter;
use super::{Method, Plan, Shape, binary, fields, times};
use crate::algebra::field::next_prime_power;
use crate::algebra::{Array, linear};

/// The plan with the fewest rows, for a strength of at least 2. Of equals, the first wins.
pub(super) fn best(shape: Shape) -> Plan {
    let mut best = bush(shape);
    let rivals: &[Construction] = match (shape.strength, shape.symbols) {
        // Nothing beats holding each combination once.
        _ if matches!(best.method, Method::Bush) => &[],
        (2, 2) => &[kleitman_spencer],
        (2, _) => &[bose_power, projection, starter, fused_starter, bose_product, starter_product],
        (3, 2) => &[hadamard_12, roux, starter, squared],
        (3, _) => &[shift_register, roux, starter, fused_starter, hash_family],
        (4, 2) => &[folded_hadamard, nordstrom_robinson, residues, starter, squared],
        (5, 2) => &[folded_hadamard, nordstrom_robinson, starter],
        (6, 2) => &[nordstrom_robinson, starter],
        _ => &[hash_family, starter],
    };
    for construction in rivals {
        if let Some(rival) = construction(shape)
            && rival.rows < best.rows
        {
            best = rival;
        }
    }
    best
}

/// Gives a plan for a shape, if it has one.
type Construction = fn(Shape) -> Option<Plan>;

impl Shape {
    fn with_columns(self, columns: usize) -> Self {
        Self { columns: columns.max(self.strength), ..self }
    }

    fn with_symbols(self, symbols: usize) -> Self {
        Self { symbols, ..self }
    }

    fn plan(self, rows: u64, method: Method) -> Plan {
        Plan { shape: self, rows, method }
    }

    /// Plans the array with as many symbols as `order`, and then fuses those that are not wanted.
    fn fused(self, order: usize, rows: u64, method: Method) -> Plan {
        let plan = self.with_symbols(order).plan(rows, method);
        match order - self.symbols {
            0 => plan,
            surplus => self.plan(rows - surplus as u64, Method::Fusion(Box::new(plan))),
        }
    }
}

// A starter's fixed symbols need an array of their own, which is planned like any other.
impl Starter {
    /// The rows of its array, when only the first `columns` are wanted.
    pub fn rows(&self, columns: usize) -> usize {
        self.images + self.plan_fixed(columns).map_or(self.fixed, |plan| plan.rows as usize)
    }

    /// The first `columns` of its array.
    pub fn develop(&self, columns: usize) -> Array {
        let constant = || vec![vec![0; columns]; self.fixed];
        self.with_images(
            columns,
            self.plan_fixed(columns).map_or_else(constant, |plan| plan.build()),
        )
    }

    fn plan_fixed(&self, columns: usize) -> Option<Plan> {
        let shape = Shape { strength: self.strength, columns, symbols: self.fixed };
        if self.fixed > 1 { Some(best(shape)) } else { None }
    }
}

fn power(base: usize, exponent: usize) -> u64 {
    (base as u64).saturating_pow(exponent as u32)
}

/// Fits every shape, as the symbols can rise until there are enough columns.
fn bush(shape: Shape) -> Plan {
    let least = if shape.columns > shape.strength + 1 { shape.columns - 2 } else { 0 };
    let mut symbols = shape.symbols.max(least);
    while linear::bush_columns(shape.strength, symbols) < shape.columns {
        symbols += 1;
    }
    shape.fused(symbols, power(symbols, shape.strength), Method::Bush)
}

/// The better of the two least orders: the larger may need a block fewer.
fn bose_power(shape: Shape) -> Option<Plan> {
    let with_order = |order: usize| {
        let mut blocks = 1;
        while fields::bose_power_columns(order, blocks) < shape.columns as u64 {
            blocks += 1;
        }
        let rows = times(power(order, 2) - order as u64, blocks) + order as u64;
        shape.fused(order, rows, Method::BosePower { blocks })
    };
    let order = next_prime_power(shape.symbols);
    let (least, next) = (with_order(order), with_order(next_prime_power(order + 1)));
    Some(if next.rows < least.rows { next } else { least })
}

fn projection(shape: Shape) -> Option<Plan> {
    // Each symbol lost adds a column to the order + 1 of a Bose array.
    let order = next_prime_power((shape.columns + shape.symbols - 1).div_ceil(2));
    if order <= shape.symbols {
        return None;
    }
    let rows = power(order, 2) - (order - shape.symbols) as u64;
    Some(shape.plan(rows, Method::Projection { order }))
}

fn starter(shape: Shape) -> Option<Plan> {
    let entry = Starter::like(shape).iter().find(|entry| entry.columns >= shape.columns)?;
    Some(shape.plan(entry.rows(shape.columns) as u64, Method::Starter(entry)))
}

fn fused_starter(shape: Shape) -> Option<Plan> {
    let larger = starter(shape.with_symbols(shape.symbols + 1))?;
    Some(shape.fused(shape.symbols + 1, larger.rows, larger.method))
}

fn bose_product(shape: Shape) -> Option<Plan> {
    let order = next_prime_power(shape.symbols);
    // A narrower left factor is a Bose array itself.
    if shape.columns <= order * 2 {
        return None;
    }
    let left = Box::new(best(shape.with_columns(shape.columns.div_ceil(order))));
    let rows = left.rows.saturating_add(power(order, 2) - order as u64);
    Some(shape.plan(rows, Method::BoseProduct { left, order }))
}

/// Where no field has this many symbols, a narrow starter may be a smaller factor than the next
/// field's Bose array. The right factor is the widest such starter.
fn starter_product(shape: Shape) -> Option<Plan> {
    let (bose_rows, mut width) = (next_prime_power(shape.symbols).pow(2), 0);
    for entry in Starter::like(shape) {
        if entry.images + entry.fixed.pow(2) >= bose_rows {
            break;
        }
        width = entry.columns;
    }
    if width == 0 || shape.columns <= width * 2 {
        return None;
    }
    let left = Box::new(best(shape.with_columns(shape.columns.div_ceil(width))));
    let right = Box::new(starter(shape.with_columns(width))?);
    Some(shape.plan(left.rows + right.rows - 2, Method::Product(left, right)))
}

fn shift_register(shape: Shape) -> Option<Plan> {
    let mut order = next_prime_power(shape.symbols);
    while order * order + order + 1 < shape.columns {
        order = next_prime_power(order + 1);
    }
    let shared = power(order, fields::shift_register_shared(order, shape.columns));
    Some(shape.fused(order, times(power(order, 3), 2) - shared, Method::ShiftRegister))
}

fn hash_family(shape: Shape) -> Option<Plan> {
    let (mut smallest, mut rows) = (None, usize::MAX);
    for entry in HASH_FAMILIES {
        // The table is in order of strength, and most of it is past 3.
        if entry.strength > shape.strength {
            break;
        }
        if entry.strength == shape.strength
            && entry.order >= shape.symbols
            && entry.columns >= shape.columns
            && entry.rows < rows
        {
            (smallest, rows) = (Some(entry), entry.rows);
        }
    }
    let entry = smallest?;
    Some(shape.fused(entry.order, rows as u64, Method::HashFamily(entry)))
}

fn roux(shape: Shape) -> Option<Plan> {
    let half = shape.with_columns(shape.columns.div_ceil(2));
    if half.columns == shape.columns {
        return None;
    }
    let (triples, pairs) = (Box::new(best(half)), Box::new(best(Shape { strength: 2, ..half })));
    let rows = triples.rows.saturating_add(times(pairs.rows, shape.symbols - 1));
    Some(shape.plan(rows, Method::Roux { triples, pairs }))
}

fn kleitman_spencer(shape: Shape) -> Option<Plan> {
    Some(shape.plan(binary::kleitman_spencer_rows(shape.columns) as u64, Method::KleitmanSpencer))
}

fn hadamard_12(shape: Shape) -> Option<Plan> {
    (shape.columns <= 11).then_some(shape.plan(12, Method::Hadamard))
}

fn nordstrom_robinson(shape: Shape) -> Option<Plan> {
    (shape.columns <= binary::nordstrom_robinson_columns(shape.strength))
        .then_some(shape.plan(2 << shape.strength, Method::NordstromRobinson))
}

fn folded_hadamard(shape: Shape) -> Option<Plan> {
    let order = least_fitting(binary::folded_orders(shape.strength), shape)?;
    Some(shape.plan(2 * order as u64, Method::FoldedHadamard { order }))
}

fn residues(shape: Shape) -> Option<Plan> {
    let order = least_fitting(binary::RESIDUE_ORDERS, shape)?;
    Some(shape.plan(order as u64, Method::Residues { order }))
}

/// The first of some ascending orders of square matrices that has enough columns.
fn least_fitting(orders: &[usize], shape: Shape) -> Option<usize> {
    orders.iter().find(|&&order| order >= shape.columns).copied()
}

fn squared(shape: Shape) -> Option<Plan> {
    let blocks = binary::squared_blocks(shape.strength);
    let order = next_prime_power(((shape.columns - 1).isqrt() + 1).max(blocks));
    if order >= shape.columns {
        return None;
    }
    let base = Box::new(best(shape.with_columns(order)));
    Some(shape.plan(times(base.rows - 1, blocks), Method::Squared(base)))
}
