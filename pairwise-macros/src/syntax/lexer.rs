//! Splits a quoted constraint into tokens. rustc's lexer would lose their positions, reject the
//! spellings of other tools before we could explain them, and recurse on parentheses.

use std::ops::Range;

use proc_macro2::Span;

use super::token::{OPERATORS, Token, TokenKind};

type Fault = (Range<usize>, &'static str);

pub fn lex(text: &str, span: Span) -> Result<Vec<Token>, Fault> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        if rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, next)| next.trim_start());
            continue;
        }
        let (kind, length) = next(rest).ok_or((start..text.len(), "this string never ends"))?;
        let (token, after) = rest.split_at(length);
        let token = token.strip_prefix("r#").filter(|_| kind == TokenKind::Word).unwrap_or(token);
        let bytes = start..start + length;
        tokens.push(Token { kind, text: token.to_owned(), span, bytes, tree: None });
        rest = after.trim_start();
    }
    check_delimiters(&tokens)?;
    Ok(tokens)
}

/// The kind and length of the first token.
fn next(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let word = word_length(text);
    let after_word = &text[word..];
    Some(match &text[..word] {
        "r" | "br" if after_word.trim_start_matches('#').starts_with('"') => {
            (TokenKind::Literal, word + raw_string_length(after_word)?)
        }
        "r" if after_word.starts_with('#') => (TokenKind::Word, 2 + word_length(&text[2..])),
        "" | "b" | "c" if after_word.starts_with('"') => {
            (TokenKind::Literal, word + quoted_length(after_word, '"')?)
        }
        "" | "b" if after_word.starts_with('\'') => match quoted_length(after_word, '\'') {
            Some(length) => (TokenKind::Literal, word + length),
            None => (TokenKind::Word, word + 1 + word_length(&after_word[1..])),
        },
        "" => match first {
            '(' | '[' | '{' => (TokenKind::Open, 1),
            ')' | ']' | '}' => (TokenKind::Close, 1),
            _ => {
                let operator = OPERATORS.iter().find(|operator| text.starts_with(**operator));
                (TokenKind::Punct, operator.map_or(first.len_utf8(), |operator| operator.len()))
            }
        },
        _ if first.is_ascii_digit() => (TokenKind::Literal, number_length(text)),
        _ => (TokenKind::Word, word),
    })
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let mut length = word_length(text);
    if let Some(fraction) = text[length..].strip_prefix('.')
        && !fraction.starts_with(|c: char| c == '.' || c == '_' || c.is_alphabetic())
    {
        length += 1 + word_length(fraction);
    }
    let has_exponent = text[..length].ends_with(['e', 'E']) && !text.starts_with("0x");
    if has_exponent && text[length..].starts_with(['+', '-']) {
        length += 1 + word_length(&text[length + 1..]);
    }
    length
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (_, '\\') => drop(characters.next()),
            (index, c) if c == quote => return Some(index + 1),
            _ => {}
        }
    }
}

fn raw_string_length(text: &str) -> Option<usize> {
    let (hashes, contents) = text.split_once('"')?;
    Some(contents.find(&format!("\"{hashes}"))? + 2 * (hashes.len() + 1))
}

fn check_delimiters(tokens: &[Token]) -> Result<(), Fault> {
    let mut open = Vec::new();
    for token in tokens {
        if token.kind == TokenKind::Open {
            open.push(token);
        } else if token.kind == TokenKind::Close {
            let pair = (open.pop().map_or("", |opening| &opening.text), token.text.as_str());
            if !matches!(pair, ("(", ")") | ("[", "]") | ("{", "}")) {
                return Err((token.bytes.clone(), "this bracket closes nothing"));
            }
        }
    }
    open.pop().map_or(Ok(()), |token| Err((token.bytes.clone(), "this bracket is never closed")))
}
