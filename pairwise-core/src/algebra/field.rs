//! Finite fields, and the prime powers that are their orders.

/// GF(q), for a power q of a prime p. The element numbered `n` is the polynomial whose coefficients
/// are the base-p digits of `n`, so 0 and 1 are themselves. In GF(9), 7 = 1 + 2 × 3 is 1 + 2x.
pub struct Field {
    /// The number of elements, q.
    pub order: usize,
    /// `a + b` is at `a * order + b`.
    sums: Vec<u16>,
    /// The powers of a primitive element, which are all the elements but 0.
    powers: Vec<u16>,
    /// Each element's place in `powers`.
    logarithms: Vec<usize>,
}

impl Field {
    /// The field of an order that is a prime power.
    pub fn new(order: usize) -> Self {
        let prime = least_factor(order);
        let sums = sum_table(order, prime);
        // Every finite field has a primitive polynomial, so some tail gives every element but 0.
        let (mut powers, mut tail) = (Vec::new(), 0);
        while powers.len() != order - 1 {
            tail += 1;
            powers = powers_of_x(&sums, order, prime, tail);
        }
        let mut logarithms = vec![0; order];
        for (exponent, &power) in powers.iter().enumerate() {
            logarithms[usize::from(power)] = exponent;
        }
        Self { order, sums, powers, logarithms }
    }

    pub(super) fn elements(&self) -> std::ops::Range<u16> {
        0..self.order as u16
    }

    /// a + b.
    pub fn add(&self, a: u16, b: u16) -> u16 {
        self.sums[a as usize * self.order + b as usize]
    }

    /// -a. The element p - 1 is -1.
    pub(super) fn negative(&self, a: u16) -> u16 {
        self.multiply(a, least_factor(self.order) as u16 - 1)
    }

    /// a × b.
    pub fn multiply(&self, a: u16, b: u16) -> u16 {
        if a == 0 || b == 0 {
            return 0;
        }
        self.power(self.logarithms[a as usize] + self.logarithms[b as usize])
    }

    /// The inverse of an element that is not 0.
    pub(super) fn inverse(&self, a: u16) -> u16 {
        self.power(self.order - 1 - self.logarithms[a as usize])
    }

    /// A power of the primitive element.
    pub(super) fn power(&self, exponent: usize) -> u16 {
        self.powers[exponent % (self.order - 1)]
    }

    /// a^exponent.
    pub(super) fn raise(&self, a: u16, exponent: usize) -> u16 {
        if a == 0 {
            u16::from(exponent == 0)
        } else {
            self.power(self.logarithms[a as usize] * exponent)
        }
    }

    /// The inner product of two vectors.
    pub(super) fn dot(&self, left: &[u16], right: &[u16]) -> u16 {
        let mut sum = 0;
        for (i, &a) in left.iter().enumerate() {
            sum = self.add(sum, self.multiply(a, right[i]));
        }
        sum
    }

    /// Whether an element of a field of odd order is a square other than 0.
    pub(super) fn is_residue(&self, a: u16) -> bool {
        a != 0 && self.logarithms[a as usize].is_multiple_of(2)
    }

    /// Adds two rows, cell by cell.
    pub(super) fn add_rows(&self, left: &[u16], right: &[u16]) -> Vec<u16> {
        // Every cell of a linear array passes through here, unoptimised: no iterators, no calls.
        let mut row = left.to_vec();
        let (cells, sums, width) = (&mut row[..], &self.sums[..], left.len());
        let mut i = 0;
        while i < width {
            cells[i] = sums[cells[i] as usize * self.order + right[i] as usize];
            i += 1;
        }
        row
    }
}

/// Every sum, digit by digit without carries. Each extends the known sum of the higher digits.
fn sum_table(order: usize, prime: usize) -> Vec<u16> {
    let mut table = vec![0; order * order];
    let sums = &mut table[..];
    for a in 0..order {
        let mut b = 0;
        while b < order {
            let higher = sums[a / prime * order + b / prime] as usize;
            sums[a * order + b] = (higher * prime + (a + b) % prime) as u16;
            b += 1;
        }
    }
    table
}

/// The powers of x until they return to 1, but at most `order` of them, where x^n is `tail` and
/// `order` is p^n.
fn powers_of_x(sums: &[u16], order: usize, prime: usize, tail: usize) -> Vec<u16> {
    let add = |a: usize, b: usize| usize::from(sums[a * order + b]);
    let mut tails = vec![0];
    for count in 1..prime {
        tails.push(add(tails[count - 1], tail));
    }
    let (mut powers, mut power) = (Vec::new(), 1);
    while powers.is_empty() || power != 1 && powers.len() < order {
        powers.push(power as u16);
        // Multiplying by x moves each digit up. The one that drops out counts tails to add.
        power = add(power * prime % order, tails[power * prime / order]);
    }
    powers
}

/// The least prime that divides a number above 1.
pub(super) fn least_factor(number: usize) -> usize {
    let mut factor = 2;
    while factor * factor <= number {
        if number.is_multiple_of(factor) {
            return factor;
        }
        factor += 1;
    }
    number
}

/// The greatest power of its least prime that divides a number above 1.
fn primary_factor(number: usize) -> usize {
    let prime = least_factor(number);
    let mut power = prime;
    while (number / power).is_multiple_of(prime) {
        power *= prime;
    }
    power
}

/// The powers of distinct primes whose product is `number`.
pub(super) fn primary_factors(mut number: usize) -> Vec<usize> {
    let mut factors = Vec::new();
    while number > 1 {
        let factor = primary_factor(number);
        factors.push(factor);
        number /= factor;
    }
    factors
}

/// Whether some field has this order.
pub fn is_prime_power(number: usize) -> bool {
    number > 1 && primary_factor(number) == number
}

/// The least prime power that is not below `number`.
pub(super) fn next_prime_power(mut number: usize) -> usize {
    while !is_prime_power(number) {
        number += 1;
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_fields_obey_the_axioms() {
        for field in (2..=32).filter(|&order| is_prime_power(order)).map(Field::new) {
            for a in field.elements() {
                assert_eq!(field.add(a, field.negative(a)), 0);
                assert_eq!(field.multiply(a, 1), a);
                assert!(a == 0 || field.multiply(a, field.inverse(a)) == 1);
                for (b, c) in field.elements().flat_map(|b| field.elements().map(move |c| (b, c))) {
                    assert_eq!(field.add(field.add(a, b), c), field.add(a, field.add(b, c)));
                    assert_eq!(
                        field.multiply(a, field.add(b, c)),
                        field.add(field.multiply(a, b), field.multiply(a, c))
                    );
                }
            }
        }
    }

    #[test]
    fn numbers_split_into_prime_powers() {
        assert_eq!(primary_factors(360), [8, 9, 5]);
        assert_eq!([0, 2, 6, 14, 24, 26].map(next_prime_power), [2, 2, 7, 16, 25, 27]);
    }
}
