//! Which arguments are built from which others, as `#[values(0, capacity - 1)]` is from `capacity`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Pat, PatType};

use super::{Role, Spec};
use crate::attribute::Origin;
use crate::function::argument_name;
use crate::trees;

impl Spec {
    /// For each argument, the earlier ones that its values or its attributes name.
    pub(super) fn find_uses(&self) -> Vec<Vec<usize>> {
        let uses = |(index, argument): (usize, &PatType)| {
            let names = match self.arguments[index] {
                Role::Value(column) => self.names_in_values(column.parameter, column.key),
                _ => trees::variables(argument.attrs.iter().map(|a| arguments_of(a)).collect()),
            };
            self.arguments_named(&names).into_iter().filter(|&other| other < index).collect()
        };
        self.function.arguments().enumerate().map(uses).collect()
    }

    fn names_in_values(&self, parameter: usize, key: usize) -> Vec<String> {
        let parameter = &self.parameters[parameter];
        let mut names = Vec::new();
        for form in parameter.values.iter().flat_map(|value| &value.forms) {
            let cell = &form.cells[key];
            // A lone string is not a format string, and most values are too plain to name anything.
            if cell.phrase.expr.literal().is_some() || !cell.spelling.contains(char::is_lowercase) {
                continue;
            }
            let mut own = trees::variables(trees::stream(&cell.code));
            // `os::name()` and `path()` mean items, although an argument may have the same name.
            let follows =
                |name: &str, next| cell.spelling.matches(&format!("{name}{next}")).count();
            let calls = |name: &str| {
                if parameter.origin == Origin::Argument { 0 } else { follows(name, "(") }
            };
            let all = own.clone();
            own.retain(|name| {
                all.iter().filter(|other| *other == name).count()
                    > calls(name) + follows(name, "::") + follows(name, "!")
            });
            names.append(&mut own);
        }
        names
    }

    /// The arguments that have these names, with or without a leading `_`.
    pub fn arguments_named(&self, names: &[String]) -> Vec<usize> {
        let is_named = |argument: &PatType| {
            let own = argument_name(argument);
            matches!(&*argument.pat, Pat::Ident(_))
                && names.iter().any(|name| *name == own || own.strip_prefix('_') == Some(name))
        };
        let arguments = self.function.arguments().enumerate().filter(|_| !names.is_empty());
        arguments.filter(|(_, argument)| is_named(argument)).map(|(index, _)| index).collect()
    }

    /// How many of the first arguments rstest must work out, because a fixture or an attribute
    /// such as `#[timeout(delay)]` is built from the last of them.
    pub fn arguments_for_rstest(&self) -> usize {
        let attributes = self.runners.iter().flat_map(|runner| &runner.attributes);
        let mut used =
            self.arguments_named(&trees::variables(attributes.map(arguments_of).collect()));
        for (role, uses) in self.arguments.iter().zip(&self.uses) {
            used.extend(uses.iter().filter(|_| *role == Role::Passed));
        }
        used.retain(|&index| self.arguments[index] != Role::Passed && self.runners[0].has_fixtures);
        used.into_iter().max().map_or(0, |last| last + 1)
    }

    /// The parameters that some of the function's [inputs](crate::function::Function::inputs)
    /// depend on, in order.
    pub fn sources(&self, inputs: &[usize]) -> Vec<usize> {
        let (mut inputs, mut parameters) = (inputs.to_vec(), Vec::new());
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
            let generics = self.function.generics().zip(self.arguments.len()..);
            let is_in_type = |name: &syn::Ident| {
                trees::mentions(argument.ty.to_token_stream(), &name.to_string())
            };
            let in_type =
                generics.filter(|((name, _), _)| is_in_type(name)).map(|(_, input)| input);
            for other in in_type.chain(self.uses[input].iter().copied()) {
                if !inputs.contains(&other) {
                    inputs.push(other);
                }
            }
        }
        (0..self.parameters.len()).filter(|parameter| parameters.contains(parameter)).collect()
    }
}

/// What is in the parentheses of `#[with(..)]` or `#[timeout(..)]`, which hold expressions.
fn arguments_of(attribute: &syn::Attribute) -> TokenStream {
    match &attribute.meta {
        syn::Meta::List(list) if list.path.is_ident("with") || list.path.is_ident("timeout") => {
            list.tokens.clone()
        }
        _ => quote!(),
    }
}
