//! Linear maps that return each point of a projective space to itself after `cycle` steps.
//!
//! Multiplying by x modulo a divisor of x^cycle - c is such a map, for a constant c. So is a direct
//! sum of those with the same c. These are the maps behind constacyclic and quasi-twisted codes.

use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;
use pairwise_core::internal::tables::{Elimination, Field, Point};

/// A matrix, by rows.
pub type Matrix = [Point; size_of::<Point>()];

/// The space GF(order)^dimension.
pub struct Space {
    pub order: usize,
    pub dimension: usize,
    pub arithmetic: Elimination,
    /// For each cycle asked about so far.
    divisors: HashMap<usize, Vec<Divisor>>,
}

/// A polynomial modulo which x^degree is `tail`, and x^cycle is `constant`.
struct Divisor {
    degree: usize,
    tail: Point,
    constant: u8,
}

impl Space {
    pub fn new(order: usize, dimension: usize) -> Self {
        let arithmetic = Elimination::new(&Field::new(order));
        Self { order, dimension, arithmetic, divisors: HashMap::new() }
    }

    pub fn apply(&self, matrix: &Matrix, point: &Point) -> Point {
        let mut image = Point::default();
        for (cell, row) in image.iter_mut().zip(matrix).take(self.dimension) {
            let terms = row.iter().zip(point);
            *cell = terms.fold(0, |sum, (&a, &x)| self.arithmetic.multiply_add(a, x, sum));
        }
        image
    }

    /// Makes the matrix act on `axes` by a random map whose power `cycle` multiplies by `constant`.
    /// Returns false if the divisors drawn leave some axes over, which a constant of 1 never does.
    pub fn draw(
        &mut self,
        matrix: &mut Matrix,
        mut axes: Range<usize>,
        (cycle, constant): (usize, u8),
        random: &mut Rng,
    ) -> bool {
        if !self.divisors.contains_key(&cycle) {
            self.divisors.insert(cycle, self.find_divisors(cycle));
        }
        while !axes.is_empty() {
            let fits = |d: &&Divisor| d.constant == constant && d.degree <= axes.len();
            let mut choices: Vec<&Divisor> = self.divisors[&cycle].iter().filter(fits).collect();
            // One large divisor spreads a point's images furthest, so it is the usual choice.
            if let Some(largest) = choices.last().map(|d| d.degree).filter(|_| random.u8(..4) > 0) {
                choices.retain(|divisor| divisor.degree == largest);
            }
            let Some(divisor) = random.choice(choices) else { return false };
            for i in 0..divisor.degree {
                let row = &mut matrix[axes.start + i];
                *row = Point::default();
                row[axes.start + divisor.degree - 1] = divisor.tail[i];
                if i > 0 {
                    row[axes.start + i - 1] = 1;
                }
            }
            axes.start += divisor.degree;
        }
        true
    }

    /// Tries every polynomial, in ascending order of degree.
    fn find_divisors(&self, cycle: usize) -> Vec<Divisor> {
        let mut divisors = Vec::new();
        for degree in 1..=self.dimension.min(cycle) {
            for number in 0..self.order.pow(degree as u32) {
                let tail: Point =
                    std::array::from_fn(|i| (number / self.order.pow(i as u32) % self.order) as u8);
                let mut power = tail;
                for _ in degree..cycle {
                    let carry = power[degree - 1];
                    power = std::array::from_fn(|i| {
                        let lower = if (1..degree).contains(&i) { power[i - 1] } else { 0 };
                        self.arithmetic.multiply_add(carry, tail[i], lower)
                    });
                }
                if power[0] != 0 && power[1..].iter().all(|&cell| cell == 0) {
                    divisors.push(Divisor { degree, tail, constant: power[0] });
                }
            }
        }
        divisors
    }
}
