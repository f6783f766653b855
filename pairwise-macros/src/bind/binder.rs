//! Finds where each argument and generic parameter gets its values.

use std::collections::HashSet;

use pairwise_core::internal::{did_you_mean, nearest_name};
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Error, PatType};

use super::spec::{Column, Derived, Role};
use crate::ast::attribute::{Form, Key, Origin, Parameter, Value, keys_of};
use crate::ast::function::{
    Function, LOG_HELPER, TestAttributes, argument_name, has_attribute, is_lint_level, is_named,
    type_name,
};
use crate::environment::files::ModelFile;
use crate::error::Errors;
use crate::syntax::trees;

pub struct Binder<'a> {
    function: &'a Function,
    attributes: &'a TestAttributes,
    parameters: Vec<Parameter>,
    derived: &'a mut [Derived],
    /// The keys that no argument has claimed yet.
    unclaimed: Vec<(String, Column)>,
    /// The parameter that rstest's cases make, once it has been added.
    pub cases: Option<usize>,
    /// Each column that is a field of an argument, after the index of that argument.
    pub fields: Vec<(usize, Column)>,
    /// The arguments that have no values, with the error for each.
    wanting: Vec<(String, Option<Error>)>,
    errors: &'a mut Errors,
}

impl<'a> Binder<'a> {
    pub fn new(
        function: &'a Function,
        attributes: &'a TestAttributes,
        mut parameters: Vec<Parameter>,
        derived: &'a mut [Derived],
        errors: &'a mut Errors,
    ) -> Self {
        let (mut unclaimed, mut seen) = (Vec::new(), HashSet::new());
        let iterated = parameters
            .iter()
            .filter(|parameter| parameter.is_shared && parameter.iterator.is_some());
        let iterated: Vec<String> = iterated.map(Parameter::name).collect();
        for (index, parameter) in parameters.iter_mut().enumerate() {
            let advice = match iterated.contains(&parameter.name()) {
                true => "narrow those after a model's `in` with `where`",
                false => "keep one list",
            };
            for (key, Key { name, span }) in parameter.keys.iter().enumerate() {
                if seen.insert(name.clone()) {
                    unclaimed.push((name.clone(), Column { parameter: index, key }));
                } else {
                    errors.add(*span, format!("`{name}` already has values; {advice}"));
                    parameter.is_broken = true;
                }
            }
        }
        Self {
            function,
            attributes,
            parameters,
            derived,
            unclaimed,
            cases: None,
            fields: Vec::new(),
            wanting: Vec::new(),
            errors,
        }
    }

    fn claim(&mut self, name: &str) -> Option<Column> {
        let index = self.unclaimed.iter().position(|(key, _)| key == name)?;
        Some(self.unclaimed.remove(index).1)
    }

    pub fn generics(&mut self) -> Vec<Option<Column>> {
        let mut columns = Vec::new();
        for (generic, _) in self.function.generics() {
            let name = trees::name(generic);
            let column = self.claim(&name);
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
        for predicate in self.function.predicates() {
            if let syn::WherePredicate::Type(predicate) = predicate {
                predicate.bounds.to_tokens(&mut bounds);
            }
        }
        bounds
    }

    pub fn arguments(&mut self) -> Vec<Role> {
        let function = self.function;
        // `_os` may take the values of `os`, but not ahead of an argument that is called `os`.
        let exact: Vec<_> = function.arguments().map(|a| self.claim(&argument_name(a))).collect();
        if let ([case, ..], []) = (&*function.cases.list, &*function.cases.arguments) {
            let message = "no argument takes this; write `#[case]` before each one that does";
            self.errors.add(case.values.span(), message);
        }
        let arguments = function.arguments().zip(exact).enumerate();
        arguments.map(|(index, (argument, exact))| self.argument(index, argument, exact)).collect()
    }

    fn argument(&mut self, index: usize, argument: &PatType, exact: Option<Column>) -> Role {
        let name = argument_name(argument);
        let key = key(argument);
        let stem = &key.name.clone();
        let cases = &self.function.cases;
        let in_cases = cases
            .arguments
            .iter()
            .position(|&taker| taker == index)
            .filter(|_| !cases.list.is_empty());
        let attribute = |name| argument.attrs.iter().find(|attribute| is_named(attribute, name));
        let derived =
            self.derived.iter_mut().find(|it| it.argument.is_none() && it.key.answers_to(&name));
        let is_derived = derived.map(|derived| derived.argument = Some(index)).is_some();
        let role = match (exact.or_else(|| self.claim(stem)), attribute("values")) {
            (whole, _) if is_derived => {
                self.fields.extend(whole.map(|column| (index, column)));
                self.claim_fields(index, &name, stem);
                Role::Fields
            }
            (Some(column), _) => Role::Value(column),
            (None, _) if self.claim_fields(index, &name, stem) => Role::Fields,
            (None, _) if attribute(LOG_HELPER).is_some() => return Role::Passed,
            (None, _) if attribute("row").is_some() => Role::Row,
            (None, Some(values)) => self.add_listed(key, values),
            (None, None) => match (in_cases, self.implied_values(argument, stem)) {
                (Some(key), _) => Role::Value(Column { parameter: self.add_cases(), key }),
                (None, Some(values)) => self.add_implied(key, values),
                (None, None) => return self.pass_on(argument, name),
            },
        };
        for attribute in &argument.attrs {
            let is_understood = match role {
                Role::Value(Column { parameter: position, .. }) => {
                    let parameter = &mut self.parameters[position];
                    if is_named(attribute, "exhaustive") {
                        parameter.exhaustive = Some(attribute.path().span().into());
                    }
                    ["by_ref", "exhaustive", "future", "notrace"]
                        .iter()
                        .any(|n| is_named(attribute, n))
                        || is_named(attribute, "case") && self.cases == Some(position)
                        || is_named(attribute, "values") && parameter.origin == Origin::Argument
                }
                Role::Fields => is_named(attribute, "notrace"),
                _ => is_named(attribute, "row"),
            };
            let is_inert = is_lint_level(attribute)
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

    /// Takes the keys such as `config.level` for the argument `config`. Returns whether there are any.
    fn claim_fields(&mut self, index: usize, name: &str, stem: &str) -> bool {
        let before = self.fields.len();
        for key in &keys_of(&self.parameters, |_| true) {
            let (root, field) = key.split();
            if !field.is_empty() && (root == name || root == stem) {
                let column = self.claim(&key.name);
                self.fields.extend(column.map(|column| (index, column)));
            }
        }
        self.fields.len() > before
    }

    /// Every value of a `bool` or an `Option<bool>` that nothing else could be meant for.
    fn implied_values(&self, argument: &PatType, name: &str) -> Option<&'static [&'static str]> {
        let is_misspelt = |(key, _): &(String, Column)| {
            nearest_name(key, [name]).is_some() && !self.is_argument(key)
        };
        let values: &[&str] = match type_name(&argument.ty)?.as_str() {
            "bool" => &["false", "true"],
            "Option"
                if is_option_of_bool(&argument.ty) && !self.attributes.may_supply_arguments =>
            {
                &["None", "Some(false)", "Some(true)"]
            }
            _ => return None,
        };
        let is_free = !self.attributes.has_fixtures && !has_attribute(argument, "case");
        (is_free && !self.unclaimed.iter().any(is_misspelt)).then_some(values)
    }

    fn is_argument(&self, key: &str) -> bool {
        self.function.arguments().any(|a| argument_name(a).strip_prefix('_') == Some(key))
    }

    fn add(&mut self, parameter: Parameter) -> Role {
        self.parameters.push(parameter);
        Role::Value(Column { parameter: self.parameters.len() - 1, key: 0 })
    }

    fn add_implied(&mut self, key: Key, values: &[&str]) -> Role {
        let value = |text: &&str| {
            let tokens = trees::respanned(text.parse().unwrap_or_default(), key.span);
            Value::new(Form::single(&trees::flat(tokens)))
        };
        let values: Vec<_> = values.iter().map(value).collect();
        self.add(Parameter::new(key, values, Origin::Argument))
    }

    fn add_cases(&mut self) -> usize {
        *self.cases.get_or_insert_with(|| {
            let (cases, arguments) = (&self.function.cases, self.function.arguments());
            let keys =
                cases.arguments.iter().filter_map(|&index| arguments.clone().nth(index).map(key));
            self.parameters.push(Parameter::of_cases(keys.collect(), &cases.list, self.errors));
            self.parameters.len() - 1
        })
    }

    fn add_listed(&mut self, key: Key, values: &syn::Attribute) -> Role {
        let mut parameter = Parameter::new(key, Vec::new(), Origin::Argument);
        let list = values.meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
        if self.errors.keep(trees::check_nesting(list.clone())).is_some() {
            let tokens = trees::flat(list);
            parameter.fill(&tokens, values.path().span(), &|_| false, self.errors);
        } else {
            parameter.is_broken = true;
        }
        self.add(parameter)
    }

    fn pass_on(&mut self, argument: &PatType, name: String) -> Role {
        let advice = if type_name(&argument.ty).is_some_and(|ty| ty == "Row") {
            format!("write `#[row]` before it, or `{name} = [..]` in the attribute")
        } else if has_attribute(argument, "case") {
            "write each case above the function, as `#[case(..)]`".to_owned()
        } else if has_attribute(argument, "with") || has_attribute(argument, "from") {
            "for a fixture, write `#[rstest]` below `#[pairwise]`".to_owned()
        } else if matches!(&*argument.pat, syn::Pat::Ident(_)) {
            format!("write `{name} = [..]` in the attribute")
        } else {
            "give it a name, or write `#[values(..)]` before it".to_owned()
        };
        let error = Error::new_spanned(&argument.pat, format!("`{name}` has no values; {advice}"));
        self.wanting.push((name, (!self.attributes.may_supply_arguments).then_some(error)));
        Role::Passed
    }

    /// Reports the keys and the arguments that found no partner. A misspelling is one error.
    pub fn finish(mut self, model_file: Option<&ModelFile>) -> Vec<Parameter> {
        // The fields of one argument need one error between them.
        self.unclaimed.dedup_by(|(a, _), (b, _)| a.split('.').next() == b.split('.').next());
        for &(_, Column { parameter: index, key }) in self.unclaimed.iter().take(Errors::MOST) {
            let parameter = &mut self.parameters[index];
            let (name, span) = (parameter.keys[key].split().0, &parameter.keys[key].span);
            let meant = nearest_name(name, self.wanting.iter().map(|(name, _)| name.as_str()));
            let meant = meant.map(str::to_owned);
            let is_field = name != parameter.keys[key].name;
            let message =
                match self.function.arguments().any(|argument| argument_name(argument) == name) {
                    true if is_field => {
                        format!("`{name}` already has values; list it whole, or list its fields")
                    }
                    _ => format!(
                        "the function has no argument `{name}`{}",
                        did_you_mean(name, meant.as_deref())
                    ),
                };
            match model_file {
                _ if parameter.is_broken => {}
                Some(ModelFile { file, model }) if parameter.origin == Origin::File => {
                    let place = pairwise_core::Place::Parameter(index);
                    self.errors.push(file.error(model.origin(&place), &message));
                }
                _ => _ = self.errors.add(*span, message),
            }
            let meant = self.wanting.iter_mut().find(|(name, _)| Some(name) == meant.as_ref());
            meant.map(|(_, error)| error.take());
        }
        // An argument without values is a parameter that rules may name without a second error.
        for (name, error) in self.wanting {
            error.map(|error| self.errors.push(error));
            if self.errors.check().is_err() {
                self.parameters
                    .push(Parameter::broken(vec![Key { name, span: Span::call_site() }]));
            }
        }
        self.parameters
    }
}

/// The key of the parameter that an argument brings with it.
fn key(argument: &PatType) -> Key {
    let name = argument_name(argument);
    let stem = name.strip_prefix('_').filter(|stem| !stem.is_empty()).unwrap_or(&name);
    Key { name: stem.to_owned(), span: argument.pat.span() }
}

fn is_option_of_bool(ty: &syn::Type) -> bool {
    ty.to_token_stream().to_string().replace(' ', "").ends_with("Option<bool>")
}
