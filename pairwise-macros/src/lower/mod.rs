//! From what the user wrote to the engine's [`Model`]. Every value is in it, whatever its `#[cfg]`.

mod access;
mod cases;
mod check;
mod comparison;
mod condition;
mod method;
mod naming;
mod number;
mod pattern;
mod reader;
mod renumber;
mod variable;

use std::collections::BTreeMap;

use pairwise_core::{Condition, Group, Model, Outcome, OutcomeRule, RequiredRow};
use proc_macro2::Ident;

use crate::attribute::{GroupRule, Include, Origin, Parameter};
use crate::early_returns;
use crate::error::{Errors, Reported};
use crate::names::{self, ByForm};
use crate::spec::Spec;
pub use access::argument;
pub use check::Check;
pub use reader::{AliasedRule, Beliefs};
use reader::{Purpose, Reader};
pub use renumber::renumber;
use variable::Variables;

/// Reports the faults in each rule, and leaves a harmless rule in its place, so that the others
/// can still be checked against each other. Fails when a parameter is broken.
pub fn lower(spec: &Spec, errors: &mut Errors) -> Result<(Model, Beliefs), Reported> {
    let mut model = spec.model_file.as_ref().map(|file| file.model.clone()).unwrap_or_default();
    let labels: Vec<ByForm> = spec.parameters.iter().map(names::labels).collect();
    let listed = spec.parameters.iter().zip(&labels).filter(|(p, _)| p.origin != Origin::File);
    model.parameters.extend(listed.map(|(listed, labels)| parameter(listed, labels)));

    let mut reader = Reader::new(Variables::new(spec, &labels, errors));
    let rules = &spec.rules;
    // `invalid(when = ..)` goes first, as `is_invalid()` in the other rules includes it.
    let rejections = rules.outcomes.iter().map(|rule| {
        let is_rejection = rule.outcome == Outcome::Rejected;
        is_rejection.then(|| reader.rule(&rule.condition, Purpose::Rejection, errors))
    });
    let rejections: Vec<Option<Condition>> = rejections.collect();
    for constraint in &rules.constraints {
        model.constraints.push(reader.rule(constraint, Purpose::Constraint, errors));
    }
    for (rule, known) in rules.outcomes.iter().zip(rejections) {
        let condition =
            known.unwrap_or_else(|| reader.rule(&rule.condition, Purpose::Outcome, errors));
        model.outcomes.push(OutcomeRule { condition, outcome: rule.outcome });
    }
    model.outcomes.extend(spec.case_outcomes());
    rules.early_returns.iter().for_each(|rule| _ = group(rule, &reader.variables, errors));
    early_returns::add_guards(spec, &mut model, &mut |exit| reader.guard(&exit.guard), errors);
    let variables = &reader.variables;
    for include in &rules.includes {
        let cells = required_cells(include, variables, errors).unwrap_or_default();
        model.required.push(RequiredRow { cells, is_optional: false });
    }
    for rule in &rules.groups {
        let group = group(rule, variables, errors);
        check_group(rule, group.as_ref().ok(), spec, errors);
        model.groups.extend(group);
    }
    model.submodels.extend(rules.submodels.iter().flat_map(|rule| group(rule, variables, errors)));
    if spec.parameters.iter().any(|parameter| parameter.is_broken) {
        Err(Reported)
    } else {
        Ok((model, reader.finish()))
    }
}

fn parameter(listed: &Parameter, labels: &ByForm) -> pairwise_core::Parameter {
    let values = listed.values.iter().zip(labels).map(|(value, names)| pairwise_core::Value {
        name: names[0].clone(),
        aliases: names[1..].to_vec(),
        weight: value.weight.unwrap_or(1),
        is_invalid: value.is_invalid,
        is_base: value.base.is_some(),
    });
    // PICT's syntax has no room for the comma in `(input, want)`.
    let keys: Vec<&str> = listed.keys.iter().map(|key| key.name.as_str()).collect();
    pairwise_core::Parameter::new(keys.join("_"), values)
}

fn required_cells(
    include: &Include,
    variables: &Variables,
    errors: &mut Errors,
) -> Result<Vec<(usize, usize)>, Reported> {
    let before = errors.count();
    // Linked columns narrow down one value between them.
    let mut choices: BTreeMap<usize, (&Ident, Vec<usize>)> = BTreeMap::new();
    for (key, phrase) in &include.cells {
        let Ok(variable) = variables.named(key, errors) else { continue };
        let Some(named) = errors.keep(variable.find(&phrase.expr, &phrase.source)) else {
            continue;
        };
        let mut values: Vec<usize> =
            named.entries.iter().map(|&own| variable.entries[own].value).collect();
        values.sort_unstable();
        values.dedup();
        let (_, fitting) =
            choices.entry(variable.parameter).or_insert_with(|| (key, values.clone()));
        fitting.retain(|value| values.contains(value));
        if fitting.is_empty() {
            errors.add(
                key.span(),
                format!("this contradicts an earlier value for `{key}` in the row"),
            );
        }
    }
    let cell = |(parameter, (key, values)): (usize, (&Ident, Vec<usize>))| match *values {
        [value] => Ok((parameter, value)),
        [] => Err(Reported),
        _ => {
            Err(errors.add(key.span(), format!("several values of `{key}` fit this; use a label")))
        }
    };
    let cells = choices.into_iter().map(cell).collect();
    if errors.count() > before { Err(Reported) } else { cells }
}

fn group(rule: &GroupRule, variables: &Variables, errors: &mut Errors) -> Result<Group, Reported> {
    let mut parameters = Vec::new();
    let mut outcome = Ok(());
    for (index, member) in rule.members.iter().enumerate() {
        match variables.named(member, errors) {
            Ok(_) if rule.members[..index].contains(member) => {
                outcome =
                    Err(errors.add(member.span(), format!("`{member}` is repeated; keep one")));
            }
            Ok(variable) if parameters.contains(&variable.parameter) => {}
            Ok(variable) => parameters.push(variable.parameter),
            Err(reported) => outcome = Err(reported),
        }
    }
    outcome.map(|()| Group { parameters, strength: rule.strength })
}

fn check_group(rule: &GroupRule, group: Option<&Group>, spec: &Spec, errors: &mut Errors) {
    let Some(strength) = rule.strength else {
        errors.add(rule.site, "a group needs a strength; write `group(a, b, c, strength = 3)`");
        return;
    };
    let Some(group) = group else { return };
    let own = strength.among(group.parameters.len());
    let suite = spec.settings.strength().among(spec.parameters.len());
    let is_covering = spec.settings.strategy() != pairwise_core::Strategy::BaseChoice;
    // A shared model's group may matter to another function.
    if own <= suite && is_covering && !rule.is_shared {
        let message = format!(
            "this group does nothing: it combines {own} at a time, and the suite's strength is {suite}"
        );
        errors.add(rule.site, message);
    }
}
