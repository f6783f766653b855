//! Writes a condition as a rule.

use std::ops::RangeInclusive;

use super::names::Names;
use super::unwritable;
use crate::format::rules::{ANY_INTEGER, Key, misordered};
use crate::{Comparison, Condition, Diagnostic, Operator, Term};

type Written<T = String> = Result<T, Diagnostic>;

/// The least and the greatest value that a term can have.
type Bounds = (i128, i128);

impl Names<'_> {
    /// A whole constraint, as `IF ... THEN ...` where it has that shape.
    pub(super) fn rule(&self, condition: &Condition) -> Written {
        match (condition, condition.parts()) {
            (Condition::Any(_), [Condition::Not(premise), then]) => {
                Ok(format!("IF {} THEN {}", self.condition(premise)?, self.condition(then)?))
            }
            (Condition::If(_), [premise, then, otherwise]) => Ok(format!(
                "IF {} THEN {} ELSE {}",
                self.condition(premise)?,
                self.condition(then)?,
                self.condition(otherwise)?
            )),
            // PICT takes a first rule that starts with `NOT` for a parameter.
            _ => self
                .condition(condition)
                .map(|text| if text.starts_with(['[', '(']) { text } else { format!("({text})") }),
        }
    }

    pub(super) fn condition(&self, condition: &Condition) -> Written {
        match condition {
            Condition::In { parameter, values } => Ok(self.membership(*parameter, values, false)),
            Condition::Not(inner) => match &**inner {
                Condition::In { parameter, values } => {
                    Ok(self.membership(*parameter, values, true))
                }
                _ => Ok(format!("NOT ({})", self.condition(inner)?)),
            },
            Condition::All(parts) | Condition::Any(parts) => {
                let is_all = matches!(condition, Condition::All(_));
                let mut texts = Vec::new();
                for part in parts {
                    let text = self.condition(part)?;
                    let is_chain = matches!(part, Condition::All(_) | Condition::Any(_));
                    texts.push(if is_chain { format!("({text})") } else { text });
                }
                Ok(if parts.is_empty() {
                    constant(is_all)
                } else {
                    texts.join(if is_all { " AND " } else { " OR " })
                })
            }
            Condition::If(_) => Ok(format!("({})", self.rule(condition)?)),
            Condition::Compare(left, comparison, right) => {
                self.comparison(left, *comparison, right)
            }
            Condition::Clause(cells) => {
                let parts = cells.iter().map(|&(parameter, value)| Condition::is(parameter, value));
                Ok(format!("({})", self.condition(&Condition::any(parts))?))
            }
            Condition::Table(table) => Ok(format!("({})", self.condition(&table.spelled_out())?)),
        }
    }

    fn membership(&self, parameter: usize, values: &[usize], is_negated: bool) -> String {
        let name = self.parameter(parameter);
        let mut texts = Vec::new();
        for &value in values {
            texts.push(self.value(parameter, value));
        }
        match (&texts[..], is_negated) {
            ([], _) => constant(is_negated),
            ([only], false) => format!("{name} = {only}"),
            ([only], true) => format!("{name} <> {only}"),
            (_, false) => format!("{name} IN {{{}}}", texts.join(", ")),
            (_, true) => format!("{name} NOT IN {{{}}}", texts.join(", ")),
        }
    }

    fn comparison(&self, left: &Term, comparison: Comparison, right: &Term) -> Written {
        let symbol = match comparison {
            Comparison::Equal => "=",
            Comparison::NotEqual => "<>",
            Comparison::Less => "<",
            Comparison::LessOrEqual => "<=",
            Comparison::Greater => ">",
            Comparison::GreaterOrEqual => ">=",
        };
        let (left, right) = match (left, right) {
            (Term::Constant(_), Term::Lookup { .. }) => {
                return self.comparison(right, comparison.mirrored(), left);
            }
            // The reader refuses `=` and `<>` with a number that is not a value.
            (Term::Lookup { parameter, numbers }, Term::Constant(constant))
                if !self.is_own_numbers(*parameter, numbers)
                    || matches!(comparison, Comparison::Equal | Comparison::NotEqual) =>
            {
                let accepted = numbers.iter().map(|number| comparison.holds(number.cmp(constant)));
                return self.condition(&Condition::matching(*parameter, accepted));
            }
            (
                Term::Lookup { parameter: p, numbers: ours },
                Term::Lookup { parameter: q, numbers: theirs },
            ) => {
                if self.compare_by_name((*p, ours), comparison, (*q, theirs)) {
                    (self.parameter(*p), self.parameter(*q))
                } else {
                    (self.numbered(*p, ours), self.numbered(*q, theirs))
                }
            }
            _ => (self.term(left, false)?.0, self.term(right, false)?.0),
        };
        Ok(format!("{left} {symbol} {right}"))
    }

    /// Whether the reader, which compares two parameters by their values' names, would agree.
    fn compare_by_name(
        &self,
        (p, ours): (usize, &[i128]),
        comparison: Comparison,
        (q, theirs): (usize, &[i128]),
    ) -> bool {
        let (left, right) = (&self.domains[p], &self.domains[q]);
        let agrees = |(key, number): (&Key, &i128)| {
            right.keys.iter().zip(theirs).all(|(other_key, other)| {
                comparison.holds(key.compare(other_key)) == comparison.holds(number.cmp(other))
            })
        };
        p != q
            && misordered(&left.keys, &right.keys).is_none()
            && left.is_numeric() == right.is_numeric()
            && left.keys.iter().zip(ours).all(agrees)
    }

    fn is_own_numbers(&self, parameter: usize, numbers: &[i128]) -> bool {
        self.domains[parameter].integers().is_some_and(|integers| integers == numbers)
    }

    fn numbered(&self, parameter: usize, numbers: &[i128]) -> String {
        let numbers: Vec<String> = numbers.iter().map(i128::to_string).collect();
        format!("{} AS {{{}}}", self.parameter(parameter), numbers.join(", "))
    }

    /// A term as one operand, and the bounds of its value. `WITHIN` and the range of its integer type
    /// are written only if it may overflow that range, or with `needs_range`.
    fn term(&self, term: &Term, needs_range: bool) -> Written<(String, Bounds)> {
        match term {
            Term::Constant(number) => Ok((number.to_string(), (*number, *number))),
            Term::Lookup { parameter, numbers } => {
                let text = if self.is_own_numbers(*parameter, numbers) {
                    self.parameter(*parameter)
                } else {
                    self.numbered(*parameter, numbers)
                };
                Ok((text, bounds_of(numbers.iter().copied())))
            }
            Term::Chain { first, rest, .. } if rest.is_empty() => self.term(first, needs_range),
            Term::Chain { range, .. } if needs_range && *range == ANY_INTEGER => {
                Err(unwritable("a rule mixes `i128` with a narrower type that may overflow"))
            }
            Term::Chain { first, rest, range } => self.chain(first, rest, range, needs_range),
        }
    }

    fn chain(
        &self,
        first: &Term,
        rest: &[(Operator, Term)],
        range: &RangeInclusive<i128>,
        mut needs_range: bool,
    ) -> Written<(String, Bounds)> {
        let (mut head, mut bounds) = self.term(first, false)?;
        let (mut tail, mut brackets, mut is_sum) = (String::new(), 1, false);
        for (operator, operand) in rest {
            let was_sum = std::mem::replace(
                &mut is_sum,
                matches!(operator, Operator::Add | Operator::Subtract),
            );
            if was_sum && !is_sum {
                tail.push(')');
                brackets += 1;
            }
            let (text, right) = self.term(operand, false)?;
            tail += &format!(" {} {text}", symbol(*operator));
            bounds = step(bounds, *operator, right);
            needs_range |= !range.contains(&bounds.0) || !range.contains(&bounds.1);
        }
        tail.push(')');
        if needs_range {
            tail += &format!(" WITHIN {{{}, {}}}", range.start(), range.end());
            // The reader joins a first operand that has no range of its own to this chain.
            let has_other_range =
                matches!(first, Term::Chain { range: inner, .. } if inner != range);
            if has_other_range && !head.ends_with('}') {
                head = self.term(first, true)?.0;
            }
        }
        Ok(("(".repeat(brackets) + &head + &tail, bounds))
    }
}

fn constant(truth: bool) -> String {
    format!("1 = {}", u8::from(truth))
}

fn symbol(operator: Operator) -> char {
    match operator {
        Operator::Add => '+',
        Operator::Subtract => '-',
        Operator::Multiply => '*',
        Operator::Divide => '/',
        Operator::Remainder => '%',
    }
}

fn bounds_of(numbers: impl IntoIterator<Item = i128>) -> Bounds {
    numbers.into_iter().fold((i128::MAX, i128::MIN), |(low, high), n| (low.min(n), high.max(n)))
}

/// Bounds on the result of one operation. They may be wider than the truth.
fn step((a, b): Bounds, operator: Operator, (c, d): Bounds) -> Bounds {
    match operator {
        Operator::Add => (a.saturating_add(c), b.saturating_add(d)),
        Operator::Subtract => (a.saturating_sub(d), b.saturating_sub(c)),
        Operator::Multiply => {
            bounds_of([(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| x.saturating_mul(y)))
        }
        Operator::Divide if c < 0 => bounds_of([a, b, a.saturating_neg(), b.saturating_neg()]),
        Operator::Divide | Operator::Remainder => bounds_of([a, b, 0]),
    }
}
