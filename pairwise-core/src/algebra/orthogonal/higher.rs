//! Strength 3 and above.

use std::iter::repeat_n;

use super::scheme::Scheme;
use super::subspaces::{Ambient, Basis};
use super::{Column, frame};
use crate::algebra::field::{Field, next_prime_power};
use crate::algebra::{Array, hadamard, linear, transpose};

/// The columns for `sizes`, which are in descending order, in at most `limit` rows.
pub(super) fn smallest(sizes: &[usize], strength: usize, limit: usize) -> Option<Vec<Column>> {
    let design = best(sizes, strength, limit)?;
    let columns = design.levels.iter().zip(design.columns(strength));
    Some(columns.map(|(&levels, cells)| Column { levels, cells }).collect())
}

struct Design {
    rows: usize,
    levels: Vec<usize>,
    method: Method,
}

enum Method {
    ZeroSum,
    Bush,
    Cap {
        dimension: usize,
    },
    FoldedHadamard(Scheme),
    Subspaces(Ambient, Vec<Basis>),
    /// A copy of an array of the other columns for each level of the first.
    Crossed(Box<Design>),
}

/// Makes a design for some sizes and a strength, if it can within a limit on rows.
type Construction = fn(&[usize], usize, usize) -> Option<Design>;

fn best(sizes: &[usize], strength: usize, mut limit: usize) -> Option<Design> {
    product(&sizes[..strength], limit)?;
    let constructions: [Construction; 6] =
        [zero_sum, bush, cap, folded_hadamard, subspaces, crossed];
    let designs = constructions.into_iter().filter_map(|construct| {
        let design = construct(sizes, strength, limit)?;
        limit = design.rows;
        Some(design)
    });
    designs.min_by_key(|design| design.cost(sizes))
}

fn product(factors: &[usize], limit: usize) -> Option<usize> {
    factors.iter().try_fold(1, |product: usize, &factor| {
        product.checked_mul(factor).filter(|&rows| rows <= limit)
    })
}

fn zero_sum(sizes: &[usize], strength: usize, limit: usize) -> Option<Design> {
    let design = |levels: Vec<usize>| {
        Some(Design { rows: product(&levels[..strength], limit)?, levels, method: Method::ZeroSum })
    };
    match sizes[strength..] {
        [] => design(sizes.to_vec()),
        [last] => (last..=sizes[0])
            .filter_map(|modulus| {
                design(sizes.iter().map(|size| size.next_multiple_of(modulus)).collect())
            })
            .min_by_key(|design| design.cost(sizes)),
        _ => None,
    }
}

fn bush(sizes: &[usize], strength: usize, limit: usize) -> Option<Design> {
    let levels =
        (sizes[0]..).find(|&levels| linear::bush_columns(strength, levels) >= sizes.len())?;
    let rows = product(&vec![levels; strength], limit)?;
    Some(Design { rows, levels: vec![levels; sizes.len()], method: Method::Bush })
}

fn cap(sizes: &[usize], strength: usize, limit: usize) -> Option<Design> {
    let design = |order: usize| {
        let dimension = (4..=limit.ilog(order) as usize)
            .find(|&n| linear::cap_columns(order, n) >= sizes.len())?;
        let (rows, levels) = (order.pow(dimension as u32), vec![order; sizes.len()]);
        Some(Design { rows, levels, method: Method::Cap { dimension } })
    };
    let order = (strength == 3).then(|| next_prime_power(sizes[0]))?;
    [order, next_prime_power(order + 1)]
        .into_iter()
        .filter_map(design)
        .min_by_key(|design| design.rows)
}

fn folded_hadamard(sizes: &[usize], strength: usize, limit: usize) -> Option<Design> {
    if (strength, sizes[0]) != (3, 2) {
        return None;
    }
    let matrix = (sizes.len()..=limit / 2).find_map(frame::hadamard)?;
    Some(Design {
        rows: 2 * matrix.width(),
        levels: sizes.to_vec(),
        method: Method::FoldedHadamard(matrix),
    })
}

fn subspaces(sizes: &[usize], strength: usize, limit: usize) -> Option<Design> {
    let design = |prime: usize| {
        let dimensions: Vec<u32> = sizes.iter().map(|size| (size - 1).ilog(prime) + 1).collect();
        (dimensions[..strength].iter().sum()..=limit.ilog(prime)).find_map(|dimension| {
            let ambient = Ambient { prime, points: prime.pow(dimension) };
            let method = Method::Subspaces(ambient, ambient.first_fit(&dimensions, strength)?);
            let levels = dimensions.iter().map(|&dimension| prime.pow(dimension)).collect();
            Some(Design { rows: ambient.points, levels, method })
        })
    };
    [2, 3, 5, 7].into_iter().filter_map(design).min_by_key(|design| design.cost(sizes))
}

fn crossed(sizes: &[usize], strength: usize, limit: usize) -> Option<Design> {
    let (&first, rest) = sizes.split_first().filter(|(_, rest)| rest.len() >= strength)?;
    let rest = best(rest, strength, limit / first)?;
    let levels = [&[first], &rest.levels[..]].concat();
    Some(Design { rows: first * rest.rows, levels, method: Method::Crossed(Box::new(rest)) })
}

impl Design {
    /// Rows, then parameters that are not exactly balanced.
    fn cost(&self, sizes: &[usize]) -> (usize, usize) {
        let pairs = self.levels.iter().zip(sizes);
        (self.rows, pairs.filter(|&(levels, &size)| !levels.is_multiple_of(size)).count())
    }

    /// At least as many columns as there are levels.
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
                let columns: Array = matrix.columns().take(count).collect();
                transpose(&hadamard::fold_over(transpose(&columns)))
            }
            Method::Subspaces(ambient, bases) => {
                bases.iter().map(|basis| ambient.column(basis)).collect()
            }
            Method::Crossed(rest) => {
                let runs = (0..first as u16).flat_map(|level| repeat_n(level, rest.rows)).collect();
                let copies = rest.columns(strength).into_iter().map(|column| column.repeat(first));
                std::iter::once(runs).chain(copies).collect()
            }
        }
    }
}
