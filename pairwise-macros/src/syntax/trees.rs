//! Taking token trees apart without syn, whose parsers recurse once for each operator.

use pairwise_core::limits;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::TokenStreamExt;
use syn::Error;

/// Refuses nesting that would overflow the stack of anything that recurses on groups.
pub fn check_nesting(stream: TokenStream) -> syn::Result<()> {
    let mut open = vec![stream.into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) if open.len() > limits::NESTING => {
                return Err(Error::new(group.span_open(), too_deep()));
            }
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Ok(())
}

pub fn too_deep() -> String {
    format!("this is nested more than {} levels deep, which is the limit", limits::NESTING)
}

pub fn inside(group: &Group) -> Vec<TokenTree> {
    flat(group.stream())
}

pub fn flat(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

/// Unlike extending one stream by another, this makes no call to the compiler.
pub fn append(stream: &mut TokenStream, mut tokens: &[TokenTree]) {
    while let [first, rest @ ..] = tokens {
        stream.append(first.clone());
        tokens = rest;
    }
}

pub fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

/// The tokens, out of the invisible group in which `macro_rules!` passes a fragment.
pub fn unwrapped(tokens: &[TokenTree]) -> Vec<TokenTree> {
    match delimited(tokens, Delimiter::None) {
        Some(group) => unwrapped(&inside(group)),
        None => tokens.to_vec(),
    }
}

/// The string that ends an attribute, such as `#[ignore = ".."]` or `#[should_panic(expected = "..")]`.
pub fn last_string(tokens: TokenStream) -> Option<syn::LitStr> {
    match tokens.into_iter().filter(|token| !matches!(token, TokenTree::Punct(_))).last()? {
        TokenTree::Group(group) => last_string(group.stream()),
        token => syn::parse2(token.into()).ok(),
    }
}

/// The group that is the only token, if it has this delimiter.
pub fn delimited(tokens: &[TokenTree], delimiter: Delimiter) -> Option<&Group> {
    match tokens {
        [TokenTree::Group(group)] if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

pub fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

/// An identifier without `r#`.
pub fn name(ident: &Ident) -> String {
    let text = ident.to_string();
    text.strip_prefix("r#").map(str::to_owned).unwrap_or(text)
}

/// Whether the identifier appears anywhere in the tokens.
pub fn mentions(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == word,
        TokenTree::Group(group) => mentions(group.stream(), word),
        _ => false,
    })
}

/// A group in the same place, with other contents.
pub fn regrouped(group: &Group, contents: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), contents);
    new.set_span(group.span());
    new
}

/// The tokens, all at one span.
pub fn respanned(tokens: TokenStream, span: Span) -> TokenStream {
    let respan = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), respanned(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(respan).collect()
}

/// Replaces the identifiers that begin a path, at any depth, where `replace` gives a replacement.
pub fn replace_roots(
    tokens: TokenStream,
    replace: &mut dyn FnMut(&Ident) -> Option<TokenStream>,
) -> TokenStream {
    let mut output = TokenStream::new();
    let mut colons = 0;
    for token in tokens {
        let is_root = colons < 2;
        colons = if is_punct(&token, ':') { colons + 1 } else { 0 };
        output.extend(match &token {
            TokenTree::Ident(ident) if is_root => replace(ident).unwrap_or_else(|| token.into()),
            TokenTree::Group(group) => {
                TokenTree::from(regrouped(group, replace_roots(group.stream(), replace))).into()
            }
            _ => token.into(),
        });
    }
    output
}
