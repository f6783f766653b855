//! Writes the `Outline` from which a test builds the rest of its function's model.

use pairwise_core::Condition;
use pairwise_core::internal::exchange::{Draft, Wire};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::call::Caller;
use super::items::optional;
use crate::ast::attribute::names;
use crate::ast::attribute::{FormId, Origin};
use crate::bind::{Evaluated, RuleKind};
use crate::environment::{Requests, SEED, STRENGTH};
use crate::rows::{PlanFile, Template};
use crate::syntax::trees;

/// With `requests` it is for this build, and without for what the attribute alone asks for.
pub fn outline(caller: &Caller, template: &Template, requests: Option<&Requests>) -> TokenStream {
    let Caller { spec, support, .. } = caller;
    let draft = draft(caller, template, requests.is_some()).encode();
    let strength =
        requests.and_then(|asked| asked.strength).map(|value| format!("{STRENGTH}={value} "));
    let seed = requests.and_then(|asked| asked.seed).map(|value| format!("{SEED}={value} "));
    let variables = strength.unwrap_or_default() + &seed.unwrap_or_default();

    let parameters = (0..spec.visible().len()).map(|index| parameter(caller, template, index));
    let rules = spec.evaluated.iter().map(|evaluated| rule(caller, evaluated));
    let from_file = spec.model_file.as_ref().map_or(0, |file| file.model.outcomes.len());
    let outcomes =
        spec.outcomes(&template.model).into_iter().enumerate().map(|(index, (_, message))| {
            let rule =
                index.checked_sub(from_file).and_then(|index| spec.rules.outcomes.get(index));
            let text = rule.map(|rule| rule.condition.spelling()).unwrap_or_default();
            let message = message.map(|message| message.value()).unwrap_or_default();
            quote!((#text, #message))
        });
    let attribute = spec.test_attributes[0]
        .list
        .iter()
        .find(|attribute| attribute.path().is_ident("should_panic"));
    let must_panic = optional(attribute.map(|attribute| {
        trees::last_string(attribute.to_token_stream()).map(|text| text.value()).unwrap_or_default()
    }));
    let plan = optional(template.plan.as_ref().map(|file| plan(caller, file)));
    let (module, cargo, constraints) =
        (spec.module().to_string(), &template.cargo, &template.constraints);
    quote! {
        &#support::run_time::Outline {
            module: ::core::concat!(::core::module_path!(), "::", #module),
            cargo: #cargo,
            variables: #variables,
            draft: #draft,
            parameters: &[#(#parameters),*],
            constraints: &[#(#constraints),*],
            rules: &[#(#rules),*],
            outcomes: &[#(#outcomes),*],
            must_panic: #must_panic,
            plan: #plan,
        }
    }
}

fn draft(caller: &Caller, template: &Template, is_for_this_build: bool) -> Draft {
    let (options, completion) = match is_for_this_build {
        true => (template.options.clone(), template.completion),
        false => (template.declared.clone(), None),
    };
    let (mut panics, mut beliefs) = (Condition::constant(false), Vec::new());
    if let Some(checker) = caller.checker {
        panics = template.condition(caller.spec, &checker.panics);
        for check in checker.checks {
            beliefs.push(check.belief.map(&mut |rows| template.condition(caller.spec, rows)));
        }
    }
    let (model, skips) = (template.model.clone(), template.skips.clone());
    Draft { model, options, completion, skips, panics, beliefs }
}

fn parameter(caller: &Caller, template: &Template, index: usize) -> TokenStream {
    let (listed, naming) = (&caller.spec.parameters[index], &caller.arguments.naming);
    let mut values = TokenStream::new();
    for &id @ FormId { value, form } in
        if listed.iterator.is_none() { &*template.forms[index] } else { &[] }
    {
        let segment = &naming.segments[index][value][form];
        let spelling = &naming.spellings[index][value][form];
        let cells = names::as_included(listed, id).into_iter();
        let (cells, support) = (cells.map(|(key, text)| quote!((#key, #text))), caller.support);
        values.extend(quote! {
            #support::run_time::Listed { segment: #segment, spelling: #spelling, included: &[#(#cells),*] },
        });
    }
    let is_strict = !matches!(listed.origin, Origin::File | Origin::Derived) && template.is_whole
        || listed.narrowed.is_some() && listed.part.is_none()
        || listed.iterator.is_some() && !listed.is_shared;
    // What one combination offers may be in no row, as that combination is not.
    let is_strict = is_strict && caller.spec.dependency(index).is_none();
    let (key, support) = (listed.name(), caller.support);
    quote!(#support::run_time::Parameter { key: #key, values: &[#values], is_strict: #is_strict })
}

fn rule(
    caller: &Caller,
    Evaluated { rule, kind, parameters, answer, shorthands, .. }: &Evaluated,
) -> TokenStream {
    let (text, support) = (&rule.text, caller.support);
    let labels = shorthands.labels.iter().map(|(parameter, label)| quote!((#parameter, #label)));
    let role = match kind {
        RuleKind::Constraint | RuleKind::Dependency(_) => quote!(Constraint),
        RuleKind::Outcome(_) => quote!(When(#answer)),
        RuleKind::Guard(_) => quote!(Guard(#answer)),
    };
    quote! {
        #support::run_time::Rule {
            text: #text,
            parameters: &[#(#parameters),*],
            role: #support::run_time::Role::#role,
            labels: &[#(#labels),*],
        }
    }
}

fn plan(caller: &Caller, PlanFile { path, file, command, .. }: &PlanFile) -> TokenStream {
    let (bytes, text) = match file {
        Some(file) => (quote!(::core::include_bytes!(#path)), &*file.text),
        None => (quote!(b""), ""),
    };
    let support = caller.support;
    quote!(#support::run_time::Plan { path: #path, bytes: #bytes, text: #text, command: #command })
}
