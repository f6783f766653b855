//! Turns a piece of source back into tokens, for generated code to repeat.

use std::mem;
use std::ops::Range;

use crate::syntax::trees;
use proc_macro2::{Delimiter, Group, Punct, Spacing, Span, TokenStream, TokenTree};

use super::{Source, Token, TokenKind};

impl Source {
    /// Some tokens as [generated] code, with some ranges of them replaced.
    pub fn code(&self, at: &Range<usize>, edits: &[(Range<usize>, TokenStream)]) -> TokenStream {
        let (mut code, mut outer) = (TokenStream::new(), Vec::new());
        let mut index = at.start;
        while index < at.end {
            if let Some((range, new)) = edits.iter().find(|(range, _)| range.start == index) {
                code.extend(new.clone());
                index = range.end;
                continue;
            }
            let token = &self.tokens[index];
            index += 1;
            match token.kind {
                TokenKind::Open => outer.push(mem::take(&mut code)),
                TokenKind::Close => {
                    let is_continued = self.tokens.get(index).is_some_and(|next| next.text == "::");
                    let delimiter = match &*token.text {
                        "]" => Delimiter::Bracket,
                        "}" => Delimiter::Brace,
                        "" if is_continued => Delimiter::None,
                        // rustc would ignore an invisible group, and with it the precedence.
                        _ => Delimiter::Parenthesis,
                    };
                    let inside = mem::replace(&mut code, outer.pop().unwrap_or_default());
                    code.extend([placed(Group::new(delimiter, inside).into(), token.span)]);
                }
                _ => code.extend(self.trees(token).into_iter().map(|t| placed(t, token.span))),
            }
        }
        code
    }

    fn trees(&self, token: &Token) -> Vec<TokenTree> {
        let joint = |symbol| Punct::new(symbol, Spacing::Joint).into();
        match (&token.tree, token.kind) {
            (Some(last), TokenKind::Punct) => {
                let leading = token.text.chars().take(token.text.len() - 1);
                leading.map(joint).chain([last.clone()]).collect()
            }
            (Some(name), _) if token.text.starts_with('\'') && token.kind == TokenKind::Word => {
                vec![joint('\''), name.clone()]
            }
            (Some(tree), _) => vec![tree.clone()],
            (None, _) => {
                let text = &self.quoted.as_deref().unwrap_or_default()[token.bytes.clone()];
                trees::flat(text.parse::<TokenStream>().unwrap_or_default())
            }
        }
    }
}

/// A copy of the user's tokens that counts as the macro's, so that lints leave it alone. It keeps
/// its place in the source, where errors point. Names stay the user's, so that an editor can
/// rename them.
pub fn generated(tokens: TokenStream) -> TokenStream {
    let copy = |tree: TokenTree| match tree {
        TokenTree::Group(group) => {
            placed(Group::new(group.delimiter(), generated(group.stream())).into(), group.span())
        }
        _ => placed(tree.clone(), tree.span()),
    };
    tokens.into_iter().map(copy).collect()
}

fn placed(mut tree: TokenTree, span: Span) -> TokenTree {
    let is_name = matches!(tree, TokenTree::Ident(_));
    tree.set_span(if is_name { span } else { span.resolved_at(Span::call_site()) });
    tree
}
