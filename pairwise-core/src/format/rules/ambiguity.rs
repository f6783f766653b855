//! Comparisons that have a meaning, but more likely another than was meant.

use super::domain::{Domain, Key};
use super::meaning::{Literal, Meaning, Operand};
use super::{Dialect, Parsed, Parser};
use crate::format::number::Number;
use crate::format::text::{Piece, quote};
use crate::{Comparison, Kind, Value, sort};

impl<'t> Parser<'_, 't> {
    /// Objects to a number that equals two values of a parameter, as `3.1` equals `3.1` and `3.10`.
    pub(super) fn check_one_spelling(
        &mut self,
        parameter: usize,
        key: &Key,
        origin: Piece,
    ) -> Parsed<()> {
        let domain = self.domain(parameter);
        let (&[first, second, ..], true) = (domain.select(Comparison::Equal, key), key.is_number())
        else {
            return Ok(());
        };
        let values = &self.reader.model.parameters[parameter].values;
        let (first, second) = (&values[first].name, &values[second].name);
        if first == second {
            return Ok(());
        }
        let message = format!(
            "{} has both {} and {}, which are the same number; name one in quotes, as in {}",
            self.name(parameter),
            quote(first),
            quote(second),
            quote(&format!("= \"{first}\""))
        );
        self.reader.object(origin.error(Kind::Constraint, message))
    }

    /// Objects to ordering numbers as text, which one word among a parameter's values brings about.
    pub(super) fn check_order(
        &mut self,
        parameter: usize,
        keys: &[Key],
        origin: Piece,
    ) -> Parsed<()> {
        let is_meant = self.dialect == Dialect::Pict && self.reader.is_text[parameter];
        let domain = self.domain(parameter);
        let Some((low, high)) = misordered(&domain.keys, keys).filter(|_| !is_meant) else {
            return Ok(());
        };
        let message = format!(
            "{} holds text, so {} would be less than {}; list the values that you mean, or give it \
             only numbers and invalid words",
            self.name(parameter),
            quote(low),
            quote(high)
        );
        self.reader.object(origin.error(Kind::Constraint, message))
    }

    /// Objects to ordering values that are listed as versions, where `3.10` would be less than `3.9`.
    pub(super) fn check_versions(&mut self, parameter: usize, origin: Piece) -> Parsed<()> {
        let domain = self.domain(parameter);
        let values = &self.reader.model.parameters[parameter].values;
        let Some(at) = misordered_version(values, &domain.keys) else { return Ok(()) };
        let message = format!(
            "versions compare as {}, so {} would be less than {}; list the values that you mean",
            if domain.is_numeric() { "numbers" } else { "text" },
            quote(&values[at].name),
            quote(&values[at - 1].name)
        );
        self.reader.object(origin.error(Kind::Constraint, message))
    }

    /// ACTS needs no quotes, so in `Mode = Fast` the word may be a value or a parameter `fast`. It
    /// is a value if only that can make the two equal, or if only that has its letter case.
    pub(super) fn prefer_value(&mut self, word: &mut Operand<'t>, other: &Operand) {
        let (Dialect::Acts, &Meaning::Parameter(named), &Meaning::Parameter(owner)) =
            (self.dialect, &word.meaning, &other.meaning)
        else {
            return;
        };
        let text = word.origin.text.trim_matches(|c: char| c.is_whitespace() || "()".contains(c));
        let values: &Domain = &self.domain(owner);
        let is_value = !values.select(Comparison::Equal, &Key::Text(values.fold(text))).is_empty();
        let can_be_equal = values.meets(&self.domain(named));
        let parameters = &self.reader.model.parameters;
        let is_exact_value = parameters[owner].values.iter().any(|value| value.name == text);
        let is_exact_parameter = parameters[named].name == text;
        let is_literal = match (can_be_equal, is_exact_parameter) {
            (true, true) => false,
            (true, false) => is_exact_value,
            (false, true) => is_value,
            // If it is no value either, it is a misspelt one.
            (false, false) => !values.is_numeric(),
        };
        if is_literal {
            let literal = Literal { text: text.into(), number: None, origin: word.origin };
            word.meaning = Meaning::Literal(Box::new(literal));
        }
    }
}

/// A text from each side that spells a number, the first being the lesser text and the greater number.
pub(in crate::format) fn misordered<'k>(
    left: &'k [Key],
    right: &'k [Key],
) -> Option<(&'k str, &'k str)> {
    let mut all = Vec::new();
    for (side, keys) in [left, right].iter().enumerate() {
        for key in *keys {
            if let Key::Text(text) = key
                && let Some(number) = Number::parse(text)
            {
                all.push((text.as_str(), number, side));
            }
        }
    }
    sort::by(&mut all, &|a, b| a.0.cmp(b.0));
    // Going up through the texts, the greatest number so far on each side.
    let mut greatest: [Option<(&str, Number)>; 2] = [None; 2];
    for &(text, number, side) in &all {
        match greatest[1 - side] {
            Some((earlier, other)) if other.compare(&number).is_gt() => {
                return Some((earlier, text));
            }
            _ => {}
        }
        if !matches!(greatest[side], Some((_, earlier)) if earlier.compare(&number).is_gt()) {
            greatest[side] = Some((text, number));
        }
    }
    None
}

/// In a list that rises as versions do, the first value that compares below the one before it.
/// Fractions such as `0.5, 0.25, 0.125` rise so too, but only ever fall as numbers.
fn misordered_version(values: &[Value], keys: &[Key]) -> Option<usize> {
    let (mut previous, mut fall, mut is_version) = (Vec::new(), None, false);
    for (at, value) in values.iter().enumerate().take_while(|(_, value)| !value.is_invalid) {
        let mut parts = Vec::new();
        for part in value.name.trim_start_matches('v').split('.') {
            parts.push(part.parse::<u32>().ok()?);
        }
        if parts.len() < 2 || parts <= previous {
            return None;
        } else if at > 0 && keys[at].compare(&keys[at - 1]).is_lt() {
            fall = fall.or(Some(at));
            is_version |= value.name.ends_with('0') || !keys[at].is_number();
        } else {
            is_version |= at > 0 && parts[0] > 0;
        }
        previous = parts;
    }
    fall.filter(|_| is_version)
}
