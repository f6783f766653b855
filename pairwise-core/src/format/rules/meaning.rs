//! What the operands of a rule mean, and which of them may be compared.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::domain::{Domain, Key, boolean, is_like, one_of};
use super::lexer::Symbol;
use super::{Dialect, Parsed, Parser};
use crate::error::UnknownName;
use crate::format::number::Number;
use crate::format::text::{Piece, quote};
use crate::{Comparison, Condition, Diagnostic, Kind, Parameter, Term, Value};

/// A model file has no integer types, so its arithmetic is as wide as a [`Term`] allows.
pub(in crate::format) const ANY_INTEGER: RangeInclusive<i128> = i128::MIN..=i128::MAX;

pub(super) struct Operand<'t> {
    pub meaning: Meaning<'t>,
    pub origin: Piece<'t>,
}

/// Boxes keep it small, since each level of nesting holds several on the stack.
pub(super) enum Meaning<'t> {
    Condition(Condition),
    Parameter(usize),
    Literal(Box<Literal<'t>>),
    Term(Box<Term>),
}

pub(super) struct Literal<'t> {
    pub text: Cow<'t, str>,
    /// Its value, if it is a number without quotes.
    pub number: Option<Number>,
    pub origin: Piece<'t>,
}

impl Literal<'_> {
    pub fn integer(&self) -> Parsed<i128> {
        let integer = self.number.and_then(|number| number.integer);
        integer.ok_or_else(|| self.error(format!("{} is not an integer", quote(self.origin.text))))
    }

    fn error(&self, message: String) -> Diagnostic {
        self.origin.error(Kind::Constraint, message)
    }
}

impl<'t> Parser<'_, 't> {
    /// The operand as a condition. ACTS lets a boolean stand alone.
    pub(super) fn truth(&mut self, operand: Operand) -> Parsed<Condition> {
        let is_acts = self.dialect == Dialect::Acts;
        match operand.meaning {
            Meaning::Condition(condition) => return Ok(condition),
            Meaning::Parameter(parameter) if is_acts => {
                let values = &self.reader.model.parameters[parameter].values;
                if values.iter().all(|value| boolean(&value.name).is_some()) {
                    return Ok(those(parameter, values, &|value| {
                        boolean(&value.name) == Some(true)
                    }));
                }
            }
            Meaning::Literal(literal) if is_acts => match boolean(&literal.text) {
                Some(truth) => return Ok(Condition::constant(truth)),
                None => self.check_not_a_name(&literal)?,
            },
            _ => {}
        }
        if matches!(self.next.symbol, Symbol::Other(_) | Symbol::Word | Symbol::Unclosed) {
            return Err(self.unexpected("a comparison such as `=`"));
        }
        let message = format!("{} is not compared with anything", quote(operand.origin.text));
        Err(operand.origin.error(Kind::Constraint, message))
    }

    /// A bare word of ACTS that cannot be a value was meant to be a parameter.
    fn check_not_a_name(&self, literal: &Literal) -> Parsed<()> {
        if literal.number.is_none() && !literal.origin.text.starts_with('"') {
            self.reader.parameter(&literal.text, literal.origin)?;
        }
        Ok(())
    }

    /// The operand as an integer.
    pub(super) fn term(&mut self, operand: Operand) -> Parsed<Term> {
        let message = match operand.meaning {
            Meaning::Term(term) => return Ok(*term),
            Meaning::Literal(literal) => {
                self.check_not_a_name(&literal)?;
                return literal.integer().map(Term::Constant);
            }
            Meaning::Parameter(parameter) => match self.domain(parameter).integers() {
                Some(numbers) => {
                    self.reader.spend(size_of_val(&numbers[..]), operand.origin)?;
                    return Ok(Term::Lookup { parameter, numbers });
                }
                None => format!("the values of {} are not all integers", self.name(parameter)),
            },
            Meaning::Condition(_) => "expected a value, found a condition".to_owned(),
        };
        Err(operand.origin.error(Kind::Constraint, message))
    }

    pub(super) fn compare(
        &mut self,
        mut left: Operand<'t>,
        comparison: Comparison,
        mut right: Operand<'t>,
    ) -> Parsed<Condition> {
        self.prefer_value(&mut right, &left);
        self.prefer_value(&mut left, &right);
        match (&left.meaning, &right.meaning) {
            (Meaning::Condition(_), _) | (_, Meaning::Condition(_))
                if self.dialect == Dialect::Acts && is_equality(comparison) =>
            {
                let agree = self.agreement(left, right)?;
                Ok(if comparison == Comparison::Equal { agree } else { !agree })
            }
            (&Meaning::Parameter(parameter), Meaning::Literal(literal)) => {
                self.against_literal(parameter, comparison, literal)
            }
            (Meaning::Literal(literal), &Meaning::Parameter(parameter)) => {
                self.against_literal(parameter, comparison.mirrored(), literal)
            }
            (&Meaning::Parameter(first), &Meaning::Parameter(second)) => {
                self.against_parameter(first, comparison, second, self.since(left.origin.start))
            }
            _ => Ok(Condition::compare(self.term(left)?, comparison, self.term(right)?)),
        }
    }

    /// Both operands are true, or both are false.
    fn agreement(&mut self, left: Operand, right: Operand) -> Parsed<Condition> {
        let origin = self.since(left.origin.start);
        self.check_depth(origin)?;
        self.implied_depth += 1;
        let mut sides = [self.truth(left)?, self.truth(right)?];
        // One side is needed twice. Copying the smaller keeps a chain from doubling at each step.
        if node_count(&sides[0]) < node_count(&sides[1]) {
            sides.swap(0, 1);
        }
        let [larger, smaller] = sides;
        self.reader.spend(node_count(&smaller) * size_of::<Condition>() * 2, origin)?;
        Ok(larger.then_else(smaller.clone(), !smaller))
    }

    fn against_literal(
        &mut self,
        parameter: usize,
        comparison: Comparison,
        literal: &Literal,
    ) -> Parsed<Condition> {
        let selected = one_of(parameter, self.select(parameter, comparison, literal)?);
        Ok(if comparison == Comparison::NotEqual { !selected } else { selected })
    }

    fn against_parameter(
        &mut self,
        first: usize,
        comparison: Comparison,
        second: usize,
        origin: Piece,
    ) -> Parsed<Condition> {
        let (left, right) = (self.domain(first), self.domain(second));
        let message = if first == second && self.dialect == Dialect::Pict {
            format!("{} is compared with itself", self.name(first))
        } else if left.is_numeric() != right.is_numeric() {
            let (numeric, text) = if left.is_numeric() { (first, second) } else { (second, first) };
            format!("{} holds numbers, and {} holds text", self.name(numeric), self.name(text))
        } else {
            self.reader.spend((left.keys.len() + right.keys.len()) * size_of::<i128>(), origin)?;
            for (parameter, other) in [(first, &right), (second, &left)] {
                other
                    .keys
                    .iter()
                    .try_for_each(|key| self.check_one_spelling(parameter, key, origin))?;
            }
            if !is_equality(comparison) {
                self.check_order(first, &right.keys, origin)?;
                self.check_versions(first, origin)?;
                self.check_versions(second, origin)?;
            }
            let (left, right) = ((first, &left.keys[..]), (second, &right.keys[..]));
            return Ok(Condition::compare_parameters(left, comparison, right, Key::compare));
        };
        Err(origin.error(Kind::Constraint, message))
    }

    /// As [`Domain::select`], for a literal that must have the type of the parameter.
    pub(super) fn select(
        &mut self,
        parameter: usize,
        comparison: Comparison,
        literal: &Literal,
    ) -> Parsed<Vec<usize>> {
        let domain = self.domain(parameter);
        let key = self.key(parameter, &domain, literal)?;
        let mut values = domain.select(comparison, &key).to_vec();
        if is_equality(comparison)
            && key.is_number()
            && literal.number.is_none()
            && values.len() > 1
        {
            let declared = &self.reader.model.parameters[parameter].values;
            values.retain(|&value| declared[value].name.eq_ignore_ascii_case(&literal.text));
        } else {
            self.check_one_spelling(parameter, &key, literal.origin)?;
        }
        if !is_equality(comparison) {
            self.reader.spend(domain.keys.len(), literal.origin)?;
            self.check_versions(parameter, literal.origin)?;
        }
        if !is_equality(comparison) && !key.is_number() {
            self.check_order(parameter, &[key], literal.origin)?;
        }
        if values.is_empty() && is_equality(comparison) && !self.reader.options.allow_unknown_values
        {
            return Err(self.unknown_value(parameter, literal));
        }
        self.reader.spend(size_of_val(&values[..]), literal.origin)?;
        Ok(values)
    }

    /// PICT insists that a literal has its parameter's type. Here a number may also be in quotes
    /// where that picks one spelling, or where the parameter has words too. ACTS files put quotes
    /// where they like.
    fn key(&self, parameter: usize, domain: &Domain, literal: &Literal) -> Parsed<Key> {
        let is_acts = self.dialect == Dialect::Acts;
        let text = || Ok(Key::Text(domain.fold(&literal.text)));
        let message = match (domain.is_numeric(), literal.number, Number::parse(&literal.text)) {
            (true, Some(number), _) => return Ok(Key::Number(number)),
            (false, number, _) if is_acts || number.is_none() => return text(),
            (false, ..) => format!("holds text; write {}", quote(&format!("\"{}\"", literal.text))),
            (true, None, Some(number)) if is_acts || domain.has_text() || domain.has_ties() => {
                return Ok(Key::Number(number));
            }
            (true, None, Some(_)) => {
                format!("holds numbers; write {} without quotes", quote(&literal.text))
            }
            (true, None, None) if domain.has_text() => return text(),
            (true, None, None) => format!("holds numbers, and {} is not one", quote(&literal.text)),
        };
        Err(literal.error(format!("{} {message}", self.name(parameter))))
    }

    pub(super) fn unknown_value(&self, parameter: usize, literal: &Literal) -> Diagnostic {
        let Parameter { name, values, .. } = &self.reader.model.parameters[parameter];
        let wanted = self.reader.fold(&literal.text);
        let is_wanted = |alias: &String| self.reader.fold(alias) == wanted;
        let message = match values.iter().find(|value| value.aliases.iter().any(is_wanted)) {
            Some(value) => {
                let unknown = UnknownName::value(name, &literal.text, []);
                format!("{unknown}; a rule uses a value's first name, {}", quote(&value.name))
            }
            None => {
                let names = values.iter().map(|value| value.name.as_str());
                UnknownName::value(name, &literal.text, names).to_string()
            }
        };
        literal.origin.error(Kind::UnknownValue, message)
    }

    pub(super) fn is_in(&mut self, parameter: usize, literals: &[Literal]) -> Parsed<Condition> {
        let mut values = Vec::new();
        for literal in literals {
            values.extend(self.select(parameter, Comparison::Equal, literal)?);
        }
        Ok(one_of(parameter, values))
    }

    pub(super) fn like(&mut self, parameter: usize, literal: &Literal) -> Parsed<Condition> {
        let domain = self.domain(parameter);
        let name = self.name(parameter);
        if !domain.has_text() {
            return Err(literal.error(format!("`LIKE` matches text, and {name} holds numbers")));
        }
        if literal.number.is_some() {
            self.key(parameter, &domain, literal)?;
        }
        let pattern: Vec<char> = self.reader.fold(&literal.text).chars().collect();
        let mut values = Vec::new();
        for (value, key) in domain.keys.iter().enumerate() {
            let text = match key {
                Key::Text(text) => text,
                Key::Number(_) => {
                    &domain.fold(&self.reader.model.parameters[parameter].values[value].name)
                }
            };
            // The steps that matching may take count against the same budget as memory.
            self.reader.spend(text.len().saturating_mul(pattern.len()) + 8, literal.origin)?;
            values.extend(is_like(text, &pattern).then_some(value));
        }
        if values.is_empty() {
            self.check_idle_pattern(parameter, literal)?;
        }
        Ok(one_of(parameter, values))
    }

    fn check_idle_pattern(&self, parameter: usize, pattern: &Literal) -> Parsed<()> {
        let options = &self.reader.options;
        let has_wildcard = pattern.text.contains(['*', '?']);
        if options.allow_unknown_values || has_wildcard && options.allow_idle_patterns {
            return Ok(());
        }
        if !has_wildcard {
            return Err(self.unknown_value(parameter, pattern));
        }
        let first = quote(&self.reader.model.parameters[parameter].values[0].name);
        let (name, text) = (self.name(parameter), quote(&pattern.text));
        let message = format!(
            "{text} matches no value of {name}; a pattern must fit a whole value, such as {first}"
        );
        Err(pattern.origin.error(Kind::UnknownValue, message))
    }

    /// The condition that `only` has an invalid value. With `None`, that any parameter has, expected
    /// results aside.
    pub(super) fn has_invalid_value(
        &mut self,
        only: Option<usize>,
        origin: Piece,
    ) -> Parsed<Condition> {
        let mut parts = Vec::new();
        for index in only.map_or(0..self.domains.len(), |index| index..index + 1) {
            self.reader.spend(self.reader.model.parameters[index].values.len() * 8, origin)?;
            let parameter = &self.reader.model.parameters[index];
            let has_invalid = parameter.values.iter().any(|value| value.is_invalid);
            if (only.is_some() || !parameter.is_result) && has_invalid {
                parts.push(those(index, &parameter.values, &|value| value.is_invalid));
            }
        }
        Ok(Condition::Any(parts))
    }
}

/// The parameter has one of those of its values that are accepted.
fn those(parameter: usize, all: &[Value], is_accepted: &dyn Fn(&Value) -> bool) -> Condition {
    let mut values = Vec::new();
    for (index, value) in all.iter().enumerate() {
        if is_accepted(value) {
            values.push(index);
        }
    }
    Condition::In { parameter, values }
}

fn is_equality(comparison: Comparison) -> bool {
    matches!(comparison, Comparison::Equal | Comparison::NotEqual)
}

fn node_count(condition: &Condition) -> usize {
    1 + condition.parts().iter().map(node_count).sum::<usize>()
}
