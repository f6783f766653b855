//! Writes a model in PICT's language, and in our additions to it where that has no words.

mod condition;
mod names;
#[cfg(feature = "tools")]
pub mod parts;

use std::fmt::Write;

use super::pict::{CASE_SENSITIVE, QUOTED};
use super::{ReadOptions, read_model};
use crate::{Diagnostic, Error, Group, Kind, Model, Outcome, Strength};
use names::Names;

/// The text of a model file that [`read_model`] reads as a model with the same meaning.
///
/// PICT reads it too, unless the model needs what PICT lacks, such as arithmetic or a comma in a
/// value.
///
/// ```
/// let mut model = pairwise_core::Model::new();
/// model.add_parameter("browser", ["Chrome", "Safari"]);
/// model.add_parameter("os", ["Linux", "macOS"]);
/// model.add_constraint(model.is("browser", "Safari")?.implies(model.is("os", "macOS")?));
/// let text = pairwise_core::format::write_pict(&model)?;
/// assert!(text.ends_with("IF [browser] = \"Safari\" THEN [os] = \"macOS\";\n"));
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
///
/// When two values of a parameter have one name, a weight is 0, or the text would be past one of
/// the [`limits`](crate::limits).
///
/// # Panics
///
/// When an index in the model is out of range.
pub fn write_pict(model: &Model) -> Result<String, Error> {
    let names = Names::new(model, false)?;
    let mut sections = [const { String::new() }; 4];
    let [settings, parameters, submodels, rules] = &mut sections;
    if names.case_sensitive {
        _ = writeln!(settings, "{CASE_SENSITIVE}");
    }
    if names.has_quotes {
        _ = writeln!(settings, "{QUOTED}");
    }
    for index in 0..model.parameters.len() {
        let (head, values) = names.declaration(index);
        _ = writeln!(parameters, "{head}: {}", values.join(", "));
    }
    // PICT's own line for a sub-model has no quotes, so a file that needs them has `@submodel`.
    for submodel in if names.has_quotes { &[][..] } else { &model.submodels } {
        _ = writeln!(submodels, "{}", group(submodel, &|p| model.parameters[p].name.clone()));
    }
    for statement in &statements(&names)? {
        _ = writeln!(rules, "{statement}");
    }
    let mut text = String::new();
    for section in &sections {
        text += if text.is_empty() || section.is_empty() { "" } else { "\n" };
        text += section;
    }
    match read_model(&text, &ReadOptions::default()) {
        Ok(_) => Ok(text),
        Err(error) => Err(unwritable(error).into()),
    }
}

fn unwritable(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Kind::Model, format!("the model cannot be written as a file: {cause}"))
}

fn group(group: &Group, name: &dyn Fn(usize) -> String) -> String {
    let mut names = Vec::new();
    for &parameter in &group.parameters {
        names.push(name(parameter));
    }
    format!("{{ {} }}{}", names.join(", "), at_strength(group.strength))
}

fn at_strength(strength: Option<Strength>) -> String {
    match strength {
        Some(Strength::Of(0)) => " @ none".to_owned(),
        Some(strength) => format!(" @ {strength}"),
        None => String::new(),
    }
}

fn statements(names: &Names) -> Result<Vec<String>, Diagnostic> {
    let model = names.model;
    let bracketed = |members: &Group| group(members, &|p| names.parameter(p));
    let mut lines = Vec::new();
    for constraint in &model.constraints {
        lines.push(names.rule(constraint)? + ";");
    }
    for (p, parameter) in model.parameters.iter().enumerate() {
        if parameter.is_result && !names.marks_result(p) {
            lines.push(format!("@result {};", names.parameter(p)));
        }
        for (v, value) in parameter.values.iter().enumerate() {
            if value.is_base {
                lines.push(format!("@base {};", names.cells(&[(p, v)])));
            }
        }
    }
    for submodel in if names.has_quotes { &model.submodels[..] } else { &[] } {
        lines.push(format!("@submodel {};", bracketed(submodel)));
    }
    for members in &model.groups {
        lines.push(format!("@group {};", bracketed(members)));
    }
    for row in &model.required {
        if !row.cells.is_empty() {
            let keyword = if row.is_optional { "@prefer" } else { "@include" };
            lines.push(format!("{keyword} {};", names.cells(&row.cells)));
        }
    }
    for rule in &model.outcomes {
        let keyword = match rule.outcome {
            Outcome::Rejected => "@invalid",
            Outcome::Panics => "@panics",
            Outcome::Returns => "@returns",
            Outcome::Ignored => "@ignored",
        };
        lines.push(format!("{keyword} {};", names.condition(&rule.condition)?));
    }
    Ok(lines)
}
