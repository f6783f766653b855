//! Writes a model in PICT's language, and in our additions to it where that has no words.

mod condition;
mod names;

use super::pict::{CASE_SENSITIVE, QUOTED};
use super::{ReadOptions, read_model};
use crate::{Combination, Diagnostic, Error, Group, Kind, Model, Outcome};
use names::Names;
#[cfg(feature = "tools")]
pub use names::enclosed;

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
    let line = |(head, values): (String, Vec<String>)| format!("{head}: {}", values.join(", "));
    let settings = [(names.case_sensitive, CASE_SENSITIVE), (names.has_quotes, QUOTED)];
    let settings = settings.into_iter().filter(|&(is_set, _)| is_set);
    let sections: [Vec<String>; 4] = [
        settings.map(|(_, line)| line.to_owned()).collect(),
        (0..model.parameters.len()).map(|parameter| line(names.declaration(parameter))).collect(),
        model.submodels.iter().filter_map(|submodel| plain_submodel(&names, submodel)).collect(),
        statements(&names)?,
    ];
    let sections = sections.iter().filter(|lines| !lines.is_empty());
    let text = sections.map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n");
    match read_model(&text, &ReadOptions::default()) {
        Ok(_) => Ok(text),
        Err(error) => Err(unwritable(error).into()),
    }
}

/// The pieces of a model file that starts with `@quoted`, for a workbook to put in cells.
#[cfg(feature = "tools")]
pub struct PictParts {
    /// For each parameter, its name and its values.
    pub parameters: Vec<(String, Vec<String>)>,
    /// The other lines.
    pub statements: Vec<String>,
}

#[cfg(feature = "tools")]
impl PictParts {
    /// Fails as [`write_pict`] does.
    pub fn new(model: &Model) -> Result<Self, Error> {
        write_pict(model)?;
        let names = Names::new(model, true)?;
        let setting = names.case_sensitive.then(|| CASE_SENSITIVE.to_owned());
        Ok(Self {
            parameters: (0..model.parameters.len()).map(|index| names.declaration(index)).collect(),
            statements: setting.into_iter().chain(statements(&names)?).collect(),
        })
    }
}

fn unwritable(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Kind::Model, format!("the model cannot be written as a file: {cause}"))
}

/// PICT's own line for a sub-model, which has no quotes.
fn plain_submodel(names: &Names, submodel: &Group) -> Option<String> {
    let parameters = submodel.parameters.iter().map(|&p| names.model.parameters[p].name.clone());
    (!names.has_quotes).then(|| group(parameters, submodel))
}

fn group(parameters: impl Iterator<Item = String>, group: &Group) -> String {
    let strength = group.strength.map(|strength| format!(" @ {strength}")).unwrap_or_default();
    format!("{{ {} }}{strength}", parameters.collect::<Vec<_>>().join(", "))
}

fn statements(names: &Names) -> Result<Vec<String>, Diagnostic> {
    let model = names.model;
    let bracketed = |g: &Group| group(g.parameters.iter().map(|&p| names.parameter(p)), g);
    let cells = |cells: &Combination| {
        let cell = |&(p, v)| format!("{} = {}", names.parameter(p), names.value(p, v));
        cells.iter().map(cell).collect::<Vec<_>>().join(", ")
    };
    let mut lines = Vec::new();
    for constraint in &model.constraints {
        lines.push(names.rule(constraint)?);
    }
    for (p, parameter) in model.parameters.iter().enumerate() {
        if parameter.is_result && !names.marks_result(p) {
            lines.push(format!("@result {}", names.parameter(p)));
        }
        let bases = (0..parameter.values.len()).filter(|&v| parameter.values[v].is_base);
        lines.extend(bases.map(|v| format!("@base {}", cells(&vec![(p, v)]))));
    }
    let submodels = model.submodels.iter().filter(|_| names.has_quotes);
    lines.extend(submodels.map(|submodel| format!("@submodel {}", bracketed(submodel))));
    lines.extend(model.groups.iter().map(|group| format!("@group {}", bracketed(group))));
    for row in model.required.iter().filter(|row| !row.cells.is_empty()) {
        let keyword = if row.is_optional { "@prefer" } else { "@include" };
        lines.push(format!("{keyword} {}", cells(&row.cells)));
    }
    for rule in &model.outcomes {
        let keyword = match rule.outcome {
            Outcome::Rejected => "@invalid",
            Outcome::Panics => "@panics",
            Outcome::Returns => "@returns",
            Outcome::Ignored => "@ignored",
        };
        lines.push(format!("{keyword} {}", names.condition(&rule.condition)?));
    }
    Ok(lines.into_iter().map(|line| line + ";").collect())
}
