//! Matches the attribute's parameters with the function's arguments.

mod binder;
mod file;
mod literals;
mod run_time;
mod uses;

use std::collections::HashMap;

use pairwise_core::internal::OptionKind;
use pairwise_core::{Condition, Model, Outcome, OutcomeRule, Strategy};
use proc_macro2::{Ident, Span, TokenStream};
use syn::{GenericParam, LitStr, Type};

use crate::attribute::{Attribute, Origin, Parameter, Rules, Settings};
use crate::body::Body;
use crate::environment::Environment;
use crate::error::{Errors, Reported};
use crate::files::ModelFile;
use crate::function::{Function, Runner, bare, referent, type_name};
use binder::Binder;
pub use run_time::{Evaluated, Purpose};

/// Everything that the user wrote, with each argument's source known.
pub struct Spec {
    pub function: Function,
    pub body: Body,
    /// One for each of rstest's cases, or else just one.
    pub runners: Vec<Runner>,
    /// The parameter that those cases make.
    pub cases: Option<usize>,
    /// Those of the model file, then the attribute's, then those that come from arguments, and
    /// last the hidden ones.
    pub parameters: Vec<Parameter>,
    /// One for each of the function's arguments.
    pub arguments: Vec<Role>,
    /// The fields that are set in the arguments that are built from their `Default`.
    pub fields: Vec<(usize, Column)>,
    /// For each argument, the earlier ones that it is built from.
    pub uses: Vec<Vec<usize>>,
    /// One for each type and const parameter. Those without a list are inferred.
    pub generics: Vec<Option<Column>>,
    pub rules: Rules,
    /// The conditions that the test evaluates.
    pub evaluated: Vec<Evaluated>,
    pub settings: Settings,
    pub model_file: Option<ModelFile>,
    /// The path of the `pairwise` crate.
    pub facade: TokenStream,
}

/// One key of one parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Column {
    pub parameter: usize,
    pub key: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value(Column),
    /// It is built from its `Default`, and has some [fields](Spec::fields) set.
    Fields,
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
        let Attribute { parameters: listed, mut rules, settings, model_file, test_attr } =
            attribute;
        function.check(errors);
        let mut runners: Vec<Runner> = Vec::new();
        for index in 0..function.cases.list.len().max(1) {
            let own = function.cases.list.get(index).map_or(&[][..], |case| &case.attributes);
            // One error about a missing runtime is enough.
            let errors = if errors.check().is_ok() || index == 0 {
                &mut *errors
            } else {
                &mut Errors::default()
            };
            runners.push(Runner::of(&function, own, test_attr.clone(), errors));
        }
        let model_file =
            model_file.map(|path| ModelFile::read(&path, environment, errors)).transpose()?;
        let mut parameters: Vec<Parameter> = model_file
            .as_ref()
            .map(|file| file::parameters(file, &function, errors))
            .unwrap_or_default();
        let inherited =
            listed.iter().filter(|own| own.is_shared && own.iterator.is_none()).chain(&parameters);
        let inherited: Vec<String> = inherited.map(Parameter::name).collect();
        let mut hidden = Vec::new();
        for own in listed {
            let is_narrowing =
                !own.is_shared && own.iterator.is_none() && inherited.contains(&own.name());
            match (own.is_hidden, is_narrowing) {
                (true, _) => hidden.push(own),
                (_, true) => rules.narrowings.push(own),
                _ => parameters.push(own),
            }
        }

        let mut binder = Binder::new(&function, &runners[0], parameters, errors);
        let generics = binder.generics();
        let arguments = binder.arguments();
        let (cases, fields) = (binder.cases, binder.fields.clone());
        let parameters = binder.finish(model_file.as_ref());
        let mut spec = Self {
            function,
            body,
            runners,
            cases,
            fields,
            uses: Vec::new(),
            evaluated: Vec::new(),
            parameters,
            arguments,
            generics,
            rules,
            settings,
            model_file,
            facade,
        };
        spec.uses = spec.find_uses();
        literals::expose(&mut spec);
        spec.check_options(errors);
        if spec.parameters.is_empty() && errors.check().is_ok() {
            let message = "there are no parameters; write `argument = [values]` for each \
                           argument, and put `#[pairwise]` above any attribute that removes them";
            return Err(errors.add(Span::call_site(), message));
        }
        spec.find_evaluated(errors);
        spec.parameters.append(&mut hidden);
        Ok(spec)
    }

    /// Reports the options that would do nothing.
    fn check_options(&self, errors: &mut Errors) {
        for rule in
            self.rules.outcomes.iter().filter(|rule| self.runners[0].has(&rule.key.to_string()))
        {
            let message = format!("`#[{}]` on the function already applies to every row", rule.key);
            errors.add(rule.key.span(), message);
        }
        let Settings { effort, plan, strength, .. } = &self.settings;
        let strategy = self.settings.strategy();
        let is_base_choice = strategy == Strategy::BaseChoice;
        if let (Some(rows), [_, ..]) = (&self.settings.rows, &*self.deciders()) {
            errors.add(rows.site, "`rows` cannot be shared between the suites of `early_return(..)`; remove one of them");
        }
        let sites = [
            ("effort", OptionKind::Effort, effort.as_ref().map(|setting| setting.site)),
            ("plan", OptionKind::Plan, plan.as_ref().map(|setting| setting.site)),
            ("strength", OptionKind::Strength, strength.as_ref().map(|setting| setting.site)),
        ];
        for (name, _, site) in sites.into_iter().filter(|own| own.1.is_ignored_by(strategy)) {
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
        for parameter in &mut self.parameters {
            for value in &mut parameter.values {
                for predicate in &value.cfgs {
                    let next = known.len();
                    let index = *known.entry(predicate.to_string()).or_insert(next);
                    let Some(&holds) = answers.get(index) else { return Some(predicate.clone()) };
                    value.is_enabled &= holds;
                }
            }
        }
        None
    }

    /// The declared type of a column's argument or const parameter.
    pub fn type_of(&self, column: Column) -> Option<&Type> {
        if let Some(index) = self.arguments.iter().position(|own| *own == Role::Value(column)) {
            return Some(&self.function.arguments().nth(index)?.ty);
        }
        let index = self.generics.iter().position(|own| *own == Some(column))?;
        match self.function.generics().nth(index)? {
            (_, GenericParam::Const(constant)) => Some(&constant.ty),
            _ => None,
        }
    }

    /// For each parameter, the condition that it has a value of this build.
    pub fn enabled_values(&self) -> Vec<Condition> {
        let enabled = |(index, own): (usize, &Parameter)| {
            Condition::matching(index, own.values.iter().map(|value| value.is_enabled))
        };
        self.parameters.iter().enumerate().map(enabled).collect()
    }

    pub fn all_columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        for (parameter, own) in self.parameters.iter().enumerate() {
            columns.extend((0..own.keys.len()).map(|key| Column { parameter, key }));
        }
        columns
    }

    /// Whether a column of this type has strings that go through `FromStr`, as text from a model
    /// file does, and a string in rstest's `#[values]` or `#[case]`.
    pub fn parses(&self, column: Column, ty: &Type) -> bool {
        let parameter = &self.parameters[column.parameter];
        let target = match parameter.origin {
            Origin::Attribute => return false,
            Origin::Argument => bare(ty),
            Origin::File => referent(ty),
        };

        type_name(target).is_some_and(|name| name != "str")
            && !self.function.is_generic(target)
            && parameter.written_forms().iter().any(|form| form.cells[column.key].is_string())
    }

    /// Whether a parameter gives a type or const parameter its values.
    pub fn is_for_generic(&self, parameter: usize) -> bool {
        self.generics.iter().any(|own| matches!(own, Some(column) if column.parameter == parameter))
    }

    /// The parameters that name a test.
    pub fn visible(&self) -> &[Parameter] {
        &self.parameters[..self.parameters.iter().take_while(|own| !own.is_hidden).count()]
    }

    /// The columns that an argument gets its value from.
    pub fn columns(&self, argument: usize) -> Vec<Column> {
        match self.arguments[argument] {
            Role::Value(column) => vec![column],
            _ => self
                .fields
                .iter()
                .filter(|field| field.0 == argument)
                .map(|field| field.1)
                .collect(),
        }
    }

    /// What each of the model's outcome rules does, with its expected message or its reason.
    pub fn outcomes(&self, model: &Model) -> Vec<(Outcome, Option<LitStr>)> {
        let mut texts =
            vec![None; self.model_file.as_ref().map_or(0, |file| file.model.outcomes.len())];
        texts.extend(self.rules.outcomes.iter().map(|rule| rule.text.clone()));
        texts.extend(
            self.function.cases.list.iter().filter_map(|case| Some(case.outcome.clone()?.1)),
        );
        let text = |index: usize| texts.get(index).cloned().flatten();
        model.outcomes.iter().enumerate().map(|(index, rule)| (rule.outcome, text(index))).collect()
    }

    /// The rules that `#[should_panic]` and `#[ignore]` on cases stand for. They follow the
    /// attribute's in the model.
    pub fn case_outcomes(&self) -> impl Iterator<Item = OutcomeRule> {
        self.function.cases.list.iter().enumerate().filter_map(|(value, case)| {
            Some(OutcomeRule::new(Condition::is(self.cases?, value), case.outcome.as_ref()?.0))
        })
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
