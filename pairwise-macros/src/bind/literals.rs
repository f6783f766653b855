//! Lets rustc find a literal that is too large for a type that the macro cannot see.
//!
//! Its `overflowing_literals` lint passes over a literal that a macro made, as for a range, or that
//! came from another crate's model. The value would wrap in silence. So such a literal is given the
//! standing of the user's own function, and keeps its place in the source.

use proc_macro2::{Span, TokenTree};

use super::spec::{Column, Spec};
use crate::ast::function::{referent, type_name};
use crate::syntax::{Literal, Node, Primitive, trees};

pub fn expose(spec: &mut Spec) {
    let is_known = |ty| type_name(referent(ty)).is_some_and(|ty| Primitive::named(&ty).is_some());
    let is_hidden = |column: &Column| match spec.type_of(*column) {
        Some(ty) => !is_known(ty),
        None => spec.fields.iter().any(|field| field.1 == *column),
    };
    let columns: Vec<_> = spec.all_columns().into_iter().filter(is_hidden).collect();
    let context = spec.function.signature.ident.span();
    for Column { parameter, key } in columns {
        let mut cells = Vec::new();
        for value in &mut spec.parameters[parameter].values {
            cells.extend(value.forms.iter_mut().map(|form| &mut form.cells[key]));
        }
        // The two ends of a range are enough, and an error for each value would be noise.
        let (mut least, mut greatest) = (i128::MAX, i128::MIN);
        for cell in &cells {
            if let Node::Literal(Literal::Integer(number, _)) = cell.phrase.expr.node {
                (least, greatest) = (least.min(number), greatest.max(number));
            }
        }
        for cell in cells {
            let is_suspect = match cell.phrase.expr.node {
                Node::Literal(Literal::Integer(number, _)) => number == least || number == greatest,
                _ => cell.phrase.source.tokens.iter().any(|token| may_overflow(&token.text)),
            };
            if is_suspect {
                adopt(&mut cell.code, context);
            }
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

fn adopt(tokens: &mut [TokenTree], context: Span) {
    for index in 0..tokens.len() {
        match &tokens[index] {
            TokenTree::Group(group) => {
                let mut inside = trees::inside(group);
                adopt(&mut inside, context);
                tokens[index] = trees::regrouped(group, trees::stream(&inside)).into();
            }
            TokenTree::Literal(literal) if may_overflow(&literal.to_string()) => {
                let has_sign = index > 0 && trees::is_punct(&tokens[index - 1], '-');
                let number = &mut tokens[index - usize::from(has_sign)..=index];
                number
                    .iter_mut()
                    .for_each(|token| token.set_span(token.span().resolved_at(context)));
            }
            _ => {}
        }
    }
}
