//! The options that list parameters: `group(..)`, `submodel(..)` and `early_return(..)`.

use pairwise_core::Group;

use super::variable::Variables;
use crate::ast::attribute::GroupRule;
use crate::bind::Spec;
use crate::error::{Errors, Reported};

pub fn group(
    rule: &GroupRule,
    variables: &Variables,
    errors: &mut Errors,
) -> Result<Group, Reported> {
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

pub fn check_group(rule: &GroupRule, group: Option<&Group>, spec: &Spec, errors: &mut Errors) {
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
