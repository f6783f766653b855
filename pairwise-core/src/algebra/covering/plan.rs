//! Which constructions fit a uniform shape, and how many rows each takes.

use super::hash_families::{HASH_FAMILIES, HashFamily};
use super::starters::Starter;
use super::{Method, Plan, Shape, binary, fields, times};
use crate::algebra::field::next_prime_power;
use crate::algebra::{hadamard, linear};

/// The plan with the fewest rows, for a strength of at least 2. Of equals, the first wins.
pub(super) fn best(shape: Shape) -> Plan {
    let bush = bush(shape);
    let rivals: &[Construction] = match (shape.strength, shape.symbols) {
        // Nothing beats holding each combination once.
        _ if matches!(bush.method, Method::Bush) => &[],
        (2, 2) => &[kleitman_spencer],
        (2, _) => &[bose_power, projection, starter, fused_starter, bose_product, starter_product],
        (3, 2) => &[hadamard_12, roux, starter, hashed],
        (3, _) => &[shift_register, roux, starter, fused_starter, hash_family],
        (4, 2) => &[folded, residues, hashed],
        _ => &[hash_family],
    };
    let rivals = rivals.iter().filter_map(|construction| construction(shape));
    rivals.fold(bush, |best, rival| if rival.rows < best.rows { rival } else { best })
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
}

fn power(base: usize, exponent: usize) -> u64 {
    (base as u64).saturating_pow(exponent as u32)
}

/// Brings a plan down to the symbols of `shape`.
fn fused(plan: Plan, shape: Shape) -> Plan {
    match plan.shape.symbols - shape.symbols {
        0 => plan,
        surplus => shape.plan(plan.rows - surplus as u64, Method::Fusion(Box::new(plan))),
    }
}

fn bush(shape: Shape) -> Plan {
    let least = if shape.columns > shape.strength + 1 { shape.columns - 2 } else { 0 };
    let mut symbols = shape.symbols.max(least);
    while linear::bush_columns(shape.strength, symbols) < shape.columns {
        symbols += 1;
    }
    fused(shape.with_symbols(symbols).plan(power(symbols, shape.strength), Method::Bush), shape)
}

/// The better of the two least orders: the larger may need a block fewer.
fn bose_power(shape: Shape) -> Option<Plan> {
    let with_order = |order: usize| {
        let fits =
            |&blocks: &u32| fields::bose_power_columns(order, blocks) >= shape.columns as u64;
        let blocks = (1..).find(fits).expect("columns grow with blocks");
        let rows = times(power(order, 2) - order as u64, blocks as usize) + order as u64;
        fused(shape.with_symbols(order).plan(rows, Method::BosePower { blocks }), shape)
    };
    let order = next_prime_power(shape.symbols);
    [order, next_prime_power(order + 1)].into_iter().map(with_order).min_by_key(|plan| plan.rows)
}

fn projection(shape: Shape) -> Option<Plan> {
    // Each symbol given up adds a column to the order + 1 of a Bose array.
    let order = next_prime_power((shape.columns + shape.symbols - 1).div_ceil(2));
    let surplus = order.checked_sub(shape.symbols).filter(|&surplus| surplus > 0)?;
    Some(shape.plan(power(order, 2) - surplus as u64, Method::Projection { order }))
}

fn starter(shape: Shape) -> Option<Plan> {
    let starter = Starter::like(shape).iter().find(|starter| starter.columns >= shape.columns)?;
    Some(shape.plan(starter.rows(shape.columns) as u64, Method::Starter(starter)))
}

fn fused_starter(shape: Shape) -> Option<Plan> {
    starter(shape.with_symbols(shape.symbols + 1)).map(|plan| fused(plan, shape))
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

/// Where there is no field, a narrow starter array may take fewer rows than the next field's.
fn starter_product(shape: Shape) -> Option<Plan> {
    let bose_rows = next_prime_power(shape.symbols).pow(2);
    let narrow = |starter: &&Starter| starter.images + starter.fixed.pow(2) < bose_rows;
    let width = Starter::like(shape).iter().take_while(narrow).last()?.columns;
    if shape.columns <= width * 2 {
        return None;
    }
    let left = best(shape.with_columns(shape.columns.div_ceil(width)));
    let right = starter(shape.with_columns(width))?;
    Some(shape.plan(left.rows + right.rows - 2, Method::Product(Box::new([left, right]))))
}

fn shift_register(shape: Shape) -> Option<Plan> {
    let mut order = next_prime_power(shape.symbols);
    while order * order + order + 1 < shape.columns {
        order = next_prime_power(order + 1);
    }
    let shared = power(order, fields::shift_register_shared(order, shape.columns));
    let rows = times(power(order, 3), 2) - shared;
    Some(fused(shape.with_symbols(order).plan(rows, Method::ShiftRegister), shape))
}

fn hash_family(shape: Shape) -> Option<Plan> {
    let fits = |family: &&HashFamily| {
        family.strength == shape.strength
            && family.order >= shape.symbols
            && family.columns >= shape.columns
    };
    let family = HASH_FAMILIES.iter().filter(fits).min_by_key(|family| family.rows)?;
    let plan =
        shape.with_symbols(family.order).plan(family.rows as u64, Method::HashFamily(family));
    Some(fused(plan, shape))
}

fn roux(shape: Shape) -> Option<Plan> {
    let half = shape.with_columns(shape.columns.div_ceil(2));
    (half.columns < shape.columns).then(|| {
        let (triples, pairs) = (best(half), best(Shape { strength: 2, ..half }));
        let rows = triples.rows.saturating_add(times(pairs.rows, shape.symbols - 1));
        shape.plan(rows, Method::Roux(Box::new([triples, pairs])))
    })
}

fn kleitman_spencer(shape: Shape) -> Option<Plan> {
    Some(shape.plan(binary::kleitman_spencer_rows(shape.columns).into(), Method::KleitmanSpencer))
}

fn hadamard_12(shape: Shape) -> Option<Plan> {
    (shape.columns <= 11).then(|| shape.plan(12, Method::Hadamard))
}

fn folded(shape: Shape) -> Option<Plan> {
    let order = (shape.columns.max(12)..=32).find(|&order| hadamard::has_paley(order))?;
    Some(shape.plan(2 * order as u64, Method::FoldedHadamard { order }))
}

fn residues(shape: Shape) -> Option<Plan> {
    let order = binary::RESIDUE_ORDERS.into_iter().find(|&order| order >= shape.columns)?;
    Some(shape.plan(order as u64, Method::Residues { order }))
}

fn hashed(shape: Shape) -> Option<Plan> {
    let blocks = binary::hash_blocks(shape.strength);
    let order = next_prime_power(((shape.columns - 1).isqrt() + 1).max(blocks));
    (order < shape.columns).then(|| {
        let base = best(shape.with_columns(order));
        shape.plan(times(base.rows - 1, blocks), Method::Hashed(Box::new(base)))
    })
}
