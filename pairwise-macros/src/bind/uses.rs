//! Which arguments are built from which others, as `#[values(0, capacity - 1)]` is from `capacity`.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Pat, PatType};

use super::spec::{Column, Role, Spec};
use crate::ast::attribute::Origin;
use crate::ast::function::argument_name;
use crate::syntax::{Node, free_names, trees};

impl Spec {
    /// For each argument, the earlier ones that its values or its attributes name.
    pub(super) fn find_uses(&self) -> Vec<Vec<usize>> {
        let uses = |(index, argument): (usize, &PatType)| {
            let mut names = free_names::variables(arguments_of(&argument.attrs));
            self.columns(index)
                .into_iter()
                .for_each(|column| self.names_in_values(column, &mut names));
            self.arguments_named(&names).into_iter().filter(|&other| other < index).collect()
        };
        self.function.arguments().enumerate().map(uses).collect()
    }

    fn names_in_values(&self, column: Column, names: &mut Vec<String>) {
        let parameter = &self.parameters[column.parameter];
        if let Some(iterator) = &parameter.iterator {
            return names.extend(free_names::locals(trees::stream(iterator), false));
        }
        for form in parameter.written_forms() {
            let cell = &form.cells[column.key];
            // A lone string is not a format string, and most values are too plain to name anything.
            if !matches!(cell.phrase.expr.node, Node::Literal(_))
                && cell.spelling.contains(char::is_lowercase)
            {
                // rstest lets an argument hide a function. In the attribute, `path()` is the function.
                names.extend(free_names::locals(
                    trees::stream(&cell.code),
                    parameter.origin == Origin::Argument,
                ));
            }
        }
    }

    /// The arguments that have these names, with or without a leading `_`.
    pub fn arguments_named(&self, names: &[String]) -> Vec<usize> {
        let is_named = |argument: &PatType| {
            let declared = argument_name(argument);
            matches!(&*argument.pat, Pat::Ident(_))
                && names
                    .iter()
                    .any(|name| *name == declared || declared.strip_prefix('_') == Some(name))
        };
        let arguments = self.function.arguments().enumerate().filter(|_| !names.is_empty());
        arguments.filter(|(_, argument)| is_named(argument)).map(|(index, _)| index).collect()
    }

    /// How many of the first arguments rstest must work out, because a fixture or an attribute
    /// such as `#[timeout(delay)]` is built from the last of them.
    pub fn arguments_for_rstest(&self) -> usize {
        let mut code = TokenStream::new();
        for attributes in &self.test_attributes {
            code.extend(arguments_of(&attributes.list));
        }
        let mut used = self.arguments_named(&free_names::variables(code));
        for (role, uses) in self.arguments.iter().zip(&self.uses) {
            used.extend(uses.iter().filter(|_| *role == Role::Passed));
        }
        used.retain(|&index| {
            self.arguments[index] != Role::Passed && self.test_attributes[0].has_fixtures
        });
        used.into_iter().max().map_or(0, |last| last + 1)
    }

    /// Some of the function's [inputs](crate::ast::body), and all that they are
    /// built from, in order.
    pub fn needs(&self, inputs: &[usize]) -> Vec<usize> {
        let count = self.arguments.len();
        let mut is_needed = vec![false; count + self.generics.len()];
        for &input in inputs {
            is_needed[self.as_field(input).map_or(input, |(whole, _)| whole)] = true;
        }
        let arguments: Vec<&PatType> = self.function.arguments().collect();
        // An argument is built only from earlier ones, and from the generic parameters in its type.
        for index in (0..count).rev() {
            if is_needed[index] {
                self.uses[index].iter().for_each(|&used| is_needed[used] = true);
                for ((name, _), input) in self.function.generics().zip(count..) {
                    is_needed[input] |=
                        trees::mentions(arguments[index].ty.to_token_stream(), &name.to_string());
                }
            }
        }
        (0..is_needed.len()).filter(|&input| is_needed[input]).collect()
    }

    /// The argument that an input is a field of, and the path of that field.
    fn as_field(&self, input: usize) -> Option<(usize, &str)> {
        let field =
            &self.body.fields[input.checked_sub(self.arguments.len() + self.generics.len())?];
        Some((field.input, &field.path))
    }

    /// The parameters that some of those inputs depend on, in order.
    pub fn sources(&self, inputs: &[usize]) -> Vec<usize> {
        let places = inputs.iter().map(|&input| self.as_field(input).unwrap_or((input, "")));
        self.sources_of_places(&Vec::from_iter(places))
    }

    /// The parameters that some code depends on, given the inputs that it names. Of an argument
    /// that is built from fields, it depends on just those that it reads.
    pub fn sources_of_code(&self, inputs: &[usize], code: &TokenStream) -> Vec<usize> {
        let (named, mut places) = (free_names::places(code.clone()), Vec::new());
        for place in &named {
            let (root, path) = place.split_at(place.find('.').unwrap_or(place.len()));
            let arguments = self.arguments_named(&[root.to_owned()]).into_iter();
            places.extend(arguments.filter(|it| inputs.contains(it)).map(|input| (input, path)));
        }
        for &input in inputs {
            if places.iter().all(|&(other, _)| other != input) {
                places.push((input, ""));
            }
        }
        self.sources_of_places(&places)
    }

    /// Each place is an input and the path of a field in it, which may be empty.
    fn sources_of_places(&self, places: &[(usize, &str)]) -> Vec<usize> {
        let mut columns = Vec::new();
        for &(named, path) in places {
            for input in self.needs(&[named]) {
                let is_read = |column: &Column| {
                    let field = self.parameters[column.parameter].keys[column.key].split().1;
                    let is_within = |inner: &str, outer: &str| {
                        inner
                            .strip_prefix(outer)
                            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                    };
                    input != named || is_within(field, path) || is_within(path, field)
                };
                match self.arguments.get(input) {
                    Some(Role::Row) => return (0..self.visible().len()).collect(),
                    Some(_) => columns.extend(self.columns(input).into_iter().filter(is_read)),
                    None => columns.extend(self.generics[input - self.arguments.len()]),
                }
            }
        }
        let is_used =
            |parameter: &usize| columns.iter().any(|column| column.parameter == *parameter);
        (0..self.parameters.len()).filter(is_used).collect()
    }
}

/// What is in the parentheses of `#[with(..)]` or `#[timeout(..)]`, which hold expressions.
fn arguments_of(attributes: &[syn::Attribute]) -> TokenStream {
    let mut code = TokenStream::new();
    for attribute in attributes {
        if let syn::Meta::List(list) = &attribute.meta
            && (list.path.is_ident("with") || list.path.is_ident("timeout"))
        {
            code.extend(list.tokens.clone());
        }
    }
    code
}
