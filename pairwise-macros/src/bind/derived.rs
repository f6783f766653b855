//! Turns `name = Type::*` into a parameter for each enum and each field in the type.
//!
//! A field of a variant is a *conditional parameter*. It has one more value, the *absent* one, which
//! a constraint ties to the rows without that variant. That costs no rows, since a combination with
//! the absent value is in any row that has the same combination with another variant.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Member;

use super::spec::{Derived, Node, Source, Step};
use crate::ast::attribute::{DerivedType, Form, Key, Origin, Parameter, Part, Value};
use crate::ast::derived::{Field, Shape, Variant};
use crate::error::{Errors, suggest};
use crate::syntax::trees;

/// Puts each type's parameters in place of the one that stands for it. A list that the attribute has
/// for one of them replaces its values, or else goes in `narrowings`.
pub fn expand(
    listed: Vec<Parameter>,
    types: Vec<DerivedType>,
    narrowings: &mut Vec<Parameter>,
    errors: &mut Errors,
) -> (Vec<Parameter>, Vec<Derived>) {
    let mut listed: Vec<Option<Parameter>> = listed.into_iter().map(Some).collect();
    let (mut expanded, mut derived) = (Vec::from_fn(listed.len(), |_| Vec::new()), Vec::new());
    for DerivedType { position, path, shape } in types {
        let Some(holder) = listed[position].take() else { continue };
        let key = holder.keys[0].clone();
        let Some(shape) = Shape::from_tokens(shape, key.span) else {
            errors
                .add(key.span, format!("`{path}` is a model, not a type; write `model = {path}`"));
            expanded[position].push(Parameter::broken(holder.keys));
            continue;
        };
        let (parameters, names) = Default::default();
        let mut expander = Expander {
            holder,
            path: &path,
            listed: &mut listed,
            narrowings,
            parameters,
            names,
            errors,
        };
        let root = expander.node(&shape, Place::root(&key));
        expander.report_unknown();
        if !expander.holder.is_hidden {
            derived.push(Derived { key, path: path.clone(), root, argument: None });
        }
        expanded[position] = expander.parameters;
    }
    let parameters =
        listed.into_iter().zip(expanded).flat_map(|(plain, parts)| plain.into_iter().chain(parts));
    (parameters.collect(), derived)
}

/// Where a part is in its type.
#[derive(Clone)]
struct Place {
    name: String,
    step: Step,
    member: String,
    variant: Option<usize>,
    /// The innermost variant that it is in.
    parent: Option<(String, usize)>,
    route: Vec<usize>,
}

impl Place {
    fn root(key: &Key) -> Self {
        let (name, (member, variant, parent, route)) = (key.name.clone(), Default::default());
        Self { name, step: Step::Field, member, variant, parent, route }
    }

    /// The place of the part at `position`, whose name ends in `suffix`.
    fn part(&self, position: usize, step: Step, member: String, suffix: &str) -> Self {
        let (name, route) =
            (format!("{}{suffix}", self.name), [&*self.route, &[position]].concat());
        Self { name, step, member, variant: None, parent: self.parent.clone(), route }
    }

    fn in_variant(self, owner: &Self, value: usize) -> Self {
        Self { variant: Some(value), parent: Some((owner.name.clone(), value)), ..self }
    }
}

struct Expander<'a> {
    /// The parameter that stands for the type.
    holder: Parameter,
    path: &'a TokenStream,
    /// The attribute's other parameters, as far as no part has taken them.
    listed: &'a mut [Option<Parameter>],
    narrowings: &'a mut Vec<Parameter>,
    parameters: Vec<Parameter>,
    /// The name of each part so far.
    names: Vec<String>,
    errors: &'a mut Errors,
}

impl Expander<'_> {
    fn node(&mut self, shape: &Shape, place: Place) -> Node {
        self.names.push(place.name.clone());
        let (inherited, indices) = self.values(shape, &place).unzip();
        let (source, parts) = if self.is_replaced(shape, &place, inherited.as_ref()) {
            (Source::Replaced, Vec::new())
        } else {
            if let Some(parameter) = inherited {
                self.add(parameter, shape, &place);
            }
            let parts = parts(shape, &place).into_iter().zip(shape.parts());
            let parts = parts.map(|(place, shape)| self.node(shape, place)).collect();
            (indices.map_or(Source::Parts, Source::Indices), parts)
        };
        let Place { name, step, member, variant, .. } = place;
        Node { name, step, member, variant, source, parts }
    }

    /// The parameter that a part is by itself, if any, and its [indices](Source::Indices).
    fn values(&mut self, shape: &Shape, place: &Place) -> Option<(Parameter, Vec<Vec<usize>>)> {
        let key = Key { name: place.name.clone(), span: self.holder.keys[0].span };
        if let Shape::List(ty, tokens) = shape {
            let parameter = Shape::list(key, ty, tokens, self.errors);
            let mut next = 0;
            let first_form = |value: &Value| {
                next += value.forms.len();
                vec![next - value.forms.len()]
            };
            let indices = parameter.values.iter().map(first_form).collect();
            return Some((parameter, indices));
        }
        let (spellings, indices): (Vec<_>, Vec<_>) = spellings(shape)?.into_iter().unzip();
        let values = spellings.into_iter().map(|tokens| written(tokens, key.span)).collect();
        Some((Parameter::new(key, values, Origin::Derived), indices))
    }

    /// Whether the attribute has other values for a part. A list of only the part's own narrows it.
    fn is_replaced(&mut self, shape: &Shape, place: &Place, inherited: Option<&Parameter>) -> bool {
        let names_it =
            |parameter: &Parameter| parameter.keys.iter().any(|key| key.name == place.name);
        let Some(list) = self.listed.iter_mut().find_map(|slot| slot.take_if(|it| names_it(it)))
        else {
            // Linked columns may have been taken for an earlier part.
            return self.parameters.iter().any(|it| it.keys.len() > 1 && names_it(it));
        };
        if inherited.is_some_and(|inherited| is_subset(&list, inherited)) {
            self.narrowings.push(list);
            return false;
        }
        let fault = match (&*place.route, &place.parent) {
            ([], _) => Some("already has values; keep one list, or give values to its fields"),
            (_, Some(_)) if list.iterator.is_some() || list.keys.len() > 1 => {
                Some("is in only some rows, so it takes only a plain list")
            }
            _ => None,
        };
        match fault {
            Some(fault) => _ = self.errors.add(list.site, format!("`{}` {fault}", place.name)),
            None => self.add(list, shape, place),
        }
        fault.is_none()
    }

    fn add(&mut self, mut parameter: Parameter, shape: &Shape, place: &Place) {
        if place.parent.is_some() {
            let mut absent = written(quote!(_), parameter.site.0);
            (absent.is_absent, absent.forms[0].text) = (true, Some("n/a".to_owned()));
            parameter.values.push(absent);
        }
        let ty = match shape {
            Shape::List(ty, _) if parameter.keys.len() == 1 => Some((**ty).clone()),
            _ => None,
        };
        let is_listed = matches!(shape, Shape::List(..)) || parameter.origin != Origin::Derived;
        let (parent, owner, route) = (place.parent.clone(), self.path.clone(), place.route.clone());
        parameter.part = Some(Box::new(Part { ty, parent, owner, route, is_listed }));
        (parameter.is_shared, parameter.is_hidden) = (self.holder.is_shared, self.holder.is_hidden);
        self.parameters.push(parameter);
    }

    /// Reports the attribute's lists for fields that the type does not have.
    fn report_unknown(&mut self) {
        let root = &self.holder.keys[0].name;
        for parameter in self.listed.iter_mut().flatten().filter(|it| it.origin != Origin::Derived)
        {
            for key in parameter.keys.iter().filter(|key| key.split().0 == root) {
                let near = suggest(&key.name, self.names[1..].iter().map(String::as_str));
                self.errors.add(key.span, format!("there is no field `{}`{near}", key.name));
                parameter.is_broken = true;
            }
        }
    }
}

fn written(tokens: TokenStream, span: Span) -> Value {
    Value::new(Form::single(&trees::flat(trees::respanned(tokens, span))))
}

/// The values of a `bool`, an enum or an `Option`, each with its index at each level.
fn spellings(shape: &Shape) -> Option<Vec<(TokenStream, Vec<usize>)>> {
    let values = match shape {
        Shape::Bool => vec![quote!(false), quote!(true)],
        Shape::Enum(owner, variants) => {
            variants.iter().map(|Variant { name, .. }| quote!(#owner::#name)).collect()
        }
        Shape::Option(inner) if is_one_choice(inner) => {
            let some =
                |(value, indices): (_, Vec<_>)| (quote!(Some(#value)), [vec![1], indices].concat());
            let none = (quote!(None), vec![0]);
            return Some(
                [none].into_iter().chain(spellings(inner)?.into_iter().map(some)).collect(),
            );
        }
        Shape::Option(_) => vec![quote!(None), quote!(Some)],
        _ => return None,
    };
    Some(values.into_iter().zip((0..).map(|index| vec![index])).collect())
}

/// Whether a type is a single parameter. In an `Option` it still is, with one more value.
fn is_one_choice(shape: &Shape) -> bool {
    match shape {
        Shape::Bool | Shape::Enum(..) => shape.parts().is_empty(),
        Shape::Option(inner) => is_one_choice(inner),
        _ => false,
    }
}

/// The place of each of a shape's parts that has parameters of its own.
fn parts(shape: &Shape, place: &Place) -> Vec<Place> {
    let named = |position, step, member: String| {
        let suffix = format!(".{member}");
        place.part(position, step, member, &suffix)
    };
    match shape {
        Shape::Struct(fields) => {
            Vec::from_fn(fields.len(), |at| named(at, Step::Field, member(&fields[at])))
        }
        Shape::Tuple(items) => {
            Vec::from_fn(items.len(), |at| named(at, Step::Item, at.to_string()))
        }
        Shape::Option(inner) if !is_one_choice(inner) => {
            // A struct has no parameter of its own that would clash with that of the `Option`.
            let suffix =
                if matches!(**inner, Shape::Struct(_) | Shape::Tuple(_)) { "" } else { ".Some" };
            vec![place.part(0, Step::Some, "0".to_owned(), suffix).in_variant(place, 1)]
        }
        Shape::Enum(_, variants) => {
            let mut places = Vec::new();
            for (value, variant) in variants.iter().enumerate() {
                for field in &variant.fields {
                    let suffix = suffix_in_enum(field, variant, variants);
                    let part = place.part(places.len(), Step::Field, member(field), &suffix);
                    places.push(part.in_variant(place, value));
                }
            }
            places
        }
        _ => Vec::new(),
    }
}

/// A variant's field goes by its own name, with the variant's where that alone is not clear.
fn suffix_in_enum(field: &Field, variant: &Variant, all: &[Variant]) -> String {
    let (name, owner) = (member(field), trees::name(&variant.name));
    let namesakes = all.iter().flat_map(|it| &it.fields).filter(|it| it.member == field.member);
    match field.member {
        Member::Named(_) if namesakes.count() == 1 => format!(".{name}"),
        Member::Unnamed(_) if variant.fields.len() == 1 => format!(".{owner}"),
        _ => format!(".{owner}.{name}"),
    }
}

fn member(field: &Field) -> String {
    match &field.member {
        Member::Named(name) => trees::name(name),
        position => position.to_token_stream().to_string(),
    }
}

/// Whether a list has only plain values that a parameter has too.
fn is_subset(list: &Parameter, whole: &Parameter) -> bool {
    let is_in_whole = |value: &Value| {
        let wanted = &value.forms[0].cells[0].phrase.expr;
        whole.values.iter().any(|listed| {
            listed.label.as_ref().is_some_and(|label| wanted.word() == Some(&label.name))
                || listed.forms[0].cells[0].phrase.expr.agrees(wanted)
        })
    };
    let is_plain_list = list.keys.len() == 1 && list.iterator.is_none() && !list.is_broken;
    is_plain_list && list.values.iter().all(|value| !value.has_markers() && is_in_whole(value))
}
