//! Finds the values that `include(..)` names, and those of a list that narrows a model's.

use pairwise_core::Combination;

use super::rule::Reader;
use crate::ast::attribute::{Key, Parameter};
use crate::error::{Errors, Reported};
use crate::syntax::Phrase;

/// A parameter, and the values that the function keeps of it.
pub type Narrowed = (usize, Vec<usize>);

/// Finds the values of a function's shorter list in its model's.
pub fn kept_values(
    list: &Parameter,
    reader: &mut Reader,
    errors: &mut Errors,
) -> Result<Narrowed, Reported> {
    let mut kept = Vec::new();
    for value in &list.values {
        if value.has_markers() {
            errors.add(
                value.site(),
                "this list narrows a model's, and its labels and markers go in the model",
            );
        }
        let cells = list.keys.iter().zip(value.forms[0].cells.iter().map(|cell| &cell.phrase));
        let found = required_cells(&mut { cells }, reader, errors).unwrap_or_default();
        kept.extend(found.iter().map(|&(_, value)| value));
    }
    kept.sort_unstable();
    kept.dedup();
    let parameter = reader.variables.named(&list.keys[0], errors)?.parameter;
    if kept.is_empty() { Err(Reported) } else { Ok((parameter, kept)) }
}

pub fn required_cells(
    cells: &mut dyn Iterator<Item = (&Key, &Phrase)>,
    reader: &mut Reader,
    errors: &mut Errors,
) -> Result<Combination, Reported> {
    let before = errors.count();
    // Linked columns narrow down one value between them.
    let mut choices: Vec<Option<(&Key, Vec<usize>)>> = vec![None; reader.variables.sizes.len()];
    for (key, phrase) in cells {
        let named = reader.fields(key, phrase, errors);
        let named =
            named.unwrap_or_else(|| reader.cell(key, phrase, errors).map(|cell| vec![cell]));
        for (parameter, values) in named.unwrap_or_default() {
            let (_, fitting) = choices[parameter].get_or_insert_with(|| (key, values.clone()));
            fitting.retain(|value| values.contains(value));
            if fitting.is_empty() {
                errors.add(
                    key.span,
                    format!("this contradicts an earlier value for `{}` in the row", key.name),
                );
            }
        }
    }
    let mut cells = Vec::new();
    for (parameter, choice) in choices.iter().enumerate() {
        let Some((key, values)) = choice else { continue };
        if values.len() > 1 {
            errors.add(key.span, format!("several values of `{}` fit this; use a label", key.name));
        }
        cells.extend(values.first().map(|&value| (parameter, value)));
    }
    if errors.count() > before || errors.is_full() { Err(Reported) } else { Ok(cells) }
}
