//! The second stage: matches the attribute's parameters with the function's arguments.

mod binder;
mod derived;
mod literals;
mod model_file;
mod options;
mod run_time;
mod shorthands;
mod skips;
mod spec;
mod uses;

use proc_macro2::{Span, TokenStream};

use crate::ast::attribute::{Attribute, Parameter};
use crate::ast::body::Body;
use crate::ast::function::{Function, TestAttributes};
use crate::environment::Environment;
use crate::environment::files::ModelFile;
use crate::error::{Errors, Reported};
use binder::Binder;
pub use shorthands::{cells, list_name, operand_name};
pub use spec::{Column, Derived, Evaluated, Node, Role, RuleKind, Skip, Source, Spec, Step};

/// Reports what does not match, and fails only when nothing more can be checked.
pub fn bind(
    function: Function,
    body: Body,
    attribute: Attribute,
    facade: TokenStream,
    environment: &Environment,
    errors: &mut Errors,
) -> Result<Spec, Reported> {
    let Attribute { parameters: listed, types, mut rules, settings, model_file, test_attr } =
        attribute;
    function.check(errors);
    let (listed, mut derived) = derived::expand(listed, types, &mut rules.narrowings, errors);
    let mut test_attributes: Vec<TestAttributes> = Vec::new();
    for index in 0..function.cases.list.len().max(1) {
        let attributes = function.cases.list.get(index).map_or(&[][..], |case| &case.attributes);
        // One error about a missing runtime is enough.
        let errors = if errors.check().is_ok() || index == 0 {
            &mut *errors
        } else {
            &mut Errors::default()
        };
        test_attributes.push(TestAttributes::of(&function, attributes, test_attr.clone(), errors));
    }
    let model_file =
        model_file.map(|path| ModelFile::read(&path, environment, errors)).transpose()?;
    let mut parameters: Vec<Parameter> = model_file
        .as_ref()
        .map(|file| model_file::parameters(file, &function, errors))
        .unwrap_or_default();
    let inherited = listed
        .iter()
        .filter(|parameter| parameter.is_shared && parameter.iterator.is_none())
        .chain(&parameters);
    let inherited: Vec<String> = inherited.map(Parameter::name).collect();
    let mut hidden = Vec::new();
    for parameter in listed {
        let is_narrowing = !parameter.is_shared
            && parameter.iterator.is_none()
            && inherited.contains(&parameter.name());
        match (parameter.is_hidden, is_narrowing) {
            (true, _) => hidden.push(parameter),
            (_, true) => rules.narrowings.push(parameter),
            _ => parameters.push(parameter),
        }
    }

    let mut binder = Binder::new(&function, &test_attributes[0], parameters, &mut derived, errors);
    let generics = binder.generics();
    let arguments = binder.arguments();
    let (cases, fields) = (binder.cases, binder.fields.clone());
    let parameters = binder.finish(model_file.as_ref());
    let mut spec = Spec {
        function,
        body,
        test_attributes,
        cases,
        fields,
        derived,
        uses: Vec::new(),
        skips: Vec::new(),
        returns: 0,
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
    options::check(&spec, errors);
    if spec.parameters.is_empty() && errors.check().is_ok() {
        let message = "there are no parameters; write `argument = [values]` for each \
                           argument, and put `#[pairwise]` above any attribute that removes them";
        return Err(errors.add(Span::call_site(), message));
    }
    (spec.skips, spec.returns) = spec.find_skips();
    spec.find_evaluated(errors);
    spec.parameters.append(&mut hidden);
    Ok(spec)
}
