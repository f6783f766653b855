//! Difference schemes: matrices over a field in which any two columns differ by each element
//! equally often. Over GF(2), a square one is a Hadamard matrix.

use crate::algebra::field::{Field, least_factor};
use crate::algebra::{Array, hadamard, parse_cells, transpose};

/// Larger Hadamard matrices come from products, which need not be built whole.
const LARGEST_PALEY: usize = 1024;

/// Schemes found by a clique search, by order of field. Each string is a column.
#[rustfmt::skip]
const SEEDS: [(usize, [&str; 12]); 2] = [
    (3, [
        "000000000000", "001012212120", "001100122212", "002201021121", "010120201122", "010202210211",
        "011222121000", "012021012012", "020111222001", "021021100221", "022112001210", "022210110102",
    ]),
    (4, [
        "000000000000", "001021123323", "002123332011", "011202313032", "012331301220", "013213020213",
        "020033211312", "021310233201", "023112102330", "030322021131", "032230112103", "033101230122",
    ]),
];

/// The Kronecker product of some square schemes, with its rows repeated up to `rows`.
#[derive(Clone, Debug)]
pub(super) struct Scheme {
    pub(super) order: usize,
    rows: usize,
    factors: Vec<(usize, Square)>,
}

#[derive(Clone, Copy, Debug)]
enum Square {
    Products,
    Quadratics,
    Paley,
    PaleyConference,
    Seed(&'static [&'static str]),
}

impl Scheme {
    /// The scheme with the most columns known, over the field of this order.
    pub(super) fn widest(rows: usize, order: usize) -> Self {
        Self::widest_from(rows, order, order)
    }

    /// Takes factors in ascending order of size, from `least`.
    fn widest_from(rows: usize, order: usize, least: usize) -> Self {
        let mut best = Self { order, rows, factors: Vec::new() };
        if !rows.is_multiple_of(order) {
            return best;
        }
        for size in divisors(rows).into_iter().filter(|&size| size >= least) {
            let Some(square) = Square::of(size, order) else { continue };
            let mut scheme = Self { rows, ..Self::widest_from(rows / size, order, size) };
            scheme.factors.push((size, square));
            if scheme.width() == rows {
                return scheme;
            } else if scheme.width() > best.width() {
                best = scheme;
            }
        }
        best
    }

    pub(super) fn width(&self) -> usize {
        self.factors.iter().map(|&(size, _)| size).product()
    }

    /// The columns, each made when it is asked for.
    pub(super) fn columns(&self) -> impl Iterator<Item = Vec<u16>> + use<> {
        let field = Field::new(self.order);
        let squares: Vec<Array> =
            self.factors.iter().map(|&(size, square)| square.columns(size, &field)).collect();
        let repeats = self.rows / self.width();
        (0..self.width()).map(move |mut index| {
            let mut column = vec![0; repeats];
            for square in &squares {
                column = kronecker_sum(&field, &square[index % square.len()], &column);
                index /= square.len();
            }
            column
        })
    }
}

/// `inner` plus each of `outer` in turn.
pub(super) fn kronecker_sum(field: &Field, outer: &[u16], inner: &[u16]) -> Vec<u16> {
    let shifted: Array =
        field.elements().map(|x| field.add_rows(inner, &vec![x; inner.len()])).collect();
    let mut sum = Vec::with_capacity(outer.len() * inner.len());
    outer.iter().for_each(|&x| sum.extend_from_slice(&shifted[x as usize]));
    sum
}

/// In ascending order.
pub(super) fn divisors(number: usize) -> Vec<usize> {
    let mut divisors = vec![1];
    let (mut rest, mut last, mut newest) = (number, 0, 0);
    while rest > 1 {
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

impl Square {
    fn of(size: usize, order: usize) -> Option<Self> {
        let prime = least_factor(order);
        if size < order * order && prime.pow(size.ilog(prime)) == size {
            Some(Self::Products)
        } else if prime > 2 && size == 2 * order {
            Some(Self::Quadratics)
        } else if order == 2 && size <= LARGEST_PALEY {
            let conference = hadamard::has_paley_conference(size).then_some(Self::PaleyConference);
            hadamard::has_paley(size).then_some(Self::Paley).or(conference)
        } else {
            let seed = SEEDS.iter().find(|(field, seed)| (*field, seed.len()) == (order, size));
            seed.map(|(_, seed)| Self::Seed(seed))
        }
    }

    fn columns(self, size: usize, field: &Field) -> Array {
        match self {
            Self::Products => products(&Field::new(size), field.order as u16),
            Self::Quadratics => quadratics(field),
            Self::Paley => transpose(&hadamard::paley(size)),
            Self::PaleyConference => hadamard::paley_conference(size),
            Self::Seed(columns) => columns.iter().map(|column| parse_cells(column)).collect(),
        }
    }
}

/// A field's multiplication table, keeping only the lowest digits.
fn products(field: &Field, order: u16) -> Array {
    let column = |y| field.elements().map(|x| field.multiply(x, y) % order).collect();
    field.elements().map(column).collect()
}

/// The scheme of size 2q for odd q, after Addelman and Kempthorne. Between its halves, two columns
/// differ by c + x² above and by c + nx² below, for a non-residue n.
fn quadratics(field: &Field) -> Array {
    let n = field.power(1);
    let four = field.multiply(field.add(1, 1), field.add(1, 1));
    let b = field.multiply(field.add(n, field.negative(1)), field.inverse(four));
    let a = field.multiply(b, field.inverse(n));
    // The coefficients of x², xy and y², for the upper and lower rows of each half.
    let halves = [[[0, 1, 0], [0, 1, a]], [[1, 1, 0], [n, n, b]]];
    let cell = |form: [u16; 3], x, y| {
        let terms = [(x, x), (x, y), (y, y)].into_iter().zip(form);
        terms.fold(0, |sum, ((u, v), c)| field.add(sum, field.multiply(c, field.multiply(u, v))))
    };
    let column = |half: [[u16; 3]; 2], y| {
        half.into_iter().flat_map(|form| field.elements().map(move |x| cell(form, x, y))).collect()
    };
    halves.into_iter().flat_map(|half| field.elements().map(move |y| column(half, y))).collect()
}
