//! The tokens of a rule.

use std::borrow::Cow;

use super::Dialect;
use crate::format::text::{Piece, quote};
use crate::{Comparison, Diagnostic, Kind, Operator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    /// A parameter's name in square brackets.
    Bracketed,
    String,
    /// A string or a bracket that is never closed.
    Unclosed,
    /// A bare name or a number.
    Word,
    Compare(Comparison),
    Arithmetic(Operator),
    And,
    Or,
    Not,
    Implies,
    Other(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub symbol: Symbol,
    pub piece: Piece<'t>,
}

/// The first token of `rest`. This works on bytes, because it runs unoptimised in the macro.
pub(super) fn first_token(rest: Piece, dialect: Dialect) -> Token {
    let rest = skip_blanks(rest, dialect);
    let (symbol, length) = match rest.text.as_bytes() {
        [] => (Symbol::End, 0),
        [b'"', ..] => enclosed(Symbol::String, rest.text, b'"'),
        [b'[', ..] => enclosed(Symbol::Bracketed, rest.text, b']'),
        bytes => match (operator(bytes, dialect), word_length(rest.text, dialect)) {
            (Some(found), _) => found,
            (None, 0) => (Symbol::Other(bytes[0]), first_length(rest.text)),
            (None, length) => (keyword(&rest.text[..length], dialect), length),
        },
    };
    Token { symbol, piece: rest.before(length) }
}

fn skip_blanks(mut rest: Piece, dialect: Dialect) -> Piece {
    loop {
        let length = match rest.text.as_bytes() {
            [b'#', ..] if dialect == Dialect::Pict => line_length(rest.text),
            [b'-', b'-', b' ', b'A'..=0xff, ..] if dialect == Dialect::Acts => {
                line_length(rest.text)
            }
            [0..=b' ', ..] => 1,
            [0x80..=0xff, ..] => rest.text.len() - rest.text.trim_start().len(),
            _ => 0,
        };
        if length == 0 {
            return rest;
        }
        rest = rest.after(length);
    }
}

/// The bytes of the first character.
fn first_length(text: &str) -> usize {
    text.chars().next().map_or(0, char::len_utf8)
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

fn enclosed(symbol: Symbol, text: &str, close: u8) -> (Symbol, usize) {
    match string_length(text, close) {
        Some(length) => (symbol, length),
        None => (Symbol::Unclosed, line_length(text)),
    }
}

fn operator(bytes: &[u8], dialect: Dialect) -> Option<(Symbol, usize)> {
    let is_acts = dialect == Dialect::Acts;
    Some(match bytes {
        [b'=', b'>', ..] if is_acts => (Symbol::Implies, 2),
        [b'&', b'&', ..] if is_acts => (Symbol::And, 2),
        [b'|', b'|', ..] if is_acts => (Symbol::Or, 2),
        [b'=', b'=', ..] if is_acts => (Symbol::Compare(Comparison::Equal), 2),
        [b'!', b'=', ..] if is_acts => (Symbol::Compare(Comparison::NotEqual), 2),
        [b'!' | b'~', ..] if is_acts => (Symbol::Not, 1),
        [b'=', b'=' | b'>', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] | [b'!', b'=', ..] => {
            (Symbol::Other(bytes[0]), 2)
        }
        [b'<', b'>', ..] => (Symbol::Compare(Comparison::NotEqual), 2),
        [b'<', b'=', ..] => (Symbol::Compare(Comparison::LessOrEqual), 2),
        [b'>', b'=', ..] => (Symbol::Compare(Comparison::GreaterOrEqual), 2),
        [b'=', ..] => (Symbol::Compare(Comparison::Equal), 1),
        [b'<', ..] => (Symbol::Compare(Comparison::Less), 1),
        [b'>', ..] => (Symbol::Compare(Comparison::Greater), 1),
        [b'+', ..] => (Symbol::Arithmetic(Operator::Add), 1),
        [b'-', ..] => (Symbol::Arithmetic(Operator::Subtract), 1),
        [b'*', ..] => (Symbol::Arithmetic(Operator::Multiply), 1),
        [b'/', ..] => (Symbol::Arithmetic(Operator::Divide), 1),
        [b'%', ..] => (Symbol::Arithmetic(Operator::Remainder), 1),
        _ => return None,
    })
}

fn word_length(text: &str, dialect: Dialect) -> usize {
    let bytes = text.as_bytes();
    let is_decimal =
        matches!(bytes, [b'0'..=b'9' | b'.', ..]) && !matches!(bytes, [_, b'x' | b'X', ..]);
    let mut length = 0;
    loop {
        length += match bytes[length..] {
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..]
                if is_decimal =>
            {
                2
            }
            [b'0'..=b'9' | b'.', ..] => 1,
            // PICT needs no space in `[A] = 1AND [B] = 2`.
            _ if is_decimal && dialect == Dialect::Pict => return length,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..] => 1,
            [0x80..=0xff, ..] if !text[length..].starts_with(char::is_whitespace) => {
                first_length(&text[length..])
            }
            _ => return length,
        };
    }
}

fn keyword(word: &str, dialect: Dialect) -> Symbol {
    match word.len() {
        _ if dialect == Dialect::Acts => Symbol::Word,
        2 if word.eq_ignore_ascii_case("OR") => Symbol::Or,
        3 if word.eq_ignore_ascii_case("AND") => Symbol::And,
        3 if word.eq_ignore_ascii_case("NOT") => Symbol::Not,
        _ => Symbol::Word,
    }
}

/// The length, with both delimiters, of the string that `text` starts with, if it ends on its line.
pub(in crate::format) fn string_length(text: &str, close: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut offset = 1;
    while offset < bytes.len() {
        match bytes[offset] {
            b'\\' => offset += 2,
            b'\n' | b'\r' => break,
            byte if byte == close => return Some(offset + 1),
            _ => offset += 1,
        }
    }
    None
}

/// The text between a string's delimiters. PICT has the escapes `\\`, `\"` and `\]`. We add
/// `\u{a}`, and not `\n` or `\t`, which are more often the start of a folder's name.
pub(in crate::format) fn unescape(string: Piece<'_>) -> Result<Cow<'_, str>, Diagnostic> {
    let mut rest = string.before(string.text.len() - 1).after(1);
    let mut text = String::new();
    while let Some(offset) = rest.text.find('\\') {
        text.push_str(&rest.text[..offset]);
        rest = rest.after(offset);
        let (character, length) = escape(rest.text).ok_or_else(|| {
            let escape = rest.before(1 + first_length(&rest.text[1..]));
            let message = format!("{} is no escape; write `\\\\` for `\\`", quote(escape.text));
            escape.error(Kind::Constraint, message)
        })?;
        text.push(character);
        rest = rest.after(length);
    }
    Ok(if text.is_empty() { rest.text.into() } else { (text + rest.text).into() })
}

fn escape(text: &str) -> Option<(char, usize)> {
    if let [_, byte @ (b'\\' | b'"' | b']'), ..] = text.as_bytes() {
        return Some((char::from(*byte), 2));
    }
    let (digits, _) = text.strip_prefix("\\u{")?.split_once('}')?;
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, digits.len() + 4))
}
