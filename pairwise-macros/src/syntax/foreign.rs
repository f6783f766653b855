//! Explains a rule that did not parse. It may be spelt as in PICT, ACTS, SQL or Python, or be Rust
//! that the macro does not read.

use proc_macro2::Span;
use quote::quote;

use super::{Source, Token, TokenKind, parser};
use crate::error::abridged;

/// An error on the first foreign token, which shows the Rust for it.
pub fn explain(source: &Source) -> Option<syn::Error> {
    let tokens = &source.tokens;
    if let Some(index) = tokens.windows(3).position(begins_option) {
        return Some(source.error(&(index + 1..index + 2), "expected `,` before this"));
    }
    let (index, advice) = (0..tokens.len()).find_map(|i| Some((i, advice(tokens, i)?)))?;
    let rust = translate(tokens).map_or(advice, |whole| format!("`{whole}`"));
    let found = abridged(&tokens[index].text, 100);
    let message = format!("constraints are written as in Rust, without `{found}`; write {rust}");
    Some(source.error(&(index..index + 1), message))
}

/// An error that shows the `where` to write, if the rule is an expression apart from its `=>`.
pub fn other_rust(source: &Source) -> Option<syn::Error> {
    // syn could overflow the stack on a long one.
    let tokens = Some(&source.tokens).filter(|tokens| tokens.len() <= 128)?;
    let (mut depth, mut arrows) = (0, Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        depth +=
            i32::from(token.kind == TokenKind::Open) - i32::from(token.kind == TokenKind::Close);
        if depth == 0 && token.text == "=>" {
            arrows.push((index..index + 1, quote!(||)));
        }
    }
    let all = 0..tokens.len();
    syn::parse2::<syn::Expr>(source.code(&all, &arrows)).ok()?;
    Some(source.error(&all, source.with_where_advice("the macro cannot read this")))
}

/// What to write in place of a token, if it is foreign.
fn advice(tokens: &[Token], index: usize) -> Option<String> {
    let text = tokens[index].text.as_str();
    let advice = match text.to_lowercase().as_str() {
        "if" if text == "if" && !tokens.iter().any(is_then) => return None,
        "if" | "then" => "`a => b`, or `if a { b } else { c }`",
        "not" => "`!(..)`",
        "in" => "`matches!(parameter, A | B)`",
        "like" => "`starts_with`, `ends_with` or `contains`",
        "=" if tokens[..index].iter().any(|token| token.text == "let") => return None,
        _ => return replacement(&tokens[index]).map(|rust| format!("`{rust}`")),
    };
    Some(advice.to_owned())
}

/// Whether this is the end of an operand and then `name =`, as when a comma is missing.
fn begins_option(window: &[Token]) -> bool {
    let is_keyword = |token: &Token| {
        replacement(token).is_some()
            || matches!(&*token.text.to_lowercase(), "if" | "else" | "let" | "not")
    };
    matches!(window, [end, name, equals] if equals.text == "="
        && name.kind == TokenKind::Word
        && ends_operand(end)
        && !is_keyword(end))
}

fn is_then(token: &Token) -> bool {
    token.text.eq_ignore_ascii_case("then")
}

fn ends_operand(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Word | TokenKind::Literal | TokenKind::Close)
}

fn replacement(token: &Token) -> Option<String> {
    if let Some(text) = token.text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        return (text.chars().count() != 1 && !text.starts_with('\\')).then(|| format!("{text:?}"));
    }
    let rust = match token.text.to_lowercase().as_str() {
        "=" | "===" | "is" => "==",
        "<>" | "!==" | "xor" => "!=",
        "and" => "&&",
        "or" => "||",
        "then" | "->" | "implies" => "=>",
        _ => return None,
    };
    Some(rust.to_owned())
}

/// The whole constraint in Rust, when changing it token by token is enough.
fn translate(tokens: &[Token]) -> Option<String> {
    // These bind differently from the Rust that would replace them, or may be Rust already.
    let is_unsafe = |t: &Token| matches!(&*t.text.to_lowercase(), "not" | "xor" | "else");
    if tokens.len() > 60 || tokens.iter().any(is_unsafe) {
        return None;
    }
    let mut words = Vec::new();
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        rest = after;
        match (token.text.to_lowercase().as_str(), after) {
            ("if" | ";", _) => {}
            ("[", [name, close, after @ ..])
                if name.kind == TokenKind::Word && close.text == "]" =>
            {
                words.push(name.text.clone());
                rest = after;
            }
            _ => words.push(replacement(token).unwrap_or_else(|| token.text.clone())),
        }
    }
    let source = Source::from_text(words.join(" "), Span::call_site()).ok()?;
    parser::parse(&source).ok()?;
    Some(source.spelling(&(0..source.tokens.len())))
}
