//! Linear arrays. Each column is a vector over a field and each row a linear function, so columns
//! with independent vectors hold every combination equally often.

use std::iter::successors;

use super::Array;
use super::field::{Field, primary_factors};

/// The coordinates of one column.
pub(super) type Vector = Vec<u16>;

/// Every linear function of the columns. The first q^n rows use the first n coordinates only.
pub(super) fn span(field: &Field, columns: &[Vector]) -> Array {
    let mut rows = vec![vec![0; columns.len()]];
    for coordinate in 0..columns[0].len() {
        let known = rows.len();
        for factor in field.elements().skip(1) {
            let step: Vec<u16> =
                columns.iter().map(|column| field.multiply(factor, column[coordinate])).collect();
            for row in 0..known {
                rows.push(field.add_rows(&rows[row], &step));
            }
        }
    }
    rows
}

/// How many columns [`bush`] can give.
pub(super) fn bush_columns(strength: usize, symbols: usize) -> usize {
    let columns = |order: usize| match strength {
        3 if order > 2 && order.is_multiple_of(2) => order + 2,
        _ => order.max(strength) + 1,
    };
    primary_factors(symbols).into_iter().map(columns).min().unwrap_or(0)
}

/// symbols^strength rows that hold each combination once: Bose's and Bush's arrays for a prime
/// power, and MacNeish's product of those for any other number.
pub(super) fn bush(strength: usize, columns: usize, symbols: usize) -> Array {
    let array = |order| {
        let field = Field::new(order);
        span(&field, &arc(&field, strength)[..columns])
    };
    let mut orders = primary_factors(symbols).into_iter();
    let first = array(orders.next().expect("there are at least two symbols"));
    orders.fold(first, |rows, order| pair_symbols(&rows, &array(order), order))
}

/// Vectors of which any `dimension` are independent. All but the last one or two start with 1.
fn arc(field: &Field, dimension: usize) -> Vec<Vector> {
    let unit = |axis| (0..dimension).map(|i| u16::from(i == axis)).collect();
    if field.order < dimension {
        return std::iter::once(vec![1; dimension]).chain((0..dimension).map(unit)).collect();
    }
    let powers = |x| successors(Some(1), move |&power| Some(field.multiply(power, x)));
    let mut vectors: Vec<Vector> =
        field.elements().map(|x| powers(x).take(dimension).collect()).collect();
    vectors.push(unit(dimension - 1));
    if dimension == 3 && field.order.is_multiple_of(2) {
        vectors.push(unit(1));
    }
    vectors
}

/// Each row of one array with each of another, with a symbol for each pair of symbols.
fn pair_symbols(left: &Array, right: &Array, right_symbols: usize) -> Array {
    let pair = |a: &[u16], b: &[u16]| {
        a.iter().zip(b).map(|(a, b)| a * right_symbols as u16 + b).collect::<Vec<_>>()
    };
    left.iter().flat_map(|a| right.iter().map(move |b| pair(a, b))).collect()
}

/// The q² + q + 1 points of the projective plane, as the states of a shift register that starts
/// at (0, 0, 1).
pub(super) fn singer_cycle(field: &Field) -> Vec<Vector> {
    let order = field.order;
    let points = order * order + order + 1;
    let cycle = |taps: usize| {
        let taps = [taps % order, taps / order % order, taps / order / order];
        let shift = |state: &Vector| {
            let terms = state.iter().zip(taps).map(|(&cell, tap)| field.multiply(cell, tap as u16));
            let next = vec![state[1], state[2], terms.fold(0, |sum, term| field.add(sum, term))];
            Some(next).filter(|next| next[..2] != [0, 0])
        };
        let states: Vec<Vector> = successors(Some(vec![0, 0, 1]), shift).take(points).collect();
        (states.len() == points).then_some(states)
    };
    let invertible = (0..order.pow(3)).filter(|taps| taps % order != 0);
    invertible.into_iter().find_map(cycle).expect("every finite field has a primitive cubic")
}

/// The full product of columns of these sizes, then a column for their sum. Where `modulus` is at
/// most each size, any one column takes the sum to every symbol; where it divides each, evenly.
pub(super) fn zero_sum(sizes: &[usize], modulus: usize) -> Array {
    let row = |mut index: usize| {
        let mut row = Vec::with_capacity(sizes.len() + 1);
        let mut sum = 0;
        for size in sizes {
            row.push((index % size) as u16);
            sum += index % size;
            index /= size;
        }
        row.push((sum % modulus) as u16);
        row
    };
    (0..sizes.iter().product()).map(row).collect()
}

/// How many vectors [`cap`] gives.
pub(super) fn cap_columns(order: usize, dimension: usize) -> usize {
    match dimension {
        3 => bush_columns(3, order),
        4 => order * order + 1,
        _ if dimension % 3 == 2 => 2 * cap_columns(order, dimension - 1),
        _ => order * order * cap_columns(order, dimension - 3),
    }
}

/// Vectors of which any three are independent: a conic, an elliptic quadric, or Mukhopadhyay's
/// product of a smaller cap with affine points of which no three are in line.
pub(super) fn cap(field: &Field, dimension: usize) -> Vec<Vector> {
    let product = |cap: &[Vector], affine: &[Vector]| -> Vec<Vector> {
        cap.iter().flat_map(|a| affine.iter().map(move |b| [&a[..], b].concat())).collect()
    };
    match dimension {
        3 => arc(field, 3),
        4 => [product(&[vec![1]], &paraboloid(field)), vec![vec![0, 0, 0, 1]]].concat(),
        _ if dimension % 3 == 2 => product(&cap(field, dimension - 1), &[vec![0], vec![1]]),
        _ => product(&cap(field, dimension - 3), &paraboloid(field)),
    }
}

/// The points (x, y, x² + xy + cy²), for a form that is 0 only at the origin.
fn paraboloid(field: &Field) -> Vec<Vector> {
    let form = |x, y, c| {
        field.add(field.multiply(x, field.add(x, y)), field.multiply(c, field.multiply(y, y)))
    };
    let c = field.elements().find(|&c| field.elements().all(|x| form(x, 1, c) != 0));
    let c = c.expect("x² + x repeats a value, so it misses one");
    field
        .elements()
        .flat_map(|x| field.elements().map(move |y| vec![x, y, form(x, y, c)]))
        .collect()
}

/// The lowest `count` digits of a number, lowest first.
pub(super) fn digits(mut number: usize, base: usize, count: usize) -> Vector {
    let mut digits = vec![0; count];
    for digit in &mut digits {
        *digit = (number % base) as u16;
        number /= base;
    }
    digits
}
