//! What the values in an attribute are called in tables and messages, and in the names of tests.

use pairwise_core::internal::names::{self, join, snake_case, text_words};

use super::parameter::Parameter;
use super::value::{Cell, Form, FormId};
use crate::syntax::{Literal, Node, Token, TokenKind};

/// For each value of a parameter, for each of its forms.
pub type ByForm = Vec<Vec<String>>;

/// What tables, plans and messages call each form: `Safari` for `Browser::Safari`, `en` for `"en"`.
pub fn labels(parameter: &Parameter) -> ByForm {
    let forms = forms(parameter);
    let labels = names::distinct(forms.len(), &|index, attempt| {
        let (form, label) = forms[index];
        let short = match (&form.text, &*form.cells) {
            (None, [cell]) if attempt == 0 => short_label(cell),
            _ => None,
        };
        match label {
            Some(label) if attempt < 2 => label.to_owned(),
            _ => short.unwrap_or_else(|| form.spelling()),
        }
    });
    by_form(parameter, labels)
}

/// The segment of a test's name for each form, such as `browser_safari`. An absent value has none.
pub fn segments(parameter: &Parameter) -> ByForm {
    let forms = forms(parameter);
    let text = |&(form, label): &(&Form, Option<&str>)| {
        label.map_or_else(|| form.spelling(), str::to_owned)
    };
    let words = |index: usize, is_exact| match forms[index] {
        (_, Some(label)) => text_words(label, is_exact),
        (form, None) => form_words(form, is_exact),
    };
    let texts: Vec<String> = forms.iter().map(text).collect();
    let mut segments = by_form(parameter, names::segments(&parameter.name(), &texts, &words));
    if parameter.values.last().is_some_and(|last| last.is_absent) {
        segments[parameter.values.len() - 1][0].clear();
    }
    segments
}

/// Each key, and the text by which `include(..)` names a form. A variant needs no path there.
pub fn as_included(parameter: &Parameter, id: FormId) -> Vec<(&str, &str)> {
    let (label, form) = (&parameter.values[id.value].label, parameter.form(id));
    let mut cells = Vec::new();
    for (index, key) in
        parameter.keys.iter().enumerate().filter(|_| !parameter.values[id.value].is_absent)
    {
        let text = match (label, &form.text) {
            (Some(label), _) => &label.name,
            (None, Some(text)) if parameter.iterator.is_some() => text,
            (None, _) => shortest(parameter, index, &form.cells[index].spelling),
        };
        cells.push((key.name.as_str(), text));
    }
    cells
}

/// The last segment of a path such as `Os::Linux`, unless another value of the key ends in it.
fn shortest<'s>(parameter: &Parameter, key: usize, spelling: &'s str) -> &'s str {
    let Some((start, last)) = spelling.rsplit_once("::") else { return spelling };
    let is_variant = start.chars().all(|c| c.is_alphanumeric() || "_:".contains(c))
        && last.starts_with(char::is_uppercase)
        && last.contains(char::is_lowercase)
        && last.chars().all(char::is_alphanumeric);
    let is_rival = |form: &&Form| {
        let other = &form.cells[key].spelling;
        other != spelling && other.ends_with(last)
    };
    if is_variant && !parameter.written_forms().iter().any(is_rival) { last } else { spelling }
}

/// Every form, with the label that the user gave. A label names a value itself, not its aliases.
fn forms(parameter: &Parameter) -> Vec<(&Form, Option<&str>)> {
    let mut forms = Vec::new();
    for value in &parameter.values {
        let mut label = value.label.as_ref().map(|label| label.name.as_str());
        forms.extend(value.forms.iter().map(|form| (form, label.take())));
    }
    forms
}

fn by_form(parameter: &Parameter, names: Vec<String>) -> ByForm {
    let mut names = names.into_iter();
    parameter.values.iter().map(|value| names.by_ref().take(value.forms.len()).collect()).collect()
}

fn short_label(cell: &Cell) -> Option<String> {
    match (&cell.phrase.expr.node, cell.phrase.expr.literal()) {
        (_, Some(Literal::Text(text))) => names::is_plain_text(&text).then_some(text),
        (Node::Path(path), None) if is_variant(path) && !cell.spelling.contains(['<', '&']) => {
            path.last().cloned()
        }
        _ => None,
    }
}

/// Whether a path's last segment says enough, as in `Os::Linux` but not in `f64::MAX`.
fn is_variant(path: &[String]) -> bool {
    !matches!(path, [.., owner, _] if is_primitive(owner))
}

fn is_primitive(name: &str) -> bool {
    crate::syntax::Integer::named(name).is_some() || matches!(name, "f32" | "f64" | "char")
}

/// A form in snake case. An exact one also keeps paths, capitals, suffixes and punctuation.
fn form_words(form: &Form, is_exact: bool) -> String {
    let cell_words = |cell: &Cell| match cell.phrase.expr.literal() {
        Some(Literal::Text(text)) => text_words(&text, is_exact),
        _ => token_words(&cell.phrase.source.tokens, is_exact),
    };
    match &form.text {
        Some(text) => text_words(text, is_exact),
        None => join(form.cells.iter().map(cell_words)),
    }
}

fn token_words(tokens: &[Token], is_exact: bool) -> String {
    let words = tokens.iter().enumerate().map(|(index, token)| {
        let next = tokens.get(index + 1).map_or("", |next| &next.text);
        let is_prefix =
            index == 0 || matches!(tokens[index - 1].kind, TokenKind::Punct | TokenKind::Open);
        match token.kind {
            TokenKind::Word if next == "::" && !is_exact && !is_primitive(&token.text) => {
                String::new()
            }
            TokenKind::Word => snake_case(&token.text),
            TokenKind::Literal => literal_words(&token.text, is_exact),
            TokenKind::Punct if token.text == "-" && is_prefix => "neg".to_owned(),
            TokenKind::Punct if token.text == "&" && is_exact => "ref".to_owned(),
            TokenKind::Punct
                if is_exact && !matches!(&*token.text, "::" | "," | "." | "<" | ">") =>
            {
                text_words(&token.text, true)
            }
            TokenKind::Open if is_exact && matches!(next, ")" | "]") => "empty".to_owned(),
            _ => String::new(),
        }
    });
    join(words)
}

fn literal_words(text: &str, is_exact: bool) -> String {
    match Literal::parse(text) {
        Some(Literal::Text(text)) => text_words(&text, is_exact),
        Some(Literal::Char(character)) => text_words(&character.to_string(), is_exact),
        Some(Literal::Integer(number, Some(_))) if !is_exact => number.to_string(),
        Some(Literal::Integer(..)) => text.replace('_', "").to_lowercase().replace('\'', "_"),
        _ => snake_case(&text.replace('-', "_neg_")),
    }
}
