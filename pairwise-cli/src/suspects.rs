//! Warnings of what is valid in a model file, and seldom meant.

use pairwise_core::{Condition, Place};

use crate::input::ModelFile;
use crate::message::{self, Message};

pub fn warn(file: &ModelFile) {
    let mut warnings = odd_values(file);
    if !file.options.allow_unknown_values {
        warnings.extend(idle_comparisons(file));
    }
    message::warn(&warnings);
}

fn odd_values(file: &ModelFile) -> Vec<Message> {
    let mut warnings = Vec::new();
    for (p, parameter) in file.model.parameters.iter().enumerate() {
        for (v, value) in parameter.values.iter().enumerate() {
            let is_last = v + 1 == parameter.values.len();
            let text = match value.name.as_str() {
                "" if is_last => "the line ends in an empty value",
                name if name.contains(" # ") => "`#` is part of this value; a comment takes a line",
                name if name.contains(" // ") => {
                    "`//` is part of this value; a comment starts a line with `#`"
                }
                name if is_last && name.len() > 1 && name.ends_with(';') => {
                    "`;` is part of this value; only a constraint ends in one"
                }
                _ => continue,
            };
            let mark = file.mark(&Place::Value(p, v));
            let is_quoted = mark
                .as_ref()
                .is_some_and(|mark| mark.source.text[mark.range.clone()].contains('"'));
            warnings.extend((!is_quoted).then(|| Message::new(text).at(mark)));
        }
    }
    warnings
}

/// Comparisons that no value satisfies, such as `[Size] > 7` where 7 is the largest.
fn idle_comparisons(file: &ModelFile) -> impl Iterator<Item = Message> {
    file.model.constraints.iter().enumerate().filter_map(|(index, constraint)| {
        let name = &file.model.parameters[idle_parameter(constraint)?].name;
        let message = Message::new(format!("a comparison here matches no value of `{name}`"));
        Some(message.at(file.mark(&Place::Constraint(index))))
    })
}

fn idle_parameter(condition: &Condition) -> Option<usize> {
    match condition {
        Condition::In { parameter, values } => values.is_empty().then_some(*parameter),
        _ => condition.parts().iter().find_map(idle_parameter),
    }
}
