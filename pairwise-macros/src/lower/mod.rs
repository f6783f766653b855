//! From what the user wrote to the engine's [`Model`]. Every value is in it, whatever its `#[cfg]`.

mod column;
mod comparison;
mod condition;
mod guards;
mod method;
mod number;
mod pattern;

use std::collections::BTreeMap;

use pairwise_core::{Condition, Group, Model, Outcome, OutcomeRule, RequiredRow};
use proc_macro2::Ident;

use crate::attribute::{GroupRule, Include, Origin, Parameter};
use crate::early_returns;
use crate::error::{Errors, Reported};
use crate::names::{self, ByForm};
use crate::spec::Spec;
use crate::syntax::Phrase;
use column::Columns;
use condition::Lowerer;

/// Reports the faults in each rule, and leaves a harmless rule in its place, so that the others
/// can still be checked against each other. Fails when a parameter is broken.
pub fn lower(spec: &Spec, errors: &mut Errors) -> Result<Model, Reported> {
    let mut model = spec.model_file.as_ref().map(|file| file.model.clone()).unwrap_or_default();
    let labels: Vec<ByForm> = spec.parameters.iter().map(names::labels).collect();
    let listed = spec.parameters.iter().zip(&labels).filter(|(p, _)| p.origin != Origin::File);
    model.parameters.extend(listed.map(|(listed, labels)| parameter(listed, labels)));

    let mut columns = Columns::new(spec, &labels);
    let condition = |phrase: &Phrase, columns: &Columns, errors: &mut Errors| {
        let mut lowerer = Lowerer { columns, source: &phrase.source, errors };
        lowerer.rule(&phrase.expr).unwrap_or_else(|Reported| Condition::constant(true))
    };
    let rules = &spec.rules;
    // `invalid(when = ..)` goes first, as `is_invalid()` in the other rules includes it.
    let rejections = rules.outcomes.iter().filter(|rule| rule.outcome == Outcome::Rejected);
    columns.rejections =
        rejections.map(|rule| condition(&rule.condition, &columns, errors)).collect();
    let mut rejections = columns.rejections.iter().cloned();
    model.constraints.extend(rules.constraints.iter().map(|own| condition(own, &columns, errors)));
    for rule in &rules.outcomes {
        let known = if rule.outcome == Outcome::Rejected { rejections.next() } else { None };
        let condition = known.unwrap_or_else(|| condition(&rule.condition, &columns, errors));
        model.outcomes.push(OutcomeRule { condition, outcome: rule.outcome });
    }
    model.outcomes.extend(spec.case_outcomes());
    rules.early_returns.iter().for_each(|rule| _ = group(rule, &columns, errors));
    early_returns::add_guards(
        spec,
        &mut model,
        &mut |exit| guards::read(&exit.guard, &columns),
        errors,
    );
    for include in &rules.includes {
        let cells = required_cells(include, &columns, errors).unwrap_or_default();
        model.required.push(RequiredRow { cells, is_optional: false });
    }
    for rule in &rules.groups {
        let group = group(rule, &columns, errors);
        check_group(rule, group.as_ref().ok(), spec, errors);
        model.groups.extend(group);
    }
    model.submodels.extend(rules.submodels.iter().flat_map(|rule| group(rule, &columns, errors)));
    if spec.parameters.iter().any(|parameter| parameter.is_broken) {
        Err(Reported)
    } else {
        Ok(model)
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
    columns: &Columns,
    errors: &mut Errors,
) -> Result<Vec<(usize, usize)>, Reported> {
    let before = errors.count();
    // Linked columns narrow down one value between them.
    let mut choices: BTreeMap<usize, (&Ident, Vec<usize>)> = BTreeMap::new();
    for (key, phrase) in &include.cells {
        let Ok(column) = columns.named(key, errors) else { continue };
        let Ok(values) = column.find(&phrase.expr, &phrase.source, errors) else { continue };
        let (_, fitting) = choices.entry(column.parameter).or_insert_with(|| (key, values.clone()));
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

fn group(rule: &GroupRule, columns: &Columns, errors: &mut Errors) -> Result<Group, Reported> {
    let mut parameters = Vec::new();
    let mut outcome = Ok(());
    for (index, member) in rule.members.iter().enumerate() {
        match columns.named(member, errors) {
            Ok(_) if rule.members[..index].contains(member) => {
                outcome =
                    Err(errors.add(member.span(), format!("`{member}` is repeated; keep one")));
            }
            Ok(column) if parameters.contains(&column.parameter) => {}
            Ok(column) => parameters.push(column.parameter),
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
