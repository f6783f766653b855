//! The parameters of a model file, as if they had been listed in the attribute.

use pairwise_core::Place;
use pairwise_core::harness::names::snake_case;
use proc_macro2::{Ident, Span, TokenTree};
use syn::Type;

use crate::attribute::{Form, Key, Origin, Parameter, Value};
use crate::error::Errors;
use crate::files::ModelFile;
use crate::function::{Function, argument_name, referent, type_name};
use crate::syntax::Integer;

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
                let form = typed(text, &ty, span).unwrap_or_else(|| {
                    let message = format!("`{name}` is a `{ty}`, which cannot be `{text}`");
                    errors.push(file.error(model.origin(&Place::Value(index, position)), &message));
                    string(text, span)
                });
                Form { text: Some(text.clone()), ..form }
            });
            let mut new = Value::new(forms.next().expect("a value has a name"));
            new.forms.extend(forms);
            values.push(Value { is_invalid: value.is_invalid, ..new });
        }
        parameters.push(Parameter::new(Key { name, span }, values, Origin::File));
    }
    parameters
}

/// The text as a literal of the primitive type `ty`, or else as a string. A primitive is parsed
/// now, so that a misfit is a compile error and rules can do arithmetic.
fn typed(text: &str, ty: &str, span: Span) -> Option<Form> {
    if let Some(integer) = Integer::named(ty) {
        let number = text.parse().ok().filter(|number| integer.range().contains(number));
        let is_huge = ty == "u128" && text.parse::<u128>().is_ok();
        return number
            .map(|n| Form::integer(n, None, span))
            .or_else(|| is_huge.then(|| string(text, span)));
    }
    Some(match ty {
        "bool" => {
            let truth: bool = text.to_lowercase().parse().ok()?;
            Form::single(&[Ident::new(&truth.to_string(), span).into()])
        }
        "f32" | "f64" => match text.parse::<f64>().ok()? {
            number if (number as f32).is_finite() => {
                literal(proc_macro2::Literal::f64_unsuffixed(number), span)
            }
            _ => string(text, span),
        },
        "char" => literal(proc_macro2::Literal::character(text.parse().ok()?), span),
        _ => string(text, span),
    })
}

fn string(text: &str, span: Span) -> Form {
    literal(proc_macro2::Literal::string(text), span)
}

fn literal(mut literal: proc_macro2::Literal, span: Span) -> Form {
    literal.set_span(span);
    Form::single(&[TokenTree::Literal(literal)])
}
