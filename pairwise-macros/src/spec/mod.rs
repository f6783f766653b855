//! Matches the attribute's parameters with the function's arguments.

mod binder;
mod file;

use std::collections::HashMap;

use pairwise_core::Strategy;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{GenericParam, Type};

use crate::attribute::{Attribute, Parameter, Rules, Settings};
use crate::body::Body;
use crate::environment::Environment;
use crate::error::{Errors, Reported};
use crate::files::ModelFile;
use crate::function::{Function, Runner};
use crate::trees;
use binder::Binder;

/// Everything that the user wrote, with each argument's source known.
pub struct Spec {
    pub function: Function,
    pub body: Body,
    pub runner: Runner,
    /// Those of the model file, then the attribute's, then those that come from arguments.
    pub parameters: Vec<Parameter>,
    /// One for each of the function's arguments.
    pub arguments: Vec<Role>,
    /// One for each type and const parameter. Those without a list are inferred.
    pub generics: Vec<Option<Column>>,
    pub rules: Rules,
    pub settings: Settings,
    pub model_file: Option<ModelFile>,
    /// The path of the `pairwise` crate.
    pub facade: TokenStream,
}

/// One key of one parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Column {
    pub parameter: usize,
    pub key: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value(Column),
    /// `#[row]`
    Row,
    /// Another test attribute supplies it.
    Passed,
}

impl Spec {
    /// Reports what does not match, and fails only when nothing more can be checked.
    pub fn bind(
        function: Function,
        body: Body,
        attribute: Attribute,
        facade: TokenStream,
        environment: &Environment,
        errors: &mut Errors,
    ) -> Result<Self, Reported> {
        let Attribute { parameters: listed, rules, settings, model_file, test_attr } = attribute;
        function.check(errors);
        let runner = Runner::of(&function, test_attr, errors);
        let model_file =
            model_file.map(|path| ModelFile::read(&path, environment, errors)).transpose()?;
        let mut parameters: Vec<Parameter> =
            model_file.iter().flat_map(|file| file::parameters(file, &function, errors)).collect();
        parameters.extend(listed);

        let mut binder = Binder::new(&function, &runner, parameters, errors);
        let generics = binder.generics();
        let arguments = binder.arguments();
        let parameters = binder.finish(model_file.as_ref());
        let spec = Self {
            function,
            body,
            runner,
            parameters,
            arguments,
            generics,
            rules,
            settings,
            model_file,
            facade,
        };
        spec.check_options(errors);
        if spec.parameters.is_empty() && errors.check().is_ok() {
            let message = "there are no parameters; write `argument = [values]` for each \
                           argument, and put `#[pairwise]` above any attribute that removes them";
            return Err(errors.add(Span::call_site(), message));
        }
        Ok(spec)
    }

    /// Reports the options that would do nothing.
    fn check_options(&self, errors: &mut Errors) {
        for rule in self.rules.outcomes.iter().filter(|rule| self.runner.has(&rule.key.to_string()))
        {
            let message = format!("`#[{}]` on the function already applies to every row", rule.key);
            errors.add(rule.key.span(), message);
        }
        let Settings { effort, plan, strength, .. } = &self.settings;
        let is_base_choice = self.settings.strategy() == Strategy::BaseChoice;
        let sites = [
            ("effort", effort.as_ref().map(|setting| setting.site)),
            ("plan", plan.as_ref().map(|setting| setting.site)),
            ("strength", strength.as_ref().map(|setting| setting.site)),
        ];
        for (name, site) in sites.into_iter().filter(|_| is_base_choice) {
            let message = format!("`{name}` does nothing with `strategy = base_choice`");
            site.map(|site| errors.add(site, message));
        }
        // A misspelt strategy is an error already.
        if is_base_choice || errors.check().is_ok() {
            self.parameters.iter().for_each(|own| check_bases(own, is_base_choice, errors));
        }
    }

    /// Disables the values whose `#[cfg]` is false, given the truth of the first few distinct
    /// predicates. Returns the next one, if its truth is still needed.
    pub fn apply_cfgs(&mut self, answers: &[bool]) -> Option<TokenStream> {
        let mut known = HashMap::new();
        for value in self.parameters.iter_mut().flat_map(|parameter| &mut parameter.values) {
            for predicate in &value.cfgs {
                let next = known.len();
                let index = *known.entry(predicate.to_string()).or_insert(next);
                let Some(&holds) = answers.get(index) else { return Some(predicate.clone()) };
                value.is_enabled &= holds;
            }
        }
        None
    }

    /// The declared type of each column's argument or const parameter.
    pub fn types(&self) -> HashMap<Column, &Type> {
        let arguments = self.function.arguments().zip(&self.arguments);
        let arguments = arguments.filter_map(|(argument, role)| match role {
            Role::Value(column) => Some((*column, &*argument.ty)),
            _ => None,
        });
        let generics = self.function.generics().zip(&self.generics);
        let constants = generics.filter_map(|((_, generic), column)| match generic {
            GenericParam::Const(constant) => Some(((*column)?, &constant.ty)),
            _ => None,
        });
        arguments.chain(constants).collect()
    }

    /// The parameters that some of the function's [inputs](Function::inputs) depend on, in order.
    pub fn sources(&self, inputs: &[usize]) -> Vec<usize> {
        let (names, mut inputs) = (self.function.inputs(), inputs.to_vec());
        let mut parameters = Vec::new();
        let mut next = 0;
        while let Some(&input) = inputs.get(next) {
            next += 1;
            let Some(argument) = self.function.arguments().nth(input) else {
                parameters.extend(self.generics[input - self.arguments.len()].map(|c| c.parameter));
                continue;
            };
            match self.arguments[input] {
                Role::Value(column) => parameters.push(column.parameter),
                Role::Row => parameters.extend(0..self.parameters.len()),
                Role::Passed => {}
            }
            // Its type may be generic, and its attributes may build it from other arguments.
            let (attributes, ty) = (&argument.attrs, &argument.ty);
            let used = trees::variables(quote!(#(#attributes)* #ty));
            for (other, own) in names.iter().enumerate() {
                if own.iter().any(|name| used.contains(name)) && !inputs.contains(&other) {
                    inputs.push(other);
                }
            }
        }
        (0..self.parameters.len()).filter(|parameter| parameters.contains(parameter)).collect()
    }

    /// The expected message or the reason of an outcome rule, by its index in the model.
    pub fn outcome_text(&self, rule: usize) -> Option<&syn::LitStr> {
        let from_file = self.model_file.as_ref().map_or(0, |file| file.model.outcomes.len());
        self.rules.outcomes.get(rule.checked_sub(from_file)?)?.text.as_ref()
    }

    /// The name of the module of tests.
    pub fn module(&self) -> &Ident {
        self.settings.module.as_ref().map_or(&self.function.signature.ident, |module| &module.value)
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
