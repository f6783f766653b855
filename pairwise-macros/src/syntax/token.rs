//! One token of a rule or a value, quoted or not.

use std::ops::Range;

use proc_macro2::{Span, TokenTree};

/// The operators of more than one character, each before its own prefixes.
pub const OPERATORS: [&str; 16] = [
    "..=", "===", "!==", "::", "==", "!=", "<=", ">=", "=>", "->", "&&", "||", "..", "<<", ">>",
    "<>",
];

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    Literal,
    Punct,
    /// An opening delimiter. That of an invisible group has no text.
    Open,
    Close,
}

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub text: String,
    pub span: Span,
    /// Its place in the string, when the source is quoted.
    pub bytes: Range<usize>,
    /// The tree that it ends with, when the source is not quoted.
    pub tree: Option<TokenTree>,
}
