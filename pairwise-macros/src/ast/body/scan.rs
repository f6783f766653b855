//! Searches tokens rather than a syntax tree, so that it also sees into the arguments of macros.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};

use crate::syntax;
use crate::syntax::free_names;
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

/// The words without which a body has only one path.
const BRANCHING: [&str; 10] =
    ["and_then", "else", "for", "for_each", "if", "map", "match", "then", "try_for_each", "while"];

/// Whether a body is worth parsing, which is slow in an unoptimised build.
pub fn may_branch(tokens: &[TokenTree]) -> bool {
    let has_or = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.stream().into_iter().any(|inner| is_punct(&inner, '|')),
        _ => false,
    };
    tokens.iter().any(has_or)
        || find_word(tokens, &BRANCHING).is_some()
        || first_return(tokens).is_some()
}

fn find_word(tokens: &[TokenTree], words: &[&str]) -> Option<Span> {
    tokens.iter().find_map(|token| match token {
        TokenTree::Ident(word) => words.contains(&&*word.to_string()).then(|| word.span()),
        TokenTree::Group(group) => find_word(&trees::inside(group), words),
        _ => None,
    })
}

/// The first `break` or `continue`, unless the tokens have a loop that it may belong to.
pub fn first_loop_jump(tokens: &[TokenTree]) -> Option<Span> {
    let jump = find_word(tokens, &["break", "continue"]);
    jump.filter(|_| find_word(tokens, &["for", "loop", "while"]).is_none())
}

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
            name != "if" && !is_plain_macro(&name)
        }
        [TokenTree::Group(group), ..] => calls_unknown_macro(&trees::inside(group)),
        _ => false,
    })
}

fn is_plain_macro(name: &str) -> bool {
    PLAIN_MACROS.iter().any(|start| name.starts_with(start))
}

/// The block that a macro may run: its last argument, or all that is between its braces.
pub fn block_of_macro(call: &syn::Macro) -> Option<TokenStream> {
    if is_plain_macro(&call.path.segments.last()?.ident.to_string()) {
        return None;
    }
    if matches!(call.delimiter, syn::MacroDelimiter::Brace(_)) {
        return Some(call.tokens.clone());
    }
    match call.tokens.clone().into_iter().filter(|token| !is_punct(token, ',')).last()? {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    }
}

/// Whether the tokens call a function, a method or a macro, or wait for a result.
pub fn calls(tokens: &[TokenTree]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| match (token, &tokens[..at]) {
        (TokenTree::Group(group), before) => {
            let is_list = group.delimiter() == Delimiter::Parenthesis;
            let is_called = match before {
                [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => name != "matches",
                [.., TokenTree::Ident(name)] => {
                    is_list && !name.to_string().starts_with(char::is_uppercase)
                }
                [.., last] => {
                    is_list && (is_punct(last, '>') || matches!(last, TokenTree::Group(_)))
                }
                [] => false,
            };
            is_called || calls(&trees::inside(group))
        }
        _ => is_word(token, "await") || is_punct(token, '?'),
    })
}

/// Whether the tokens are `()` or `Ok(())`, by any path.
pub fn is_unit(tokens: &[TokenTree]) -> bool {
    let text = trees::stream(tokens).to_string().replace(' ', "");
    text == "()" || text.ends_with("(())") && text.contains("Ok")
}

/// Whether a condition may read a static or a file. One on `cfg!` or on `env` is about the machine.
pub fn may_read_state(condition: &TokenStream) -> bool {
    let is_constant = |name: &String| name.len() > 1 && !name.contains(char::is_lowercase);
    let tokens = trees::flat(condition.clone());
    find_word(&tokens, &["cfg", "env", "option_env"]).is_none()
        && (calls(&tokens) || free_names::variables(condition.clone()).iter().any(is_constant))
}

/// Where the `#[cfg]` is among the attributes that some code begins with.
pub fn leading_cfg(code: TokenStream) -> Option<Span> {
    let mut tokens = code.into_iter();
    while let (Some(pound), Some(TokenTree::Group(attribute))) = (tokens.next(), tokens.next())
        && is_punct(&pound, '#')
    {
        if attribute.stream().into_iter().next().is_some_and(|name| is_word(&name, "cfg")) {
            return Some(pound.span());
        }
    }
    None
}
