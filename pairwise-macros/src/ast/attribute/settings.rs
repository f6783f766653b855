//! The options that take one value.

use darling::FromMeta;
use darling::ast::NestedMeta;
use pairwise_core::{Effort, Strategy, Strength};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::{Expr, Lit, LitStr, Meta, MetaNameValue};

use crate::environment::parse_strength;
use crate::error::Site;
use crate::syntax::{Integer, Phrase, trees};

pub const NAMES: [&str; 9] =
    ["crate", "effort", "max_tests", "module", "plan", "rows", "seed", "strategy", "strength"];

#[derive(Default, FromMeta)]
pub struct Settings {
    /// The first stage has used this already.
    #[darling(rename = "crate")]
    _facade: Option<Expr>,
    pub effort: Option<Setting<Effort>>,
    pub max_tests: Option<Setting<usize>>,
    pub module: Option<Setting<Ident>>,
    pub plan: Option<Setting<LitStr>>,
    pub rows: Option<Setting<usize>>,
    pub seed: Option<Setting<u64>>,
    pub strategy: Option<Setting<Strategy>>,
    pub strength: Option<Setting<Strength>>,
}

pub struct Setting<T> {
    pub value: T,
    pub site: Site,
}

impl Settings {
    pub fn strategy(&self) -> Strategy {
        self.strategy.as_ref().map(|setting| setting.value).unwrap_or_default()
    }

    pub fn strength(&self) -> Strength {
        self.strength.as_ref().map(|setting| setting.value).unwrap_or_default()
    }

    /// The strength at which the strategy's rows are complete.
    pub fn covered_strength(&self) -> Strength {
        if self.strategy() == Strategy::BaseChoice { Strength::Of(1) } else { self.strength() }
    }
}

/// What a setting can be. darling reads it, and the error says what to write.
pub trait Choice: Sized {
    const EXPECTED: &str;

    fn read(meta: &Meta) -> Option<Self>;
}

impl<T: Choice> FromMeta for Setting<T> {
    fn from_meta(meta: &Meta) -> darling::Result<Self> {
        let (key, value) = (meta.path().require_ident()?, &meta.require_name_value()?.value);
        let tokens = trees::flat(value.to_token_stream());
        let site = if tokens.is_empty() { key.span().into() } else { Site::of(&tokens) };
        let value =
            T::read(meta).ok_or_else(|| site.error(format!("`{key}` must be {}", T::EXPECTED)))?;
        Ok(Self { value, site })
    }
}

impl Choice for Strength {
    const EXPECTED: &str = "1 to 6, or `all`";

    fn read(meta: &Meta) -> Option<Self> {
        parse_strength(
            &u8::from_meta(meta).map(|number| number.to_string()).ok().or_else(|| word(meta))?,
        )
    }
}

impl Choice for Effort {
    const EXPECTED: &str = "`fast`, `normal` or `high`";

    fn read(meta: &Meta) -> Option<Self> {
        match word(meta)?.as_str() {
            "fast" => Some(Self::Fast),
            "normal" => Some(Self::Normal),
            "high" => Some(Self::High),
            _ => None,
        }
    }
}

impl Choice for Strategy {
    const EXPECTED: &str = "`covering`, `base_choice` or `orthogonal`";

    fn read(meta: &Meta) -> Option<Self> {
        match word(meta)?.as_str() {
            "covering" => Some(Self::Covering),
            "base_choice" => Some(Self::BaseChoice),
            "orthogonal" => Some(Self::Orthogonal),
            _ => None,
        }
    }
}

impl Choice for u64 {
    const EXPECTED: &str = "a whole number from 0 to `u64::MAX`";

    fn read(meta: &Meta) -> Option<Self> {
        let value = &meta.require_name_value().ok()?.value;
        number(&trees::flat(value.to_token_stream()))
    }
}

impl Choice for usize {
    const EXPECTED: &str = "a whole number above 0";

    fn read(meta: &Meta) -> Option<Self> {
        u64::read(meta)?.try_into().ok().filter(|&number| number > 0)
    }
}

impl Choice for Ident {
    const EXPECTED: &str = "an identifier";

    fn read(meta: &Meta) -> Option<Self> {
        Self::from_meta(meta).ok()
    }
}

impl Choice for LitStr {
    const EXPECTED: &str = "a string literal";

    fn read(meta: &Meta) -> Option<Self> {
        Self::from_meta(meta).ok()
    }
}

/// A word, with or without quotes.
fn word(meta: &Meta) -> Option<String> {
    Ident::read(meta).map(|word| word.to_string())
}

/// A whole number, which may be written as `1 << 10` or `u64::MAX`.
pub fn number(tokens: &[TokenTree]) -> Option<u64> {
    Phrase::value(tokens).expr.integer(Some(Integer::UNKNOWN)).ok()?.try_into().ok()
}

pub fn string(tokens: &[TokenTree]) -> Option<LitStr> {
    let [TokenTree::Literal(literal)] = &*trees::unwrapped(tokens) else { return None };
    if let Lit::Str(text) = Lit::new(literal.clone()) { Some(text) } else { None }
}

pub fn crate_path(tokens: &[TokenTree]) -> Option<TokenStream> {
    let parser = syn::Path::parse_mod_style;
    let path = match string(tokens) {
        Some(text) if text.value().contains(['(', '[', '{']) => return None,
        Some(text) => text.parse_with(parser),
        None => parser.parse2(trees::stream(&trees::unwrapped(tokens))),
    };
    path.ok().map(ToTokens::into_token_stream)
}

/// The contents of an attribute: a path, and perhaps a group.
pub fn meta(tokens: &[TokenTree]) -> Option<Meta> {
    let tokens = trees::unwrapped(tokens);
    let has_value = tokens.iter().any(|token| trees::is_punct(token, '='));
    if has_value { None } else { syn::parse2(trees::stream(&tokens)).ok() }
}

/// The `key = value` entries of an option list, on their way to darling. They cannot go straight
/// there, as the lists around them are not Rust's syntax.
#[derive(Default)]
pub struct SettingList(Vec<(Ident, Vec<TokenTree>, bool)>);

impl SettingList {
    /// A function's own setting replaces that of a shared model.
    pub fn add(&mut self, key: &Ident, value: &[TokenTree], is_shared: bool) -> syn::Result<()> {
        let new = (Ident::new(&trees::name(key), key.span()), value.to_vec(), is_shared);
        match self.0.iter_mut().find(|(other, ..)| *other == new.0) {
            None => self.0.push(new),
            Some(old) if old.2 == is_shared => {
                return Err(syn::Error::new(
                    key.span(),
                    format!("`{}` is repeated; keep one", new.0),
                ));
            }
            Some(_) if is_shared => {}
            Some(old) => *old = new,
        }
        Ok(())
    }

    /// The caller has seen to it that `T` has a field for each key.
    pub fn read<T: FromMeta>(&self) -> syn::Result<T> {
        Ok(T::from_list(&self.items())?)
    }

    fn items(&self) -> Vec<NestedMeta> {
        let mut items = Vec::new();
        for (key, tokens, _) in &self.0 {
            // Anything longer than a word or a literal stays as it is, since syn recurses on it.
            let value = match &*trees::unwrapped(tokens) {
                [only @ (TokenTree::Ident(_) | TokenTree::Literal(_))] => {
                    syn::parse2(only.clone().into()).ok()
                }
                _ => None,
            };
            let value = value.unwrap_or_else(|| Expr::Verbatim(trees::stream(tokens)));
            let (path, eq_token) = (key.clone().into(), Default::default());
            items.push(NestedMeta::Meta(Meta::NameValue(MetaNameValue { path, eq_token, value })));
        }
        items
    }
}
