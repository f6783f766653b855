//! Keeps a [skip](crate::bind::Skip) from hiding a combination.
//!
//! A skip whose condition is known is a *guard*. It gives its rows an outcome, so they earn no credit.
//! Any other has *deciders*, the parameters that may decide it, and each combination of their values
//! gets a complete suite of the rest. That is enough, whichever of the combinations skip.

use pairwise_core::internal::exchange::Skips;
use pairwise_core::internal::substitute;
use pairwise_core::{Condition, Feasibility, Group, Model, Outcome, OutcomeRule, Strength};

use super::rule::Reader;
use crate::bind::{RuleKind, Skip, Spec};
use crate::error::Errors;

/// Adds an outcome rule for each guard, and finds the deciders of the other skips.
pub fn lower(spec: &Spec, model: &mut Model, reader: &mut Reader, errors: &mut Errors) -> Skips {
    let (declared, is_whole) = (spec.declared_deciders(), is_full_product(spec, model));
    let (mut working, mut unknown, mut guards) = (Vec::new(), Vec::new(), 0);
    for skip in &spec.skips {
        let shapes_rows = !is_whole && !suspects(spec, skip).iter().all(|p| declared.contains(p));
        let predicates = skip.condition.parameters();
        let known = predicates.iter().map(|&index| predicate(spec, index, reader, shapes_rows));
        let Some(known) = known.collect::<Option<Vec<_>>>().filter(|known| !known.is_empty())
        else {
            unknown.extend(shapes_rows.then_some(skip));
            continue;
        };
        let mut condition = skip.condition.clone();
        substitute(&mut condition, &|index| {
            Some(known[predicates.binary_search(&index).ok()?].clone())
        });
        working.push(!condition.clone());
        // A branch that no row can take, such as a loop over a list that is never empty, costs nothing.
        if shapes_rows && (skip.is_return || may_hold(model, &condition)) {
            model.outcomes.push(OutcomeRule::new(condition, Outcome::Returns));
            guards += usize::from(skip.is_return);
        }
    }
    check_options(spec, guards, &unknown, errors);
    let mut deciders = declared;
    for skip in &unknown {
        deciders.append(&mut undeclared_deciders(spec, skip, &unknown));
    }
    deciders.sort_unstable();
    deciders.dedup();
    if let (Some(rows), [_, ..]) = (&spec.settings.rows, &*deciders) {
        let message = format!(
            "`rows` cannot be shared between the suites of `early_return({})`, which the body \
             needs; remove `rows`",
            names(spec, &deciders)
        );
        errors.add(rows.site, message);
    }
    Skips { deciders, working: Condition::All(working) }
}

/// The rows where one of the body's predicates holds, if they are known.
fn predicate(
    spec: &Spec,
    index: usize,
    reader: &mut Reader,
    shapes_rows: bool,
) -> Option<Condition> {
    let predicate = &spec.body.predicates[index];
    let sources = spec.sources(&predicate.inputs());
    if sources.iter().any(|&parameter| spec.parameters[parameter].iterator.is_some()) {
        return spec.answer(RuleKind::Guard(index)).map(|column| Condition::is(column, 1));
    }
    reader.guard(&predicate.code, shapes_rows)
}

fn may_hold(model: &Model, condition: &Condition) -> bool {
    !matches!(Feasibility::given(model, std::slice::from_ref(condition)), Ok(None))
}

/// The parameters that flow into a skip's condition.
fn suspects(spec: &Spec, skip: &Skip) -> Vec<usize> {
    let predicates = skip.condition.parameters().into_iter();
    spec.varying(&Vec::from_iter(predicates.flat_map(|index| spec.body.predicates[index].inputs())))
}

/// The parameters that a skip's condition names.
fn named(spec: &Spec, skip: &Skip) -> Vec<Vec<usize>> {
    let predicates = skip.condition.parameters().into_iter();
    let inputs = predicates.flat_map(|index| &spec.body.predicates[index].named);
    inputs.map(|&input| spec.varying(&[input])).collect()
}

/// The deciders of a skip that `early_return(..)` does not speak for.
///
/// It can say which of the parameters behind a variable matter, as the macro cannot tell. But it
/// cannot deny one that the condition names, and a parameter that it lists for another skip's sake
/// says nothing of this one.
fn undeclared_deciders(spec: &Spec, skip: &Skip, all: &[&Skip]) -> Vec<usize> {
    let declared = spec.declared_deciders();
    let others = all.iter().filter(|other| !std::ptr::eq(**other, skip));
    let taken = Vec::from_iter(others.flat_map(|other| named(spec, other).concat()));
    let is_spoken_for = |parameters: &Vec<usize>| match &*declared {
        [] => !spec.rules.early_returns.is_empty(),
        _ => parameters.iter().any(|p| declared.contains(p) && !taken.contains(p)),
    };
    let (certain, mut possible): (Vec<_>, Vec<_>) =
        named(spec, skip).into_iter().partition(|parameters| parameters.len() == 1);
    for index in skip.condition.parameters() {
        possible
            .extend(spec.body.predicates[index].derived.iter().map(|inputs| spec.varying(inputs)));
    }
    possible.retain(|parameters| !is_spoken_for(parameters));
    [certain, possible].concat().concat()
}

/// Reports an `early_return(..)` that does nothing, or that is needed and missing.
fn check_options(spec: &Spec, guards: usize, unknown: &[&Skip], errors: &mut Errors) {
    let has_only_guards = spec.returns == guards && spec.skips.iter().all(|skip| skip.is_return);
    match spec.rules.early_returns.iter().find(|rule| !rule.is_shared) {
        Some(rule) if has_only_guards && !spec.body.has_unknown_macros => {
            let reason = if guards == 0 {
                "the function has no early `return`"
            } else {
                "every `return` is in a guard that is already understood"
            };
            errors.add(rule.site, format!("this does nothing, as {reason}"));
        }
        _ if spec.rules.early_returns.is_empty() => report_late(spec, unknown, errors),
        _ => {}
    }
}

/// After some of the work, every parameter has usually flowed into a condition. Taking them all for
/// deciders would run the full product unasked.
fn report_late(spec: &Spec, unknown: &[&Skip], errors: &mut Errors) {
    let Some(late) = unknown.iter().find(|skip| skip.is_late) else { return };
    let suspects = Vec::from_iter(unknown.iter().flat_map(|skip| suspects(spec, skip)));
    let message = format!(
        "a row that takes this `return` would hide its other values; add one of these to \
         `#[pairwise]`:\n  \
         early_return({})  if those parameters decide whether it returns\n  \
         early_return()  if no parameter does",
        names(spec, &suspects)
    );
    errors.add(late.span, message);
}

/// Some parameters as `early_return(..)` lists them.
fn names(spec: &Spec, parameters: &[usize]) -> String {
    let listed = (0..spec.parameters.len()).filter(|index| parameters.contains(index));
    Vec::from_iter(listed.map(|index| &*spec.parameters[index].keys[0].name)).join(", ")
}

/// Whether the suite has every valid row, so that no row stands in for another.
fn is_full_product(spec: &Spec, model: &Model) -> bool {
    let varying: Vec<usize> =
        (0..spec.parameters.len()).filter(|&p| spec.parameters[p].varies()).collect();
    let spans_all = |strength: Strength| strength.among(varying.len()) == varying.len();
    let is_whole = |group: &Group| {
        group
            .strength
            .is_some_and(|strength| strength.among(group.parameters.len()) >= varying.len())
            && varying.iter().all(|parameter| group.parameters.contains(parameter))
    };
    let is_uniform = model.submodels.is_empty()
        && model.parameters.iter().take(spec.visible().len()).all(|p| p.strength.is_none());
    is_uniform && spans_all(spec.settings.covered_strength()) || model.groups.iter().any(is_whole)
}
