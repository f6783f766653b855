//! A flat list of tokens, which is the same for quoted and unquoted source.

use std::fmt::Display;
use std::ops::Range;

use pairwise_core::internal;
use proc_macro2::{Delimiter, Spacing, Span, TokenTree};

use super::token::{OPERATORS, Token, TokenKind};
use super::{Literal, lexer, spelling};
use crate::error::{Site, abridged, caret_lines};
use crate::syntax::trees;

pub struct Source {
    pub tokens: Vec<Token>,
    pub site: Site,
    pub(super) quoted: Option<String>,
    /// Whether it follows `when =`.
    pub(super) is_when: bool,
}

impl Source {
    pub(super) fn from_trees(trees: &[TokenTree]) -> Self {
        let mut tokens = Vec::new();
        flatten(&trees::unwrapped(trees), &mut tokens);
        Self { tokens, site: Site::of(trees), quoted: None, is_when: false }
    }

    pub(super) fn from_text(text: String, span: Span) -> syn::Result<Self> {
        match lexer::lex(&text, span) {
            Ok(tokens) => {
                Ok(Self { tokens, site: span.into(), quoted: Some(text), is_when: false })
            }
            Err((bytes, message)) => {
                Err(syn::Error::new(span, format!("{message}{}", caret_lines(&text, bytes))))
            }
        }
    }

    /// The source inside the string literal that this is, if it is one.
    pub(super) fn unquoted(self) -> syn::Result<Self> {
        if let [Token { kind: TokenKind::Literal, text, span, .. }] = &*self.tokens
            && let Some(Literal::Text(text)) = Literal::parse(text)
        {
            return Self::from_text(text, *span);
        }
        Ok(self)
    }

    /// Some tokens, laid out as rustfmt would.
    pub fn spelling(&self, at: &Range<usize>) -> String {
        spelling::spell(&self.tokens[at.clone()])
    }

    /// Some tokens, short enough for a message.
    pub fn excerpt(&self, at: &Range<usize>) -> String {
        abridged(&self.spelling(at), 100)
    }

    /// All the tokens, at a length that a message can quote.
    pub fn whole(&self) -> String {
        const LONGEST: usize = 300;
        abridged(&self.spelling(&(0..self.tokens.len().min(LONGEST + 1))), LONGEST)
    }

    /// A message about a rule that is beyond the macro, and then what to do with it.
    pub fn with_where_advice(&self, message: impl Display) -> String {
        format!("{message}\nyou can {}", internal::where_advice(&self.whole(), self.is_when))
    }

    /// An error on some tokens, or on the last one when they are past the end.
    pub fn error(&self, at: &Range<usize>, message: impl Display) -> syn::Error {
        let Some(end) = self.tokens.len().checked_sub(1) else { return self.site.error(message) };
        let first = &self.tokens[at.start.min(end)];
        let last = &self.tokens[at.end.saturating_sub(1).max(at.start).min(end)];
        match &self.quoted {
            Some(text) => {
                let carets = caret_lines(text, first.bytes.start..last.bytes.end);
                self.site.error(format!("{message}{carets}"))
            }
            None => Site(first.span, last.span).error(message),
        }
    }
}

fn flatten(trees: &[TokenTree], tokens: &mut Vec<Token>) {
    let token = |kind, text: String, span| Token { kind, text, span, bytes: 0..0, tree: None };
    let mut is_joined = false;
    for tree in trees {
        match tree {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::None => ("", ""),
                };
                let inside = trees::inside(group);
                // A path or a literal needs no grouping, and may continue: `$ty::MAX`.
                let is_operator = |t: &_| matches!(t, TokenTree::Punct(p) if p.as_char() != ':');
                if open.is_empty() && !inside.iter().any(is_operator) {
                    flatten(&inside, tokens);
                } else {
                    tokens.push(token(TokenKind::Open, open.into(), group.span_open()));
                    flatten(&inside, tokens);
                    tokens.push(token(TokenKind::Close, close.into(), group.span_close()));
                }
            }
            TokenTree::Ident(ident) => match tokens.last_mut() {
                Some(last) if is_joined && last.text == "'" => {
                    *last = token(TokenKind::Word, format!("'{ident}"), last.span);
                }
                _ => tokens.push(token(TokenKind::Word, trees::name(ident), ident.span())),
            },
            TokenTree::Literal(literal) => {
                tokens.push(token(TokenKind::Literal, literal.to_string(), literal.span()));
            }
            TokenTree::Punct(punct) => match tokens.last_mut() {
                Some(last) if is_joined && extends(&last.text, punct.as_char()) => {
                    last.text.push(punct.as_char());
                }
                _ => tokens.push(token(TokenKind::Punct, punct.as_char().into(), punct.span())),
            },
        }
        if !matches!(tree, TokenTree::Group(_))
            && let Some(last) = tokens.last_mut()
        {
            last.tree = Some(tree.clone());
        }
        is_joined = matches!(tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
    }
}

fn extends(operator: &str, next: char) -> bool {
    OPERATORS.contains(&format!("{operator}{next}").as_str())
}
