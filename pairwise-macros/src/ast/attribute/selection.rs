//! `model = name(a, b)`, which takes some of a shared model's parameters and hides the rest.

use proc_macro2::{Group, Span};

use super::{Attribute, Key, RustRule, keys_of};
use crate::ast::function::{Function, argument_name};
use crate::ast::shared_model::Entry;
use crate::error::{Errors, Site, suggest};
use crate::syntax::{self, Phrase, free_names, trees};

/// Whether the function takes the parameter that an entry defines.
pub fn takes(entry: &Entry, keys: &[Key]) -> bool {
    let is_named = |name: &Result<Key, Site>| {
        name.as_ref().is_ok_and(|key| keys.iter().any(|defined| defined.name == key.name))
    };
    entry.selections.iter().all(|selection| names(selection).iter().any(is_named))
}

fn names(selection: &Group) -> Vec<Result<Key, Site>> {
    let tokens = trees::inside(selection);
    syntax::split_entries(&tokens)
        .into_iter()
        .map(|name| Key::read(name).ok_or(Site::of(name)))
        .collect()
}

/// Drops each `where` of a model that has no bearing on the function, as it names only parameters
/// that are left out and that no `constraint` names.
pub fn drop_unrelated(attribute: &mut Attribute, function: &Function) {
    let (mut unrelated, mut related) = (Vec::new(), Vec::new());
    for parameter in &attribute.parameters {
        for key in &parameter.keys {
            let is_named =
                |rule: &Phrase| rule.source.tokens.iter().any(|token| token.text == key.split().0);
            let is_related =
                !parameter.is_hidden || attribute.rules.constraints.iter().any(is_named);
            if is_related { &mut related } else { &mut unrelated }.push(key.clone());
        }
    }
    for argument in function.arguments() {
        related.push(Key { name: argument_name(argument), span: Span::call_site() });
    }
    let is_related =
        |rule: &RustRule| rule.names(&related).is_some() || rule.names(&unrelated).is_none();
    attribute.rules.wheres.retain(is_related);
}

/// Reports a name that the model lacks, and any use of a parameter that is left out.
pub fn check(entries: &[Entry], attribute: &Attribute, function: &Function, errors: &mut Errors) {
    let shared = keys_of(&attribute.parameters, |parameter| parameter.is_shared);
    let known = shared.iter().map(|key| key.name.as_str());
    let mut selections: Vec<&Group> = Vec::new();
    for entry in entries {
        selections.extend(&entry.selections);
    }
    selections.dedup_by_key(|selection| selection.to_string());
    for selection in selections {
        if selection.stream().is_empty() {
            errors.add(
                selection.span(),
                "name the parameters to take, or drop the parentheses to take all",
            );
        }
        for name in names(selection) {
            match name {
                Ok(Key { name, .. }) if known.clone().any(|key| key == name) => {}
                Ok(Key { name, span }) => {
                    errors.add(
                        span,
                        format!(
                            "the model has no parameter `{name}`{}",
                            suggest(&name, known.clone())
                        ),
                    );
                }
                Err(site) => _ = errors.add(site, "expected the name of a parameter"),
            }
        }
    }

    let hidden =
        keys_of(&attribute.parameters, |parameter| parameter.is_shared && parameter.is_hidden);
    let mut refuse = |site: Site, key: &Key| {
        errors.add(
            site,
            format!("`{}` is left out of its model; add it to `model = name(..)`", key.name),
        );
    };
    let mut is_sound = true;
    for entry in entries.iter().filter(|entry| !entry.is_shared && !hidden.is_empty()) {
        let names = free_names::locals(trees::stream(&entry.tokens), false);
        let key = hidden.iter().find(|key| names.contains(&key.name));
        is_sound &= key.is_none();
        key.into_iter().for_each(|key| refuse(Site::of(&entry.tokens), key));
    }
    let rust = attribute.rules.outcomes.iter().filter_map(|rule| rule.rust.as_ref());
    // The function's own rules may have had this error already.
    for rule in attribute.rules.wheres.iter().chain(rust).filter(|_| is_sound) {
        rule.names(&hidden).into_iter().for_each(|key| refuse(rule.site, key));
    }
    for argument in function.arguments() {
        let key =
            hidden.iter().find(|key| key.name == argument_name(argument).trim_start_matches('_'));
        key.into_iter()
            .for_each(|key| refuse(syn::spanned::Spanned::span(&argument.pat).into(), key));
    }
}
