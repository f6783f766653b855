//! A key and its list or range of values.

use std::collections::HashSet;
use std::vec;

use pairwise_core::{Comparison, internal, limits};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::Type;

use super::key::{Key, read_keys, tuple};
use super::value::{Form, FormId, Marker, Value};
use crate::ast::function::{Case, Function};
use crate::error::{Errors, Site, abridged};
use crate::syntax::{self, Grammar, Literal, Node, Phrase, trees};

pub struct Parameter {
    /// One, or several for linked columns.
    pub keys: Vec<Key>,
    pub values: Vec<Value>,
    pub origin: Origin,
    pub site: Site,
    /// Where `#[exhaustive]` is.
    pub exhaustive: Option<Site>,
    /// Where the `_` is that ends its list, and stands for the variants that may be added.
    pub wildcard: Option<Span>,
    /// Whether an error was reported in it, so that nothing more should be said of it.
    pub is_broken: bool,
    /// What follows `in`. Its values then are a stand-in, or the labels in its plan.
    pub iterator: Option<Vec<TokenTree>>,
    /// Whether it comes from a shared model.
    pub is_shared: bool,
    /// Whether it is only there for the rules, and has no argument and no part in a test's name.
    pub is_hidden: bool,
    /// The values that the function keeps of a model's list, if not all.
    pub narrowed: Option<Vec<usize>>,
    /// Set if it is a part of an argument that is written as `Type::*`.
    pub part: Option<Box<Part>>,
}

/// What a derived type says of one of its parameters.
pub struct Part {
    /// Its type, where that may be one whose values the macro can work out.
    pub ty: Option<Type>,
    /// For a field of a variant, that variant: the name of the enum's parameter, and its value.
    pub parent: Option<(String, usize)>,
    /// The path of the derived type, and the position of each part on the way from there to this.
    pub owner: TokenStream,
    pub route: Vec<usize>,
    /// Whether its values are written in a list, where two spellings may be one value.
    pub is_listed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Attribute,
    /// `#[values(..)]` or `#[case]` on an argument, or a type that needs no list.
    Argument,
    File,
    /// `#[derive(Values)]`
    Derived,
}

impl Parameter {
    pub fn new(key: Key, values: Vec<Value>, origin: Origin) -> Self {
        Self { values, origin, is_broken: false, ..Self::broken(vec![key]) }
    }

    /// Keys that have had their error, and that rules may name without another.
    pub fn broken(keys: Vec<Key>) -> Self {
        let (site, origin) = (keys[0].span.into(), Origin::Attribute);
        Self {
            keys,
            values: Vec::new(),
            origin,
            site,
            exhaustive: None,
            wildcard: None,
            is_broken: true,
            iterator: None,
            is_shared: false,
            is_hidden: false,
            narrowed: None,
            part: None,
        }
    }

    pub(super) fn skipped(key: &TokenTree) -> Option<Self> {
        read_keys(key).ok().map(Self::broken)
    }

    /// Reads `key = value`, where the key is a name or a tuple of names.
    pub(super) fn read(
        key: &TokenTree,
        value: &[TokenTree],
        markers: &[Marker],
        is_taken: &dyn Fn(&[Key]) -> bool,
        function: &Function,
        errors: &mut Errors,
    ) -> Option<Self> {
        let keys = errors.keep(read_keys(key))?;
        let mut parameter =
            Self { site: key.span().into(), is_hidden: !is_taken(&keys), ..Self::broken(keys) };
        for marker in markers {
            if marker.name == "exhaustive" && marker.arguments.is_none() {
                parameter.exhaustive = Some(marker.site);
            } else {
                let message =
                    "a parameter can have only `#[exhaustive]`; other markers go on values";
                errors.add(marker.site, message);
            }
        }
        let value = trees::unwrapped(value);
        match trees::delimited(&value, Delimiter::Bracket) {
            Some(list) => {
                let is_type = |name: &str| function.is_type_parameter(name);
                parameter.fill(&trees::inside(list), list.span(), &is_type, errors);
            }
            None => parameter.fill_range(&value, errors),
        }
        Some(parameter)
    }

    /// Reads `key in iterator`.
    pub(super) fn iterated(
        key: &TokenTree,
        iterator: &[TokenTree],
        errors: &mut Errors,
    ) -> Option<Self> {
        let keys = errors.keep(read_keys(key))?;
        let mut parameter = Self { site: key.span().into(), ..Self::broken(keys) };
        if iterator.is_empty() {
            errors.add(key.span(), "write the values after `in`, as any `IntoIterator`");
            return Some(parameter);
        }
        parameter.values = vec![parameter.labelled("unplanned")];
        Some(Self { iterator: Some(syntax::expression(iterator)), is_broken: false, ..parameter })
    }

    /// A value after `in`, of which the macro knows at most the label.
    pub fn labelled(&self, label: &str) -> Value {
        let unknown = |_| Form::single(&[Ident::new("_", self.site.0).into()]).cells.remove(0);
        let cells: Vec<_> = self.keys.iter().map(unknown).collect();
        Value::new(Form { cells, site: self.site, text: Some(label.to_owned()) })
    }

    pub fn fill_range(&mut self, tokens: &[TokenTree], errors: &mut Errors) {
        let values = errors.keep(self.read_range(tokens));
        self.is_broken = values.is_none();
        self.values = values.unwrap_or_default();
    }

    /// Reads the contents of a list. `is_type` says which keys are type parameters.
    pub fn fill(
        &mut self,
        tokens: &[TokenTree],
        list: Span,
        is_type: &dyn Fn(&str) -> bool,
        errors: &mut Errors,
    ) {
        // A parameter that the function leaves out has only its spelling to show that it is a type.
        let is_hidden_type = |key: &Key| {
            self.is_hidden
                && key.name.starts_with(char::is_uppercase)
                && !matches!(tokens.first(), Some(TokenTree::Literal(_)))
        };
        let grammar = |key: &Key| {
            if is_type(&key.name) || is_hidden_type(key) {
                Grammar::Type
            } else {
                Grammar::Expression
            }
        };
        let grammars: Vec<Grammar> = self.keys.iter().map(grammar).collect();
        let before = errors.count();
        let (tokens, wildcard) = Value::without_wildcard(tokens);
        self.wildcard = wildcard;
        let mut rest = tokens;
        while !rest.is_empty() && self.values.len() <= limits::VALUES && !errors.is_full() {
            let (value, after) = Value::read(rest, &grammars, errors);
            self.values.extend(value);
            rest = after;
        }
        // A list whose values have all had an error needs no other.
        if tokens.is_empty() || !self.values.is_empty() {
            internal::count_fault(&self.name(), self.values.len()).map(|why| errors.add(list, why));
        }
        self.is_broken = errors.count() > before || errors.is_full();
        self.check_repeats(errors);
    }

    /// The linked parameter that rstest's cases make.
    pub fn of_cases(keys: Vec<Key>, cases: &[Case], errors: &mut Errors) -> Self {
        let mut parameter = Self { origin: Origin::Argument, ..Self::broken(keys) };
        let (count, before) = (parameter.keys.len(), errors.count());
        let mut names = HashSet::new();
        for (index, case) in cases.iter().enumerate() {
            let tokens = if count == 1 {
                trees::inside(&case.values)
            } else {
                vec![case.values.clone().into()]
            };
            let grammars = vec![Grammar::Expression; count];
            let is_sound = errors.keep(trees::check_nesting(case.values.stream())).is_some();
            let read =
                (is_sound && !tokens.is_empty()).then(|| Value::read(&tokens, &grammars, errors));
            let mut value = match read {
                Some((Some(value), [])) => value,
                Some((None, _)) => continue,
                _ => {
                    errors.add(
                        case.values.span(),
                        format!("expected one value, for `{}`", parameter.name()),
                    );
                    continue;
                }
            };
            value.label = case.name.as_ref().map(Key::from);
            // Two cases may be alike but for their attributes, and are then told apart by number.
            let label = value.label.as_ref().map(|label| label.name.clone());
            if !names.insert(label.clone().unwrap_or_else(|| value.forms[0].spelling())) {
                let name = format!("{}_{}", label.as_deref().unwrap_or("case"), index + 1);
                value.label = Some(Key { name, span: case.values.span() });
            }
            parameter.values.push(value);
        }
        parameter.is_broken = errors.count() > before || errors.is_full();
        parameter
    }

    fn read_range(&self, tokens: &[TokenTree]) -> syn::Result<Vec<Value>> {
        let (name, phrase) = (self.name(), Phrase::value(tokens));
        let site = if tokens.is_empty() { self.site } else { Site::of(tokens) };
        let found = abridged(&phrase.spelling(), 100);
        let (Node::Range(start, end_rule, end), [_]) = (&phrase.expr.node, &*self.keys) else {
            return Err(site.error(match phrase.expr.node {
                Node::Literal(_) => format!("values go in a list; write `{name} = [{found}]`"),
                _ if found.ends_with('*') => {
                    "write `argument = Type::*`, for a whole argument and a type that is not generic".to_owned()
                }
                _ if tokens.is_empty() => format!("values go in a list; write `{name} = [..]`"),
                _ => format!(
                    "the macro cannot see these values; write `{name} in {found}`, or list them \
                     in `[..]`"
                ),
            }));
        };
        if start.is_none() || end.is_none() {
            return Err(site.error("a range of values needs both its ends"));
        }
        let (Some(Literal::Integer(start, start_type)), Some(Literal::Integer(end, end_type))) =
            (start.as_ref().and_then(|e| e.literal()), end.as_ref().and_then(|e| e.literal()))
        else {
            return Err(site.error(format!(
                "the macro knows a range only between integer literals; write `{name} in {found}`"
            )));
        };
        let count =
            end.saturating_sub(start).saturating_add((*end_rule != Comparison::Less).into());
        if let Some(why) = internal::count_fault(&name, count.clamp(0, i32::MAX.into()) as usize) {
            return Err(site.error(why));
        }
        let end_for = |number| if number < 0 { site.0 } else { site.1 };
        let form = |number| Form::integer(number, start_type.or(end_type), end_for(number));
        Ok((0..count).map(|offset| form(start + offset)).map(Value::new).collect())
    }

    fn check_repeats(&mut self, errors: &mut Errors) {
        let (name, mut seen) = (self.name(), HashSet::new());
        for value in &self.values {
            let label = value.label.iter().map(|label| (label.name.clone(), label.span.into()));
            // Two labels tell apart two calls, which may give different results.
            let is_compared = |form: &&Form| value.label.is_none() || form.is_plain();
            // rstest's users may write one value in two ways on purpose.
            let identity = |f: &Form| {
                if self.origin == Origin::Argument { f.spelling() } else { f.identity() }
            };
            let forms = value.forms.iter().filter(is_compared).map(|f| (identity(f), f.site));
            let names: Vec<(String, Site)> = label.chain(forms).collect();
            for (index, (identity, site)) in names.iter().enumerate() {
                let is_spelt_as_label =
                    index == 1 && value.label.is_some() && names[0].0 == *identity;
                if !is_spelt_as_label && !seen.insert(identity.clone()) {
                    let identity = abridged(identity, 100);
                    errors.add(*site, format!("`{name}` already has the value `{identity}`"));
                    self.is_broken = true;
                }
            }
        }
    }

    /// Whether it is not the same in every row.
    pub fn varies(&self) -> bool {
        !self.is_hidden && (self.values.len() != 1 || self.iterator.is_some())
    }

    /// Whether giving an argument one of its values runs none of the user's code, `Clone` aside.
    pub fn is_plain(&self) -> bool {
        self.iterator.is_some() || self.written_forms().iter().all(|form| form.is_plain())
    }

    /// Every value as it is listed, and then the aliases. So a value keeps its index here.
    pub fn forms(&self) -> vec::IntoIter<FormId> {
        let mut forms = Vec::from_fn(self.values.len(), |value| FormId { value, form: 0 });
        for (value, listed) in self.values.iter().enumerate() {
            forms.extend((1..listed.forms.len()).map(|form| FormId { value, form }));
        }
        forms.into_iter()
    }

    pub fn form(&self, id: FormId) -> &Form {
        &self.values[id.value].forms[id.form]
    }

    /// Each form as it is written, value by value.
    pub fn written_forms(&self) -> Vec<&Form> {
        let mut forms = Vec::new();
        for value in &self.values {
            forms.extend(&value.forms);
        }
        forms
    }

    /// The position of a form in [`forms`](Self::forms).
    pub fn form_index(&self, FormId { value, form }: FormId) -> usize {
        let earlier = self.values[..value].iter().map(|listed| listed.forms.len() - 1);
        if form == 0 { value } else { self.values.len() + earlier.sum::<usize>() + form - 1 }
    }

    /// Its key as written.
    pub fn name(&self) -> String {
        tuple(self.keys.iter().map(|key| key.name.clone()).collect())
    }
}

/// The keys of the parameters that pass a test.
pub fn keys_of(parameters: &[Parameter], is_wanted: fn(&Parameter) -> bool) -> Vec<Key> {
    let mut keys = Vec::new();
    for parameter in parameters.iter().filter(|parameter| is_wanted(parameter)) {
        keys.extend_from_slice(&parameter.keys);
    }
    keys
}
