//! Lets rustc find a literal that is too large for a type that the macro cannot see.
//!
//! Its `overflowing_literals` lint passes over a literal that a macro made, as for a range, or that
//! came from another crate's model. The value would wrap in silence. So such a literal is given the
//! standing of the user's own function, and keeps its place in the source.

use proc_macro2::{Group, Span, TokenTree};

use super::{Column, Spec};
use crate::function::{referent, type_name};
use crate::syntax::{Literal, Node, Primitive};
use crate::trees;

pub fn expose(spec: &mut Spec) {
    let is_known = |ty| type_name(referent(ty)).is_some_and(|ty| Primitive::named(&ty).is_some());
    let columns = spec.types().into_iter().filter(|(_, ty)| !is_known(ty));
    let fields = spec.fields.iter().map(|&(_, column)| column);
    let columns: Vec<Column> = columns.map(|(column, _)| column).chain(fields).collect();
    let own = spec.function.signature.ident.span();
    for Column { parameter, key } in columns {
        let forms = spec.parameters[parameter].values.iter_mut().flat_map(|value| &mut value.forms);
        let mut numbers = Vec::new();
        for cell in forms.map(|form| &mut form.cells[key]) {
            match cell.phrase.expr.node {
                Node::Literal(Literal::Integer(number, _)) => numbers.push((number, cell)),
                _ if cell.phrase.source.tokens.iter().any(|token| may_overflow(&token.text)) => {
                    adopt(&mut cell.code, own);
                }
                _ => {}
            }
        }
        // The two ends of a range are enough, and an error for each value would be noise.
        let ends = [numbers.iter().map(|own| own.0).min(), numbers.iter().map(|own| own.0).max()];
        for (_, cell) in numbers.iter_mut().filter(|(number, _)| ends.contains(&Some(*number))) {
            adopt(&mut cell.code, own);
        }
    }
}

/// Whether a token is a number that some type is too small for.
fn may_overflow(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && match Literal::parse(text) {
            Some(Literal::Integer(number, _)) => number > i8::MAX.into(),
            Some(Literal::Float(number)) => number > f32::MAX.into(),
            _ => true,
        }
}

fn adopt(tokens: &mut [TokenTree], own: Span) {
    for index in 0..tokens.len() {
        match &tokens[index] {
            TokenTree::Group(group) => {
                let mut inside = trees::inside(group);
                adopt(&mut inside, own);
                let mut new = Group::new(group.delimiter(), trees::stream(&inside));
                new.set_span(group.span());
                tokens[index] = new.into();
            }
            TokenTree::Literal(literal) if may_overflow(&literal.to_string()) => {
                let has_sign = index > 0 && trees::is_punct(&tokens[index - 1], '-');
                let number = &mut tokens[index - usize::from(has_sign)..=index];
                number.iter_mut().for_each(|token| token.set_span(token.span().resolved_at(own)));
            }
            _ => {}
        }
    }
}
