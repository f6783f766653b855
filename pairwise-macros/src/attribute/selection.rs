//! `model = name(a, b)`, which takes some of a shared model's parameters and hides the rest.

use proc_macro2::Group;

use super::{Attribute, Key};
use crate::error::{Errors, Site, suggest};
use crate::function::{Function, argument_name};
use crate::shared::Entry;
use crate::trees;

/// Whether the function takes the parameter that an entry defines.
pub fn takes(entry: &Entry, keys: &[Key]) -> bool {
    let is_named = |key: &Key| keys.iter().any(|own| own.name == key.name);
    entry.selections.iter().all(|selection| names(selection).iter().flatten().any(is_named))
}

fn names(selection: &Group) -> Vec<Result<Key, Site>> {
    let tokens = trees::inside(selection);
    trees::split_entries(&tokens)
        .into_iter()
        .map(|name| Key::read(name).ok_or(Site::of(name)))
        .collect()
}

/// Reports a name that the model lacks, and any use of a parameter that is left out.
pub fn check(entries: &[Entry], attribute: &Attribute, function: &Function, errors: &mut Errors) {
    let shared = attribute.parameters.iter().filter(|parameter| parameter.is_shared);
    let known = shared.clone().flat_map(|parameter| &parameter.keys).map(|key| key.name.as_str());
    let mut selections: Vec<&Group> = entries.iter().flat_map(|entry| &entry.selections).collect();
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
                Ok(Key { name, .. }) if known.clone().any(|own| own == name) => {}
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

    let hidden: Vec<Key> =
        shared.filter(|own| own.is_hidden).flat_map(|own| own.keys.clone()).collect();
    let mut refuse = |site: Site, key: &Key| {
        errors.add(
            site,
            format!("`{}` is left out of its model; add it to `model = name(..)`", key.name),
        );
    };
    let rust = attribute.rules.outcomes.iter().filter_map(|rule| rule.rust.as_ref());
    for rule in attribute.rules.wheres.iter().chain(rust) {
        rule.names(&hidden).into_iter().for_each(|key| refuse(rule.site, key));
    }
    for entry in entries.iter().filter(|entry| !entry.is_shared && !hidden.is_empty()) {
        let names = trees::locals(trees::stream(&entry.tokens), false);
        let is_where = entry.tokens.first().is_some_and(|first| trees::is_word(first, "where"));
        let key = hidden.iter().find(|key| !is_where && names.contains(&key.name));
        key.into_iter().for_each(|key| refuse(Site::of(&entry.tokens), key));
    }
    for argument in function.arguments() {
        let key =
            hidden.iter().find(|key| key.name == argument_name(argument).trim_start_matches('_'));
        key.into_iter()
            .for_each(|key| refuse(syn::spanned::Spanned::span(&argument.pat).into(), key));
    }
}
