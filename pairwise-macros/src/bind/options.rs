//! Reports the options that would do nothing.

use pairwise_core::Strategy;
use pairwise_core::internal::OptionKind;

use super::spec::Spec;
use crate::ast::attribute::{Parameter, Settings};
use crate::error::Errors;

pub fn check(spec: &Spec, errors: &mut Errors) {
    for rule in
        spec.rules.outcomes.iter().filter(|rule| spec.test_attributes[0].has(&rule.key.to_string()))
    {
        let message = format!("`#[{}]` on the function already applies to every row", rule.key);
        errors.add(rule.key.span(), message);
    }
    let Settings { effort, plan, strength, .. } = &spec.settings;
    let strategy = spec.settings.strategy();
    let is_base_choice = strategy == Strategy::BaseChoice;
    let sites = [
        ("effort", OptionKind::Effort, effort.as_ref().map(|setting| setting.site)),
        ("plan", OptionKind::Plan, plan.as_ref().map(|setting| setting.site)),
        ("strength", OptionKind::Strength, strength.as_ref().map(|setting| setting.site)),
    ];
    for (name, _, site) in sites.into_iter().filter(|(_, option, _)| option.is_ignored_by(strategy))
    {
        let message = format!("`{name}` does nothing with `strategy = base_choice`");
        site.map(|site| errors.add(site, message));
    }
    // A misspelt strategy is an error already.
    if is_base_choice || errors.check().is_ok() {
        spec.parameters.iter().for_each(|parameter| check_bases(parameter, is_base_choice, errors));
    }
}

fn check_bases(parameter: &Parameter, is_base_choice: bool, errors: &mut Errors) {
    let values = parameter.values.iter();
    if !is_base_choice {
        if let Some(site) = values.clone().find_map(|value| value.base) {
            errors.add(site, "`#[base]` does nothing without `strategy = base_choice`");
        }
    // Each platform may have a base of its own.
    } else if let Some(site) = values.filter(|v| v.cfgs.is_empty()).filter_map(|v| v.base).nth(1) {
        errors.add(site, format!("`{}` already has a base value", parameter.name()));
    }
}
