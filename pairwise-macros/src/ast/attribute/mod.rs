//! The arguments of `#[pairwise(..)]`, as written.

mod key;
pub mod names;
mod parameter;
mod rules;
mod selection;
mod settings;
mod value;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;
use syn::{LitStr, Meta};

pub use key::Key;
pub use parameter::{Origin, Parameter, Part, keys_of};
pub use rules::{GroupRule, Include, OutcomeRule, RustRule};
pub use settings::Settings;
pub use value::{Cell, Form, FormId, Value};

use crate::ast::function::{Function, argument_name};
use crate::ast::shared_model::Entry;
use crate::error::{Errors, Site, abridged};
use crate::syntax::{self, Phrase, trees};
use settings::SettingList;
use value::Marker;

/// The options written as `name = value`, besides the [`Settings`].
const ASSIGNED: [&str; 2] = ["constraint", "model"];

/// The options written as `name(..)`, each with an example of its contents.
const CALLED: [(&str, &str); 8] = [
    ("early_return", "a, b"),
    ("group", "a, b, c, strength = 3"),
    ("ignore", "when = condition"),
    ("include", "parameter = value"),
    ("invalid", "when = condition"),
    ("should_panic", "when = condition"),
    ("submodel", "a, b, c"),
    ("test_attr", "tokio::test"),
];

/// What people write to leave rows out. The nearest option by spelling, `include`, does the opposite.
const EXCLUDING: [&str; 4] = ["except", "exclude", "forbid", "skip"];

/// The values in one attribute. A few ranges could otherwise ask for millions.
const MOST_VALUES: usize = 100_000;

#[derive(Default)]
pub struct Attribute {
    pub parameters: Vec<Parameter>,
    pub types: Vec<DerivedType>,
    pub rules: Rules,
    pub settings: Settings,
    pub model_file: Option<LitStr>,
    pub test_attr: Option<Meta>,
}

/// `name = Type::*`. Among the parameters, one without values holds its place.
pub struct DerivedType {
    pub position: usize,
    pub path: TokenStream,
    /// The tokens of its shape.
    pub shape: TokenStream,
}

/// Everything that names parameters.
#[derive(Default)]
pub struct Rules {
    pub constraints: Vec<Phrase>,
    /// Those that follow `where`, and the constraints that name a parameter with `in`.
    pub wheres: Vec<RustRule>,
    pub includes: Vec<Include>,
    pub groups: Vec<GroupRule>,
    pub submodels: Vec<GroupRule>,
    pub outcomes: Vec<OutcomeRule>,
    /// Those of the function and of its shared models.
    pub early_returns: Vec<GroupRule>,
    /// The function's shorter lists for parameters of its models.
    pub narrowings: Vec<Parameter>,
}

/// The path of the `pairwise` crate, from `crate = path`.
pub fn facade(arguments: TokenStream) -> TokenStream {
    let tokens = trees::flat(arguments);
    let path = syntax::split_entries(&tokens).into_iter().find_map(|entry| {
        let (TokenTree::Ident(key), value) = syntax::assignment(entry)? else { return None };
        if key == "crate" { settings::crate_path(value) } else { None }
    });
    path.unwrap_or_else(|| quote!(::pairwise))
}

impl Attribute {
    pub fn read(entries: &[Entry], function: &Function, errors: &mut Errors) -> Self {
        let settings = SettingList::default();
        let mut iterated = Vec::new();
        for entry in entries {
            if let Some((key, _)) = iteration(Marker::take(&entry.tokens).1) {
                iterated.extend(
                    Parameter::skipped(key).map(|parameter| parameter.keys).unwrap_or_default(),
                );
            }
        }
        let mut reader = Reader {
            attribute: Self::default(),
            settings,
            value_count: 0,
            iterated,
            function,
            errors,
        };
        for entry in entries {
            let mut rest = &*entry.tokens;
            while !rest.is_empty() {
                rest = reader.entry(rest, entry);
            }
        }
        selection::drop_unrelated(&mut reader.attribute, function);
        selection::check(entries, &reader.attribute, function, reader.errors);
        Self {
            settings: reader.errors.keep(reader.settings.read()).unwrap_or_default(),
            ..reader.attribute
        }
    }
}

struct Reader<'a> {
    attribute: Attribute,
    settings: SettingList,
    value_count: usize,
    /// The keys that are written with `in`.
    iterated: Vec<Key>,
    function: &'a Function,
    errors: &'a mut Errors,
}

impl Reader<'_> {
    /// Reads one entry. Returns what follows it when a comma is missing.
    fn entry<'t>(&mut self, tokens: &'t [TokenTree], entry: &Entry) -> &'t [TokenTree] {
        let ((markers, tokens), is_shared) = (Marker::take(tokens), entry.is_shared);
        let mut rest = &tokens[tokens.len()..];
        if let (Some((path, shape)), [TokenTree::Ident(key), ..]) = (entry.derived.clone(), tokens)
        {
            let position = self.attribute.parameters.len();
            self.attribute.types.push(DerivedType { position, path, shape });
            let mut holder = Parameter::new(key.into(), Vec::new(), Origin::Derived);
            holder.is_hidden = !selection::takes(entry, &holder.keys);
            self.add(holder, entry);
            return rest;
        }
        if let Some((key, iterator)) = iteration(tokens) {
            for marker in markers {
                self.errors.add(marker.site, "a parameter written with `in` can have no markers");
            }
            if let Some(mut parameter) = Parameter::iterated(key, iterator, self.errors) {
                parameter.is_hidden = !selection::takes(entry, &parameter.keys);
                self.add(parameter, entry);
            }
            return rest;
        }
        match (syntax::assignment(tokens), tokens) {
            (_, [keyword, condition @ ..]) if trees::is_word(keyword, "where") => {
                if condition.is_empty() {
                    self.errors.add(keyword.span(), "write a condition after `where`");
                } else {
                    self.attribute.rules.wheres.extend(self.errors.keep(RustRule::read(condition)));
                }
            }
            (Some((key, value)), _) if self.is_parameter(key, value, entry) => {
                let (value, after) = split_after_list(value);
                self.parameter(key, value, &markers, entry);
                return self.expect_end(after);
            }
            (Some((TokenTree::Ident(key), value)), _) => self.assigned(key, value, is_shared),
            (_, [TokenTree::Ident(key), TokenTree::Group(group), after @ ..])
                if group.delimiter() == Delimiter::Parenthesis =>
            {
                self.called(key, group, is_shared);
                rest = after;
            }
            (_, [TokenTree::Ident(key)]) => self.misused(key),
            (_, [TokenTree::Ident(key), colon, _, ..]) if trees::is_punct(colon, ':') => {
                self.errors.add(colon.span(), format!("write `=` after `{key}`"));
                self.attribute.parameters.push(Parameter::broken(vec![key.into()]));
            }
            _ => {
                let message =
                    "expected `parameter = [values]`, `constraint = condition` or an option";
                self.errors.add(Site::of(tokens), message);
            }
        }
        for marker in markers {
            self.errors.add(marker.site, format!("an option cannot have `#[{}]`", marker.name));
        }
        self.expect_end(rest)
    }

    fn parameter(
        &mut self,
        key: &TokenTree,
        value: &[TokenTree],
        markers: &[Marker],
        entry: &Entry,
    ) {
        if self.value_count > MOST_VALUES {
            self.attribute.parameters.extend(Parameter::skipped(key));
            return;
        }
        let is_taken = |keys: &[Key]| selection::takes(entry, keys);
        let Some(mut parameter) =
            Parameter::read(key, value, markers, &is_taken, self.function, self.errors)
        else {
            return;
        };
        self.value_count += parameter.values.len();
        if self.value_count > MOST_VALUES {
            let message =
                format!("the attribute has more than {MOST_VALUES} values, which is the limit");
            self.errors.add(key.span(), message);
            parameter.is_broken = true;
        }
        self.add(parameter, entry);
    }

    fn add(&mut self, parameter: Parameter, entry: &Entry) {
        self.attribute.parameters.push(Parameter { is_shared: entry.is_shared, ..parameter });
    }

    fn expect_end<'t>(&mut self, rest: &'t [TokenTree]) -> &'t [TokenTree] {
        let Some(next) = rest.first() else { return rest };
        self.errors.add(next.span(), "expected `,` before this");
        let entry = Marker::take(rest).1;
        let is_entry = syntax::assignment(entry).is_some()
            || matches!(entry, [TokenTree::Ident(_), TokenTree::Group(_), ..]);
        if is_entry && !self.errors.is_full() { rest } else { &[] }
    }

    /// An option is never a list or a range, so an argument may have an option's name.
    fn is_parameter(&self, key: &TokenTree, value: &[TokenTree], entry: &Entry) -> bool {
        let TokenTree::Ident(key) = key else { return true };
        let value = trees::unwrapped(value);
        if trees::delimited(&value, Delimiter::Bracket).is_some() {
            return true;
        }
        if is_option(&trees::name(key)) {
            let is_dot = |token| trees::is_punct(token, '.');
            let is_range = value.windows(2).any(|pair| pair.iter().all(is_dot));
            // Nor is it a constant, or a type's function.
            let is_item = value
                .first()
                .is_some_and(|first| first.to_string().starts_with(char::is_uppercase));
            return (is_range || is_item) && self.is_argument(key);
        }
        self.is_argument(key)
            || !entry.selections.is_empty()
            || !split_after_list(&value).1.is_empty()
    }

    fn is_argument(&self, key: &Ident) -> bool {
        let name = trees::name(key);
        let is_named = |other: String| other == name || other.strip_prefix('_') == Some(&name);
        self.function.arguments().map(argument_name).any(is_named)
            || self.function.generics().any(|(generic, _)| generic == key)
    }

    fn assigned(&mut self, key: &Ident, value: &[TokenTree], is_shared: bool) {
        match trees::name(key).as_str() {
            "constraint" if value.is_empty() => self.misused(key),
            "constraint" => {
                if !self.iterated.is_empty()
                    && let Ok(rule) = RustRule::read(value)
                    && rule.names(&self.iterated).is_some()
                {
                    return self
                        .attribute
                        .rules
                        .wheres
                        .push(RustRule { has_shorthands: true, ..rule });
                }
                let constraint = self.errors.keep(Phrase::condition(value, false));
                self.attribute.rules.constraints.extend(constraint);
            }
            "model" => match settings::string(value) {
                Some(_) if self.attribute.model_file.is_some() => {
                    self.errors.add(key.span(), "a function can use only one model file");
                }
                Some(path) => self.attribute.model_file = Some(path),
                None => self.misused(key),
            },
            "crate" if is_shared || settings::crate_path(value).is_none() => {
                self.errors
                    .add(key.span(), "write `crate = path` in the attribute on each function");
            }
            name if settings::NAMES.contains(&name) => {
                self.errors.keep(self.settings.add(key, value, is_shared));
            }
            _ => self.misused(key),
        }
    }

    fn called(&mut self, key: &Ident, group: &Group, is_shared: bool) {
        let tokens = trees::inside(group);
        let (entries, site) = (syntax::split_entries(&tokens), Site(key.span(), group.span()));
        let (rules, errors) = (&mut self.attribute.rules, &mut *self.errors);
        match trees::name(key).as_str() {
            "early_return" => match GroupRule::read(&entries, site, is_shared) {
                Ok(rule) if rule.strength.is_none() => rules.early_returns.push(rule),
                _ => self.misused(key),
            },
            _ if entries.is_empty() => self.misused(key),
            "include" => {
                rules.includes.extend(errors.keep(Include::read(&entries, site, &self.iterated)))
            }
            name if EXCLUDING.contains(&name) => {
                let part = |entry: &&[TokenTree]| match syntax::assignment(entry) {
                    Some((key, value)) if !trees::is_word(key, "when") => {
                        format!("{key} == {}", Phrase::value(value).spelling())
                    }
                    cell => {
                        Phrase::value(cell.map_or(*entry, |(_, condition)| condition)).spelling()
                    }
                };
                let condition =
                    abridged(&entries.iter().map(part).collect::<Vec<_>>().join(" && "), 200);
                errors.add(
                    key.span(),
                    format!("there is no option `{name}`; write `constraint = !({condition})`"),
                );
            }
            "group" => rules.groups.extend(errors.keep(GroupRule::read(&entries, site, is_shared))),
            "submodel" => {
                rules.submodels.extend(errors.keep(GroupRule::read(&entries, site, is_shared)));
            }
            "should_panic" | "ignore" | "invalid" => {
                rules.outcomes.extend(errors.keep(OutcomeRule::read(
                    key,
                    &entries,
                    &self.iterated,
                )));
            }
            "test_attr" if self.attribute.test_attr.is_some() => {
                errors.add(key.span(), "`test_attr` is repeated; write the others as attributes");
            }
            "test_attr" => match settings::meta(&tokens) {
                Some(meta) => self.attribute.test_attr = Some(meta),
                None => self.misused(key),
            },
            _ => self.misused(key),
        }
    }

    /// Reports a key that is unknown, or that is not followed by what it needs.
    fn misused(&mut self, key: &Ident) {
        let name = trees::name(key);
        let message = match CALLED.iter().find(|(called, _)| *called == name) {
            Some((_, contents)) => format!("write this option as `{name}({contents})`"),
            None if name == "constraint" => "write this option as `constraint = condition`".into(),
            None if name == "model" => {
                "write this option as `model = \"file\"` or `model = shared_model`".into()
            }
            None if EXCLUDING.contains(&&*name) => {
                format!(
                    "there is no option `{name}`; to leave rows out, \
                     write `constraint = !(condition)`"
                )
            }
            None if is_option(&name) => format!("write this option as `{name} = value`"),
            None if self.is_argument(key) => {
                self.attribute.parameters.push(Parameter::broken(vec![key.into()]));
                format!("`{name}` needs values; write `{name} = [..]`")
            }
            None => {
                let arguments: Vec<String> = self.function.arguments().map(argument_name).collect();
                let mut known: Vec<&str> = options();
                known.extend(arguments.iter().map(String::as_str));
                let near = pairwise_core::internal::did_you_mean(&name, known);
                // It may have been meant for an argument, which then needs no error of its own.
                self.attribute.parameters.push(Parameter::broken(vec![key.into()]));
                format!("there is no option or argument `{name}`{near}")
            }
        };
        self.errors.add(key.span(), message);
    }
}

/// Splits `key in iterator`.
fn iteration(tokens: &[TokenTree]) -> Option<(&TokenTree, &[TokenTree])> {
    let [key, keyword, iterator @ ..] = tokens else { return None };
    trees::is_word(keyword, "in").then_some((key, iterator))
}

fn options() -> Vec<&'static str> {
    let mut options: Vec<_> = CALLED.iter().map(|(name, _)| *name).collect();
    options.extend_from_slice(&ASSIGNED);
    options.extend_from_slice(&settings::NAMES);
    options
}

fn is_option(name: &str) -> bool {
    options().contains(&name)
}

/// Splits `[..] more` after the list, unless `more` calls a method on it.
fn split_after_list(tokens: &[TokenTree]) -> (&[TokenTree], &[TokenTree]) {
    match tokens {
        [TokenTree::Group(list), next, ..]
            if list.delimiter() == Delimiter::Bracket && !trees::is_punct(next, '.') =>
        {
            tokens.split_at(1)
        }
        _ => (tokens, &[]),
    }
}
