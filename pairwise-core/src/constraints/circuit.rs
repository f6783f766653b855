//! Arithmetic as gates on bits, so that its clauses grow with the digits of a range and not with
//! the product of several.

use super::interval::Interval;
use super::program::Calculation;
use super::rules::Rules;
use super::sat::Lit;
use super::variables::Variables;
use crate::{Comparison, Operator, Term};

/// An integer in two's complement, lowest bit first.
type Bits = Vec<Lit>;

pub(super) struct Circuit<'a> {
    variables: &'a mut Variables,
    rules: &'a Rules,
    /// True when some operation so far has no result.
    fault: Lit,
}

impl<'a> Circuit<'a> {
    pub(super) fn new(variables: &'a mut Variables, rules: &'a Rules) -> Self {
        Self { variables, rules, fault: !Lit::TRUE }
    }

    /// Literals for a comparison being true, false and without a result. Exactly one is true.
    pub(super) fn cases(mut self, calculation: &Calculation) -> [Lit; 3] {
        let Calculation { left, comparison, right, .. } = calculation;
        let (left, right) = (self.term(left).0, self.term(right).0);
        let holds = match comparison {
            Comparison::Equal => self.equal(&left, &right),
            Comparison::NotEqual => !self.equal(&left, &right),
            Comparison::Less => self.less(&left, &right),
            Comparison::GreaterOrEqual => !self.less(&left, &right),
            Comparison::Greater => self.less(&right, &left),
            Comparison::LessOrEqual => !self.less(&right, &left),
        };
        [self.and(holds, !self.fault), self.and(!holds, !self.fault), self.fault]
    }

    fn term(&mut self, term: &Term) -> (Bits, Interval) {
        match term {
            Term::Constant(number) => (self.constant(*number), Interval::point(*number)),
            Term::Lookup { parameter, numbers } => {
                let bounds = Interval::spanning(numbers);
                (Vec::from_fn(bounds.width(), |bit| self.lookup(*parameter, numbers, bit)), bounds)
            }
            Term::Chain { first, rest, range } => {
                let (mut bits, mut bounds) = self.term(first);
                for (operator, operand) in rest {
                    let (right, right_bounds) = self.term(operand);
                    let exact = self.apply(&bits, *operator, &right);
                    let may_overflow;
                    (bounds, may_overflow) = bounds.apply(*operator, right_bounds, range);
                    if may_overflow {
                        let under = self.less(&exact, &self.constant(*range.start()));
                        let over = self.less(&self.constant(*range.end()), &exact);
                        self.fault = self.any(&[self.fault, under, over]);
                    }
                    bits = resized(&exact, bounds.width());
                }
                (bits, bounds)
            }
        }
    }

    fn constant(&self, number: i128) -> Bits {
        let width = Interval::point(number).width();
        Vec::from_fn(width, |bit| Lit::TRUE ^ (number >> bit & 1 == 0))
    }

    /// One bit of the number that stands for a column's value.
    fn lookup(&mut self, column: usize, numbers: &[i128], bit: usize) -> Lit {
        let is_clear = |number: &i128| number >> bit & 1 == 0;
        if numbers.iter().all(|number| is_clear(number) == is_clear(&numbers[0])) {
            return Lit::TRUE ^ is_clear(&numbers[0]);
        }
        let output = self.variables.sat.fresh();
        let values = self.variables.values(self.rules, column).to_vec();
        for (value, number) in values.into_iter().zip(numbers) {
            self.variables.sat.add(&[!value, output ^ is_clear(number)]);
        }
        output
    }

    /// The exact result, as wide as it needs to be.
    fn apply(&mut self, left: &[Lit], operator: Operator, right: &[Lit]) -> Bits {
        match operator {
            Operator::Add => self.add(left, right, !Lit::TRUE),
            Operator::Subtract => self.add(left, right, Lit::TRUE),
            Operator::Multiply => self.multiply(left, right),
            Operator::Divide | Operator::Remainder => {
                let is_zero = !self.any(right);
                self.fault = self.any(&[self.fault, is_zero]);
                let (left_sign, right_sign) = (sign(left), sign(right));
                let dividend = self.negate_if(left, left_sign);
                let divisor = self.negate_if(right, right_sign);
                let (quotient, remainder) = self.divide(&dividend, &divisor);
                if operator == Operator::Remainder {
                    return self.negate_if(&remainder, left_sign);
                }
                let signs_differ = self.xor(left_sign, right_sign);
                self.negate_if(&quotient, signs_differ)
            }
        }
    }

    /// The sum, or the difference where `subtract` is true.
    fn add(&mut self, left: &[Lit], right: &[Lit], subtract: Lit) -> Bits {
        let width = left.len().max(right.len()) + 1;
        let mut carry = subtract;
        let digit = |(left, right)| {
            let right = self.xor(right, subtract);
            let differ = self.xor(left, right);
            let sum = self.xor(differ, carry);
            carry = self.choose(differ, carry, left);
            sum
        };
        resized(left, width).into_iter().zip(resized(right, width)).map(digit).collect()
    }

    fn negate_if(&mut self, number: &[Lit], condition: Lit) -> Bits {
        self.add(&[!Lit::TRUE], number, condition)
    }

    fn multiply(&mut self, left: &[Lit], right: &[Lit]) -> Bits {
        let mut product = vec![!Lit::TRUE];
        for (shift, &digit) in right.iter().enumerate() {
            let mut partial = vec![!Lit::TRUE; shift];
            partial.extend(left.iter().map(|&bit| self.and(bit, digit)));
            // The top bit of a two's complement number counts negatively.
            product = self.add(&product, &partial, Lit::TRUE ^ (shift + 1 < right.len()));
        }
        product
    }

    /// Long division of numbers that are not negative.
    fn divide(&mut self, dividend: &[Lit], divisor: &[Lit]) -> (Bits, Bits) {
        let mut quotient = vec![!Lit::TRUE];
        let mut remainder = vec![!Lit::TRUE; divisor.len()];
        for &digit in dividend.iter().rev() {
            remainder.insert(0, digit);
            let reduced = self.add(&remainder, divisor, Lit::TRUE);
            let fits = !sign(&reduced);
            let kept = (0..divisor.len()).map(|at| self.choose(fits, reduced[at], remainder[at]));
            remainder = kept.collect();
            quotient.insert(0, fits);
        }
        (quotient, remainder)
    }

    fn less(&mut self, left: &[Lit], right: &[Lit]) -> Lit {
        sign(&self.add(left, right, Lit::TRUE))
    }

    fn equal(&mut self, left: &[Lit], right: &[Lit]) -> Lit {
        let width = left.len().max(right.len());
        let pairs = resized(left, width).into_iter().zip(resized(right, width));
        let differences: Bits = pairs.map(|(left, right)| self.xor(left, right)).collect();
        !self.any(&differences)
    }

    fn any(&mut self, inputs: &[Lit]) -> Lit {
        inputs.iter().fold(!Lit::TRUE, |any, &input| self.choose(input, Lit::TRUE, any))
    }

    fn and(&mut self, left: Lit, right: Lit) -> Lit {
        self.choose(left, right, !Lit::TRUE)
    }

    fn xor(&mut self, left: Lit, right: Lit) -> Lit {
        self.choose(left, !right, right)
    }

    /// The only gate: `then` where `condition` is true, and `otherwise` elsewhere.
    fn choose(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if condition == Lit::TRUE || then == otherwise {
            return then;
        }
        if condition == !Lit::TRUE {
            return otherwise;
        }
        if (then == Lit::TRUE || then == !Lit::TRUE) && otherwise == !then {
            return condition ^ (then != Lit::TRUE);
        }
        let output = self.variables.sat.fresh();
        for negate in [false, true] {
            self.variables.sat.add(&[!condition, !then ^ negate, output ^ negate]);
            self.variables.sat.add(&[condition, !otherwise ^ negate, output ^ negate]);
            // Redundant, but it propagates when both inputs agree.
            self.variables.sat.add(&[!then ^ negate, !otherwise ^ negate, output ^ negate]);
        }
        output
    }
}

fn sign(number: &[Lit]) -> Lit {
    number[number.len() - 1]
}

fn resized(number: &[Lit], width: usize) -> Bits {
    Vec::from_fn(width, |bit| number.get(bit).copied().unwrap_or(sign(number)))
}

#[cfg(test)]
mod tests {
    use super::super::program::{Exits, PASS, Step};
    use super::*;
    use crate::Condition;
    use crate::random::Random;

    const SIZE: usize = 30;

    fn term(random: &mut Random, depth: usize, range: &std::ops::RangeInclusive<i128>) -> Term {
        use Operator::{Add, Divide, Multiply, Remainder, Subtract};
        if depth == 0 {
            let first = [0, -15, -30, *range.start(), range.end() - 29][random.below(5)];
            let numbers = (0..SIZE as i128).map(|step| first + step).collect();
            return Term::Lookup { parameter: random.below(3), numbers };
        }
        let operator = [Add, Subtract, Multiply, Divide, Remainder][random.below(5)];
        term(random, depth - 1, range).apply(operator, term(random, 0, range), range.clone())
    }

    /// Repairs settle most arithmetic, so whole suites seldom reach the circuit.
    #[test]
    fn a_circuit_agrees_with_evaluation() {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let random = &mut Random::new(0);
        let mut seen = [0; 3];
        for round in 0..300 {
            let range = [0..=255, -128..=127, -(1 << 15)..=1 << 15][round % 3].clone();
            let comparison = [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual];
            let (left, right) = (term(random, 2, &range), term(random, round % 2, &range));
            let condition = Condition::compare(left, comparison[random.below(6)], right);
            let rules = Rules::new(&[SIZE; 3], vec![(&condition, Exits::HOLDS)]).unwrap();
            // A sum that is always true, or always false, compiles to nothing.
            if condition.parameters().len() < 3 || rules.roots[0] <= PASS {
                continue;
            }
            let Step::Calculate(calculation) = rules.program.step(rules.roots[0]) else {
                panic!("{SIZE} cubed is too many cases for a table");
            };
            let mut variables = Variables::new();
            let cases = Circuit::new(&mut variables, &rules).cases(calculation);
            for _ in 0..10 {
                let row = [0; 3].map(|_| random.below(SIZE));
                let expected = condition.evaluate(&row).map_or(2, |truth| usize::from(!truth));
                seen[expected] += 1;
                let [a, b, c] =
                    [0, 1, 2].map(|column| variables.values(&rules, column)[row[column]]);
                let possible = cases.map(|case| variables.sat.solve(&[a, b, c, case]).unwrap());
                assert_eq!(
                    possible,
                    [0, 1, 2].map(|case| case == expected),
                    "{condition:?} {row:?}"
                );
            }
        }
        assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
    }
}
