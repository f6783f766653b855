//! Columns as subspaces of GF(p)^n. A subspace of dimension d has p^d levels, and columns are
//! balanced together when their subspaces are independent. A point is a number, read in base p.

use crate::algebra::field::{Field, least_factor};

/// The points that span one subspace.
pub(super) type Basis = Vec<usize>;

/// The space of `points` points, a power of `prime`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ambient {
    pub(super) prime: usize,
    pub(super) points: usize,
}

impl Ambient {
    /// For each point, its inner products with the basis, as the digits of one symbol.
    pub(super) fn column(self, basis: &[usize]) -> Vec<u16> {
        let mut cells = vec![0];
        while cells.len() < self.points {
            let place = cells.len();
            let step =
                basis.iter().fold(0, |step, point| step * self.prime + point / place % self.prime);
            self.extend(&mut cells, step);
        }
        cells.into_iter().map(|cell| cell as u16).collect()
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

    /// Subspaces of these dimensions of which any `strength` are independent, each the first that
    /// fits.
    pub(super) fn first_fit(self, dimensions: &[u32], strength: usize) -> Option<Vec<Basis>> {
        // How many of the chosen subspaces it takes to reach each point, and the points by that.
        let mut depths = vec![strength; self.points];
        let mut reached = vec![Vec::new(); strength];
        (depths[0], reached[0]) = (0, vec![0]);
        let mut bases = Vec::new();
        for &dimension in dimensions {
            let (basis, span) = self.first_clear(dimension, |point| depths[point] == strength)?;
            for depth in (1..strength).rev() {
                let (nearer, further) = reached.split_at_mut(depth);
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

    /// A basis and its span, whose points other than 0 are all clear.
    fn first_clear(
        self,
        dimension: u32,
        is_clear: impl Fn(usize) -> bool,
    ) -> Option<(Basis, Vec<usize>)> {
        let (mut basis, mut span) = (Vec::new(), vec![0]);
        let mut candidates = 1..self.points;
        for _ in 0..dimension {
            // The multiples of a clear point are clear too.
            let next =
                candidates.find(|&next| span.iter().all(|&x| is_clear(self.add(x, next))))?;
            basis.push(next);
            self.extend(&mut span, next);
        }
        Some((basis, span))
    }
}

/// The q + 1 lines of GF(q)², some of them exchanged for more subspaces of a lower dimension.
///
/// For a subspace U of GF(q), the multiples of {(x, x^p + cx) : x in U} fill just the lines of
/// slope x^(p-1) + c. With q = 16, that makes 15 columns of 8 levels from 7 of 16.
#[derive(Clone, Debug)]
pub(super) struct Exchange {
    pub(super) order: usize,
    /// The number of points in U.
    pub(super) levels: usize,
    /// The c of each exchange.
    offsets: Vec<u16>,
    /// The slopes of the lines that stay, beside the vertical one.
    slopes: Vec<u16>,
}

impl Exchange {
    /// One exchange, then two, and so on, for each dimension from 2 to one less than a line's.
    pub(super) fn all(order: usize) -> Vec<Self> {
        let prime = least_factor(order);
        let mut all = Vec::new();
        for levels in (2..order.ilog(prime)).map(|dimension| prime.pow(dimension)) {
            let field = Field::new(order);
            let base: Vec<u16> = (1..levels as u16).map(|x| slope(&field, x)).collect();
            let mut exchange =
                Self { order, levels, offsets: Vec::new(), slopes: field.elements().collect() };
            for offset in field.elements() {
                let taken: Vec<u16> = base.iter().map(|&slope| field.add(slope, offset)).collect();
                if taken.iter().all(|slope| exchange.slopes.binary_search(slope).is_ok()) {
                    exchange.slopes.retain(|slope| !taken.contains(slope));
                    exchange.offsets.push(offset);
                    all.push(exchange.clone());
                }
            }
        }
        all
    }

    /// How many small subspaces there are, and how many lines.
    pub(super) fn counts(&self) -> (usize, usize) {
        (self.offsets.len() * self.multiples(), self.slopes.len() + 1)
    }

    fn multiples(&self) -> usize {
        (self.order - 1) / (least_factor(self.order) - 1)
    }

    /// The small subspaces, then the lines.
    pub(super) fn bases(&self) -> Vec<Basis> {
        let (field, prime) = (Field::new(self.order), least_factor(self.order));
        let axes = |levels: usize| (0..levels.ilog(prime)).map(|i| prime.pow(i) as u16);
        let point =
            |x: u16, slope| usize::from(x) * self.order + usize::from(field.multiply(x, slope));
        let mut bases: Vec<Basis> = Vec::new();
        for &offset in &self.offsets {
            for scale in (0..self.multiples()).map(|exponent| field.power(exponent)) {
                let image =
                    |x| point(field.multiply(scale, x), field.add(slope(&field, x), offset));
                bases.push(axes(self.levels).map(image).collect());
            }
        }
        bases.extend(
            self.slopes.iter().map(|&slope| axes(self.order).map(|x| point(x, slope)).collect()),
        );
        bases.push(axes(self.order).map(usize::from).collect());
        bases
    }
}

/// x^(p-1).
fn slope(field: &Field, x: u16) -> u16 {
    (1..least_factor(field.order)).fold(1, |power, _| field.multiply(power, x))
}
