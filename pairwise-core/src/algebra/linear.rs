//! Linear arrays. Each column is a vector over a field, and each row is a linear function applied
//! to those vectors. Columns whose vectors are independent hold every combination equally often.

use super::field::{Field, primary_factors};
use super::{Array, tabulate, tabulate_array};

/// The coordinates of one column.
pub(super) type Vector = Vec<u16>;

/// Every linear function of the columns. The digits of a row's number in base q, lowest first, are
/// the function's coefficients, so the first q^n rows use the first n coordinates only.
///
/// Over GF(3), row 7 = 1 + 2 × 3 has x + 2y in the column whose vector is (x, y).
pub(super) fn span(field: &Field, columns: &[Vector]) -> Array {
    let mut rows = vec![vec![0; columns.len()]];
    for coordinate in 0..columns[0].len() {
        let known = rows.len();
        for factor in 1..field.order as u16 {
            let step = tabulate(columns.len(), &|c| field.multiply(factor, columns[c][coordinate]));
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
    primary_factors(symbols).into_iter().map(columns).fold(usize::MAX, usize::min)
}

/// symbols^strength rows that hold each combination once. For a prime power this is Bose's array
/// (1938) at strength 2, and Bush's (1952) above. Other numbers take MacNeish's product (1922) of
/// the arrays for their prime powers.
pub(super) fn bush(strength: usize, columns: usize, symbols: usize) -> Array {
    let mut rows = Vec::new();
    for &order in &primary_factors(symbols) {
        let field = Field::new(order);
        let next = span(&field, &arc(&field, strength)[..columns]);
        rows = if rows.is_empty() { next } else { pair_symbols(&rows, &next, order) };
    }
    rows
}

/// An arc: vectors of which any `dimension` are independent. They are (1, x, x², ..) for each
/// element x, and then one or two that start with 0. A field smaller than the dimension has only
/// the vector of 1s and the axes.
fn arc(field: &Field, dimension: usize) -> Vec<Vector> {
    if field.order < dimension {
        return tabulate_array(dimension + 1, dimension, &|n, i| u16::from(n == 0 || n == i + 1));
    }
    let axis = |axis| tabulate(dimension, &|i| u16::from(i == axis));
    let mut vectors = tabulate_array(field.order, dimension, &|x, i| field.raise(x as u16, i));
    vectors.push(axis(dimension - 1));
    if dimension == 3 && field.order.is_multiple_of(2) {
        vectors.push(axis(1));
    }
    vectors
}

/// Each row of one array with each of another. Symbols a and b become a × `right_symbols` + b.
fn pair_symbols(left: &[Vec<u16>], right: &[Vec<u16>], right_symbols: usize) -> Array {
    let count = right.len();
    tabulate_array(left.len() * count, left[0].len(), &|row, column| {
        left[row / count][column] * right_symbols as u16 + right[row % count][column]
    })
}

/// The q² + q + 1 points of the projective plane, in the order of a Singer cycle. They are the
/// states of a shift register of three cells, from (0, 0, 1) until it reaches a multiple of that.
pub(super) fn singer_cycle(field: &Field) -> Vec<Vector> {
    let order = field.order;
    for number in 0..order.pow(3) {
        let taps = digits(number, order, 3);
        let (mut states, mut state) = (Vec::new(), vec![0, 0, 1]);
        // With a first tap of 0 the register cannot be run backwards, so it might never return.
        while taps[0] != 0 && (states.is_empty() || state[0] != 0 || state[1] != 0) {
            let next = vec![state[1], state[2], field.dot(&state, &taps)];
            states.push(state);
            state = next;
        }
        if states.len() == order * order + order + 1 {
            return states;
        }
    }
    unreachable!("every finite field has a primitive cubic")
}

/// The full product of columns of these sizes, then a column for their sum. Where `modulus` is at
/// most each size, any one column takes the sum to every symbol; where it divides each, evenly.
pub(super) fn zero_sum(sizes: &[usize], modulus: usize) -> Array {
    let mut rows = Vec::new();
    for mut number in 0..sizes.iter().product() {
        let (mut row, mut sum) = (Vec::with_capacity(sizes.len() + 1), 0);
        for size in sizes {
            row.push((number % size) as u16);
            sum += number % size;
            number /= size;
        }
        row.push((sum % modulus) as u16);
        rows.push(row);
    }
    rows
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

/// A cap: vectors of which any three are independent. It is a conic, an elliptic quadric, or
/// Mukhopadhyay's product (1978) of a smaller cap with affine points of which no three are in line.
pub(super) fn cap(field: &Field, dimension: usize) -> Vec<Vector> {
    let (smaller, affine) = match dimension {
        3 => return arc(field, 3),
        4 => (vec![vec![1]], paraboloid(field)),
        _ if dimension % 3 == 2 => (cap(field, dimension - 1), vec![vec![0], vec![1]]),
        _ => (cap(field, dimension - 3), paraboloid(field)),
    };
    let mut vectors = Vec::new();
    for start in &smaller {
        for end in &affine {
            vectors.push([&start[..], end].concat());
        }
    }
    if dimension == 4 {
        vectors.push(vec![0, 0, 0, 1]);
    }
    vectors
}

/// The points (x, y, x² + xy + cy²), for a c that makes the last 0 only where x and y are.
fn paraboloid(field: &Field) -> Vec<Vector> {
    let form = |x, y, c| field.dot(&[x, c], &[field.add(x, y), field.multiply(y, y)]);
    // x² + x repeats a value, so it misses one, which is -c.
    let (mut c, mut x) = (0, 0);
    while usize::from(x) < field.order {
        (c, x) = if form(x, 1, c) == 0 { (c + 1, 0) } else { (c, x + 1) };
    }
    let mut points = Vec::new();
    for x in field.elements() {
        for y in field.elements() {
            points.push(vec![x, y, form(x, y, c)]);
        }
    }
    points
}

/// The lowest `count` digits of a number, lowest first.
pub(super) fn digits(number: usize, base: usize, count: usize) -> Vector {
    tabulate(count, &|place| (number / base.pow(place as u32) % base) as u16)
}
