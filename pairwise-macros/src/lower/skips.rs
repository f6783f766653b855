//! Keeps an early `return` from hiding a combination.
//!
//! A guard whose condition is known gives its rows an outcome, so they earn no credit. For any other
//! `return` the user names the parameters that decide it, and each combination of their values gets
//! a complete suite of the rest. That is enough, whichever of the combinations return.

use pairwise_core::{Condition, Group, Model, Outcome, OutcomeRule, Strength};

use crate::ast::body::Exit;
use crate::bind::{RuleKind, Spec};
use crate::error::Errors;

/// Adds an outcome rule for each guard that `read` can make out, and reports any other `return`
/// that nothing accounts for.
pub fn add_guards(
    spec: &Spec,
    model: &mut Model,
    read: &mut dyn FnMut(&Exit) -> Option<Condition>,
    errors: &mut Errors,
) {
    let (deciders, mut guards, mut unknown) = (spec.deciders(), 0, Vec::new());
    let varying = |inputs: &[usize]| {
        let mut parameters = spec.sources(inputs);
        parameters.retain(|&parameter| spec.parameters[parameter].varies());
        parameters
    };
    let exits = if is_full_product(spec, model) { &[] } else { &*spec.body.exits };
    for (index, exit) in exits.iter().enumerate() {
        let (possible, likely) = (varying(&exit.possible), varying(&exit.likely));
        if possible.iter().all(|parameter| deciders.contains(parameter)) {
            continue;
        }
        let answer = spec.answer(RuleKind::Guard(index)).map(|column| Condition::is(column, 1));
        let is_readable = !exit.guard.is_empty()
            && possible.iter().all(|&own| spec.parameters[own].iterator.is_none());
        match if is_readable { read(exit) } else { answer } {
            Some(condition) => {
                model.outcomes.push(OutcomeRule::new(condition, Outcome::Returns));
                guards += 1;
            }
            None => unknown.push((exit, if likely.is_empty() { possible } else { likely })),
        }
    }
    match spec.rules.early_returns.iter().find(|rule| !rule.is_shared) {
        Some(rule) if spec.body.exits.len() == guards && !spec.body.has_unknown_macros => {
            let reason = if guards == 0 {
                "the function has no early `return`"
            } else {
                "every `return` is in a guard that is already understood"
            };
            errors.add(rule.site, format!("this does nothing, as {reason}"));
        }
        _ if spec.rules.early_returns.is_empty() => report(spec, &unknown, errors),
        _ => {}
    }
}

/// One error serves all the exits, as one option does.
fn report(spec: &Spec, unknown: &[(&Exit, Vec<usize>)], errors: &mut Errors) {
    let Some((first, _)) = unknown.first() else { return };
    let is_suspect = |index: &usize| unknown.iter().any(|(_, suspects)| suspects.contains(index));
    let suspects = (0..spec.parameters.len()).filter(is_suspect);
    let names: Vec<&str> = suspects.map(|index| &*spec.parameters[index].keys[0].name).collect();
    let message = format!(
        "a row that takes this `return` would hide its other values; add one of these to \
         `#[pairwise]`:\n  \
         early_return({})  if those parameters decide whether it returns\n  \
         early_return()  if no parameter does",
        names.join(", ")
    );
    errors.add(first.keyword, message);
}

/// Whether the suite has every valid row, so that no row stands in for another.
fn is_full_product(spec: &Spec, model: &Model) -> bool {
    let varying: Vec<usize> =
        (0..spec.parameters.len()).filter(|&p| spec.parameters[p].varies()).collect();
    let spans_all = |strength: Strength| strength.among(varying.len()) == varying.len();
    let is_whole = |group: &Group| {
        group.strength.is_some_and(|own| own.among(group.parameters.len()) >= varying.len())
            && varying.iter().all(|parameter| group.parameters.contains(parameter))
    };
    let is_uniform = model.submodels.is_empty()
        && model.parameters.iter().take(spec.visible().len()).all(|p| p.strength.is_none());
    is_uniform && spans_all(spec.settings.covered_strength()) || model.groups.iter().any(is_whole)
}
