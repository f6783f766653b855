//! Drops the parameters that `model = name(a, b)` leaves out, and keeps what their rules imply.
//!
//! A row of the remaining parameters is valid if some valid values of the dropped ones complete it.
//! An outcome rule applies to it if it does however the row is completed.

use pairwise_core::{Condition, Feasibility, Model, Outcome, OutcomeRule, TruthTable, internal};

use super::beliefs::Beliefs;
use crate::bind::Spec;
use crate::error::{Errors, Reported};

/// The most combinations of remaining parameters that the rules of a dropped one may link.
const MOST_COMBINATIONS: usize = 100_000;

pub fn drop_left_out(
    spec: &mut Spec,
    model: &mut Model,
    beliefs: &mut Beliefs,
    errors: &mut Errors,
) -> Result<(), Reported> {
    let Some(count) =
        spec.parameters.iter().position(|parameter| parameter.is_hidden && parameter.is_shared)
    else {
        return Ok(());
    };
    let is_kept =
        |condition: &Condition| condition.parameters().iter().all(|&parameter| parameter < count);
    let mut completes = |whole: &Model, condition: &Condition| {
        completions(spec, whole, count, condition).map_err(|reason| {
            let dropped = &spec.parameters[*condition.parameters().last().unwrap_or(&count)];
            errors.add(dropped.site, format!("cannot leave `{}` out: {reason}", dropped.name()))
        })
    };
    let whole = model.clone();
    for rule in model.outcomes.iter_mut().filter(|rule| !is_kept(&rule.condition)) {
        let (escapes, _) = completes(&whole, &!rule.condition.clone())?;
        let (meets, _) = completes(&whole, &rule.condition)?;
        let is_ever_certain =
            escapes.allowed.iter().zip(&meets.allowed).any(|(escapes, meets)| *meets && !escapes);
        *rule = match is_ever_certain {
            true => OutcomeRule::new(!condition(escapes), rule.outcome),
            // The rule never applies now. Errors find rules by index, so it stays, as the one kind that
            // may hold in no row.
            false => OutcomeRule::new(Condition::constant(false), Outcome::Returns),
        };
    }
    for index in 0..model.constraints.len() {
        if !is_kept(&model.constraints[index]) {
            let (table, linked) = completes(&whole, &whole.constraints[index])?;
            linked
                .into_iter()
                .for_each(|other| model.constraints[other] = Condition::constant(true));
            model.constraints[index] = condition(table);
        }
    }
    model.required.iter_mut().for_each(|row| row.cells.retain(|cell| cell.0 < count));
    for groups in [&mut model.groups, &mut model.submodels] {
        groups.iter_mut().for_each(|group| group.parameters.retain(|&parameter| parameter < count));
        groups.retain(|group| !group.parameters.is_empty());
    }
    beliefs.checks.retain(|check| {
        [&check.belief.is_false, &check.belief.is_true].into_iter().all(is_kept)
            && check.parameters.iter().all(|&parameter| parameter < count)
    });
    beliefs.aliased.retain(|rule| is_kept(&rule.by_value));
    model.parameters.truncate(count);
    spec.parameters.truncate(count);
    Ok(())
}

fn condition(table: TruthTable) -> Condition {
    if table.parameters.is_empty() { Condition::constant(table.allowed[0]) } else { table.into() }
}

/// Which combinations of the first `count` parameters the others can complete so that `condition`
/// holds. Also gives the constraints that this took in: those linked to it by dropped parameters.
fn completions(
    spec: &Spec,
    whole: &Model,
    count: usize,
    condition: &Condition,
) -> Result<(TruthTable, Vec<usize>), String> {
    let (mut parameters, mut linked) = (condition.parameters(), Vec::new());
    let scopes: Vec<Vec<usize>> = whole.constraints.iter().map(Condition::parameters).collect();
    while let Some(next) = (0..scopes.len()).find(|index| {
        !linked.contains(index)
            && scopes[*index]
                .iter()
                .any(|parameter| *parameter >= count && parameters.contains(parameter))
    }) {
        linked.push(next);
        parameters.extend(&scopes[next]);
    }
    let mut model = Model::from_parts(whole.parameters.clone(), Vec::new());
    model.constraints.extend(linked.iter().map(|&index| whole.constraints[index].clone()));
    model.constraints.push(condition.clone());
    for (index, parameter) in model.parameters.iter_mut().enumerate() {
        if index >= count {
            let values = spec.parameters[index].values.iter();
            model.constraints.push(Condition::matching(
                index,
                values.map(|value| value.is_enabled && !value.is_invalid),
            ));
        }
        parameter.values.iter_mut().for_each(|value| value.is_invalid = false);
    }

    let parameters: Vec<usize> =
        (0..count).filter(|parameter| parameters.contains(parameter)).collect();
    if internal::product(&parameters, &model.sizes()) > MOST_COMBINATIONS {
        return Err(format!(
            "its rules link more than {MOST_COMBINATIONS} combinations of the rest"
        ));
    }
    let mut feasibility = Feasibility::given(&model, &[]).map_err(|error| error.to_string())?;
    let mut failure = None;
    let table = TruthTable::tabulate(&parameters, &model.sizes(), &mut |row| {
        let Some(rows) = feasibility.as_mut().filter(|_| failure.is_none()) else { return false };
        let cells: Vec<_> =
            parameters.iter().map(|&parameter| (parameter, row[parameter])).collect();
        rows.allows(&cells).map_err(|error| failure = Some(error.to_string())) == Ok(true)
    });
    failure.map_or(Ok((table, linked)), Err)
}
