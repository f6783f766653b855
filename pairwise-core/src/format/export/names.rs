//! How each parameter and value is spelled, so that it reads back as itself.

use std::collections::HashMap;
use std::fmt::Write;

use super::unwritable;
use crate::format::pict::{is_other_separator, without_weight};
use crate::format::rules::{Case, Domain};
use crate::format::text::{Piece, differ_only_in_case, names_of, quote};
use crate::{Choice, Diagnostic, Model, Parameter, Place};

pub(super) struct Names<'m> {
    pub model: &'m Model,
    pub case_sensitive: bool,
    pub has_quotes: bool,
    /// Each parameter's values as the reader will see them.
    pub domains: Vec<Domain>,
    /// For each parameter, whether all its values go in quotes, which makes them text.
    is_text: Vec<bool>,
}

impl<'m> Names<'m> {
    /// With `is_quoted` the names are for a file that starts with `@quoted`, whether or not it must.
    pub fn new(model: &'m Model, is_quoted: bool) -> Result<Self, Diagnostic> {
        let (mut case_sensitive, mut has_quotes) = (false, is_quoted);
        let (mut headings, mut is_text) = (Vec::new(), Vec::new());
        for (index, parameter) in model.parameters.iter().enumerate() {
            check_values(index, parameter)?;
            let mut firsts = Vec::new();
            for value in &parameter.values {
                firsts.push(value.name.as_str());
                has_quotes |= !names_of(value).iter().all(|name| is_plain_value(name));
            }
            case_sensitive |= differ_only_in_case(&firsts);
            headings.push(parameter.name.as_str());
            // Rules could not tell the number `1` from `1.0`.
            is_text.push(Domain::new(parameter, false, Case::Everywhere).has_ties());
            has_quotes |= is_text[index] || !is_plain_parameter(parameter);
        }
        case_sensitive |= differ_only_in_case(&headings);
        let case = if case_sensitive { Case::Everywhere } else { Case::Nowhere };
        let mut domains = Vec::new();
        for (index, parameter) in model.parameters.iter().enumerate() {
            domains.push(Domain::new(parameter, is_text[index], case));
        }
        Ok(Self { model, case_sensitive, has_quotes, domains, is_text })
    }

    /// What a parameter's line has before its colon, and each of its values.
    pub fn declaration(&self, index: usize) -> (String, Vec<String>) {
        let parameter = &self.model.parameters[index];
        let spell =
            |name: &str, is_plain| if is_plain { name.to_owned() } else { enclosed(name, '"') };
        let mut values = Vec::new();
        for value in &parameter.values {
            let mut text = String::from(if value.is_invalid { "~" } else { "" });
            for (turn, name) in names_of(value).iter().enumerate() {
                let looks_quoted = self.has_quotes && name.contains('"');
                text += if turn == 0 { "" } else { " | " };
                text += &spell(name, is_plain_value(name) && !looks_quoted && !self.is_text[index]);
            }
            if value.weight != 1 {
                _ = write!(text, " ({})", value.weight);
            }
            values.push(text);
        }
        let name = spell(&parameter.name, is_plain_parameter(parameter));
        (name + &super::at_strength(parameter.strength), values)
    }

    /// Whether the parameter's name alone makes it a result.
    pub fn marks_result(&self, index: usize) -> bool {
        let parameter = &self.model.parameters[index];
        is_plain_parameter(parameter) && parameter.name.starts_with('$')
    }

    /// The parameter in a rule.
    pub fn parameter(&self, index: usize) -> String {
        enclosed(&self.model.parameters[index].name, ']')
    }

    /// Such as `[OS] = "Linux", [Bits] = 64`.
    pub fn cells(&self, cells: &[Choice]) -> String {
        let mut texts = Vec::new();
        for &(p, v) in cells {
            texts.push(format!("{} = {}", self.parameter(p), self.value(p, v)));
        }
        texts.join(", ")
    }

    /// The value in a rule.
    pub fn value(&self, parameter: usize, value: usize) -> String {
        let name = &self.model.parameters[parameter].values[value].name;
        if self.domains[parameter].keys[value].is_number() {
            name.clone()
        } else {
            enclosed(name, '"')
        }
    }
}

fn check_values(p: usize, parameter: &Parameter) -> Result<(), Diagnostic> {
    let mut seen = HashMap::new();
    for (v, value) in parameter.values.iter().enumerate() {
        let fault = match value.weight {
            _ if seen.insert(value.name.clone(), v).is_some() => "two values named",
            0 => "a weight of 0 on",
            _ => continue,
        };
        let cause = format!("{} has {fault} {}", quote(&parameter.name), quote(&value.name));
        return Err(unwritable(cause).at(Place::Value(p, v)));
    }
    Ok(())
}

fn is_plain_parameter(parameter: &Parameter) -> bool {
    let name =
        parameter.name.strip_prefix('$').filter(|_| parameter.is_result).unwrap_or(&parameter.name);
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, ' ' | '_' | '-' | '.');
    !name.is_empty() && name.trim() == name && name.chars().all(is_plain)
}

fn is_plain_value(name: &str) -> bool {
    let piece = Piece { text: name, start: 0 };
    !name.is_empty()
        && name.trim() == name
        && !name.contains(|c: char| c.is_control() || matches!(c, ',' | '|'))
        && !name.contains(|c| is_other_separator(c) || c == '；')
        && !name.starts_with('~')
        && piece.inside('<', '>').is_none()
        && without_weight(piece).is_none()
}

/// The text in quotes, or in square brackets.
pub fn enclosed(text: &str, close: char) -> String {
    let mut enclosed = String::from(if close == ']' { '[' } else { close });
    for character in text.chars() {
        match character {
            _ if character == '\\' || character == close => enclosed.extend(['\\', character]),
            _ if character.is_control() => _ = write!(enclosed, "{}", character.escape_unicode()),
            _ => enclosed.push(character),
        }
    }
    enclosed.push(close);
    enclosed
}
