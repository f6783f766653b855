//! The options that are written like calls.

use darling::FromMeta;
use pairwise_core::{Outcome, Strength};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};
use syn::{LitStr, Result};

use super::key::Key;
use super::settings::{self, Setting, SettingList};
use crate::error::{Site, abridged, suggest};
use crate::syntax::{self, Phrase, free_names, trees};

/// `include(parameter = value, ..)`
pub struct Include {
    pub cells: Vec<(Key, Phrase)>,
    /// The cells of parameters that are written with `in`, which the test evaluates.
    pub iterated: Vec<(Key, Vec<TokenTree>)>,
    pub site: Site,
}

/// `group(a, b, strength = 2)`, `submodel(a, b, strength = 2)` or `early_return(a, b)`
pub struct GroupRule {
    pub members: Vec<Key>,
    pub strength: Option<Strength>,
    pub site: Site,
    pub is_shared: bool,
}

/// `should_panic(when = .., expected = "..")`, `ignore(when = .., reason = "..")` or `invalid(when = ..)`
pub struct OutcomeRule {
    pub key: Ident,
    pub outcome: Outcome,
    pub condition: Phrase,
    /// The expected message, or the reason.
    pub text: Option<LitStr>,
    /// The condition, if it is for Rust to evaluate.
    pub rust: Option<RustRule>,
}

/// A condition that the test evaluates, as the macro cannot.
#[derive(Clone)]
pub struct RustRule {
    pub code: TokenStream,
    pub text: String,
    pub site: Site,
    /// Whether it may name values as a `constraint` does.
    pub has_shorthands: bool,
}

impl RustRule {
    /// Reads any Rust, quoted or not, with `a => b` for "if a, then b".
    pub fn read(tokens: &[TokenTree]) -> Result<Self> {
        let site = Site::of(tokens);
        let tokens = match settings::string(tokens) {
            Some(text) if is_too_deep(&text.value()) => return Err(site.error(trees::too_deep())),
            Some(text) => trees::flat(text.parse::<TokenStream>()?),
            None => syntax::expression(tokens),
        };
        if let [equals, rest @ ..] = &*tokens
            && trees::is_punct(equals, '=')
        {
            let rule = abridged(&Phrase::value(rest).spelling(), 200);
            return Err(site.error(format!("`where` takes no `=`; write `where {rule}`")));
        }
        let inside = trees::delimited(&tokens, Delimiter::Parenthesis).map(trees::inside);
        let code = without_implications(inside.as_ref().unwrap_or(&tokens));
        Ok(Self {
            code,
            text: abridged(&Phrase::value(&tokens).spelling(), 200),
            site,
            has_shorthands: false,
        })
    }

    /// The first of these keys that it names.
    pub fn names<'k>(&self, keys: &'k [Key]) -> Option<&'k Key> {
        let (names, text) =
            (free_names::locals(self.code.clone(), false), self.code.to_string().replace(' ', ""));
        let is_named = |key: &&Key| {
            let root = key.split().0;
            names.iter().any(|name| name == root || name.strip_prefix('_') == Some(root))
                && text.contains(&key.name)
        };
        keys.iter().find(is_named)
    }
}

/// The tokens with `!(a) || b` for each `a => b`, at the top or in parentheses that are no macro's.
fn without_implications(tokens: &[TokenTree]) -> TokenStream {
    let (mut code, mut operand, mut at) = (TokenStream::new(), TokenStream::new(), 0);
    while at < tokens.len() {
        let is_macro_input = matches!(&tokens[..at], [.., TokenTree::Ident(name), bang]
            if trees::is_punct(bang, '!') && name != "if");
        match &tokens[at..] {
            [equals, arrow, ..] if trees::is_punct(equals, '=') && trees::is_punct(arrow, '>') => {
                let premise = std::mem::take(&mut operand);
                code.extend(quote!(!(#premise) ||));
                at += 1;
            }
            [TokenTree::Group(group), ..]
                if group.delimiter() == Delimiter::Parenthesis && !is_macro_input =>
            {
                operand
                    .append(trees::regrouped(group, without_implications(&trees::inside(group))));
            }
            _ => operand.append(tokens[at].clone()),
        }
        at += 1;
    }
    quote!(#code #operand)
}

/// Whether parsing the text as tokens might overflow the stack.
fn is_too_deep(text: &str) -> bool {
    let mut depth = 0usize;
    text.chars().any(|character| {
        depth = (depth + usize::from("([{".contains(character)))
            .saturating_sub(")]}".contains(character).into());
        depth > pairwise_core::limits::NESTING
    })
}

impl Include {
    /// `iterated` are the keys that are written with `in`.
    pub fn read(entries: &[&[TokenTree]], site: Site, iterated: &[Key]) -> Result<Self> {
        let mut include = Self { cells: Vec::new(), iterated: Vec::new(), site };
        for entry in entries {
            let whole = syntax::with_whole_key(entry);
            let cell = syntax::assignment(&whole).filter(|(_, value)| !value.is_empty());
            let Some((Some(key), value)) =
                cell.map(|(key, value)| (Key::read(std::slice::from_ref(key)), value))
            else {
                return Err(Site::of(entry).error("expected `parameter = value`"));
            };
            if iterated.iter().any(|other| other.name == key.name) {
                include.iterated.push((key, syntax::expression(value)));
            } else {
                include.cells.push((key, Phrase::value(value)));
            }
        }
        Ok(include)
    }
}

/// What `group(..)` and `submodel(..)` take besides their parameters.
#[derive(FromMeta)]
struct GroupOptions {
    strength: Option<Setting<Strength>>,
}

impl GroupRule {
    pub fn read(entries: &[&[TokenTree]], site: Site, is_shared: bool) -> Result<Self> {
        let (mut members, mut options) = (Vec::new(), SettingList::default());
        for entry in entries {
            match (syntax::assignment(entry), Key::read(entry)) {
                (_, Some(member)) => members.push(member),
                (Some((TokenTree::Ident(key), value)), _) if key == "strength" => {
                    options.add(key, value, false)?
                }
                _ => {
                    return Err(
                        Site::of(entry).error("expected a parameter, or one `strength = N`")
                    );
                }
            }
        }
        let GroupOptions { strength } = options.read()?;
        Ok(Self { members, strength: strength.map(|setting| setting.value), site, is_shared })
    }
}

/// What `should_panic(..)`, `ignore(..)` and `invalid(..)` take between them.
#[derive(FromMeta)]
struct OutcomeOptions {
    #[darling(default, with = tokens, map = Some)]
    when: Option<Vec<TokenTree>>,
    expected: Option<Setting<LitStr>>,
    reason: Option<Setting<LitStr>>,
}

fn tokens(meta: &syn::Meta) -> darling::Result<Vec<TokenTree>> {
    Ok(trees::flat(meta.require_name_value()?.value.to_token_stream()))
}

impl OutcomeRule {
    /// `iterated` are the keys that are written with `in`.
    pub fn read(key: &Ident, entries: &[&[TokenTree]], iterated: &[Key]) -> Result<Self> {
        let (outcome, keys) = match key.to_string().as_str() {
            "ignore" => (Outcome::Ignored, &["when", "reason"][..]),
            "invalid" => (Outcome::Rejected, &["when"][..]),
            _ => (Outcome::Panics, &["when", "expected"][..]),
        };
        let (mut options, mut is_rust) = (SettingList::default(), false);
        for entry in entries {
            match (syntax::assignment(entry), entry) {
                (_, [TokenTree::Ident(name), value @ ..]) if name == "where" => {
                    is_rust = true;
                    options.add(&Ident::new("when", name.span()), value, false)?;
                }
                (Some((TokenTree::Ident(name), value)), _)
                    if keys.iter().any(|key| name == key) =>
                {
                    options.add(name, value, false)?;
                }
                (Some((TokenTree::Ident(name), _)), _) => {
                    let near = suggest(&name.to_string(), keys.iter().copied());
                    return Err(syn::Error::new(
                        name.span(),
                        format!("`{key}` has no `{name}`{near}"),
                    ));
                }
                _ => return Err(Site::of(entry).error("write `when = ` before the condition")),
            }
        }
        let OutcomeOptions { when, expected, reason } = options.read()?;
        let when = when.ok_or_else(|| {
            let message =
                format!("`{key}` needs `when = condition`; for every row, write `#[{key}]`");
            syn::Error::new(key.span(), message)
        })?;
        let rust =
            RustRule::read(&when).ok().filter(|rule| is_rust || rule.names(iterated).is_some());
        let condition =
            if rust.is_some() { Phrase::value(&when) } else { Phrase::condition(&when, true)? };
        let text = expected.or(reason).map(|setting| setting.value);
        let rust = rust.map(|rule| RustRule { has_shorthands: !is_rust, ..rule });
        Ok(Self { key: key.clone(), outcome, condition, text, rust })
    }
}
