//! Refuses a model that is malformed or past a limit, before any real work is done.

use std::collections::HashSet;

use crate::problem::relation::Relation;
use crate::{
    Choice, Condition, Diagnostic, Error, Group, Kind, Model, Place, Strength, Term, limits,
};

/// A reader may build several levels of the tree for one level as written.
const DEEPEST_TREE: usize = 4 * limits::NESTING;

pub(crate) fn model(model: &Model, strength: Strength) -> Result<(), Error> {
    let mut faults = Vec::new();
    faults.extend(past_limit("parameters", model.parameters.len(), limits::PARAMETERS));
    faults.extend(past_limit("constraints", model.constraints.len(), limits::CONSTRAINTS));
    if model.parameters.is_empty() {
        faults.push(Diagnostic::new(Kind::Model, "there are no parameters"));
    }
    faults.extend(bad_strength(Some(strength), model.parameters.len()));
    check_parameters(model, &mut faults);

    let sizes = model.sizes();
    let mut add =
        |fault: Option<Diagnostic>, place| faults.extend(fault.map(|fault| fault.at(place)));
    for (index, constraint) in model.constraints.iter().enumerate() {
        add(bad_condition(constraint, &sizes), Place::Constraint(index));
    }
    for (index, rule) in model.outcomes.iter().enumerate() {
        add(bad_condition(&rule.condition, &sizes), Place::Outcome(index));
    }
    for (index, group) in model.groups.iter().enumerate() {
        add(bad_group(model, group), Place::Group(index));
    }
    for (index, submodel) in model.submodels.iter().enumerate() {
        add(
            bad_group(model, submodel).or_else(|| bad_member(model, submodel)),
            Place::Submodel(index),
        );
    }
    for (index, row) in model.required.iter().enumerate() {
        let fault = if are_known(&row.cells, &sizes) {
            bad_list(model, row.cells.iter().map(|cell| cell.0))
        } else {
            Some(stray_index())
        };
        add(fault, Place::Required(index));
    }
    Error::from_any(faults)
}

/// Refuses more combinations than can be walked. A full product is instead limited by its rows.
pub(crate) fn size(sizes: &[usize], relations: &[Relation]) -> Result<(), Error> {
    let partial = relations.iter().filter(|relation| relation.strength < sizes.len());
    match partial.map(|relation| relation.size(|column| sizes[column])).fold(0, u64::saturating_add)
    {
        0..=limits::COMBINATIONS => Ok(()),
        size => {
            let at_least = if size == u64::MAX { "at least " } else { "" };
            let message = format!(
                "there are {at_least}{size} combinations at strength {}, and the limit is {}; \
                 lower `strength`, or use fewer parameters or values",
                relations[0].strength,
                limits::COMBINATIONS
            );
            Err(Diagnostic::new(Kind::Limit, message).into())
        }
    }
}

/// Refuses a condition that is not about parameters of these sizes.
pub(crate) fn condition(condition: &Condition, sizes: &[usize]) -> Result<(), Diagnostic> {
    bad_condition(condition, sizes).map_or(Ok(()), Err)
}

/// Refuses cells that are not values of different parameters of these sizes.
pub(crate) fn cells(cells: &[Choice], sizes: &[usize]) -> Result<(), Diagnostic> {
    if !are_known(cells, sizes) {
        return Err(stray_index());
    }
    let mut is_seen = vec![false; sizes.len()];
    for &(parameter, _) in cells {
        if std::mem::replace(&mut is_seen[parameter], true) {
            return Err(Diagnostic::new(Kind::Model, "a parameter is given two values"));
        }
    }
    Ok(())
}

/// Refuses a row that does not have one value for each parameter of these sizes.
pub(crate) fn row(row: &[usize], sizes: &[usize]) -> Result<(), Diagnostic> {
    if row.len() == sizes.len() && row.iter().zip(sizes).all(|(value, size)| value < size) {
        return Ok(());
    }
    Err(Diagnostic::new(Kind::Rows, "the row does not have one value for each parameter"))
}

fn past_limit(things: &str, count: usize, limit: usize) -> Option<Diagnostic> {
    let message = || format!("there are {count} {things}, and the limit is {limit}");
    (count > limit).then(|| Diagnostic::new(Kind::Limit, message()))
}

fn check_parameters(model: &Model, faults: &mut Vec<Diagnostic>) {
    let mut names = HashSet::new();
    for (index, parameter) in model.parameters.iter().enumerate() {
        let name = &parameter.name;
        let fault = if !names.insert(name) {
            Some(Diagnostic::new(Kind::Model, format!("there are two parameters named `{name}`")))
        } else if parameter.values.is_empty() {
            Some(Diagnostic::new(Kind::Model, format!("`{name}` has no values")))
        } else if parameter.values.len() > limits::VALUES {
            past_limit(&format!("values of `{name}`"), parameter.values.len(), limits::VALUES)
        } else if parameter.values.iter().all(|value| value.is_invalid) {
            let message = format!("every value of `{name}` is invalid; it needs a valid one");
            Some(Diagnostic::new(Kind::Model, message))
        } else {
            bad_strength(
                parameter.strength.filter(|_| parameter.is_combined()),
                model.parameters.len(),
            )
        };
        faults.extend(fault.map(|fault| fault.at(Place::Parameter(index))));
    }
}

fn bad_strength(strength: Option<Strength>, parameters: usize) -> Option<Diagnostic> {
    let Some(Strength::Of(strength)) = strength else { return None };
    let most = limits::STRENGTH;
    let message = || format!("there is no strength {strength}; write 1 to {most}, or `all`");
    (strength == 0 || most < strength && strength < parameters)
        .then(|| Diagnostic::new(Kind::Model, message()))
}

fn bad_group(model: &Model, group: &Group) -> Option<Diagnostic> {
    if group.parameters.is_empty() {
        return Some(Diagnostic::new(Kind::Model, "this names no parameters"));
    }
    bad_list(model, group.parameters.iter().copied())
        .or_else(|| bad_strength(group.strength, group.parameters.len()))
}

fn bad_member(model: &Model, submodel: &Group) -> Option<Diagnostic> {
    let mut members = submodel.parameters.iter().map(|&index| &model.parameters[index]);
    let name = &members.find(|member| member.strength.is_some() || member.is_result)?.name;
    let message = format!(
        "`{name}` takes its sub-model's strength, so it cannot have its own or be a result"
    );
    Some(Diagnostic::new(Kind::Model, message))
}

fn bad_list(model: &Model, mut parameters: impl Iterator<Item = usize>) -> Option<Diagnostic> {
    let mut is_seen = vec![false; model.parameters.len()];
    let index = parameters
        .find(|&p| is_seen.get_mut(p).is_none_or(|seen| std::mem::replace(seen, true)))?;
    Some(match model.parameters.get(index) {
        Some(parameter) => {
            Diagnostic::new(Kind::Model, format!("`{}` is named twice", parameter.name))
        }
        None => stray_index(),
    })
}

fn are_known(cells: &[Choice], sizes: &[usize]) -> bool {
    cells.iter().all(|&(parameter, value)| parameter < sizes.len() && value < sizes[parameter])
}

fn stray_index() -> Diagnostic {
    Diagnostic::new(Kind::Model, "an index here is not that of a parameter or value of the model")
}

fn bad_condition(condition: &Condition, sizes: &[usize]) -> Option<Diagnostic> {
    match check_condition(condition, sizes, DEEPEST_TREE) {
        Ok(()) => None,
        Err(Kind::Limit) => {
            let message =
                format!("this is nested too deeply; the limit is {} levels", limits::NESTING);
            Some(Diagnostic::new(Kind::Limit, message))
        }
        Err(_) => Some(stray_index()),
    }
}

fn check_condition(condition: &Condition, sizes: &[usize], levels: usize) -> Result<(), Kind> {
    let levels = levels.checked_sub(1).ok_or(Kind::Limit)?;
    match condition {
        Condition::In { parameter, values } => match sizes.get(*parameter) {
            Some(size) if values.iter().all(|value| value < size) => Ok(()),
            _ => Err(Kind::Model),
        },
        Condition::Compare(left, _, right) => {
            check_term(left, sizes, levels).and_then(|()| check_term(right, sizes, levels))
        }
        Condition::Clause(cells) if !are_known(cells, sizes) => Err(Kind::Model),
        Condition::Table(table) if !table.fits(sizes) => Err(Kind::Model),
        _ => condition.parts().iter().try_for_each(|part| check_condition(part, sizes, levels)),
    }
}

fn check_term(term: &Term, sizes: &[usize], levels: usize) -> Result<(), Kind> {
    let levels = levels.checked_sub(1).ok_or(Kind::Limit)?;
    match term {
        Term::Constant(_) => Ok(()),
        Term::Lookup { parameter, numbers } if sizes.get(*parameter) == Some(&numbers.len()) => {
            Ok(())
        }
        Term::Lookup { .. } => Err(Kind::Model),
        Term::Chain { first, rest, .. } => {
            check_term(first, sizes, levels)?;
            rest.iter().try_for_each(|(_, operand)| check_term(operand, sizes, levels))
        }
    }
}
