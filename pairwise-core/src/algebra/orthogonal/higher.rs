//! Orthogonal arrays of strength 3 and above. Each construction takes the sizes in descending
//! order, the strength, and a limit on rows.

use super::scheme::Scheme;
use super::subspaces::{Basis, VectorSpace};
use super::{Factor, runs};
use crate::algebra::field::{Field, next_prime_power};
use crate::algebra::hadamard::complement;
use crate::algebra::{Array, linear, transpose};

/// The factors for `sizes`, which are in descending order, in at most `limit` rows.
pub(super) fn smallest(sizes: &[usize], strength: usize, limit: usize) -> Option<Vec<Factor>> {
    let design = best(sizes, strength, limit)?;
    let (mut columns, mut factors) = (design.columns(strength), Vec::new());
    for (i, &size) in sizes.iter().enumerate() {
        let cells = std::mem::take(&mut columns[i]);
        factors.push(Factor { size, levels: design.levels[i], cells });
    }
    Some(factors)
}

/// An array that is not built yet.
struct Design {
    rows: usize,
    levels: Vec<usize>,
    method: Method,
}

enum Method {
    ZeroSum,
    Bush,
    /// The linear array of a cap, which has strength 3.
    Cap {
        dimension: usize,
    },
    /// The foldover of a Hadamard matrix, which has strength 3.
    FoldedHadamard(Scheme),
    Subspaces(VectorSpace, Vec<Basis>),
    /// A copy of an array of the other columns for each level of the first.
    Crossed(Box<Design>),
}

/// The best design so far for some sizes.
struct Contest<'s> {
    sizes: &'s [usize],
    strength: usize,
    /// The most rows that a design may have and still win.
    limit: usize,
    best: Option<Design>,
}

/// The design with the fewest rows, and then the fewest parameters that are not exactly balanced.
/// Of equals, the first wins.
fn best(sizes: &[usize], strength: usize, limit: usize) -> Option<Design> {
    if product(&sizes[..strength]) > limit {
        return None;
    }
    let mut contest = Contest { sizes, strength, limit, best: None };
    contest.try_zero_sum();
    contest.try_bush();
    if strength == 3 {
        contest.try_caps();
        contest.try_folded_hadamard();
    }
    for &prime in &[2, 3, 5, 7] {
        contest.try_subspaces(prime);
    }
    contest.try_crossed();
    contest.best
}

fn product(factors: &[usize]) -> usize {
    factors.iter().fold(1, |product, &factor| factor.saturating_mul(product))
}

impl Contest<'_> {
    fn offer(&mut self, rows: usize, levels: Vec<usize>, method: Method) {
        let is_better = match &self.best {
            Some(best) if best.rows == rows => {
                self.unbalanced(&levels) < self.unbalanced(&best.levels)
            }
            _ => rows <= self.limit,
        };
        if is_better {
            (self.limit, self.best) = (rows, Some(Design { rows, levels, method }));
        }
    }

    fn unbalanced(&self, levels: &[usize]) -> usize {
        let mut count = 0;
        for (i, &size) in self.sizes.iter().enumerate() {
            count += usize::from(!levels[i].is_multiple_of(size));
        }
        count
    }

    /// The sum has room for one column past the strength, if its levels divide all the others'.
    fn try_zero_sum(&mut self) {
        let moduli = match self.sizes[self.strength..] {
            [] => 1..2,
            [last] => last..self.sizes[0] + 1,
            _ => return,
        };
        for modulus in moduli {
            let mut levels = self.sizes.to_vec();
            for size in &mut levels {
                *size = size.next_multiple_of(modulus);
            }
            self.offer(product(&levels[..self.strength]), levels, Method::ZeroSum);
        }
    }

    fn try_bush(&mut self) {
        let mut symbols = self.sizes[0];
        while linear::bush_columns(self.strength, symbols) < self.sizes.len() {
            symbols += 1;
        }
        let levels = vec![symbols; self.sizes.len()];
        self.offer(product(&levels[..self.strength]), levels, Method::Bush);
    }

    fn try_caps(&mut self) {
        let (least, count) = (next_prime_power(self.sizes[0]), self.sizes.len());
        for &order in &[least, next_prime_power(least + 1)] {
            for dimension in 4..self.limit.ilog(order) as usize + 1 {
                if linear::cap_columns(order, dimension) >= count {
                    let rows = order.pow(dimension as u32);
                    self.offer(rows, vec![order; count], Method::Cap { dimension });
                }
            }
        }
    }

    fn try_folded_hadamard(&mut self) {
        let mut order = self.sizes.len();
        while self.sizes[0] == 2 && 2 * order <= self.limit {
            if let Some(matrix) = Scheme::hadamard(order) {
                self.offer(2 * order, self.sizes.to_vec(), Method::FoldedHadamard(matrix));
            }
            order += 1;
        }
    }

    /// Rounds each size up to a power of the prime, and tries ever larger spaces.
    fn try_subspaces(&mut self, prime: usize) {
        let mut levels = self.sizes.to_vec();
        for size in &mut levels {
            *size = prime.pow((*size - 1).ilog(prime) + 1);
        }
        let mut space = VectorSpace { prime, points: product(&levels[..self.strength]) };
        while space.points <= self.limit {
            if let Some(bases) = space.first_fit(&levels, self.strength) {
                return self.offer(space.points, levels, Method::Subspaces(space, bases));
            }
            space.points *= prime;
        }
    }

    fn try_crossed(&mut self) {
        let (first, others) = (self.sizes[0], &self.sizes[1..]);
        if others.len() >= self.strength
            && let Some(rest) = best(others, self.strength, self.limit / first)
        {
            let mut levels = vec![first];
            levels.extend_from_slice(&rest.levels);
            self.offer(first * rest.rows, levels, Method::Crossed(Box::new(rest)));
        }
    }
}

impl Design {
    /// A column for each entry of `levels`, and perhaps more.
    fn columns(&self, strength: usize) -> Array {
        let (count, first) = (self.levels.len(), self.levels[0]);
        match &self.method {
            Method::ZeroSum => {
                transpose(&linear::zero_sum(&self.levels[..strength], self.levels[count - 1]))
            }
            Method::Bush => transpose(&linear::bush(strength, count, first)),
            Method::Cap { dimension } => {
                let field = Field::new(first);
                transpose(&linear::span(&field, &linear::cap(&field, *dimension)[..count]))
            }
            Method::FoldedHadamard(matrix) => {
                let mut columns = matrix.columns(count);
                for column in &mut columns {
                    column.append(&mut complement(column));
                }
                columns
            }
            Method::Subspaces(space, bases) => space.columns(bases),
            Method::Crossed(rest) => {
                let mut columns = vec![runs(first, self.rows)];
                for column in &rest.columns(strength) {
                    columns.push(column.repeat(first));
                }
                columns
            }
        }
    }
}
