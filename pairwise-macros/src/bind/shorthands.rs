//! Turns a `constraint` that names a parameter with `in` into Rust, for the test to evaluate.
//!
//! An operand that names only listed parameters is still read by the macro. In the others, a variant
//! becomes a pattern with its argument's type before it, and any other bare word is a label.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, PathArguments, Type};

use super::spec::{Column, RuleKind, Spec};
use crate::ast::attribute::{Key, RustRule, keys_of};
use crate::ast::function::{referent, type_name};
use crate::syntax::{self, Phrase, trees};

/// What such a constraint has besides its Rust.
#[derive(Default)]
pub struct Shorthands {
    /// The operands that the macro reads. The code knows each by its [`operand_name`]. One more
    /// after them says whether the rule is about a row, which may lack a field that they name.
    pub operands: Vec<Phrase>,
    /// Each parameter that it compares with a label, and that label.
    pub labels: Vec<(usize, String)>,
}

/// The variable that holds a value's index for each parameter, in a row chosen at run time.
pub fn cells() -> Ident {
    Ident::new("__cells", Span::mixed_site())
}

/// The variable for the values after `in`. In a runner it is a closure that makes them.
pub fn list_name(parameter: usize) -> Ident {
    format_ident!("__list_{parameter}", span = Span::mixed_site())
}

pub fn operand_name(rule: usize, operand: usize) -> Ident {
    format_ident!("__operand_{rule}_{operand}", span = Span::mixed_site())
}

/// `rule` is to be the next of the spec's evaluated ones.
pub(super) fn expand(spec: &Spec, rule: &RustRule, kind: RuleKind) -> (TokenStream, Shorthands) {
    let iterated = keys_of(&spec.parameters, |parameter| parameter.iterator.is_some());
    let mut expander = Expander {
        spec,
        iterated,
        reads_operands: kind == RuleKind::Constraint,
        found: Shorthands::default(),
    };
    let code = expander.condition(&trees::flat(rule.code.clone()));
    let (count, cells) = (expander.found.operands.len(), cells());
    let applies = operand_name(spec.evaluated.len(), count);
    (if count == 0 { code } else { quote!(!#applies.holds(#cells) || #code) }, expander.found)
}

struct Expander<'s> {
    spec: &'s Spec,
    iterated: Vec<Key>,
    /// Not in a `when`, where any operand may call the user's code.
    reads_operands: bool,
    found: Shorthands,
}

impl Expander<'_> {
    fn condition(&mut self, tokens: &[TokenTree]) -> TokenStream {
        let tokens = &*trees::unwrapped(tokens);
        if self.reads_operands
            && let Some(rule) =
                RustRule::read(tokens).ok().filter(|it| it.names(&self.iterated).is_none())
            && let Ok(operand) = Phrase::condition(&trees::flat(rule.code), false)
        {
            let name = operand_name(self.spec.evaluated.len(), self.found.operands.len());
            self.found.operands.push(operand);
            let cells = cells();
            return quote!(#name.holds(#cells));
        }
        if let Some(code) = self.branches(tokens) {
            return code;
        }
        let mut code = TokenStream::new();
        for operator in ["||", "&&"] {
            let mut rest = tokens;
            while let Some((operand, operator, after)) = split(rest, operator) {
                code.extend(self.condition(operand));
                trees::append(&mut code, operator);
                rest = after;
            }
            if !code.is_empty() {
                code.extend(self.condition(rest));
                return code;
            }
        }
        self.operand(tokens).unwrap_or_else(|| trees::stream(tokens))
    }

    /// `if`, which needs no `else` here.
    fn branches(&mut self, tokens: &[TokenTree]) -> Option<TokenStream> {
        let block = |token: &TokenTree| inside(std::slice::from_ref(token), Delimiter::Brace);
        let rest = tokens.split_first().filter(|(first, _)| trees::is_word(first, "if"))?.1;
        let (test, rest) = rest.split_at(rest.iter().position(|token| block(token).is_some())?);
        let mut branch = |tokens: &[TokenTree]| {
            Some(self.condition(&trees::flat(RustRule::read(tokens).ok()?.code)))
        };
        let otherwise = match &rest[1..] {
            [] => quote!(true),
            [_else, last] => branch(&block(last)?)?,
            [_else, chained @ ..] if trees::is_word(&chained[0], "if") => branch(chained)?,
            _ => return None,
        };
        let (test, then) = (branch(test)?, branch(&block(&rest[0])?)?);
        Some(quote!(if #test { #then } else { #otherwise }))
    }

    /// `None` if it is Rust as it stands.
    fn operand(&mut self, tokens: &[TokenTree]) -> Option<TokenStream> {
        if let Some((left, _, right)) = split(tokens, "==") {
            return self.equality(left, right);
        }
        if let Some((left, _, right)) = split(tokens, "!=") {
            return self.equality(left, right).map(|equality| quote!(!#equality));
        }
        let last = inside(&tokens[tokens.len().checked_sub(1)?..], Delimiter::Parenthesis)?;
        match tokens {
            [_] => Some(parenthesised(self.condition(&last))),
            [bang, rest @ ..] if trees::is_punct(bang, '!') => {
                self.operand(rest).map(|operand| quote!(!#operand))
            }
            [name, _bang, _] if trees::is_word(name, "matches") => {
                let (subject, rest) =
                    last.split_at(last.iter().position(|it| trees::is_punct(it, ','))?);
                let guard = rest.iter().position(|token| trees::is_word(token, "if"));
                let (pattern, guard) = rest[1..].split_at(guard.unwrap_or(rest.len()) - 1);
                let alternatives =
                    Vec::from_iter(pattern.split(|token| trees::is_punct(token, '|')));
                if guard.is_empty()
                    && alternatives.iter().all(|it| matches!(it, [word] if is_variant(word)))
                {
                    return self.any(subject, &alternatives);
                }
                let pattern = qualified(pattern, self.type_of(subject).as_ref());
                Some(quote!(::core::matches!(#(#subject)*, #pattern #(#guard)*)))
            }
            [list, _dot, method, _] if trees::is_word(method, "contains") => {
                let items = inside(std::slice::from_ref(list), Delimiter::Bracket)?;
                let subject =
                    last.split_first().filter(|(first, _)| trees::is_punct(first, '&'))?.1;
                self.any(subject, &syntax::split_entries(&items))
            }
            _ => None,
        }
    }

    fn any(&mut self, subject: &[TokenTree], values: &[&[TokenTree]]) -> Option<TokenStream> {
        let tests = Vec::from_iter(values.iter().map(|value| {
            self.equality(subject, value).unwrap_or_else(|| quote!(#(#subject)* == #(#value)*))
        }));
        (!tests.is_empty()).then(|| parenthesised(quote!(#(#tests)||*)))
    }

    /// Code that a `!` can go before.
    fn equality(&mut self, left: &[TokenTree], right: &[TokenTree]) -> Option<TokenStream> {
        if let (Some(lefts), Some(rights)) = (tuple(left), tuple(right))
            && lefts.len() == rights.len()
        {
            let tests = lefts
                .iter()
                .zip(&rights)
                .map(|(left, right)| self.condition(&trees::flat(quote!(#(#left)* == #(#right)*))));
            return Some(parenthesised(quote!(#(#tests)&&*)));
        }
        self.has_value(left, right).or_else(|| self.has_value(right, left)).or_else(|| {
            let [left, right] =
                [left, right].map(|side| match inside(side, Delimiter::Parenthesis) {
                    Some(inner) if ["==", "!="].iter().any(|it| split(&inner, it).is_some()) => {
                        parenthesised(self.condition(&inner))
                    }
                    _ if side.first().is_some_and(|it| trees::is_word(it, "matches")) => {
                        self.condition(side)
                    }
                    _ => trees::stream(side),
                });
            Some(parenthesised(quote!(#left == #right)))
        })
    }

    fn has_value(&mut self, subject: &[TokenTree], value: &[TokenTree]) -> Option<TokenStream> {
        let (column, ty) = (self.column(subject)?, self.type_of(subject));
        let parameter = &self.spec.parameters[column.parameter];
        if let [token @ TokenTree::Ident(word)] = value
            && let word = trees::name(word)
            && (parameter.iterator.is_some() && parameter.keys.len() == 1)
            && self.spec.arguments_named(std::slice::from_ref(&word)).is_empty()
            && !matches!(&*word, "true" | "false" | "None")
            && (word.starts_with(char::is_lowercase)
                || is_variant(token) && owner(ty.as_ref()).is_none())
        {
            let (list, cells, index) = (list_name(column.parameter), cells(), column.parameter);
            let code = quote!(#list.has_label(#cells[#index], #word));
            self.found.labels.push((index, word));
            return Some(code);
        }
        let code = qualified(value, ty.as_ref());
        let has_variant = value.iter().any(is_variant) || tuple(value).is_some();
        has_variant.then(|| match is_pattern(value) {
            true => quote!(::core::matches!(#(#subject)*, #code)),
            false => parenthesised(quote!(#(#subject)* == #code)),
        })
    }

    fn column(&self, mut subject: &[TokenTree]) -> Option<Column> {
        while let [TokenTree::Punct(sign), rest @ ..] = subject
            && "*&".contains(sign.as_char())
        {
            subject = rest;
        }
        let name = Key::read(subject)?.name;
        self.spec.column(&name).or_else(|| self.spec.column(name.strip_prefix('_')?))
    }

    /// The type of a parameter, or of a tuple of them.
    fn type_of(&self, subject: &[TokenTree]) -> Option<Type> {
        if let Some(items) = tuple(subject) {
            let types =
                items.iter().map(|item| self.type_of(item).map_or(quote!(_), |ty| quote!(#ty)));
            return syn::parse2(quote!((#(#types,)*))).ok();
        }
        let column = self.column(subject)?;
        let Some(ty) = self.spec.type_of(column).map(referent) else {
            // Of a field, only the name of its derived enum is known, which its variants start with.
            let parameter = &self.spec.parameters[column.parameter];
            let variant = &parameter.values.first()?.forms[0].cells[0].code;
            let [owner, _, _, _] = &**variant else { return None };
            return syn::parse2(owner.to_token_stream()).ok().filter(|_| parameter.part.is_some());
        };
        let is_generic =
            type_name(ty).is_some_and(|name| self.spec.function.is_type_parameter(&name));
        (!is_generic).then(|| ty.clone())
    }
}

/// A pattern or a value, with a path before each bare variant. Where the type is not known that is
/// `self::`, as a misspelt variant would otherwise bind anything.
fn qualified(tokens: &[TokenTree], ty: Option<&Type>) -> TokenStream {
    let (ty, mut code) = (ty.map(referent), TokenStream::new());
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        let is_colon = |at: Option<usize>| {
            at.and_then(|at| tokens.get(at)).is_some_and(|it| trees::is_punct(it, ':'))
        };
        let is_in_path =
            is_colon(at.checked_sub(1)) && is_colon(at.checked_sub(2)) || is_colon(Some(at + 1));
        match token {
            TokenTree::Ident(name) if is_variant(token) && !is_in_path => {
                let is_wrapper =
                    ["Some", "None", "Ok", "Err"].iter().any(|wrapper| name == wrapper);
                let is_struct = ty.and_then(type_name).is_some_and(|ty| *name == ty);
                let owner = (!is_wrapper && !is_struct).then(|| owner(ty).unwrap_or(quote!(self)));
                let owner = owner.map(|owner| trees::respanned(quote!(#owner::), name.span()));
                code.extend(quote!(#owner #name));
            }
            TokenTree::Group(group) => {
                let contents = trees::inside(group);
                let entries = syntax::split_entries(&contents);
                let is_whole = entries.len() == 1 && !matches!(before, Some(TokenTree::Ident(_)));
                let has_rest = entries
                    .iter()
                    .any(|it| it.len() == 2 && it.iter().all(|dot| trees::is_punct(dot, '.')));
                let part = |index: usize| match (ty?, before.map(TokenTree::to_string).as_deref()) {
                    (ty, Some("Some" | "Ok")) => type_argument(ty, 0),
                    (ty, Some("Err")) => type_argument(ty, 1),
                    (ty, _) if is_whole => Some(ty),
                    (Type::Tuple(tuple), _) if !has_rest => tuple.elems.iter().nth(index),
                    _ => None,
                };
                let parts =
                    entries.iter().enumerate().map(|(index, entry)| qualified(entry, part(index)));
                let comma = contents.last().filter(|last| trees::is_punct(last, ','));
                trees::regrouped(group, quote!(#(#parts),* #comma)).to_tokens(&mut code);
            }
            _ => token.to_tokens(&mut code),
        }
    }
    code
}

/// The path of a type that may have variants.
fn owner(ty: Option<&Type>) -> Option<TokenStream> {
    let Type::Path(ty) = ty? else { return None };
    let mut path = ty.path.clone();
    let last = path.segments.last_mut()?;
    last.arguments = PathArguments::None;
    (last.ident != "str" && last.ident != "String").then(|| path.to_token_stream())
}

fn type_argument(ty: &Type, index: usize) -> Option<&Type> {
    let Type::Path(ty) = ty else { return None };
    let PathArguments::AngleBracketed(list) = &ty.path.segments.last()?.arguments else {
        return None;
    };
    let GenericArgument::Type(argument) = list.args.iter().nth(index)? else { return None };
    Some(argument)
}

/// Whether Rust's conventions make a word a variant, and not a constant.
fn is_variant(token: &TokenTree) -> bool {
    let TokenTree::Ident(word) = token else { return false };
    let word = word.to_string();
    word.starts_with(char::is_uppercase)
        && (word.contains(char::is_lowercase) || word.matches(char::is_alphabetic).count() == 1)
}

/// Whether a value means the same as a pattern: it is all variants, numbers and `bool`s.
fn is_pattern(tokens: &[TokenTree]) -> bool {
    tokens.iter().enumerate().all(|(at, token)| match token {
        TokenTree::Ident(word) => {
            let is_field_or_module =
                tokens.get(at + 1).is_some_and(|next| trees::is_punct(next, ':'));
            is_variant(token) || is_field_or_module || word == "true" || word == "false"
        }
        TokenTree::Group(group) => is_pattern(&trees::inside(group)),
        TokenTree::Punct(sign) => ",:".contains(sign.as_char()) || sign.as_char() == '-' && at == 0,
        TokenTree::Literal(_) => true,
    })
}

/// What is before the first use of a two-character operator, the operator, and what is after it.
fn split<'t>(
    tokens: &'t [TokenTree],
    operator: &str,
) -> Option<(&'t [TokenTree], &'t [TokenTree], &'t [TokenTree])> {
    let at = (1..tokens.len()).find(|&at| {
        matches!(&tokens[at..], [TokenTree::Punct(first), TokenTree::Punct(second), ..]
            if first.spacing() == Spacing::Joint && operator.chars().eq([first.as_char(), second.as_char()]))
    })?;
    Some((&tokens[..at], &tokens[at..at + 2], &tokens[at + 2..]))
}

fn inside(tokens: &[TokenTree], delimiter: Delimiter) -> Option<Vec<TokenTree>> {
    trees::delimited(tokens, delimiter).map(trees::inside)
}

fn tuple(tokens: &[TokenTree]) -> Option<Vec<Vec<TokenTree>>> {
    let contents = inside(tokens, Delimiter::Parenthesis)?;
    let items = Vec::from_iter(syntax::split_entries(&contents).into_iter().map(<[_]>::to_vec));
    (items.len() > 1).then_some(items)
}

/// The parentheses are the macro's, so that no lint calls them needless.
fn parenthesised(code: TokenStream) -> TokenStream {
    quote!((#code))
}
