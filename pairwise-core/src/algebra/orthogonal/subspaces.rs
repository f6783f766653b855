//! Factors as subspaces of GF(p)^n. A subspace of dimension d has p^d levels, and factors are
//! balanced together when their subspaces are independent.
//!
//! A point is the number whose base-p digits are its coordinates. In GF(3)², 5 is (2, 1) and 7 is
//! (1, 2), so their sum is 0.

use crate::algebra::field::{Field, least_factor};
use crate::algebra::{Array, tabulate};

/// The points that span one subspace.
pub(super) type Basis = Vec<usize>;

/// The space of `points` points, a power of `prime`.
#[derive(Clone, Copy)]
pub(super) struct VectorSpace {
    pub(super) prime: usize,
    pub(super) points: usize,
}

impl VectorSpace {
    /// A column for each basis, with a row for each point. The digits of a cell are the inner
    /// products of that point with the basis.
    pub(super) fn columns(self, bases: &[Basis]) -> Array {
        let mut columns = Vec::new();
        for basis in bases {
            let mut cells = vec![0];
            while cells.len() < self.points {
                // The next axis is the point `cells.len()`, and this is its cell.
                let mut step = 0;
                for point in basis {
                    step = step * self.prime + point / cells.len() % self.prime;
                }
                self.extend(&mut cells, step);
            }
            columns.push(tabulate(self.points, &|point| cells[point] as u16));
        }
        columns
    }

    fn add(self, mut a: usize, mut b: usize) -> usize {
        if self.prime == 2 {
            return a ^ b;
        }
        let (mut sum, mut place) = (0, 1);
        while a > 0 || b > 0 {
            sum += (a + b) % self.prime * place;
            (a, b, place) = (a / self.prime, b / self.prime, place * self.prime);
        }
        sum
    }

    /// Appends the points plus each multiple of `step`.
    fn extend(self, points: &mut Vec<usize>, step: usize) {
        for i in 0..points.len() * (self.prime - 1) {
            points.push(self.add(points[i], step));
        }
    }

    /// Subspaces with these numbers of points, of which any `strength` are independent. Each is the
    /// first that fits, as in the greedy codes of Gilbert and Varshamov.
    pub(super) fn first_fit(self, levels: &[usize], strength: usize) -> Option<Vec<Basis>> {
        // A point's depth is the fewest chosen subspaces whose points add up to it, at most
        // `strength`. A new subspace may hold only points of that full depth, besides 0.
        let mut depths = vec![strength; self.points];
        let mut at_depth = vec![Vec::new(); strength];
        (depths[0], at_depth[0]) = (0, vec![0]);
        let mut bases = Vec::new();
        for &size in levels {
            let (mut basis, mut span, mut next) = (Vec::new(), vec![0], 0);
            while span.len() < size {
                next += 1;
                if next == self.points {
                    return None;
                }
                // A point's multiples have its depth, so they need no test.
                if span.iter().all(|&x| depths[self.add(x, next)] == strength) {
                    basis.push(next);
                    self.extend(&mut span, next);
                }
            }
            for depth in (1..strength).rev() {
                let (nearer, further) = at_depth.split_at_mut(depth);
                for &from in &nearer[depth - 1] {
                    for &step in &span[1..] {
                        let point = self.add(from, step);
                        if depths[point] > depth {
                            depths[point] = depth;
                            further[0].push(point);
                        }
                    }
                }
            }
            bases.push(basis);
        }
        Some(bases)
    }
}

/// The q + 1 lines through 0 in GF(q)², some of them exchanged for more subspaces of fewer points.
///
/// For a subspace U of GF(q), the multiples of {(x, x^p + cx) : x in U} fill just the lines of
/// slope x^(p-1) + c. With q = 16, that makes 15 factors of 8 levels from 7 of 16.
pub(super) struct Exchange {
    /// q.
    order: usize,
    /// The number of points in U, which are the lowest elements.
    pub(super) levels: usize,
    /// The c of each exchange.
    offsets: Vec<u16>,
    /// For each slope, whether its line stays. The vertical line always does.
    stays: Vec<bool>,
}

impl Exchange {
    /// Visits one exchange, then two, and so on, for each U from p² points to q / p.
    pub(super) fn for_each(order: usize, visit: &mut dyn FnMut(Self)) {
        let prime = least_factor(order);
        let mut levels = prime * prime;
        while levels < order {
            let (field, mut offsets, mut stays) =
                (Field::new(order), Vec::new(), vec![true; order]);
            for offset in field.elements() {
                let slopes = tabulate(levels - 1, &|x| slope(&field, x as u16 + 1, offset));
                if slopes.iter().all(|&slope| stays[usize::from(slope)]) {
                    for &slope in &slopes {
                        stays[usize::from(slope)] = false;
                    }
                    offsets.push(offset);
                    visit(Self { order, levels, offsets: offsets.clone(), stays: stays.clone() });
                }
            }
            levels *= prime;
        }
    }

    /// How many small subspaces there are.
    pub(super) fn subspaces(&self) -> usize {
        self.offsets.len() * self.multiples()
    }

    /// How many lines stay, with the vertical one.
    pub(super) fn lines(&self) -> usize {
        1 + self.stays.iter().filter(|&&stays| stays).count()
    }

    /// How many distinct multiples a subspace has: those by the prime field are itself.
    fn multiples(&self) -> usize {
        (self.order - 1) / (least_factor(self.order) - 1)
    }

    /// The small subspaces, then the lines. The point (x, y) is x × q + y.
    pub(super) fn bases(&self) -> Vec<Basis> {
        let (field, prime) = (Field::new(self.order), least_factor(self.order));
        let on_line =
            |x: u16, slope| usize::from(x) * self.order + usize::from(field.multiply(x, slope));
        let mut bases = Vec::new();
        // The lowest `levels` elements are spanned by 1, p, p² and so on.
        let mut add_image = |levels: usize, image: &dyn Fn(u16) -> usize| {
            let (mut basis, mut axis) = (Vec::new(), 1);
            while axis < levels {
                basis.push(image(axis as u16));
                axis *= prime;
            }
            bases.push(basis);
        };
        for &offset in &self.offsets {
            for exponent in 0..self.multiples() {
                let scale = field.power(exponent);
                add_image(self.levels, &|x| {
                    on_line(field.multiply(scale, x), slope(&field, x, offset))
                });
            }
        }
        for slope in field.elements() {
            if self.stays[usize::from(slope)] {
                add_image(self.order, &|x| on_line(x, slope));
            }
        }
        add_image(self.order, &usize::from);
        bases
    }
}

/// x^(p-1) + c.
fn slope(field: &Field, x: u16, c: u16) -> u16 {
    field.add(field.raise(x, least_factor(field.order) - 1), c)
}
