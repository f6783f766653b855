//! Matches the attribute's parameters with the function's arguments.

mod file;

use std::collections::HashMap;

use pairwise_core::{Strategy, did_you_mean};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Error, GenericParam, PatType, Type};

use crate::attribute::{Attribute, Form, Key, Origin, Parameter, Rules, Settings, Value};
use crate::environment::Environment;
use crate::error::{Errors, Reported};
use crate::files::ModelFile;
use crate::function::{Function, Runner, argument_name, is_named, type_name};
use crate::trees;

/// Everything that the user wrote, with each argument's source known.
pub struct Spec {
    pub function: Function,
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
        for parameter in &self.parameters {
            let mut bases = parameter
                .values
                .iter()
                .filter(|v| v.cfgs.is_empty() || !is_base_choice)
                .filter_map(|value| value.base);
            if !is_base_choice
                && let Some(site) = bases.next()
                && errors.check().is_ok()
            {
                errors.add(site, "`#[base]` does nothing without `strategy = base_choice`");
            } else if is_base_choice && let Some(site) = bases.nth(1) {
                errors.add(site, format!("`{}` already has a base value", parameter.name()));
            }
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

    /// The name of the module of tests.
    pub fn module(&self) -> &Ident {
        self.settings.module.as_ref().map_or(&self.function.signature.ident, |module| &module.value)
    }
}

struct Binder<'a> {
    function: &'a Function,
    runner: &'a Runner,
    parameters: Vec<Parameter>,
    /// The keys that no argument has claimed yet.
    unclaimed: HashMap<String, Column>,
    /// The arguments that have no values, with the error for each.
    wanting: Vec<(String, Option<Error>)>,
    errors: &'a mut Errors,
}

impl<'a> Binder<'a> {
    fn new(
        function: &'a Function,
        runner: &'a Runner,
        mut parameters: Vec<Parameter>,
        errors: &'a mut Errors,
    ) -> Self {
        let mut unclaimed = HashMap::new();
        for (index, parameter) in parameters.iter_mut().enumerate() {
            for (key, Key { name, span }) in parameter.keys.iter().enumerate() {
                if unclaimed.insert(name.clone(), Column { parameter: index, key }).is_some() {
                    errors.add(*span, format!("`{name}` already has values; keep one list"));
                    parameter.is_broken = true;
                }
            }
        }
        Self { function, runner, parameters, unclaimed, wanting: Vec::new(), errors }
    }

    fn generics(&mut self) -> Vec<Option<Column>> {
        let mut columns = Vec::new();
        for (generic, _) in self.function.generics() {
            let name = trees::name(generic);
            let column = self.unclaimed.remove(&name);
            let mut signature = self.function.signature.inputs.to_token_stream();
            signature.extend(self.other_bounds(generic));
            if column.is_none() && !trees::mentions(signature, &name) {
                let message = format!("`{name}` has no values; write `{name} = [..]`");
                self.wanting.push((name, Some(Error::new(generic.span(), message))));
            }
            columns.push(column);
        }
        columns
    }

    /// The bounds from which `generic` might be inferred, as `R` is from `F: Fn() -> R`.
    fn other_bounds(&self, generic: &Ident) -> TokenStream {
        let generics = &self.function.signature.generics;
        let others = generics.type_params().filter(|other| other.ident != *generic);
        let mut bounds: TokenStream = others.map(|other| other.bounds.to_token_stream()).collect();
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let syn::WherePredicate::Type(predicate) = predicate {
                predicate.bounds.to_tokens(&mut bounds);
            }
        }
        bounds
    }

    fn arguments(&mut self) -> Vec<Role> {
        let function = self.function;
        // `_os` may take the values of `os`, but not ahead of an argument that is called `os`.
        let exact: Vec<_> =
            function.arguments().map(|a| self.unclaimed.remove(&argument_name(a))).collect();
        function
            .arguments()
            .zip(exact)
            .map(|(argument, exact)| self.argument(argument, exact))
            .collect()
    }

    fn argument(&mut self, argument: &PatType, exact: Option<Column>) -> Role {
        let name = argument_name(argument);
        let stem = name.strip_prefix('_').filter(|stem| !stem.is_empty()).unwrap_or(&name);
        let key = Key { name: stem.to_owned(), span: argument.pat.span() };
        let attribute = |name| argument.attrs.iter().find(|attribute| is_named(attribute, name));
        let role = match (exact.or_else(|| self.unclaimed.remove(stem)), attribute("values")) {
            (Some(column), _) => Role::Value(column),
            (None, _) if attribute("row").is_some() => Role::Row,
            (None, Some(values)) => self.add_listed(key, values),
            (None, None) if self.is_free_bool(argument, stem) => self.add_bool(key),
            (None, None) => return self.pass_on(argument, name),
        };
        for attribute in &argument.attrs {
            let is_understood = match role {
                Role::Value(Column { parameter, .. }) => {
                    let parameter = &mut self.parameters[parameter];
                    if is_named(attribute, "exhaustive") {
                        parameter.exhaustive = Some(attribute.path().span().into());
                    }
                    is_named(attribute, "exhaustive")
                        || is_named(attribute, "values") && parameter.origin == Origin::Argument
                }
                _ => is_named(attribute, "row"),
            };
            let is_inert = crate::function::is_lint_level(attribute)
                || ["cfg", "expect"].iter().any(|name| is_named(attribute, name));
            if !is_understood && !is_inert {
                let source = if role == Role::Row { "`#[row]`" } else { "its list" };
                let message =
                    format!("`{name}` comes from {source}, so this attribute does nothing");
                self.errors.push(Error::new_spanned(attribute, message));
            }
        }
        role
    }

    /// Whether an argument is a `bool` that nothing else could be meant for.
    fn is_free_bool(&self, argument: &PatType, name: &str) -> bool {
        let is_misspelt =
            |key: &String| !did_you_mean(key, [name]).is_empty() && !self.is_argument(key);
        type_name(&argument.ty).is_some_and(|ty| ty == "bool")
            && !self.runner.has_fixtures
            && !self.unclaimed.keys().any(is_misspelt)
    }

    fn is_argument(&self, key: &str) -> bool {
        self.function.arguments().any(|a| argument_name(a).strip_prefix('_') == Some(key))
    }

    fn add(&mut self, parameter: Parameter) -> Role {
        self.parameters.push(parameter);
        Role::Value(Column { parameter: self.parameters.len() - 1, key: 0 })
    }

    fn add_bool(&mut self, key: Key) -> Role {
        let value = |word| Value::new(Form::single(&[Ident::new(word, key.span).into()]));
        let values = vec![value("false"), value("true")];
        self.add(Parameter::new(key, values, Origin::Argument))
    }

    fn add_listed(&mut self, key: Key, values: &syn::Attribute) -> Role {
        let mut parameter = Parameter::new(key, Vec::new(), Origin::Argument);
        let list = values.meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
        if self.errors.keep(trees::check_nesting(list.clone())).is_some() {
            let tokens: Vec<TokenTree> = list.into_iter().collect();
            parameter.fill(&tokens, values.path().span(), self.function, self.errors);
        } else {
            parameter.is_broken = true;
        }
        self.add(parameter)
    }

    fn pass_on(&mut self, argument: &PatType, name: String) -> Role {
        let advice = if type_name(&argument.ty).is_some_and(|ty| ty == "Row") {
            format!("write `#[row]` before it, or `{name} = [..]` in the attribute")
        } else if argument.attrs.iter().any(|attribute| is_named(attribute, "case")) {
            "write cases as linked columns, such as `(input, want) = [(\"1\", 1)]`".to_owned()
        } else if matches!(&*argument.pat, syn::Pat::Ident(_)) {
            format!("write `{name} = [..]` in the attribute")
        } else {
            "give it a name, or write `#[values(..)]` before it".to_owned()
        };
        let error = Error::new_spanned(&argument.pat, format!("`{name}` has no values; {advice}"));
        self.wanting.push((name, (!self.runner.may_supply_arguments).then_some(error)));
        Role::Passed
    }

    /// Reports the keys and the arguments that found no partner. A misspelling is one error.
    fn finish(mut self, model_file: Option<&ModelFile>) -> Vec<Parameter> {
        let mut strays: Vec<Column> = self.unclaimed.values().copied().collect();
        strays.sort_unstable_by_key(|column| (column.parameter, column.key));
        for Column { parameter: index, key } in strays.into_iter().take(Errors::MOST) {
            let parameter = &mut self.parameters[index];
            let Key { name, span } = &parameter.keys[key];
            let near = did_you_mean(name, self.wanting.iter().map(|(name, _)| name.as_str()));
            let message = format!("the function has no argument `{name}`{near}");
            match model_file {
                _ if parameter.is_broken => {}
                Some(ModelFile { file, model }) if parameter.origin == Origin::File => {
                    let place = pairwise_core::Place::Parameter(index);
                    self.errors.push(file.error(model.origin(&place), &message));
                }
                _ => _ = self.errors.add(*span, message),
            }
            let meant =
                self.wanting.iter_mut().find(|(name, _)| near.contains(&format!("`{name}`")));
            meant.map(|(_, error)| error.take());
        }
        // An argument without values is a parameter that rules may name without a second error.
        for (name, error) in self.wanting {
            error.map(|error| self.errors.push(error));
            if self.errors.check().is_err() {
                let parameter = Parameter::new(
                    Key { name, span: Span::call_site() },
                    Vec::new(),
                    Origin::Argument,
                );
                self.parameters.push(Parameter { is_broken: true, ..parameter });
            }
        }
        self.parameters
    }
}
