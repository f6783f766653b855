//! Tokens, and the subset of Rust's expressions that the macro understands, in constraints and in values.

mod code;
mod constant;
mod entries;
mod foreign;
pub mod free_names;
mod lexer;
mod literal;
mod parser;
mod source;
mod spelling;
mod token;
mod tree;
pub mod trees;

pub use code::generated;
pub use constant::NoValue;
pub use entries::{Grammar, assignment, expression, split_entries, value_length, with_whole_key};
pub use literal::{Integer, Literal, Primitive};
pub use parser::VIEWS;
pub use source::Source;
pub use token::{Token, TokenKind};
pub use tree::{Binary, Expr, Node, Path};

/// A piece of source and its tree.
pub struct Phrase {
    pub source: Source,
    pub expr: Expr,
}

impl Phrase {
    /// Reads a condition, quoted or not, which may follow `when =`.
    pub fn condition(tokens: &[proc_macro2::TokenTree], is_when: bool) -> syn::Result<Self> {
        let source = Source { is_when, ..Source::from_trees(tokens).unquoted()? };
        match parser::parse(&source) {
            Ok(expr) => Ok(Self { source, expr }),
            Err(error) => Err(foreign::explain(&source)
                .or_else(|| foreign::other_rust(&source))
                .unwrap_or(error)),
        }
    }

    /// Reads a value. One that is outside the subset is known by its spelling alone.
    pub fn value(tokens: &[proc_macro2::TokenTree]) -> Self {
        let source = Source::from_trees(tokens);
        let expr = parser::parse(&source).unwrap_or_else(|_| {
            let at = 0..source.tokens.len();
            Expr { node: Node::Opaque(source.spelling(&at)), at }
        });
        Self { source, expr }
    }

    /// Tokens that the macro wrote for a value that it already has.
    pub fn known(tokens: &[proc_macro2::TokenTree], literal: Literal) -> Self {
        let source = Source::from_trees(tokens);
        let expr = Expr { node: Node::Literal(literal), at: 0..source.tokens.len() };
        Self { source, expr }
    }

    /// Whether it only compares and calculates, and so has the same value whenever it is evaluated.
    pub fn is_pure(&self) -> bool {
        // `*LIMIT` may start a lazy static, and a `*` leaves no node.
        let is_lazy = |[star, name]: &[Token; 2]| {
            star.text == "*" && name.text.starts_with(char::is_uppercase)
        };
        self.expr.is_pure() && !self.source.tokens.array_windows().any(is_lazy)
    }

    pub fn spelling(&self) -> String {
        self.source.spelling(&(0..self.source.tokens.len()))
    }
}
