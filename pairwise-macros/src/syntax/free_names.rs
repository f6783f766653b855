//! The names that some code takes from around it, as far as its tokens show.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use crate::syntax::trees;
use quote::quote;

use crate::syntax::trees::{inside, is_punct, is_word, name, regrouped, replace_roots, stream};

/// The names in the tokens that may be variables or generic parameters, at any depth: not fields,
/// methods or the later segments of paths, but also those that a format string captures.
pub fn variables(tokens: TokenStream) -> Vec<String> {
    roots(places(tokens))
}

/// The same, each with the fields that follow it, as in `config.level`.
pub fn places(tokens: TokenStream) -> Vec<String> {
    names_unless(tokens, &|_| false)
}

fn roots(mut places: Vec<String>) -> Vec<String> {
    places.iter_mut().for_each(|place| place.truncate(place.find('.').unwrap_or(place.len())));
    places
}

/// The fields that some tokens begin with, as in `.size.0`, up to any method.
fn fields(mut tokens: &[TokenTree]) -> String {
    let mut path = String::new();
    while let [dot, field @ (TokenTree::Ident(_) | TokenTree::Literal(_)), rest @ ..] = tokens
        && is_punct(dot, '.')
        && !is_word(field, "await") && !rest.first().is_some_and(|next| {
        is_punct(next, ':')
            || matches!(next, TokenTree::Group(list) if list.delimiter() == Delimiter::Parenthesis)
    }) {
        path += &format!(".{}", field.to_string().trim_start_matches("r#"));
        tokens = rest;
    }
    path
}

/// The same without the names of modules, macros and fields, nor unless `may_be_called` those of functions.
/// An argument may share its name with any of those, or with a name that the tokens bind.
pub fn locals(tokens: TokenStream, may_be_called: bool) -> Vec<String> {
    roots(names_unless(without_bindings(&trees::flat(tokens)), &|after| match after {
        [TokenTree::Group(group), ..] => {
            !may_be_called && group.delimiter() == Delimiter::Parenthesis
        }
        [bang, TokenTree::Group(_), ..] => is_punct(bang, '!'),
        [colon, ..] => is_punct(colon, ':'),
        _ => false,
    }))
}

/// The tokens without the names that they bind, as `(1..4).map(|n| n * n)` does `n`.
fn without_bindings(tokens: &[TokenTree]) -> TokenStream {
    // The names that are hidden for the rest of the block, and for the rest of a closure.
    let (mut by_let, mut by_closure) = (Vec::new(), Vec::new());
    let (mut kept, mut pending, mut at) = (TokenStream::new(), Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        let opens_closure = is_punct(token, '|')
            && before.is_none_or(|previous| is_punct(previous, ',') || is_word(previous, "move"));
        at += 1;
        let pattern = |end| {
            &tokens[at..][..tokens[at..].iter().position(|next| is_punct(next, end)).unwrap_or(0)]
        };
        if opens_closure {
            by_closure.append(&mut variables(stream(pattern('|'))));
            at += pattern('|').len() + 1;
        } else if is_word(token, "let") && before.is_none_or(|previous| is_punct(previous, ';')) {
            pending = variables(stream(pattern('=')));
            at += pattern('=').len();
        } else {
            if is_punct(token, ';') {
                by_let.append(&mut pending);
            } else if is_punct(token, ',') {
                by_closure.clear();
            }
            let token = match token {
                TokenTree::Group(group) => {
                    regrouped(group, without_bindings(&inside(group))).into()
                }
                _ => token.clone(),
            };
            let is_bound =
                |root: &Ident| by_let.contains(&name(root)) || by_closure.contains(&name(root));
            kept.extend(replace_roots(token.into(), &mut |root| is_bound(root).then(|| quote!(_))));
        }
    }
    kept
}

/// `is_item` is given the tokens after a name.
fn names_unless(tokens: TokenStream, is_item: &dyn Fn(&[TokenTree]) -> bool) -> Vec<String> {
    let tokens = trees::flat(tokens);
    let mut names = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Ident(ident)
                if !continues_path(&tokens[..at]) && !is_item(&tokens[at + 1..]) =>
            {
                names.push(name(ident) + &fields(&tokens[at + 1..]))
            }
            TokenTree::Group(group) => names.extend(names_unless(group.stream(), is_item)),
            TokenTree::Literal(literal) => {
                for after_brace in literal.to_string().replace("{{", "").split('{').skip(1) {
                    let inside = after_brace.split('}').next().unwrap_or_default();
                    let (value, options) = inside.split_once(':').unwrap_or((inside, ""));
                    let widths = options.split_terminator('$').filter(|_| options.contains('$'));
                    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
                    names.extend(
                        widths
                            .filter_map(|w| w.rsplit(is_separator).next())
                            .chain([value])
                            .map(str::to_owned),
                    );
                }
            }
            _ => {}
        }
    }
    names
}

/// Whether an identifier after these tokens is a field, a method or a later segment of a path.
fn continues_path(before: &[TokenTree]) -> bool {
    match before {
        [.., first, last] if is_punct(last, ':') => is_punct(first, ':'),
        [.., first, last] => is_punct(last, '.') && !is_punct(first, '.'),
        _ => false,
    }
}
