//! The parameters of a model file, as if they had been listed in the attribute.

use pairwise_core::Place;
use pairwise_core::internal::names::snake_case;
use syn::Type;

use crate::ast::attribute::{Form, Key, Origin, Parameter, Value};
use crate::ast::function::{Function, argument_name, referent, type_name};
use crate::environment::files::ModelFile;
use crate::error::Errors;
use crate::syntax::{Literal, Primitive};

pub fn parameters(source: &ModelFile, function: &Function, errors: &mut Errors) -> Vec<Parameter> {
    let ModelFile { file, model } = source;
    let span = file.literal.span();
    let arguments: Vec<(String, &Type)> =
        function.arguments().map(|argument| (argument_name(argument), &*argument.ty)).collect();
    let mut parameters = Vec::new();
    for (index, parameter) in model.parameters.iter().enumerate() {
        let snake = snake_case(&parameter.name);
        // `macOS` may be `mac_os` or `macos`.
        let letters = |name: &str| name.replace('_', "");
        let argument = arguments.iter().find(|(name, _)| *name == snake).or_else(|| {
            arguments.iter().find(|(name, _)| letters(&snake_case(name)) == letters(&snake))
        });
        let name = argument.map_or(&*snake, |(name, _)| name.trim_start_matches('_')).to_owned();
        let ty = argument.and_then(|(_, ty)| type_name(referent(ty))).unwrap_or_default();
        let mut values = Vec::new();
        for (position, value) in parameter.values.iter().enumerate() {
            let mut forms = [&value.name].into_iter().chain(&value.aliases).map(|text| {
                let literal = typed(text, &ty).unwrap_or_else(|| {
                    let message = format!("`{name}` is a `{ty}`, which cannot be `{text}`");
                    errors.push(file.error(model.origin(&Place::Value(index, position)), &message));
                    Literal::Text(text.clone())
                });
                Form { text: Some(text.clone()), ..Form::literal(literal, span) }
            });
            let mut new = Value::new(forms.next().expect("a value has a name"));
            new.forms.extend(forms);
            values.push(Value { is_invalid: value.is_invalid, ..new });
        }
        parameters.push(Parameter::new(Key { name, span }, values, Origin::File));
    }
    parameters
}

/// The text as a literal of the primitive type `ty`, or else as a string for `FromStr`. A primitive
/// is parsed now, so that a misfit is a compile error and rules can do arithmetic.
fn typed(text: &str, ty: &str) -> Option<Literal> {
    let string = || Literal::Text(text.to_owned());
    match Primitive::named(ty) {
        None => Some(string()),
        Some(Primitive::Bool) => Primitive::Bool.parse(&text.to_lowercase()),
        Some(primitive) => match primitive.parse(text) {
            // Infinity has no literal, and the macro holds no number above `i128::MAX`.
            Some(Literal::Float(number)) if !number.is_finite() => Some(string()),
            None if ty == "u128" && text.parse::<u128>().is_ok() => Some(string()),
            parsed => parsed,
        },
    }
}
