//! The options that take one value.

use darling::FromMeta;
use darling::ast::NestedMeta;
use pairwise_core::{Effort, Strategy, Strength};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::{Expr, Lit, LitStr, Meta, MetaNameValue};

use crate::environment::parse_strength;
use crate::error::{Errors, Site};
use crate::syntax::{Integer, Phrase};
use crate::trees;

pub const NAMES: [&str; 8] =
    ["crate", "effort", "max_tests", "module", "plan", "seed", "strategy", "strength"];

#[derive(Default, FromMeta)]
pub struct Settings {
    pub effort: Option<Setting<Effort>>,
    pub max_tests: Option<Setting<usize>>,
    pub module: Option<Setting<Ident>>,
    pub plan: Option<Setting<LitStr>>,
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

/// What a setting can be.
pub trait Choice: Sized {
    const EXPECTED: &str;

    fn read(tokens: &[TokenTree]) -> Option<Self>;

    fn expect(key: &Ident, tokens: &[TokenTree]) -> syn::Result<Setting<Self>> {
        let site = if tokens.is_empty() { key.span().into() } else { Site::of(tokens) };
        let value = Self::read(&trees::unwrapped(tokens));
        let value =
            value.ok_or_else(|| site.error(format!("`{key}` must be {}", Self::EXPECTED)))?;
        Ok(Setting { value, site })
    }
}

impl<T: Choice> FromMeta for Setting<T> {
    fn from_meta(meta: &Meta) -> darling::Result<Self> {
        let tokens: Vec<_> =
            meta.require_name_value()?.value.to_token_stream().into_iter().collect();
        Ok(T::expect(meta.path().require_ident()?, &tokens)?)
    }
}

impl Choice for Strength {
    const EXPECTED: &str = "1 to 6, or `all`";

    fn read(tokens: &[TokenTree]) -> Option<Self> {
        parse_strength(&word(tokens)?)
    }
}

impl Choice for Effort {
    const EXPECTED: &str = "`fast`, `normal` or `high`";

    fn read(tokens: &[TokenTree]) -> Option<Self> {
        match word(tokens)?.as_str() {
            "fast" => Some(Self::Fast),
            "normal" => Some(Self::Normal),
            "high" => Some(Self::High),
            _ => None,
        }
    }
}

impl Choice for Strategy {
    const EXPECTED: &str = "`covering`, `base_choice` or `orthogonal`";

    fn read(tokens: &[TokenTree]) -> Option<Self> {
        match word(tokens)?.as_str() {
            "covering" => Some(Self::Covering),
            "base_choice" => Some(Self::BaseChoice),
            "orthogonal" => Some(Self::Orthogonal),
            _ => None,
        }
    }
}

impl Choice for u64 {
    const EXPECTED: &str = "a whole number from 0 to `u64::MAX`";

    fn read(tokens: &[TokenTree]) -> Option<Self> {
        Phrase::value(tokens).expr.integer(Some(Integer::UNKNOWN)).ok()?.try_into().ok()
    }
}

impl Choice for usize {
    const EXPECTED: &str = "a whole number above 0";

    fn read(tokens: &[TokenTree]) -> Option<Self> {
        u64::read(tokens)?.try_into().ok().filter(|&number| number > 0)
    }
}

impl Choice for Ident {
    const EXPECTED: &str = "an identifier";

    fn read(tokens: &[TokenTree]) -> Option<Self> {
        syn::parse2(trees::stream(tokens)).ok()
    }
}

impl Choice for LitStr {
    const EXPECTED: &str = "a string literal";

    fn read(tokens: &[TokenTree]) -> Option<Self> {
        let [TokenTree::Literal(literal)] = tokens else { return None };
        if let Lit::Str(text) = Lit::new(literal.clone()) { Some(text) } else { None }
    }
}

/// The text of one token, without quotes if it is a string.
fn word(tokens: &[TokenTree]) -> Option<String> {
    let [only] = tokens else { return None };
    Some(string(tokens).map_or_else(|| only.to_string(), |text| text.value()))
}

pub fn string(tokens: &[TokenTree]) -> Option<LitStr> {
    LitStr::read(&trees::unwrapped(tokens))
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

/// The settings so far. A function's own replace those of its shared models.
#[derive(Default)]
pub struct SettingList(Vec<(Ident, TokenStream, bool)>);

impl SettingList {
    pub fn add(&mut self, key: &Ident, value: &[TokenTree], is_shared: bool, errors: &mut Errors) {
        if key == "crate" && (is_shared || crate_path(value).is_none()) {
            errors.add(key.span(), "write `crate = path` in the attribute on each function");
            return;
        }
        let key = Ident::new(&trees::name(key), key.span());
        let new = (key, trees::stream(value), is_shared);
        match self.0.iter_mut().find(|(other, ..)| *other == new.0) {
            None => self.0.push(new),
            Some(old) if old.2 == is_shared => {
                errors.add(new.0.span(), format!("`{}` is repeated; keep one", new.0));
            }
            Some(_) if is_shared => {}
            Some(old) => *old = new,
        }
    }

    pub fn finish(self, errors: &mut Errors) -> Settings {
        let item = |(key, value, _): (Ident, TokenStream, bool)| {
            let (path, eq_token, value) = (key.into(), Default::default(), Expr::Verbatim(value));
            NestedMeta::Meta(Meta::NameValue(MetaNameValue { path, eq_token, value }))
        };
        let items: Vec<_> =
            self.0.into_iter().filter(|(key, ..)| key != "crate").map(item).collect();
        errors.keep(Settings::from_list(&items).map_err(syn::Error::from)).unwrap_or_default()
    }
}
