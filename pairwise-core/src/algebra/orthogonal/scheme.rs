//! Difference schemes: matrices over a field in which any two columns differ by each element
//! equally often. Over GF(2), a square one is a Hadamard matrix.

use crate::algebra::field::{Field, least_factor};
use crate::algebra::{Array, hadamard, parse_cells, tabulate_array, transpose};

/// Larger Hadamard matrices come from products, which need not be built whole.
const LARGEST_PALEY: usize = 1024;

/// Schemes of size 12 over GF(3) and GF(4), from a clique search. Each 12 digits are a column.
const TWELVES: [&str; 2] = [
    "000000000000001012212120001100122212002201021121010120201122010202210211\
     011222121000012021012012020111222001021021100221022112001210022210110102",
    "000000000000001021123323002123332011011202313032012331301220013213020213\
     020033211312021310233201023112102330030322021131032230112103033101230122",
];

/// The Kronecker sum of some square schemes, with its rows repeated up to `rows`.
pub(super) struct Scheme {
    /// The order of the field.
    order: usize,
    rows: usize,
    /// The sizes of the square schemes.
    squares: Vec<usize>,
    /// The number of columns, which is the product of `squares`.
    pub(super) width: usize,
}

impl Scheme {
    /// The scheme with the most columns known, over the field of this order.
    pub(super) fn widest(rows: usize, order: usize) -> Self {
        Self::widest_from(rows, order, order)
    }

    /// A Hadamard matrix of this many rows, if one is known.
    pub(super) fn hadamard(rows: usize) -> Option<Self> {
        if !rows.is_multiple_of(4) {
            return None;
        }
        let matrix = Self::widest(rows, 2);
        if matrix.width == rows { Some(matrix) } else { None }
    }

    /// Takes squares in ascending order of size, from `least`.
    fn widest_from(rows: usize, order: usize, least: usize) -> Self {
        let mut best = Self { order, rows, squares: Vec::new(), width: 1 };
        if !rows.is_multiple_of(order) {
            return best;
        }
        for &size in &divisors(rows) {
            if size >= least && best.width < rows && square(size, order).is_some() {
                let mut rest = Self::widest_from(rows / size, order, size);
                if rest.width * size > best.width {
                    rest.squares.push(size);
                    best = Self { rows, width: rest.width * size, ..rest };
                }
            }
        }
        best
    }

    /// The first `count` columns. With squares of sizes 4 and 12, column 9 = 1 + 2 × 4 is the sum
    /// of the first square's column 1 and the second's column 2.
    pub(super) fn columns(&self, count: usize) -> Array {
        let field = Field::new(self.order);
        let (mut columns, mut place) = (vec![vec![0; self.rows / self.width]; count], 1);
        for &size in &self.squares {
            let square =
                square(size, self.order).expect("only known sizes are listed")(size, &field);
            for (index, column) in columns.iter_mut().enumerate() {
                *column = kronecker_sum(&field, &square[index / place % size], column);
            }
            place *= size;
        }
        columns
    }
}

/// `inner` plus each cell of `outer` in turn.
pub(super) fn kronecker_sum(field: &Field, outer: &[u16], inner: &[u16]) -> Vec<u16> {
    let shifted: Array =
        field.elements().map(|x| field.add_rows(inner, &vec![x; inner.len()])).collect();
    let mut sum = Vec::with_capacity(outer.len() * inner.len());
    for &x in outer {
        sum.extend_from_slice(&shifted[usize::from(x)]);
    }
    sum
}

/// In ascending order.
pub(super) fn divisors(number: usize) -> Vec<usize> {
    let mut divisors = vec![1];
    let (mut rest, mut last, mut newest) = (number, 0, 0);
    while rest > 1 {
        // A repeated prime multiplies only the divisors that it made last time.
        let prime = least_factor(rest);
        let start = if prime == last { newest } else { 0 };
        (rest, last, newest) = (rest / prime, prime, divisors.len());
        for i in start..newest {
            divisors.push(divisors[i] * prime);
        }
    }
    divisors.sort_unstable();
    divisors
}

/// Builds the columns of a square scheme of some size over a field.
type Square = fn(usize, &Field) -> Array;

/// How to build a square scheme of this size, if one is known.
fn square(size: usize, order: usize) -> Option<Square> {
    let prime = least_factor(order);
    let is_paley_size = order == 2 && size <= LARGEST_PALEY;
    Some(if size < order * order && prime.pow(size.ilog(prime)) == size {
        products
    } else if prime > 2 && size == 2 * order {
        quadratics
    } else if is_paley_size && hadamard::has_paley(size) {
        |size, _| transpose(&hadamard::paley(size))
    } else if is_paley_size && hadamard::has_paley_conference(size) {
        |size, _| hadamard::paley_conference(size)
    } else if size == 12 && (order == 3 || order == 4) {
        |_, field| {
            let cells = parse_cells(TWELVES[field.order - 3]);
            tabulate_array(12, 12, &|column, row| cells[column * 12 + row])
        }
    } else {
        return None;
    })
}

/// The multiplication table of the field of `size` elements, keeping only the lowest digits.
fn products(size: usize, field: &Field) -> Array {
    let larger = Field::new(size);
    tabulate_array(size, size, &|y, x| larger.multiply(x as u16, y as u16) % field.order as u16)
}

/// The scheme of size 2q for odd q, after Addelman and Kempthorne (1961). Each quarter has a
/// quadratic form in its row x and column y. A left column and a right one differ by c + x² in the
/// upper rows and c + nx² in the lower, for a non-residue n, and so by each element twice.
fn quadratics(size: usize, field: &Field) -> Array {
    let (q, n) = (field.order, field.power(1));
    let four = field.multiply(field.add(1, 1), field.add(1, 1));
    let b = field.multiply(field.add(n, field.negative(1)), field.inverse(four));
    let a = field.multiply(b, field.inverse(n));
    // The coefficients of x², xy and y²: left and then right, each upper and then lower.
    let forms = [[[0, 1, 0], [0, 1, a]], [[1, 1, 0], [n, n, b]]];
    tabulate_array(size, size, &|column, row| {
        let (x, y) = ((row % q) as u16, (column % q) as u16);
        let terms = [field.multiply(x, x), field.multiply(x, y), field.multiply(y, y)];
        field.dot(&forms[column / q][row / q], &terms)
    })
}
