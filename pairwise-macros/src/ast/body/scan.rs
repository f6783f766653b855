//! Searches tokens rather than a syntax tree, so that it also sees into the arguments of macros.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenTree};

use crate::syntax;
use crate::syntax::trees::{self, is_punct, is_word};

/// The beginnings of the names of macros that are known to hold no `return` of their own.
const PLAIN_MACROS: [&str; 11] = [
    "assert",
    "debug_assert",
    "dbg",
    "eprint",
    "format",
    "matches",
    "panic",
    "print",
    "unreachable",
    "vec",
    "write",
];

/// The first `return` that leaves the function and need not fail the test.
pub fn first_return(tokens: &[TokenTree]) -> Option<Span> {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        at += 1;
        match token {
            TokenTree::Ident(word) if word == "return" && !is_error(&tokens[at..]) => {
                return Some(word.span());
            }
            TokenTree::Ident(name) if is_skipping_macro(name, &tokens[at..]) => {
                return Some(name.span());
            }
            // `fn(` is a type, and has no body.
            TokenTree::Ident(word)
                if word == "async"
                    || word == "fn" && matches!(tokens.get(at), Some(TokenTree::Ident(_))) =>
            {
                at += length_of_block_owner(&tokens[at..]);
            }
            TokenTree::Punct(bar) if bar.as_char() == '|' => {
                let is_double = bar.spacing() == Spacing::Joint
                    && tokens.get(at).is_some_and(|next| is_punct(next, '|'));
                let closure =
                    expects_operand(&tokens[..at - 1]).then(|| closure_length(&tokens[at..]));
                at += closure.flatten().unwrap_or(is_double.into());
            }
            TokenTree::Group(group) => {
                if let found @ Some(_) = first_return(&trees::inside(group)) {
                    return found;
                }
            }
            _ => {}
        }
    }
    None
}

/// Whether this calls a macro such as `skip_if!`, whose name is all that shows its `return`.
fn is_skipping_macro(name: &Ident, after: &[TokenTree]) -> bool {
    matches!(after, [bang, TokenTree::Group(_), ..] if is_punct(bang, '!'))
        && name.to_string().split('_').any(|word| matches!(word, "skip" | "return"))
}

/// Whether the tokens begin with `Err(`, by any path, and no method recovers from it.
pub fn is_error(tokens: &[TokenTree]) -> bool {
    // The value ends with its statement, or with its arm of a `match`.
    let value = syntax::split_entries(tokens).first().copied().unwrap_or_default();
    let mut rest = value.iter().take_while(|token| !is_punct(token, ';'));
    if rest.any(|token| is_word(token, "or") || is_word(token, "or_else")) {
        return false;
    }
    let end = tokens
        .iter()
        .position(|t| matches!(t, TokenTree::Group(_)) || is_punct(t, ';') || is_punct(t, '<'));
    match &tokens[..end.unwrap_or(0)] {
        [] => match tokens.first() {
            Some(TokenTree::Group(group)) => {
                group.delimiter() != Delimiter::Bracket && is_error(&trees::inside(group))
            }
            _ => false,
        },
        path => {
            path.iter().all(|token| matches!(token, TokenTree::Ident(_)) || is_punct(token, ':'))
                && path
                    .iter()
                    .rfind(|token| !is_punct(token, ':'))
                    .is_some_and(|last| is_word(last, "Err"))
        }
    }
}

/// The rest of an `async` block or a function, or nothing if a closure follows.
fn length_of_block_owner(tokens: &[TokenTree]) -> usize {
    match tokens
        .iter()
        .position(|token| is_block(token) || is_punct(token, ';') || is_punct(token, '|'))
    {
        Some(end) if !is_punct(&tokens[end], '|') => end + 1,
        _ => 0,
    }
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

/// Whether a `|` after these tokens would open a closure, and not be an operator.
fn expects_operand(before: &[TokenTree]) -> bool {
    match before {
        [] => true,
        [.., equals, arrow] if is_punct(arrow, '>') => is_punct(equals, '='),
        [.., TokenTree::Punct(last)] => !matches!(last.as_char(), '?' | '>' | '.'),
        [.., last] => ["async", "move", "static"].iter().any(|word| is_word(last, word)),
    }
}

/// The tokens of a closure after its first `|`, or `None` if that `|` begins a pattern.
fn closure_length(tokens: &[TokenTree]) -> Option<usize> {
    let is_arrow = |pair: &[TokenTree]| is_punct(&pair[0], '=') && is_punct(&pair[1], '>');
    let body = tokens.iter().position(|token| is_punct(token, '|'))? + 1;
    let has_type =
        matches!(&tokens[body..], [dash, arrow, ..] if is_punct(dash, '-') && is_punct(arrow, '>'));
    let is_end = |token| {
        if has_type { is_block(token) } else { is_punct(token, ',') || is_punct(token, ';') }
    };
    let end = tokens[body..].iter().position(is_end).map_or(tokens.len(), |end| body + end + 1);
    (!tokens[..end].windows(2).any(is_arrow)).then_some(end)
}

/// Whether the tokens call a macro that might hold a `return`.
pub fn calls_unknown_macro(tokens: &[TokenTree]) -> bool {
    (0..tokens.len()).any(|at| match &tokens[at..] {
        [TokenTree::Ident(name), bang, TokenTree::Group(_), ..] if is_punct(bang, '!') => {
            let name = name.to_string();
            name != "if" && !PLAIN_MACROS.iter().any(|start| name.starts_with(start))
        }
        [TokenTree::Group(group), ..] => calls_unknown_macro(&trees::inside(group)),
        _ => false,
    })
}
