//! The places where a test's body can return early, and so skip the values of its row.
//!
//! Only the first stage sees the body. It hands the second this summary, which stays the same while
//! the rest of the body is edited.

mod scan;
mod statements;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use crate::syntax::trees;
pub use statements::summarize;

#[derive(Default)]
pub struct Body {
    /// Its `use` items, which the guards' conditions may need.
    pub imports: TokenStream,
    /// Whether it calls a macro that might hold a `return`.
    pub has_unknown_macros: bool,
    pub exits: Vec<Exit>,
}

/// A `return` that need not fail the test.
///
/// An *input* is an index into the function's arguments, followed by its type and const parameters.
pub struct Exit {
    pub keyword: Span,
    /// The condition under which it is taken, if it is in a *guard*: an `if` at the top of the body.
    pub guard: Vec<TokenTree>,
    /// The inputs that the body has used by then.
    pub possible: Vec<usize>,
    /// Those of them that reach its condition, directly or through local variables.
    pub likely: Vec<usize>,
}

impl ToTokens for Body {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { imports, has_unknown_macros, exits } = self;
        tokens.extend(quote!({ #imports } #has_unknown_macros));
        for Exit { keyword, guard, possible, likely } in exits {
            tokens.extend(quote_spanned!(*keyword=> return));
            tokens.extend(quote!({ #(#guard)* } { #(#possible)* } { #(#likely)* }));
        }
    }
}

impl Body {
    /// Reads back what [`to_tokens`](ToTokens::to_tokens) wrote.
    pub fn from_tokens(tokens: &[TokenTree]) -> Option<Self> {
        let inside = |token: &TokenTree| match token {
            TokenTree::Group(group) => Some(trees::inside(group)),
            _ => None,
        };
        let inputs = |token| -> Option<Vec<usize>> {
            inside(token)?
                .iter()
                .map(|n| n.to_string().trim_end_matches("usize").parse().ok())
                .collect()
        };
        let [imports, has_unknown_macros, rest @ ..] = tokens else { return None };
        let mut exits = Vec::new();
        for exit in rest.chunks(4) {
            let [keyword, guard, possible, likely] = exit else { return None };
            let (guard, possible, likely) = (inside(guard)?, inputs(possible)?, inputs(likely)?);
            exits.push(Exit { keyword: keyword.span(), guard, possible, likely });
        }
        let has_unknown_macros = has_unknown_macros.to_string() == "true";
        Some(Self { imports: trees::stream(&inside(imports)?), has_unknown_macros, exits })
    }
}
