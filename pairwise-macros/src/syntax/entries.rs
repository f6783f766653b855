//! Finds where the entries of an attribute, and the values of a list, begin and end.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::quote;

use super::trees::{inside, is_punct, is_word, stream};
use crate::error::Site;

/// Splits `key = value`, where the key is one token.
pub fn assignment(tokens: &[TokenTree]) -> Option<(&TokenTree, &[TokenTree])> {
    let [key, TokenTree::Punct(equals), value @ ..] = tokens else { return None };
    let is_longer_operator = equals.spacing() == Spacing::Joint
        && value.first().is_some_and(|next| is_punct(next, '=') || is_punct(next, '>'));
    (equals.as_char() == '=' && !is_longer_operator).then_some((key, value))
}

/// An entry whose key, if it is a field such as `config.level`, has been made one token.
pub fn with_whole_key(entry: &[TokenTree]) -> Vec<TokenTree> {
    let start =
        2 * entry.as_chunks::<2>().0.iter().take_while(|pair| is_punct(&pair[0], '#')).count();
    let is_field = |pair: &&[TokenTree; 2]| {
        is_punct(&pair[0], '.') && matches!(pair[1], TokenTree::Ident(_) | TokenTree::Literal(_))
    };
    let end = start
        + 1
        + 2 * entry
            .get(start + 1..)
            .unwrap_or_default()
            .as_chunks::<2>()
            .0
            .iter()
            .take_while(is_field)
            .count();
    let mut entry = entry.to_vec();
    if end > start + 1 && matches!(entry[start], TokenTree::Ident(_)) {
        let mut key = Group::new(Delimiter::None, stream(&entry[start..end]));
        key.set_span(entry[end - 1].span());
        entry.splice(start..end, [key.into()]);
    }
    entry
}

/// Splits the arguments of an attribute at commas, but not within `Map<K, V>`.
pub fn split_entries(tokens: &[TokenTree]) -> Vec<&[TokenTree]> {
    let mut entries: Vec<&[TokenTree]> = Vec::new();
    let mut start = 0;
    let mut open_angles = 0usize;
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Punct(punct) = token else { continue };
        match punct.as_char() {
            '<' => open_angles += 1,
            '>' => open_angles = open_angles.saturating_sub(1),
            ',' if open_angles == 0 || !closes_angle(&tokens[index + 1..]) => {
                entries.push(&tokens[start..index]);
                (start, open_angles) = (index + 1, 0);
            }
            _ => {}
        }
    }
    entries.push(&tokens[start..]);
    entries.retain(|entry| !entry.is_empty());
    entries
}

/// Whether a `>` comes soon, and before the `=`, `in` or `where` of the next entry.
fn closes_angle(tokens: &[TokenTree]) -> bool {
    let begins_entry = |t| is_punct(t, '=') || is_word(t, "where") || is_word(t, "in");
    let decisive = tokens.iter().take(64).find(|t| is_punct(t, '>') || begins_entry(t));
    decisive.is_some_and(|token| is_punct(token, '>'))
}

/// What a value is written as.
#[derive(Clone, Copy, PartialEq)]
pub enum Grammar {
    Expression,
    Type,
}

/// The number of tokens in the expression or type that `tokens` begin with. It ends at the first
/// comma before which it is whole, so `|a, b| a + b` and `Map<K, V>` are each one value.
pub fn value_length(tokens: &[TokenTree], grammar: Grammar) -> syn::Result<usize> {
    /// A longer value is left for rustc to check, since syn might overflow the stack on it.
    const LONGEST_CHECKED: usize = 64;
    let mut first_failure = None;
    let commas = (0..tokens.len()).filter(|&index| is_punct(&tokens[index], ','));
    for end in commas.chain([tokens.len()]) {
        let value = &tokens[..end];
        let has_comma = first_failure.is_some();
        if is_atom(value) || (end > LONGEST_CHECKED && (!has_comma || ends_in_group(value))) {
            return Ok(end);
        }
        if end > LONGEST_CHECKED {
            break;
        }
        match check_outline(value, grammar) {
            Ok(()) => return Ok(end),
            Err(error) => drop(first_failure.get_or_insert(error)),
        }
        if !value.iter().any(|token| is_punct(token, '<') || is_punct(token, '|')) {
            break;
        }
    }
    first_failure.map_or(Ok(tokens.len()), Err)
}

fn ends_in_group(tokens: &[TokenTree]) -> bool {
    matches!(tokens.last(), Some(TokenTree::Group(_)))
}

/// Whether the tokens are one token or a plain path. Most values are, and need no parser.
fn is_atom(tokens: &[TokenTree]) -> bool {
    match tokens {
        [only] => !matches!(only, TokenTree::Punct(_)),
        [TokenTree::Ident(_), a, b, TokenTree::Ident(_)] => is_punct(a, ':') && is_punct(b, ':'),
        _ => false,
    }
}

fn check_outline(tokens: &[TokenTree], grammar: Grammar) -> syn::Result<()> {
    let (result, expected) = match grammar {
        Grammar::Expression => (syn::parse2::<syn::Expr>(outline(tokens)).map(drop), "expression"),
        Grammar::Type => (syn::parse2::<syn::Type>(outline(tokens)).map(drop), "type"),
    };
    let message = |_| format!("this is not one {expected}; values are separated by commas");
    result.map_err(message).map_err(|message| Site::of(tokens).error(message))
}

/// The tokens with a placeholder for the contents of each group, which rustc checks later.
fn outline(tokens: &[TokenTree]) -> TokenStream {
    let hollow = |token: &TokenTree| match token {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::Brace => quote!({}),
            Delimiter::Bracket => quote!([x]),
            Delimiter::Parenthesis => quote!((x)),
            Delimiter::None => quote!(x),
        },
        _ => token.clone().into(),
    };
    tokens.iter().map(hollow).collect()
}

/// The tokens of an expression, ready to emit. rustc ignores the invisible groups that a
/// procedural macro returns, so `$sum * 2` needs real parentheses to keep its meaning.
pub fn expression(tokens: &[TokenTree]) -> Vec<TokenTree> {
    let protect = |token: &TokenTree| match token {
        TokenTree::Group(group) if tokens.len() > 1 && needs_parentheses(group) => {
            Group::new(Delimiter::Parenthesis, group.stream()).into()
        }
        _ => token.clone(),
    };
    tokens.iter().map(protect).collect()
}

fn needs_parentheses(group: &Group) -> bool {
    use syn::Expr::{Binary, Cast, Closure, Range, Unary};
    if group.delimiter() != Delimiter::None {
        return false;
    }
    let tokens = inside(group);
    tokens.len() > 64
        || matches!(
            syn::parse2(outline(&tokens)),
            Ok(Binary(_) | Cast(_) | Closure(_) | Range(_) | Unary(_))
        )
}
