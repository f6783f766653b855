//! The third stage: from what the user wrote to the engine's [`Model`].

mod beliefs;
mod cells;
mod groups;
mod projection;
mod rule;
mod skips;
mod variable;

use pairwise_core::internal::exchange::Skips;
use pairwise_core::{Condition, Model, Outcome, OutcomeRule, RequiredRow, Strength};

use crate::ast::attribute::names::{self, ByForm};
use crate::ast::attribute::{Origin, Parameter};
use crate::bind::{RuleKind, Spec};
use crate::error::{Errors, Reported};
pub use beliefs::{AliasedRule, Beliefs, Check, Purpose};
use cells::{Narrowed, kept_values, required_cells};
use groups::{check_group, group};
use rule::Reader;
use variable::Variables;
pub use variable::access::argument;

pub struct Translation {
    /// It has every value, whatever its `#[cfg]`.
    pub model: Model,
    pub beliefs: Beliefs,
    pub skips: Skips,
}

/// Reports the faults in each rule, and leaves a harmless rule in its place, so that the others
/// can still be checked against each other. Fails when a parameter is broken.
pub fn lower(spec: &mut Spec, errors: &mut Errors) -> Result<Translation, Reported> {
    let mut operands = Vec::new();
    let (mut translation, narrowed) = translate(spec, &mut operands, errors)?;
    let visible = spec.visible().len();
    for (evaluated, operands) in spec.evaluated.iter_mut().zip(operands) {
        let parameters = &mut evaluated.parameters;
        parameters.extend(operands.iter().flat_map(Condition::parameters));
        parameters.sort_unstable();
        parameters.dedup();
        if operands.iter().flat_map(Condition::parameters).any(|parameter| parameter >= visible) {
            let message = "a rule that names a parameter with `in` cannot see a `when` that does, \
                           nor a parameter that is left out; write out what it stands for";
            return Err(errors.add(evaluated.rule.site, message));
        }
        evaluated.operands = operands;
    }
    for (parameter, mut kept) in narrowed {
        let parameter = &mut spec.parameters[parameter];
        kept.extend(parameter.values.iter().position(|value| value.is_absent));
        for (index, value) in parameter.values.iter_mut().enumerate() {
            value.is_enabled &= kept.contains(&index);
        }
        parameter.narrowed = Some(kept);
    }
    projection::drop_left_out(spec, &mut translation.model, &mut translation.beliefs, errors)?;
    Ok(translation)
}

/// `operands` gets those of each rule that the test evaluates.
fn translate(
    spec: &Spec,
    operands: &mut Vec<Vec<Condition>>,
    errors: &mut Errors,
) -> Result<(Translation, Vec<Narrowed>), Reported> {
    let mut model = spec.model_file.as_ref().map_or_default(|file| file.model.clone());
    let labels: Vec<ByForm> = spec.parameters.iter().map(names::labels).collect();
    let listed = spec.parameters.iter().zip(&labels).filter(|(p, _)| p.origin != Origin::File);
    model.parameters.extend(listed.map(|(listed, labels)| parameter(listed, labels)));

    let (rules, mut reader) = (&spec.rules, Reader::new(Variables::new(spec, &labels, errors)));
    add_rules(spec, &mut model, &mut reader, errors);
    for evaluated in &spec.evaluated {
        operands.push(reader.operands(&evaluated.shorthands.operands, errors));
    }
    rules.early_returns.iter().for_each(|rule| _ = group(rule, &reader.variables, errors));
    let skips = skips::lower(spec, &mut model, &mut reader, errors);
    let narrowings = rules.narrowings.iter();
    let narrowed =
        narrowings.filter_map(|list| kept_values(list, &mut reader, errors).ok()).collect();
    for include in &rules.includes {
        let cells = include.cells.iter().map(|(key, phrase)| (key, phrase));
        let cells = required_cells(&mut { cells }, &mut reader, errors).unwrap_or_default();
        model.required.push(RequiredRow::new(cells));
    }
    for rule in &rules.groups {
        let group = group(rule, &reader.variables, errors);
        check_group(rule, group.as_ref().ok(), spec, errors);
        model.groups.extend(group);
    }
    for rule in &rules.submodels {
        model.submodels.extend(group(rule, &reader.variables, errors));
    }
    if spec.parameters.iter().any(|parameter| parameter.is_broken) {
        return Err(Reported);
    }
    Ok((Translation { model, beliefs: reader.finish(), skips }, narrowed))
}

/// Adds the constraints and the outcome rules.
fn add_rules(spec: &Spec, model: &mut Model, reader: &mut Reader, errors: &mut Errors) {
    // `invalid(when = ..)` goes first, as `is_invalid()` in the other rules includes it.
    let mut known = Vec::new();
    for (index, rule) in spec.rules.outcomes.iter().enumerate() {
        let is_rejection = rule.outcome == Outcome::Rejected;
        let answer = spec.answer(RuleKind::Outcome(index)).map(|column| Condition::is(column, 1));
        reader.variables.rejections.extend(answer.clone().filter(|_| is_rejection));
        known.push(answer.or_else(|| {
            is_rejection.then(|| reader.rule(&rule.condition, Purpose::Rejection, errors))
        }));
    }
    for constraint in &spec.rules.constraints {
        model.constraints.push(reader.rule(constraint, Purpose::Constraint, errors));
    }
    for (rule, known) in spec.rules.outcomes.iter().zip(known) {
        let purpose =
            if rule.outcome == Outcome::Ignored { Purpose::Ignore } else { Purpose::Outcome };
        let condition = known.unwrap_or_else(|| reader.rule(&rule.condition, purpose, errors));
        model.outcomes.push(OutcomeRule::new(condition, rule.outcome));
    }
    model.outcomes.extend(spec.case_outcomes());
    model
        .constraints
        .extend((0..spec.parameters.len()).filter_map(|index| tie_to_variant(spec, index)));
}

/// The constraint that a variant's field is absent in just the rows without that variant.
fn tie_to_variant(spec: &Spec, field: usize) -> Option<Condition> {
    let (parent, variant) = spec.parameters[field].part.as_ref()?.parent.as_ref()?;
    let is_absent = Condition::is(field, spec.parameters[field].values.len() - 1);
    let has_variant = Condition::is(spec.column(parent)?.parameter, *variant);
    Some(has_variant.then_else(!is_absent.clone(), is_absent))
}

fn parameter(listed: &Parameter, labels: &ByForm) -> pairwise_core::Parameter {
    let values = listed.values.iter().zip(labels).map(|(value, names)| {
        let mut lowered = pairwise_core::Value::from(names[0].clone());
        lowered.aliases = names[1..].to_vec();
        lowered.weight = value.weight.unwrap_or(1);
        lowered.is_invalid = value.is_invalid;
        lowered.is_absent = value.is_absent;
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
