//! The third stage: from what the user wrote to the engine's [`Model`]. Every value is in it, whatever its `#[cfg]`.

mod beliefs;
mod projection;
mod rule;
mod skips;
mod variable;

use pairwise_core::{
    Combination, Condition, Group, Model, Outcome, OutcomeRule, RequiredRow, Strength,
};

use crate::ast::attribute::names::{self, ByForm};
use crate::ast::attribute::{GroupRule, Key, Origin, Parameter};
use crate::bind::{RuleKind, Spec};
use crate::error::{Errors, Reported};
use crate::syntax::Phrase;
pub use beliefs::{AliasedRule, Beliefs, Check, Purpose};
use rule::Reader;
use variable::Variables;
pub use variable::access::argument;

/// Reports the faults in each rule, and leaves a harmless rule in its place, so that the others
/// can still be checked against each other. Fails when a parameter is broken.
pub fn lower(spec: &mut Spec, errors: &mut Errors) -> Result<(Model, Beliefs), Reported> {
    let (mut model, mut beliefs, narrowed) = read(spec, errors)?;
    for (parameter, kept) in narrowed {
        let parameter = &mut spec.parameters[parameter];
        for (index, value) in parameter.values.iter_mut().enumerate() {
            value.is_enabled &= kept.contains(&index);
        }
        parameter.narrowed = Some(kept);
    }
    projection::drop_left_out(spec, &mut model, &mut beliefs, errors)?;
    Ok((model, beliefs))
}

/// A parameter, and the values that the function keeps of it.
type Narrowed = (usize, Vec<usize>);

fn read(spec: &Spec, errors: &mut Errors) -> Result<(Model, Beliefs, Vec<Narrowed>), Reported> {
    let mut model = spec.model_file.as_ref().map(|file| file.model.clone()).unwrap_or_default();
    let labels: Vec<ByForm> = spec.parameters.iter().map(names::labels).collect();
    let listed = spec.parameters.iter().zip(&labels).filter(|(p, _)| p.origin != Origin::File);
    model.parameters.extend(listed.map(|(listed, labels)| parameter(listed, labels)));

    let mut reader = Reader::new(Variables::new(spec, &labels, errors));
    let rules = &spec.rules;
    // `invalid(when = ..)` goes first, as `is_invalid()` in the other rules includes it.
    let rejections = rules.outcomes.iter().enumerate().map(|(index, rule)| {
        let is_rejection = rule.outcome == Outcome::Rejected;
        let answer = spec.answer(RuleKind::Outcome(index)).map(|column| Condition::is(column, 1));
        reader.variables.rejections.extend(answer.clone().filter(|_| is_rejection));
        answer.or_else(|| {
            is_rejection.then(|| reader.rule(&rule.condition, Purpose::Rejection, errors))
        })
    });
    let rejections: Vec<Option<Condition>> = rejections.collect();
    for constraint in &rules.constraints {
        model.constraints.push(reader.rule(constraint, Purpose::Constraint, errors));
    }
    for (rule, known) in rules.outcomes.iter().zip(rejections) {
        let purpose =
            if rule.outcome == Outcome::Ignored { Purpose::Ignore } else { Purpose::Outcome };
        let condition = known.unwrap_or_else(|| reader.rule(&rule.condition, purpose, errors));
        model.outcomes.push(OutcomeRule::new(condition, rule.outcome));
    }
    model.outcomes.extend(spec.case_outcomes());
    rules.early_returns.iter().for_each(|rule| _ = group(rule, &reader.variables, errors));
    skips::add_guards(spec, &mut model, &mut |exit| reader.guard(&exit.guard), errors);
    let narrowed: Vec<_> = rules
        .narrowings
        .iter()
        .filter_map(|list| kept_values(list, &mut reader, errors).ok())
        .collect();
    for include in &rules.includes {
        let cells = include.cells.iter().map(|(key, phrase)| (key, phrase));
        let cells = required_cells(&mut { cells }, &mut reader, errors).unwrap_or_default();
        model.required.push(RequiredRow::new(cells));
    }
    let variables = &reader.variables;
    for rule in &rules.groups {
        let group = group(rule, variables, errors);
        check_group(rule, group.as_ref().ok(), spec, errors);
        model.groups.extend(group);
    }
    for rule in &rules.submodels {
        model.submodels.extend(group(rule, variables, errors));
    }
    if spec.parameters.iter().any(|parameter| parameter.is_broken) {
        Err(Reported)
    } else {
        Ok((model, reader.finish(), narrowed))
    }
}

fn parameter(listed: &Parameter, labels: &ByForm) -> pairwise_core::Parameter {
    let values = listed.values.iter().zip(labels).map(|(value, names)| {
        let mut lowered = pairwise_core::Value::from(names[0].clone());
        lowered.aliases = names[1..].to_vec();
        lowered.weight = value.weight.unwrap_or(1);
        lowered.is_invalid = value.is_invalid;
        lowered.is_base = value.base.is_some();
        lowered
    });
    // PICT's syntax has no room for the comma in `(input, want)`.
    let keys: Vec<&str> = listed.keys.iter().map(|key| key.name.as_str()).collect();
    let mut parameter = pairwise_core::Parameter::new(keys.join("_"), values);
    // A hidden parameter follows from the others, or does not matter.
    parameter.strength = listed.is_hidden.then_some(Strength::Of(1));
    parameter
}

/// Finds the values of a function's shorter list in its model's.
fn kept_values(
    list: &Parameter,
    reader: &mut Reader,
    errors: &mut Errors,
) -> Result<Narrowed, Reported> {
    let mut kept = Vec::new();
    for value in &list.values {
        if value.label.is_some()
            || value.forms.len() > 1
            || value.is_invalid
            || value.weight.is_some()
            || value.base.is_some()
            || !value.cfgs.is_empty()
        {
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

fn required_cells(
    cells: &mut dyn Iterator<Item = (&Key, &Phrase)>,
    reader: &mut Reader,
    errors: &mut Errors,
) -> Result<Combination, Reported> {
    let before = errors.count();
    // Linked columns narrow down one value between them.
    let mut choices: Vec<Option<(&Key, Vec<usize>)>> = vec![None; reader.variables.sizes.len()];
    for (key, phrase) in cells {
        let Ok((parameter, values)) = reader.cell(key, phrase, errors) else { continue };
        let (_, fitting) = choices[parameter].get_or_insert_with(|| (key, values.clone()));
        fitting.retain(|value| values.contains(value));
        if fitting.is_empty() {
            errors.add(
                key.span,
                format!("this contradicts an earlier value for `{}` in the row", key.name),
            );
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

fn group(rule: &GroupRule, variables: &Variables, errors: &mut Errors) -> Result<Group, Reported> {
    let mut parameters = Vec::new();
    let mut outcome = Ok(());
    for (index, member) in rule.members.iter().enumerate() {
        match variables.named(member, errors) {
            Ok(_) if rule.members[..index].iter().any(|earlier| earlier.name == member.name) => {
                outcome = Err(
                    errors.add(member.span, format!("`{}` is repeated; keep one", member.name))
                );
            }
            Ok(variable) if parameters.contains(&variable.parameter) => {}
            Ok(variable) => parameters.push(variable.parameter),
            Err(reported) => outcome = Err(reported),
        }
    }
    outcome.map(|()| Group::new(parameters, rule.strength))
}

fn check_group(rule: &GroupRule, group: Option<&Group>, spec: &Spec, errors: &mut Errors) {
    let Some(strength) = rule.strength else {
        errors.add(rule.site, "a group needs a strength; write `group(a, b, c, strength = 3)`");
        return;
    };
    let Some(group) = group else { return };
    let combined = strength.among(group.parameters.len());
    let suite = spec.settings.strength().among(spec.visible().len());
    let is_covering = spec.settings.strategy() != pairwise_core::Strategy::BaseChoice;
    // A shared model's group may matter to another function.
    if combined <= suite && is_covering && !rule.is_shared {
        let message = format!(
            "this group does nothing: it combines {combined} at a time, and the suite's \
             strength is {suite}"
        );
        errors.add(rule.site, message);
    }
}
